// One load, store or atomic of one warp: its addresses, their checks, and each state space.
#pragma once

#include "exec/core.h"

namespace warpscope {

class MemoryInstruction {
public:
    MemoryInstruction(Core& core, unsigned slot, const Instruction& instruction,
                      const Registers& registers, StepContext& context);

    /// Fills in the context's traffic. Throws KernelFault.
    void execute(LaneMask lanes, InstructionCounters& counters);

private:
    /// The lanes of a group share the high half of their address, and so their space and buffer.
    struct Group {
        std::uint32_t high;
        LaneMask lanes;
    };

    void access_global(Group group, AccessCounters& counters);
    void access_shared(Group group, SharedCounters& counters);
    void access_local(Group group, AccessCounters& counters);
    void access_parameters(Group group);
    void add_local_traffic(LaneMask lanes);
    void count(std::span<const LineAccess> lines, LaneMask lanes, AccessCounters& counters);

    /// Faults unless every access is aligned and lies within `bytes` from `start`.
    void check(Group group, Address start, Bytes bytes, const char* space,
               const std::string* buffer = nullptr) const;
    [[noreturn]] void fail(Group group, unsigned lane, Address start, Bytes bytes,
                           const char* space, const std::string* buffer) const;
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
