#include "session/playback.h"

#include <algorithm>
#include <cmath>

#include "gpu/timed_machine.h"

namespace warpscope {
namespace {

constexpr std::size_t kMaxSnapshots = 256;
/// A seek leaves a snapshot this far behind its target, so that the steps back after it are cheap.
constexpr Cycle kTrail = 256;
constexpr Cycle kSliceSmCycles = 50'000;
/// Larger snapshots are taken less often, so that they stay a small part of the work.
constexpr Bytes kBytesPerSlice = Bytes{1} << 20;
constexpr Cycle kMostSlicesApart = 8;

}  // namespace

Playback::Playback(const Gpu& start, Bytes budget)
    : budget_(budget), frontier_(start), cursor_(start), scout_(start), paver_(start) {
    snapshots_.emplace(0, Snapshot{start, 0});
}

Cycle Playback::slice_cycles() const {
    return kSliceSmCycles / (frontier_.config().sm.count + 1);
}

void Playback::explore() {
    for (const Cycle enough = frontier_.now() + slice_cycles(); frontier_.now() < enough;) {
        frontier_.run_slice(overview_.next_sample());
        if (frontier_.now() != overview_.next_sample() ||
            frontier_.status() == RunStatus::Faulted) {
            break;
        }
        overview_.sample(frontier_);
    }
    const auto& [taken_at, latest] = *snapshots_.rbegin();
    const Cycle slices = std::min(latest.bytes / kBytesPerSlice + 1, kMostSlicesApart);
    if (frontier_.now() >= taken_at + slices * slice_cycles()) {
        remember(frontier_);
    }
}

Gpu Playback::at(Cycle cycle) const {
    cycle = std::min(cycle, frontier_.now());
    const auto& [taken_at, snapshot] = *std::prev(snapshots_.upper_bound(cycle));
    Gpu gpu = cursor_.now() <= cycle && cursor_.now() > taken_at ? cursor_ : snapshot.gpu;
    gpu.run_until(cycle);
    return gpu;
}

void Playback::rewind(Gpu& gpu, Cycle cycle) const {
    const auto& [taken_at, snapshot] = *std::prev(snapshots_.upper_bound(cycle));
    if (gpu.now() > cycle || gpu.now() < taken_at) {
        gpu = snapshot.gpu;
    }
}

void Playback::seek(Cycle cycle) {
    focus_ = cycle = std::min(cycle, frontier_.now());
    rewind(cursor_, cycle);
    const Cycle stride = std::max(slice_cycles() / 3, kTrail);
    if (const Cycle mark = cycle / stride * stride; std::exchange(paved_mark_, mark) != mark) {
        unpaved_.clear();
        for (const Cycle wanted : {mark - std::min(mark, stride), mark}) {
            if (cursor_.now() <= wanted) {
                cursor_.run_until(wanted);
                remember(cursor_);
            } else if (!snapshots_.contains(wanted)) {
                unpaved_.insert(unpaved_.begin(), wanted);
            }
        }
    }
    if (cycle > cursor_.now() + 2 * kTrail) {
        cursor_.run_until(cycle - kTrail);
        remember(cursor_);
    }
    cursor_.run_until(cycle);
}

void Playback::pave() {
    const Cycle wanted = unpaved_.back();
    rewind(paver_, wanted);
    const Cycle reach = std::min(wanted, paver_.now() + slice_cycles() / 8);
    paver_.run_until(reach);
    if (reach == wanted || paver_.now() != reach) {
        remember(paver_);
        unpaved_.pop_back();
    }
}

bool Playback::fill(Timeline& timeline) {
    const TimelineRange& range = timeline.range;
    const unsigned slots = frontier_.config().sm.warp_slots();
    timeline.cells.resize(std::size_t{slots} * range.columns);
    timeline.in_flight.resize(range.columns);
    for (Cycle budget = slice_cycles() / 2; timeline.filled < range.columns; ++timeline.filled) {
        const Cycle sampled = range.first_cycle + timeline.filled * range.cycles_per_column +
                              range.cycles_per_column / 2;
        const auto cell = [&](std::size_t slot) -> WarpState& {
            return timeline.cells[slot * range.columns + timeline.filled];
        };
        if (sampled >= frontier_.now()) {
            break;
        }
        if (range.cycles_per_column >= overview_.interval()) {
            const std::span<const Stall> states = overview_.states(range.sm, slots, sampled);
            for (std::size_t slot = 0; slot < states.size(); ++slot) {
                cell(slot) = {states[slot], kNoPc};
            }
            timeline.in_flight[timeline.filled] = overview_.in_flight(range.sm, sampled);
            continue;
        }
        rewind(scout_, sampled + 1);
        const Cycle distance = sampled + 1 - scout_.now();
        scout_.run_until(scout_.now() + std::min(distance, budget));
        if (distance > budget) {
            return false;
        }
        budget -= distance;
        const std::vector<WarpState> states = scout_.last_states(range.sm);
        for (std::size_t slot = 0; slot < slots; ++slot) {
            cell(slot) = states[slot];
        }
        if (const Sm* sm = scout_.machine()->sm(range.sm)) {
            timeline.in_flight[timeline.filled] = sm->inspect().in_flight(scout_.now());
        }
    }
    return true;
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
