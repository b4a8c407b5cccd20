// The PDOM stack: which lanes of a warp run, and where the others wait for them.
#pragma once

#include <vector>

#include "lower/instruction.h"

namespace warpscope {

struct StackEntry {
    Pc pc = 0;
    LaneMask mask = 0;
    Pc reconvergence = kNoPc;

    bool operator==(const StackEntry&) const = default;
};

/// The fall-through side of a divergent branch runs first, as the source reads.
class ReconvergenceStack {
public:
    void reset(LaneMask lanes) {
        top_ = {.pc = 0, .mask = lanes, .reconvergence = kNoPc};
        below_.clear();
    }

    Pc pc() const { return top_.pc; }
    LaneMask active() const { return top_.mask; }
    bool finished() const { return top_.mask == 0; }

    /// Moves all active lanes to `pc`.
    void jump(Pc pc) {
        top_.pc = pc;
        if (pc == top_.reconvergence) {
            pop();
        }
    }

    /// Sends `taken`, some but not all of the active lanes, to `target`.
    void diverge(LaneMask taken, Pc target, Pc reconvergence);

    /// Ends `lanes` for good; the other active lanes go on to the next instruction.
    void exit(LaneMask lanes);

    LaneMask live() const;

    /// Bottom first.
    std::vector<StackEntry> entries() const;

    bool operator==(const ReconvergenceStack&) const = default;

private:
    void pop();

    StackEntry top_;
    std::vector<StackEntry> below_;
};

}  // namespace warpscope
