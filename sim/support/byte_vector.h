// Sixteen bytes that the host compares at once, for searches that take no branch for each item.
#pragma once

#include <cstdint>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

namespace warpscope {

inline constexpr unsigned kVectorBytes = 16;

/// A comparison gives -1 in each byte for which it holds, and 0 in the others.
using ByteVector [[gnu::vector_size(kVectorBytes)]] = std::int8_t;

/// A bit for each byte that is `value`.
inline unsigned bytes_equal_to(ByteVector bytes, std::int8_t value) {
    const ByteVector equal = bytes == value;
#if defined(__SSE2__)
    return static_cast<unsigned>(_mm_movemask_epi8(reinterpret_cast<__m128i>(equal)));
#elif defined(__wasm_simd128__)
    return wasm_i8x16_bitmask(reinterpret_cast<v128_t>(equal));
#else
    using Words [[gnu::vector_size(kVectorBytes)]] = std::uint64_t;
    constexpr std::uint64_t kGather = 0x0102040810204080;  // Moves bit 8n to bit 56 + n.
    const Words tops = (reinterpret_cast<Words>(equal) & 0x0101010101010101) * kGather >> 56;
    return static_cast<unsigned>(tops[0] | tops[1] << 8);
#endif
}

/// A byte of a hash, to stand for its key in such a search. It is never 0, which marks a vacancy.
inline std::int8_t hint_from(std::uint8_t hash) {
    return static_cast<std::int8_t>(hash + (hash == 0 ? 1 : 0));
}

}  // namespace warpscope
