// The open exercise: its text, how the last run did on each test and budget, and the best time.
#include <fmt/core.h>

#include "panels/panels.h"
#include "support/paths.h"

namespace warpscope::gui {
namespace {

using State = Grade::State;

std::pair<std::string, ImU32> verdict_of(const Grade& grade) {
    if (!grade.has_ended()) {
        return {"Testing…", theme().muted};
    }
    if (grade.has_passed()) {
        return {fmt::format("Passed, in {}.", counted(grade.cycles, "cycle")), theme().good};
    }
    if (grade.is_right()) {
        return {fmt::format("Right, but over budget, in {}.", counted(grade.cycles, "cycle")),
                theme().warning};
    }
    const auto tests = std::ranges::count(grade.items, false, &Grade::Item::is_budget);
    const auto passed = std::ranges::count(grade.items, State::Passed, &Grade::Item::state);
    return {fmt::format("{} of {} passed.", passed, counted(tests, "test")), theme().error};
}

/// Files have the names that the student sees, without the course's folders.
std::string as_seen(std::string message, const Lesson& exercise) {
    return replaced(std::move(message), path_beside(exercise.path, ""), "");
}

void draw_advice(const Ui& ui, const Grade::Item& item) {
    for (const Finding& finding : item.findings) {
        paragraph("exercise_finding", finding.message);
        if (finding.line != 0 && button(fmt::format("Line {}", finding.line), "exercise_line",
                                        "Show it in the source")) {
            ui.workspace.select_line({finding.file, finding.line}, true);
        }
    }
    if (!item.remark.empty()) {
        paragraph("exercise_remark", item.remark, theme().warning);
    }
    if (!item.hint.empty()) {
        menu("Hint", "exercise_hint", "From the exercise's author", [&] {
            paragraph("hint", item.hint);
            return false;
        });
    }
}

void draw_item(const Ui& ui, const Lesson& exercise, const Grade::Item& item, bool repeats) {
    const bool is_open = item.state == State::Waiting || item.cause == "unmeasured";
    const char* word = is_open ? "…" : (item.state == State::Passed ? "Pass" : "Fail");
    const std::string name = "test/" + item.name;
    const float left = ImGui::GetCursorPosX();
    text(word,
         is_open ? theme().muted : (item.state == State::Passed ? theme().good : theme().error));
    probe(name, word, {Role::Text, item.name});
    ImGui::SameLine(left + ems(2.6F));
    ImGui::BeginGroup();
    {
        const Using bold(Face::Bold);
        wrapped_text(item.name);
    }
    if (!item.message.empty() && !repeats) {
        paragraph(name + "/message", as_seen(item.message, exercise),
                  is_open || item.state == State::Passed ? theme().muted : 0);
    }
    draw_advice(ui, item);
    const auto test = std::ranges::find(exercise.tests, item.name, &Lesson::Run::label);
    if (test != exercise.tests.end() && item.state == State::Failed && !repeats &&
        test->input != ui.model().setup().input &&
        button("Run this test", name + "/show", "See it in the other panels")) {
        ui.workspace.show_test(*test, std::string(ui.workspace.exercise_source()));
    }
    ImGui::EndGroup();
}

/// Whichever is chosen, the source that it replaces joins the list.
void offer_versions(const Ui& ui, const Lesson& exercise, const Homework::Work& work) {
    menu("Versions…", "exercise_versions", "Go back to another source", [&] {
        std::optional<std::string> chosen;
        if (work.best_cycles != 0 && button("Your best", "version/best", "")) {
            chosen = work.best_source;
        }
        for (std::size_t index = 0; index < work.earlier.size(); ++index) {
            const std::string& source = work.earlier[index];
            if (button(fmt::format("Replaced {}: {}", index == 0 ? "last" : "before that",
                                   counted(std::ranges::count(trim(source), '\n') + 1, "line")),
                       fmt::format("version/{}", index), source.substr(0, 600))) {
                chosen = source;
            }
        }
        if (chosen) {
            ui.model().replace_file(exercise.starter, *chosen);
        }
        const bool restarts = button("Start again from the starter", "version/starter", "");
        if (restarts) {
            ui.workspace.restart_exercise();
        }
        return chosen || restarts;
    });
}

void draw_work(const Ui& ui, const Lesson& exercise) {
    Workspace& workspace = ui.workspace;
    if (!workspace.does_homework()) {
        paragraph("exercise_guest",
                  "This source came from a link or a project. Your own work on the exercise is "
                  "kept apart.",
                  theme().muted);
        if (button("Open your own work", "own_work", "")) {
            workspace.open_lesson(exercise.name);
        }
        return;
    }
    const Homework::Work* work = workspace.work_on(exercise);
    const bool has_best = work != nullptr && work->best_cycles != 0;
    if (has_best) {
        paragraph("exercise_best",
                  fmt::format("Your best: {}.", counted(work->best_cycles, "cycle")));
    }
    if (button(ui.platform.is_desktop() ? "Save a copy" : "Download", "exercise_download",
               "The source, as a file to hand in")) {
        ui.platform.said =
            ui.platform.save(std::string(file_name(exercise.starter)), workspace.exercise_source());
    }
    if (work != nullptr) {
        offer_versions(ui, exercise, *work);
    }
}

}  // namespace

void draw_exercise(const Ui& ui, const Lesson& exercise) {
    const Homework& homework = ui.workspace.homework();
    const bool is_stale = homework.graded_source != ui.workspace.exercise_source();
    const bool is_begun = homework.graded_source != exercise.starter_text;
    const auto [verdict, colour] =
        !homework.problem.empty()
            ? std::pair("It could not be graded. " + as_seen(homework.problem, exercise),
                        theme().error)
            : (is_stale || !is_begun
                   ? std::pair<std::string, ImU32>(is_stale ? "Press Run to test your changes."
                                                            : "Write the kernel, and press Run.",
                                                   theme().muted)
                   : verdict_of(homework.grade));
    paragraph("exercise_verdict", verdict, colour, Role::Status);
    // The results come first once there is work of the student's, since they change with each run.
    if (!is_begun) {
        draw_prose(ui, "lesson_text", exercise.text);
    }
    ImGui::Separator();
    const std::vector<Grade::Item>& items = homework.grade.items;
    for (std::size_t index = 0; index < items.size(); ++index) {
        const bool repeats = index != 0 && items[index].cause == "compile" &&
                             items[index].message == items[index - 1].message;
        draw_item(ui, exercise, items[index], repeats);
    }
    const Lesson::Run& test = exercise.tests[exercise.shown_test];
    if (const protocol::Load& setup = ui.model().setup(); setup.gpu != test.gpu) {
        paragraph("exercise_gpu",
                  fmt::format("The tests run on {}, whichever GPU the other panels show.",
                              file_name(test.gpu)),
                  theme().muted);
    } else if (setup.input != test.input &&
               button("Run the timed test", "timed_test", "See it in the other panels")) {
        ui.workspace.show_test(test, std::string(ui.workspace.exercise_source()));
    }
    ImGui::Separator();
    draw_work(ui, exercise);
    if (is_begun) {
        ImGui::Separator();
        draw_prose(ui, "lesson_text", exercise.text);
    }
}

}  // namespace warpscope::gui
