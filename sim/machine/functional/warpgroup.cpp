// wgmma. The four warps of a warpgroup meet, and the last to come does the product for them all.
// So one thread's wait speaks for the whole product, as CUTLASS takes it to.
#include <fmt/core.h>

#include "functional/core.h"
#include "functional/diagnosis.h"
#include "functional/matrix_product.h"
#include "support/bits.h"

namespace warpscope {

WarpMask Core::warpgroup_of(unsigned slot) const {
    WarpMask members = 0;
    for (const unsigned other : SetBits(block_of(slot).slots)) {
        const unsigned index = warps_[other].index_in_block ^ warps_[slot].index_in_block;
        members |= index < kWarpsInWarpgroup ? bit(other) : 0;
    }
    return members;
}

void Core::join_warpgroup(const Instruction& instruction, unsigned slot, LaneMask lanes,
                          StepContext& context) {
    require_whole_warp(slot, lanes);
    Block& block = blocks_[warps_[slot].block];
    const WarpMask members = warpgroup_of(slot);
    const Pc pc = warps_[slot].stack.pc();
    const auto refuse = [&](const std::string& cause) {
        return KernelFault(fault_in_lane(*this, slot, 0, cause));
    };
    if (const int count = std::popcount(members & block.live); count != kWarpsInWarpgroup) {
        throw refuse(fmt::format("wgmma needs all four warps of a warpgroup, and has {}", count));
    }
    if (const WarpMask early = members & block.awaiting_warpgroup;
        early != 0 && warps_[lowest_bit(early)].stack.pc() != pc) {
        throw refuse("another warp of its warpgroup is at another wgmma, at " +
                     place_of(*image_, warps_[lowest_bit(early)].stack.pc()));
    }
    block.awaiting_warpgroup |= bit(slot);
    at_barrier_ |= bit(slot);
    if ((members & ~block.awaiting_warpgroup) != 0) {
        return settle_barriers(block, context);
    }

    std::array<Registers, kWarpsInWarpgroup> registers;
    for (unsigned index = 0; const unsigned member : SetBits(members)) {
        registers[index++] = registers_of(member);
    }
    const std::vector<std::uint32_t> chunks = factor_chunks(instruction, registers);
    if (const std::uint32_t last = std::ranges::max(chunks);
        last + kChunkBytes > image_->shared_bytes) {
        throw refuse(
            fmt::format("a descriptor of wgmma reaches offset {} of shared memory, which has {}",
                        last, counted(image_->shared_bytes, "byte")));
    }
    if (place_.check) {
        checker_.on_product(*this, slot, chunks);
        multiplying_ |= members;
    }
    multiply_in_warpgroup(instruction, image_->kernel.operand_lists[instruction.target], registers,
                          shared_of(slot), chunks);
    for (const unsigned member : SetBits(members)) {
        warps_[member].stack.leave_barrier();
    }
    block.awaiting_warpgroup &= ~members;
    at_barrier_ &= ~members;
    context.released |= members;
}

}  // namespace warpscope
