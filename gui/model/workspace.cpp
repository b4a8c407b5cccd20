#include "model/workspace.h"

#include <fmt/core.h>

#include <set>

#include "support/text.h"

namespace warpscope::gui {
namespace {

/// With reduced motion, play shows a still picture this often.
constexpr double kStillSeconds = 1;
/// Of the first screen: a warp's turn then lasts about two seconds.
constexpr double kFirstSpeed = 15;

/// A GPU file says what the whole GPU is.
void drop_changes_to_imported_gpu(Model& model, const Files& opened) {
    if (opened.contains(model.setup().gpu) && !model.setup().settings.empty()) {
        protocol::Load setup = model.setup();
        setup.settings.clear();
        model.load(std::move(setup));
    }
}

}  // namespace

Workspace::Workspace(Send send) : send_(std::move(send)) {
    append_run();
}

Workspace::Run& Workspace::append_run() {
    const unsigned channel = channels_++;
    // The runs share one budget for snapshots, with the most for the first.
    const Bytes budget = kSnapshotBudget / (channel == 0 ? 2 : 6);
    Run& run = runs_.emplace_back(Run{
        channel, "",
        Model([this, channel](protocol::Message request) { send_(channel, std::move(request)); },
              budget)});
    run.model.course = course_files_;
    return run;
}

void Workspace::receive(unsigned channel, const protocol::Message& message) {
    if (channel == kTutorChannel) {
        return hear_tutor(message);
    }
    const auto run = std::ranges::find(runs_, channel, &Run::channel);
    if (run == runs_.end()) {
        return;
    }
    run->model.receive(message);
    if (catalogue_.gpus.empty()) {
        catalogue_ = run->model.catalogue();
        built_in_.lessons = std::exchange(catalogue_.lessons, {});
    }
    start_lesson();
    go_to_lesson_event();
    run_history();
}

void Workspace::show_first_screen() {
    reset_choices();
    protocol::Load setup = model().setup();
    setup.input = "turns";
    model().load(std::move(setup));
    first_screen_ = model().generation();
    show("sm");
    model().forget_subject();
    model().set_speed(kFirstSpeed);
    if (!reduced_motion) {
        model().play();
    }
}

/// An error's line, or else that of the first finding, once for each run.
void Workspace::reveal_news() {
    const Model& shown = model();
    const std::pair run(runs_[focus_].channel, shown.generation());
    if (revealed_ == run || shown.edited()) {
        return;
    }
    for (const protocol::Problem& problem : shown.problems()) {
        // A student mends the kernel, and not the test that cannot launch it.
        const bool is_tests = exercise() != nullptr && has_extension(problem.where.file, ".toml");
        if (problem.level == Severity::Error && problem.where.line != 0 && !is_tests) {
            revealed_ = run;
            return select_line({problem.where.file, problem.where.line}, true);
        }
    }
    const std::optional<Verdict>& verdict = shown.verdict();
    if (marks_findings && verdict && !verdict->findings.empty() &&
        file_name(verdict->findings[0].file) == file_name(shown.source().name)) {
        revealed_ = run;
        select_line({verdict->findings[0].file, verdict->findings[0].line}, true);
    }
}

void Workspace::fail(unsigned channel, const std::string& message) {
    if (const auto run = std::ranges::find(runs_, channel, &Run::channel); run != runs_.end()) {
        run->model.fail(message);
    } else if (channel == kTutorChannel && coming_course_) {
        take_course({{}, message});
    } else if (channel == kTutorChannel) {
        homework_.problem = message;
    }
}

void Workspace::advance(double seconds) {
    Model& leader = model();
    unplayed_seconds_ += seconds;
    if (!reduced_motion || !leader.playing() || unplayed_seconds_ >= kStillSeconds) {
        leader.advance(std::exchange(unplayed_seconds_, 0));
        skip_between_kernels();
    }
}

/// An edited example runs its own main. Its copies must too, or they would do different work.
void Workspace::keep_copies_alike() {
    for (Run& edited : runs_) {
        const std::string example = edited.model.take_edited_example();
        for (Run& run : runs_) {
            const protocol::Load& own = run.model.setup();
            if (!example.empty() && !example.ends_with(":main") && own.input == example &&
                own.program.arguments.empty() && !run.model.edited()) {
                protocol::Load setup = own;
                setup.input = example.substr(0, example.find(':')) + ":main";
                run.model.load(std::move(setup));
            }
        }
    }
}

void Workspace::end_frame() {
    if (model().take_pasted()) {
        close_lesson();
        model().prefer_real_gpu();
        // Dropping a lesson's settings has started the run already, on the lesson's GPU.
        if (!model().edited()) {
            model().run_source();
        }
        shows_lessons = false;
        show("code");
    }
    if (model().edited() || model().generation() != first_screen_ || runs_.size() > 1) {
        leave_first_screen();
    }
    follow_exercise();
    keep_race_even();
    keep_copies_alike();
    reveal_news();
    for (Run& run : runs_) {
        if (const Lesson::Run* origin = origin_of(run);
            origin != nullptr && run.model.setup().input != origin->input) {
            leave_lesson(run);
        }
    }
    Cycle longest = 0;
    for (const Run& run : runs_) {
        longest = std::max(longest, comparing_ ? run.model.explored().cycles : 0);
    }
    const Model& leader = model();
    for (Run& run : runs_) {
        Model& each = run.model;
        each.set_horizon(longest);
        if (comparing_ && &each != &leader && each.cursor() != leader.cursor()) {
            each.seek(leader.cursor());
        }
        if (&each != &leader && each.loaded() &&
            each.sm() != std::min(leader.sm(), each.loaded()->machine.sm.count - 1)) {
            each.select_sm(leader.sm());
        }
        each.end_frame();
    }
    was_comparing_ = std::exchange(comparing_, false);
}

std::string Workspace::open(const Files& files, bool keep) {
    if (is_submission(files)) {
        model().replace_file(exercise()->starter, files.begin()->second);
        return "";
    }
    const auto is_table = [](const auto& file) { return SweepTable::is_one(file.second); };
    if (const auto file = std::ranges::find_if(files, is_table); file != files.end()) {
        try {
            SweepTable table(file->first, file->second);
            const SweepTable::Plot plot = table.first_plot();
            sweep = {std::move(table), plot};
            show("sweep");
            return files.size() == 1
                       ? ""
                       : "Only the sweep's table was opened. Open any other files on their own.";
        } catch (const InputError& error) {
            return error.what();
        }
    }
    if (files.size() == 1 && file_name(files.begin()->first) == "results.csv" &&
        !model().lacks("results.csv")) {
        return "To plot a sweep, open the results.json that lies beside results.csv.";
    }
    if (const std::string program = program_among(files);
        !program.empty() && !model().lacks(program)) {
        close_lesson();
        model().prefer_real_gpu();
        if (is_first_screen()) {
            show("code");
        }
    }
    std::string said = model().open(files, keep);
    drop_changes_to_imported_gpu(model(), files);
    return said;
}

void Workspace::set_focus(std::size_t index) {
    Model& before = model();
    Model& after = runs_[index].model;
    const bool was_playing = before.playing();
    before.pause();
    focus_ = index;
    after.take_over(before);
    if (was_playing) {
        after.play();
    }
    seeks_lesson_event_ = !was_playing;
    go_to_lesson_event();
}

void Workspace::add_run(const std::string& scheduler) {
    if (runs_.size() < kMaxRuns) {
        // Otherwise the copy would run an edit that the original has not.
        if (model().edited()) {
            model().run_source();
        }
        protocol::Load setup = model().setup();
        setup.scheduler = scheduler;
        const std::string origin = runs_[focus_].label;
        append_run().label = origin;
        runs_.back().model.load(std::move(setup));
        set_focus(runs_.size() - 1);
    }
}

void Workspace::compare(std::vector<protocol::Load> setups) {
    if (exercise() != nullptr) {
        close_lesson();
    }
    ++replacements_;
    resize(1);
    const Files own = model().setup().files;
    resize(setups.size());
    for (std::size_t index = 0; index < setups.size(); ++index) {
        runs_[index].label.clear();
        runs_[index].model.load(std::move(setups[index]));
    }
    model().keep_files(own);
    show("comparison/compare");
}

void Workspace::remove_run(std::size_t index) {
    if (runs_.size() == 1) {
        return;
    }
    if (index == focus_) {
        set_focus(index == 0 ? 1 : 0);
    }
    // The history still has what came from it.
    if (const Run& run = runs_[index]; !run.is_attempt() || run_history().of(run.model).empty()) {
        model().keep_files(run.model.setup().files);
    }
    send_(runs_[index].channel, {});
    runs_.erase(runs_.begin() + static_cast<std::ptrdiff_t>(index));
    focus_ -= focus_ > index ? 1 : 0;
}

void Workspace::keep_one_run() {
    close_lesson();
    while (runs_.size() > 1) {
        remove_run(focus_ == 0 ? 1 : 0);
    }
}

void Workspace::reset_choices() {
    ++replacements_;
    keep_one_run();
    shows_lessons = false;
    model().reset_choices();
}

void Workspace::resize(std::size_t count) {
    while (runs_.size() > count) {
        remove_run(runs_.size() - 1);
    }
    while (runs_.size() < count) {
        append_run();
    }
    focus_ = 0;
}

/// Only those that another run lacks.
std::string Workspace::settings_label(const protocol::Load& own) const {
    std::string text;
    for (const auto& setting : own.settings) {
        if (std::ranges::any_of(runs_, [&](const Run& run) {
                return std::ranges::count(run.model.setup().settings, setting) == 0;
            })) {
            text += (text.empty() ? "" : ", ") + printable(setting.first + "=" + setting.second);
        }
    }
    return text.empty() ? "as the GPU is" : text;
}

std::string Workspace::label(std::size_t index) const {
    const Lesson::Run* origin = origin_of(runs_[index]);
    if (origin != nullptr && find_run(*origin) == &runs_[index]) {
        return origin->label;
    }
    const protocol::Load& own = runs_[index].model.setup();
    if (runs_[index].is_attempt() && runs_.size() > 1) {
        return fmt::format("{}: run {}", static_cast<char>('A' + index), runs_[index].attempt);
    }
    std::string text;
    const auto add_if_distinct = [&](auto member, const std::string& word) {
        if (std::ranges::any_of(
                runs_, [&](const Run& run) { return run.model.setup().*member != own.*member; })) {
            text += (text.empty() ? "" : ", ") + word;
        }
    };
    add_if_distinct(&protocol::Load::input, std::string(file_name(own.input)));
    add_if_distinct(&protocol::Load::gpu, std::string(file_name(own.gpu)));
    add_if_distinct(&protocol::Load::scheduler, own.scheduler);
    add_if_distinct(&protocol::Load::settings, settings_label(own));
    const auto differs_in_first = [&](const auto& file) {
        const Model& first = runs_[0].model;
        return first.has_read(file.first) && first.setup().files.contains(file.first) &&
               first.digest(file.first) != runs_[index].model.digest(file.first);
    };
    add_if_distinct(&protocol::Load::what_if, own.what_if.is_none() ? "real" : "ideal");
    if ((origin != nullptr && edits_lesson(own)) ||
        std::ranges::any_of(own.files, differs_in_first)) {
        text += text.empty() ? "edited" : ", edited";
    }
    return fmt::format("{}{}{}", static_cast<char>('A' + index), text.empty() ? "" : ": ", text);
}

void Workspace::show(std::string view) {
    view_ = std::move(view);
    ++view_version_;
}

void Workspace::select_line(const Breakpoint& line, bool reveal) {
    line_ = {std::string(file_name(line.file)), line.line};
    if (reveal) {
        model().show_source(line_.file);
        ++line_version_;
    }
}

void Workspace::toggle_breakpoint(std::uint32_t line) {
    const Breakpoint place = {std::string(file_name(model().source().name)), line};
    if (std::set<Breakpoint>& lines = model().breaks.lines; lines.erase(place) == 0) {
        lines.insert(place);
    }
}

}  // namespace warpscope::gui
