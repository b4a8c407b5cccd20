#include "analysis/kernel_launches.h"

#include <map>

#include "analysis/stand_ins.h"

namespace warpscope {

std::vector<KernelLaunches> KernelLaunches::of(const Gpu& gpu, const LaunchResult* last) {
    std::vector<KernelLaunches> all;
    std::map<const Kernel*, std::size_t> places;
    const auto add = [&](const LaunchOutline& launch, std::size_t index) {
        if (!launch.finished || !(launch.timed || gpu.options().functional) ||
            is_stand_in(launch.kernel())) {
            return;
        }
        const auto [place, is_new] = places.try_emplace(launch.code, all.size());
        KernelLaunches& own =
            is_new ? all.emplace_back(KernelLaunches(gpu, last)) : all[place->second];
        if (launch.cycles > own.most_cycles_) {
            own.most_cycles_ = launch.cycles;
            own.longest_ = own.size();
        }
        own.cycles_ += launch.cycles;
        own.indices_.push_back(static_cast<std::uint32_t>(index));
    };
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        add(gpu.launch_as_begun(index), index);
    }
    if (last != nullptr) {
        add(*last, gpu.launch_count());
    }
    return all;
}

LaunchResult KernelLaunches::operator[](std::size_t place) const {
    return is_last(place) ? *last_ : gpu_->launch(indices_[place]);
}

LaunchOutline KernelLaunches::outline(std::size_t place) const {
    return is_last(place) ? LaunchOutline(*last_) : gpu_->launch_as_begun(indices_[place]);
}

}  // namespace warpscope
