// What cp.async does. A copy moves its bytes as it issues; only its timing is
// asynchronous.
#include <fmt/core.h>

#include <cstring>

#include "functional/diagnosis.h"
#include "functional/memory_instruction.h"
#include "support/bits.h"

namespace warpscope {

void MemoryInstruction::copy_async(LaneMask lanes, InstructionCounters& counters) {
    const unsigned size = instruction_.access_bytes();
    const Operand limit = instruction_.sources[2];
    Row sizes;
    sizes.fill(size);
    if (limit.kind == Operand::Kind::Predicate) {
        blend(sizes, Row{}, registers_.predicate(limit));
    } else if (limit.present()) {
        sizes = *registers_.read(limit);
    }

    const Row sources = low_;
    Row places = *registers_.read(instruction_.sources[1]);
    for (std::uint32_t& place : places) {
        place += instruction_.target;
    }
    low_ = places;
    check({0, lanes}, 0, core_.image_->shared_bytes, "shared");
    count_shared(lanes, true, counters.shared);
    low_ = sources;

    for (const unsigned lane : SetBits(lanes)) {
        if (sizes[lane] > size) {
            refuse(lane, fmt::format("a copy of {} bytes cannot read {}", size, sizes[lane]));
        }
        std::byte* place = core_.shared_of(slot_) + places[lane];
        std::memset(place, 0, size);
        if (sizes[lane] != 0) {
            std::memcpy(place, copy_source(lane, sizes[lane]), sizes[lane]);
        }
        context_.counters->async_bytes += size;
    }
    ++context_.counters->async_copies;
    if (core_.place_.check) {
        core_.checker_.on_shared({core_, slot_, instruction_, registers_, places, lanes});
    }

    LaneMask reading = lanes & lanes_where([&](unsigned lane) { return sizes[lane] != 0; });
    while (reading != 0) {
        const Group group = take_group(reading);
        const unsigned first = context_.traffic.line_count;
        coalesce(line_of(Address{group.high} << 32), low_, group.lanes, context_.traffic);
        count(first, group.lanes, counters.global);
    }
}

/// Only the bytes that are read need lie in a buffer.
const std::byte* MemoryInstruction::copy_source(unsigned lane, unsigned bytes) {
    const Group group = {high_[lane], kLaneBits[lane]};
    const Address address = address_of(group, lane);
    const Allocation* buffer = context_.memory.owner_of(address);
    if (buffer == nullptr) {
        fail_outside_buffers(group);
    }
    if (address % instruction_.access_bytes() != 0 || bytes > buffer->bytes ||
        address - buffer->address > buffer->bytes - bytes) {
        fail(group, lane, buffer->address, buffer->bytes, "global", &buffer->name);
    }
    if (core_.place_.check) {
        core_.checker_.on_lane_read(core_, slot_, lane, address, std::bit_floor(bytes));
    }
    return core_.log_.read(context_.memory, line_of(address)) + address % kLineBytes;
}

}  // namespace warpscope
