#include "app/notices.h"

#include <fmt/core.h>

#include "model/forecast_words.h"
#include "reports/ratio.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

using CheckState = protocol::Checked::State;

/// A run shows its progress after the first, and offers quicker modes if it will pass the second.
constexpr double kLongSeconds = 1.5;
constexpr double kHugeSeconds = 20;

std::string located(const protocol::Problem& problem) {
    const SourceLocation& where = problem.where;
    return printable(where.line == 0 ? problem.message
                                     : fmt::format("{}:{}: {}", file_name(where.file), where.line,
                                                   problem.message));
}

bool shows_progress(const Model& model) {
    return model.error().empty() && !model.run_ended() && model.explored().seconds > kLongSeconds;
}

/// A fault that only the checks' run met depends on the order of the warps, and so is news too.
bool shows_finding(const Model& model) {
    const protocol::Checked& checked = model.checked();
    return checked.state == CheckState::Found
               ? checked.message != model.error()
               : !checked.problem.message.empty() && model.error().empty();
}

void draw_finding(const Ui& ui) {
    Model& model = ui.model();
    const protocol::Checked& checked = model.checked();
    line_button(ui, "check_line", checked.problem.where);
    ImGui::AlignTextToFramePadding();
    heading(checked.state == CheckState::Found
                ? "The checks found a fault, so a real GPU may give other results"
                : "The checks ran the warps in another order, and met a fault");
    const Using mono(Face::Mono);
    paragraph("check_finding", checked.message, 0, Role::Alert);
}

std::string warnings_of(const Model& model) {
    std::string lines;
    for (const protocol::Problem& problem : model.explored().problems) {
        if (problem.level == Severity::Warning) {
            lines += (lines.empty() ? "Warning: " : "\nWarning: ") + located(problem);
        }
    }
    return lines;
}

void draw_looping(const Ui& ui) {
    const protocol::Explored& explored = ui.model().explored();
    line_button(ui, "looping_line", explored.looping.where);
    ImGui::AlignTextToFramePadding();
    // Until the run is cancelled its seconds keep changing, and should not be read out each time.
    paragraph("looping", (explored.cancelled ? "Cancelled at " : "") + located(explored.looping),
              theme().warning, explored.cancelled ? Role::Status : Role::Text);
}

void offer_quicker_modes(Model& model) {
    const bool sample =
        !model.setup().program.sample &&
        next_button("This is a huge run: sample it", "go_sampled",
                    "Every value is computed, and the time is estimated from some of the blocks");
    const bool functional =
        next_button("Use functional mode", "go_functional",
                    "Values and instruction counts, with no timing. It is much faster");
    if (sample || functional) {
        protocol::Load setup = model.setup();
        (sample ? setup.program.sample : setup.program.functional) = true;
        model.load(std::move(setup));
    }
}

void draw_progress(Model& model) {
    const protocol::Explored& explored = model.explored();
    // The blocks of different kernels may be far from alike.
    const std::optional<double> of_time = share_of_time(model);
    const double done = of_time.value_or(explored.fraction);
    const std::string words =
        fmt::format("Cycle {}, {}{} of {}{}", with_commas(explored.cycles), of_time ? "about " : "",
                    percent(done), of_time ? "the time" : "blocks",
                    model.loaded() && model.loaded()->has_main ? " so far" : "");
    ImGui::ProgressBar(static_cast<float>(done),
                       {std::min(ems(24), ImGui::GetContentRegionAvail().x), 0}, "");
    const ImVec2 at = ImGui::GetItemRectMin();
    ImGui::GetWindowDrawList()->AddText({at.x + 8, at.y + ImGui::GetStyle().FramePadding.y},
                                        theme().text, words.c_str());
    probe("progress", words, {Role::Text});
    if (next_button("Cancel", "cancel", "Stop simulating. The cycles so far can still be played")) {
        model.cancel();
    }
    // Until a block has ended, if only in a trial, a huge run cannot be told from an endless one.
    const double share = done > 0 ? done : model.forecast().launch.share_done;
    const bool huge =
        explored.seconds > kHugeSeconds || (share > 0 && explored.seconds > kHugeSeconds * share);
    if (huge && explored.looping.message.empty() && !model.setup().program.functional) {
        offer_quicker_modes(model);
    }
    if (const std::string brief = forecast_words(model).brief; !brief.empty()) {
        const std::string estimate = "First estimate: " + brief + ".";
        same_line_if_room(width_of(estimate));
        paragraph("progress/forecast", estimate, theme().highlight);
    }
}

/// A band that scrolls if it would take much of the window.
void draw_band(const char* name, ImU32 colour, const std::function<void()>& body) {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour);
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, ImGui::GetIO().DisplaySize.y / 5});
    if (ImGui::BeginChild(name, {0, 0},
                          ImGuiChildFlags_AlwaysUseWindowPadding | ImGuiChildFlags_AutoResizeY |
                              ImGuiChildFlags_AlwaysAutoResize)) {
        body();
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
}

bool draw_check_details(Model& model) {
    const protocol::Checked& checked = model.checked();
    paragraph(
        "check_details",
        "When a run has ended, it is made again in the background, and checked for races, "
        "uninitialised reads and barriers in divergent code. The checks stop at the first fault." +
            (checked.message.empty() ? "" : "\n\n" + checked.message));
    const bool stops =
        checked.state == CheckState::Running && button("Cancel", "cancel_checks", "");
    if (stops) {
        model.cancel();
    }
    return stops;
}

}  // namespace

void line_button(const Ui& ui, const std::string& name, const SourceLocation& where) {
    if (where.line == 0) {
        return;
    }
    if (button(fmt::format("Line {}", where.line), name, "Show it in the editor")) {
        ui.workspace.select_line({where.file, where.line}, true);
        ui.workspace.show("source");
    }
    ImGui::SameLine();
}

bool Notices::shows_warnings(const Model& model) const {
    const std::string warnings = warnings_of(model);
    return !warnings.empty() && warnings != dismissed_;
}

void Notices::draw_warnings(const Ui& ui) {
    const std::string warnings = warnings_of(ui.model());
    if (button("Dismiss", "dismiss_warnings", "They stay in the Setup panel")) {
        dismissed_ = warnings;
    }
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    paragraph("warnings", warnings, theme().warning, Role::Status);
}

void Notices::draw(const Ui& ui) {
    Model& model = ui.model();
    if (shows_finding(model)) {
        draw_band("finding", theme().error_background, [&] { draw_finding(ui); });
    }
    if (shows_warnings(model)) {
        draw_band("warnings", theme().panel, [&] { draw_warnings(ui); });
    }
    if (!model.explored().looping.message.empty()) {
        draw_looping(ui);
    }
    if (shows_progress(model)) {
        draw_progress(model);
    }
}

void draw_check_status(const Ui& ui) {
    constexpr std::array<const char*, 5> kWords = {"Checks: to come", "Checks: running",
                                                   "Checks: no fault", "Checks: a fault",
                                                   "Checks: cut short"};
    Model& model = ui.model();
    const CheckState state = model.checked().state;
    const std::array<ImU32, 5> colours = {theme().muted, theme().text, theme().good,
                                          theme().warning, theme().warning};
    const auto index = static_cast<std::size_t>(state);
    const bool was_refused = !model.loaded() && !model.error().empty();
    menu(was_refused ? "Checks: not run" : kWords[index], "checks",
         "For races, uninitialised reads and barriers in divergent code",
         [&] { return draw_check_details(model); },
         {button_width(kWords.back()), colours[index], false});
}

}  // namespace warpscope::gui
