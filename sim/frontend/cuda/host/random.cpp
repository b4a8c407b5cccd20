#include "cuda/host/random.h"

#include <algorithm>

namespace warpscope::cuda {
namespace {

// Each sum is of those that came so many before it.
constexpr std::size_t kShortLag = 3;
constexpr std::size_t kLongLag = 31;

}  // namespace

void RandomNumbers::seed(std::uint32_t value) {
    sums_.assign(1, value == 0 ? 1 : value);
    while (sums_.size() < kLongLag) {
        const std::int64_t next =
            std::int64_t{16807} * static_cast<std::int32_t>(sums_.back()) % 2147483647;
        sums_.push_back(static_cast<std::uint32_t>(next < 0 ? next + 2147483647 : next));
    }
    std::rotate(sums_.begin(), sums_.begin() + kShortLag, sums_.end());
    next_ = kLongLag;
    pass(ahead(10 * kLongLag).size());
}

void RandomNumbers::extend(std::size_t count) {
    constexpr std::size_t kFewestMade = 512;
    sums_.erase(sums_.begin(), sums_.begin() + static_cast<std::ptrdiff_t>(next_ - kLongLag));
    next_ = kLongLag;
    const std::size_t known = sums_.size();
    sums_.resize(known + std::max(count, kFewestMade));
    for (std::size_t i = known; i < sums_.size(); ++i) {
        sums_[i] = sums_[i - kShortLag] + sums_[i - kLongLag];
    }
}

}  // namespace warpscope::cuda
