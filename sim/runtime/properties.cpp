#include "runtime/properties.h"

#include <algorithm>
#include <climits>

#include "support/digest.h"

namespace warpscope::runtime {
namespace {

constexpr int kLastAttribute = 147;
constexpr std::uint32_t kFermi = 20;
constexpr std::uint32_t kPascal = 60;

void describe_memory(const GpuConfig& config, abi::cudaDeviceProp& p) {
    const DramConfig& dram = config.dram;
    const Bytes channel_bits = dram.channel_bits != 0 ? dram.channel_bits : dram.burst_bytes;
    p.totalGlobalMem = Bytes{config.chip.memory_mib} << 20;
    p.memoryBusWidth = static_cast<int>(dram.channels * channel_bits);
    // CUDA's clock, in kHz, is the one that gives the peak at two beats a cycle.
    p.memoryClockRate = static_cast<int>(Bytes{dram.clock_mhz} * 1000 * dram.burst_bytes * 8 /
                                         (2 * channel_bits * dram.timing.ccd_s));
    if (dram.reported_clock_mhz != 0) {
        p.memoryClockRate = static_cast<int>(dram.reported_clock_mhz * 1000);
    }
    p.l2CacheSize = static_cast<int>(config.l2.size_bytes);
    p.totalConstMem = 65536;
    p.memPitch = INT_MAX;
    p.sharedMemPerBlock = default_shared_bytes(config);
    p.sharedMemPerBlockOptin = config.shared.max_bytes_per_block;
    p.sharedMemPerMultiprocessor = config.shared.size_bytes;
    p.reservedSharedMemPerBlock = config.shared.reserved_bytes_per_block;
    p.asyncEngineCount = static_cast<int>(config.link.copy_engines);
    p.globalL1CacheSupported = p.localL1CacheSupported = 1;
    p.deviceOverlap = p.canMapHostMemory = p.unifiedAddressing = p.hostRegisterSupported = 1;
    p.managedMemory = p.concurrentManagedAccess = p.memoryPoolsSupported = 1;
    p.singleToDoublePrecisionPerfRatio = static_cast<int>(std::max<Count>(
        1,
        Count{config.unit.fp64.interval_cycles} * config.unit.fp32.count /
            std::max<Count>(Count{config.unit.fp32.interval_cycles} * config.unit.fp64.count, 1)));
}

void describe_textures(const GpuConfig& config, abi::cudaDeviceProp& p) {
    constexpr int kTexels = 131072;
    constexpr int kRows = 65536;
    p.textureAlignment = config.chip.compute_capability < kFermi ? 256 : 512;
    p.texturePitchAlignment = 32;
    p.maxTexture1D = p.maxTexture2D[0] = p.maxTexture2DLinear[0] = kTexels;
    p.maxTexture2D[1] = kRows;
    p.maxTexture2DLinear[1] = 65000;
    p.maxTexture2DLinear[2] = 16 * kTexels - 32;
    p.maxTexture1DLinear = 1 << 28;
    constexpr int kSide = 16384;
    constexpr int kLayers = 2048;
    std::ranges::fill(p.maxTexture3D, kSide);
    std::ranges::fill(p.maxSurface3D, kSide);
    for (int* layered : {p.maxTexture1DLayered, p.maxSurface1DLayered}) {
        std::ranges::copy(std::array{2 * kSide, kLayers}, layered);
    }
    for (int* layered : {p.maxTexture2DLayered, p.maxSurface2DLayered}) {
        std::ranges::copy(std::array{2 * kSide, 2 * kSide, kLayers}, layered);
    }
    p.maxSurface1D = 2 * kSide;
    std::ranges::copy(p.maxTexture2D, p.maxSurface2D);
    p.surfaceAlignment = p.textureAlignment;
}

}  // namespace

Bytes default_shared_bytes(const GpuConfig& config) {
    return std::min<Bytes>(config.shared.max_bytes_per_block, Bytes{48} << 10);
}

abi::cudaDeviceProp device_properties(const GpuConfig& config) {
    abi::cudaDeviceProp p = {};
    ("Warpscope " + config.name).copy(p.name, sizeof p.name - 1);
    digest_of(config.name).copy(p.uuid.bytes, sizeof p.uuid.bytes);
    p.major = static_cast<int>(config.chip.compute_capability / 10);
    p.minor = static_cast<int>(config.chip.compute_capability % 10);
    p.clockRate = static_cast<int>(config.chip.clock_mhz * 1000);
    p.concurrentKernels = config.chip.concurrent_kernels > 1 ? 1 : 0;
    p.multiProcessorCount = static_cast<int>(config.sm.count);
    p.cooperativeLaunch = config.chip.compute_capability >= kPascal ? 1 : 0;
    p.clusterLaunch = is_hopper_or_later(config) ? 1 : 0;
    p.warpSize = kWarpSize;
    p.regsPerBlock = p.regsPerMultiprocessor = static_cast<int>(config.sm.registers);
    p.maxThreadsPerBlock = static_cast<int>(config.sm.max_threads_per_block);
    p.maxThreadsPerMultiProcessor = static_cast<int>(config.sm.max_threads);
    p.maxBlocksPerMultiProcessor = static_cast<int>(config.sm.max_blocks);
    for (unsigned axis = 0; axis < 3; ++axis) {
        p.maxThreadsDim[axis] = static_cast<int>(largest_block(config)[axis]);
        p.maxGridSize[axis] = static_cast<int>(largest_grid(config)[axis]);
    }
    describe_memory(config, p);
    describe_textures(config, p);
    return p;
}

std::optional<int> device_attribute(const GpuConfig& config, int number) {
    if (number < 1 || number > kLastAttribute) {
        return std::nullopt;
    }
    const abi::cudaDeviceProp properties = device_properties(config);
    std::array<int, kLastAttribute + 1> values = {};
#define WARPSCOPE_ATTRIBUTE(name, place, field) values[place] = static_cast<int>(properties.field);
    WARPSCOPE_ATTRIBUTES(WARPSCOPE_ATTRIBUTE)
#undef WARPSCOPE_ATTRIBUTE
    return values[static_cast<std::size_t>(number)];
}

}  // namespace warpscope::runtime
