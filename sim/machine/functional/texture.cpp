// The formulas are those of "Texture Fetching" in CUDA's programming guide, with an H100's
// roundings.
#include "functional/texture.h"

#include <algorithm>
#include <cmath>

#include "support/fp/format.h"

namespace warpscope {
namespace {

using Edge = Texture::Edge;

std::int64_t within(std::int64_t index, std::int64_t size, Edge edge) {
    const auto modulo = [index](std::int64_t period) { return (index % period + period) % period; };
    switch (edge) {
        case Edge::Border: return index < 0 || index >= size ? AxisSample::kBorder : index;
        case Edge::Wrap: return modulo(size);
        case Edge::Mirror: return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
        default: return std::clamp<std::int64_t>(index, 0, size - 1);
    }
}

/// A normalised coordinate is rounded down to a fixed point before it is scaled.
double position_in_texels(const Texture& texture, unsigned axis, float coordinate) {
    const double given = std::isnan(coordinate) ? 0 : fp::flush_to_zero(coordinate);
    if (!texture.normalised_coordinates) {
        return std::clamp(given, -0x1p40, 0x1p40);
    }
    const std::int64_t size = texture.size_along(axis);
    // These limits lie between the sizes that were tried: 4,097, 20,000, 65,536 and 100,001.
    const double steps = size <= 8192 ? 0x1p21 : (size <= 65536 ? 0x1p22 : 0x1p23);
    // Floats beyond these limits are even numbers, and so wrap and mirror as the limits do.
    return std::floor(std::clamp(given, -0x1p24, 0x1p24) * steps) / steps *
           static_cast<double>(size);
}

}  // namespace

AxisSample sample_axis(const Texture& texture, unsigned axis, float coordinate, std::int32_t offset,
                       bool between) {
    const std::int64_t size = texture.size_along(axis);
    const Edge edge = texture.normalised_coordinates || texture.edge_along(axis) == Edge::Border
                          ? texture.edge_along(axis)
                          : Edge::Clamp;
    const double position = position_in_texels(texture, axis, coordinate);
    if (!between) {
        return {{within(static_cast<std::int64_t>(std::floor(position)) + offset, size, edge)}};
    }
    const double lower = std::floor(position - 0.5);
    const auto fraction =
        static_cast<int>(std::floor((position - 0.5 - lower) * kWholeWeight + 0.5));
    const std::int64_t index = static_cast<std::int64_t>(lower) + offset;
    const bool is_clamped = edge == Edge::Clamp && (index < 0 || index >= size - 1);
    return {{within(index, size, edge), within(index + 1, size, edge)},
            is_clamped && fraction != kWholeWeight ? 0 : fraction};
}

AxisSample sample_index(const Texture& texture, unsigned axis, std::int64_t index, Edge edge) {
    return {{within(index, texture.size_along(axis), edge)}};
}

}  // namespace warpscope
