#include "exec/memory_instruction.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/bits.h"
#include "base/suggest.h"
#include "exec/diagnosis.h"
#include "exec/shared_banks.h"
#include "exec/transfer.h"

namespace warpscope {
namespace {

constexpr std::uint32_t kSharedHigh = kSharedWindow >> 32;
constexpr std::uint32_t kLocalHigh = kLocalWindow >> 32;
constexpr unsigned kWordBytes = 4;

}  // namespace

MemoryInstruction::MemoryInstruction(Core& core, unsigned slot, const Instruction& instruction,
                                     const Registers& registers, StepContext& context)
    : core_(core),
      slot_(slot),
      instruction_(instruction),
      registers_(registers),
      context_(context) {
    const Row* base = registers.read(instruction.sources[0]);
    const auto offset = static_cast<std::uint64_t>(instruction.offset);
    const auto offset_low = static_cast<std::uint32_t>(offset);
    const auto offset_high = static_cast<std::uint32_t>(offset >> 32);
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        low_[lane] = base[0][lane] + offset_low;
    }
    if (instruction.sources[0].rows == 2) {
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            high_[lane] = base[1][lane] + offset_high + (low_[lane] < offset_low ? 1 : 0);
        }
    }
}

void MemoryInstruction::execute(LaneMask lanes, InstructionCounters& counters) {
    context_.traffic.line_count = 0;
    context_.traffic.wavefronts = 0;
    context_.traffic.ordered = false;
    const Space space = instruction_.space;
    while (lanes != 0) {
        Group group = {0, lanes};
        if (instruction_.sources[0].rows == 2) {
            group.high = high_[lowest_bit(lanes)];
            group.lanes &= lanes_where([&](unsigned lane) { return high_[lane] == group.high; });
        }
        lanes &= ~group.lanes;
        const bool generic = space == Space::Generic;
        if (space == Space::Shared || (generic && group.high == kSharedHigh)) {
            access_shared(group, counters.shared);
        } else if (space == Space::Local || (generic && group.high == kLocalHigh)) {
            access_local(group, counters.local);
        } else if (space == Space::Parameter) {
            access_parameters(group);
        } else {
            access_global(group, counters.global);
        }
    }
}

void MemoryInstruction::access_global(Group group, AccessCounters& counters) {
    const Address region = Address{group.high} << 32;
    const Allocation* buffer = context_.memory.owner_of(region);
    if (buffer == nullptr) {
        fail_outside_buffers(group);
    }
    check(group, buffer->address, buffer->bytes, "global", &buffer->name);

    Traffic& traffic = context_.traffic;
    const unsigned first = traffic.line_count;
    coalesce(line_of(region), low_, group.lanes, traffic);
    const std::span<LineAccess> lines = traffic.lines_from(first);
    count(lines, group.lanes, counters);

    StoreLog& log = core_.log_;
    const bool deferred = instruction_.opcode == Opcode::Atomic || log.is_ordered(lines);
    if (deferred) {
        log.defer(instruction_, slot_, registers_, low_, lines);
        traffic.ordered = true;
    }
    for (LineAccess& access : lines) {
        if (instruction_.opcode == Opcode::Atomic) {
            access.repeats = static_cast<std::uint8_t>(most_on_one_address(low_, access.lanes));
        } else if (instruction_.opcode == Opcode::Store) {
            const ByteMask bytes = bytes_touched(low_, access.lanes, instruction_.access_bytes());
            access.whole_sectors = whole_sectors(bytes);
            if (!deferred) {
                std::byte* line = log.write(context_.memory, access.line, bytes);
                store(instruction_, {line, low_, access.lanes, kLineBytes - 1}, registers_);
            }
        } else if (!deferred) {
            const std::byte* line = log.read(context_.memory, access.line);
            load(instruction_, {line, low_, access.lanes, kLineBytes - 1}, registers_);
        }
    }
}

void MemoryInstruction::access_shared(Group group, SharedCounters& counters) {
    const std::uint32_t bytes = core_.image_->shared_bytes;
    check(group, instruction_.space == Space::Generic ? kSharedWindow : 0, bytes, "shared");
    std::byte* memory = &core_.shared_[std::size_t{core_.warps_[slot_].block} * bytes];
    transfer(instruction_, Space::Shared, {memory, low_, group.lanes}, registers_, registers_);

    const Wavefronts wavefronts =
        count_wavefronts(low_, group.lanes, instruction_.access_bytes(), core_.place_.shared_banks,
                         instruction_.opcode != Opcode::Atomic);
    context_.traffic.wavefronts = wavefronts.needed;
    ++counters.requests;
    counters.wavefronts += wavefronts.needed;
    counters.bank_conflicts += wavefronts.needed - wavefronts.ideal;
}

void MemoryInstruction::access_local(Group group, AccessCounters& counters) {
    const std::uint32_t bytes = core_.image_->kernel.local_bytes;
    check(group, instruction_.space == Space::Generic ? kLocalWindow : 0, bytes, "local");
    if (instruction_.opcode == Opcode::Atomic) {
        throw KernelFault(fault_in_lane(core_, slot_, lowest_bit(group.lanes),
                                        "an atomic cannot work on local memory"));
    }
    Row offsets;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        offsets[lane] = lane * bytes + low_[lane];
    }
    std::byte* memory = &core_.local_[std::size_t{slot_} * kWarpSize * bytes];
    transfer(instruction_, Space::Local, {memory, offsets, group.lanes}, registers_, registers_);

    const unsigned first = context_.traffic.line_count;
    add_local_traffic(group.lanes);
    count(context_.traffic.lines_from(first), group.lanes, counters);
}

/// Hardware interleaves local memory by word, so lanes at the same offset share one line.
void MemoryInstruction::add_local_traffic(LaneMask lanes) {
    const Line words = divide_up(core_.image_->kernel.local_bytes, kWordBytes);
    const Line first_line =
        kFirstLocalLine + (core_.place_.sm * core_.place_.warp_slots + slot_) * words;
    const unsigned bytes = instruction_.access_bytes();
    Traffic& traffic = context_.traffic;
    for (unsigned word = 0; word < divide_up(bytes, kWordBytes); ++word) {
        Row offsets;
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            offsets[lane] = (low_[lane] / kWordBytes + word) * kLineBytes + lane * kWordBytes;
        }
        const unsigned first = traffic.line_count;
        coalesce(first_line, offsets, lanes, traffic);
        if (instruction_.opcode == Opcode::Store && bytes >= kWordBytes) {
            for (LineAccess& access : traffic.lines_from(first)) {
                access.whole_sectors =
                    whole_sectors(bytes_touched(offsets, access.lanes, kWordBytes));
            }
        }
    }
}

void MemoryInstruction::access_parameters(Group group) {
    const std::vector<std::byte>& parameters = core_.image_->request.parameters;
    check(group, 0, parameters.size(), "parameter");
    load(instruction_, {parameters.data(), low_, group.lanes}, registers_);
}

void MemoryInstruction::count(std::span<const LineAccess> lines, LaneMask lanes,
                              AccessCounters& counters) {
    // An instruction is one request, however many buffers its lanes point into.
    bool& counted = lines[0].line >= kFirstLocalLine ? counted_local_ : counted_global_;
    const Count requests = std::exchange(counted, true) ? 0 : 1;
    const Count bytes = Count{count_bits(lanes)} * instruction_.access_bytes();
    Count sectors = 0;
    for (const LineAccess& access : lines) {
        sectors += count_sectors(access.sectors);
    }
    if (instruction_.opcode == Opcode::Load) {
        counters.load_requests += requests;
        counters.load_sectors += sectors;
        counters.load_lines += lines.size();
        counters.load_bytes += bytes;
    } else if (instruction_.opcode == Opcode::Store) {
        counters.store_requests += requests;
        counters.store_sectors += sectors;
        counters.store_lines += lines.size();
        counters.store_bytes += bytes;
    } else {
        counters.atomic_requests += requests;
        counters.atomic_sectors += sectors;
    }
}

void MemoryInstruction::check(Group group, Address start, Bytes bytes, const char* space,
                              const std::string* buffer) const {
    const unsigned size = instruction_.access_bytes();
    // The valid first bytes, cut to the addresses that have this group's high half.
    const Address region = Address{group.high} << 32;
    const Address first = std::max(start, region);
    const Address last = std::min(start + bytes - size, region | ~0U);
    LaneMask bad = group.lanes;
    if (bytes >= size && first <= last) {
        const auto lowest = static_cast<std::uint32_t>(first);
        const auto span = static_cast<std::uint32_t>(last - first);
        bad &= lanes_where([&](unsigned lane) {
            return (static_cast<unsigned>(low_[lane] - lowest > span) |
                    (low_[lane] & (size - 1))) != 0;
        });
    }
    if (bad != 0) {
        fail(group, lowest_bit(bad), start, bytes, space, buffer);
    }
}

std::string MemoryInstruction::describe() const {
    const char* access = instruction_.opcode == Opcode::Load ? "load" : "store";
    return fmt::format("{} of {}", instruction_.opcode == Opcode::Atomic ? "atomic" : access,
                       counted(instruction_.access_bytes(), "byte"));
}

void MemoryInstruction::fail(Group group, unsigned lane, Address start, Bytes bytes,
                             const char* space, const std::string* buffer) const {
    const unsigned size = instruction_.access_bytes();
    const Address offset = address_of(group, lane) - start;
    const bool inside = bytes >= size && offset <= bytes - size;
    const std::int64_t shown = instruction_.sources[0].rows == 2
                                   ? static_cast<std::int64_t>(offset)
                                   : static_cast<std::int32_t>(offset);
    const std::string place =
        buffer != nullptr ? "buffer " + quote(*buffer) : fmt::format("{} memory", space);
    throw KernelFault(fault_in_lane(
        core_, slot_, lane,
        inside
            ? fmt::format("misaligned {} at offset {} of {}: the address must be a multiple of {}",
                          describe(), shown, place, size)
            : fmt::format("out-of-bounds {} at offset {} of {}, which has {}", describe(), shown,
                          place, counted(bytes, "byte"))));
}

void MemoryInstruction::fail_outside_buffers(Group group) const {
    const unsigned lane = lowest_bit(group.lanes);
    const Address address = address_of(group, lane);
    throw KernelFault(
        fault_in_lane(core_, slot_, lane,
                      fmt::format("out-of-bounds {} at address {:#x}, which is in no buffer",
                                  describe(), address)));
}

}  // namespace warpscope
