#include "functional/tensor_map_rules.h"

#include <fmt/core.h>

#include <bit>

namespace warpscope {
namespace {

std::string flaw_in_dimension(const TensorMap& map, unsigned axis) {
    if (map.sizes[axis] == 0 || map.sizes[axis] > std::uint64_t{1} << 32) {
        return fmt::format("the size of dimension {} must be from 1 to 2^32, not {}", axis,
                           map.sizes[axis]);
    }
    if (const Bytes stride = axis == 0 ? 0 : map.strides[axis - 1];
        stride % kChunkBytes != 0 || stride >> 40 != 0) {
        return fmt::format(
            "the stride of dimension {} must be a multiple of 16 bytes below 2^40, not {}", axis,
            stride);
    }
    if (map.box[axis] == 0 || map.box[axis] > 256) {
        return fmt::format("the box's size in dimension {} must be from 1 to 256", axis);
    }
    if (map.steps[axis] == 0 || map.steps[axis] > 8) {
        return fmt::format("the element stride of dimension {} must be from 1 to 8", axis);
    }
    return "";
}

}  // namespace

std::string flaw_in(const TensorMap& map) {
    const unsigned span = map.swizzle_bytes;
    if (map.mark != TensorMap::kMark || map.data_type >= kTensorMapTypes.size() ||
        !std::has_single_bit(span) || span < kChunkBytes) {
        return "these bytes were not made by cuTensorMapEncodeTiled";
    }
    if (map.rank == 0 || map.rank > kMaxTensorRank) {
        return "its rank must be from 1 to 5";
    }
    if (map.address % kChunkBytes != 0) {
        return "the tensor's address must be a multiple of 16";
    }
    for (unsigned axis = 0; axis < map.rank; ++axis) {
        if (std::string flaw = flaw_in_dimension(map, axis); !flaw.empty()) {
            return flaw;
        }
    }
    const unsigned row = map.box[0] * size_of(map.type());
    if (row % kChunkBytes != 0) {
        return fmt::format("a row of the box must be a multiple of 16 bytes, not {}", row);
    }
    if (span != kChunkBytes && row > span) {
        return fmt::format("a row of the box has {} bytes, and its swizzle spans only {}", row,
                           span);
    }
    return map.fills_with_nan != 0 && !is_float(map.type()) ? "only floats can be filled with NaN"
                                                            : "";
}

}  // namespace warpscope
