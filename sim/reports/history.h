// A run from end to end: its totals, its launches and copies, and the peaks of its GPU.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "reports/summary.h"

namespace warpscope {

/// Everything from the start of the run up to a cycle.
struct Totals {
    Cycle cycle = 0;
    std::array<Count, kStallCount> stalls = {};
    Count warp_instructions = 0;
    Bytes l2_bytes = 0;
    Bytes dram_bytes = 0;
    Cycle estimated_cycles = 0;  ///< Those over which a sampled launch's counts are spread evenly.
};

/// Cycles that stand for what sampling did not time. No warp is on the chip in them.
struct UntimedSpan {
    Cycle start = 0;
    Cycle end = 0;
};

struct StreamSpan {
    enum class Kind : std::uint8_t { Launch, ToDevice, ToHost };

    Kind kind = Kind::Launch;
    std::string name;
    std::uint32_t stream = 0;
    Cycle start = 0;
    Cycle cycles = 0;
    Count flops = 0;  ///< A fused multiply-add counts as two.
    Count thread_instructions = 0;
    Bytes dram_bytes = 0;
    Cycle latency = 0;          ///< Of a launch, before its first block.
    bool has_products = false;  ///< It has used the tensor units.
    /// The FLOP in a cycle that would keep those busy, if they do most of its FLOP. Otherwise 0.
    double tensor_peak = 0;
    bool is_under_way = false;  ///< A launch whose figures are those so far.
    bool is_estimate = false;
};

/// The most that the GPU can do in one core cycle.
struct Peaks {
    double flops = 0;  ///< In FP32.
    double thread_instructions = 0;
    double dram_bytes = 0;
};

struct History {
    static constexpr std::size_t kMaxSpans = 2000;

    std::vector<Totals> series = {};
    std::vector<StreamSpan> spans = {};  ///< The first launches and the first copies.
    Peaks peaks = {};
    Summary summary = {};     ///< Of all launches together, once the run has ended.
    Cycle kernel_cycles = 0;  ///< Likewise: those in which any launch was under way.
    std::vector<UntimedSpan> untimed = {};
};

}  // namespace warpscope
