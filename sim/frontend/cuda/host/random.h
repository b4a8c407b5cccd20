// rand: glibc's additive generator, so that a program draws the numbers that it does on Linux.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace warpscope::cuda {

class RandomNumbers {
public:
    RandomNumbers() { seed(1); }

    void seed(std::uint32_t value);
    /// The next so many, each with one more low bit. It draws none of them.
    std::span<const std::uint32_t> ahead(std::size_t count) {
        if (sums_.size() - next_ < count) {
            extend(count);
        }
        return std::span(sums_).subspan(next_, count);
    }
    /// `ahead` must have shown them.
    void pass(std::size_t count) { next_ += count; }
    std::uint32_t draw() {
        const std::uint32_t sum = ahead(1)[0];
        return pass(1), sum >> 1;
    }

private:
    void extend(std::size_t count);

    std::vector<std::uint32_t> sums_;
    std::size_t next_ = 0;
};

}  // namespace warpscope::cuda
