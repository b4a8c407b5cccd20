#include "panels/timeline_panel.h"

#include <fmt/core.h>

#include "base/text.h"
#include "widgets/widgets.h"

namespace warpscope::gui {
namespace {

constexpr double kWheelZoom = 1.25;
constexpr double kButtonZoom = 2;
constexpr float kTallestRowEms = 2;
constexpr unsigned kFutureDimming = 130;

/// The area of cells, and its mapping to cycles and warp slots.
class Plot {
public:
    Plot(Model& model, Viewport& viewport, unsigned slots, ImVec2 min, ImVec2 max)
        : model_(model),
          viewport_(viewport),
          list_(*ImGui::GetWindowDrawList()),
          slots_(slots),
          min_(min),
          max_(max),
          row_height_((max.y - min.y) / static_cast<float>(slots)) {}

    void draw() {
        list_.AddRectFilled(min_, max_, kBackground);
        draw_axes();
        list_.PushClipRect(min_, max_, true);
        const Cycle per_column = viewport_.cycles_per_column();
        const Cycle per_tile = per_column * Model::kTileColumns;
        const auto last = static_cast<Cycle>(viewport_.cycle_at(max_.x - min_.x));
        for (Cycle index = static_cast<Cycle>(viewport_.first_cycle()) / per_tile;
             index <= last / per_tile; ++index) {
            if (const Timeline* tile = model_.tile(per_column, index)) {
                draw_tile(*tile);
            }
        }
        draw_cursor();
        list_.PopClipRect();
    }

    /// The plot's button must be the last widget drawn.
    void interact() {
        const ImGuiIO& io = ImGui::GetIO();
        if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
            viewport_.pan(-io.MouseDelta.x);
            return;
        }
        if (!ImGui::IsItemHovered()) {
            return;
        }
        const float x = std::max(0.0F, io.MousePos.x - min_.x);
        viewport_.zoom(std::pow(kWheelZoom, io.MouseWheel), x);
        viewport_.pan(-ems(2) * io.MouseWheelH);
        const auto cycle = static_cast<Cycle>(viewport_.cycle_at(x));
        const unsigned slot =
            std::min(static_cast<unsigned>(std::max(0.0F, io.MousePos.y - min_.y) / row_height_),
                     slots_ - 1);
        const bool dragged = io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] >
                             io.MouseDragThreshold * io.MouseDragThreshold;
        if (ImGui::IsItemDeactivated() && !dragged) {
            model_.pause();
            model_.select_slot(slot);
            model_.seek(std::min(cycle + 1, model_.explored().cycles));
        }
        describe(cycle, slot);
    }

private:
    float x_of(Cycle cycle) const {
        return min_.x + static_cast<float>(std::round(
                            std::clamp(viewport_.x_of(cycle), -8.0, max_.x - min_.x + 8.0)));
    }

    float y_of(unsigned slot) const {
        return std::round(min_.y + row_height_ * static_cast<float>(slot));
    }

    void draw_axes() {
        const float line = ImGui::GetTextLineHeight();
        const Cycle spacing = viewport_.tick_spacing(ems(5.5F));
        for (Cycle tick = round_up(static_cast<Cycle>(std::ceil(viewport_.first_cycle())), spacing);
             x_of(tick) < max_.x; tick += spacing) {
            const std::string label = with_commas(tick);
            list_.AddLine({x_of(tick), min_.y - line}, {x_of(tick), min_.y}, kMuted);
            if (x_of(tick) + 4 + ImGui::CalcTextSize(label.c_str()).x < max_.x) {
                list_.AddText({x_of(tick) + 4, min_.y - line - 1}, kMuted, label.c_str());
            }
        }
        const auto label_left = [&](const std::string& label, float y, ImU32 colour) {
            list_.AddText({min_.x - ImGui::CalcTextSize(label.c_str()).x - 6, y}, colour,
                          label.c_str());
        };
        label_left("Cycle", min_.y - line - 1, kMuted);
        const auto middle = [&](unsigned slot) {
            return std::max(y_of(slot) + (row_height_ - line) / 2, min_.y - 3);
        };
        const unsigned stride =
            std::bit_ceil(static_cast<unsigned>(std::ceil(0.85F * line / row_height_)));
        for (unsigned slot = 0; slot < slots_; ++slot) {
            const bool selected = slot == model_.slot();
            if (selected || (slot % stride == 0 &&
                             std::abs(middle(slot) - middle(model_.slot())) > 0.8F * line)) {
                label_left(fmt::format("w{}", slot), middle(slot), selected ? kHighlight : kMuted);
            }
        }
    }

    /// A run of one state is one rectangle. Zoomed in, each issue stands apart.
    void draw_tile(const Timeline& tile) {
        const TimelineRange& range = tile.range;
        const bool roomy = viewport_.pixels_per_cycle() >= 6;
        const float gap = row_height_ >= 5 ? 1 : 0;
        for (unsigned slot = 0; slot < slots_; ++slot) {
            const WarpState* cells = &tile.cells[std::size_t{slot} * range.columns];
            for (unsigned begin = 0, end = 0; begin < range.columns; begin = end) {
                const Stall stall = cells[begin].stall;
                const bool apart = roomy && stall == Stall::Issued;
                for (++end; end < range.columns && cells[end].stall == stall && !apart;) {
                    ++end;
                }
                const float left = x_of(range.first_cycle + begin * range.cycles_per_column);
                const float right = x_of(range.first_cycle + end * range.cycles_per_column);
                if (stall != Stall::Vacant && right > min_.x && left < max_.x) {
                    list_.AddRectFilled({left, y_of(slot)},
                                        {right - (apart ? 1.0F : 0.0F), y_of(slot + 1) - gap},
                                        colour_of(stall));
                }
            }
        }
    }

    void draw_cursor() {
        const float x = x_of(model_.cursor());
        list_.AddRectFilled({x, min_.y}, max_, with_alpha(kBackground, kFutureDimming));
        list_.AddRect({min_.x - 2, y_of(model_.slot()) - 1}, {max_.x + 2, y_of(model_.slot() + 1)},
                      kHighlight);
        list_.AddRectFilled({x, min_.y}, {x + 2, max_.y}, kHighlight);

        const Cycle first_block =
            model_.view().launch_start + (model_.loaded() ? model_.loaded()->launch_latency : 0);
        if (model_.cursor() < first_block && x_of(first_block) > max_.x) {
            const std::string note =
                fmt::format("The launch's first block arrives at cycle {}. Play skips to it.",
                            with_commas(first_block));
            list_.AddText(nullptr, 0, {min_.x + ems(1), min_.y + ems(0.5F)}, kText, note.c_str(),
                          nullptr, max_.x - min_.x - ems(2));
        }
    }

    void describe(Cycle cycle, unsigned slot) {
        const Cycle per_column = viewport_.cycles_per_column();
        const Cycle column = cycle / per_column;
        const Timeline* tile = model_.tile(per_column, column / Model::kTileColumns);
        if (tile == nullptr) {
            return;
        }
        const WarpState state =
            tile->cells[std::size_t{slot} * Model::kTileColumns + column % Model::kTileColumns];
        if (state.stall == Stall::Vacant) {
            return;
        }
        std::string lines = fmt::format("Warp slot {}, cycle {}: {}\n{}", slot,
                                        with_commas(column * per_column + per_column / 2),
                                        info(state.stall).label, info(state.stall).meaning);
        // The listing is that of the launch under the cursor.
        const protocol::View& view = model_.view();
        const auto& code = model_.listing().instructions;
        if (state.launch == view.launch && state.pc < code.size()) {
            lines += fmt::format("\n{}: {}", state.pc, code[state.pc].text);
        }
        tooltip(lines);
    }

    Model& model_;
    Viewport& viewport_;
    ImDrawList& list_;
    unsigned slots_;
    ImVec2 min_;
    ImVec2 max_;
    float row_height_;
};

void draw_legend() {
    for (std::size_t i = 0; i < kStallCount; ++i) {
        if (i > 0) {
            same_line_if_room(swatch_width(kStalls[i].label));
        }
        swatch(colour_of(static_cast<Stall>(i)), kStalls[i].label);
        tooltip(kStalls[i].meaning);
    }
}

}  // namespace

void TimelinePanel::draw_controls(Model& model) {
    std::vector<Choice> sms(model.loaded() ? model.loaded()->sms : 0);
    for (std::size_t sm = 0; sm < sms.size(); ++sm) {
        sms[sm].name = std::to_string(sm);
    }
    if (const auto sm = choose("SM", "sm", std::to_string(model.sm()), sms, ems(4))) {
        model.select_sm(static_cast<unsigned>(std::stoul(*sm)));
    }
    const double cursor_x = std::clamp<double>(viewport_.x_of(model.cursor()), 0, plot_width_);
    ImGui::SameLine();
    if (button("-", "zoom_out", "Zoom out (or use the wheel)", ems(1.6F))) {
        viewport_.zoom(1 / kButtonZoom, cursor_x);
    }
    ImGui::SameLine();
    if (button("+", "zoom_in", "Zoom in (or use the wheel)", ems(1.6F))) {
        viewport_.zoom(kButtonZoom, cursor_x);
    }
    ImGui::SameLine();
    if (button("Fit", "fit", "Show as much of the run as possible")) {
        viewport_.fit(model.explored().cycles, plot_width_);
    }
    const Cycle per_column = viewport_.cycles_per_column();
    const std::string hint =
        per_column == 1
            ? "A row is a warp slot. White is an issue; colours say why it waits. Click one."
            : fmt::format("Each column shows one cycle in {}. Zoom in to see them all.",
                          per_column);
    if (ImGui::GetContentRegionAvail().x > ImGui::CalcTextSize(hint.c_str()).x + ems(14)) {
        ImGui::SameLine();
        text(hint, kMuted);
    }
}

void TimelinePanel::draw(Model& model) {
    draw_controls(model);
    draw_legend();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const ImVec2 min = {std::round(corner.x + ems(3)),
                        std::round(corner.y + ImGui::GetTextLineHeight() + 2)};
    const unsigned slots = model.loaded() ? model.loaded()->warp_slots : 0;
    const ImVec2 max = {
        corner.x + room.x,
        std::min(corner.y + room.y, min.y + ems(kTallestRowEms) * static_cast<float>(slots))};
    if (max.x - min.x < ems(2) || max.y - min.y < ems(1)) {
        return;
    }
    plot_width_ = max.x - min.x;
    if (revealed_ != model.cursor()) {
        viewport_.reveal(model.cursor(), plot_width_);
    }
    if (model.run_ended()) {
        viewport_.limit(model.explored().cycles, plot_width_);
    }

    ImGui::SetCursorScreenPos(min);
    ImGui::InvisibleButton("plot", {plot_width_, max.y - min.y});
    probe("timeline");
    Plot plot(model, viewport_, slots, min, max);
    plot.interact();
    plot.draw();
    revealed_ = model.cursor();
}

}  // namespace warpscope::gui
