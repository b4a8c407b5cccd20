// A scheduler from outside Warpscope's tree. Linking this file is all that it takes.
#include <warpscope/scheduler.h>

namespace {

using namespace warpscope;

struct Youngest {
    static unsigned pick(WarpMask ready, const SchedulerView& view) {
        return view.least(ready, [](const WarpStatus& warp) { return ~warp.age; });
    }
};

const RegisterScheduler<Youngest> kRegistered("youngest", "The ready warp that arrived last");

}  // namespace
