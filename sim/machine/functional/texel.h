// A texel's value, and how the texture unit filters several into one.
#pragma once

#include "functional/texture.h"

namespace warpscope {

/// Four channels as they are stored, with integers extended to 32 bits.
using StoredTexel = std::array<std::uint32_t, 4>;
/// Four channels as a fetch returns them: floats, or integers.
using Texel = std::array<std::uint32_t, 4>;

StoredTexel read_texel(const Texture& texture, const std::byte* bytes);
/// The border's colour has only the precision of the texture's own format.
StoredTexel border_texel(const Texture& texture);

Texel decode_texel(const Texture& texture, const StoredTexel& stored);

/// Bit a of a corner's number chooses the upper texel along axis a.
Texel filter_texels(const Texture& texture, const std::array<AxisSample, 3>& axes,
                    const std::array<StoredTexel, 8>& corners);

}  // namespace warpscope
