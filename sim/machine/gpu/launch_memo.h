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
    void end(const Counters& counters, const DeviceMemory& memory);

private:
    struct Outcome {
        DeviceMemory after;
        Counters counters;
    };
    struct History {
        Count runs = 0;
        Count instructions = 0;  ///< Of threads, in those runs.
        std::shared_ptr<const DeviceMemory> before;
        std::shared_ptr<const Outcome> outcome;
    };
    using Key = std::tuple<const Kernel*, std::array<std::uint64_t, 11>, std::vector<std::byte>>;

    std::map<Key, History> histories_;
    std::optional<Key> running_;
    std::optional<DeviceMemory> before_;  ///< If the running launch is being recorded.
};

}  // namespace warpscope
