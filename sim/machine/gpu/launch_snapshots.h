// The beginnings of a few launches of each kernel, from which they can be run again.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "gpu/command_log.h"
#include "gpu/run_types.h"
#include "memory/l2_slice.h"

namespace warpscope {

struct LaunchSnapshot {
    LaunchCommand command;
    std::uint32_t index = 0;  ///< In the order in which launches began.
    DeviceMemory memory;
    std::vector<L2Slice::Contents> l2;
    Cycle latency = 0;
    bool has_run = false;  ///< Its code is in the instruction caches.
};

class LaunchSnapshots {
public:
    struct Kept {
        std::shared_ptr<const LaunchSnapshot> snapshot;
        Cycle cycles = 0;  ///< Of the launches that it stands for. 0 until its own has ended.
    };

    /// Counts a launch that begins. Returns whether to add a snapshot of it.
    bool note_beginning(const Kernel& kernel);
    void add(LaunchSnapshot snapshot);
    void note_end(const LaunchResult& launch, std::uint32_t index);

    /// None for a kernel that has too little of the time to matter.
    std::vector<Kept> of(const Kernel& kernel) const;
    /// Null if none of that launch is kept.
    const LaunchSnapshot* find(const Kernel& kernel, std::uint32_t index) const;

private:
    struct Series {
        std::uint64_t launches = 0;
        Cycle cycles = 0;
        std::vector<Kept> kept;
    };

    std::map<const Kernel*, Series> series_;
    Cycle cycles_ = 0;
};

}  // namespace warpscope
