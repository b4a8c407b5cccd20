// Greedy, then oldest (Rogers, O'Connor and Aamodt, MICRO 2012): stay with one warp until it
// stalls, then take the oldest that is ready.
#include "sm/scheduler.h"

namespace warpscope {
namespace {

class GreedyThenOldest {
public:
    unsigned pick(WarpMask ready, const SchedulerView& view) {
        stayed_ = (ready & greedy_) != 0;
        if (!stayed_) {
            greedy_ = bit(view.least(ready, [](const WarpStatus& warp) { return warp.age; }));
        }
        return lowest_bit(greedy_);
    }

    /// The next warp in that slot is the youngest, and inherits no claim.
    void on_warp_finish(unsigned slot) { greedy_ &= ~bit(slot); }

    const char* reason() const {
        return stayed_ ? "it issued last time and is ready again"
                       : "the last warp is not ready, and this is the oldest that is";
    }

private:
    WarpMask greedy_ = 0;
    bool stayed_ = false;
};

const RegisterScheduler<GreedyThenOldest> kRegistered(
    "gto", "Greedy, then oldest: one warp until it stalls, then the oldest ready");

}  // namespace
}  // namespace warpscope
