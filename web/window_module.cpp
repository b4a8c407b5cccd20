// The window, as the page's script sees it. www/src/wasm/window.d.ts has its types.
#include <emscripten/bind.h>

#include "messages.h"
#include "model/forecast_words.h"
#include "model/marks.h"
#include "model/pasted.h"
#include "model/project.h"
#include "platform/window.h"
#include "support/digest.h"
#include "support/text.h"
#include "widgets/text_audit.h"

namespace warpscope::web {
namespace {

using emscripten::val;

template <class... Values>
void push_row(const val& rows, const Values&... values) {
    const val row = val::array();
    (row.call<void>("push", values), ...);
    rows.call<void>("push", row);
}

/// Why the action was refused, or nothing. An exception would reach JavaScript without its text.
std::string problem_of(const std::function<void()>& action) {
    try {
        action();
        return "";
    } catch (const InputError& error) {
        return error.cause();
    }
}

std::string digest(const std::string& bytes) {
    return digest_of(bytes);
}

std::string program_name(const std::string& source) {
    return gui::program_name(source);
}

val text_faults() {
    return val::array(gui::text_faults());
}

std::string cancellation(const protocol::Problem& place) {
    return "The run was cancelled" +
           (place.message.empty() ? "."
                                  : " at " + std::string(file_name(place.where.file)) + ":" +
                                        std::to_string(place.where.line) + ": " + place.message);
}

gui::Platform platform_of(const val& host) {
    return {.pick_files = [host] { host.call<void>("pickFiles"); },
            .save =
                [host](const std::string& name, const std::string& bytes) {
                    host.call<void>("save", name, to_bytes(bytes));
                    return std::string();
                },
            .save_picture = [host] { host.call<void>("savePicture"); },
            .pick_course = [host] { host.call<void>("pickCourse"); },
            .open_link = [host](const std::string& url) { host.call<void>("openLink", url); },
            .other_fonts = {.draw =
                                [host](char32_t code, int height, bool is_bold) {
                                    return host.call<std::string>(
                                        "drawGlyph", static_cast<unsigned>(code), height, is_bold);
                                }},
            .embedded = host["embedded"].as<bool>(),
            .has_one_lesson = host["hasOneLesson"].as<bool>()};
}

class Page {
public:
    explicit Page(const val& host)
        : workspace_([host](unsigned channel, const protocol::Message& request) {
              host.call<void>("send", channel, to_bytes(request));
          }),
          platform_(platform_of(host)),
          window_(workspace_, platform_) {}

    std::string problem() const { return window_.problem(); }

    /// Returns whether anything was laid out.
    bool frame() {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            window_.handle(event);
        }
        // The keys that pasted it are still down, and a field takes no text while they are.
        if (!pasted_.empty()) {
            ImGuiIO& io = ImGui::GetIO();
            io.AddKeyEvent(ImGuiMod_Ctrl, false);
            io.AddKeyEvent(ImGuiMod_Super, false);
            io.AddInputCharactersUTF8(std::exchange(pasted_, "").c_str());
        }
        const bool draws = window_.needs_frame();
        if (draws) {
            window_.draw_frame();
        }
        return draws;
    }

    void invalidate() { window_.invalidate(); }
    void set_context_lost(bool lost) { window_.set_context_lost(lost); }
    void set_dark(bool dark) {
        gui::apply_theme(dark);
        invalidate();
    }
    void set_reduced_motion(bool reduced) { changed().reduced_motion = reduced; }
    void activate(const std::string& name, const std::string& value) {
        gui::activate(name, value);
        invalidate();
    }
    void reveal(const std::string& name) {
        gui::reveal(name);
        invalidate();
    }
    void reserve(float left, float right) {
        platform_.taken_left = left;
        platform_.taken_right = right;
        invalidate();
    }
    /// Returns whether a field on the canvas took it.
    bool type(const std::string& text) {
        const bool is_wanted = ImGui::GetIO().WantTextInput;
        if (is_wanted) {
            pasted_ += text;
            invalidate();
        }
        return is_wanted;
    }
    void say(const std::string& message) {
        platform_.said = message;
        invalidate();
    }

    void receive(unsigned channel, const std::string& reply) { changed().receive(channel, reply); }
    void fail(unsigned channel, const std::string& message) { changed().fail(channel, message); }
    void edit(const std::string& text) {
        changed().model().edit(text);
        workspace_.follow_exercise();
    }
    void run_source() { changed().model().run_source(); }
    void step(double cycles) { changed().model().step(static_cast<std::int64_t>(cycles)); }
    void seek(double cycle) { changed().model().jump(static_cast<Cycle>(cycle)); }
    void pause() { changed().model().pause(); }
    void show(const std::string& view) { changed().show(view); }
    void hold_cursor() {
        changed().model().hold_cursor();
        workspace_.model().forget_subject();
    }
    void show_lessons(bool shows) { changed().shows_lessons = shows; }
    void show_first_screen() { changed().show_first_screen(); }
    void open_lesson(const std::string& name, int prediction) {
        changed().open_lesson(name,
                              prediction < 0 ? std::nullopt : std::optional<unsigned>(prediction));
    }
    std::string lessons_done() const { return workspace_.lessons_done(); }
    void add_lessons_done(const std::string& names) { changed().add_lessons_done(names); }
    void open_course(const val& files) { changed().open_course(to_map(files)); }
    void restore_homework(const std::string& json) { changed().restore_homework(json); }
    val take_homework() {
        const val rows = val::array();
        for (const auto& [key, json] : workspace_.homework().take_changes()) {
            push_row(rows, key, json);
        }
        return rows;
    }
    val take_results() { return val::array(workspace_.take_results()); }
    void reload_fonts() { window_.reload_fonts(); }
    std::string history() { return workspace_.run_history().save(); }
    void restore_history(const std::string& json) { changed().run_history().restore(json); }
    void reset() { changed().reset_choices(); }
    void toggle_breakpoint(unsigned line) { changed().toggle_breakpoint(line); }
    void select_line(unsigned line) {
        changed().select_line({workspace_.model().source().name, line}, false);
    }

    /// An empty string keeps the present choice.
    void load(const std::string& input, const std::string& gpu, const std::string& scheduler,
              const val& settings, const val& files) {
        changed().close_lesson();
        protocol::Load setup = workspace_.model().setup();
        setup.input = input.empty() ? setup.input : input;
        workspace_.model().gpu_is_chosen |= gpu == gui::Model::default_setup().gpu;
        setup.gpu = gpu.empty() ? setup.gpu : gpu;
        setup.scheduler = scheduler.empty() ? setup.scheduler : scheduler;
        setup.settings = to_map(settings);
        for (auto& [name, bytes] : to_map(files)) {
            setup.files[name] = std::move(bytes);
        }
        workspace_.model().load(std::move(setup));
    }

    /// `names` has the files to include, for each run.
    std::string save(const val& names) const {
        return workspace_.save([&](std::size_t run, const std::string& name) {
            return names[run].call<bool>("includes", name);
        });
    }

    std::string restore(const std::string& json, const val& files) {
        std::vector<gui::Files> more;
        std::ranges::transform(emscripten::vecFromJSArray<val>(files), std::back_inserter(more),
                               to_map);
        return problem_of([&] { changed().restore(json, std::move(more)); });
    }

    val files() const {
        val runs = val::array();
        for (const gui::Workspace::Run& run : workspace_.runs()) {
            const val rows = val::array();
            for (const auto& [name, bytes] : run.model.setup().files) {
                push_row(rows, name, run.model.digest(name), bytes.size(),
                         run.model.has_read(name));
            }
            runs.call<void>("push", rows);
        }
        return runs;
    }

    val contents(unsigned run, const std::string& name) const {
        return to_bytes(workspace_.runs().at(run).model.setup().files.at(name));
    }

    std::string open(const val& files) { return changed().open(to_map(files), true); }
    std::string rename_file(unsigned run, const std::string& from, const std::string& to) {
        return problem_of([&] { changed().runs().at(run).model.rename_file(from, to); });
    }
    void remove_file(unsigned run, const std::string& name) {
        changed().runs().at(run).model.remove_file(name);
    }
    bool show_file(unsigned run, const std::string& name) {
        return gui::show_file(changed(), run, name);
    }
    bool has_own_program() const { return gui::has_own_program(workspace_); }
    bool runs_own_code() const { return gui::runs_own_code(workspace_); }
    bool is_another_program(const val& files) const {
        return gui::is_another_program(workspace_, to_map(files));
    }
    void clear_project() { gui::clear_project(changed()); }
    void remove_unused_files() {
        for (gui::Workspace::Run& run : changed().runs()) {
            run.model.remove_unused_files();
        }
        workspace_.run_history().keep_only(workspace_.model());
    }
    void run_edits() {
        for (gui::Workspace::Run& run : changed().runs()) {
            if (run.model.edited()) {
                run.model.reload(run.model.setup_as_edited());
            }
        }
    }
    bool all_finished() const {
        return std::ranges::all_of(workspace_.runs(), [](const gui::Workspace::Run& run) {
            return run.model.explored().status == RunStatus::Finished;
        });
    }

    val state() const {
        const gui::Model& model = workspace_.model();
        val state = val::object();
        state.set("run", workspace_.runs()[workspace_.focus()].channel);
        state.set("generation", model.generation());
        state.set("awaitsLesson", workspace_.awaits_lesson());
        state.set("replacements", workspace_.replacements());
        state.set("loaded", model.loaded().has_value());
        state.set("settled", model.settled());
        state.set("playing", model.playing());
        state.set("ended", model.run_ended());
        state.set("cycle", static_cast<double>(model.view().cycle));
        state.set("error", model.explored().cancelled ? cancellation(model.explored().looping)
                                                      : model.error());
        state.set("sourceName", std::string(file_name(model.source().name)));
        state.set("sourceVersion", model.source_version());
        state.set("lineVersion", workspace_.line_version());
        state.set("sourceIsOwn", !model.own_name(model.source()).empty());
        state.set("input", model.input_as_edited());
        const std::optional<unsigned> prediction = workspace_.prediction();
        state.set("prediction", prediction ? static_cast<int>(*prediction) : -1);
        state.set("gpuIsChosen", model.gpu_is_chosen);
        state.set("isFirstScreen", workspace_.is_first_screen());
        state.set("isLesson", workspace_.is_lesson_as_given());
        state.set("hasLesson", workspace_.has_lesson());
        state.set("isHomework", workspace_.does_homework());
        state.set("listsExercises", workspace_.lists_exercises);
        state.set("showsLessons", workspace_.shows_lessons);
        state.set("sweep", workspace_.sweep ? workspace_.sweep->table.path() : "");
        state.set("dark", gui::is_dark());
        state.set("buildSeconds", window_.build_seconds());
        return state;
    }

    std::string source() const { return workspace_.model().source().text; }
    std::string result() const { return workspace_.model().explored().result; }

    val marks() const {
        const gui::Marks found = gui::marks_of(workspace_);
        val marks = val::object();
        marks.set("heat", val::array());
        marks.set("problems", val::array());
        for (const gui::HeatMark& heat : found.heat) {
            push_row(marks["heat"], heat.line, heat.strength, heat.label, heat.details);
        }
        for (const protocol::Problem& problem : found.problems) {
            push_row(marks["problems"], problem.where.line, problem.where.column,
                     static_cast<int>(problem.level), problem.message);
        }
        marks.set("findings", val::array());
        for (const gui::FindingMark& finding : found.findings) {
            push_row(marks["findings"], finding.line, finding.words);
        }
        marks.set("breakpoints", val::array(found.breakpoints));
        marks.set("running", found.running);
        marks.set("selected", found.selected);
        return marks;
    }

    val figures() const {
        const gui::Model& model = workspace_.model();
        val figures = val::object();
        figures.set("title", model.view().whole.title);
        figures.set("printed", model.explored().printed);
        figures.set("remarks", model.explored().remarks);
        figures.set("rows", val::array());
        if (model.checked().state == protocol::Checked::State::Found) {
            push_row(figures["rows"], std::string("Checks"), std::string("A fault"),
                     model.checked().message);
        }
        for (const SummaryRow& row : model.view().whole.rows) {
            push_row(figures["rows"], row.label, row.value,
                     row.meaning + " Unit: " + row.unit + ".");
        }
        if (const gui::ForecastWords words = gui::forecast_words(model); !words.title.empty()) {
            push_row(figures["rows"], words.title, words.time, words.basis);
        }
        for (const Finding& finding : model.findings()) {
            push_row(figures["rows"], finding.title(), "Line " + std::to_string(finding.line),
                     finding.message);
        }
        return figures;
    }

private:
    gui::Workspace& changed() {
        window_.invalidate();
        return workspace_;
    }

    gui::Workspace workspace_;
    gui::Platform platform_;
    gui::Window window_;
    std::string pasted_;  ///< For the field in use.
};

}  // namespace

EMSCRIPTEN_BINDINGS(window) {
    emscripten::class_<Page>("Page")
        .constructor<val>()
        .function("problem", &Page::problem)
        .function("frame", &Page::frame)
        .function("invalidate", &Page::invalidate)
        .function("setContextLost", &Page::set_context_lost)
        .function("setDark", &Page::set_dark)
        .function("setReducedMotion", &Page::set_reduced_motion)
        .function("activate", &Page::activate)
        .function("reveal", &Page::reveal)
        .function("reserve", &Page::reserve)
        .function("type", &Page::type)
        .function("holdCursor", &Page::hold_cursor)
        .function("showLessons", &Page::show_lessons)
        .function("showFirstScreen", &Page::show_first_screen)
        .function("lessonsDone", &Page::lessons_done)
        .function("addLessonsDone", &Page::add_lessons_done)
        .function("openCourse", &Page::open_course)
        .function("restoreHomework", &Page::restore_homework)
        .function("takeHomework", &Page::take_homework)
        .function("takeResults", &Page::take_results)
        .function("reloadFonts", &Page::reload_fonts)
        .function("history", &Page::history)
        .function("restoreHistory", &Page::restore_history)
        .function("reset", &Page::reset)
        .function("say", &Page::say)
        .function("receive", &Page::receive)
        .function("fail", &Page::fail)
        .function("open", &Page::open)
        .function("edit", &Page::edit)
        .function("runSource", &Page::run_source)
        .function("step", &Page::step)
        .function("seek", &Page::seek)
        .function("pause", &Page::pause)
        .function("show", &Page::show)
        .function("openLesson", &Page::open_lesson)
        .function("toggleBreakpoint", &Page::toggle_breakpoint)
        .function("selectLine", &Page::select_line)
        .function("load", &Page::load)
        .function("save", &Page::save)
        .function("restore", &Page::restore)
        .function("files", &Page::files)
        .function("contents", &Page::contents)
        .function("renameFile", &Page::rename_file)
        .function("removeFile", &Page::remove_file)
        .function("showFile", &Page::show_file)
        .function("hasOwnProgram", &Page::has_own_program)
        .function("runsOwnCode", &Page::runs_own_code)
        .function("isAnotherProgram", &Page::is_another_program)
        .function("clearProject", &Page::clear_project)
        .function("removeUnusedFiles", &Page::remove_unused_files)
        .function("runEdits", &Page::run_edits)
        .function("allFinished", &Page::all_finished)
        .function("state", &Page::state)
        .function("source", &Page::source)
        .function("result", &Page::result)
        .function("marks", &Page::marks)
        .function("figures", &Page::figures);
    emscripten::function("digest", &digest);
    emscripten::function("programName", &program_name);
    emscripten::function("textFaults", &text_faults);
    emscripten::function("widgetReport", &gui::widget_report);
}

}  // namespace warpscope::web
