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
         "Press Play, and watch the warps take turns: colours say why each one waits.",
         {{35, {cell(1, {"source"})}},
          {40, {cell(56, {"timeline"}), cell(44, {"chip"})}},
          {25, {cell(38, {"findings"}), cell(62, {"results", "settings", "launch"})}}}},
        {"code",
         "Code",
         "Paste CUDA C and press Run. Click a line to see its instructions.",
         {{42, {cell(1, {"source"})}},
          {33, {cell(1, {"ptx"})}},
          {25, {cell(1, {"launch"}), cell(1, {"findings", "results"})}}}},
        {"gpu",
         "Chip",
         "Blocks arrive on the SMs, and requests cross to the L2. Click a part to go inside.",
         {{74, {cell(1, {"chip"})}}, {26, {cell(1, {"results", "settings"})}}}},
        {"sm",
         "SM",
         "Step a cycle at a time, and see which warp is picked and why.",
         {{70, {cell(62, {"pipeline"}), cell(38, {"timeline"})}},
          {30, {cell(42, {"warp"}), cell(58, {"registers", "ptx", "source", "settings"})}}}},
        {"divergence",
         "Divergence",
         "Step by instruction, and watch the lanes part and meet again.",
         {{34, {cell(1, {"flow"})}},
          {33, {cell(1, {"warp"}), cell(1, {"registers", "timeline"})}},
          {33, {cell(1, {"source", "ptx"})}}}},
        {"memory",
         "Memory",
         "Follow one access from its lanes to DRAM and back.",
         {{63, {cell(1, {"access", "caches", "dram"})}},
          {37, {cell(1.3F, {"source", "ptx", "settings"}), cell(1, {"values", "registers"})}}}},
        {"analysis",
         "Analysis",
         "See which resource runs out first, and when.",
         {{1, {cell(1, {"occupancy"}), cell(1, {"roofline"})}},
          {1, {cell(62, {"plots"}), cell(38, {"streams", "findings"})}}}},
        {"comparison",
         "Compare",
         "Add a run, change one thing in it, and play them side by side.",
         {{64, {cell(1, {"compare", "study", "sweep"})}},
          {36, {cell(1, {"source", "settings", "findings"})}}}},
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
        found = std::ranges::find_if(
            all, [&](const Layout& layout) { return has_panel(layout.columns[0], key); });
    }
    if (found == all.end()) {
        found = std::ranges::find_if(all, [&](const Layout& layout) { return layout.has(key); });
    }
    return found == all.end() ? nullptr : &*found;
}

}  // namespace warpscope::gui
