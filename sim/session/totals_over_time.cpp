#include "session/totals_over_time.h"

#include <algorithm>

#include "reports/ratio.h"

namespace warpscope {
namespace {

void add_counts(Totals& totals, const Counters& counters) {
    const InstructionCounters sum = counters.total();
    for (std::size_t stall = 0; stall < kStallCount; ++stall) {
        totals.stalls[stall] += sum.stalls[stall];
    }
    totals.warp_instructions += sum.warp_instructions;
    totals.l2_bytes += (counters.l2.accesses() + counters.l2.bypasses) * kSectorBytes;
    totals.dram_bytes += counters.dram.read_bytes + counters.dram.write_bytes;
}

bool has_grown(const Totals& from, const Totals& to) {
    return std::ranges::equal(from.stalls, to.stalls, std::less_equal()) &&
           from.warp_instructions <= to.warp_instructions && from.l2_bytes <= to.l2_bytes &&
           from.dram_bytes <= to.dram_bytes;
}

/// On the straight line between the two.
Totals interpolated(const Totals& from, const Totals& to, Cycle cycle) {
    const double share = cycle >= to.cycle ? 1
                                           : ratio(cycle - std::min(cycle, from.cycle),
                                                   to.cycle - std::min(to.cycle, from.cycle));
    const auto between = [share](Count first, Count last) {
        return first + static_cast<Count>(share * real(last - std::min(first, last)));
    };
    Totals totals = {.cycle = cycle,
                     .warp_instructions = between(from.warp_instructions, to.warp_instructions),
                     .l2_bytes = between(from.l2_bytes, to.l2_bytes),
                     .dram_bytes = between(from.dram_bytes, to.dram_bytes),
                     .estimated_cycles = between(from.estimated_cycles, to.estimated_cycles)};
    std::ranges::transform(from.stalls, to.stalls, totals.stalls.begin(), between);
    return totals;
}

}  // namespace

/// No other launch begins during a sampled one.
bool is_in_untimed_span(const Gpu& gpu) {
    if (!gpu.is_estimate()) {
        return false;
    }
    const LaunchOutline last = gpu.launch_as_begun(gpu.launch_count() - 1);
    return !last.finished && last.is_estimate();
}

void TotalsOverTime::watch(const Gpu& gpu) {
    if (is_in_untimed_span(gpu)) {
        untimed_since_.try_emplace(gpu.launch_count() - 1, gpu.now());
    }
}

void TotalsOverTime::add(const Gpu& gpu) {
    while (settled_launches_ < gpu.launch_count() &&
           gpu.launch_as_begun(settled_launches_).finished) {
        settle(gpu.launch(settled_launches_));
    }
    Totals now = settled_;
    now.cycle = gpu.now();
    for (std::size_t index = settled_launches_; index < gpu.launch_count(); ++index) {
        add_counts(now, gpu.launch(index).counters);
    }
    const bool breaks = gpu.options().sample && settled_launches_ < gpu.launch_count() &&
                        (is_broken() || is_in_untimed_span(gpu) || !has_grown(sound_, now));
    sound_ = breaks ? sound_ : now;
    if (now.cycle > series_.back().cycle) {
        series_.push_back(now);
    }
}

void TotalsOverTime::settle(const LaunchResult& launch) {
    const Cycle end = launch.start_cycle + launch.cycles;
    Totals from = settled_;
    from.cycle = std::min(launch.start_cycle + launch.latency, end);
    from = sound_.cycle > from.cycle ? sound_ : from;
    add_counts(settled_, launch.counters);
    settled_.cycle = end;
    if (launch.is_estimate()) {
        settled_.estimated_cycles += end - std::min(end, from.cycle);
        note_untimed(launch, settled_launches_, end);
    }
    ++settled_launches_;
    if (is_broken()) {
        for (auto each = series_.rbegin(); each->cycle > sound_.cycle; ++each) {
            *each = interpolated(from, settled_, each->cycle);
        }
        sound_ = series_.back();
    }
}

void TotalsOverTime::note_untimed(const LaunchOutline& launch, std::size_t index, Cycle end) {
    const auto seen = untimed_since_.extract(index);
    Cycle start = seen.empty() ? end : seen.mapped();
    if (launch.untimed_blocks == launch.grid.volume()) {
        start = launch.start_cycle;
    }
    if (!untimed_.empty() && untimed_.back().end == start) {
        untimed_.back().end = end;
    } else if (start < end) {
        untimed_.push_back({start, end});
    }
}

void TotalsOverTime::thin() {
    for (std::size_t index = 1; 2 * index < series_.size(); ++index) {
        series_[index] = series_[2 * index];
    }
    series_.resize((series_.size() + 1) / 2);
}

std::vector<Totals> TotalsOverTime::series(const Gpu& gpu) const {
    TotalsOverTime all = *this;
    all.add(gpu);
    std::erase_if(all.series_, [&](const Totals& each) { return each.cycle > all.sound_.cycle; });
    return std::move(all.series_);
}

std::vector<UntimedSpan> TotalsOverTime::untimed(const Gpu& gpu) const {
    if (!gpu.is_estimate()) {
        return {};
    }
    TotalsOverTime all = *this;
    all.add(gpu);
    if (const std::size_t last = gpu.launch_count() - 1; is_in_untimed_span(gpu)) {
        all.note_untimed(gpu.launch_as_begun(last), last, gpu.now());
    }
    return std::move(all.untimed_);
}

bool TotalsOverTime::may_be_past_break(const LaunchOutline& launch, Cycle cycle) const {
    if (cycle > sound_.cycle) {
        return launch.is_estimate() || is_broken();
    }
    const auto next = std::ranges::lower_bound(series_, cycle, {}, &Totals::cycle);
    return launch.is_estimate() && next != series_.begin() && next != series_.end() &&
           next->estimated_cycles != std::prev(next)->estimated_cycles;
}

}  // namespace warpscope
