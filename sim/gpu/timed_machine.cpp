#include "gpu/timed_machine.h"

#include <algorithm>

namespace warpscope {

TimedMachine::TimedMachine(const GpuConfig& config, const RunOptions& options)
    : config_(config),
      options_(options),
      interconnect_(config.interconnect, config.sm.count, AddressMap(config).slices()),
      pool_(std::min(options.threads, config.sm.count)),
      watchdog_(true) {
    for (unsigned channel = 0; channel < config.dram.channels; ++channel) {
        partitions_.emplace_back(config, channel);
    }
}

void TimedMachine::begin_launch(const LaunchCommand& launch) {
    blocks_ = launch.image->request.grid.volume();
    used_sms_ = static_cast<std::size_t>(std::min<std::uint64_t>(blocks_, config_.sm.count));
    sms_.reserve(used_sms_);
    while (sms_.size() < used_sms_) {
        sms_.emplace_back(config_, static_cast<unsigned>(sms_.size()));
    }
    const SmLaunch each = {launch.image,
                           *launch.decoded,
                           launch.occupancy.blocks_per_sm,
                           launch.occupancy.shared_bytes_per_block,
                           find_scheduler(options_.scheduler),
                           options_.seed};
    for (Sm& sm : used_sms()) {
        sm.begin_launch(config_, each);
    }
    counters_.assign(pool_.size(), {});
    for (Counters& counters : counters_) {
        counters.instructions.resize(launch.image->kernel.code.size());
    }
    watchdog_ = Watchdog(!options_.max_cycles);
    next_sm_ = 0;
    next_block_ = 0;
    finished_ = false;
    // The launch latency passes as one long epoch, in which nothing is sent.
    launch_start_ = now_;
    epoch_start_ = now_;
    epoch_end_ = now_ + config_.chip.launch_latency_cycles;
    if (epoch_end_ == now_) {
        dispatch_blocks();
        epoch_end_ += config_.interconnect.latency_cycles;
    }
}

/// Calls `work(first, last, counters)` on consecutive ranges that together cover the parts.
template <class Work>
void TimedMachine::in_parallel(std::size_t parts, Work work) {
    const std::size_t workers = pool_.size();
    if (workers == 1 || used_sms_ < workers) {
        work(0, parts, counters_[0]);
        return;
    }
    pool_.run([&](unsigned worker) {
        work(parts * worker / workers, parts * (worker + 1) / workers, counters_[worker]);
    });
}

void TimedMachine::advance_sms(Cycle end, const DeviceMemory& memory) {
    in_parallel(used_sms_, [&](std::size_t first, std::size_t last, Counters& counters) {
        StepContext context(memory, counters);
        for (std::size_t sm = first; sm < last; ++sm) {
            sms_[sm].advance(now_, end, interconnect_.sm_port(static_cast<unsigned>(sm)), context,
                             options_.tick_everything);
        }
    });
}

Count TimedMachine::advance(Cycle limit, DeviceMemory& memory) {
    Cycle end = std::min(limit, epoch_end_);
    advance_sms(end, memory);
    Count busy_sms = 0;
    Cycle last_finish = now_;
    for (const Sm& sm : used_sms()) {
        if (sm.fault() && (!fault_ || sm.fault()->cycle < fault_->cycle)) {
            fault_ = sm.fault();
        }
        busy_sms += sm.core().resident() != 0 ? 1 : 0;
        last_finish = std::max(last_finish, sm.last_finish());
    }
    if (fault_) {
        now_ = fault_->cycle;
        return 0;
    }

    // The launch ends with its last warp, not with the epoch.
    finished_ = busy_sms == 0 && next_block_ == blocks_;
    end = finished_ ? last_finish : end;
    in_parallel(partitions_.size(), [&](std::size_t first, std::size_t last, Counters& counters) {
        for (std::size_t i = first; i < last; ++i) {
            partitions_[i].advance(now_, end, interconnect_.slice_ports(), counters,
                                   options_.tick_everything);
        }
    });
    const Count work = (busy_sms + 1) * (end - now_);
    now_ = end;
    if (finished_ || now_ == epoch_end_) {
        end_epoch(memory);
    }
    return work;
}

void TimedMachine::end_epoch(DeviceMemory& memory) {
    for (Sm& sm : used_sms()) {
        if (sm.core().has_uncommitted()) {
            sm.core().commit(memory);
        }
    }
    interconnect_.exchange(epoch_start_, counters_[0]);
    dispatch_blocks();
    epoch_start_ = now_;
    epoch_end_ = now_ + config_.interconnect.latency_cycles;
    if (const Cycle elapsed = now_ - launch_start_; !finished_ && watchdog_.is_due(elapsed)) {
        fault_ = watchdog_.check(elapsed, elapsed, counters(), cores(), memory);
        if (fault_) {
            fault_->cycle = now_;
        }
    }
}

/// Round robin, one block to an SM at a time.
void TimedMachine::dispatch_blocks() {
    for (std::size_t full = 0; full < used_sms_ && next_block_ < blocks_;) {
        Sm& sm = sms_[next_sm_];
        next_sm_ = next_sm_ + 1 == used_sms_ ? 0 : next_sm_ + 1;
        if (sm.core().has_room()) {
            sm.start_block(next_block_++, now_, counters_[0]);
            full = 0;
        } else {
            ++full;
        }
    }
}

Counters TimedMachine::counters() const {
    Counters sum;
    for (const Counters& part : counters_) {
        sum += part;
    }
    for (const Sm& sm : used_sms()) {
        sm.add_open_intervals(now_, sum);
    }
    return sum;
}

Count TimedMachine::finished_blocks() const {
    Count blocks = 0;
    for (const Counters& part : counters_) {
        blocks += part.finished_blocks;
    }
    return blocks;
}

std::vector<const Core*> TimedMachine::cores() const {
    std::vector<const Core*> cores;
    for (const Sm& sm : used_sms()) {
        cores.push_back(&sm.core());
    }
    return cores;
}

Bytes TimedMachine::footprint() const {
    Bytes bytes = interconnect_.footprint();
    for (const Counters& part : counters_) {
        bytes += part.instructions.size() * sizeof(InstructionCounters);
    }
    for (const Sm& sm : sms_) {
        bytes += sm.footprint();
    }
    for (const Partition& partition : partitions_) {
        bytes += partition.footprint();
    }
    return bytes;
}

}  // namespace warpscope
