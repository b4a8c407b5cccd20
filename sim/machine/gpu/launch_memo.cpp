#include "gpu/launch_memo.h"

#include <algorithm>
#include <bit>

namespace warpscope {
namespace {

constexpr std::size_t kMostHistories = 64;

bool tells_launches_apart(const Instruction& instruction) {
    return instruction.reads_time() ||
           (instruction.opcode == Opcode::ReadSpecial && instruction.special == Special::GridId);
}

}  // namespace

const Counters* LaunchMemo::begin(const LaunchImage& launch, DeviceMemory& memory) {
    recorded_.reset();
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
    const DeviceMemory* before = memory.soft_copy(history.before);
    const DeviceMemory* after = memory.soft_copy(history.after);
    if (before != nullptr && after != nullptr && memory.holds_the_same_as(*before)) {
        // The next turn is likely to have these very pages, which then need not be read.
        history.before = memory.make_soft_copy();
        memory.take_pages_of(*after);
        return history.counters.get();
    }
    history = {history.runs};
    // Recording copies the pages that change, so a loop that never repeats is soon left alone.
    if (std::has_single_bit(history.runs++) && request.grid_barrier == 0 &&
        launch.change == WhatIf::Change::None &&
        std::ranges::none_of(launch.kernel.code, tells_launches_apart)) {
        history.before = memory.make_soft_copy();
        recorded_ = std::move(key);
    }
    return nullptr;
}

void LaunchMemo::end(const Counters& counters, DeviceMemory& memory) {
    if (!recorded_) {
        return;
    }
    History& history = histories_[*recorded_];
    recorded_.reset();
    const DeviceMemory* before = memory.soft_copy(history.before);
    if (before != nullptr && memory.has_only_stores_since(*before)) {
        history.after = memory.make_soft_copy();
        history.counters = std::make_shared<Counters>(counters);
    } else {
        history.before.reset();
    }
}

}  // namespace warpscope
