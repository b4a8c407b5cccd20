#include "model/layouts.h"

#include <algorithm>

namespace warpscope::gui {
namespace {

bool has_panel(const Layout::Column& column, std::string_view panel) {
    return std::ranges::any_of(column.cells, [&](const Layout::Cell& cell) {
        return std::ranges::count(cell.panels, panel) != 0;
    });
}

Layout::Cell cell(float weight, std::initializer_list<const char*> panels) {
    return {weight, {panels.begin(), panels.end()}};
}

}  // namespace

const std::vector<Layout>& layouts() {
    static const std::vector<Layout> kLayouts = {
        {"overview",
         "Overview",
         "timeline",
         "Press Play, and watch the warps take turns: colours say why each one waits.",
         kWatch,
         true,
         {{36, {cell(1, {"source"})}},
          {39, {cell(54, {"timeline"}), cell(46, {"chip"})}},
          {25, {cell(38, {"findings"}), cell(62, {"results", "settings", "launch"})}}}},
        {"code",
         "Code",
         "source",
         "Paste or edit CUDA C, and press Run.",
         kTune,
         false,
         {{60, {cell(72, {"source"}), cell(28, {"output"})}},
          {40,
           {cell(42, {"findings"}), cell(26, {"launches", "launch", "results", "settings"}),
            cell(32, {"history"})}}}},
        {"gpu",
         "Chip",
         "chip",
         "Blocks arrive on the SMs, and requests cross to the L2. Click a part to go inside.",
         kWatch,
         true,
         {{68, {cell(1, {"chip"})}},
          {32, {cell(62, {"traffic"}), cell(38, {"results", "launches", "settings"})}}}},
        {"sm",
         "SM",
         "pipeline",
         "Step a cycle at a time, and see which warp is picked and why.",
         kWatch,
         true,
         {{30, {cell(62, {"source", "ptx", "settings"}), cell(38, {"warp", "registers"})}},
          {70, {cell(34, {"timeline"}), cell(66, {"pipeline", "buffers"})}}}},
        {"divergence",
         "Divergence",
         "flow",
         "Step by instruction, and watch the lanes part and meet again.",
         kWatch,
         true,
         {{34, {cell(1, {"flow"})}},
          {30, {cell(1, {"warp"}), cell(1, {"registers", "timeline"})}},
          {36, {cell(1, {"source", "ptx"})}}}},
        {"memory",
         "Memory",
         "access",
         "Choose a lane, and click each hop to follow its request to DRAM and back.",
         kWatch,
         true,
         {{52, {cell(1, {"access", "fragments"})}},
          {48, {cell(1, {"source", "caches", "dram", "values", "registers", "ptx", "settings"})}}}},
        {"analysis",
         "Analysis",
         "occupancy",
         "See which resource runs out first, and when.",
         kTune,
         true,
         {{1, {cell(1, {"occupancy"}), cell(1, {"roofline", "traffic"})}},
          {1, {cell(62, {"plots"}), cell(38, {"streams", "launches", "findings"})}}}},
        {"comparison",
         "Compare",
         "compare",
         "Race the schedulers, or add a copy and change one thing in it.",
         kWatch | kTune,
         true,
         {{66, {cell(1, {"compare", "study", "sweep"})}},
          {34, {cell(1, {"source", "settings", "findings"})}}}},
        {"instructions",
         "Instructions",
         "ptx",
         "Click a line to see what it compiles to.",
         kTune,
         false,
         {{55, {cell(1, {"source"})}}, {45, {cell(1, {"ptx"})}}}},
    };
    return kLayouts;
}

bool Layout::has(std::string_view panel) const {
    return std::ranges::any_of(columns,
                               [&](const Column& column) { return has_panel(column, panel); });
}

Layout Layout::folded(std::size_t most_columns) const {
    Layout result = *this;
    result.columns.resize(std::clamp<std::size_t>(most_columns, 1, columns.size()));
    std::vector<std::string>& tabs = result.columns.back().cells.back().panels;
    for (std::size_t index = result.columns.size(); index < columns.size(); ++index) {
        for (const Cell& hidden : columns[index].cells) {
            tabs.insert(tabs.end(), hidden.panels.begin(), hidden.panels.end());
        }
    }
    return result;
}

const Layout* layout_for(std::string_view key) {
    const std::vector<Layout>& all = layouts();
    auto found = std::ranges::find(all, key, &Layout::key);
    if (found == all.end()) {
        found = std::ranges::find(all, key, &Layout::lead);
    }
    if (found == all.end()) {
        found = std::ranges::find_if(all, [&](const Layout& layout) {
            return std::ranges::any_of(layout.columns, [&](const Layout::Column& column) {
                return std::ranges::any_of(
                    column.cells, [&](const Layout::Cell& each) { return each.panels[0] == key; });
            });
        });
    }
    if (found == all.end()) {
        found = std::ranges::find_if(all, [&](const Layout& layout) { return layout.has(key); });
    }
    return found == all.end() ? nullptr : &*found;
}

}  // namespace warpscope::gui
