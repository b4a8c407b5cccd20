// Divides by a number that is fixed at run time, with a multiplication and a shift (Robison,
// "N-bit unsigned division via N-bit multiply-add", 2005).
#pragma once

#include <bit>
#include <cstdint>

namespace warpscope {

class Divisor {
public:
    /// `value` must not be 0.
    explicit Divisor(std::uint32_t value = 1)
        : value_(value), shift_(63U - static_cast<unsigned>(std::countl_zero(value))) {
        if (!std::has_single_bit(value)) {
            const std::uint64_t scale = std::uint64_t{1} << shift_;
            const bool rounds_up = value - scale % value <= scale >> 32;
            factor_ = static_cast<std::uint32_t>(scale / value + (rounds_up ? 1 : 0));
            addend_ = rounds_up ? 0 : factor_;
        }
    }

    std::uint32_t value() const { return value_; }

    friend std::uint32_t operator/(std::uint32_t number, const Divisor& by) {
        return static_cast<std::uint32_t>((std::uint64_t{number} * by.factor_ + by.addend_) >>
                                          by.shift_);
    }
    friend std::uint32_t operator%(std::uint32_t number, const Divisor& by) {
        return number - number / by * by.value_;
    }

private:
    std::uint32_t value_;
    unsigned shift_;
    std::uint32_t factor_ = ~0U;
    std::uint32_t addend_ = ~0U;
};

}  // namespace warpscope
