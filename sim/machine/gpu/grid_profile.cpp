#include "gpu/grid_profile.h"

#include <algorithm>
#include <cmath>

#include "reports/ratio.h"

namespace warpscope {
namespace {

constexpr Count kInstructionsPerSlightAccess = 16;
/// Neighbours that differ by less are taken for noise, or a slope.
constexpr double kLeastEdge = 1.5;
/// Of the launch's work, for where one edge lies.
constexpr double kMostDoubt = 0.02;
constexpr double kMostImbalance = 0.05;

Count traffic_of(const InstructionCounters& counted) {
    Count traffic = counted.shared.wavefronts;
    for (const AccessCounters* access : {&counted.global, &counted.local}) {
        traffic += access->load_sectors + access->store_sectors + access->atomic_sectors +
                   access->atomic_conflicts;
    }
    return traffic;
}

}  // namespace

Count effort_of(const InstructionCounters& counted) {
    return counted.warp_instructions + traffic_of(counted);
}

void GridProfile::add(std::uint64_t block, const Counters& counters) {
    const InstructionCounters total = counters.total();
    const Count slight = total.warp_instructions / kInstructionsPerSlightAccess + 1;
    Count sectors = 0;
    for (const auto& entry : counters.samples) {
        sectors += entry.second.new_sectors * counters.warps;
    }
    tried_.insert(std::ranges::upper_bound(tried_, block, {}, &Tried::block),
                  {block, total.warp_instructions, {traffic_of(total) + slight, sectors + slight}});
}

GridProfile::Work GridProfile::work_of(const Tried& block) {
    return {real(block.instructions), real(block.accesses[0]), real(block.accesses[1])};
}

void GridProfile::add_work(BlockRange range, Work& sum) const {
    auto nearest = std::ranges::upper_bound(tried_, range.first, {}, &Tried::block);
    nearest -= nearest == tried_.begin() ? 0 : 1;
    const std::uint64_t end = range.first + range.count;
    for (std::uint64_t from = range.first; from < end && nearest != tried_.end(); ++nearest) {
        const std::uint64_t to =
            nearest + 1 == tried_.end()
                ? end
                : std::clamp((nearest->block + nearest[1].block) / 2 + 1, from, end);
        const Work each = work_of(*nearest);
        for (std::size_t measure = 0; measure < sum.size(); ++measure) {
            sum[measure] += each[measure] * real(to - from);
        }
        from = to;
    }
}

/// The share by which their accesses for each instruction differ.
double GridProfile::imbalance(const Work& some, const Work& all) {
    const auto off = [&](std::size_t measure) {
        return std::fabs(ratio(some[measure] * all[0], all[measure] * some[0]) - 1);
    };
    return all[0] == 0 ? 0 : std::max(off(1), off(2));
}

bool GridProfile::are_alike(BlockRange one, BlockRange other) const {
    Work of_one = {};
    Work of_other = {};
    add_work(one, of_one);
    add_work(other, of_other);
    return imbalance(of_one, of_other) <= kMostImbalance;
}

std::optional<std::uint64_t> GridProfile::block_at_edge() const {
    Work all = {};
    add_work({0, tried_.back().block + 1}, all);
    std::optional<std::uint64_t> block;
    double most_doubt = kMostDoubt;
    for (std::size_t next = 1; next < tried_.size(); ++next) {
        const std::uint64_t untried = tried_[next].block - tried_[next - 1].block - 1;
        const Work one = work_of(tried_[next - 1]);
        const Work other = work_of(tried_[next]);
        for (std::size_t measure = 0; measure < all.size(); ++measure) {
            const auto [less, more] = std::minmax(one[measure], other[measure]);
            const double doubt = ratio((more - less) * real(untried), all[measure]);
            if (more > kLeastEdge * less && doubt > most_doubt) {
                most_doubt = doubt;
                block = tried_[next].block - 1 - untried / 2;
            }
        }
    }
    return block;
}

EvenPicks GridProfile::balanced(EvenPicks picks, std::uint64_t most) const {
    Work all = {};
    add_work(picks.over, all);
    const auto imbalance_of = [&](const EvenPicks& some) {
        Work picked = {};
        for (std::uint64_t pick = 0; pick < some.picks; ++pick) {
            add_work(some[pick], picked);
        }
        return imbalance(picked, all);
    };
    EvenPicks best = picks;
    for (double least = imbalance_of(best); least > kMostImbalance && ++picks.picks <= most;) {
        if (const double off = imbalance_of(picks); off < least) {
            least = off;
            best = picks;
        }
    }
    return best;
}

}  // namespace warpscope
