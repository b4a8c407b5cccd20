// What the blocks of a cluster share: addresses in each other's shared memory, and a barrier.
#include <fmt/core.h>

#include <algorithm>

#include "functional/diagnosis.h"
#include "functional/memory_instruction.h"
#include "functional/transfer.h"
#include "support/bits.h"

namespace warpscope {
namespace {

constexpr std::uint32_t kOffsetMask = (1U << kRankShift) - 1;
constexpr std::uint32_t kEnded = ~0U;

}  // namespace

std::uint64_t Core::block_ranked(unsigned slot, unsigned lane, std::uint64_t rank) const {
    if (rank >= image_->cluster_blocks) {
        throw KernelFault(fault_in_lane(*this, slot, lane,
                                        fmt::format("the cluster has {}, and none has rank {}{}",
                                                    counted(image_->cluster_blocks, "block"), rank,
                                                    rank == kMaxClusterBlocks ? " or more" : "")));
    }
    return block_of(slot).index - rank_of(slot) + rank;
}

Core::SharedPlace Core::locate(unsigned slot, unsigned lane, std::uint32_t address,
                               Bytes bytes) const {
    const std::uint32_t mark = address >> kRankShift;
    const std::uint32_t offset = address & kOffsetMask;
    if (offset + bytes > image_->shared_bytes || mark > kMaxClusterBlocks + 1) {
        Fault fault = fault_in_lane(
            *this, slot, lane,
            fmt::format("out-of-bounds access of {} at offset {} of shared memory, which has {}",
                        counted(bytes, "byte"),
                        static_cast<std::int32_t>(mark > kMaxClusterBlocks + 1 ? address : offset),
                        counted(image_->shared_bytes, "byte")));
        fault.kind = Fault::Kind::BadAddress;
        throw KernelFault(std::move(fault));
    }
    return {mark == 0 ? block_of(slot).index : block_ranked(slot, lane, mark - 1), offset};
}

/// A block's own addresses stay plain, so that any instruction can use them.
void Core::map_addresses(const Instruction& instruction, unsigned slot, LaneMask lanes) {
    const Registers registers = registers_of(slot);
    const unsigned own = rank_of(slot);
    for (const unsigned lane : SetBits(lanes)) {
        const std::uint64_t address = registers.read_lane(instruction.sources[0], lane);
        const std::uint32_t mark = static_cast<std::uint32_t>(address) >> kRankShift;
        std::uint64_t result = mark == 0 ? own : mark - 1;
        if (instruction.sources[1].present()) {
            const auto rank = static_cast<std::uint32_t>(std::min<std::uint64_t>(
                registers.read_lane(instruction.sources[1], lane), kMaxClusterBlocks));
            result = (address & ~std::uint64_t{~kOffsetMask}) |
                     (rank == own ? 0 : (rank + 1) << kRankShift);
        }
        registers.write_lane(instruction.destinations[0], lane, result);
    }
}

LaneMask MemoryInstruction::access_other_blocks(LaneMask lanes) {
    const LaneMask remote =
        lanes & lanes_where([&](unsigned lane) { return low_[lane] >> kRankShift != 0; });
    const unsigned size = instruction_.access_bytes();
    for (LaneMask left = remote; left != 0;) {
        const unsigned first = lowest_bit(left);
        const LaneMask group = left & lanes_where([&](unsigned lane) {
                                   return (low_[lane] ^ low_[first]) >> kRankShift == 0;
                               });
        left &= ~group;
        Row offsets = {};
        std::uint64_t block = 0;
        for (const unsigned lane : SetBits(group)) {
            block = core_.locate(slot_, lane, low_[lane], size).block;
            offsets[lane] = low_[lane] & kOffsetMask;
            if (offsets[lane] % size != 0) {
                refuse(lane,
                       fmt::format("misaligned {} in another block's shared memory: the address "
                                   "must be a multiple of {}",
                                   describe(), size),
                       Fault::Kind::Misaligned);
            }
        }
        if (instruction_.opcode == Opcode::Mbarrier) {
            signal_other_block(block, offsets, group);
        } else {
            visit_other_block(block, offsets, group);
        }
        context_.traffic.remote_bytes += count_bits(group) * size;
    }
    context_.traffic.wavefronts = remote != 0 ? 1 : 0;
    return lanes & ~remote;
}

void MemoryInstruction::signal_other_block(std::uint64_t block, const Row& offsets,
                                           LaneMask lanes) {
    constexpr std::array kRemote = {Mode::Arrive,     Mode::ArriveExpect, Mode::Drop,
                                    Mode::DropExpect, Mode::Expect,       Mode::Complete};
    if (std::ranges::count(kRemote, instruction_.mode) == 0) {
        refuse(lowest_bit(lanes), "a thread can only signal another block's mbarrier");
    }
    for (const unsigned lane : SetBits(lanes)) {
        core_.mail_.outbox.push_back({core_.sender_of(slot_, lane), block, instruction_.mode,
                                      offsets[lane],
                                      static_cast<std::uint32_t>(mbarrier_operand(lane)), 0,
                                      context_.now + core_.place_.cluster_cycles});
        if (core_.place_.check) {
            core_.checker_.on_signal(core_, slot_, block, offsets[lane]);
        }
    }
}

void MemoryInstruction::visit_other_block(std::uint64_t block, const Row& offsets, LaneMask lanes) {
    RemoteAccess& access = core_.mail_.accesses.emplace_back(RemoteAccess{
        offsets, {}, instruction_, core_.sender_of(slot_, lowest_bit(lanes)), block, slot_, lanes});
    copy_sources(access.instruction, registers_, access.sources);
    if (core_.place_.check) {
        core_.checker_.on_remote({core_, slot_, instruction_, registers_, offsets, lanes}, block);
    }
    context_.traffic.ordered = true;
}

void Core::use_cluster_barrier(const Instruction& instruction, unsigned slot, Cycle now) {
    Warp& warp = warps_[slot];
    Block& block = blocks_[warp.block];
    const bool arrives = instruction.mode == Mode::Arrive;
    if (arrives == warp.owes_cluster_wait) {
        throw KernelFault(fault_in_lane(*this, slot, lowest_bit(warp.stack.active()),
                                        arrives ? "it arrives at the cluster's barrier again, "
                                                  "and has not waited there"
                                                : "it waits at the cluster's barrier, and has not "
                                                  "arrived there"));
    }
    warp.owes_cluster_wait = arrives;
    if (!arrives) {
        block.awaiting_cluster |= bit(slot);
        at_barrier_ |= bit(slot);
        pass_cluster_barrier(warp.block);
        released_ &= ~bit(slot);
        return;
    }
    ++warp.cluster_arrivals;
    if (place_.check) {
        checker_.on_cluster_barrier(*this, slot);
    }
    warp.stack.leave_barrier();
    tell_of_progress(slot, now);
}

/// Warps that have exited are not waited for.
void Core::tell_of_progress(unsigned slot, Cycle now) {
    Block& block = blocks_[warps_[slot].block];
    std::uint32_t reached = kEnded;
    for (const unsigned other : SetBits(block.live)) {
        reached = std::min(reached, warps_[other].cluster_arrivals);
    }
    if (std::exchange(block.cluster_arrivals, reached) == reached) {
        return;
    }
    for (unsigned rank = 0; rank < image_->cluster_blocks; ++rank) {
        mail_.outbox.push_back({.from = {block.index},
                                .to = block_ranked(slot, 0, rank),
                                .value = reached,
                                .due = now + place_.cluster_cycles});
    }
}

void Core::hear_of_progress(unsigned block, const Signal& signal) {
    cluster_progress_[block][signal.from.block % image_->cluster_blocks] = signal.value;
    pass_cluster_barrier(block);
}

void Core::pass_cluster_barrier(unsigned block) {
    const std::uint32_t reached =
        std::ranges::min(std::span(cluster_progress_[block]).first(image_->cluster_blocks));
    for (const unsigned slot : SetBits(blocks_[block].awaiting_cluster)) {
        if (warps_[slot].cluster_arrivals > reached) {
            continue;
        }
        if (place_.check) {
            checker_.on_cluster_barrier(*this, slot);
        }
        warps_[slot].stack.leave_barrier();
        blocks_[block].awaiting_cluster &= ~bit(slot);
        at_barrier_ &= ~bit(slot);
        released_ |= bit(slot);
    }
}

}  // namespace warpscope
