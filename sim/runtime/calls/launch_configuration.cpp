#include "runtime/calls/launch_configuration.h"

#include <algorithm>

namespace warpscope::runtime {
namespace {

/// cudaLaunchAttribute.
struct LaunchAttribute {
    enum Id : std::uint32_t {
        Ignore = 0,
        Cooperative = 2,
        ClusterDimension = 4,
        SchedulingPolicy = 5,
        StreamSerialization = 6,
        Priority = 8,
    };

    Id id;
    alignas(8) std::array<std::uint32_t, 16> value;
};

/// It asks for nothing if these words of its value are zeros. With none, it always asks.
struct LackedAttribute {
    std::uint32_t id;
    const char* name;
    std::size_t first = 0;
    std::size_t words = 0;
};

constexpr auto kLackedAttributes = std::to_array<LackedAttribute>({
    {1, "AccessPolicyWindow", 2, 2},
    {3, "SynchronizationPolicy"},
    {7, "ProgrammaticEvent", 0, 2},
    {9, "MemSyncDomainMap"},
    {10, "MemSyncDomain", 0, 1},
    {11, "PreferredClusterDimension", 0, 3},
    {12, "LaunchCompletionEvent", 0, 2},
    {13, "DeviceUpdatableKernelNode", 0, 1},
    {14, "PreferredSharedMemoryCarveout"},
    {16, "NvlinkUtilCentricScheduling", 0, 1},
});

void require_idle_attribute(const Context& context, const LaunchAttribute& attribute) {
    const std::span all(kLackedAttributes);
    const auto lacked = std::ranges::find(all, std::uint32_t{attribute.id}, &LackedAttribute::id);
    if (lacked == all.end()) {
        throw Refusal{cudaErrorInvalidValue, "a launch has no such attribute"};
    }
    const auto words = std::span(attribute.value).subspan(lacked->first, lacked->words);
    if (words.empty() || std::ranges::any_of(words, [](std::uint32_t word) { return word != 0; })) {
        context.unsupported(std::string("cudaLaunchAttribute") + lacked->name);
    }
}

void apply_attribute(Context& context, const LaunchAttribute& attribute, Launch& launch) {
    const Dim3 sizes = {attribute.value[0], attribute.value[1], attribute.value[2]};
    const std::uint32_t value = attribute.value[0];
    switch (attribute.id) {
        case LaunchAttribute::Ignore:
        case LaunchAttribute::Priority: break;  // CUDA clamps it to the device's range, 0 to 0.
        case LaunchAttribute::Cooperative: launch.is_cooperative = value != 0; break;
        case LaunchAttribute::ClusterDimension:
            launch.cluster = sizes == Dim3{0, 0, 0} ? std::nullopt : std::optional(sizes);
            break;
        case LaunchAttribute::SchedulingPolicy:
            if (value > kLastClusterPolicy) {
                throw Refusal{cudaErrorInvalidValue, "clusters have no such scheduling policy"};
            }
            break;
        case LaunchAttribute::StreamSerialization:
            if (value != 0) {
                context.host->warn(
                    "a programmatic dependent launch starts here only when the kernel before it "
                    "has "
                    "ended, so it may take longer than on a GPU");
            }
            break;
        default: require_idle_attribute(context, attribute);
    }
}

}  // namespace

Launch configured_launch(Context& context, Address kernel, const LaunchConfiguration& given) {
    Launch launch = {kernel, given.grid, given.block, given.shared_bytes, given.stream};
    for (Address i = 0; i < given.attribute_count; ++i) {
        const Address place = given.attributes + i * sizeof(LaunchAttribute);
        apply_attribute(context, Pointer<LaunchAttribute>(*context.host, place).read(), launch);
    }
    return launch;
}

}  // namespace warpscope::runtime
