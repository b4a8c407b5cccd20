#include "functional/memory_instruction.h"

#include <algorithm>

#include "functional/distinct_lanes.h"
#include "functional/shared_banks.h"
#include "functional/transfer.h"
#include "support/bits.h"
#include "support/host_vectors.h"
#include "support/prefetch.h"

namespace warpscope {
namespace {

constexpr std::uint32_t kSharedHigh = kSharedWindow >> 32;
constexpr std::uint32_t kLocalHigh = kLocalWindow >> 32;
constexpr std::uint32_t kParameterHigh = kParameterWindow >> 32;
constexpr unsigned kWordBytes = 4;

}  // namespace

inline void MemoryInstruction::find_addresses() {
    const Row* __restrict base = registers_.read(instruction_.sources[0]);
    const auto offset = static_cast<std::uint64_t>(instruction_.offset);
    const auto offset_low = static_cast<std::uint32_t>(offset);
    const auto offset_high = static_cast<std::uint32_t>(offset >> 32);
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        low_[lane] = base[0][lane] + offset_low;
    }
    if (instruction_.sources[0].rows == 2) {
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            high_[lane] = base[1][lane] + offset_high + (low_[lane] < offset_low ? 1 : 0);
        }
    }
}

MemoryInstruction::Group MemoryInstruction::take_group(LaneMask& lanes) const {
    Group group = {0, lanes};
    if (instruction_.sources[0].rows == 2) {
        group.high = high_[lowest_bit(lanes)];
        group.lanes &= lanes_where([&](unsigned lane) { return high_[lane] == group.high; });
    }
    lanes &= ~group.lanes;
    return group;
}

void MemoryInstruction::access(LaneMask lanes, InstructionCounters& counters) {
    on_best_instructions([this, lanes, &counters] { access_spaces(lanes, counters); });
}

inline void MemoryInstruction::access_spaces(LaneMask lanes, InstructionCounters& counters) {
    find_addresses();
    context_.traffic.clear();
    if (instruction_.opcode == Opcode::CopyAsync && lanes != 0) {
        return copy_async(lanes, counters);
    }
    const Space space = instruction_.space;
    while (lanes != 0) {
        const Group group = take_group(lanes);
        const bool generic = space == Space::Generic;
        if (space == Space::Shared || (generic && group.high == kSharedHigh)) {
            access_shared(group, counters.shared);
        } else if (instruction_.opcode == Opcode::Mbarrier) {
            refuse(lowest_bit(group.lanes), "an mbarrier must lie in shared memory");
        } else if (space == Space::Local || (generic && group.high == kLocalHigh)) {
            access_local(group, counters.local);
        } else if (space == Space::Parameter || (generic && group.high == kParameterHigh)) {
            access_parameters(group);
        } else if (space == Space::Constant) {
            access_constant(group);
        } else {
            access_global(group, counters.global);
        }
    }
}

inline LaneMask MemoryInstruction::check_within(Group group, const Allocation& buffer) const {
    const LaneMask lanes = check(group, buffer.address, buffer.bytes, "global", &buffer.name);
    if (core_.place_.check && lanes != 0) {
        core_.checker_.on_global(checked(lanes), group.high, !buffer.is_initialised);
    }
    return lanes;
}

inline LaneMask MemoryInstruction::check_buffer(Group group) const {
    const Allocation* buffer = context_.memory.numbered(Address{group.high} << 32);
    if (buffer == nullptr) [[unlikely]] {
        return check_mapped_buffers(group);
    }
    return check_within(group, *buffer);
}

/// They share a number, so the lanes may be in several.
[[gnu::noinline]] LaneMask MemoryInstruction::check_mapped_buffers(Group group) const {
    LaneMask passed = 0;
    while (group.lanes != 0) {
        const unsigned first = lowest_bit(group.lanes);
        const Allocation* buffer = context_.memory.owner_of(address_of(group, first));
        if (buffer == nullptr) {
            fail_outside_buffers(group);
        }
        const LaneMask inside = kLaneBits[first] | lanes_where([&](unsigned lane) {
                                    return buffer->holds(address_of(group, lane), 1);
                                });
        passed |= check_within({group.high, group.lanes & inside}, *buffer);
        group.lanes &= ~inside;
    }
    return passed;
}

inline LaneMask MemoryInstruction::check_array(Group group, const std::vector<Array>& arrays,
                                               Address window, Bytes bytes,
                                               const char* space) const {
    const std::optional<std::uint32_t> index =
        core_.image_->kernel.sources[core_.warps_[slot_].stack.pc()].array;
    if (!index) {
        return check(group, instruction_.space == Space::Generic ? window : 0, bytes, space);
    }
    const Array& array = arrays[*index];
    return check(group, array.offset, array.bytes != 0 ? array.bytes : bytes - array.offset, space,
                 &array.name);
}

void MemoryInstruction::access_constant(Group group) {
    group.lanes = check_buffer(group);
    if (group.lanes == 0) {
        return;
    }
    Traffic& traffic = context_.traffic;
    const unsigned first = traffic.line_count;
    context_.counters->constant_requests += first == 0 ? 1 : 0;
    traffic.path = Traffic::Path::Constant;
    list_addresses(line_of(Address{group.high} << 32), low_, group.lanes, traffic);
    for (const LineAccess& access : traffic.lines_from(first)) {
        load(instruction_, {context_.memory.line(access.line), low_, access.lanes, kLineBytes - 1},
             registers_);
    }
}

inline unsigned MemoryInstruction::l1_passes(LaneMask lanes,
                                             std::span<const LineAccess> lines) const {
    const unsigned size = instruction_.access_bytes();
    const unsigned banks = core_.place_.l1_banks;
    // Unlike shared memory, the L1 returns each lane's bytes apart, even if lanes read the same.
    unsigned passes = divide_up(count_bits(lanes) * std::max(size, kWordBytes), banks * kWordBytes);
    // One line fills each of 32 banks once, so it cannot conflict.
    if (lines.size() > 1 || banks < kWarpSize) {
        passes = std::max(passes, count_wavefronts(low_, lanes, size, banks, true).needed);
    }
    return lines.size() > 1 ? std::max(passes, tag_passes(lines, core_.place_.l1_tag_banks))
                            : passes;
}

inline std::span<LineAccess> MemoryInstruction::list_lines(Group group, AccessCounters& counters) {
    const Line region = line_of(Address{group.high} << 32);
    Traffic& traffic = context_.traffic;
    const unsigned first = traffic.line_count;
    coalesce(region, low_, group.lanes, traffic);
    count(first, group.lanes, counters);
    if (core_.place_.half_warps) {
        counters.transactions -= traffic.line_count - first;
        traffic.line_count = first;
        coalesce_half_warps(region, low_, group.lanes, instruction_.access_bytes(), traffic);
        counters.transactions += traffic.line_count - first;
    }
    const std::span<LineAccess> lines = traffic.lines_from(first);
    // A copy that goes past the L1 passes through the banks once, into shared memory.
    const bool goes_past = instruction_.opcode == Opcode::CopyAsync && instruction_.bypass_l1;
    if (core_.place_.l1_banks != 0 && !goes_past) {
        traffic.l1_passes += l1_passes(group.lanes, lines);
    }
    return lines;
}

void MemoryInstruction::access_global(Group group, AccessCounters& counters) {
    group.lanes = check_buffer(group);
    if (group.lanes == 0 ||
        (instruction_.opcode == Opcode::Load && load_past_log(group, counters))) {
        return;
    }
    const std::span<LineAccess> lines = list_lines(group, counters);
    StoreLog& log = core_.log_;
    const bool deferred = instruction_.opcode == Opcode::Atomic || log.is_ordered(lines);
    if (deferred) {
        log.defer(instruction_, slot_, registers_, low_, lines);
        context_.traffic.ordered = true;
    } else if (instruction_.opcode == Opcode::Load) {
        return load_lines(group.lanes, lines);
    }
    for (LineAccess& access : lines) {
        if (instruction_.opcode == Opcode::Atomic) {
            access.repeats = static_cast<std::uint8_t>(
                instruction_.combines ? 1 : most_on_one_address(low_, access.lanes));
            counters.atomic_conflicts += access.repeats - 1U;
        } else if (instruction_.opcode == Opcode::Store) {
            store_line(access, deferred);
        }
    }
}

inline void MemoryInstruction::store_line(LineAccess& access, bool deferred) {
    const unsigned size = instruction_.access_bytes();
    ByteMask bytes = {};
    if (size < kWordBytes) {
        bytes = bytes_touched(low_, access.lanes, size);
        access.words = whole_words(bytes);
    } else {
        for (const unsigned lane : SetBits(access.lanes)) {
            access.words |= ((1U << size / kWordBytes) - 1)
                            << (low_[lane] % kLineBytes / kWordBytes);
        }
        bytes = bytes_in(access.words);
    }
    if (!deferred) {
        std::byte* line = core_.log_.write(context_.memory, access.line, bytes);
        store(instruction_, {line, low_, access.lanes, kLineBytes - 1}, registers_);
    }
}

inline bool MemoryInstruction::load_past_log(Group group, AccessCounters& counters) {
    const StoreLog& log = core_.log_;
    const Address region = Address{group.high} << 32;
    if (!log.empty()) {
        const Allocation* buffer = context_.memory.numbered(region);
        if (buffer == nullptr ||
            log.may_hold(line_of(buffer->address), line_of(buffer->address + buffer->bytes - 1))) {
            return false;
        }
    }
    if (context_.is_timed || core_.place_.half_warps || (core_.watched_ & bit(slot_)) != 0) {
        list_lines(group, counters);
    } else {
        // Nobody will look at the lines, and counting them is quicker than listing them.
        const DistinctLanes distinct(low_, group.lanes);
        count(count_bits(distinct.firsts(kLineBytes)), count_bits(distinct.firsts(kSectorBytes)),
              group.lanes, counted_global_, counters);
    }
    const std::uint32_t first = low_[lowest_bit(group.lanes)];
    const std::byte* page = context_.memory.page_of(line_of(region + first));
    const LaneMask elsewhere = lanes_where(
        [&](unsigned lane) { return (low_[lane] ^ first) >= DeviceMemory::kPageBytes; });
    if (page != nullptr && (group.lanes & elsewhere) == 0) {
        load(instruction_, {page, low_, group.lanes, DeviceMemory::kPageBytes - 1}, registers_);
    } else {
        gather(instruction_, context_.memory, line_of(region), low_, group.lanes, registers_);
    }
    return true;
}

/// Lines that lie in memory as they are numbered, as those of one page do, are read in one pass.
inline void MemoryInstruction::load_lines(LaneMask lanes, std::span<const LineAccess> lines) {
    constexpr std::size_t kLinesPerPage = DeviceMemory::kPageBytes / kLineBytes;
    const StoreLog& log = core_.log_;
    const std::byte* page = context_.memory.page_of(lines[0].line);
    std::array<const std::byte*, kWarpSize> places;
    bool in_page = page != nullptr;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        places[i] = log.read(context_.memory, lines[i].line);
        prefetch(places[i] + std::size_t{kSectorBytes} * lowest_bit(lines[i].sectors));
        in_page = in_page && places[i] == page + lines[i].line % kLinesPerPage * kLineBytes;
    }
    if (in_page) {
        return load(instruction_, {page, low_, lanes, DeviceMemory::kPageBytes - 1}, registers_);
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
        load(instruction_, {places[i], low_, lines[i].lanes, kLineBytes - 1}, registers_);
    }
}

void MemoryInstruction::access_shared(Group group, SharedCounters& counters) {
    if (core_.image_->cluster_blocks > 1) [[unlikely]] {
        group.lanes = access_other_blocks(group.lanes);
    }
    group.lanes = check_array(group, core_.image_->kernel.shared_arrays, kSharedWindow,
                              core_.image_->shared_bytes, "shared");
    if (group.lanes == 0) {
        return;
    }
    if (core_.place_.check) {
        core_.checker_.on_shared(checked(group.lanes));
    }
    const Opcode opcode = instruction_.opcode;
    if (opcode == Opcode::Mbarrier) {
        use_mbarriers(group.lanes);
    } else {
        transfer(instruction_, Space::Shared, {core_.shared_of(slot_), low_, group.lanes},
                 registers_, registers_);
    }
    context_.counters->shared_atomics += opcode == Opcode::Atomic ? 1 : 0;
    count_shared(group.lanes, opcode != Opcode::Atomic || instruction_.combines, counters);
    if (instruction_.swaps) {
        count_rounds(group.lanes);
    }
}

/// One lane wins each address in a round, and the others load it and try again.
void MemoryInstruction::count_rounds(LaneMask lanes) {
    Traffic& traffic = context_.traffic;
    traffic.rounds = 0;
    for (const unsigned lane : SetBits(lanes)) {
        const LaneMask same =
            lanes_where([&](unsigned other) { return low_[other] == low_[lane]; });
        traffic.rounds = std::max(traffic.rounds, count_bits(same & lanes));
    }
    traffic.wavefronts += traffic.rounds;
}

void MemoryInstruction::count_shared(LaneMask lanes, bool broadcast, SharedCounters& counters) {
    const Wavefronts wavefronts = count_wavefronts(low_, lanes, instruction_.access_bytes(),
                                                   core_.place_.shared_banks, broadcast);
    context_.traffic.wavefronts = wavefronts.needed;
    context_.traffic.conflicts = wavefronts.needed - wavefronts.ideal;
    ++counters.requests;
    counters.wavefronts += wavefronts.needed;
    counters.bank_conflicts += wavefronts.needed - wavefronts.ideal;
}

void MemoryInstruction::access_local(Group group, AccessCounters& counters) {
    const std::uint32_t bytes = core_.image_->kernel.local_bytes;
    group.lanes =
        check_array(group, core_.image_->kernel.local_arrays, kLocalWindow, bytes, "local");
    if (group.lanes == 0) {
        return;
    }
    if (core_.place_.check) {
        core_.checker_.on_local(checked(group.lanes));
    }
    if (instruction_.opcode == Opcode::Atomic) {
        refuse(lowest_bit(group.lanes), "an atomic cannot work on local memory");
    }
    Row offsets;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        offsets[lane] = lane * bytes + low_[lane];
    }
    const unsigned first = context_.traffic.line_count;
    // A thread's local memory stays where it is, whichever warp it runs in.
    core_.for_each_home(slot_, group.lanes, [&](unsigned home, LaneMask lanes) {
        std::byte* memory = &core_.local_[std::size_t{home} * kWarpSize * bytes];
        transfer(instruction_, Space::Local, {memory, offsets, lanes}, registers_, registers_);
        add_local_traffic(home, lanes);
    });
    count(first, group.lanes, counters);
}

/// Hardware interleaves local memory by word, so lanes at the same offset share one line.
void MemoryInstruction::add_local_traffic(unsigned home, LaneMask lanes) {
    const Line words = divide_up(core_.image_->kernel.local_bytes, kWordBytes);
    const Line first_line =
        kFirstLocalLine + (core_.place_.sm * core_.place_.warp_slots + home) * words;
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
                access.words = whole_words(bytes_touched(offsets, access.lanes, kWordBytes));
            }
        }
    }
}

void MemoryInstruction::access_parameters(Group group) {
    const std::vector<std::byte>& parameters = core_.image_->request.parameters;
    check(group, instruction_.space == Space::Generic ? kParameterWindow : 0, parameters.size(),
          "parameter");
    if (instruction_.opcode != Opcode::Load) {
        refuse(lowest_bit(group.lanes), "a kernel's parameters cannot be written");
    }
    load(instruction_, {parameters.data(), low_, group.lanes}, registers_);
}

void MemoryInstruction::count(unsigned first, LaneMask lanes, AccessCounters& counters) {
    const std::span<const LineAccess> lines = context_.traffic.lines_from(first);
    Count sectors = 0;
    for (const LineAccess& access : lines) {
        sectors += count_sectors(access.sectors);
    }
    count(lines.size(), sectors, lanes,
          lines[0].line >= kFirstLocalLine ? counted_local_ : counted_global_, counters);
}

inline void MemoryInstruction::count(Count lines, Count sectors, LaneMask lanes, bool& counted,
                                     AccessCounters& counters) {
    counters.transactions += lines;
    // An instruction is one request, however many buffers its lanes point into.
    const Count requests = std::exchange(counted, true) ? 0 : 1;
    const Count bytes = Count{count_bits(lanes)} * instruction_.access_bytes();
    if (instruction_.opcode == Opcode::Load || instruction_.opcode == Opcode::CopyAsync) {
        counters.load_requests += requests;
        counters.load_sectors += sectors;
        counters.load_lines += lines;
        counters.load_bytes += bytes;
    } else if (instruction_.opcode == Opcode::Store) {
        counters.store_requests += requests;
        counters.store_sectors += sectors;
        counters.store_lines += lines;
        counters.store_bytes += bytes;
    } else {
        counters.atomic_requests += requests;
        counters.atomic_sectors += sectors;
    }
}

LaneMask MemoryInstruction::check(Group group, Address start, Bytes bytes, const char* space,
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
    for (const unsigned lane : SetBits(bad)) {
        fail(group, lane, start, bytes, space, buffer);
    }
    return group.lanes & ~bad;
}

}  // namespace warpscope
