// The functional half of an SM: one launch's resident threads, and what instructions do to them. It
// knows nothing of time, so timed and functional runs share it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "counters/counters.h"
#include "functional/barriers.h"
#include "functional/block_compaction.h"
#include "functional/block_sampler.h"
#include "functional/checker.h"
#include "functional/fault.h"
#include "functional/launch_image.h"
#include "functional/mailbox.h"
#include "functional/reconvergence_stack.h"
#include "functional/store_log.h"
#include "support/bits.h"
#include "support/host_vectors.h"
#include "support/prefetch.h"

namespace warpscope {

/// Where a core sits in the GPU.
struct CorePlace {
    unsigned sm = 0;
    unsigned sm_count = 1;
    unsigned warp_slots = kMaxWarpsPerSm;
    unsigned shared_banks = 32;
    unsigned l1_banks = 0;
    unsigned l1_tag_banks = 1;
    unsigned clock_mhz = 1000;
    unsigned cluster_cycles = 0;  ///< For a signal to reach another block.
    bool half_warps = false;
    bool independent_threads = false;
    bool sides_meet = false;  ///< Collectives on the two sides of a branch, as from Volta.
    bool check = false;
};

struct StepContext {
    const DeviceMemory& memory;
    Counters* counters;  ///< Those of the warp's launch.
    Cycle now = 0;
    bool copies_in_flight = false;  ///< The warp has asynchronous copies that have not landed.
    bool is_timed = false;          ///< Otherwise bulk copies land at once, and no warp sleeps.

    Traffic traffic;                ///< Set by a memory instruction.
    WarpMask released = 0;          ///< Set by a barrier or an exit: the warps that it let go.
    unsigned late_arrivals = 0;     ///< Added to by lanes that will arrive when their copies land.
    bool diverged = false;          ///< Set by a branch, and never cleared here.
    LaneMask lanes = 0;             ///< Set by a commit of copies: the lanes that took part.
    bool gives_way = false;         ///< Set by a test of an mbarrier that fails, as is the next
    bool sleeps = false;            ///< if its result is held back. Neither is cleared here.
    std::vector<BulkTraffic> bulk;  ///< Added to by bulk copies.

    // NOLINTNEXTLINE(*-member-init): the traffic's lines are large, and written before use.
    StepContext(const DeviceMemory& device, Counters& totals) : memory(device), counters(&totals) {}
};

class Mbarrier;

class Core {
public:
    /// The mbarrier that a warp last tested, if that test failed.
    struct Awaited {
        Pc pc = 0;
        std::uint32_t offset = 0;
        std::uint32_t failures = 0;  ///< In a row.
    };

    struct Warp {
        ReconvergenceStack stack;
        LaneMask threads = 0;
        unsigned block = 0;  ///< Its block's slot.
        unsigned index_in_block = 0;
        bool diverged = false;
        std::vector<std::uint32_t> late_arrivals;  ///< The offsets of mbarriers, oldest first.
        Awaited awaited;
        std::uint32_t cluster_arrivals = 0;
        bool owes_cluster_wait = false;

        void archive(auto& keep) {
            keep(stack, threads, block, index_in_block, diverged, late_arrivals, awaited,
                 cluster_arrivals, owes_cluster_wait);
        }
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
        WarpMask slots = 0;
        WarpMask resident = 0;
        WarpMask live = 0;  ///< Resident warps that have not exited.
        Barriers barriers = {};
        std::uint64_t barriers_used = 0;  ///< No warp has arrived at those from this one on.
        std::uint64_t index = 0;          ///< In the order of starting.
        // Warps that are at a barrier, but not at one of those above.
        WarpMask awaiting_warpgroup = 0;
        WarpMask awaiting_cluster = 0;
        WarpMask awaiting_compactor = 0;
        std::uint32_t cluster_arrivals = 0;  ///< Of all its warps.
    };

    struct Woken {
        std::vector<Sleep> sleeps = {};
        WarpMask from_barrier = 0;  ///< The cluster's.
    };

    void begin_launch(std::shared_ptr<const LaunchImage> image, const CorePlace& place,
                      unsigned block_slots);

    bool has_room() const { return resident_blocks_ < block_slots_; }
    /// Starts block `index` of the grid in the lowest warp slots not `taken`, and returns those.
    WarpMask start_block(std::uint64_t index, Counters& counters, WarpMask taken = 0);
    /// Follows this warp's accesses, in place of those of the block in the middle of the grid.
    void sample_only(unsigned slot) { watched_ = WarpMask{1} << slot; }
    /// Lets go of a warp that has exited. With a block's last warp, returns the slots set free.
    WarpMask retire(unsigned slot, Counters& counters);

    /// Runs the warp's next instruction. Throws KernelFault.
    void step(unsigned slot, StepContext& context) { step(running(slot, context), context); }
    /// Runs the arithmetic that the warp has yet to do before `pc`, and in which no sides meet.
    void catch_up(unsigned slot, Pc pc, StepContext& context) {
        catch_up(running(slot, context), pc);
    }
    /// The same, and then the instruction at `pc`.
    void step_at(unsigned slot, Pc pc, StepContext& context) {
        const RunningWarp warp = running(slot, context);
        catch_up(warp, pc);
        step(warp, context);
    }
    /// Steps the warp, each time at the next tick of `clock`, until that reaches `limit`. It also
    /// stops after any instruction that may have left something for the caller to do.
    void run(unsigned slot, StepContext& context, Cycle& clock, Cycle limit);
    /// If so, whoever steps its warps must also run the Compactor when they are due.
    bool compacts() const { return !compactions_.empty(); }

    /// Asks the host for the warp's stack and predicates.
    void prefetch(unsigned slot) const {
        warpscope::prefetch(&warps_[slot].stack);
        warpscope::prefetch(&predicates_[std::size_t{slot} * image_->kernel.predicates]);
    }
    /// Slot after slot.
    const Row* rows() const { return rows_.data(); }

    /// Carries out the warp's oldest late arrivals at mbarriers.
    void complete_arrivals(unsigned slot, unsigned count);

    /// The bulk copy will have landed at `due`.
    void land(std::uint32_t copy, Cycle due);
    /// Takes the signals that are due, and ends the sleeps that are over. Throws KernelFault.
    Woken open_mail(Cycle now);
    Cycle next_mail() const;
    const Mailbox& mail() const { return mail_; }
    /// Between the cores of one launch, once they have committed. Throws KernelFault.
    static void pass_mail(std::span<Core* const> cores, bool is_timed);

    bool has_uncommitted() const {
        return !log_.empty() || !printed_.empty() || !warnings_.empty() || !driver_calls_.empty() ||
               !mail_.reductions.empty() || place_.check;
    }
    /// Makes global stores, atomics, calls of the driver, printed text and warnings take effect.
    void commit(DeviceMemory& memory);

    /// The text not yet committed, up to and including `cycle`.
    std::string printed_by(Cycle cycle) const;

    WarpMask resident() const { return resident_; }
    WarpMask at_barrier() const { return at_barrier_; }
    const Warp& warp(unsigned slot) const { return warps_[slot]; }
    const Block& block_of(unsigned slot) const { return blocks_[warps_[slot].block]; }
    /// Null unless the warp is on its block's stack.
    const BlockStack* block_stack(unsigned slot) const {
        return is_compacted(slot) ? &compactions_[warps_[slot].block].stack : nullptr;
    }
    /// Only then may a slot run the threads of other warps.
    bool is_compacted(unsigned slot) const { return (compacted_ & bit(slot)) != 0; }
    /// The slot of the warp that the thread in this lane belongs to.
    unsigned home_of(unsigned slot, unsigned lane) const {
        return is_compacted(slot) ? homes_[slot][lane] : slot;
    }
    /// That thread's number in its block.
    unsigned thread_in(unsigned slot, unsigned lane) const {
        return warps_[home_of(slot, lane)].index_in_block * kWarpSize + lane;
    }
    /// Calls `visit(home, its lanes)` for each warp that has threads in `lanes`.
    template <class Visit>
    void for_each_home(unsigned slot, LaneMask lanes, Visit visit) const {
        if (!is_compacted(slot)) {
            return visit(slot, lanes);
        }
        while (lanes != 0) {
            const unsigned home = homes_[slot][lowest_bit(lanes)];
            const LaneMask same =
                lanes & lanes_where([&](unsigned lane) { return homes_[slot][lane] == home; });
            visit(home, same);
            lanes &= ~same;
        }
    }
    const CorePlace& place() const { return place_; }
    const LaunchImage& image() const { return *image_; }

    Sender sender_of(unsigned slot, unsigned lane) const;
    WarpMask warpgroup_of(unsigned slot) const;
    /// The index of a block of the warp's cluster. Throws KernelFault.
    std::uint64_t block_ranked(unsigned slot, unsigned lane, std::uint64_t rank) const;

    std::span<const std::byte> shared_memory(unsigned slot) const {
        return shared_memory_of_block(warps_[slot].block);
    }
    std::span<const std::byte> shared_memory_of_block(unsigned block) const;
    /// Lane by lane, of the warp's own threads.
    std::span<const std::byte> local_memory(unsigned slot) const;
    const std::byte* global_line(const DeviceMemory& memory, Line line) const {
        return log_.read(memory, line);
    }
    WarpSnapshot snapshot(unsigned slot) const;
    /// Whether the shared and local memory that the warp can reach is the same in both.
    bool same_private_memory(const Core& other, unsigned slot) const;
    Bytes footprint() const;

    /// `image` is that of its launch, or null if that has ended.
    void archive(auto& keep, const std::shared_ptr<const LaunchImage>& image) {
        image_ = keep.is_reading() ? image : image_;
        keep(place_, block_slots_, resident_blocks_, resident_, at_barrier_, held_, warps_, blocks_,
             rows_, predicates_, shared_, local_, log_, checker_, printed_, warned_, warnings_,
             watched_, sampler_, driver_calls_, last_errors_, mail_, cluster_progress_, released_,
             multiplying_, bulk_copies_, compacted_, compactions_, homes_);
    }

private:
    friend class BulkCopy;
    friend class Compactor;
    friend class MemoryInstruction;
    friend class Shortcuts;

    /// What a warp's steps need, found once for as many as are plain.
    struct RunningWarp {
        unsigned slot;
        bool is_followed;  ///< The compactor or the checker must see each of its steps.
        ReconvergenceStack& stack;
        const Operation* operations;
        InstructionCounters* counters;
        Registers registers;
    };

    struct SharedPlace {
        std::uint64_t block;
        std::uint32_t offset;
    };

    /// One thread's, which waits for the commit.
    struct DriverCall {
        std::uint32_t slot = 0;
        std::uint32_t lane = 0;
        Pc pc = 0;
        std::array<std::uint64_t, 5> arguments = {};

        void archive(auto& keep) { keep(slot, lane, pc, arguments); }
    };

    Registers registers_of(unsigned slot) {
        return {rows_.data() + std::size_t{slot} * image_->kernel.register_rows,
                image_->constants.data(),
                &predicates_[std::size_t{slot} * image_->kernel.predicates]};
    }

    std::byte* shared_of_block(unsigned block) {
        return shared_.data() + std::size_t{block} * image_->shared_bytes;
    }
    std::byte* shared_of(unsigned slot) { return shared_of_block(warps_[slot].block); }
    unsigned rank_of(unsigned slot) const {
        return static_cast<unsigned>(block_of(slot).index % image_->cluster_blocks);
    }

    void resize(std::size_t blocks, std::size_t slots);
    void start_warp(unsigned slot, unsigned block, unsigned index);
    RunningWarp running(unsigned slot, StepContext& context) {
        return {slot,
                compacts() || multiplying_ != 0,
                warps_[slot].stack,
                image_->operations.data(),
                context.counters->instructions.data(),
                registers_of(slot)};
    }
    /// Returns whether the step was plain: arithmetic, a shortcut or a uniform branch.
    bool step(const RunningWarp& warp, StepContext& context);
    static void catch_up(const RunningWarp& warp, Pc end);
    /// Does the same as `step` for up to `most` instructions, while they are plain and have no
    /// guard. Returns how many it began, and whether the last of those still needs `step_in_full`.
    std::pair<Pc, bool> run_straight(const RunningWarp& warp, Count most, StepContext& context);
    /// Any instruction, once it has been counted.
    void step_in_full(const RunningWarp& warp, LaneMask lanes, StepContext& context);
    void execute(const RunningWarp& warp, LaneMask lanes, StepContext& context);
    void run_rare(const Instruction& instruction, unsigned slot, LaneMask lanes,
                  StepContext& context);
    void jump(const Instruction& instruction, unsigned slot, StepContext& context);
    void note_branch(unsigned slot, bool divergent, StepContext& context);
    void fetch_texels(const Instruction& instruction, unsigned slot, LaneMask lanes,
                      StepContext& context);
    void locate_in_surface(const Instruction& instruction, unsigned slot, LaneMask lanes,
                           const DeviceMemory& memory);
    void call_driver(const Instruction& instruction, unsigned slot, LaneMask lanes,
                     StepContext& context);
    void commit_driver_calls(DeviceMemory& memory);
    std::uint64_t answer(const DriverCall& call, DeviceMemory& memory);
    Address configure_child(const DriverCall& call, DeviceMemory& memory) const;
    std::uint32_t launch_child(const DriverCall& call, DeviceMemory& memory);
    Fault fault_in_call(const DriverCall& call, const std::string& cause) const;
    void call_system(const Instruction& instruction, unsigned slot, LaneMask lanes,
                     const StepContext& context);
    std::byte read_byte(unsigned slot, unsigned lane, Address address, const DeviceMemory& memory);
    void run_collective(const Instruction& instruction, unsigned slot);
    void meet_other_sides(const Instruction& instruction, unsigned slot);
    void exchange(const Instruction& instruction, unsigned slot, const Registers& registers,
                  LaneMask lanes);
    void require_whole_warp(unsigned slot, LaneMask lanes) const;
    void note_meeting(unsigned slot, LaneMask lanes);
    bool has_warned(Pc pc) const;
    void warn(unsigned slot, unsigned lane, const std::string& cause, Address address = 0);
    void branch(const Instruction& instruction, unsigned slot, LaneMask lanes,
                StepContext& context);
    void read_special(const Instruction& instruction, unsigned slot, LaneMask lanes, Cycle now);
    void arrive(const Instruction& instruction, unsigned slot, LaneMask lanes,
                StepContext& context);
    void settle_barriers(Block& block, StepContext& context);
    void release(Barrier& barrier, StepContext& context);
    void join_warpgroup(const Instruction& instruction, unsigned slot, LaneMask lanes,
                        StepContext& context);

    void store_mbarrier(unsigned block, std::uint32_t offset, const Mbarrier& barrier);
    std::optional<unsigned> find_block(std::uint64_t index) const;
    void take(const Signal& signal);
    void take(unsigned block, const Tile& tile);
    void take_signals(Cycle now);
    void commit_reductions(DeviceMemory& memory);

    /// Faults unless the bytes lie in the shared memory of a block of the cluster.
    SharedPlace locate(unsigned slot, unsigned lane, std::uint32_t address, Bytes bytes) const;
    void map_addresses(const Instruction& instruction, unsigned slot, LaneMask lanes);
    void use_cluster_barrier(const Instruction& instruction, unsigned slot, Cycle now);
    void tell_of_progress(unsigned slot, Cycle now);
    void hear_of_progress(unsigned block, const Signal& signal);
    void pass_cluster_barrier(unsigned block);

    std::shared_ptr<const LaunchImage> image_;
    CorePlace place_;
    unsigned block_slots_ = 0;
    unsigned resident_blocks_ = 0;
    WarpMask resident_ = 0;
    WarpMask at_barrier_ = 0;
    WarpMask held_ = 0;         ///< A block keeps all its slots until its last warp has gone.
    WarpMask watched_ = 0;      ///< Those of the sampled block, or all if a cost is taken away.
    WarpMask multiplying_ = 0;  ///< Under the checks, those with a wgmma not waited for.
    WarpMask compacted_ = 0;
    std::vector<BlockCompaction> compactions_;  ///< By block. Empty unless the launch has a plan.
    std::vector<Warp> warps_;
    std::vector<Block> blocks_;
    std::vector<Row> rows_;
    std::vector<LaneMask> predicates_;
    std::vector<std::byte> shared_;
    std::vector<std::byte> local_;
    StoreLog log_;
    Checker checker_;  ///< Used only if the place asks for checks.
    std::vector<std::pair<Cycle, std::string>> printed_;
    std::vector<Pc> warned_;
    std::vector<KernelWarning> warnings_;  ///< Not yet committed.
    std::vector<DriverCall> driver_calls_;
    std::vector<Row> last_errors_;  ///< By slot, once the driver has been called.
    std::vector<Homes> homes_;      ///< By slot, if it compacts.
    BlockSampler sampler_;
    std::vector<LineMap<SectorMask>> known_lines_;  ///< Read and written, by each ideal block.
    Mailbox mail_;
    /// By block, and then by rank: how often it has heard of that one at the cluster's barrier.
    std::vector<std::array<std::uint32_t, kMaxClusterBlocks>> cluster_progress_;
    WarpMask released_ = 0;          ///< By that barrier, since the mail was last opened.
    std::uint32_t bulk_copies_ = 0;  ///< Of all launches, so that a late landing finds nothing.
};

// These are here so that they are compiled into the loops that call them.

inline void Core::catch_up(const RunningWarp& warp, Pc end) {
    const Pc first = warp.stack.pc();
    if (first == end) {
        return;
    }
    const LaneMask active = warp.stack.active();
    const unsigned active_count = count_bits(active);
    InstructionCounters* counters = warp.counters + first;
    for (const Operation& operation : std::span(warp.operations + first, end - first)) {
        const LaneMask lanes = active & warp.registers.predicate(operation.instruction->guard);
        ++counters->warp_instructions;
        counters->active_lanes += active_count;
        (counters++)->thread_instructions += count_bits(lanes);
        if (lanes != 0) {
            operation.compute(*operation.instruction, warp.registers, lanes);
        }
    }
    warp.stack.jump(end);
}

WARPSCOPE_INLINE bool Core::step(const RunningWarp& warp, StepContext& context) {
    const Pc pc = warp.stack.pc();
    const Operation& operation = warp.operations[pc];
    const Instruction& instruction = *operation.instruction;
    const LaneMask active = warp.stack.active();
    const LaneMask lanes = active & warp.registers.predicate(instruction.guard);

    InstructionCounters& counters = warp.counters[pc];
    ++counters.warp_instructions;
    counters.active_lanes += count_bits(active);
    counters.thread_instructions += count_bits(lanes);

    if (!warp.is_followed) [[likely]] {
        if (operation.compute != nullptr) {
            if (lanes != 0) {
                operation.compute(instruction, warp.registers, lanes);
            }
            warp.stack.jump(pc + 1);
            return true;
        }
        if (operation.shortcut != nullptr) {
            if (lanes == kAllLanes && operation.shortcut(*this, warp.slot, operation,
                                                         warp.registers, context, counters)) {
                warp.stack.jump(pc + 1);
                return true;
            }
        } else if (instruction.opcode == Opcode::Branch && !instruction.polls &&
                   (lanes == 0 || lanes == active)) {
            ++counters.branches;
            warp.stack.jump(lanes != 0 ? instruction.target : pc + 1);
            return true;
        }
    }
    step_in_full(warp, lanes, context);
    return false;
}

}  // namespace warpscope
