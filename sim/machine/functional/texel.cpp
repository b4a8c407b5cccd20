// The filter works in fixed point. CUDA's guide gives only the width of its fractions, so the other
// widths and every rounding here were found from an H100's results.
#include "functional/texel.h"

#include <cmath>
#include <cstring>
#include <optional>

#include "support/bits.h"
#include "support/fp/convert.h"

namespace warpscope {
namespace {

constexpr unsigned kCorners = 8;
constexpr unsigned kSliceCorners = 4;

/// One channel of each corner.
using CornerValues = std::array<std::uint32_t, kCorners>;

struct CornerWeights {
    std::array<int, kCorners> of = {};  ///< In 256ths, and they add up to 256.
    unsigned used = 0;                  ///< A bit for each whose weight was not 0 before rounding.
};

/// The whole is split along z, then x, then y, and each split is rounded.
CornerWeights corner_weights(const std::array<int, 3>& fractions) {
    const auto upper_part = [&](int whole, unsigned axis, bool ties_up) {
        return (whole * fractions[axis] + kWholeWeight / 2 - (ties_up ? 0 : 1)) / kWholeWeight;
    };
    CornerWeights weights;
    for (unsigned corner = 0; corner < kCorners; ++corner) {
        int weight = kWholeWeight;
        bool is_used = true;
        for (const unsigned axis : {2U, 0U, 1U}) {
            const bool is_upper = (corner >> axis & 1) != 0;
            const int upper = upper_part(weight, axis, axis != 1 || corner % 2 != 0);
            weight = is_upper ? upper : weight - upper;
            is_used = is_used && (!is_upper || fractions[axis] != 0);
        }
        weights.of[corner] = weight;
        weights.used |= (is_used ? 1U : 0U) << corner;
    }
    return weights;
}

std::int32_t greatest_channel(Type type) {
    return static_cast<std::int32_t>(bit(bits_in(type) - (is_signed(type) ? 1 : 0)) - 1);
}

std::uint32_t normalised_channel(std::int32_t value, Type type) {
    return fp::bits_of(
        std::max(static_cast<float>(value) / static_cast<float>(greatest_channel(type)), -1.0F));
}

/// The result has 16 bits, even if the texels have 8.
std::uint32_t filter_integers(Type type, const CornerWeights& weights, const CornerValues& values) {
    std::int32_t sum = 0;
    for (unsigned corner = 0; corner < kCorners; ++corner) {
        sum += weights.of[corner] * static_cast<std::int32_t>(values[corner]);
    }
    switch (type) {
        case Type::U8: return normalised_channel(sum + ((sum + 128) >> 8), Type::U16);
        case Type::S8:  // Nearly sum x 32767 / (127 x 256).
            return normalised_channel(sum + (((sum >> 4) + (sum >> 12) + 4) >> 3), Type::S16);
        default: return normalised_channel((sum + 128) >> 8, type);
    }
}

/// Filters halves or floats. Subnormal floats count as zeros, and subnormal halves do not.
template <class F>
class FloatFilter {
public:
    using Bits = typename F::Bits;

    FloatFilter(const CornerWeights& weights, const CornerValues& values)
        : weights_(weights), values_(values) {}

    Bits result() const {
        if (const std::optional<Bits> special = infinity_or_nan()) {
            return *special;
        }
        // The slices' sums meet at an exponent that moves in steps of four.
        const std::array slices = {slice_from(0), slice_from(kSliceCorners)};
        const int exponent = std::max(slices[0].exponent, slices[1].exponent) | kSlack;
        std::int64_t sum = 0;
        for (const Slice& slice : slices) {
            sum += slice.sum * (1 << kSlack) >> std::min(exponent - slice.exponent, 63);
        }
        return sum == 0 ? zero() : rounded(sum, exponent);
    }

private:
    static constexpr bool kFlushes = std::is_same_v<F, fp::Single>;
    static constexpr int kGuardBits = 4;
    static constexpr int kSlack = 3;
    /// How far the final sum reaches below the last place of a number with its exponent.
    static constexpr int kExtraBits = kGuardBits + kSlack + kWeightBits;

    struct Slice {
        int exponent = 1;  ///< Biased.
        std::int64_t sum = 0;
    };

    int exponent_of(unsigned corner) const {
        return static_cast<int>((values_[corner] & F::kInfinity) >> F::kFractionBits);
    }

    bool is_zero(unsigned corner) const {
        return kFlushes ? exponent_of(corner) == 0 : (values_[corner] | F::kSign) == F::kSign;
    }

    /// Each texel is cut to the scale of the greatest that has a weight.
    Slice slice_from(unsigned first) const {
        Slice slice;
        for (unsigned corner = first; corner < first + kSliceCorners; ++corner) {
            slice.exponent =
                std::max(slice.exponent, weights_.of[corner] != 0 ? exponent_of(corner) : 0);
        }
        for (unsigned corner = first; corner < first + kSliceCorners; ++corner) {
            if (weights_.of[corner] != 0 && !is_zero(corner)) {
                const fp::Exact texel = fp::unpack<F>(static_cast<Bits>(values_[corner]));
                const int distance = slice.exponent - std::max(exponent_of(corner), 1);
                const auto size = static_cast<std::int64_t>(texel.significand) << kGuardBits >>
                                  std::min(distance, 63);
                slice.sum += (texel.negative ? -size : size) * weights_.of[corner];
            }
        }
        return slice;
    }

    std::optional<Bits> infinity_or_nan() const {
        std::optional<Bits> found;
        for (const unsigned corner : SetBits(weights_.used)) {
            if (const auto value = static_cast<Bits>(values_[corner]);
                (value & F::kInfinity) == F::kInfinity) {
                const bool is_nan = (value | F::kSign) != (F::kInfinity | F::kSign);
                found = is_nan || found.value_or(value) != value ? F::kNan : value;
            }
        }
        return found;
    }

    /// It is negative only if every texel is a negative zero.
    Bits zero() const {
        std::uint32_t sign = F::kSign;
        for (const unsigned corner : SetBits(weights_.used)) {
            sign &= is_zero(corner) ? values_[corner] : 0;
        }
        return static_cast<Bits>(sign);
    }

    /// To the nearest, with ties away from zero.
    static Bits rounded(std::int64_t sum, int exponent) {
        const auto size = static_cast<std::uint64_t>(std::abs(sum));
        const int lost = std::max({fp::width_of(size) - F::kFractionBits - 1,
                                   kFlushes ? 0 : kExtraBits + 1 - exponent, 0});
        const Bits bits =
            fp::pack<F>({sum < 0, exponent - F::kBias - F::kFractionBits - kExtraBits + lost,
                         ((2 * size >> lost) + 1) / 2},
                        fp::Round::Zero);
        return kFlushes && (bits & F::kInfinity) == 0 ? bits & F::kSign : bits;
    }

    const CornerWeights& weights_;
    const CornerValues& values_;
};

std::uint32_t widened_half(std::uint32_t bits) {
    return fp::bits_of(fp::from_half(static_cast<std::uint16_t>(bits)));
}

}  // namespace

StoredTexel read_texel(const Texture& texture, const std::byte* bytes) {
    const Type type = texture.element;
    const auto sign = static_cast<std::uint32_t>(is_signed(type) ? bit(bits_in(type) - 1) : 0);
    StoredTexel texel = {};
    for (std::size_t channel = 0; channel < texture.channels; ++channel) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, bytes + channel * size_of(type),
                    std::min<std::size_t>(size_of(type), sizeof bits));
        texel[channel] = (bits ^ sign) - sign;
    }
    return texel;
}

StoredTexel border_texel(const Texture& texture) {
    const Type type = texture.element;
    StoredTexel texel = {};
    for (std::size_t channel = 0; channel < texture.channels; ++channel) {
        const auto colour = std::bit_cast<float>(texture.border[channel]);
        if (type == Type::F16) {
            texel[channel] = fp::narrow<fp::Half>(colour, fp::Round::Zero);
        } else if (!texture.normalised_values) {
            texel[channel] = texture.border[channel];
        } else if (!std::isnan(colour)) {
            const float scaled = std::clamp(colour, is_signed(type) ? -1.0F : 0.0F, 1.0F) *
                                 static_cast<float>(greatest_channel(type));
            texel[channel] =
                static_cast<std::uint32_t>(static_cast<std::int32_t>(std::nearbyint(scaled)));
        }
    }
    return texel;
}

Texel decode_texel(const Texture& texture, const StoredTexel& stored) {
    Texel texel = stored;
    for (std::size_t channel = 0; channel < texture.channels; ++channel) {
        if (texture.element == Type::F16) {
            texel[channel] = widened_half(stored[channel]);
        } else if (texture.normalised_values) {
            texel[channel] =
                normalised_channel(static_cast<std::int32_t>(stored[channel]), texture.element);
        }
    }
    return texel;
}

Texel filter_texels(const Texture& texture, const std::array<AxisSample, 3>& axes,
                    const std::array<StoredTexel, 8>& corners) {
    // Where the upper texel has the whole weight, it counts as the lower one.
    std::array<int, 3> fractions = {};
    unsigned carries = 0;
    for (unsigned axis = 0; axis < axes.size(); ++axis) {
        fractions[axis] = axes[axis].fraction % kWholeWeight;
        carries |= (axes[axis].fraction == kWholeWeight ? 1U : 0U) << axis;
    }
    const CornerWeights weights = corner_weights(fractions);
    Texel texel = {};
    for (std::size_t channel = 0; channel < texture.channels; ++channel) {
        CornerValues values = {};
        for (unsigned corner = 0; corner < kCorners; ++corner) {
            values[corner] = corners[corner | carries][channel];
        }
        if (texture.normalised_values) {
            texel[channel] = filter_integers(texture.element, weights, values);
        } else if (texture.element == Type::F16) {
            texel[channel] = widened_half(FloatFilter<fp::Half>(weights, values).result());
        } else {
            texel[channel] = FloatFilter<fp::Single>(weights, values).result();
        }
    }
    return texel;
}

}  // namespace warpscope
