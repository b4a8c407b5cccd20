// Starts the launches that kernels make, and holds their parents' streams until they are complete.
#include "gpu/device.h"

namespace warpscope {

/// `command` is any launch that it descends from. Throws InputError.
LaunchCommand Device::command_for_child(std::uint32_t index, const LaunchCommand& command) const {
    const ChildLaunches::Begun& begun = *children_.find(index);
    const ChildLaunch& child = begun.launch;
    const LaunchImage& first = *command.image;
    return log->child_of(
        first,
        {child.kernel,
         child.grid,
         child.block,
         child.parameters,
         child.shared_bytes,
         {},
         first.request.stream,
         first.request.heap},
        kFirstChildNumber + index,
        first.program->where(launches.outline(begun.parent).kernel().sources[child.pc]));
}

void Device::start_children() {
    while (children_.has_ready() && can_launch() && !fault) {
        const auto index = static_cast<std::uint32_t>(launches.size());
        const std::uint32_t parent = children_.begin(index).parent;
        LaunchCommand launch;
        try {
            launch = command_for_child(index, command_of(parent));
        } catch (const InputError& error) {
            return stop({error.where(), error.cause(), {}, now()});
        }
        if (children_.begun() > kMostChildren) {
            return stop({launch.where, kTooManyChildren, {}, now()});
        }
        if (options.check && children_.begun() == 1) {
            memory.warn(std::array{KernelWarning{
                launch.where,
                "in a kernel that a kernel launches, races and uninitialised reads of global "
                "memory are not looked for"}});
        }
        begin_launch(launch, running_.at(parent));
    }
}

void Device::complete_launch(std::uint32_t index) {
    std::vector<ChildLaunch> made;
    if (memory.driver_if_any() != nullptr) {
        // A rerun is for the time of the one launch.
        if (auto entry = memory.driver().launched.extract(launches.outline(index).number);
            entry && !is_rerun_) {
            made = std::move(entry.mapped());
        }
    }
    for (const std::uint32_t complete : children_.end(index, std::move(made))) {
        if (children_.find(complete) == nullptr) {
            streams.finish(running_.at(complete));
        }
        running_.erase(complete);
        commands_.erase(complete);
    }
}

}  // namespace warpscope
