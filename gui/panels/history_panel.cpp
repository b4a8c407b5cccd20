// Each run of the program: its kernels' time, what it gained, what was changed, and the way back.
#include <fmt/core.h>

#include "panels/panels.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

constexpr std::size_t kMostDiffLines = 200;

std::string outcome_of(const Attempt& attempt) {
    // By Attempt::Outcome.
    constexpr std::array<const char*, 5> kWords = {"an edit, not yet run", "refused", "stopped",
                                                   "failed", "no kernel time"};
    return attempt.has_time()
               ? (attempt.is_estimate ? "about " : "") + format_time(attempt.microseconds)
               : kWords[static_cast<std::size_t>(attempt.outcome)];
}

void draw_changes(const Attempt& attempt) {
    for (const std::string& change : attempt.changes) {
        paragraph("history/change", change, theme().muted);
    }
    std::size_t shown = 0;
    for (const Attempt::FileDiff& file : attempt.diffs) {
        if (attempt.sources.size() > 1) {
            paragraph("history/file", file.name, theme().muted);
        }
        const Using mono(Face::Mono);
        for (const DiffLine& line : file.lines) {
            if (++shown <= kMostDiffLines) {
                paragraph(fmt::format("history/diff/{}", shown),
                          printable(fmt::format("{}{:>3} {}", line.is_added ? '+' : '-', line.line,
                                                trim(line.text))),
                          line.is_added ? theme().good : theme().error);
            }
        }
    }
    if (shown > kMostDiffLines) {
        paragraph("history/more", fmt::format("And {} more.", with_commas(shown - kMostDiffLines)),
                  theme().muted);
    }
}

class HistoryPanel {
public:
    void operator()(const Ui& ui) {
        Workspace& workspace = ui.workspace;
        const Model& model = workspace.model();
        const std::vector<const Attempt*> attempts = workspace.run_history().of(model);
        if (!attempts.empty() &&
            std::exchange(latest_, attempts.back()->number) != attempts.back()->number) {
            // A long one would push the earlier runs out of sight.
            const Attempt& newest = *attempts.back();
            const bool is_short = newest.diffs.size() <= 1 &&
                                  (newest.diffs.empty() || newest.diffs[0].lines.size() <= 2);
            opened_ = is_short && ImGui::GetWindowHeight() > ems(8.5F) ? latest_ : 0;
        }
        std::optional<std::pair<const Attempt*, bool>> asked;  // And whether to compare.
        for (std::size_t index = attempts.size(); index-- > 0;) {
            const Attempt& attempt = *attempts[index];
            const bool is_current = RunHistory::is_current(attempt, model);
            draw_line(attempt, workspace.run_history().gain_of(attempt), is_current);
            if (const std::optional<bool> compares = draw_buttons(workspace, attempt, is_current)) {
                asked.emplace(&attempt, *compares);
            }
            if (opened_ == attempt.number) {
                draw_changes(attempt);
            }
        }
        if (attempts.size() < 2) {
            paragraph("history",
                      "Each Run joins this list with its kernels' time. Change something, and see "
                      "what it gains.",
                      theme().muted);
        }
        if (asked && asked->second) {
            workspace.compare_with(*asked->first);
        } else if (asked) {
            workspace.go_back_to(*asked->first);
        }
    }

private:
    static void draw_line(const Attempt& attempt, const Gain& gain, bool is_current) {
        const std::string name = fmt::format("history/{}", attempt.number);
        ImGui::AlignTextToFramePadding();
        {
            const Using bold(Face::Bold);
            paragraph(name, fmt::format("Run {}: {}", attempt.number, outcome_of(attempt)),
                      is_current ? theme().highlight : 0);
        }
        tooltip(attempt.has_time()
                    ? fmt::format("Kernels ran for {} on {}. Copies are left out.",
                                  counted(attempt.kernel_cycles, "cycle"), attempt.setup.gpu)
                    : "");
        if (!gain.words.empty()) {
            same_line_if_room(width_of(gain.words));
            const ImU32 changed = gain.speedup > 1 ? theme().good : theme().error;
            paragraph(name + "/gain", gain.words,
                      gain.speedup == 1 || attempt.has_fault ? theme().muted : changed);
        }
        if (attempt.has_fault) {
            const std::string fault = "the checks found a fault";
            same_line_if_room(width_of(fault));
            paragraph(name + "/fault", fault, theme().error);
        }
    }

    std::optional<bool> draw_buttons(const Workspace& workspace, const Attempt& attempt,
                                     bool is_current) {
        const std::string name = fmt::format("history/{}/", attempt.number);
        if ((!attempt.changes.empty() || !attempt.diffs.empty()) &&
            next_button(opened_ == attempt.number ? "Hide" : "Diff", name + "diff",
                        "What was changed since the run that it was made from")) {
            opened_ = opened_ == attempt.number ? 0 : attempt.number;
        }
        if (is_current) {
            return std::nullopt;
        }
        const bool back =
            next_button("Go back", name + "back",
                        "Bring back its source and settings. Yours stay in this list");
        ImGui::BeginDisabled(workspace.runs().size() == Workspace::kMaxRuns);
        const bool compare = attempt.has_time() && next_button("Compare", name + "compare",
                                                               "Run it beside the present one");
        ImGui::EndDisabled();
        return back || compare ? std::optional(compare) : std::nullopt;
    }

    unsigned latest_ = 0;
    unsigned opened_ = 0;  ///< The run whose changes are shown.
};

}  // namespace

Draw history_panel() {
    return HistoryPanel();
}

}  // namespace warpscope::gui
