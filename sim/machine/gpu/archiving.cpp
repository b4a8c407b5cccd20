// The state of the device and its machines, to and from a checkpoint. Whatever comes from the log
// or the GPU's settings is looked up again, and not stored.
#include "gpu/device.h"

namespace warpscope {

void FunctionalMachine::archive(Archive& keep, const RunningLaunches& launches) {
    keep(index_, is_probe_, counters_, watchdog_, instructions_, blocks_, started_blocks_,
         waiting_);
    launch_ = keep.pass(launch_ != nullptr) ? launches.at(index_) : nullptr;
    cores_.resize(keep.pass(launch_ == nullptr ? 0 : cores_.size()));
    for (Core& core : cores_) {
        core.archive(keep, launch_->image);
    }
}

/// The workers' go as sums, since the run may go on with another number of threads.
void TimedMachine::archive_counters(Archive& keep) {
    if (counts_by_part()) {
        return keep(counters_);
    }
    for (LaunchTag tag = 0; tag < kLaunchTags; ++tag) {
        Counters sum;
        for (WorkerCounters& worker : counters_) {
            sum += std::exchange(worker[tag], {});
        }
        keep(sum);
        for (WorkerCounters& worker : counters_) {
            worker[tag].instructions.resize(sum.instructions.size());
        }
        counters_[0][tag] = std::move(sum);
    }
}

void TimedMachine::archive(Archive& keep, const RunningLaunches& launches) {
    std::array<SmLaunch, kLaunchTags> by_tag;
    running_.resize(keep.pass(running_.size()));
    for (Running& running : running_) {
        SmLaunch& launch = running.launch;
        keep(launch.index, launch.tag, running.ready_at, running.blocks, running.next_block,
             running.breakdown, running.sample, running.has_begun);
        by_tag[launch.tag] = launch = for_sms(*launches.at(launch.index), launch.index, launch.tag);
        if (keep.is_reading()) {
            make_block_scheduler(running);
        }
        keep(running.scheduler);
    }
    const std::size_t sms = keep.pass(sms_.size());
    while (sms_.size() < sms) {
        add_sm();
    }
    for (Sm& sm : sms_) {
        sm.archive(keep, by_tag);
    }
    archive_counters(keep);
    keep(interconnect_, partitions_, watchdog_, now_, watched_since_, epoch_start_, epoch_end_,
         conferences_, next_tag_, next_sm_, any_busy_, any_resident_, usage_, loaded_code_);
}

void Device::archive_launches(Archive& keep) {
    std::vector<const QueuedLaunch*> by_number;
    for (std::size_t index = 0; keep.is_reading() && index < log->size(); ++index) {
        if (const auto* launch = log->find<QueuedLaunch>(index)) {
            by_number.push_back(launch);
        }
    }
    std::vector<const QueuedLaunch*> by_host;  // For each launch, the host's that it descends from.
    const std::size_t count = keep.pass(launches.size());
    for (std::uint32_t index = 0; index < count; ++index) {
        LaunchResult result = keep.is_reading() ? LaunchResult() : launches[index];
        keep(result.number);
        if (keep.is_reading()) {
            const ChildLaunches::Begun* child = children_.find(index);
            by_host.push_back(child != nullptr ? by_host.at(child->parent)
                                               : by_number.at(result.number));
            LaunchCommand command = by_host.back()->prepared();
            command = child != nullptr ? command_for_child(index, command) : command;
            result = as_begun(command);
            if (running_.contains(index)) {
                commands_[index] = std::make_shared<LaunchCommand>(std::move(command));
            }
        }
        keep(result.start_cycle, result.cycles, result.counters, result.finished, result.timed,
             result.untimed_blocks, result.latency, result.breakdown);
        if (keep.is_reading()) {
            const bool is_final = result.finished;
            launches.begin(std::move(result));
            is_final ? launches.close(index) : void();
        }
        if (running_.contains(index)) {
            std::vector<std::uint64_t> values = keep.pass(command_of(index).image->from_memory);
            if (keep.is_reading()) {
                commands_[index] =
                    std::make_shared<LaunchCommand>(command_of(index).bound_to(std::move(values)));
            }
        }
    }
}

void Device::archive(Archive& keep) {
    if (keep.is_reading()) {
        launches = {};
        transfers = {};
        commands_.clear();
    }
    keep(children_, running_);
    archive_launches(keep);
    const std::size_t count = keep.pass(transfers.size());
    for (std::size_t place = 0; place < count; ++place) {
        if (keep.is_reading()) {
            transfers.push_back(keep.pass(TransferResult()));
            pack_transfer(place);
        } else {
            keep.pass(transfers[place]);
        }
    }
    keep(memory, streams, engines_, host_, host_work_, called_, at_wait_, passed_, estimate_,
         repeats_);
    if (options.check) {
        keep(race_check_);
    }
    RunningLaunches running;
    for (const auto& entry : running_) {
        running[entry.first] = &command_of(entry.first);
    }
    std::visit([&](auto& active) { active.archive(keep, running); }, machine);
    untimed_.archive(keep, running);
}

}  // namespace warpscope
