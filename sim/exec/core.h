// The functional half of an SM: its resident threads, and what instructions do to them. It knows
// nothing of time, so timed and functional runs share it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "exec/barriers.h"
#include "exec/fault.h"
#include "exec/launch_image.h"
#include "exec/reconvergence_stack.h"
#include "exec/store_log.h"
#include "trace/counters.h"

namespace warpscope {

/// Where a core sits in the GPU.
struct CorePlace {
    unsigned sm = 0;
    unsigned sm_count = 1;
    unsigned warp_slots = kMaxWarpsPerSm;
    unsigned shared_banks = 32;
};

struct StepContext {
    const DeviceMemory& memory;
    Counters& counters;
    Cycle now = 0;
    Traffic traffic;        ///< Set by a memory instruction.
    WarpMask released = 0;  ///< Set by a barrier or an exit: the warps that it let go.

    // NOLINTNEXTLINE(*-member-init): the traffic's lines are large, and written before use.
    StepContext(const DeviceMemory& device, Counters& totals) : memory(device), counters(totals) {}
};

class Core {
public:
    struct Warp {
        ReconvergenceStack stack;
        LaneMask threads = 0;
        unsigned block = 0;  ///< Its block's slot.
        unsigned index_in_block = 0;
        bool diverged = false;
    };

    /// All that decides what a warp does next, given the same memory.
    struct WarpSnapshot {
        ReconvergenceStack stack;
        std::vector<LaneMask> predicates;
        std::vector<Row> rows;

        bool operator==(const WarpSnapshot&) const = default;
    };

    struct Block {
        Dim3 id;
        WarpMask resident = 0;
        WarpMask live = 0;  ///< Resident warps that have not exited.
        Barriers barriers = {};
    };

    /// Block slot b takes the warp slots from b times the warps in a block.
    void begin_launch(std::shared_ptr<const LaunchImage> image, const CorePlace& place,
                      unsigned block_slots);

    bool has_room() const { return resident_blocks_ < block_slots_; }
    /// Starts block `index` of the grid, and returns its warps.
    WarpMask start_block(std::uint64_t index, Counters& counters);
    /// Frees the slot of a warp that has exited.
    void retire(unsigned slot, Counters& counters);

    /// Runs the warp's next instruction. Throws KernelFault.
    void step(unsigned slot, StepContext& context);

    bool has_uncommitted() const { return !log_.empty(); }
    /// Makes global stores and atomics take effect.
    void commit(DeviceMemory& memory);

    WarpMask resident() const { return resident_; }
    WarpMask at_barrier() const { return at_barrier_; }
    const Warp& warp(unsigned slot) const { return warps_[slot]; }
    const Block& block_of(unsigned slot) const { return blocks_[warps_[slot].block]; }
    const LaunchImage& image() const { return *image_; }

    WarpSnapshot snapshot(unsigned slot) const;
    /// Whether the shared and local memory that the warp can reach is the same in both.
    bool same_private_memory(const Core& other, unsigned slot) const;
    Bytes footprint() const;

private:
    friend class MemoryInstruction;

    Registers registers_of(unsigned slot) {
        return {rows_.data() + std::size_t{slot} * image_->kernel.register_rows,
                image_->constants.data(),
                &predicates_[std::size_t{slot} * image_->kernel.predicates]};
    }

    void grow_to(unsigned blocks);
    bool gather_members(const Instruction& instruction, unsigned slot);
    void branch(const Instruction& instruction, unsigned slot, LaneMask lanes,
                StepContext& context);
    void read_special(const Instruction& instruction, unsigned slot, LaneMask lanes, Cycle now);
    void arrive(const Instruction& instruction, unsigned slot, LaneMask lanes,
                StepContext& context);
    void settle_barriers(Block& block, StepContext& context);
    void release(Barrier& barrier, StepContext& context);

    std::shared_ptr<const LaunchImage> image_;
    CorePlace place_;
    unsigned block_slots_ = 0;
    unsigned resident_blocks_ = 0;
    WarpMask resident_ = 0;
    WarpMask at_barrier_ = 0;
    std::vector<Warp> warps_;
    std::vector<Block> blocks_;
    std::vector<Row> rows_;
    std::vector<LaneMask> predicates_;
    std::vector<std::byte> shared_;
    std::vector<std::byte> local_;
    StoreLog log_;
};

}  // namespace warpscope
