// An SM's wgmma products. Each takes all of its tensor units, in the order of issue.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "sm/issue_info.h"
#include "support/bits.h"

namespace warpscope {

class ProductQueue {
public:
    struct Product {
        WarpMask warps = 0;
        Pc pc = 0;
        Cycle start = 0;
        Cycle end = 0;
        WarpgroupTimes times = {};
    };

    /// Those that had not ended when the last was issued, oldest first.
    std::span<const Product> products() const { return products_; }
    Cycle free_at() const { return products_.empty() ? 0 : products_.back().end; }

    void add(WarpMask warps, Pc pc, WarpgroupTimes times, Cycle now) {
        const Cycle start = std::max(free_at(), now + 1);
        std::erase_if(products_, [now](const Product& product) { return product.end <= now; });
        products_.push_back({warps, pc, start, start + times.cycles, times});
        warps_.resize(kMaxWarpsPerSm);
        for (const unsigned slot : SetBits(warps)) {
            warps_[slot].last_end = free_at();
        }
    }

    void commit(unsigned slot, Cycle now) {
        warps_.resize(kMaxWarpsPerSm);
        Warp& warp = warps_[slot];
        // A wait counts from the newest, so old groups that are long over change nothing.
        std::erase_if(warp.group_ends, [now](Cycle end) { return end + kLongAgo < now; });
        warp.group_ends.push_back(warp.last_end);
    }

    /// When all but the warp's newest `groups` have left the tensor units, or 0.
    Cycle end_of_all_but(unsigned slot, std::int64_t groups) const {
        if (warps_.empty() || std::ssize(warps_[slot].group_ends) <= groups) {
            return 0;
        }
        return warps_[slot].group_ends.rbegin()[static_cast<std::ptrdiff_t>(groups)];
    }

    /// The factors go through the banks of shared memory first, and other accesses get the rest.
    unsigned cycles_in_banks(unsigned passes, Cycle now) const {
        const Cycle left = free_at() - now;
        const WarpgroupTimes times = products_.back().times;
        const Cycle spare = times.cycles - times.in_banks;
        return static_cast<unsigned>(
            std::min<Cycle>(passes + left * times.in_banks / times.cycles,
                            spare == 0 ? kNever : Cycle{passes} * times.cycles / spare));
    }

    void archive(auto& keep) { keep(products_, warps_); }

private:
    static constexpr Cycle kLongAgo = 2000;  ///< No latency may be set longer.

    struct Warp {
        Cycle last_end = 0;
        std::vector<Cycle> group_ends;

        void archive(auto& keep) { keep(last_end, group_ends); }
    };

    std::vector<Product> products_;
    std::vector<Warp> warps_;  ///< By slot, once any is used.
};

}  // namespace warpscope
