#include "gpu/block_probes.h"

#include <algorithm>
#include <numeric>

#include "reports/ratio.h"

namespace warpscope {
namespace {

constexpr double kMostUneven = 1.2;

/// Steps of the golden ratio keep the blocks spread evenly, wherever they stop.
std::uint64_t golden_stride(std::uint64_t count) {
    auto stride = static_cast<std::uint64_t>(0.6180339887 * real(count));
    while (std::gcd(stride, count) != 1) {
        ++stride;
    }
    return stride;
}

std::uint64_t middle_cluster(const LaunchImage& image) {
    std::uint64_t index = 0;
    for (const unsigned axis : {2U, 1U, 0U}) {
        const std::uint32_t blocks = image.request.grid[axis];
        index = index * (blocks / image.cluster[axis]) + blocks / 2 / image.cluster[axis];
    }
    return index;
}

}  // namespace

BlockProbes::BlockProbes(const LaunchImage& image, std::uint64_t spread, std::uint64_t at_edges)
    : cluster_blocks_(image.cluster_blocks),
      clusters_(image.request.grid.volume() / cluster_blocks_),
      stride_(golden_stride(clusters_)),
      cluster_(middle_cluster(image)),
      spread_(std::min(spread, clusters_)),
      most_(spread_ + at_edges) {}

std::optional<BlockRange> BlockProbes::next() const {
    if (count() < spread_) {
        return BlockRange{cluster_ * cluster_blocks_, cluster_blocks_};
    }
    const std::optional<std::uint64_t> block =
        count() < most_ ? profile_.block_at_edge() : std::nullopt;
    return block ? std::optional(BlockRange{*block, 1}) : std::nullopt;
}

void BlockProbes::add(const Counters& counters) {
    const std::uint64_t block = next().value_or(BlockRange()).first;
    if (count() < spread_) {
        sum_ += counters;
        longest_ = std::max(longest_, counters.total().warp_instructions / cluster_blocks_);
        cluster_ = (cluster_ + stride_) % clusters_;
    }
    profile_.add(block, counters);
}

bool BlockProbes::are_long() const {
    return sum_.total().warp_instructions >= kLongWarp * sum_.warps;
}

bool BlockProbes::are_alike() const {
    return real(longest_) <= kMostUneven * real(block_length());
}

}  // namespace warpscope
