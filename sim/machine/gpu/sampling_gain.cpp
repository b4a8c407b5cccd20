#include "gpu/sampling_gain.h"

#include <algorithm>

#include "gpu/steady_rate.h"
#include "gpu/wave_sample.h"

namespace warpscope {
namespace {

constexpr std::size_t kLaunchesLookedAt = 64;
/// The first is cold, and the next two must agree.
constexpr unsigned kLeastRepeats = 4;

bool is_repeated(const Gpu& gpu, const LaunchOutline& latest) {
    unsigned alike = 0;
    for (std::size_t back = std::min(gpu.launch_count(), kLaunchesLookedAt); back > 0; --back) {
        const LaunchOutline other = gpu.launch_as_begun(gpu.launch_count() - back);
        if (other.stream == 0 && other.code == latest.code && other.grid == latest.grid &&
            other.block == latest.block) {
            ++alike;
        }
    }
    return alike >= kLeastRepeats;
}

bool is_large(const LaunchResult& launch, const GpuConfig& config) {
    if (std::ranges::any_of(launch.kernel().code, &Instruction::polls) ||
        launch.kernel().required_cluster) {
        return false;
    }
    const std::uint64_t blocks = launch.grid.volume();
    const std::uint64_t wave = std::uint64_t{launch.occupancy.blocks_per_sm} * config.sm.count;
    const bool has_long_blocks =
        launch.counters.total().warp_instructions > kLongWarp * launch.counters.warps;
    return (has_long_blocks && blocks >= kLeastWavesToCut * wave) ||
           WaveSample(blocks, wave, config.l2.size_bytes).may_skip();
}

}  // namespace

bool sampling_would_help(const Gpu& gpu) {
    if (gpu.launch_count() == 0) {
        return false;
    }
    const LaunchResult latest = gpu.launch(gpu.launch_count() - 1);
    return latest.timed && std::ranges::none_of(latest.kernel().code, &Instruction::reads_time) &&
           (is_large(latest, gpu.config()) || is_repeated(gpu, latest));
}

}  // namespace warpscope
