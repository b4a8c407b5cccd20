// The launches of one kernel. Their results are unpacked only when they are asked for.
#pragma once

#include <vector>

#include "gpu/gpu.h"

namespace warpscope {

class KernelLaunches {
public:
    /// The finished launches that have figures to show, by kernel, in the order in which they
    /// began. Those that stand in for a library's are left out. `last` follows them, if given. Both
    /// arguments must outlive the result.
    static std::vector<KernelLaunches> of(const Gpu& gpu, const LaunchResult* last = nullptr);

    std::size_t size() const { return indices_.size(); }
    LaunchResult operator[](std::size_t place) const;
    LaunchOutline outline(std::size_t place) const;
    /// Among all the run's launches. `last` comes after them.
    std::size_t index(std::size_t place) const { return indices_[place]; }

    const Kernel& kernel() const { return outline(0).kernel(); }
    Cycle cycles() const { return cycles_; }
    /// The first of those that take longest.
    LaunchResult longest() const { return (*this)[longest_]; }

private:
    KernelLaunches(const Gpu& gpu, const LaunchResult* last) : gpu_(&gpu), last_(last) {}

    bool is_last(std::size_t place) const { return indices_[place] == gpu_->launch_count(); }

    const Gpu* gpu_;
    const LaunchResult* last_;
    std::vector<std::uint32_t> indices_;
    Cycle cycles_ = 0;
    Cycle most_cycles_ = 0;
    std::size_t longest_ = 0;
};

}  // namespace warpscope
