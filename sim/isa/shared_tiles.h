// How Hopper's tensor copies and wgmma lay a tile out in shared memory.
#pragma once

#include <cstdint>

namespace warpscope {

/// A swizzle moves 16 bytes at a time.
inline constexpr std::uint32_t kChunkBytes = 16;

/// With a span of 32, 64 or 128 bytes, the number of the 128-byte row flips the chunk's place
/// within its span. A span of 16 changes nothing. The pattern starts at `first_row`.
constexpr std::uint32_t swizzled(std::uint32_t offset, std::uint32_t span,
                                 std::uint32_t first_row = 0) {
    return offset ^ (((offset >> 7) - first_row) * kChunkBytes & (span - kChunkBytes));
}

/// The 64 bits by which wgmma finds a factor. A line is a row of A or a column of B.
class MatrixDescriptor {
public:
    constexpr explicit MatrixDescriptor(std::uint64_t bits)
        : start_(field(bits)),
          leading_(field(bits >> 16)),
          stride_(field(bits >> 32)),
          first_row_(bits >> 49 & 7),
          span_(bits >> 62 == 0 ? kChunkBytes : 256U >> (bits >> 62)) {}

    constexpr std::uint32_t start() const { return start_; }
    constexpr std::uint32_t span() const { return span_; }

    /// Where neighbours in k lie together: the place of byte `byte` of a line.
    constexpr std::uint32_t along_k(std::uint32_t line, std::uint32_t byte) const {
        return place(line / 8 * stride_ + line % 8 * span_ + byte / span_ * leading_ +
                     byte % span_);
    }

    /// Where neighbouring lines lie together: the place of byte `byte` of all lines' element `k`.
    constexpr std::uint32_t across_k(std::uint32_t k, std::uint32_t byte) const {
        const bool swizzles = span_ != kChunkBytes;
        return place(k / 8 * (swizzles ? stride_ : leading_) + k % 8 * span_ +
                     byte / span_ * (swizzles ? leading_ : stride_) + byte % span_);
    }

private:
    static constexpr std::uint32_t field(std::uint64_t bits) {
        return static_cast<std::uint32_t>(bits & 0x3fff) * kChunkBytes;
    }
    constexpr std::uint32_t place(std::uint32_t offset) const {
        return swizzled(start_ + offset, span_, first_row_);
    }

    std::uint32_t start_;
    std::uint32_t leading_;
    std::uint32_t stride_;
    std::uint32_t first_row_;
    std::uint32_t span_;
};

}  // namespace warpscope
