#include "analysis/block_trial.h"

#include <algorithm>
#include <numeric>

#include "reports/ratio.h"

namespace warpscope {
namespace {

constexpr std::size_t kMostTried = 256;
constexpr Count kMostTrialInstructions = 16'000'000;

/// Steps of the golden ratio keep the blocks spread evenly, wherever the trial stops.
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

BlockTrial::BlockTrial(const LaunchCommand& launch, const GpuConfig& config, DeviceMemory memory)
    : launch_(launch),
      memory_(std::move(memory)),
      machine_(config, {}),
      clusters_(launch.image->request.grid.volume() / launch.image->cluster_blocks),
      stride_(golden_stride(clusters_)),
      cluster_(middle_cluster(*launch.image)),
      has_stopped_(launch.image->request.grid_barrier != 0) {
    if (std::vector<std::uint64_t> values = launch.image->read_constants(memory_);
        !values.empty()) {
        const auto image = std::make_shared<LaunchImage>(*launch.image);
        image->bind(std::move(values));
        launch_.image = image;
    }
}

void BlockTrial::advance(Count instructions) {
    const unsigned size = launch_.image->cluster_blocks;
    for (const Count until = machine_.now() + instructions;
         !has_stopped_ && machine_.now() < until;) {
        if (machine_.can_launch()) {
            machine_.begin_launch(launch_, 0, {{cluster_ * size, size}});
        }
        machine_.advance(until, memory_);
        for (const FinishedLaunch& ended : machine_.take_finished()) {
            tried_.push_back({cluster_ * size, ended.counters.total().warp_instructions});
            counters_ += ended.counters;
            cluster_ = (cluster_ + stride_) % clusters_;
        }
        has_stopped_ = machine_.fault() || machine_.now() >= kMostTrialInstructions ||
                       tried_.size() == std::min<std::uint64_t>(clusters_, kMostTried);
    }
    if (has_stopped_) {
        memory_ = {};  // It holds on to every page that the real launch has written since.
    }
}

double BlockTrial::mean_instructions(std::uint64_t first_block) const {
    Count instructions = 0;
    Count blocks = 0;
    for (const Tried& each : tried_) {
        if (each.first_block >= first_block) {
            instructions += each.instructions;
            blocks += launch_.image->cluster_blocks;
        }
    }
    return blocks == 0 && first_block != 0 ? mean_instructions() : ratio(instructions, blocks);
}

}  // namespace warpscope
