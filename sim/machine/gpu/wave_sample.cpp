#include "gpu/wave_sample.h"

#include <algorithm>

#include "reports/ratio.h"

namespace warpscope {
namespace {

constexpr std::uint64_t kWarmingWaves = 2;
constexpr std::uint64_t kLeastPicks = 4;
constexpr std::uint64_t kMostPicks = 32;
constexpr std::uint64_t kMostPicksToBalance = 64;
constexpr std::uint64_t kWavesPerPick = 12;
constexpr std::uint64_t kLikeWavesPerPick = 32;
/// Fewer blocks in a row would lose what neighbours share in the caches and in DRAM's rows.
constexpr std::uint64_t kLeastWaveToHalve = 16;
/// Misses, hits or writes below this share of the L2's traffic are not worth waiting for.
constexpr double kSlightShare = 0.05;

/// Whether the L2 has evicted more lines since `earlier` than DRAM has written. Stores do not wait
/// for DRAM until its queues are full. At least one of its requests was a read for each line read.
bool are_writes_piling_up(const Counters& earlier, const Counters& so_far) {
    const Count evicted = so_far.l2.write_backs - earlier.l2.write_backs;
    const Count read = (so_far.dram.read_bytes - earlier.dram.read_bytes) / kLineBytes;
    const Count served = so_far.dram.requests() - earlier.dram.requests();
    return real(evicted + read) > (1 + kSlightShare) * real(served);
}

}  // namespace

bool reads_clock(const LaunchImage& image) {
    return std::ranges::any_of(image.kernel.code, &Instruction::reads_time);
}

bool may_skip_blocks(const LaunchImage& image) {
    return std::ranges::none_of(image.kernel.code, &Instruction::polls) &&
           image.cluster_blocks == 1 && !reads_clock(image);
}

bool is_l2_warming(const Counters& so_far, double share, Bytes l2_bytes) {
    const CacheCounters& l2 = so_far.l2;
    const InstructionCounters total = so_far.total();
    const Count written =
        total.global.store_sectors + total.global.atomic_sectors + total.local.store_sectors;
    const Count of_code = (so_far.icache.misses + so_far.code_prefetches) * kSectorsPerLine;
    const Count reused = l2.hits - std::min(l2.hits, of_code);
    const Count other_than_streaming = std::max(reused, written) + l2.write_backs * kSectorsPerLine;
    const Count fills = l2.misses - l2.merges;
    const double turns = ratio(fills * kSectorBytes, l2_bytes);
    return turns < 1 && turns >= 2 * share && ratio(fills, l2.accesses()) > kSlightShare &&
           ratio(other_than_streaming, fills) > kSlightShare;
}

WaveSample::WaveSample(std::uint64_t blocks, std::uint64_t wave, Bytes l2_bytes,
                       const BlockProbes& probes)
    : blocks_(blocks),
      wave_(wave),
      l2_bytes_(l2_bytes),
      alike_(probes.count() != 0 && probes.are_alike()),
      profile_(probes.profile()) {
    if (waves_between(kWarmingWaves * wave) >= 2 * kLeastPicks) {
        stop_ = kWarmingWaves * wave;
    }
}

WaveSample WaveSample::without_first(std::uint64_t blocks) {
    WaveSample sample;
    sample.skipped_ = {{0, blocks}};
    sample.skipped_blocks_ = blocks;
    return sample;
}

/// The whole waves from `block` on, less the last. Skipping whole waves keeps the launch's tail.
std::uint64_t WaveSample::waves_between(std::uint64_t block) const {
    return std::max((blocks_ - std::min(block, blocks_)) / wave_, std::uint64_t{1}) - 1;
}

EvenPicks WaveSample::picks_from(std::uint64_t block) const {
    const std::uint64_t waves = waves_between(block);
    const std::uint64_t least = kLeastPicks - (steady_.cycles != 0 ? 1 : 0);
    const std::uint64_t picks =
        std::clamp(waves / (alike_ ? kLikeWavesPerPick : kWavesPerPick), least, kMostPicks);
    // Blocks that differ are better met in more places, by half a wave in each.
    const std::uint64_t parts = alike_ || wave_ < kLeastWaveToHalve ? 1 : 2;
    return profile_.balanced({{block, waves * wave_}, wave_ / parts, picks * parts},
                             std::min(waves, kMostPicksToBalance) * parts);
}

std::uint64_t WaveSample::go_on(Cycle now, const Counters& so_far) {
    const std::uint64_t block = stop_;
    if (picks_.picks == 0) {
        // Like blocks foretell when the L2 will fill, so they wait for up to three quarters.
        const auto is_warming = [&](const Counters& counted, std::uint64_t begun) {
            return is_l2_warming(counted, ratio(2 * begun, (alike_ ? 3 : 2) * blocks_), l2_bytes_);
        };
        // Write-backs begin when the L2 is full, so only the wave after that shows their rate.
        const Counters& earlier = steady_.counters;
        const bool is_settling = is_warming(so_far, stop_) || is_warming(earlier, stop_ - wave_) ||
                                 are_writes_piling_up(earlier, so_far);
        if (is_settling && waves_between(stop_) > 2 * kLeastPicks) {
            steady_ = {now, so_far};
            stop_ += wave_;
            return block;
        }
        // Little is left to save, and the next launch then finds the L2 as it should be.
        if (2 * block >= blocks_) {
            *this = {};
            return block;
        }
        // A wave that has shown the rate to be steady counts as a pick, if it is like the rest.
        if (is_settling || !alike_ ||
            !profile_.are_alike({block - wave_, wave_}, {block, blocks_ - block})) {
            steady_ = {};
        }
        picks_ = picks_from(block);
        if (steady_.cycles == 0) {
            steady_ = {now, so_far};
        }
    }
    const bool is_last = picked_ == picks_.picks;
    const std::uint64_t next =
        is_last ? picks_.over.first + picks_.over.count : picks_[picked_++].first;
    if (is_last) {
        steady_ = {now - steady_.cycles, so_far.since(steady_.counters)};
    }
    if (next != block) {
        skipped_.push_back({block, next - block});
        skipped_blocks_ += next - block;
    }
    stop_ = is_last ? kNoStop : next + picks_.length;
    return next;
}

}  // namespace warpscope
