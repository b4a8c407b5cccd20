#include "functional/bulk_copy.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "functional/compute/values.h"
#include "functional/diagnosis.h"
#include "functional/mbarrier.h"
#include "functional/tensor_map_rules.h"
#include "support/bits.h"
#include "support/suggest.h"

namespace warpscope {
namespace {

constexpr unsigned kTileAlignment = 128;
/// In each half of a word, this is a NaN of every float type that a tensor may have.
constexpr std::uint16_t kFillingNan = 0x7ff7;

/// The two types of float that a tensor copy changes on the way in.
void convert_floats(std::span<std::byte> bytes, Type type, bool flushes_to_zero) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(float)) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, &bytes[at], sizeof bits);
        bits &= flushes_to_zero && (bits & 0x7f800000) == 0 ? 0x80000000 : ~0U;
        if (type == Type::Tf32) {
            bits = static_cast<std::uint32_t>(
                compute::encode_float(std::bit_cast<float>(bits), type, fp::Round::Nearest));
        }
        std::memcpy(&bytes[at], &bits, sizeof bits);
    }
}

}  // namespace

/// ptxas makes a store once for each set of operands, and loads and reductions once for each lane.
LaneMask BulkCopy::issuing(Core& core, unsigned slot, const Instruction& instruction,
                           LaneMask lanes) {
    if (instruction.route != Route::Store || instruction.mode != Mode::None) {
        return lanes;
    }
    const Registers registers = core.registers_of(slot);
    std::vector<Operand> operands(instruction.sources.begin(), instruction.sources.end());
    if (instruction.dimensions != 0) {
        std::ranges::copy(core.image_->kernel.operand_lists[instruction.target].sources,
                          std::back_inserter(operands));
    }
    LaneMask distinct = 0;
    for (LaneMask left = lanes; left != 0;) {
        const unsigned first = lowest_bit(left);
        distinct |= kLaneBits[first];
        left &= lanes_where([&](unsigned lane) {
            return std::ranges::any_of(operands, [&](Operand operand) {
                return operand.present() &&
                       registers.read_lane(operand, lane) != registers.read_lane(operand, first);
            });
        });
    }
    return distinct;
}

void BulkCopy::execute() {
    const Route route = instruction_.route;
    traffic_.copy = ++core_.bulk_copies_;
    if (instruction_.dimensions != 0) {
        cut_box(read_map());
    } else {
        cut_stretch();
    }
    if (route == Route::Store) {
        scatter();
    } else if (route != Route::Prefetch) {
        send(gather());
    }
    count();
    if (context_.is_timed) {
        context_.bulk.push_back(std::move(traffic_));
    } else {
        core_.land(traffic_.copy, 0);
        core_.take_signals(0);
    }
}

TensorMap BulkCopy::read_map() const {
    const Address address = operand(BulkOperands::kOther);
    const std::vector<std::byte>& parameters = core_.image_->request.parameters;
    const Allocation* buffer = context_.memory.owner_of(address);
    std::array<std::byte, sizeof(TensorMap)> bytes;
    if (const Address offset = address - kParameterWindow;
        offset < parameters.size() && parameters.size() - offset >= bytes.size()) {
        std::memcpy(bytes.data(), &parameters[static_cast<std::size_t>(offset)], bytes.size());
    } else if (buffer != nullptr && buffer->holds(address, bytes.size())) {
        for (unsigned i = 0; i < bytes.size(); ++i) {
            bytes[i] = core_.global_line(context_.memory,
                                         line_of(address + i))[(address + i) % kLineBytes];
        }
    } else {
        refuse(
            "a tensor map must be a __grid_constant__ parameter, or lie in global or constant "
            "memory",
            Fault::Kind::BadAddress);
    }
    const auto map = std::bit_cast<TensorMap>(bytes);
    if (const std::string flaw = flaw_in(map); !flaw.empty()) {
        refuse("bad tensor map: " + flaw);
    }
    if (map.rank != instruction_.dimensions) {
        refuse(fmt::format("the copy has {}, and its tensor map has {}",
                           counted(instruction_.dimensions, "dimension"), map.rank));
    }
    if (instruction_.mode != Mode::None &&
        !reduces_in_bulk(instruction_.mode, map.type() == Type::Tf32 ? Type::F32 : map.type())) {
        refuse("a bulk copy cannot do this reduction on its tensor's type");
    }
    return map;
}

void BulkCopy::cut_box(const TensorMap& map) {
    type_ = map.type();
    span_ = map.swizzle_bytes;
    fills_with_nan_ = map.fills_with_nan != 0;
    flushes_to_zero_ = map.flushes_to_zero();
    const unsigned size = size_of(type_);
    const unsigned row_bytes = map.box[0] * size;
    if (span_ != kChunkBytes && row_bytes != span_) {
        refuse("a tensor copy whose rows are shorter than their swizzle is not supported");
    }
    std::array<std::int64_t, kMaxTensorRank> corner = {};
    std::array<unsigned, kMaxTensorRank> counts = {};
    Bytes rows = 1;
    const OperandList& list = core_.image_->kernel.operand_lists[instruction_.target];
    for (unsigned axis = 0; axis < map.rank; ++axis) {
        corner[axis] = static_cast<std::int32_t>(registers_.read_lane(list.sources[axis], lane_));
        counts[axis] = axis == 0 ? 1 : divide_up<unsigned>(map.box[axis], map.steps[axis]);
        rows *= counts[axis];
        if (corner[axis] < 0 && instruction_.route == Route::Store) {
            refuse("a tensor copy to global memory cannot start at a negative coordinate");
        }
    }
    require_multiple("first byte in its row", static_cast<Bytes>(corner[0] * size), kChunkBytes);
    if (instruction_.route != Route::Prefetch) {
        tile_ = core_.locate(slot_, lane_, word(BulkOperands::kShared), rows * row_bytes);
        require_multiple("place in shared memory", tile_.offset, kTileAlignment);
    } else if (rows * row_bytes > Mbarrier::kMaxCount) {
        refuse("the tensor map's box is larger than any shared memory");
    }
    traffic_.bytes = static_cast<std::uint32_t>(rows * row_bytes);

    const std::int64_t first = std::max<std::int64_t>(corner[0], 0);
    const std::int64_t end =
        std::min(corner[0] + map.box[0], static_cast<std::int64_t>(map.sizes[0]));
    for (std::uint32_t row = 0; row < rows && first < end; ++row) {
        Address address = map.address + static_cast<Bytes>(first) * size;
        bool is_inside = true;
        for (unsigned axis = 1, rest = row; axis < map.rank; rest /= counts[axis++]) {
            const auto at = static_cast<std::uint64_t>(
                corner[axis] + std::int64_t{rest % counts[axis]} * map.steps[axis]);
            is_inside = is_inside && at < map.sizes[axis];
            address += at * map.strides[axis - 1];
        }
        if (is_inside) {
            add_row(address, static_cast<Bytes>(end - first) * size,
                    row * row_bytes + static_cast<std::uint32_t>(first - corner[0]) * size);
        }
    }
}

void BulkCopy::cut_stretch() {
    traffic_.bytes = word(BulkOperands::kSize);
    const Address other = operand(BulkOperands::kOther);
    require_multiple("size", traffic_.bytes, kChunkBytes);
    require_multiple("address", other, kChunkBytes);
    if (instruction_.route != Route::Prefetch) {
        tile_ = core_.locate(slot_, lane_, word(BulkOperands::kShared), traffic_.bytes);
        require_multiple("place in shared memory", tile_.offset, kChunkBytes);
    }
    if (instruction_.route != Route::Peer && traffic_.bytes != 0) {
        add_row(other, traffic_.bytes, 0);
    }
}

void BulkCopy::add_row(Address address, Bytes bytes, std::uint32_t offset) {
    const Allocation* buffer = context_.memory.owner_of(address);
    if (buffer == nullptr || !buffer->holds(address, bytes)) {
        if (instruction_.route == Route::Prefetch) {
            return;
        }
        const std::string what = "out-of-bounds bulk copy of " + counted(bytes, "byte");
        refuse(buffer == nullptr
                   ? fmt::format("{} at address {:#x}, which is in no buffer", what, address)
                   : fmt::format("{} at offset {} of buffer {}, which has {}", what,
                                 static_cast<std::int64_t>(address - buffer->address),
                                 quote(buffer->name),
                                 buffer->is_freed ? "been freed" : counted(buffer->bytes, "byte")),
               Fault::Kind::BadAddress);
    }
    for (std::uint32_t at = 0; at < bytes; at += kChunkBytes) {
        pieces_.push_back({address + at, swizzled(tile_.offset + offset + at, span_),
                           static_cast<std::uint32_t>(std::min<Bytes>(bytes - at, kChunkBytes))});
    }
}

std::vector<std::byte> BulkCopy::gather() const {
    std::vector<std::byte> bytes(traffic_.bytes);
    if (instruction_.route == Route::Peer) {
        const Core::SharedPlace from =
            core_.locate(slot_, lane_, word(BulkOperands::kOther), bytes.size());
        if (from.block != core_.block_of(slot_).index) {
            refuse("a bulk copy reads only its own block's shared memory");
        }
        if (core_.place_.check) {
            core_.checker_.on_bulk_read(core_, slot_, lane_, from.offset, traffic_.bytes);
        }
        std::copy_n(core_.shared_of(slot_) + from.offset, bytes.size(), bytes.begin());
        return bytes;
    }
    for (std::size_t at = 0; fills_with_nan_ && at < bytes.size(); at += sizeof kFillingNan) {
        std::memcpy(&bytes[at], &kFillingNan, sizeof kFillingNan);
    }
    for (const BulkPiece& piece : pieces_) {
        std::byte* place = &bytes[piece.offset - tile_.offset];
        std::memcpy(
            place,
            core_.global_line(context_.memory, line_of(piece.address)) + piece.address % kLineBytes,
            piece.bytes);
        if (type_ == Type::Tf32 || flushes_to_zero_) {
            convert_floats({place, piece.bytes}, type_, flushes_to_zero_);
        }
    }
    if (core_.place_.check) {
        core_.checker_.on_bulk_global(core_, slot_, pieces_);
    }
    return bytes;
}

/// A multicast goes to the same places in each of its blocks.
void BulkCopy::send(std::vector<std::byte> bytes) {
    const Core::SharedPlace mbarrier =
        core_.locate(slot_, lane_, word(BulkOperands::kMbarrier), sizeof(std::uint64_t));
    require_multiple("mbarrier's address", mbarrier.offset, sizeof(std::uint64_t));
    if (mbarrier.block != tile_.block) {
        refuse("a bulk copy's mbarrier must lie in the same block as its destination");
    }
    Tile tile = {{core_.sender_of(slot_, lane_), tile_.block, Mode::Complete, mbarrier.offset,
                  traffic_.bytes, traffic_.copy},
                 tile_.offset,
                 std::move(bytes)};
    const auto send_to = [&](std::uint64_t block) {
        tile.landing.to = block;
        core_.mail_.held.push_back(tile.landing);
        if (block == tile.landing.from.block) {
            core_.take(core_.warps_[slot_].block, tile);
        } else {
            core_.mail_.tiles.push_back(tile);
        }
        if (core_.place_.check) {
            core_.checker_.on_bulk_write(core_, slot_, tile);
        }
    };
    if (!instruction_.sources[BulkOperands::kBlocks].present()) {
        return send_to(tile_.block);
    }
    for (const unsigned rank : SetBits(word(BulkOperands::kBlocks) & 0xffff)) {
        send_to(core_.block_ranked(slot_, lane_, rank));
    }
}

void BulkCopy::scatter() {
    if (tile_.block != core_.block_of(slot_).index) {
        refuse("a bulk copy reads only its own block's shared memory");
    }
    if (core_.place_.check) {
        core_.checker_.on_bulk_read(core_, slot_, lane_, tile_.offset, traffic_.bytes);
        core_.checker_.on_bulk_global(core_, slot_, pieces_);
    }
    for (const BulkPiece& piece : pieces_) {
        const std::byte* from = core_.shared_of(slot_) + piece.offset;
        if (instruction_.mode != Mode::None) {
            Reduction& reduction = core_.mail_.reductions.emplace_back(
                Reduction{piece.address,
                          instruction_.mode,
                          type_ == Type::Tf32 ? Type::F32 : type_,
                          piece.bytes,
                          {}});
            std::memcpy(reduction.bytes.data(), from, piece.bytes);
            continue;
        }
        const auto in_line = static_cast<unsigned>(piece.address % kLineBytes);
        ByteMask written = {};
        written[in_line / kSectorBytes] = ((1U << piece.bytes) - 1) << in_line % kSectorBytes;
        std::memcpy(core_.log_.write(context_.memory, line_of(piece.address), written) + in_line,
                    from, piece.bytes);
    }
}

void BulkCopy::count() {
    std::vector<LineAccess>& lines = traffic_.lines;
    Count bytes = 0;
    for (const BulkPiece& piece : pieces_) {
        if (lines.empty() || lines.back().line != line_of(piece.address)) {
            lines.push_back({line_of(piece.address), kLaneBits[lane_], 0, 1, 0});
        }
        const auto in_line = static_cast<unsigned>(piece.address % kLineBytes);
        lines.back().sectors |= sector_of(in_line);
        lines.back().words |= ((1U << piece.bytes / 4) - 1) << in_line / 4;
        bytes += piece.bytes;
    }
    Count sectors = 0;
    for (const LineAccess& line : lines) {
        sectors += count_sectors(line.sectors);
    }
    Counters& all = *context_.counters;
    ++all.async_copies;
    all.async_bytes += traffic_.bytes;
    AccessCounters& own = all.instructions[core_.warps_[slot_].stack.pc()].global;
    // A copy has no lanes to coalesce, so each of its lines counts as a request.
    own.transactions += lines.size();
    if (instruction_.route != Route::Store) {
        own.load_requests += lines.size();
        own.load_lines += lines.size();
        own.load_sectors += sectors;
        own.load_bytes += bytes;
    } else if (instruction_.mode == Mode::None) {
        own.store_requests += lines.size();
        own.store_lines += lines.size();
        own.store_sectors += sectors;
        own.store_bytes += bytes;
    } else {
        own.atomic_requests += lines.size();
        own.atomic_sectors += sectors;
    }
}

void BulkCopy::require_multiple(const char* what, std::uint64_t value, unsigned unit) const {
    if (value % unit != 0) {
        refuse(fmt::format("misaligned bulk copy: its {} must be a multiple of {}, and is {} over",
                           what, unit, value % unit),
               Fault::Kind::Misaligned);
    }
}

void BulkCopy::refuse(const std::string& cause, Fault::Kind kind) const {
    Fault fault = fault_in_lane(core_, slot_, lane_, cause);
    fault.kind = kind;
    throw KernelFault(std::move(fault));
}

}  // namespace warpscope
