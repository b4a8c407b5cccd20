// Short ways through the commonest instructions that are not arithmetic: regular loads and stores,
// and reads of a thread's and a block's number. Each does just what the full way would.
#include <algorithm>
#include <cstring>

#include "functional/core.h"
#include "functional/regular_access.h"
#include "support/host_vectors.h"
#include "support/prefetch.h"

namespace warpscope {
namespace {

constexpr unsigned kHalf = RegularAccess::kHalf;
constexpr unsigned kWordBytes = RegularAccess::kWordBytes;
constexpr unsigned kMostBytes = 16;
/// A warp that reads one stretch is likely to be followed by others that read on. The host's own
/// prefetcher misses that, since much else happens between them.
constexpr Bytes kLookAhead = 4096;

/// The registers of a load's results, or of a store's values.
std::span<const Operand> data_of(const Instruction& instruction) {
    return {
        instruction.opcode == Opcode::Load ? &instruction.destinations[0] : &instruction.sources[1],
        instruction.vector};
}

bool moves_whole_rows(const Instruction& instruction) {
    const auto fills_its_rows = [&](Operand operand) {
        return operand.present() && operand.rows * kWordBytes == size_of(instruction.type);
    };
    return (instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store) &&
           instruction.matrices == 0 && instruction.access_bytes() <= kMostBytes &&
           std::has_single_bit(instruction.access_bytes()) &&
           std::ranges::all_of(data_of(instruction), fills_its_rows);
}

/// `kWord` says that each lane moves one word. That is so common that it has copies of its own.
template <bool kWord>
unsigned bytes_of(const Instruction& instruction) {
    return kWord ? kWordBytes : instruction.access_bytes();
}

/// One word of each element, the first of which lies at `place`.
WARPSCOPE_INLINE void load_half(std::uint32_t* lanes, const std::byte* place, unsigned stride) {
    if (stride == 0) {
        std::uint32_t word = 0;
        std::memcpy(&word, place, kWordBytes);
        std::fill_n(lanes, kHalf, word);
    } else if (stride == kWordBytes) {
        copy_lanes<kHalf>(lanes, place);
    } else {
        for (std::size_t lane = 0; lane < kHalf; ++lane) {
            std::memcpy(&lanes[lane], place + lane * stride, kWordBytes);
        }
    }
}

template <bool kWord>
WARPSCOPE_INLINE void load_halves(const Instruction& instruction, const Registers& registers,
                                  std::array<const std::byte*, 2> places, unsigned stride) {
    const auto load_row = [&](Row& row) {
        load_half(&row[0], places[0], stride);
        load_half(&row[kHalf], places[1], stride);
        places = {places[0] + kWordBytes, places[1] + kWordBytes};
    };
    if constexpr (kWord) {
        stride = stride == 0 ? 0 : kWordBytes;
        load_row(*registers.write(instruction.destinations[0]));
    } else {
        for (const Operand operand : data_of(instruction)) {
            std::ranges::for_each(std::span(registers.write(operand), operand.rows), load_row);
        }
    }
}

/// What a store writes, lane after lane.
template <bool kWord>
class StoredBytes {
public:
    // NOLINTNEXTLINE(*-member-init): the words are written before use.
    StoredBytes(const Instruction& instruction, const Registers& registers)
        : words_in_lane_(bytes_of<kWord>(instruction) / kWordBytes) {
        if constexpr (kWord) {
            copy_lanes<kWarpSize>(words_.data(), registers.read(instruction.sources[1]));
        } else {
            for (std::size_t word = 0; const Operand operand : data_of(instruction)) {
                for (const Row& row : std::span(registers.read(operand), operand.rows)) {
                    for (std::size_t lane = 0; lane < kWarpSize; ++lane) {
                        words_[lane * words_in_lane_ + word] = row[lane];
                    }
                    ++word;
                }
            }
        }
    }

    /// Copies those of some neighbouring lanes.
    void copy(std::byte* place, std::size_t first_lane, std::size_t lanes) const {
        const std::size_t each = kWord ? 1 : words_in_lane_;
        const std::uint32_t* words = &words_[first_lane * each];
        const std::size_t count = lanes * each;
        if (count == kHalf) {
            copy_lanes<kHalf>(place, words);
        } else if (count == kWarpSize) {
            copy_lanes<kWarpSize>(place, words);
        } else {
            std::memcpy(place, words, count * kWordBytes);
        }
    }

private:
    std::size_t words_in_lane_;
    std::array<std::uint32_t, std::size_t{kWarpSize} * (kWord ? 1 : kMostBytes / kWordBytes)>
        words_;
};

/// Kept apart, so that a functional run's loads need few of the host's registers.
template <bool kStores>
[[gnu::noinline]] void describe_traffic(RegularAccess access, Line region, const CorePlace& place,
                                        Traffic& traffic) {
    access.list_lines(region, kStores, traffic);
    if (place.l1_banks != 0) {
        const unsigned passes = access.size / kWordBytes;
        traffic.l1_passes = traffic.line_count == 1
                                ? passes
                                : std::max({passes, access.wavefronts().needed,
                                            tag_passes(traffic.lines_from(0), place.l1_tag_banks)});
    }
}

#if defined(__x86_64__)
template <Operation::Shortcut kShortcut>
WARPSCOPE_FOR_AVX2 bool shortcut_on_avx2(Core& core, unsigned slot, const Operation& operation,
                                         const Registers& registers, StepContext& context,
                                         InstructionCounters& counters) {
    return kShortcut(core, slot, operation, registers, context, counters);
}
#endif

template <Operation::Shortcut kShortcut>
Operation::Shortcut for_host() {
#if defined(__x86_64__)
    return kHostHasAvx2 ? shortcut_on_avx2<kShortcut> : kShortcut;
#else
    return kShortcut;
#endif
}

}  // namespace

class Shortcuts {
public:
    static Operation::Shortcut find(const LaunchImage& image, const Instruction& instruction) {
        if (instruction.opcode == Opcode::ReadSpecial && instruction.destinations[0].rows == 1) {
            switch (kSpecialTraits[instruction.special].holds) {
                case SpecialTraits::Holds::ThreadId: return for_host<read_thread_id>();
                case SpecialTraits::Holds::BlockId: return for_host<read_block_id>();
                default: return nullptr;
            }
        }
        if (!moves_whole_rows(instruction)) {
            return nullptr;
        }
        return instruction.access_bytes() == kWordBytes ? for_access<true>(image, instruction)
                                                        : for_access<false>(image, instruction);
    }

private:
    template <bool kWord>
    static Operation::Shortcut for_access(const LaunchImage& image,
                                          const Instruction& instruction) {
        const bool loads = instruction.opcode == Opcode::Load;
        const Space space = instruction.space;
        const unsigned address_rows = instruction.sources[0].rows;
        if (space == Space::Shared && address_rows == 1 && image.cluster_blocks == 1) {
            return loads ? for_host<access_shared<kWord, true>>()
                         : for_host<access_shared<kWord, false>>();
        }
        if ((space == Space::Global || space == Space::Generic) && address_rows == 2) {
            return loads ? for_host<access_global<kWord, true>>()
                         : for_host<access_global<kWord, false>>();
        }
        return nullptr;
    }

    static bool read_thread_id(Core& core, unsigned slot, const Operation& operation,
                               const Registers& registers, StepContext& /*context*/,
                               InstructionCounters& /*counters*/) {
        const Instruction& instruction = *operation.instruction;
        const auto& ids = core.image().thread_ids[core.warp(slot).index_in_block];
        copy_lanes<kWarpSize>(registers.write(instruction.destinations[0]),
                              &ids[kSpecialTraits[instruction.special].axis]);
        return true;
    }

    static bool read_block_id(Core& core, unsigned slot, const Operation& operation,
                              const Registers& registers, StepContext& /*context*/,
                              InstructionCounters& /*counters*/) {
        const Instruction& instruction = *operation.instruction;
        registers.write(instruction.destinations[0])
            ->fill(core.block_of(slot).id[kSpecialTraits[instruction.special].axis]);
        return true;
    }

    /// The checker, the sampler and experiments need each lane's address.
    static bool is_observed(const Core& core, unsigned slot) {
        return core.place_.check || (core.watched_ & bit(slot)) != 0;
    }

    template <bool kWord, bool kLoads>
    static bool access_shared(Core& core, unsigned slot, const Operation& operation,
                              const Registers& registers, StepContext& context,
                              InstructionCounters& counters) {
        const Instruction& instruction = *operation.instruction;
        const Row* bases = registers.read(instruction.sources[0]);
        RegularAccess access = RegularAccess::guess(*bases, bytes_of<kWord>(instruction));
        if (is_observed(core, slot) || core.place_.shared_banks != RegularAccess::kBanks ||
            !access.describes<false>(bases) || (!kLoads && access.stride == 0)) {
            return false;
        }
        auto& [lower, upper] = access.starts;
        lower += static_cast<std::uint32_t>(instruction.offset);
        upper += static_cast<std::uint32_t>(instruction.offset);
        if (!access.is_aligned() || std::min(lower, upper) < operation.first_byte ||
            Bytes{std::max(lower, upper)} + access.span() > operation.end_byte) {
            return false;
        }

        const Wavefronts wavefronts = access.wavefronts();
        context.traffic.clear();
        context.traffic.wavefronts = wavefronts.needed;
        context.traffic.conflicts = wavefronts.needed - wavefronts.ideal;
        ++counters.shared.requests;
        counters.shared.wavefronts += wavefronts.needed;
        counters.shared.bank_conflicts += wavefronts.needed - wavefronts.ideal;

        std::byte* memory = core.shared_of(slot);
        if constexpr (kLoads) {
            load_halves<kWord>(instruction, registers, {memory + lower, memory + upper},
                               access.stride);
        } else {
            const StoredBytes<kWord> stored(instruction, registers);
            stored.copy(memory + lower, 0, kHalf);
            stored.copy(memory + upper, kHalf, kHalf);
        }
        return true;
    }

    template <bool kWord, bool kLoads>
    static bool access_global(Core& core, unsigned slot, const Operation& operation,
                              const Registers& registers, StepContext& context,
                              InstructionCounters& counters) {
        const Instruction& instruction = *operation.instruction;
        const Row* bases = registers.read(instruction.sources[0]);
        const RegularAccess access = RegularAccess::guess(*bases, bytes_of<kWord>(instruction));
        const auto with_stride = [&](unsigned stride) {
            return access_buffer<kWord, kLoads>({access.starts, access.size, stride}, bases, core,
                                                slot, instruction, registers, context,
                                                counters.global);
        };
        // Loads of words repay a copy for each stride.
        if constexpr (kWord && kLoads) {
            return access.stride == 0 ? with_stride(0) : with_stride(kWordBytes);
        }
        return with_stride(access.stride);
    }

    template <bool kWord, bool kLoads>
    static bool access_buffer(RegularAccess access, const Row* bases, Core& core, unsigned slot,
                              const Instruction& instruction, const Registers& registers,
                              StepContext& context, AccessCounters& counters) {
        const CorePlace& place = core.place_;
        if (is_observed(core, slot) || place.half_warps ||
            (place.l1_banks != 0 && place.l1_banks != RegularAccess::kBanks) ||
            !access.describes<true>(bases) || (!kLoads && access.stride == 0)) {
            return false;
        }
        const Address base = (Address{bases[1][0]} << 32) + instruction.offset;
        const Address lower = base + access.starts[0];
        const Address upper = base + access.starts[1];
        access.starts = {static_cast<std::uint32_t>(lower), static_cast<std::uint32_t>(upper)};
        const Address first = std::min(lower, upper);
        const Address end = std::max(lower, upper) + access.span();
        const Address region = first >> 32 << 32;
        const Allocation* buffer = context.memory.numbered(region);
        if (!access.is_aligned() || (end - region) >> 32 != 0 || buffer == nullptr ||
            !buffer->holds(first, end - first)) {
            return false;
        }

        Traffic& traffic = context.traffic;
        traffic.clear();
        if (!kLoads || context.is_timed) {
            describe_traffic<!kLoads>(access, line_of(region), place, traffic);
        }
        StoreLog& log = core.log_;
        if constexpr (kLoads) {
            const bool is_logged = log.may_hold(line_of(first), line_of(end - 1));
            const auto place_of = [&](Address address) {
                return is_logged ? log.read_together(context.memory, address, access.span())
                                 : context.memory.read_together(address, access.span());
            };
            const std::array places = {place_of(lower), place_of(upper)};
            if (places[0] == nullptr || places[1] == nullptr) {
                return false;
            }
            load_halves<kWord>(instruction, registers, places, access.stride);
            if (upper == lower + access.span() && buffer->holds(lower + kLookAhead, 1)) {
                prefetch(context.memory.line(line_of(lower + kLookAhead)), kLineBytes);
            }
        } else {
            if (log.is_ordered(traffic.lines_from(0))) {
                return false;
            }
            const StoredBytes<kWord> stored(instruction, registers);
            access.for_each_piece([&](RegularAccess::Piece piece) {
                std::byte* line = log.write(context.memory, line_of(region + piece.start),
                                            bytes_in(RegularAccess::mask_of<kWordBytes>(piece)));
                stored.copy(line + piece.start % kLineBytes, piece.first_lane, piece.lanes);
            });
        }
        count<kLoads>(access, counters);
        return true;
    }

    template <bool kLoads>
    static void count(const RegularAccess& access, AccessCounters& counters) {
        const unsigned lines = access.units<kLineBytes>();
        ++(kLoads ? counters.load_requests : counters.store_requests);
        (kLoads ? counters.load_sectors : counters.store_sectors) += access.units<kSectorBytes>();
        (kLoads ? counters.load_lines : counters.store_lines) += lines;
        (kLoads ? counters.load_bytes : counters.store_bytes) += Count{kWarpSize} * access.size;
        counters.transactions += lines;
    }
};

Operation operation_at(const LaunchImage& image, Pc pc) {
    const Instruction& instruction = image.kernel.code[pc];
    Operation operation = {.instruction = &instruction,
                           .compute = plain_compute_handler(instruction),
                           .shortcut = Shortcuts::find(image, instruction),
                           .end_byte = image.shared_bytes};
    operation.is_straight = (operation.compute != nullptr || operation.shortcut != nullptr) &&
                            instruction.guard.index == 0 && !instruction.guard.negated;
    const std::optional<std::uint32_t> index = image.kernel.sources[pc].array;
    if (index && instruction.space == Space::Shared) {
        const Array& array = image.kernel.shared_arrays[*index];
        operation.first_byte = array.offset;
        operation.end_byte = array.bytes != 0 ? array.offset + array.bytes : image.shared_bytes;
    }
    return operation;
}

}  // namespace warpscope
