// Two to four runs under one cursor, and a table of their differences.
#include <fmt/core.h>

#include "model/narration.h"
#include "model/race.h"
#include "panels/panels.h"
#include "reports/ratio.h"
#include "support/text.h"
#include "widgets/timeline.h"

namespace warpscope::gui {
namespace {

/// One that no run has yet, if there is one.
std::string another_scheduler(const Workspace& workspace) {
    for (const Choice& choice : workspace.catalogue().schedulers) {
        const auto has_it = [&](const Workspace::Run& run) {
            return run.model.setup().scheduler == choice.name;
        };
        if (std::ranges::none_of(workspace.runs(), has_it)) {
            return choice.name;
        }
    }
    return workspace.model().setup().scheduler;
}

/// Round robin is the usual baseline. The user's own choice is always among them.
std::vector<std::string> racers(const Workspace& workspace) {
    std::vector<std::string> names = {"rr", "gto", "two-level", "adaptive"};
    if (const std::string& own = workspace.model().setup().scheduler;
        std::ranges::count(names, own) == 0) {
        names[2] = own;
    }
    return names;
}

void draw_buttons(Workspace& workspace) {
    if (const std::vector<std::string> names = racers(workspace);
        button("Race the schedulers", "start_race",
               fmt::format("Runs this kernel under {}, in place of the runs there are",
                           listed(names)))) {
        workspace.race(names);
    }
    ImGui::BeginDisabled(workspace.runs().size() == Workspace::kMaxRuns);
    if (next_button("Add a scheduler", "add_scheduler", "The same run under another scheduler")) {
        workspace.add_run(another_scheduler(workspace));
    }
    if (next_button("Add a copy", "add_run",
                    "A copy of the chosen run. Then change its GPU, its settings or its source")) {
        workspace.add_run(workspace.model().setup().scheduler);
    }
    ImGui::EndDisabled();
    ImGui::BeginDisabled(workspace.runs().size() == 1);
    if (next_button("Remove", "remove_run",
                    "Remove the chosen run. Its edited files stay in the list of kernels")) {
        workspace.remove_run(workspace.focus());
    }
    ImGui::EndDisabled();
}

/// A new expression replaces the chosen run's, and otherwise gets a run of its own.
void draw_priority(const Ui& ui, std::string& expression) {
    Workspace& workspace = ui.workspace;
    constexpr const char* kHelp =
        "The ready warp with the highest value issues, and then the oldest. Use C's operators on:\n"
        "age: how many warps are younger\nlanes: its active lanes\npending: its memory "
        "instructions in flight\n"
        "waited: cycles for which it has been ready\nissued: times that it has been picked\n"
        "lines: cache lines in its last access\nload: 1 if it is about to load\nlast: 1 if it was "
        "picked last\nslot, cycle";
    ImGui::SetNextItemWidth(std::min(ems(20), ImGui::GetContentRegionAvail().x - ems(5)));
    const bool entered = live_text("priority", "Your own priority, as lanes - pending", expression);
    tooltip(kHelp);
    if (!(next_button("Race it", "race", kHelp) || entered) || trim(expression).empty()) {
        return;
    }
    protocol::Load setup = workspace.model().setup();
    const bool replaces = setup.scheduler.starts_with("priority:");
    setup.scheduler = "priority:" + std::string(trim(expression));
    if (replaces) {
        workspace.model().reload(std::move(setup));
    } else if (workspace.runs().size() == Workspace::kMaxRuns) {
        ui.platform.said = "There is room for four runs. Remove one, and race your priority again.";
    } else {
        workspace.add_run(setup.scheduler);
    }
}

std::string progress_of(const Model& model, Cycle cursor) {
    if (!model.error().empty()) {
        return "stopped with an error";
    }
    if (model.explored().cancelled) {
        return "cancelled after " + counted(model.explored().cycles, "cycle");
    }
    const std::string length =
        model.run_ended() ? counted(model.explored().cycles, "cycle") : "simulating";
    if (model.run_ended() && cursor >= model.explored().cycles) {
        return "finished in " + length;
    }
    const Progress& blocks = model.view().chip.progress;
    return fmt::format("{}; {} of {} done", length, with_commas(blocks.finished_blocks),
                       counted(blocks.total_blocks, "block"));
}

void draw_timelines(Workspace& workspace, TimeAxis& axis, const RaceResult& race) {
    const std::size_t count = workspace.runs().size();
    ImVec2 extra;
    for (const Workspace::Run& run : workspace.runs()) {
        const ImVec2 own = room_in_flight(run.model);
        extra = own.y > extra.y ? own : extra;
    }
    const float height = std::clamp(0.62F * ImGui::GetContentRegionAvail().y,
                                    ems(1) + (ems(3.2F) + extra.y) * static_cast<float>(count),
                                    ems(1 + 11 * static_cast<float>(count)));
    const Canvas canvas("comparison", height, "");
    Box area = canvas.box();
    area.take_left(extra.x);
    const Box ruler = area.take_top(ems(1));
    const Cycle cursor = workspace.model().cursor();
    axis.update(workspace.model(), canvas, area);
    draw_ruler(canvas, axis.viewport(), ruler);
    for (std::size_t index = 0; index < count; ++index) {
        Model& model = workspace.runs()[index].model;
        Box plot = area.row(index, count, 4);
        const Box title = plot.take_top(ems(1.3F));
        const Box below = plot.take_bottom(extra.y);
        model.view(protocol::kChip);
        const bool has_won = std::ranges::count(race.winners, index) != 0;
        const std::string label = workspace.label(index) + (has_won ? ", the winner" : "");
        const ImU32 plain = index == workspace.focus() ? theme().highlight : theme().text;
        if (const ImU32 colour = has_won ? theme().good : plain; !canvas.label_any(
                title,
                {fmt::format("{}. SM {}: {}", label, model.sm(), progress_of(model, cursor)),
                 label},
                colour, Canvas::kLeft)) {
            canvas.clipped_label(title, label, colour);
        }
        probe_area(fmt::format("compared/{}", index), plot.at(0, 0), plot.at(1, 1),
                   std::to_string(model.view().cycle));
        if (!model.loaded()) {
            continue;
        }
        if (const auto click = draw_warps(canvas, axis.viewport(), plot, model,
                                          model.loaded()->warp_slots, workspace.model())) {
            workspace.set_focus(index);
            model.select_slot(click->first);
            model.jump(click->second);
        }
        if (const auto cycle =
                draw_in_flight(canvas, axis.viewport(), below, model, workspace.model())) {
            workspace.model().jump(*cycle);
        }
    }
}

/// These come first and have a ratio even when they agree, since they are what is asked.
bool is_time(const SummaryRow& figure) {
    return figure.unit == "cycles";
}

bool runs_main(const Model& model) {
    return model.loaded() && model.loaded()->has_main;
}

/// A program's time has its copies in it, and a workload's buffers are filled in no time.
bool has_like_figure(const Model& one, const Model& other, const SummaryRow& figure) {
    return one.explored().unsound.empty() && other.explored().unsound.empty() &&
           (figure.label != "Cycles" || runs_main(one) == runs_main(other));
}

void draw_caveats(const Workspace& workspace) {
    const Model& first = workspace.runs()[0].model;
    bool mixed = false;
    for (std::size_t index = 0; const Workspace::Run& run : workspace.runs()) {
        mixed = mixed ||
                (first.loaded() && run.model.loaded() && runs_main(run.model) != runs_main(first));
        if (const std::string& why = run.model.explored().unsound; !why.empty()) {
            paragraph(fmt::format("unsound/{}", index),
                      fmt::format("{} failed, so it is given no ratios: {}", workspace.label(index),
                                  why.substr(0, why.find('\n'))),
                      theme().warning);
        } else if (const protocol::Checked& checked = run.model.checked();
                   checked.state == protocol::Checked::State::Found) {
            paragraph(fmt::format("unsound/{}", index),
                      fmt::format("The checks found a fault in {}: {}", workspace.label(index),
                                  checked.message.substr(0, checked.message.find('\n'))),
                      theme().warning);
        }
        if (run.model.edited()) {
            paragraph(fmt::format("unrun/{}", index),
                      fmt::format(
                          "{} has an edit that has not been run, and that its figures do not show.",
                          workspace.label(index)),
                      theme().warning);
        }
        ++index;
    }
    if (mixed) {
        paragraph("unlike_runs",
                  "Only some of these run a main, with its copies. Compare their kernel cycles.",
                  theme().warning);
    }
}

void draw_row(const Workspace& workspace, const SummaryRow& figure) {
    const Model& first = workspace.runs()[0].model;
    const SummaryRow* base = first.figure(figure.label);
    ImGui::TableNextColumn();
    wrapped_text(figure.label);
    tooltip(definition(figure));
    for (std::size_t index = 0; index < workspace.runs().size(); ++index) {
        const Model& model = workspace.runs()[index].model;
        const SummaryRow* row = model.figure(figure.label);
        const bool differs = row != nullptr && base != nullptr && row->value != base->value;
        const bool has_ratio = index != 0 && row != nullptr && base != nullptr &&
                               (differs || is_time(figure)) && base->number > 0 &&
                               base->value != "0.0%" && row->number > 0 &&
                               has_like_figure(first, model, figure);
        const char* absent = model.run_ended() ? "-" : "…";
        const std::string words =
            (row == nullptr ? absent : row->value) +
            (has_ratio ? fmt::format(" (×{:.2f})", row->number / base->number) : "");
        ImGui::TableNextColumn();
        wrapped_text(words, differs ? theme().warning : 0);
        probe(fmt::format("difference/{}/{}", figure.label, index), words,
              {Role::Text, figure.label + ", " + workspace.label(index)});
    }
}

/// As the study's table gives it.
void draw_speed_ups(const Workspace& workspace) {
    const Model& first = workspace.runs()[0].model;
    ImGui::TableNextColumn();
    wrapped_text("Speed-up over " + first.setup().scheduler);
    for (std::size_t index = 0; const Workspace::Run& run : workspace.runs()) {
        const std::string words =
            fmt::format("{:.2f}", ratio(first.kernel_cycles(), run.model.kernel_cycles()));
        ImGui::TableNextColumn();
        text(words, theme().highlight);
        probe(fmt::format("speed_up/{}", index), words,
              {Role::Text, "Speed-up, " + workspace.label(index)});
        ++index;
    }
}

void draw_differences(const Workspace& workspace, bool has_result) {
    const bool is_narrow = ImGui::GetContentRegionAvail().x < ems(32);
    std::optional<Using> small;
    if (is_narrow) {
        small.emplace(Face::Small);
    }
    std::vector<std::pair<std::string, float>> columns = {{"Whole run", is_narrow ? 4.6F : 9}};
    std::vector<const SummaryRow*> figures;
    for (const Workspace::Run& run : workspace.runs()) {
        columns.emplace_back(workspace.label(columns.size() - 1), 0);
        for (const SummaryRow& row : run.model.history().summary.rows) {
            if (std::ranges::none_of(
                    figures, [&](const SummaryRow* known) { return known->label == row.label; })) {
                figures.push_back(&row);
            }
        }
    }
    std::stable_partition(figures.begin(), figures.end(), [&](const SummaryRow* figure) {
        return is_time(*figure) ||
               std::ranges::any_of(workspace.runs(), [&](const Workspace::Run& run) {
                   const SummaryRow* row = run.model.figure(figure->label);
                   return row == nullptr || row->value != figure->value;
               });
    });
    ImGui::BeginChild("differences", {0, Canvas::remaining(ems(8))});
    if (begin_table("differences", columns, ImGuiTableFlags_SizingStretchSame)) {
        if (has_result) {
            draw_speed_ups(workspace);
        }
        for (const SummaryRow* figure : figures) {
            draw_row(workspace, *figure);
        }
        ImGui::EndTable();
    }
    ImGui::EndChild();
}

/// A race has its winner, and a lesson its own answer.
void draw_verdict_on_pair(const Workspace& workspace) {
    const auto has_time = [](const Workspace::Run& run) {
        return run.model.kernel_cycles() != 0 && run.model.explored().unsound.empty();
    };
    if (workspace.runs().size() != 2 || workspace.is_race() || workspace.lesson() != nullptr ||
        !std::ranges::all_of(workspace.runs(), has_time)) {
        return;
    }
    const auto time_of = [&](std::size_t index) {
        const Model& model = workspace.runs()[index].model;
        return model.microseconds(model.kernel_cycles());
    };
    const std::size_t quicker = time_of(1) < time_of(0) ? 1 : 0;
    paragraph("pair",
              fmt::format("Kernels run for {} in A, and {} in B. {} is {:.2f}× as fast.",
                          format_time(time_of(0)), format_time(time_of(1)),
                          quicker == 0 ? 'A' : 'B', time_of(1 - quicker) / time_of(quicker)),
              theme().good, Role::Status);
}

void draw_compare_panel(const Ui& ui, TimeAxis& axis, std::string& priority) {
    Workspace& workspace = ui.workspace;
    workspace.note_comparing();
    if (const auto span = workspace.take_wanted_span()) {
        axis.show(workspace.model(), *span);
    }
    draw_buttons(workspace);
    draw_priority(ui, priority);
    axis.draw_buttons(workspace.model());
    std::vector<const Model*> models;
    for (const Workspace::Run& run : workspace.runs()) {
        models.push_back(&run.model);
    }
    const RaceResult race = workspace.is_race() ? judge_race(models) : RaceResult();
    if (workspace.is_race()) {
        paragraph("winner",
                  race.words.empty() ? "The winner comes when all have finished." : race.words,
                  race.words.empty() ? theme().muted : theme().good, Role::Status);
    }
    draw_verdict_on_pair(workspace);
    stall_legend(models);
    draw_timelines(workspace, axis, race);
    draw_caveats(workspace);
    draw_differences(workspace, !race.words.empty());
}

}  // namespace

Draw compare_panel() {
    return [axis = TimeAxis("compare/", TimeAxis::Reach::Kernels), priority = std::string()](
               const Ui& ui) mutable { draw_compare_panel(ui, axis, priority); };
}

}  // namespace warpscope::gui
