#include "gpu/launch_memo.h"

#include <algorithm>
#include <bit>

namespace warpscope {
namespace {

/// Each may keep old pages alive.
constexpr std::size_t kMostHistories = 64;
/// More memory than this is kept only for a launch that has run an instruction for each byte.
constexpr Bytes kCheapToKeep = 16 << 20;

bool tells_launches_apart(const Instruction& instruction) {
    return instruction.reads_time() ||
           (instruction.opcode == Opcode::ReadSpecial && instruction.special == Special::GridId);
}

}  // namespace

const Counters* LaunchMemo::begin(const LaunchImage& launch, DeviceMemory& memory) {
    running_.reset();
    before_.reset();
    const LaunchRequest& request = launch.request;
    const Dim3 cluster = request.cluster.value_or(Dim3{0, 0, 0});
    Key key = {&launch.kernel,
               {request.grid.x, request.grid.y, request.grid.z, request.block.x, request.block.y,
                request.block.z, request.dynamic_shared_bytes, request.registers.value_or(0),
                cluster.x, cluster.y, cluster.z},
               request.parameters};
    if (histories_.size() == kMostHistories && !histories_.contains(key)) {
        histories_.clear();
    }
    History& history = histories_[key];
    if (history.outcome && memory.holds_the_same_as(*history.before)) {
        // The next turn is likely to have these very pages, which then need not be read.
        history.before = std::make_shared<DeviceMemory>(memory);
        memory.take_pages_of(history.outcome->after);
        return &history.outcome->counters;
    }
    history.before.reset();
    history.outcome.reset();
    // Recording copies the pages that are written, so a loop that never repeats is soon left alone.
    if (std::has_single_bit(history.runs++) && request.grid_barrier == 0 &&
        launch.change == WhatIf::Change::None &&
        std::ranges::none_of(launch.kernel.code, tells_launches_apart) &&
        memory.footprint(nullptr) <= std::max(kCheapToKeep, history.instructions)) {
        before_ = memory;
    }
    running_ = std::move(key);
    return nullptr;
}

void LaunchMemo::end(const Counters& counters, const DeviceMemory& memory) {
    if (!running_) {
        return;
    }
    History& history = histories_[*running_];
    history.instructions += counters.total().thread_instructions;
    if (before_ && memory.has_only_stores_since(*before_)) {
        history.before = std::make_shared<DeviceMemory>(std::move(*before_));
        history.outcome = std::make_shared<Outcome>(Outcome{memory, counters});
    }
    running_.reset();
    before_.reset();
}

}  // namespace warpscope
