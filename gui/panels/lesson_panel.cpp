// The list of lessons, and the open one: its text, a prediction, and what the runs say.
#include <fmt/core.h>

#include "model/lesson_text.h"
#include "panels/panels.h"
#include "widgets/document.h"
#include "widgets/markdown.h"

namespace warpscope::gui {
namespace {

/// The built-in lessons and exercises are two lists. A course has one, in its own order.
std::vector<const Lesson*> list_with(const Workspace& workspace, bool is_exercise) {
    std::vector<const Lesson*> list;
    for (const Lesson& lesson : workspace.course().lessons) {
        if (!workspace.course().title.empty() || lesson.is_exercise() == is_exercise) {
            list.push_back(&lesson);
        }
    }
    return list;
}

void offer_course(const Ui& ui) {
    const char* help = "A folder of lessons and exercises";
    if (ui.platform.is_desktop()) {
        ask_for_path(ui, "Open a course…", "open_course", help,
                     "The path of its folder, then Enter");
    } else if (!ui.platform.embedded && next_button("Open a course…", "open_course", help)) {
        ui.platform.pick_course();
    }
}

void draw_list(const Ui& ui) {
    Workspace& workspace = ui.workspace;
    const std::string& title = workspace.course().title;
    if (title.empty()) {
        for (const bool exercises : {false, true}) {
            if (exercises) {
                ImGui::SameLine(0, 2);
            }
            if (tab(exercises ? "Exercises" : "Lessons",
                    exercises ? "list/exercises" : "list/lessons",
                    workspace.lists_exercises == exercises)) {
                workspace.lists_exercises = exercises;
            }
        }
        offer_course(ui);
        paragraph("lessons",
                  workspace.lists_exercises
                      ? "Each exercise asks for a kernel, tests it, and sets it a time to beat."
                      : "Each lesson asks for a prediction, and then runs the experiment.",
                  theme().muted);
    } else {
        heading(title, Face::Title);
    }
    const std::vector<const Lesson*> list = list_with(workspace, workspace.lists_exercises);
    const auto done =
        std::ranges::count_if(list, [&](const Lesson* each) { return workspace.has_done(*each); });
    meter("Done", static_cast<unsigned>(done), static_cast<unsigned>(list.size()),
          "Kept for your next visit");
    for (unsigned number = 1; const Lesson* lesson : list) {
        const bool is_done = workspace.has_done(*lesson);
        const char* kind = lesson->is_exercise() && !title.empty() ? "Exercise: " : "";
        if (option(fmt::format("{}.  {}{}{}", number++, kind, without_markup(lesson->title),
                               is_done ? " (done)" : ""),
                   "lesson/" + lesson->name, is_done)) {
            workspace.open_lesson(lesson->name);
        }
    }
    if (!title.empty() && !ui.platform.embedded) {
        const bool leaves = button("Built-in lessons", "close_course", "Leave this course");
        offer_course(ui);
        if (leaves) {
            workspace.close_course();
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
void draw_answer(const Ui& ui, const Lesson& lesson) {
    Workspace& workspace = ui.workspace;
    const std::vector<const Model*> runs = workspace.lesson_runs();
    if (runs.size() != lesson.runs.size()) {
        paragraph("lesson_changed",
                  "The runs are no longer this lesson's, so its answer may not be true of them.",
                  theme().warning, Role::Status);
        if (button("Bring back its runs", "restore_lesson",
                   "Yours stay, as far as there is room")) {
            workspace.complete_lesson();
        }
        return;
    }
    if (lesson.choices.empty()) {
        return draw_evidence(lesson, runs);
    }
    const bool right = workspace.prediction() == lesson.answer;
    const bool has_guessed = workspace.prediction() < lesson.choices.size();
    paragraph("lesson_verdict",
              right ? "That is right."
                    : fmt::format("{}The answer: {}.", has_guessed ? "Not quite. " : "",
                                  without_markup(as_read(lesson.choices[lesson.answer]))),
              right ? theme().good : theme().warning, Role::Status);
    draw_prose(ui, "lesson_explanation", as_read(lesson.explanation, runs));
    draw_evidence(lesson, runs);
}

void draw_lesson(const Ui& ui, const Lesson& lesson) {
    Workspace& workspace = ui.workspace;
    if (lesson.choices.empty()) {
        draw_prose(ui, "lesson_text", as_read(lesson.text, workspace.lesson_runs()));
        return draw_answer(ui, lesson);
    }
    draw_prose(ui, "lesson_text", as_read(lesson.text));
    ImGui::Spacing();
    heading(without_markup(as_read(lesson.question)));
    for (unsigned index = 0; index < lesson.choices.size(); ++index) {
        if (option(without_markup(as_read(lesson.choices[index])), fmt::format("choice/{}", index),
                   workspace.prediction() == index)) {
            workspace.predict(index);
            reveal("lesson_explanation");
        }
    }
    if (workspace.prediction()) {
        draw_answer(ui, lesson);
    } else {
        paragraph("lesson_prompt", "Choose one, and the rest of the experiment runs.",
                  theme().muted);
        if (button("Show the answer", "show_answer", "Run the experiment without a prediction")) {
            workspace.predict(static_cast<unsigned>(lesson.choices.size()));
            reveal("lesson_explanation");
        }
    }
}

/// Returns false if the lesson has been left.
bool draw_way_out(Workspace& workspace, const Lesson& lesson) {
    const std::vector<const Lesson*> list = list_with(workspace, lesson.is_exercise());
    const auto own = std::ranges::find(list, &lesson);
    const bool is_built_in = workspace.course().title.empty();
    const char* all =
        is_built_in ? (lesson.is_exercise() ? "All exercises" : "All lessons") : "Contents";
    if (button(all, "all_lessons",
               lesson.is_exercise() ? "Your work is kept" : "Leave this lesson")) {
        workspace.close_lesson();
        return false;
    }
    if (own == list.end()) {
        return true;
    }
    if (own + 1 != list.end() &&
        next_button(is_built_in && !lesson.is_exercise() ? "Next lesson" : "Next", "next_lesson",
                    without_markup(own[1]->title))) {
        workspace.open_lesson(own[1]->name);
        return false;
    }
    const std::string place = fmt::format("{} of {}", own - list.begin() + 1, list.size());
    same_line_if_room(width_of(place));
    paragraph("lesson_number", place, theme().muted);
    return true;
}

}  // namespace

void draw_prose(const Ui& ui, const std::string& name, std::string_view text) {
    const std::string link = markdown(name, text);
    if (is_web_link(link)) {
        ui.platform.open_link(link);
    } else if (!link.empty()) {
        ui.workspace.open_lesson(lesson_named_in(link));
    }
}

void draw_lesson_panel(const Ui& ui) {
    Workspace& workspace = ui.workspace;
    if (!workspace.course_problem().empty()) {
        paragraph("course_problem", "The course cannot be opened. " + workspace.course_problem(),
                  theme().error, Role::Alert);
    }
    const Lesson* lesson = workspace.lesson();
    if (lesson == nullptr) {
        return draw_list(ui);
    }
    workspace.lists_exercises = lesson->is_exercise();
    if (!ui.platform.has_one_lesson && !draw_way_out(workspace, *lesson)) {
        return;
    }
    if (const bool is_alone = ImGui::GetWindowWidth() > 0.8F * ImGui::GetIO().DisplaySize.x;
        is_alone && next_button(lesson->is_exercise() ? "Go to the code" : "Look at the run",
                                "lesson_view", "Lessons brings you back")) {
        workspace.show(workspace.awaits_prediction() && lesson->conceals_view ? "source"
                                                                              : lesson->view);
    }
    ImGui::BeginChild(lesson->name.c_str());
    heading(without_markup(lesson->title), Face::Title);
    lesson->is_exercise() ? draw_exercise(ui, *lesson) : draw_lesson(ui, *lesson);
    ImGui::EndChild();
}

}  // namespace warpscope::gui
