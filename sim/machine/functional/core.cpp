#include "functional/core.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>
#include <utility>

#include "functional/bulk_copy.h"
#include "functional/compactor.h"
#include "functional/diagnosis.h"
#include "functional/matrix_product.h"
#include "functional/memory_instruction.h"
#include "support/bits.h"
#include "support/host_vectors.h"

namespace warpscope {
namespace {

constexpr std::uint32_t kFirstLaunches = 16;
constexpr std::uint64_t kFewBlocks = 8;

const char* why_trapped(Mode mode) {
    switch (mode) {
        case Mode::StackOverflow:
            return "the call stack overflowed; recurse less, or raise lowering.stack_bytes";
        case Mode::BadCall:
            return "the pointer called is not that of a function with these parameters";
        default: return "the thread ran 'trap'";
    }
}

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
    warned_.clear();
    mail_ = {};
    resize(0, 0);
}

/// Storage follows the blocks, so a small launch costs little on a large GPU.
void Core::resize(std::size_t blocks, std::size_t slots) {
    const Kernel& kernel = image_->kernel;
    blocks_.resize(blocks);
    warps_.resize(slots);
    rows_.resize(slots * kernel.register_rows);
    predicates_.resize(slots * kernel.predicates);
    shared_.resize(blocks * image_->shared_bytes);
    local_.resize(slots * kWarpSize * kernel.local_bytes);
    compactions_.resize(image_->compaction ? blocks : 0);
    homes_.resize(image_->compaction ? slots : 0);
}

WarpMask Core::start_block(std::uint64_t index, Counters& counters, WarpMask taken) {
    const LaunchImage& image = *image_;
    WarpMask slots = 0;
    for (unsigned i = 0; i < image.warps_per_block; ++i) {
        slots |= bit(lowest_bit(~(taken | held_ | slots)));
    }
    const auto number =
        static_cast<unsigned>(std::ranges::find(blocks_, 0, &Block::resident) - blocks_.begin());
    resize(std::max<std::size_t>(blocks_.size(), number + 1),
           std::max<std::size_t>(warps_.size(), std::bit_width(slots)));

    // Hardware leaves old contents behind. Zeros keep a kernel that reads them repeatable.
    std::ranges::fill(slice(shared_, number, image.shared_bytes), std::byte{});
    const Dim3 grid = image.request.grid;
    const Dim3 id = image.block_at(index);
    blocks_[number] = {.id = id, .slots = slots, .resident = slots, .live = slots, .index = index};
    if (compacts()) {
        compactions_[number] = {};
    }
    if (image.has_cluster_barrier) {
        cluster_progress_.resize(blocks_.size());
        cluster_progress_[number] = {};
    }
    if (!image.changed.empty()) {
        watched_ |= slots;
    } else if (id == Dim3{grid.x / 2, grid.y / 2, grid.z / 2}) {
        // A block is too much of a tiny launch to follow time after time.
        const bool is_routine = image.number >= kFirstLaunches && grid.volume() < kFewBlocks;
        watched_ |= is_routine ? bit(lowest_bit(slots)) : slots;
    }
    unsigned warps = 0;
    for (const unsigned slot : SetBits(slots)) {
        start_warp(slot, number, warps++);
    }
    if (place_.check) {
        checker_.start_block(*this, lowest_bit(slots), index);
    }
    resident_ |= slots;
    held_ |= slots;
    ++resident_blocks_;
    counters.warps += warps;
    return slots;
}

void Core::start_warp(unsigned slot, unsigned block, unsigned index) {
    const Kernel& kernel = image_->kernel;
    std::ranges::fill(slice(rows_, slot, kernel.register_rows), Row{});
    std::ranges::fill(slice(predicates_, slot, kernel.predicates), 0);
    std::ranges::fill(slice(local_, slot, std::size_t{kWarpSize} * kernel.local_bytes),
                      std::byte{});
    registers_of(slot).predicates[0] = kAllLanes;
    if (slot < last_errors_.size()) {
        last_errors_[slot] = {};
    }
    if (compacts()) {
        homes_[slot].fill(static_cast<std::uint8_t>(slot));
    }

    const auto remaining =
        static_cast<unsigned>(image_->request.block.volume()) - index * kWarpSize;
    Warp& warp = warps_[slot];
    warp.threads = static_cast<LaneMask>(bit(std::min(remaining, kWarpSize)) - 1);
    warp.stack.reset(warp.threads);
    warp.block = block;
    warp.index_in_block = index;
    warp.diverged = warp.owes_cluster_wait = false;
    warp.awaited = {};
    warp.cluster_arrivals = 0;
    multiplying_ &= ~bit(slot);
}

WarpMask Core::retire(unsigned slot, Counters& counters) {
    Block& block = blocks_[warps_[slot].block];
    resident_ &= ~bit(slot);
    block.resident &= ~bit(slot);
    std::erase_if(mail_.sleeps, [slot](const Sleep& sleep) { return sleep.slot == slot; });
    ++counters.finished_warps;
    if (block.resident != 0) {
        return 0;
    }
    --resident_blocks_;
    ++counters.finished_blocks;
    held_ &= ~block.slots;
    if ((watched_ & block.slots) != 0 || (watched_ == 0 && !sampler_.is_empty())) {
        watched_ &= ~block.slots;
        sampler_ = {};
        if (const std::size_t first = std::size_t{2} * warps_[slot].block;
            first < known_lines_.size()) {
            known_lines_[first] = known_lines_[first + 1] = {};
        }
    }
    return block.slots;
}

WARPSCOPE_INLINE std::pair<Pc, bool> Core::run_straight(const RunningWarp& warp, Count most,
                                                        StepContext& context) {
    const Pc first = warp.stack.pc();
    const LaneMask lanes = warp.stack.active();
    const Count lane_count = count_bits(lanes);
    // A reconvergence point that lies behind gives a huge distance, and so no limit.
    const Pc end =
        first + static_cast<Pc>(std::min<Count>(most, warp.stack.reconvergence() - first));
    Pc pc = first;
    bool is_unfinished = false;
    for (; pc != end && warp.operations[pc].is_straight; ++pc) {
        const Operation& operation = warp.operations[pc];
        InstructionCounters& counters = warp.counters[pc];
        ++counters.warp_instructions;
        counters.active_lanes += lane_count;
        counters.thread_instructions += lane_count;
        if (operation.compute != nullptr) {
            operation.compute(*operation.instruction, warp.registers, lanes);
        } else if (lanes != kAllLanes || !operation.shortcut(*this, warp.slot, operation,
                                                             warp.registers, context, counters)) {
            is_unfinished = true;
            break;
        }
    }
    if (pc != first) {
        warp.stack.jump(pc);
    }
    return {pc - first + (is_unfinished ? 1 : 0), is_unfinished};
}

void Core::run(unsigned slot, StepContext& context, Cycle& clock, Cycle limit) {
    const auto run_warp = [this, slot](StepContext* shared, Cycle* time, Cycle end) {
        const RunningWarp warp = running(slot, *shared);
        do {
            if (!warp.is_followed) {
                const auto [begun, is_unfinished] = run_straight(warp, end - *time, *shared);
                *time += begun;
                if (is_unfinished) {
                    shared->now = *time - 1;
                    return step_in_full(warp, warp.stack.active(), *shared);
                }
                if (*time == end || warp.stack.finished()) {
                    return;
                }
            }
            shared->now = (*time)++;
        } while (step(warp, *shared) && *time < end && !warp.stack.finished());
    };
    on_best_instructions(run_warp, &context, &clock, limit);
}

[[gnu::noinline]] void Core::step_in_full(const RunningWarp& warp, LaneMask lanes,
                                          StepContext& context) {
    const Pc pc = warp.stack.pc();
    execute(warp, lanes, context);
    if (compacts()) [[unlikely]] {
        Compactor(*this, warp.slot).note_step(pc, *context.counters);
    }
}

inline void Core::execute(const RunningWarp& warp, LaneMask lanes, StepContext& context) {
    const unsigned slot = warp.slot;
    ReconvergenceStack& stack = warp.stack;
    const Registers& registers = warp.registers;
    const Pc pc = stack.pc();
    const Instruction& instruction = *warp.operations[pc].instruction;
    if ((multiplying_ & bit(slot)) != 0 && !checker_.follow_sums(*this, slot, instruction, lanes))
        [[unlikely]] {
        multiplying_ &= ~bit(slot);
    }
    if (instruction.traits().has(OpcodeTraits::kMeets) && lanes != 0) {
        if (instruction.traits().family == OpcodeTraits::Family::Collective ||
            instruction.opcode == Opcode::WarpSync) {
            return run_collective(instruction, slot);
        }
        if (!stack.gather(Meeting::Barrier, kAllLanes)) {
            return;
        }
        lanes = stack.active() & registers.predicate(instruction.guard);
        note_meeting(slot, lanes);
        if (instruction.opcode == Opcode::WarpgroupProduct) {
            return join_warpgroup(instruction, slot, lanes, context);
        }
        if (instruction.opcode == Opcode::ClusterBarrier) {
            return use_cluster_barrier(instruction, slot, context.now);
        }
    }
    if (const ComputeHandler handler = warp.operations[pc].compute) {
        if (lanes != 0) {
            handler(instruction, registers, lanes);
        }
    } else if (instruction.accesses_memory()) {
        MemoryInstruction(*this, slot, instruction, registers, context)
            .execute(lanes, warp.counters[pc]);
    } else if (instruction.opcode == Opcode::Branch || instruction.opcode == Opcode::Exit) {
        return branch(instruction, slot, lanes, context);
    } else if (instruction.opcode == Opcode::ReadSpecial) {
        read_special(instruction, slot, lanes, context.now);
    } else if (instruction.opcode == Opcode::Barrier && lanes != 0) {
        return arrive(instruction, slot, lanes, context);
    } else if (instruction.opcode == Opcode::Jump) {
        return jump(instruction, slot, context);
    } else {
        run_rare(instruction, slot, lanes, context);
    }
    stack.jump(pc + 1);
}

void Core::run_rare(const Instruction& instruction, unsigned slot, LaneMask lanes,
                    StepContext& context) {
    const Opcode opcode = instruction.opcode;
    context.lanes = lanes;
    if (opcode == Opcode::Texture || opcode == Opcode::TextureQuery) {
        fetch_texels(instruction, slot, lanes, context);
    } else if (opcode == Opcode::DriverCall) {
        call_driver(instruction, slot, lanes, context);
    } else if (opcode == Opcode::SurfaceAddress) {
        locate_in_surface(instruction, slot, lanes, context.memory);
    } else if (opcode == Opcode::BulkCopy) {
        context.traffic.clear();
        for (const unsigned lane : SetBits(BulkCopy::issuing(*this, slot, instruction, lanes))) {
            BulkCopy(*this, slot, lane, instruction, context).execute();
        }
        context.traffic.ordered = true;
    }
    if (lanes == 0) {
        return;
    }
    if (opcode == Opcode::Print || opcode == Opcode::Assert) {
        call_system(instruction, slot, lanes, context);
    } else if (opcode == Opcode::Fence && place_.check) {
        checker_.on_fence(*this, slot);
    } else if ((opcode == Opcode::CopyCommit || opcode == Opcode::CopyWait) && place_.check) {
        checker_.on_copy_group(*this, slot, lanes, instruction);
    } else if ((opcode == Opcode::GroupCommit || opcode == Opcode::GroupWait) && place_.check) {
        checker_.on_group(*this, slot, lanes, instruction);
    } else if (opcode == Opcode::MapAddress) {
        map_addresses(instruction, slot, lanes);
    } else if (opcode == Opcode::Trap) {
        throw KernelFault(
            fault_in_lane(*this, slot, lowest_bit(lanes), why_trapped(instruction.mode)));
    } else if (opcode == Opcode::MatrixProduct) {
        require_whole_warp(slot, lanes);
        note_meeting(slot, lanes);
        multiply_matrices(instruction, image_->kernel.operand_lists[instruction.target],
                          registers_of(slot));
    }
}

inline void Core::note_branch(unsigned slot, bool divergent, StepContext& context) {
    InstructionCounters& counters = context.counters->instructions[warps_[slot].stack.pc()];
    ++counters.branches;
    if (divergent) {
        ++counters.divergent_branches;
        context.diverged = true;
        context.counters->divergent_warps += std::exchange(warps_[slot].diverged, true) ? 0 : 1;
    }
}

void Core::branch(const Instruction& instruction, unsigned slot, LaneMask lanes,
                  StepContext& context) {
    Warp& warp = warps_[slot];
    const Pc pc = warp.stack.pc();
    const LaneMask active = warp.stack.active();
    const bool divergent = lanes != 0 && lanes != active;
    if (instruction.opcode == Opcode::Branch || instruction.guard.index != 0) {
        note_branch(slot, divergent, context);
    }
    if (compacts() && Compactor(*this, slot).takes_branch()) [[unlikely]] {
        return;
    }

    if (instruction.opcode == Opcode::Exit) {
        warp.stack.exit(lanes);
        if (warp.stack.finished()) {
            blocks_[warp.block].live &= ~bit(slot);
            settle_barriers(blocks_[warp.block], context);
            if (image_->has_cluster_barrier) {
                tell_of_progress(slot, context.now);
            }
        }
    } else if (divergent) {
        warp.stack.diverge(lanes, instruction.target, instruction.reconvergence);
    } else {
        warp.stack.jump(lanes != 0 ? instruction.target : pc + 1);
    }
    if (instruction.polls && place_.independent_threads && warp.stack.active() == active) {
        context.counters->yields += warp.stack.yield_if_spinning(pc) ? 1 : 0;
    }
}

/// Serves one target at a time. The lanes that want another run the instruction again.
void Core::jump(const Instruction& instruction, unsigned slot, StepContext& context) {
    ReconvergenceStack& stack = warps_[slot].stack;
    const std::vector<Pc>& table = image_->kernel.jump_tables[instruction.target];
    const Row& indices = *registers_of(slot).read(instruction.sources[0]);
    Pc target = kNoPc;
    LaneMask taken = 0;
    for (const unsigned lane : SetBits(stack.active())) {
        if (indices[lane] >= table.size()) {
            throw KernelFault(
                fault_in_lane(*this, slot, lane,
                              fmt::format("the branch has {}, and its index is {}",
                                          counted(table.size(), "target"), indices[lane])));
        }
        target = taken == 0 ? table[indices[lane]] : target;
        taken |= table[indices[lane]] == target ? kLaneBits[lane] : 0;
    }
    note_branch(slot, taken != stack.active(), context);
    if (taken == stack.active()) {
        stack.jump(target);
    } else {
        stack.diverge(taken, target, instruction.reconvergence, stack.pc());
    }
}

void Core::commit(DeviceMemory& memory) {
    if (!log_.empty()) {
        log_.commit(memory, [this](unsigned slot) { return registers_of(slot); });
    }
    if (!mail_.reductions.empty()) {
        commit_reductions(memory);
    }
    if (place_.check && checker_.has_uncommitted()) {
        checker_.commit(*this, place_.sm, memory);
    }
    if (!driver_calls_.empty()) {
        commit_driver_calls(memory);
    }
    if (!printed_.empty()) {
        memory.print(printed_by(kNever));
        printed_.clear();
    }
    if (!warnings_.empty()) {
        memory.warn(warnings_);
        warnings_.clear();
    }
}

bool Core::same_private_memory(const Core& other, unsigned slot) const {
    const auto same = [](std::span<const std::byte> a, std::span<const std::byte> b) {
        return a.empty() || std::memcmp(a.data(), b.data(), a.size()) == 0;
    };
    return same(shared_memory(slot), other.shared_memory(slot)) &&
           same(local_memory(slot), other.local_memory(slot));
}

std::span<const std::byte> Core::shared_memory_of_block(unsigned block) const {
    return slice(shared_, block, image_->shared_bytes);
}

std::span<const std::byte> Core::local_memory(unsigned slot) const {
    return slice(local_, slot, std::size_t{kWarpSize} * image_->kernel.local_bytes);
}

Core::WarpSnapshot Core::snapshot(unsigned slot) const {
    const auto predicates = slice(predicates_, slot, image_->kernel.predicates);
    const auto rows = slice(rows_, slot, image_->kernel.register_rows);
    return {warps_[slot].stack, {predicates.begin(), predicates.end()}, {rows.begin(), rows.end()}};
}

Bytes Core::footprint() const {
    return warps_.size() * sizeof(Warp) + blocks_.size() * sizeof(Block) +
           rows_.size() * sizeof(Row) + predicates_.size() * sizeof(LaneMask) + shared_.size() +
           local_.size() + log_.footprint() + checker_.footprint() + sampler_.footprint() +
           mail_.footprint() + homes_.size() * sizeof(Homes) +
           std::transform_reduce(compactions_.begin(), compactions_.end(), Bytes{0}, std::plus(),
                                 std::mem_fn(&BlockCompaction::footprint));
}

}  // namespace warpscope
