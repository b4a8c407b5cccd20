#include "exec/core.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/bits.h"
#include "exec/diagnosis.h"
#include "exec/memory_instruction.h"

namespace warpscope {
namespace {

template <class T>
auto slice(T& items, std::size_t index, std::size_t size) {
    return std::span(items).subspan(index * size, size);
}

}  // namespace

void Core::begin_launch(std::shared_ptr<const LaunchImage> image, const CorePlace& place,
                        unsigned block_slots) {
    image_ = std::move(image);
    place_ = place;
    block_slots_ = block_slots;
    grow_to(0);
}

/// Storage follows the blocks, so a small launch costs little on a large GPU.
void Core::grow_to(unsigned blocks) {
    const Kernel& kernel = image_->kernel;
    const std::size_t warps = std::size_t{blocks} * image_->warps_per_block;
    blocks_.resize(blocks);
    warps_.resize(warps);
    rows_.resize(warps * kernel.register_rows);
    predicates_.resize(warps * kernel.predicates);
    shared_.resize(std::size_t{blocks} * image_->shared_bytes);
    local_.resize(warps * kWarpSize * kernel.local_bytes);
}

WarpMask Core::start_block(std::uint64_t index, Counters& counters) {
    const LaunchImage& image = *image_;
    const auto number =
        static_cast<unsigned>(std::ranges::find(blocks_, 0, &Block::resident) - blocks_.begin());
    if (number == blocks_.size()) {
        grow_to(number + 1);
    }
    // Hardware leaves old contents behind. Zeros keep a kernel that reads them repeatable.
    const std::size_t warps = image.warps_per_block;
    std::ranges::fill(slice(rows_, number, warps * image.kernel.register_rows), Row{});
    std::ranges::fill(slice(predicates_, number, warps * image.kernel.predicates), 0);
    std::ranges::fill(slice(shared_, number, image.shared_bytes), std::byte{});
    std::ranges::fill(slice(local_, number, warps * kWarpSize * image.kernel.local_bytes),
                      std::byte{});

    Block& block = blocks_[number] = {.id = image.request.grid.at(index)};
    for (unsigned i = 0; i < warps; ++i) {
        const unsigned slot = number * image.warps_per_block + i;
        const auto remaining = static_cast<unsigned>(image.request.block.volume()) - i * kWarpSize;
        Warp& warp = warps_[slot];
        warp.threads = static_cast<LaneMask>(bit(std::min(remaining, kWarpSize)) - 1);
        warp.stack.reset(warp.threads);
        warp.block = number;
        warp.index_in_block = i;
        warp.diverged = false;
        registers_of(slot).predicates[0] = kAllLanes;
        block.resident |= bit(slot);
    }
    block.live = block.resident;
    resident_ |= block.resident;
    ++resident_blocks_;
    counters.warps += warps;
    return block.resident;
}

void Core::retire(unsigned slot, Counters& counters) {
    Block& block = blocks_[warps_[slot].block];
    resident_ &= ~bit(slot);
    block.resident &= ~bit(slot);
    ++counters.finished_warps;
    if (block.resident == 0) {
        --resident_blocks_;
        ++counters.finished_blocks;
    }
}

void Core::step(unsigned slot, StepContext& context) {
    ReconvergenceStack& stack = warps_[slot].stack;
    const Pc pc = stack.pc();
    const Instruction& instruction = image_->kernel.code[pc];
    const Registers registers = registers_of(slot);
    const LaneMask active = stack.active();
    LaneMask lanes = active & registers.predicate(instruction.guard);

    InstructionCounters& counters = context.counters.instructions[pc];
    const unsigned active_count = active == kAllLanes ? kWarpSize : count_bits(active);
    ++counters.warp_instructions;
    counters.active_lanes += active_count;
    counters.thread_instructions += lanes == active ? active_count : count_bits(lanes);

    if (instruction.is_collective() && lanes != 0) {
        if (!gather_members(instruction, slot)) {
            return;
        }
        lanes = stack.active() & registers.predicate(instruction.guard);
    }
    if (const ComputeHandler handler = image_->handlers[pc]) {
        if (lanes != 0) {
            handler(instruction, registers, lanes);
        }
    } else if (instruction.accesses_memory()) {
        MemoryInstruction(*this, slot, instruction, registers, context).execute(lanes, counters);
    } else if (instruction.opcode == Opcode::Branch || instruction.opcode == Opcode::Exit) {
        return branch(instruction, slot, lanes, context);
    } else if (instruction.opcode == Opcode::ReadSpecial) {
        read_special(instruction, slot, lanes, context.now);
    } else if (instruction.opcode == Opcode::Barrier && lanes != 0) {
        return arrive(instruction, slot, lanes, context);
    } else if (instruction.opcode == Opcode::Trap && lanes != 0) {
        throw KernelFault(fault_in_lane(*this, slot, lowest_bit(lanes), "the thread ran 'trap'"));
    }
    stack.jump(pc + 1);
}

bool Core::gather_members(const Instruction& instruction, unsigned slot) {
    ReconvergenceStack& stack = warps_[slot].stack;
    if (instruction.opcode == Opcode::Barrier) {
        return stack.gather(Meeting::Barrier, kAllLanes);
    }
    // The member mask is the last source.
    const auto sources = instruction.sources;
    const Operand members =
        *std::find_if(sources.rbegin(), sources.rend(), std::mem_fn(&Operand::present));
    return stack.gather(Meeting::Collective,
                        (*registers_of(slot).read(members))[lowest_bit(stack.active())]);
}

void Core::branch(const Instruction& instruction, unsigned slot, LaneMask lanes,
                  StepContext& context) {
    Warp& warp = warps_[slot];
    const Pc pc = warp.stack.pc();
    const bool divergent = lanes != 0 && lanes != warp.stack.active();
    InstructionCounters& counters = context.counters.instructions[pc];
    counters.branches +=
        instruction.opcode == Opcode::Branch || instruction.guard.index != 0 ? 1 : 0;
    if (divergent) {
        ++counters.divergent_branches;
        context.counters.divergent_warps += std::exchange(warp.diverged, true) ? 0 : 1;
    }

    if (instruction.opcode == Opcode::Exit) {
        warp.stack.exit(lanes);
        if (warp.stack.finished()) {
            blocks_[warp.block].live &= ~bit(slot);
            settle_barriers(blocks_[warp.block], context);
        }
    } else if (divergent) {
        warp.stack.diverge(lanes, instruction.target, instruction.reconvergence);
    } else {
        warp.stack.jump(lanes != 0 ? instruction.target : pc + 1);
    }
}

void Core::commit(DeviceMemory& memory) {
    if (has_uncommitted()) {
        log_.commit(memory, [this](unsigned slot) { return registers_of(slot); });
    }
}

bool Core::same_private_memory(const Core& other, unsigned slot) const {
    const auto same = [](std::span<const std::byte> a, std::span<const std::byte> b) {
        return a.empty() || std::memcmp(a.data(), b.data(), a.size()) == 0;
    };
    const unsigned block = warps_[slot].block;
    const std::size_t shared = image_->shared_bytes;
    const std::size_t local = std::size_t{kWarpSize} * image_->kernel.local_bytes;
    return same(slice(shared_, block, shared), slice(other.shared_, block, shared)) &&
           same(slice(local_, slot, local), slice(other.local_, slot, local));
}

Core::WarpSnapshot Core::snapshot(unsigned slot) const {
    const auto predicates = slice(predicates_, slot, image_->kernel.predicates);
    const auto rows = slice(rows_, slot, image_->kernel.register_rows);
    return {warps_[slot].stack, {predicates.begin(), predicates.end()}, {rows.begin(), rows.end()}};
}

Bytes Core::footprint() const {
    return warps_.size() * sizeof(Warp) + blocks_.size() * sizeof(Block) +
           rows_.size() * sizeof(Row) + predicates_.size() * sizeof(LaneMask) + shared_.size() +
           local_.size() + log_.footprint();
}

}  // namespace warpscope
