// A rectangle of a panel for free drawing, whose parts can be pointed at.
#pragma once

#include "support/types.h"
#include "widgets/widgets.h"

namespace warpscope::gui {

struct Box {
    float x = 0;
    float y = 0;
    float width = 0;
    float height = 0;

    float right() const { return x + width; }
    float bottom() const { return y + height; }
    /// Fractions of the way across and down.
    ImVec2 at(float across, float down) const { return {x + across * width, y + down * height}; }
    bool contains(ImVec2 point) const {
        return point.x >= x && point.x < right() && point.y >= y && point.y < bottom();
    }
    Box inset(float across, float down) const {
        return {x + across, y + down, width - 2 * across, height - 2 * down};
    }
    Box inset(float all) const { return inset(all, all); }

    /// One of `count` equal parts, with a gap after it if there is room for one.
    Box column(std::size_t index, std::size_t count, float gap = 0) const;
    Box row(std::size_t index, std::size_t count, float gap = 0) const;
    /// Row by row.
    Box cell(std::size_t index, std::size_t columns, std::size_t rows, float gap) const {
        return row(index / columns, rows, gap).column(index % columns, columns, gap);
    }
    /// These cut a strip off.
    Box take_top(float amount);
    Box take_left(float amount);
    Box take_bottom(float amount);
    Box take_right(float amount);
};

/// The number of columns that lets `count` cells of this shape be largest.
std::size_t best_columns(const Box& area, std::size_t count, float width_over_height);

class Canvas {
public:
    static constexpr float kLeft = 0;
    static constexpr float kCentre = 0.5F;
    static constexpr float kRight = 1;

    /// As wide as the panel. `description` is read aloud.
    Canvas(const std::string& name, float height, const std::string& description);
    /// The rest of the panel, or `least` if that is more.
    static float remaining(float least);

    const Box& box() const { return box_; }
    ImDrawList& list() const { return list_; }

    void fill(const Box& box, ImU32 colour, float rounding = 0) const;
    void frame(const Box& box, ImU32 colour, float rounding = 0, float thickness = 1.5F) const;
    /// Left out if it does not fit; returns whether it did.
    bool label(const Box& box, std::string_view words, ImU32 colour, float align = kCentre) const;
    /// The first that fits, so give the longest first.
    bool label_any(const Box& box, std::initializer_list<std::string_view> choices, ImU32 colour,
                   float align = kCentre) const;
    /// In as many lines as it needs, from the top.
    void wrapped_label(const Box& box, std::string_view words, ImU32 colour) const;
    /// Cut short if it does not fit.
    void clipped_label(const Box& box, std::string_view words, ImU32 colour) const;
    /// Straight, with its head at `to`.
    void arrow(ImVec2 from, ImVec2 to, ImU32 colour, float thickness = 1.5F) const;
    /// Names a part for tests, and has its description read aloud.
    static void describe(const std::string& name, const Box& box, std::string description);
    /// Lane 0 first.
    void lanes(const Box& box, const std::function<ImU32(LaneMask)>& colour_of_lane) const;

    bool hovers(const Box& box) const { return hovered_ && box.contains(ImGui::GetMousePos()); }
    /// Shows `help` while the pointer is over the box.
    bool clicked(const Box& box, std::string_view help = "") const;
    bool dragging() const { return dragging_; }

private:
    ImDrawList& list_;
    Box box_;
    bool hovered_;
    bool clicked_;
    bool dragging_;
};

}  // namespace warpscope::gui
