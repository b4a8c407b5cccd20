// A functional launch that starts from the same memory as an earlier one ends the same way, so the
// turns of a benchmark's loop need not all run.
#pragma once

#include <map>

#include "counters/counters.h"
#include "functional/device_memory.h"
#include "functional/launch_image.h"

namespace warpscope {

class LaunchMemo {
public:
    /// Gives `memory` what the launch would leave, and returns its counts. Null if it must run.
    const Counters* begin(const LaunchImage& launch, DeviceMemory& memory);
    /// Of the launch that `begin` left to run.
    void end(const Counters& counters, DeviceMemory& memory);

private:
    /// The copies are soft, so a launch that changes much of a large memory is not kept.
    struct History {
        Count runs = 0;
        DeviceMemory::SoftCopyName before = {};
        DeviceMemory::SoftCopyName after = {};
        std::shared_ptr<const Counters> counters = {};
    };
    using Key = std::tuple<const Kernel*, std::array<std::uint64_t, 11>, std::vector<std::byte>>;

    std::map<Key, History> histories_;
    std::optional<Key> recorded_;  ///< Of the running launch, if it is being recorded.
};

}  // namespace warpscope
