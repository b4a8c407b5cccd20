// The list of lessons, and the open one: its text, a prediction, and what the runs say.
#include <fmt/core.h>

#include "model/lesson_text.h"
#include "panels/panels.h"

namespace warpscope::gui {
namespace {

void draw_list(Workspace& workspace) {
    const std::vector<Lesson>& all = workspace.catalogue().lessons;
    const auto done = static_cast<unsigned>(
        std::ranges::count_if(all, [&](const Lesson& each) { return workspace.has_done(each); }));
    paragraph("lessons", "Each lesson asks for a prediction, and then runs the experiment.",
              theme().muted);
    meter("Done", done, static_cast<unsigned>(all.size()), "Kept for your next visit");
    for (unsigned number = 1; const Lesson& lesson : all) {
        const bool is_done = workspace.has_done(lesson);
        if (option(fmt::format("{}.  {}{}", number++, lesson.title, is_done ? " (done)" : ""),
                   "lesson/" + lesson.name, is_done)) {
            workspace.open_lesson(lesson.name);
        }
    }
}

void draw_evidence(const Lesson& lesson, const std::vector<const Model*>& runs) {
    for (const std::string& figure : lesson.figures) {
        heading(figure);
        for (std::size_t index = 0; index < runs.size(); ++index) {
            const std::string& label = lesson.runs[index].label;
            const std::optional<SummaryRow> row = figure_of(*runs[index], figure);
            const std::string value = row ? row->value : (runs[index]->run_ended() ? "-" : "…");
            text(label, theme().muted);
            same_line_if_room(width_of(value));
            right_aligned_text(value);
            probe(fmt::format("outcome/{}/{}", figure, index), value, {Role::Text, label});
        }
    }
}

/// It is true of the lesson's own runs, and so is shown beside no others.
void draw_answer(Workspace& workspace, const Lesson& lesson) {
    const std::vector<const Model*> runs = workspace.lesson_runs();
    if (runs.empty()) {
        paragraph("lesson_changed",
                  "The runs are no longer this lesson's, so its answer may not be true of them.",
                  theme().warning, Role::Status);
        if (button("Bring back its runs", "restore_lesson",
                   "Yours stay, as far as there is room")) {
            workspace.complete_lesson();
        }
        return;
    }
    const bool right = workspace.prediction() == lesson.answer;
    const bool has_guessed = workspace.prediction() < lesson.choices.size();
    paragraph("lesson_verdict",
              right ? "That is right."
                    : fmt::format("{}The answer: {}.", has_guessed ? "Not quite. " : "",
                                  as_read(lesson.choices[lesson.answer])),
              right ? theme().good : theme().warning, Role::Status);
    paragraph("lesson_explanation", as_read(lesson.explanation, runs));
    draw_evidence(lesson, runs);
}

void draw_lesson(Workspace& workspace, const Lesson& lesson) {
    heading(lesson.title, Face::Title);
    paragraph("lesson_text", as_read(lesson.text));
    ImGui::Spacing();
    heading(as_read(lesson.question));
    for (unsigned index = 0; index < lesson.choices.size(); ++index) {
        if (option(as_read(lesson.choices[index]), fmt::format("choice/{}", index),
                   workspace.prediction() == index)) {
            workspace.predict(index);
            reveal("lesson_explanation");
        }
    }
    if (workspace.prediction()) {
        draw_answer(workspace, lesson);
    } else {
        paragraph("lesson_prompt", "Choose one, and the rest of the experiment runs.",
                  theme().muted);
        if (button("Show the answer", "show_answer", "Run the experiment without a prediction")) {
            workspace.predict(static_cast<unsigned>(lesson.choices.size()));
            reveal("lesson_explanation");
        }
    }
}

}  // namespace

void draw_lesson_panel(const Ui& ui) {
    Workspace& workspace = ui.workspace;
    const Lesson* lesson = workspace.lesson();
    if (lesson == nullptr) {
        return draw_list(workspace);
    }
    const std::vector<Lesson>& all = workspace.catalogue().lessons;
    if (button("All lessons", "all_lessons", "Leave this lesson")) {
        return workspace.close_lesson();
    }
    if (lesson != &all.back() && next_button("Next lesson", "next_lesson", lesson[1].title)) {
        return workspace.open_lesson(lesson[1].name);
    }
    const std::string place = fmt::format("{} of {}", lesson - all.data() + 1, all.size());
    same_line_if_room(width_of(place));
    paragraph("lesson_number", place, theme().muted);
    if (const bool is_alone = ImGui::GetWindowWidth() > 0.8F * ImGui::GetIO().DisplaySize.x;
        is_alone && next_button("Look at the run", "lesson_view", "Lessons brings you back")) {
        workspace.show(workspace.awaits_prediction() && lesson->conceals_view ? "source"
                                                                              : lesson->view);
    }
    ImGui::BeginChild(lesson->name.c_str());
    draw_lesson(workspace, *lesson);
    ImGui::EndChild();
}

}  // namespace warpscope::gui
