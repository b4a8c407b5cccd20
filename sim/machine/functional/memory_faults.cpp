// What a memory instruction says when it is refused.
#include <fmt/core.h>

#include <cstring>

#include "functional/diagnosis.h"
#include "functional/memory_instruction.h"
#include "support/advice.h"
#include "support/bits.h"
#include "support/suggest.h"

namespace warpscope {
namespace {

/// How far from its buffer or array a read may be forgiven. A GPU maps global memory in pages of
/// 2 MiB, and an SM's shared memory is about as large as the second figure.
constexpr Bytes kGlobalReach = 2 << 20;
constexpr Bytes kArrayReach = 64 << 10;

/// Linux puts a native program's data, heap and stack above 2^46.
bool is_the_hosts(Address address) {
    return address >> 60 == kFirstHostAddress >> 60 || (address >> 46 != 0 && address >> 48 == 0);
}

const char* name_of_access(Opcode opcode) {
    switch (opcode) {
        case Opcode::Load: return "load";
        case Opcode::Store: return "store";
        case Opcode::Atomic: return "atomic";
        case Opcode::CopyAsync: return "copy";
        case Opcode::Mbarrier: return "mbarrier";
        default: return "access";
    }
}

}  // namespace

std::string MemoryInstruction::describe() const {
    return fmt::format("{} of {}", name_of_access(instruction_.opcode),
                       counted(instruction_.access_bytes(), "byte"));
}

void MemoryInstruction::refuse(unsigned lane, const std::string& cause, Fault::Kind kind,
                               Address address) const {
    Fault fault = fault_in_lane(core_, slot_, lane, cause, address);
    fault.kind = kind;
    throw KernelFault(std::move(fault));
}

void MemoryInstruction::fail(Group group, unsigned lane, Address start, Bytes bytes,
                             const char* space, const std::string* buffer) const {
    const unsigned size = instruction_.access_bytes();
    const Address offset = address_of(group, lane) - start;
    const bool inside = bytes >= size && offset <= bytes - size;
    const Pc pc = core_.warps_[slot_].stack.pc();
    const InstructionSource& source = core_.image().kernel.sources[pc];
    // Of the accesses that lowering joined, the first that is outside is to blame.
    InstructionSource::Part part = source.part_at(0, size);
    while (part.first_byte + part.bytes < size && offset < bytes &&
           offset + part.first_byte + part.bytes <= bytes) {
        part = source.part_at(part.first_byte + part.bytes, size);
    }
    const std::int64_t shown = instruction_.sources[0].rows == 2
                                   ? static_cast<std::int64_t>(offset + part.first_byte)
                                   : static_cast<std::int32_t>(offset + part.first_byte);
    const bool is_global = std::string_view(space) == "global";
    std::string place = fmt::format("{} memory", space);
    if (buffer != nullptr) {
        place = is_global ? "buffer " + quote(*buffer) : quote(*buffer) + " in " + place;
    }
    if (is_global && context_.memory.owner_of(start)->is_freed) {
        refuse(lane, fmt::format("use after free: {} at offset {} of {}, which has been freed",
                                 describe(), shown, place));
    }
    if (inside) {
        refuse(lane,
               fmt::format("misaligned {} at offset {} of {}: the address must be a multiple of {}",
                           describe(), shown, place, size),
               Fault::Kind::Misaligned);
    }
    const Bytes reach = is_global ? kGlobalReach : kArrayReach;
    const bool is_harmless = instruction_.opcode == Opcode::Load && low_[lane] % size == 0 &&
                             static_cast<Bytes>(shown) + reach < bytes + 2 * reach &&
                             std::string_view(space) != "parameter";
    const auto cause = [&](const char* remark) {
        return fmt::format("out-of-bounds {} of {} at offset {} of {}, which has {}{}{}",
                           name_of_access(instruction_.opcode), counted(part.bytes, "byte"), shown,
                           place, counted(bytes, "byte"), is_harmless ? "; " : "", remark);
    };
    if (!is_harmless || !context_.memory.forgives_reads()) {
        refuse(lane, cause(is_harmless ? advice::kForgiveReads : ""), Fault::Kind::BadAddress,
               part.first_byte);
    }
    if (!core_.has_warned(pc)) {
        core_.warn(slot_, lane, cause("it reads 0 here, and anything on a GPU"), part.first_byte);
    }
    // The compiler or lowering may have joined loads of which the first are in bounds.
    const bool may_be_joined =
        instruction_.space == Space::Shared || instruction_.space == Space::Constant;
    const unsigned each = size_of(instruction_.type);
    for (Address at = offset; const Operand destination : instruction_.destinations) {
        std::uint64_t value = 0;
        if (may_be_joined && each >= 2 && at < bytes) {
            const Bytes kept = std::min<Bytes>(each, bytes - at);
            if (is_global) {
                std::memcpy(&value, context_.memory.read(start + at, kept).data(), kept);
            } else {
                std::memcpy(&value, core_.shared_of(slot_) + start + at, kept);
            }
        }
        if (destination.present()) {
            const bool extends = instruction_.type == Type::S16;
            registers_.write_lane(destination, lane,
                                  extends ? static_cast<std::int16_t>(value) : value);
        }
        at += each;
    }
}

void MemoryInstruction::fail_outside_buffers(Group group) const {
    const unsigned lane = lowest_bit(group.lanes);
    const Address address = address_of(group, lane);
    refuse(
        lane,
        fmt::format(
            "out-of-bounds {} at address {:#x}, which is in no buffer{}", describe(), address,
            is_the_hosts(address)
                ? "; it is a pointer to the host's memory, and a kernel needs one from cudaMalloc"
                : ""));
}

}  // namespace warpscope
