// What one block, from the middle of the grid, did at one memory instruction. Sums over a launch
// cannot tell how often an address comes back, or how far apart the lanes lie.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>

#include "support/types.h"

namespace warpscope {

struct AccessSample {
    /// The lowest address in global memory that an access began at.
    struct Target {
        static constexpr std::uint32_t kNoParameter = ~0U;

        Bytes physical = ~Bytes{0};
        Address buffer = 0;  ///< 0 for shared memory, which has only the stride.
        Bytes buffer_bytes = 0;
        std::string name = {};
        std::uint32_t parameter = kNoParameter;  ///< The kernel's that points into the buffer.

        bool operator==(const Target&) const = default;
    };

    Target target;
    /// The commonest distance in bytes from a lane's address to the next lane's, in each access.
    std::int64_t least_stride = std::numeric_limits<std::int64_t>::max();
    std::int64_t most_stride = std::numeric_limits<std::int64_t>::min();
    Bytes bytes = 0;
    Bytes new_bytes = 0;     ///< In words that the block had not read, or not written, before.
    Bytes shared_bytes = 0;  ///< In words that another of its threads had last.
    Count sectors = 0;
    Count new_sectors = 0;
    Count l1_passes = 0;  ///< Through the banks of the L1.

    /// 0 unless it was always the same.
    std::int64_t stride() const { return least_stride == most_stride ? least_stride : 0; }

    /// The order of the parts makes no difference.
    void operator+=(const AccessSample& other) {
        if (other.target.physical < target.physical) {
            target = other.target;
        }
        least_stride = std::min(least_stride, other.least_stride);
        most_stride = std::max(most_stride, other.most_stride);
        bytes += other.bytes;
        new_bytes += other.new_bytes;
        shared_bytes += other.shared_bytes;
        sectors += other.sectors;
        new_sectors += other.new_sectors;
        l1_passes += other.l1_passes;
    }
    bool operator==(const AccessSample&) const = default;

    void archive(auto& keep) {
        keep(target.physical, target.buffer, target.buffer_bytes, target.name, target.parameter,
             least_stride, most_stride, bytes, new_bytes, shared_bytes, sectors, new_sectors,
             l1_passes);
    }
};

}  // namespace warpscope
