// How the window launches a kernel whose file has no main. Its fields are C, as typed.
#pragma once

#include <string>
#include <vector>

namespace warpscope {

struct LaunchForm {
    /// A template's argument, a kernel's, or a member of a struct that a kernel takes.
    struct Argument {
        std::string name;
        std::string type;
        std::string value;          ///< For a buffer, its count of elements.
        std::string contents = {};  ///< A buffer's: "random", "iota" or a value. Otherwise empty.
        std::string help = {};      ///< On the value. It need not be saved.
    };
    struct Offer {
        std::string grid;
        std::string block;
        std::string shared_bytes;
    };

    std::vector<std::string> kernels = {};  ///< Empty if no form is needed.
    std::string kernel = {};
    std::string grid = "1";
    std::string block = "64";
    std::string shared_bytes = "0";
    std::vector<Argument> arguments = {};
    /// The kernel's first values. Fields that still hold them follow a change of kernel. It is not
    /// saved, so that a saved form opens as it was.
    Offer offered = {};
};

}  // namespace warpscope
