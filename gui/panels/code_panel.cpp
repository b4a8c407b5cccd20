#include "panels/code_panel.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "widgets/widgets.h"

namespace warpscope::gui {

void CodePanel::lay_out(const protocol::Listing& listing) {
    std::vector<std::vector<std::string_view>> sources;
    for (const protocol::SourceFile& file : listing.files) {
        sources.push_back(split(file.text, '\n'));
    }
    lines_.clear();
    const InstructionSource* previous = nullptr;
    for (Pc pc = 0; pc < listing.instructions.size(); ++pc) {
        const InstructionSource& instruction = listing.instructions[pc];
        const bool new_line = previous == nullptr || previous->line != instruction.line ||
                              previous->file != instruction.file;
        if (new_line && instruction.file != 0) {
            const std::vector<std::string_view>& source = sources[instruction.file];
            const std::string_view code =
                instruction.line <= source.size() ? trim(source[instruction.line - 1]) : "";
            lines_.push_back(
                {kNoPc, code.empty() ? fmt::format("{}:{}", listing.files[instruction.file].name,
                                                   instruction.line)
                                     : fmt::format("{}: {}", instruction.line, code)});
        }
        lines_.push_back({pc, fmt::format("{:4}  {}", pc, instruction.text)});
        previous = &instruction;
    }
}

void CodePanel::draw(const Model& model) {
    if (listing_version_ != model.listing_version()) {
        listing_version_ = model.listing_version();
        followed_ = kNoPc;
        lay_out(model.listing());
    }
    const WarpReport* warp = model.warp(model.slot());
    const Pc next = warp == nullptr || warp->stack.empty() ? kNoPc : warp->stack.back().pc;

    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 1});
    const float height = ImGui::GetTextLineHeightWithSpacing();
    if (next != kNoPc && std::exchange(followed_, next) != next) {
        const float y = height * static_cast<float>(std::ranges::find(lines_, next, &Line::pc) -
                                                    lines_.begin());
        const float visible = ImGui::GetContentRegionAvail().y;
        if (y < ImGui::GetScrollY() + height || y > ImGui::GetScrollY() + visible - 2 * height) {
            ImGui::SetScrollY(y - visible / 3);
        }
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(lines_.size()), height);
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const Line& line = lines_[static_cast<std::size_t>(index)];
            const bool on_stack =
                warp != nullptr && std::ranges::count(warp->stack, line.pc, &StackEntry::pc) > 0;
            if (on_stack) {
                const ImVec2 at = ImGui::GetCursorScreenPos();
                ImGui::GetWindowDrawList()->AddRectFilled(
                    at, {at.x + ImGui::GetScrollX() + ImGui::GetWindowWidth(), at.y + height},
                    line.pc == next ? kAccent : kRaised);
            }
            text(line.text, line.pc == kNoPc ? kWarning : kText);
            if (on_stack) {
                tooltip(line.pc == next ? "The selected warp's next instruction"
                                        : "Lanes of the selected warp wait here, on its stack");
            }
        }
    }
    ImGui::PopStyleVar();
}

}  // namespace warpscope::gui
