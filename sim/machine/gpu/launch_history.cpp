#include "gpu/launch_history.h"

namespace warpscope {

LaunchResult LaunchHistory::operator[](std::size_t index) const {
    LaunchResult launch = results_[index];
    launch.program = programs_.at(launch.code);
    return launch;
}

LaunchOutline LaunchHistory::outline(std::size_t index) const {
    return results_.head_of<LaunchOutline>(index, 2 * sizeof(LaunchOutline));
}

void LaunchHistory::begin(LaunchResult launch) {
    programs_.try_emplace(launch.code, launch.program);
    has_estimate_ = has_estimate_ || launch.is_estimate();
    results_.push_back(std::move(launch));
}

void LaunchHistory::close(std::size_t index) {
    const LaunchResult& launch = results_.open(index);
    finished_blocks_ += launch.counters.finished_blocks;
    // A breakdown is large, and like no other.
    if (!launch.breakdown) {
        results_.pack(index, reinterpret_cast<std::uintptr_t>(launch.code));
    }
}

}  // namespace warpscope
