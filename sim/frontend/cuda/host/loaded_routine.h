// A routine as one machine runs it.
#pragma once

#include "cuda/host/environment.h"
#include "cuda/host/executable.h"

namespace warpscope::cuda {

/// A loop that has a plan for strips, and how they have fared.
struct StripLoop {
    const Strip* strip = nullptr;
    Step* entry = nullptr;  ///< Its `scale` is 1 while strips are tried.
    Step* latch = nullptr;  ///< Goes to the entry, or just past it while they are not.
    std::int64_t credit = 0;
    std::uint32_t width = 0;  ///< The turns to try next.
};

struct LoadedRoutine {
    std::vector<Step> steps;
    std::vector<Word> constants;
    std::span<const std::uint32_t> arguments;
    std::uint32_t parameters = 0;
    std::uint32_t registers = 0;
    std::uint32_t entry_steps = 0;  ///< What a call of it counts.
    bool has_locals = false;

    const Routine* source = nullptr;
    const Service* service = nullptr;
    std::vector<Position> places;  ///< Of what each step does that can fail or call.
    std::vector<Position> starts;  ///< Of the first plain step that each stands for.
    std::vector<StripLoop> loops;
};

}  // namespace warpscope::cuda
