// What the program printed, and what a run with no main left in the buffers that it wrote.
#include <fmt/core.h>

#include "panels/panels.h"
#include "reports/ratio.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

/// From dark blue through green to yellow, rising in lightness.
ImU32 shade(double fraction) {
    constexpr std::array<std::array<double, 3>, 4> kStops = {
        {{30, 20, 90}, {30, 110, 150}, {70, 190, 110}, {250, 230, 60}}};
    const double along = std::clamp(fraction, 0.0, 1.0) * (kStops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(along), kStops.size() - 2);
    const auto channel = [&](std::size_t index) {
        return static_cast<unsigned>(std::lerp(kStops[stop][index], kStops[stop + 1][index],
                                               along - static_cast<double>(stop)));
    };
    return IM_COL32(channel(0), channel(1), channel(2), 255);
}

void draw_picture(const Output& output, float side) {
    const Output::Picture& picture = output.picture;
    const auto aspect =
        static_cast<float>(std::clamp(ratio(output.columns, output.rows), 0.25, 4.0));
    const ImVec2 size = {side * std::min(aspect, 1.0F), side / std::max(aspect, 1.0F)};
    ImGui::BeginChild("picture", size);
    const Canvas canvas("output/picture", size.y,
                        fmt::format("A picture of {}: {} of {}.", output.buffer,
                                    counted(output.rows, "row"), with_commas(output.columns)));
    for (std::size_t index = 0; index < picture.values.size(); ++index) {
        const double value = picture.values[index];
        const Box cell = canvas.box().cell(index, picture.width, picture.height, 0);
        // Its neighbours cover the excess, which keeps rounding from opening a seam.
        canvas.fill({cell.x, cell.y, cell.width + 1, cell.height + 1},
                    std::isfinite(value)
                        ? shade(ratio(value - output.least, output.most - output.least))
                        : ImU32{kVermilion});
        if (canvas.hovers(cell)) {
            show_tooltip(fmt::format(
                "Row {}, column {}: {:.6g}", index / picture.width * output.rows / picture.height,
                index % picture.width * output.columns / picture.width, value));
        }
    }
    ImGui::EndChild();
}

std::string summary_of(const Output& output, bool knows_changes) {
    const std::string elements = fmt::format("{} elements of {}", with_commas(output.elements),
                                             output.type == "x32" ? "no known type" : output.type);
    return (knows_changes ? fmt::format("{} of its {} differ from the start.",
                                        with_commas(output.changed), elements)
                          : fmt::format("It ends with {}.", elements)) +
           (output.least <= output.most
                ? fmt::format(" Values run from {:.6g}{} to {:.6g}{}.", output.least,
                              output.columns != 0 ? " (dark)" : "", output.most,
                              output.columns != 0 ? " (light)" : "")
                : "") +
           (output.not_finite == 0
                ? ""
                : fmt::format(" Infinite or NaN: {}.", with_commas(output.not_finite)));
}

void draw_choices(const Output& output, OutputRequest& wanted) {
    std::vector<Choice> buffers;
    buffers.reserve(output.buffers.size());
    for (const std::string& name : output.buffers) {
        buffers.push_back({name, ""});
    }
    if (const auto buffer = choose("Buffer", "output/buffer", output.buffer, buffers, ems(5))) {
        wanted = {*buffer};
    }
    same_line_if_room(ems(10));
    ImGui::AlignTextToFramePadding();
    text("Row length", theme().muted);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(ems(4.5F));
    if (const auto typed = edit_text("output/columns", "Row length",
                                     output.columns == 0 ? "" : std::to_string(output.columns))) {
        wanted = {output.buffer, parse_integer<std::uint32_t>(trim(*typed)).value_or(0)};
    }
    tooltip("With a row length, the buffer is also shown as a picture");
}

void draw_buffer(const Model& model, const Output& output, OutputRequest& wanted) {
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const bool is_beside = room.x > ems(30);
    if (!output.picture.values.empty()) {
        draw_picture(output, is_beside ? std::clamp(room.y, ems(6), 0.4F * room.x) : 0.6F * room.x);
        if (is_beside) {
            ImGui::SameLine(0, ems(1));
        }
    }
    ImGui::BeginChild("values", {0, Canvas::remaining(ems(8))});
    draw_choices(output, wanted);
    paragraph("output", summary_of(output, !model.setup().program.functional), theme().muted);
    draw_elements("output/value", output.bytes, output.first, output.type, 0);
    ImGui::EndChild();
}

class OutputPanel {
public:
    void operator()(const Ui& ui) {
        Model& model = ui.model();
        const std::string& printed = model.explored().printed;
        if (!printed.empty()) {
            const Using mono(Face::Mono);
            paragraph("printed", printed);
        }
        const bool has_main = model.loaded() && model.loaded()->has_main;
        if (!model.run_ended() || has_main) {
            if (printed.empty()) {
                paragraph("output", model.run_ended() ? "The program printed nothing." : "Running…",
                          theme().muted);
            }
            return;
        }
        if (std::exchange(input_, model.input_as_edited()) != model.input_as_edited()) {
            wanted_ = {};
        }
        if (const std::optional<Output>& output = model.output(wanted_); !output) {
            paragraph("output", "Reading the buffers…", theme().muted);
        } else if (output->buffers.empty()) {
            paragraph("output", "The run has no buffers.", theme().muted);
        } else {
            draw_buffer(model, *output, wanted_);
        }
    }

private:
    OutputRequest wanted_;
    std::string input_;
};

}  // namespace

Draw output_panel() {
    return OutputPanel();
}

}  // namespace warpscope::gui
