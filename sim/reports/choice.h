// An example, a GPU or a scheduler, as a list offers it.
#pragma once

#include <string>

namespace warpscope {

struct Choice {
    std::string name;
    std::string summary;
    std::string checked = {};  ///< For a GPU: how far it has been compared with a card.
    std::string gpu = {};      ///< For an example that older GPUs refuse: one that runs it.
};

}  // namespace warpscope
