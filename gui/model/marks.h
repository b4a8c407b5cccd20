// What an editor shows beside the source: the page's and the desktop's alike.
#pragma once

#include "model/workspace.h"

namespace warpscope::gui {

struct HeatInfo {
    const char* name;
    const char* meaning;
};

/// By HeatKind.
inline constexpr std::array<HeatInfo, 5> kHeats = {{
    {"causes",
     "Each line's share of the warps' time, with a wait charged to the line that causes it"},
    {"stalls", "Each line's share of the cycles in which warps waited there"},
    {"divergence", "Each line's share of idle lanes"},
    {"sectors", "32-byte sectors for each global request of the line"},
    {"conflicts", "Wavefronts lost to bank conflicts on the line"},
}};

struct HeatMark {
    std::uint32_t line = 0;
    double strength = 0;  ///< From 0 to 1.
    std::string label;
    std::string details;
};

/// A finding, in a few words under its line.
struct FindingMark {
    std::uint32_t line = 0;
    std::string words;
};

struct Marks {
    std::vector<HeatMark> heat = {};
    std::vector<protocol::Problem> problems = {};
    std::vector<std::uint32_t> breakpoints = {};
    std::vector<FindingMark> findings = {};
    std::uint32_t running = 0;  ///< The line of the selected warp's next instruction.
    std::uint32_t selected = 0;
};

HeatMark heat_mark(HeatKind kind, const Heat& heat, const Heat& total);

/// Such as "2.60× as fast without it, as measured". Empty for a limit or a symptom.
std::string gain_in_words(const Finding& finding, const Model& model);

/// For the file in the editor. Heat, findings and the running line are left out once it has been
/// edited.
Marks marks_of(const Workspace& workspace);

}  // namespace warpscope::gui
