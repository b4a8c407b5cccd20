#include "experiment/playback.h"

#include <algorithm>
#include <cmath>

namespace warpscope {
namespace {

constexpr std::size_t kMaxSnapshots = 256;
/// A seek leaves a snapshot this far behind its target, so that the steps back after it are cheap.
constexpr Cycle kTrail = 256;

}  // namespace

Playback::Playback(const Gpu& start, Bytes budget)
    : budget_(budget), frontier_(start), cursor_(start), scout_(start) {
    snapshots_.emplace(0, Snapshot{start, 0});
}

void Playback::explore() {
    frontier_.run_slice();
    remember(frontier_);
}

Cycle Playback::reach(Cycle cycle) {
    while (frontier_.status() == RunStatus::Running && !frontier_.waits_for_host() &&
           frontier_.now() < cycle) {
        explore();
    }
    return std::min(cycle, frontier_.now());
}

void Playback::rewind(Gpu& gpu, Cycle cycle) const {
    const auto& [taken_at, snapshot] = *std::prev(snapshots_.upper_bound(cycle));
    if (gpu.now() > cycle || gpu.now() < taken_at) {
        gpu = snapshot.gpu;
    }
}

void Playback::seek(Cycle cycle) {
    focus_ = cycle = reach(cycle);
    rewind(cursor_, cycle);
    if (cycle > cursor_.now() + 2 * kTrail) {
        cursor_.run_until(cycle - kTrail);
        remember(cursor_);
    }
    cursor_.run_until(cycle);
}

Timeline Playback::timeline(const TimelineRange& range) {
    const unsigned slots = frontier_.config().sm.warp_slots();
    Timeline timeline = {range, std::vector<WarpState>(std::size_t{slots} * range.columns)};
    const Cycle end = reach(range.end());
    for (unsigned column = 0; column < range.columns; ++column) {
        const Cycle sampled =
            range.first_cycle + column * range.cycles_per_column + range.cycles_per_column / 2;
        if (sampled >= end) {
            break;
        }
        rewind(scout_, sampled + 1);
        scout_.run_until(sampled + 1);
        const std::vector<WarpState> states = scout_.last_states(range.sm);
        for (unsigned slot = 0; slot < slots; ++slot) {
            timeline.cells[std::size_t{slot} * range.columns + column] = states[slot];
        }
    }
    return timeline;
}

Bytes Playback::snapshot_bytes() const {
    Bytes bytes = 0;
    for (const auto& entry : snapshots_) {
        bytes += entry.second.bytes;
    }
    return bytes;
}

void Playback::remember(const Gpu& gpu) {
    // Past a fault, some SMs have run further than others.
    if (gpu.status() == RunStatus::Faulted || snapshots_.contains(gpu.now())) {
        return;
    }
    const auto added = snapshots_.emplace(gpu.now(), Snapshot{gpu, 0}).first;
    measure(added);
    measure(std::next(added));
    while (snapshots_.size() > kMaxSnapshots || snapshot_bytes() > budget_) {
        forget_one();
    }
}

void Playback::measure(Snapshots::iterator snapshot) {
    if (snapshot != snapshots_.end()) {
        snapshot->second.bytes = snapshot->second.gpu.footprint(&std::prev(snapshot)->second.gpu);
    }
}

/// Drops the snapshot that leaves the smallest gap for its distance from the cursor. The square
/// root keeps the far ones from thinning out so much that a jump replays half the run.
void Playback::forget_one() {
    auto victim = snapshots_.end();
    double least = HUGE_VAL;
    for (auto snapshot = std::next(snapshots_.begin()); snapshot != snapshots_.end(); ++snapshot) {
        const auto next = std::next(snapshot);
        const Cycle until = next == snapshots_.end() ? frontier_.now() : next->first;
        const Cycle distance =
            std::max(snapshot->first, focus_) - std::min(snapshot->first, focus_);
        const double loss = static_cast<double>(until - std::prev(snapshot)->first) /
                            std::sqrt(static_cast<double>(distance + kTrail));
        if (loss < least) {
            least = loss;
            victim = snapshot;
        }
    }
    measure(snapshots_.erase(victim));
}

}  // namespace warpscope
