// How a race of schedulers ended.
#pragma once

#include <span>

#include "model/model.h"

namespace warpscope::gui {

/// Whether the two do the same work on the same GPU, whatever their schedulers.
bool differs_only_in_scheduler(const protocol::Load& one, const protocol::Load& other);

struct RaceResult {
    std::vector<std::size_t> winners = {};  ///< Those that tie for first. None if all do.
    std::string words = {};                 ///< Empty unless every run has finished soundly.
};

RaceResult judge_race(std::span<const Model* const> runs);

}  // namespace warpscope::gui
