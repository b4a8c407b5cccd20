// Launches and copies in their streams, against time.
#include <fmt/core.h>

#include "panels/panels.h"
#include "support/text.h"
#include "widgets/timeline.h"

namespace warpscope::gui {
namespace {

/// By StreamSpan::Kind.
const std::vector<Key> kKinds = {
    {kBlue, "Kernel"}, {kOrange, "Copy to the device"}, {kGreen, "Copy to the host"}};

void draw_streams_panel(const Ui& ui, TimeAxis& axis) {
    Model& model = ui.model();
    const std::vector<StreamSpan>& spans = model.history().spans;
    std::map<std::uint32_t, std::size_t> rows;
    for (const StreamSpan& span : spans) {
        rows.emplace(span.stream, 0);
    }
    for (std::size_t index = 0; auto& row : rows) {
        row.second = index++;
    }
    const std::string summary =
        fmt::format("{} in {}",
                    spans.size() >= History::kMaxSpans ? "The first launches and copies"
                                                       : counted(spans.size(), "command"),
                    counted(rows.size(), "stream"));
    ImGui::AlignTextToFramePadding();
    text(summary, theme().muted);
    axis.draw_buttons(model);
    legend(kKinds);
    const auto count = static_cast<float>(rows.size());
    const Canvas canvas(
        "streams", std::min(Canvas::remaining(ems(1 + count)), ems(1 + 2.6F * count)), summary);
    Box plot = canvas.box();
    Box margin = plot.take_left(ems(4));
    const Using small(Face::Small);
    canvas.label(margin.take_top(ems(1)), "Cycle", theme().muted, Canvas::kLeft);
    const Box ruler = plot.take_top(ems(1));
    axis.update(model, canvas, plot);
    draw_ruler(canvas, axis.viewport(), ruler);
    for (const auto& [stream, row] : rows) {
        canvas.clipped_label(margin.row(row, rows.size(), 3), fmt::format("Stream {}", stream),
                             theme().muted);
        canvas.fill(plot.row(row, rows.size(), 3), theme().background);
    }
    const auto x_at = [&](Cycle cycle) {
        return std::clamp(x_of(axis.viewport(), plot, cycle), plot.x, plot.right());
    };
    for (const StreamSpan& span : spans) {
        const Key& kind = kKinds[static_cast<std::size_t>(span.kind)];
        Box box = plot.row(rows[span.stream], rows.size(), 3);
        box.x = x_at(span.start);
        box.width = std::max(x_at(span.start + span.cycles) - box.x - 1,
                             box.x > plot.x && box.x < plot.right() ? 1.0F : 0.0F);
        canvas.fill(box, kind.colour, 2);
        canvas.label(box.inset(2, 0), span.name, ink_on(kind.colour));
        if (canvas.hovers(box)) {
            show_tooltip(fmt::format("{}: {}\n{} from cycle {}{}", kind.label, span.name,
                                     counted(span.cycles, "cycle"), with_commas(span.start),
                                     span.is_under_way ? " so far" : ""));
        }
    }
    canvas.fill({x_at(model.cursor()), plot.y, 2, plot.height}, theme().highlight);
    if (canvas.clicked(plot)) {
        model.jump(static_cast<Cycle>(axis.viewport().cycle_at(ImGui::GetMousePos().x - plot.x)));
    }
}

}  // namespace

Draw streams_panel() {
    return [axis = TimeAxis("streams/", TimeAxis::Reach::Run)](const Ui& ui) mutable {
        draw_streams_panel(ui, axis);
    };
}

}  // namespace warpscope::gui
