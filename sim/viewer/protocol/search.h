// A search for the next or the previous event on one SM, and its answer.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/types.h"

namespace warpscope {

struct Breakpoint {
    std::string file;  ///< Without its folder.
    std::uint32_t line = 0;

    auto operator<=>(const Breakpoint&) const = default;
};

/// What a view is about, and so what makes a cycle worth playing.
enum class Subject : std::uint8_t {
    None,
    Chip,      ///< Some SM holds a block.
    Warps,     ///< This SM does.
    Pipeline,  ///< One of its warps issues, or waits for a result of fixed latency.
    Warp,      ///< The selected warp issues.
    Branches,  ///< The same, from where a warp first diverges.
    Access,    ///< A memory instruction is on its way.
    Caches,    ///< This SM holds a block.
    Dram,      ///< The channel has requests, or is still busy with the last.
    Matrices,  ///< The selected warp issues a product, an ldmatrix or an stmatrix.
};

/// Cycles here are those of the cursor, which stands just after the event.
struct SearchRequest {
    Cycle from = 0;
    Cycle until = kNever;  ///< Below `from` to search backwards.
    unsigned sm = 0;
    WarpMask slots = ~WarpMask{0};
    unsigned events = 0;  ///< Of WarpEvent's flags.
    std::vector<Breakpoint> lines = {};
    std::uint32_t ticket = 0;  ///< Comes back with the answer.
    /// Any cycle in which this is lively is a hit too.
    Subject subject = Subject::None;
    unsigned slice = 0;
    unsigned channels = 1;  ///< How many to look at, from that of the slice on.
};

struct Found {
    std::uint32_t ticket = 0;
    Cycle cycle = 0;
    unsigned slot = 0;
    unsigned events = 0;     ///< Those wanted that happened.
    std::uint32_t line = 0;  ///< The breakpoint reached.
    bool is_lively = false;
    unsigned slice = 0;  ///< Of the channel that was lively.

    bool is_hit() const { return events != 0 || line != 0 || is_lively; }
};

}  // namespace warpscope
