// One memory instruction of one warp: its addresses, their checks, and each state space.
#pragma once

#include "functional/core.h"
#include "support/bits.h"

namespace warpscope {

class MemoryInstruction {
public:
    // NOLINTNEXTLINE(*-member-init): the addresses are written before use.
    MemoryInstruction(Core& core, unsigned slot, const Instruction& instruction,
                      const Registers& registers, StepContext& context)
        : core_(core),
          slot_(slot),
          instruction_(instruction),
          registers_(registers),
          context_(context) {}

    /// Fills in the context's traffic. Throws KernelFault.
    void execute(LaneMask lanes, InstructionCounters& counters) {
        if (instruction_.matrices != 0) [[unlikely]] {
            return move_matrices(lanes, counters);
        }
        if ((core_.watched_ & bit(slot_)) != 0) [[unlikely]] {
            return execute_watched(lanes, counters);
        }
        access(lanes, counters);
    }

private:
    /// The lanes of a group share the high half of their address, and so their space and buffer.
    struct Group {
        std::uint32_t high;
        LaneMask lanes;
    };

    void execute_watched(LaneMask lanes, InstructionCounters& counters);
    void sample(Pc pc, LaneMask lanes);
    void take_cost_away();

    void access(LaneMask lanes, InstructionCounters& counters);
    void find_addresses();
    void access_spaces(LaneMask lanes, InstructionCounters& counters);
    /// Takes the lanes that share the high half of the lowest one's address.
    Group take_group(LaneMask& lanes) const;
    void access_global(Group group, AccessCounters& counters);
    /// Appends the group's lines to the traffic, counts them and returns them.
    std::span<LineAccess> list_lines(Group group, AccessCounters& counters);
    /// Returns false, having done nothing, if the SM may have written any of the lines.
    bool load_past_log(Group group, AccessCounters& counters);
    void store_line(LineAccess& access, bool deferred);
    void load_lines(LaneMask lanes, std::span<const LineAccess> lines);
    void access_constant(Group group);
    void access_shared(Group group, SharedCounters& counters);
    void access_local(Group group, AccessCounters& counters);
    void access_parameters(Group group);
    // Each check gives the lanes that go on, which are all but those whose reads it has forgiven.
    LaneMask check_buffer(Group group) const;
    LaneMask check_mapped_buffers(Group group) const;
    LaneMask check_within(Group group, const Allocation& buffer) const;
    /// Against the array that the instruction names, or else the whole space.
    LaneMask check_array(Group group, const std::vector<Array>& arrays, Address window, Bytes bytes,
                         const char* space) const;
    Checker::Access checked(LaneMask lanes) const {
        return {core_, slot_, instruction_, registers_, low_, lanes};
    }
    void add_local_traffic(unsigned home, LaneMask lanes);
    /// Counts the traffic's lines from `first` on.
    void count(unsigned first, LaneMask lanes, AccessCounters& counters);
    void count(Count lines, Count sectors, LaneMask lanes, bool& counted, AccessCounters& counters);
    unsigned l1_passes(LaneMask lanes, std::span<const LineAccess> lines) const;
    void count_rounds(LaneMask lanes);
    void count_shared(LaneMask lanes, bool broadcast, SharedCounters& counters);

    void move_matrices(LaneMask lanes, InstructionCounters& counters);
    void copy_async(LaneMask lanes, InstructionCounters& counters);
    const std::byte* copy_source(unsigned lane, unsigned bytes);
    void use_mbarriers(LaneMask lanes);
    void test_mbarriers(LaneMask lanes);
    std::uint64_t mbarrier_operand(unsigned lane) const;
    /// Returns the lanes whose addresses are in their own block.
    LaneMask access_other_blocks(LaneMask lanes);
    void signal_other_block(std::uint64_t block, const Row& offsets, LaneMask lanes);
    void visit_other_block(std::uint64_t block, const Row& offsets, LaneMask lanes);

    [[noreturn]] void refuse(unsigned lane, const std::string& cause,
                             Fault::Kind kind = Fault::Kind::BadAddress, Address address = 0) const;
    /// Faults unless every access is aligned and lies within `bytes` from `start`.
    LaneMask check(Group group, Address start, Bytes bytes, const char* space,
                   const std::string* buffer = nullptr) const;
    /// Returns only if the lane's read is forgiven. It then reads zeros.
    void fail(Group group, unsigned lane, Address start, Bytes bytes, const char* space,
              const std::string* buffer) const;
    [[noreturn]] void fail_outside_buffers(Group group) const;
    Address address_of(Group group, unsigned lane) const {
        return Address{group.high} << 32 | low_[lane];
    }
    std::string describe() const;

    Core& core_;
    unsigned slot_;
    const Instruction& instruction_;
    const Registers& registers_;
    StepContext& context_;
    bool counted_global_ = false;
    bool counted_local_ = false;
    Row low_;
    Row high_;
};

}  // namespace warpscope
