// A launch in words and rounded figures, as the report and the window show it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "counters/stall.h"
#include "reports/what_if.h"
#include "support/types.h"

namespace warpscope {

struct Finding {
    std::string rule;
    std::string message;
    std::string file;
    std::uint32_t line = 0;
    std::string kernel = {};
    double speedup = 1;     ///< Without the cause. 1 for a limit or a symptom.
    bool measured = false;  ///< By running again, and not estimated.
    std::string lesson = {};
    WhatIf what_if = {};  ///< What was run, if it is measured.

    /// The rule, in words.
    std::string title() const;
    /// A message gives its evidence in its first sentence, and then the gain and what to try.
    std::string evidence() const { return message.substr(0, message.find(". ") + 1); }
    std::string advice() const { return message.substr(message.find(". ") + 2); }
};

/// What the kernels would gain from twice as much of one part of the GPU.
struct HardwareGain {
    std::string part;   ///< As in the JSON.
    std::string label;  ///< Such as "Twice the SMs".
    double speedup = 1;
    bool measured = false;
    std::string remark = {};  ///< Why it cannot matter, if that is known without a run.

    /// The gain, and how it is known.
    std::string outcome() const;
};

/// Of a whole run.
struct Verdict {
    std::vector<Finding> findings = {};
    std::vector<HardwareGain> hardware = {};  ///< Only if it is being explained.
    std::uint32_t experiments_left = 0;
};

struct SummaryRow {
    std::string label;
    std::string value;
    std::string meaning;
    std::string unit;
    double number = 0;  ///< Unrounded, in that unit. NaN if there is none.
};

struct Summary {
    std::string title;
    std::vector<SummaryRow> rows;
    std::array<double, kStallCount> stall_shares = {};  ///< Of resident warp-cycles.
    std::vector<Finding> findings;
};

/// A long name loses its namespaces and the deeper arguments of its templates.
std::string short_name(const std::string& kernel);

}  // namespace warpscope
