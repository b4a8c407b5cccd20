#include "analysis/rerun.h"

#include <algorithm>

#include "gpu/ideal_launch.h"
#include "reports/ratio.h"
#include "support/os/host.h"

namespace warpscope {
namespace {

/// A kernel that waits for the host or another stream never ends alone.
constexpr Cycle kMostSlowdown = 3;
/// More threads each work out their index again.
constexpr double kMostInstructions = 4;

/// More resident warps fit the host's caches less well.
constexpr double kLargerCost = 1.3;

double cost_of(const LaunchResult& launch) {
    const Counters& counters = launch.counters;
    return real(counters.total().warp_instructions + 2 * counters.requests.packets);
}

}  // namespace

double simulation_cost(const Gpu& gpu) {
    double cost = 0;
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        cost += cost_of(gpu.launch(index));
    }
    return cost;
}

Rerun::Rerun(const Gpu& real, std::shared_ptr<const LaunchSnapshot> start, GpuConfig config,
             WhatIf what_if)
    : real_(&real),
      start_(std::move(start)),
      config_(std::move(config)),
      what_if_(std::move(what_if)) {}

Rerun::Rerun(const Gpu& real, WhatIf what_if) : real_(&real), what_if_(std::move(what_if)) {}

double Rerun::cost() const {
    if (!start_) {
        return simulation_cost(*real_);
    }
    const bool is_larger = config_.sm.count > real_->config().sm.count ||
                           what_if_.change == WhatIf::Change::MoreResident;
    return cost_of(real_->launch(start_->index)) * (is_larger ? kLargerCost : 1) *
           (what_if_.change == WhatIf::Change::OneLaunch ? what_if_.amount : 1);
}

bool Rerun::is_running_on(const Gpu& gpu) const {
    if (!start_ || !has_other_threads(what_if_) || gpu.launch_count() == 0) {
        return false;
    }
    return cost_of(gpu.launch(0)) > kMostInstructions * cost();
}

/// A kernel that takes its shape for granted leaves work out in another, or does it many times.
bool Rerun::did_same_work(const Gpu& gpu) const {
    if (!start_ || !has_other_threads(what_if_)) {
        return true;
    }
    const double repeats = what_if_.change == WhatIf::Change::OneLaunch ? what_if_.amount : 1;
    const InstructionCounters before = real_->launch(start_->index).counters.total();
    const InstructionCounters after = gpu.launch(0).counters.total();
    const auto share = [&](Count now, Count then) {
        return then == 0 ? 1 : ratio(now, then) / repeats;
    };
    const double loads = share(after.global.load_bytes, before.global.load_bytes);
    const double stores = share(after.global.store_bytes, before.global.store_bytes);
    const double instructions = share(after.thread_instructions, before.thread_instructions);
    return loads >= 0.9 && loads <= 2 && stores >= 0.9 && instructions >= 0.7;
}

void Rerun::advance(double seconds, unsigned threads) {
    const Stopwatch stopwatch;
    if (!gpu_) {
        const RunOptions& usual = real_->options();
        RunOptions options = {
            .scheduler = usual.scheduler,
            .seed = usual.seed,
            .max_cycles = kMostSlowdown *
                          (start_ ? real_->launch_as_begun(start_->index).cycles : real_->now()),
            .threads = threads,
            .timed = start_ ? std::nullopt : usual.timed,
            .sample = usual.sample,
            .adapt_threads = true,
            .what_if = what_if_};
        if (what_if_.change == WhatIf::Change::OneLaunch) {
            options.max_cycles = kMostSlowdown * real_->now();
        }
        gpu_.emplace(start_ ? Gpu(*start_, config_, options) : real_->restarted(options));
    }
    Gpu& gpu = *gpu_;
    do {
        gpu.run_slice();
        has_ended_ =
            gpu.status() != RunStatus::Running || gpu.waits_for_host() || is_running_on(gpu);
    } while (!has_ended_ && stopwatch.seconds() < seconds);
    if (gpu.status() == RunStatus::Finished && did_same_work(gpu)) {
        cycles_ = start_ ? gpu.launch_as_begun(0).cycles : gpu.now();
    }
    if (has_ended_) {
        gpu_.reset();
    }
}

}  // namespace warpscope
