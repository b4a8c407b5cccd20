#include "panels/sm_parts.h"

#include <fmt/core.h>

#include "support/bits.h"

namespace warpscope::gui {

std::vector<unsigned> slots_of(WarpMask warps) {
    std::vector<unsigned> slots;
    for (const unsigned slot : SetBits(warps)) {
        slots.push_back(slot);
    }
    return slots;
}

Box SmSketch::part(const SmPlan::Part& part, std::initializer_list<std::string_view> titles,
                   std::string_view help) const {
    canvas_.fill(part.box, theme().background, 5);
    if (part.is_titled) {
        Box title = part.box.inset(4, 1).take_top(SmPlan::title_height());
        canvas_.label_any(title, titles, theme().muted, Canvas::kLeft);
        canvas_.clicked(title, help);
    }
    return part.inside();
}

void SmSketch::token(const Box& box, unsigned slot) const {
    canvas_.fill(box, warp_colour(slot), 3);
    if (box.height >= SmPlan::scaled(12)) {
        canvas_.label(box, fmt::format("w{}", slot), ink_on(warp_colour(slot)));
    }
}

Box SmSketch::tokens(const Box& area, const std::vector<unsigned>& slots) const {
    for (float scale = 1;; scale *= 0.8F) {
        const float width = scale * (token_width() + 2);
        const float height = scale * (token_height() + 2);
        const auto columns = static_cast<std::size_t>(std::max((area.width + 2) / width, 1.0F));
        const auto rows = static_cast<float>(divide_up(slots.size(), columns));
        if (rows * height > area.height + 2 && scale > 0.2F) {
            continue;
        }
        Box rest = {area.x, area.y, area.width, token_height()};
        for (std::size_t index = 0; index < slots.size(); ++index) {
            const std::size_t row = index / columns;
            const Box box = {area.x + width * static_cast<float>(index % columns),
                             area.y + height * static_cast<float>(row), width - 2 * scale,
                             height - 2 * scale};
            token(box, slots[index]);
            rest = {box.right() + 4, box.y, area.right() - box.right() - 4, box.height};
        }
        return rest;
    }
}

void SmSketch::opcode(const Box& box, std::string_view opcode, ImU32 colour) const {
    const std::size_t first = opcode.find('.');
    const std::size_t second = first == opcode.npos ? first : opcode.find('.', first + 1);
    canvas_.label_any(box, {opcode, opcode.substr(0, second), opcode.substr(0, first)}, colour,
                      Canvas::kLeft);
}

void SmSketch::lead(ImVec2 from, ImVec2 to, WarpMask warps) const {
    const ImU32 colour = warps == 0 ? theme().hovered : warp_colour(lowest_bit(warps));
    canvas_.arrow(from, to, colour, warps == 0 ? 1.5F : 2.5F);
    if (warps != 0 && progress_) {
        canvas_.list().AddCircleFilled(
            {std::lerp(from.x, to.x, *progress_), std::lerp(from.y, to.y, *progress_)}, 4, colour);
    }
}

void SmSketch::wire(const SmPlan::Part& from, const SmPlan::Part& to, WarpMask warps) const {
    const Box& one = from.box;
    const Box& other = to.box;
    const float left = std::max(one.x, other.x);
    const float right = std::min(one.right(), other.right());
    const float y =
        (std::max(from.inside().y, to.inside().y) + std::min(one.bottom(), other.bottom())) / 2;
    const bool is_level = one.y < other.bottom() && other.y < one.bottom();
    if (is_level) {
        const bool rightwards = one.x < other.x;
        lead({rightwards ? one.right() : one.x, y}, {rightwards ? other.x : other.right(), y},
             warps);
    } else if (left < right) {
        const bool down = one.y < other.y;
        lead({(left + right) / 2, down ? one.bottom() : one.y},
             {(left + right) / 2, down ? other.y : other.bottom()}, warps);
    }
}

}  // namespace warpscope::gui
