#include "widgets/text_editor.h"

#include <imgui_internal.h>

#include "model/highlight.h"
#include "support/text.h"
#include "widgets/canvas.h"

namespace warpscope::gui {
namespace {

constexpr float kMargin = ems(4.3F);

ImU32 highlight_colour(Highlight::Kind kind) {
    const std::array<ImU32, 5> colours = {theme().text, theme().keyword, theme().highlight,
                                          theme().good, theme().muted};
    return colours[static_cast<std::size_t>(kind)];
}

/// Returns whether it was clicked.
bool draw_margin(const Canvas& canvas, const Box& box, std::uint32_t line, const Marks& marks) {
    const auto heat = std::ranges::find(marks.heat, line, &HeatMark::line);
    const Using small(Face::Small);
    Box rest = box;
    const Box bar = rest.take_left(ems(2.2F));
    if (heat != marks.heat.end()) {
        canvas.fill(bar,
                    with_alpha(kOrange, static_cast<unsigned>(190 * std::sqrt(heat->strength))));
        canvas.label(bar.inset(2, 0), heat->label, theme().text, Canvas::kRight);
    }
    if (std::ranges::count(marks.breakpoints, line) != 0) {
        canvas.list().AddCircleFilled({rest.x + 7, rest.at(0, 0.5F).y}, 4, kVermilion);
    }
    canvas.label(rest.inset(5, 0), std::to_string(line), theme().muted, Canvas::kRight);
    return canvas.clicked(box, heat == marks.heat.end() ? "Click to break here"
                                                        : heat->details + "\nClick to break here.");
}

void draw_line(ImDrawList& list, ImVec2 at, const std::vector<Highlight>& pieces,
               std::uint32_t line, const Marks& marks) {
    const float height = ImGui::GetTextLineHeight();
    if (line == marks.running || line == marks.selected) {
        list.AddRectFilled(at, {list.GetClipRectMax().x, at.y + height},
                           with_alpha(theme().highlight, line == marks.running ? 60 : 22));
    }
    const float start = at.x;
    for (const Highlight& piece : pieces) {
        const char* end = piece.text.data() + piece.text.size();
        list.AddText(at, highlight_colour(piece.kind), piece.text.data(), end);
        at.x += ImGui::GetFont()
                    ->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, piece.text.data(), end)
                    .x;
    }
    if (const auto finding = std::ranges::find(marks.findings, line, &FindingMark::line);
        finding != marks.findings.end()) {
        list.AddLine({start, at.y + height - 1}, {at.x, at.y + height - 1}, theme().warning);
        const Using small(Face::Small);
        // It covers the end of a long line, rather than be out of sight.
        const float width = width_of(finding->words) + ems(1);
        const float left =
            std::max(std::min(at.x, list.GetClipRectMax().x - width), start + ems(12));
        list.AddRectFilled({left, at.y}, {left + width, at.y + height - 1}, theme().panel);
        list.AddText({left + ems(0.7F), at.y + 2}, theme().warning, finding->words.c_str());
        at.x = std::max(at.x, left + width);
    }
    const auto problem = std::ranges::find(
        marks.problems, line, [](const protocol::Problem& each) { return each.where.line; });
    if (problem != marks.problems.end()) {
        const ImU32 colour = problem->level == Severity::Error ? theme().error : theme().warning;
        list.AddLine({start, at.y + height - 1}, {at.x, at.y + height - 1}, colour);
        list.AddText({at.x + ems(1), at.y}, colour, problem->message.c_str());
        if (ImGui::IsMouseHoveringRect({start, at.y}, {list.GetClipRectMax().x, at.y + height},
                                       false)) {
            show_tooltip(problem->message);
        }
    }
}

}  // namespace

EditorEvents TextEditor::draw(const Marks& marks) {
    const Using mono(Face::Mono);
    const float line_height = ImGui::GetTextLineHeight();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float height = Canvas::remaining(ems(3));
    ImGui::SetCursorScreenPos({corner.x + kMargin, corner.y});
    const auto callback = [](ImGuiInputTextCallbackData* data) {
        auto& editor = *static_cast<TextEditor*>(data->UserData);
        editor.caret_ = data->CursorPos;
        data->UserData = &editor.text_;
        return data->EventFlag == ImGuiInputTextFlags_CallbackResize ? resize_string(data) : 0;
    };
    // A new name for each version, or the field would keep its own copy of the old text.
    const std::string name = "##source" + std::to_string(version_);
    ImGui::PushStyleColor(ImGuiCol_Text, 0U);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
    EditorEvents events = {ImGui::InputTextMultiline(
        name.c_str(), text_.data(), text_.capacity() + 1, {-1, height},
        ImGuiInputTextFlags_CallbackResize | ImGuiInputTextFlags_CallbackAlways |
            ImGuiInputTextFlags_AllowTabInput,
        callback, this)};
    ImGui::PopStyleColor(2);
    const bool typing = ImGui::IsItemActive();
    probe("source", text_);

    ImGuiWindow& field = *ImGui::GetCurrentWindow()->DC.ChildWindows.back();
    const ImGuiInputTextState* state = ImGui::GetInputTextState(ImGui::GetID(name.c_str()));
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const ImVec2 origin = {
        field.Pos.x + padding.x - (typing && state != nullptr ? state->ScrollX : 0),
        field.Pos.y + padding.y - field.Scroll.y};
    if (const std::uint32_t line = std::exchange(wanted_line_, 0); line != 0) {
        ImGui::SetScrollY(&field, static_cast<float>(line) * line_height - height / 3);
    } else if (const float top = static_cast<float>(marks.running) * line_height - field.Scroll.y;
               std::exchange(running_line_, marks.running) != marks.running && marks.running != 0 &&
               !typing && (top < line_height || top > height - line_height)) {
        ImGui::SetScrollY(&field, top + field.Scroll.y - height / 3);
    }
    ImGui::SetCursorScreenPos(corner);
    ImGui::BeginChild("margin", {kMargin, height}, 0, ImGuiWindowFlags_NoScrollbar);
    const Canvas margin("margin", height, "");
    field.DrawList->PushClipRect(field.InnerClipRect.Min, field.InnerClipRect.Max);
    bool in_comment = false;
    std::uint32_t number = 0;
    for (const std::string_view line : split(text_, '\n')) {
        const float y = origin.y + static_cast<float>(number++) * line_height;
        if (y > corner.y + height) {
            break;
        }
        const std::vector<Highlight> pieces = highlight(line, in_comment);
        if (y + line_height > corner.y) {
            draw_line(*field.DrawList, {origin.x, y}, pieces, number, marks);
            events.clicked_line =
                draw_margin(margin, {corner.x, y, kMargin, line_height}, number, marks)
                    ? number
                    : events.clicked_line;
        }
        const auto column = static_cast<std::size_t>(text_.data() + caret_ - line.data());
        if (typing && column <= line.size()) {
            const float x = origin.x + width_of(line.substr(0, column));
            field.DrawList->AddLine({x, y}, {x, y + line_height}, theme().text);
            events.caret_line = std::exchange(caret_line_, number) == number ? 0 : number;
        }
    }
    field.DrawList->PopClipRect();
    ImGui::EndChild();
    return events;
}

}  // namespace warpscope::gui
