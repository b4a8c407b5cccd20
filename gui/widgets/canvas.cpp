#include "widgets/canvas.h"

#include <algorithm>
#include <cmath>

namespace warpscope::gui {
namespace {

/// To the nearest pixel of the device, so that edges are sharp.
ImVec2 snap(float x, float y) {
    const float ratio = std::max(ImGui::GetIO().DisplayFramebufferScale.x, 1.0F);
    return {std::round(x * ratio) / ratio, std::round(y * ratio) / ratio};
}

std::pair<float, float> part(float start, float length, std::size_t index, std::size_t count,
                             float gap) {
    const auto parts = static_cast<float>(std::max<std::size_t>(count, 1));
    gap = length / parts >= 3 * gap ? gap : 0;
    const float pitch = (length + gap) / parts;
    return {start + pitch * static_cast<float>(index), pitch - gap};
}

}  // namespace

Box Box::column(std::size_t index, std::size_t count, float gap) const {
    const auto [start, length] = part(x, width, index, count, gap);
    return {start, y, length, height};
}

Box Box::row(std::size_t index, std::size_t count, float gap) const {
    const auto [start, length] = part(y, height, index, count, gap);
    return {x, start, width, length};
}

Box Box::take_top(float amount) {
    y += amount;
    height -= amount;
    return {x, y - amount, width, amount};
}

Box Box::take_left(float amount) {
    x += amount;
    width -= amount;
    return {x - amount, y, amount, height};
}

Box Box::take_bottom(float amount) {
    height -= amount;
    return {x, bottom(), width, amount};
}

Box Box::take_right(float amount) {
    width -= amount;
    return {right(), y, amount, height};
}

std::size_t best_columns(const Box& area, std::size_t count, float width_over_height) {
    std::pair<float, std::size_t> best = {0, 1};
    for (std::size_t columns = 1; columns <= count; ++columns) {
        const float width = area.width / static_cast<float>(columns);
        const float height = area.height / static_cast<float>(divide_up(count, columns));
        const float size = std::min(width, height * width_over_height);
        best = size > best.first ? std::pair(size, columns) : best;
    }
    return best.second;
}

Canvas::Canvas(const std::string& name, float height, const std::string& description)
    : list_(*ImGui::GetWindowDrawList()),
      box_{ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y,
           std::max(ImGui::GetContentRegionAvail().x, 1.0F), std::max(height, 1.0F)} {
    const ImGuiIO& io = ImGui::GetIO();
    const bool released = ImGui::InvisibleButton(name.c_str(), {box_.width, box_.height});
    hovered_ = ImGui::IsItemHovered();
    dragging_ = ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left);
    clicked_ = released && io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] <=
                               io.MouseDragThreshold * io.MouseDragThreshold;
    probe(name, description, {description.empty() ? Role::None : Role::Text});
}

float Canvas::remaining(float least) {
    return std::max(std::floor(ImGui::GetContentRegionAvail().y), least);
}

void Canvas::fill(const Box& box, ImU32 colour, float rounding) const {
    if (box.width > 0 && box.height > 0) {
        list_.AddRectFilled(snap(box.x, box.y), snap(box.right(), box.bottom()), colour, rounding);
    }
}

void Canvas::frame(const Box& box, ImU32 colour, float rounding, float thickness) const {
    list_.AddRect(snap(box.x, box.y), snap(box.right(), box.bottom()), colour, rounding, 0,
                  thickness);
}

bool Canvas::label(const Box& box, std::string_view words, ImU32 colour, float align) const {
    const float spare = box.width - width_of(words);
    const float line = ImGui::GetTextLineHeight();
    if (spare < 0 || box.height < 0.8F * line || words.empty()) {
        return false;
    }
    list_.AddText(snap(box.x + align * spare, box.y + (box.height - line) / 2), colour,
                  words.data(), words.data() + words.size());
    return true;
}

bool Canvas::label_any(const Box& box, std::initializer_list<std::string_view> choices,
                       ImU32 colour, float align) const {
    return std::ranges::any_of(
        choices, [&](std::string_view words) { return label(box, words, colour, align); });
}

void Canvas::wrapped_label(const Box& box, std::string_view words, ImU32 colour) const {
    list_.AddText(nullptr, 0, snap(box.x, box.y), colour, words.data(), words.data() + words.size(),
                  std::max(box.width, 1.0F));
}

void Canvas::arrow(ImVec2 from, ImVec2 to, ImU32 colour, float thickness) const {
    const float length = std::max(std::hypot(to.x - from.x, to.y - from.y), 1.0F);
    const float head = std::min(4 + thickness, length);
    const ImVec2 along = {(to.x - from.x) / length * head, (to.y - from.y) / length * head};
    const ImVec2 neck = {to.x - along.x, to.y - along.y};
    list_.AddLine({from.x - 0.5F, from.y - 0.5F}, {neck.x - 0.5F, neck.y - 0.5F}, colour,
                  thickness);
    list_.AddTriangleFilled({neck.x + 0.7F * along.y, neck.y - 0.7F * along.x}, to,
                            {neck.x - 0.7F * along.y, neck.y + 0.7F * along.x}, colour);
}

void Canvas::describe(const std::string& name, const Box& box, std::string description) {
    probe_area(name, box.at(0, 0), box.at(1, 1), std::move(description), {Role::Text});
}

void Canvas::clipped_label(const Box& box, std::string_view words, ImU32 colour) const {
    label(box, shortened(words, box.width), colour, kLeft);
}

void Canvas::lanes(const Box& box, const std::function<ImU32(LaneMask)>& colour_of_lane) const {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        fill(box.column(lane, kWarpSize, 1), colour_of_lane(LaneMask{1} << lane));
    }
}

bool Canvas::clicked(const Box& box, std::string_view help) const {
    if (hovers(box) && !dragging_) {
        show_tooltip(help);
    }
    return clicked_ && box.contains(ImGui::GetMousePos());
}

}  // namespace warpscope::gui
