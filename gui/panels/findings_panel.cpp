// What held the run back: the line, the evidence, the gain, and what to try.
#include <fmt/core.h>

#include "model/forecast_words.h"
#include "model/marks.h"
#include "panels/panels.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

/// `name` tells its widgets from those of the others.
void draw_finding(const Ui& ui, const Finding& finding, const std::string& name,
                  bool names_kernel) {
    Workspace& workspace = ui.workspace;
    ImGui::AlignTextToFramePadding();
    heading(finding.title());
    const bool is_here = file_name(finding.file) == file_name(ui.model().source().name);
    if (next_button(
            is_here ? fmt::format("Line {}", finding.line)
                    : printable(fmt::format("{}:{}", file_name(finding.file), finding.line)),
            "finding_line/" + name, fmt::format("Show it in {}", file_name(finding.file)))) {
        workspace.select_line({finding.file, finding.line}, true);
        workspace.show("source");
    }
    if (const std::string gain = gain_in_words(finding, ui.model()); !gain.empty()) {
        const Using bold(Face::Bold);
        same_line_if_room(width_of(gain));
        paragraph("gain/" + name, gain, theme().warning);
    }
    if (names_kernel && !finding.kernel.empty()) {
        paragraph("kernel/" + name, "In " + short_name(finding.kernel), theme().muted);
    }
    paragraph("evidence/" + name, finding.evidence());
    paragraph("advice/" + name, finding.advice(), theme().good);

    // The ideal run would have the edit, and the real one would not.
    const bool has_ideal = !finding.what_if.is_none();
    if (has_ideal) {
        ImGui::BeginDisabled(ui.model().edited() || !workspace.has_room_for_ideal());
        if (button("Play without it", "ideal/" + name,
                   "Play this run beside one with that cost taken away")) {
            workspace.play_beside_ideal(finding);
        }
        ImGui::EndDisabled();
    }
    if (finding.lesson.empty()) {
        return;
    }
    const std::string help =
        "Open the lesson on " + finding.lesson + ". Your files stay in the list of kernels";
    if (has_ideal ? next_button("Lesson", "finding_lesson/" + name, help)
                  : button("Lesson", "finding_lesson/" + name, help)) {
        workspace.open_lesson(finding.lesson);
    }
}

void draw_forecast(const ForecastWords& words) {
    {
        const Using bold(Face::Bold);
        paragraph("forecast", words.title, theme().highlight, Role::Status);
    }
    paragraph("forecast/time", words.time);
    paragraph("forecast/basis", words.basis, theme().muted);
    ImGui::Separator();
}

const char* why_no_findings(const Model& model) {
    if (model.explored().cancelled) {
        return "The run was cancelled before it had any findings.";
    }
    if (model.explored().status == RunStatus::Faulted) {
        return "The run stopped at a fault, so it has no findings.";
    }
    return model.run_ended() && std::ranges::count(model.history().spans, StreamSpan::Kind::Launch,
                                                   &StreamSpan::kind) == 0
               ? "The program launched no kernel."
               : "There are no findings yet.";
}

void draw_experiments(const Verdict& verdict) {
    if (verdict.experiments_left != 0) {
        paragraph(
            "experiments",
            fmt::format("Measuring: {} to go.", counted(verdict.experiments_left, "experiment")),
            theme().muted);
    } else if (!verdict.hardware.empty()) {
        ImGui::Separator();
        heading("With other hardware");
        for (const HardwareGain& gain : verdict.hardware) {
            paragraph("hardware/" + gain.part, gain.label + ": " + gain.outcome() + ".");
        }
    }
}

}  // namespace

void draw_findings_panel(const Ui& ui) {
    Model& model = ui.model();
    if (!model.setup().what_if.is_none()) {
        return paragraph(
            "finding",
            "This run is ideal: one of its costs is taken away. The real run has the findings.",
            theme().muted);
    }
    model.explain();
    // Copies, since a button may start another run.
    const std::vector<Finding> findings = model.findings();
    const Verdict verdict = model.verdict().value_or(Verdict());
    const bool is_forecast = !model.forecast().is_empty();
    if (is_forecast) {
        draw_forecast(forecast_words(model));
    }
    if (findings.empty() && is_forecast) {
        paragraph("finding", "Nothing stands out so far.", theme().muted);
    } else if (findings.empty()) {
        const bool finished = !model.view().whole.rows.empty();
        const char* nothing = model.is_exercise
                                  ? "Nothing stands out that the exercise lets you change."
                                  : "Nothing stands out.";
        paragraph("finding", finished ? nothing : why_no_findings(model), theme().muted);
    }
    const std::string& projected = model.forecast().launch.kernel;
    const std::string title = projected.empty() ? model.view().whole.title : projected + " ";
    const bool has_kernels = std::ranges::any_of(findings, [&](const Finding& finding) {
        return !finding.kernel.empty() && !title.starts_with(short_name(finding.kernel) + " ");
    });
    std::map<std::string, unsigned> seen;
    for (const Finding& finding : findings) {
        if (&finding != findings.data()) {
            ImGui::Separator();
        }
        const unsigned earlier = seen[finding.rule]++;
        draw_finding(ui, finding,
                     earlier == 0 ? finding.rule : fmt::format("{}/{}", finding.rule, earlier),
                     has_kernels);
    }
    draw_experiments(verdict);
}

}  // namespace warpscope::gui
