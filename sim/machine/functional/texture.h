// A texture object, and how coordinates become texels and weights.
#pragma once

#include <algorithm>
#include <array>

#include "isa/instruction.h"

namespace warpscope {

/// A view of a buffer as slices or layers, each of rows of texels. A surface is one too.
struct Texture {
    enum class Filter : std::uint8_t { Point, Linear };
    /// Wrap and Mirror need normalised coordinates, and otherwise act as Clamp.
    enum class Edge : std::uint8_t { Clamp, Border, Wrap, Mirror };

    Address address = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 1;
    Type element = Type::F32;    ///< F32, F16, or an integer of up to 32 bits.
    std::uint32_t channels = 1;  ///< 1, 2 or 4.
    Filter filter = Filter::Point;
    std::array<Edge, 2> edges = {};
    bool normalised_coordinates = false;
    bool normalised_values = false;  ///< 8- and 16-bit integers read as floats of at most 1.
    std::uint32_t pitch = 0;  ///< Texels from one row to the next, if that is more than the width.
    std::array<std::uint32_t, 4> border = {};  ///< The bits of what Edge::Border reads.
    std::uint32_t depth = 1;
    Edge depth_edge = Edge::Clamp;

    Bytes row_texels() const { return std::max(pitch, width); }
    std::int64_t size_along(unsigned axis) const { return std::array{width, height, depth}[axis]; }
    Edge edge_along(unsigned axis) const { return axis == 2 ? depth_edge : edges[axis]; }
    Address row_at(std::int64_t y, std::int64_t z) const {
        return address + static_cast<Address>(z * height + y) * row_texels() * texel_bytes();
    }
    unsigned texel_bytes() const { return size_of(element) * channels; }
    bool reads_floats() const { return is_float(element) || normalised_values; }
};

inline constexpr int kWeightBits = 8;
inline constexpr int kWholeWeight = 1 << kWeightBits;

/// The one or two texels that a coordinate selects along one axis.
struct AxisSample {
    static constexpr std::int64_t kBorder = -1;

    std::array<std::int64_t, 2> index = {};
    int fraction = 0;  ///< The weight of the upper one, from 0 to kWholeWeight.
};

/// `between` asks for both neighbours, as linear filtering and tld4 do.
AxisSample sample_axis(const Texture& texture, unsigned axis, float coordinate, std::int32_t offset,
                       bool between);
AxisSample sample_index(const Texture& texture, unsigned axis, std::int64_t index,
                        Texture::Edge edge);

}  // namespace warpscope
