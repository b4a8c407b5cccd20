// What a CUtensorMap holds. CUDA leaves its 128 bytes opaque, so the layout is our own.
#pragma once

#include <array>
#include <cstdint>

#include "isa/shared_tiles.h"
#include "isa/type.h"
#include "support/types.h"

namespace warpscope {

inline constexpr unsigned kMaxTensorRank = 5;

/// By CUtensorMapDataType.
inline constexpr std::array kTensorMapTypes = {
    Type::U8,  Type::U16, Type::U32,  Type::S32, Type::U64,  Type::S64, Type::F16,
    Type::F32, Type::F64, Type::Bf16, Type::F32, Type::Tf32, Type::Tf32};

/// Captures store these bytes, so the fields keep their places. Dimension 0 is the innermost.
struct TensorMap {
    static constexpr std::uint32_t kMark = 0x4d545357;

    Address address = 0;
    std::uint64_t unused = 0;  ///< CUTLASS clears a bit here, to get round a fault of the driver.
    std::array<std::uint64_t, kMaxTensorRank> sizes = {};        ///< In elements.
    std::array<std::uint64_t, kMaxTensorRank - 1> strides = {};  ///< In bytes, from dimension 1.
    std::array<std::uint16_t, kMaxTensorRank> box = {};
    std::array<std::uint8_t, kMaxTensorRank> steps = {};  ///< Between the elements copied.
    std::uint8_t rank = 0;
    std::uint32_t mark = kMark;
    std::uint8_t data_type = 0;                ///< A CUtensorMapDataType.
    std::uint8_t swizzle_bytes = kChunkBytes;  ///< 16 for none.
    std::uint8_t fills_with_nan = 0;
    std::array<std::uint8_t, 17> spare = {};

    Type type() const { return kTensorMapTypes[data_type]; }
    bool flushes_to_zero() const { return data_type == 10 || data_type == 12; }
};
static_assert(sizeof(TensorMap) == 128);

}  // namespace warpscope
