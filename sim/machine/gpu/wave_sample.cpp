#include "gpu/wave_sample.h"

#include <algorithm>

namespace warpscope {
namespace {

constexpr std::uint64_t kWarmingWaves = 2;
constexpr std::uint64_t kLeastPicks = 4;
constexpr std::uint64_t kMostPicks = 32;
constexpr std::uint64_t kWavesPerPick = 12;

}  // namespace

WaveSample::WaveSample(std::uint64_t blocks, std::uint64_t wave, Bytes l2_bytes)
    : blocks_(blocks), wave_(wave), l2_bytes_(l2_bytes) {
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

/// Write-backs begin only when the L2 has turned over, so warming waits for that if it will come in
/// the first half of the launch.
bool WaveSample::is_warming(const Counters& so_far) const {
    const auto turns =
        static_cast<double>(so_far.l2.misses * kSectorBytes) / static_cast<double>(l2_bytes_);
    return turns < 1 && turns * static_cast<double>(blocks_) >= 2 * static_cast<double>(stop_) &&
           waves_between(stop_) > 2 * kLeastPicks;
}

std::uint64_t WaveSample::go_on(Cycle now, const Counters& so_far) {
    const std::uint64_t block = stop_;
    if (picks_ == 0) {
        if (is_warming(so_far)) {
            stop_ += wave_;
            return block;
        }
        first_ = block;
        spread_ = waves_between(block);
        picks_ = std::clamp(spread_ / kWavesPerPick, kLeastPicks, kMostPicks);
        steady_ = {now, so_far};
    }
    const bool is_last = picked_ == picks_;
    const std::uint64_t next =
        first_ + wave_ * (is_last ? spread_ : (2 * picked_++ + 1) * spread_ / (2 * picks_));
    if (is_last) {
        steady_ = {now - steady_.cycles, so_far.since(steady_.counters)};
    }
    if (next != block) {
        skipped_.push_back({block, next - block});
        skipped_blocks_ += next - block;
    }
    stop_ = is_last ? kNoStop : next + wave_;
    return next;
}

}  // namespace warpscope
