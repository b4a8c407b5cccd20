// One SM's warps against time, coloured by what each was doing.
#include <fmt/core.h>

#include <memory>

#include "panels/panels.h"
#include "support/text.h"
#include "widgets/timeline.h"

namespace warpscope::gui {
namespace {

constexpr float kTallestRowEms = 3;

void label_rows(const Canvas& canvas, const Box& margin, unsigned slots, unsigned selected) {
    const Using small(Face::Small);
    const float line = ImGui::GetTextLineHeight();
    const float pitch = margin.row(0, slots).height;
    const unsigned stride = std::bit_ceil(static_cast<unsigned>(std::ceil(line / pitch)));
    const auto middle = [&](unsigned slot) {
        return std::clamp(margin.row(slot, slots).at(0, 0.5F).y - line / 2, margin.y,
                          std::max(margin.y, margin.bottom() - line));
    };
    for (unsigned slot = 0; slot < slots; ++slot) {
        if (slot == selected ||
            (slot % stride == 0 && std::abs(middle(slot) - middle(selected)) >= line)) {
            canvas.label({margin.x, middle(slot), margin.width - 5, line}, fmt::format("w{}", slot),
                         slot == selected ? theme().highlight : theme().muted, Canvas::kRight);
        }
    }
}

void draw_controls(const Ui& ui, TimeAxis& axis) {
    if (ui.workspace.is_first_screen()) {
        return;
    }
    // Beside the pipeline, that has the choice.
    if (ui.model().subject() != Subject::Pipeline) {
        choose_sm(ui);
    }
    axis.draw_buttons(ui.model());
}

void draw_timeline_panel(const Ui& ui, TimeAxis& axis) {
    Model& model = ui.model();
    stall_legend({&model});

    const unsigned slots = model.loaded().value().warp_slots;
    const ImVec2 extra = room_in_flight(model);
    const Canvas canvas(
        "timeline_canvas",
        std::min(Canvas::remaining(ems(3) + extra.y),
                 extra.y + ems(1 + kTallestRowEms * static_cast<float>(slots))),
        fmt::format(
            "A timeline of the {} of SM {}. The Pipeline panel gives each one's state in words.",
            counted(slots, "warp slot"), model.sm()));
    Box plot = canvas.box();
    Box margin = plot.take_left(std::max(ems(2.4F), extra.x));
    const Box corner = margin.take_top(ems(1));
    const Box ruler = plot.take_top(ems(1));
    axis.update(model, canvas, plot);
    margin.take_bottom(extra.y);
    if (const auto cycle =
            draw_in_flight(canvas, axis.viewport(), plot.take_bottom(extra.y), model, model)) {
        model.jump(std::min(*cycle, model.explored().cycles));
    }
    probe_area("timeline", plot.at(0, 0), plot.at(1, 1),
               std::to_string(axis.viewport().cycles_per_column()));
    ui.workspace.timeline_start = static_cast<Cycle>(axis.viewport().first_cycle());
    {
        const Using small(Face::Small);
        canvas.label(corner, "Cycle", theme().muted, Canvas::kLeft);
    }
    if (const Cycle per_column = axis.viewport().cycles_per_column(); per_column > 1) {
        canvas.clicked(ruler, fmt::format("Zoomed out: each column shows one cycle in {}",
                                          with_commas(per_column)));
    }
    draw_ruler(canvas, axis.viewport(), ruler);
    label_rows(canvas, margin, slots, model.slot());
    for (unsigned slot = 0; slot < slots && model.subject() == Subject::Pipeline; ++slot) {
        canvas.fill(margin.row(slot, slots, 1).take_left(5), warp_colour(slot));
    }
    if (const auto click = draw_warps(canvas, axis.viewport(), plot, model, slots, model)) {
        model.select_slot(click->first);
        model.jump(std::min(click->second, model.explored().cycles));
    }
    if (model.slot() < slots) {
        canvas.frame(plot.row(model.slot(), slots).inset(0, -0.5F), theme().highlight, 0, 1);
    }
}

}  // namespace

Panel timeline_panel() {
    const auto axis = std::make_shared<TimeAxis>("", TimeAxis::Reach::Launch);
    return {"timeline",           "Timeline",
            Panel::Needs::Timing, [axis](const Ui& ui) { draw_timeline_panel(ui, *axis); },
            Subject::Warps,       [axis](const Ui& ui) { draw_controls(ui, *axis); }};
}

}  // namespace warpscope::gui
