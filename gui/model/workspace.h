// Everything that the window holds: one to four runs under one cursor, a view, and a lesson.
#pragma once

#include <deque>

#include "model/homework.h"
#include "model/model.h"
#include "model/run_history.h"
#include "model/sweep_table.h"

namespace warpscope::gui {

enum class HeatKind : std::uint8_t { Causes, Stalls, Divergence, Sectors, Conflicts };

class Workspace {
public:
    /// Each run has a simulator of its own, on a channel. An empty message closes the channel.
    using Send = std::function<void(unsigned channel, protocol::Message)>;

    static constexpr std::size_t kMaxRuns = 4;

    struct Run {
        unsigned channel = 0;
        std::string label;  ///< Of the lesson's run that it began as, or empty.
        Model model;
        /// Its number in the history, if it was started from there, and until it is changed.
        unsigned attempt = 0;
        std::uint32_t generation_of_attempt = 0;

        void note_attempt(unsigned number) {
            attempt = number, generation_of_attempt = model.generation();
        }
        bool is_attempt() const {
            return attempt != 0 && generation_of_attempt == model.generation() && !model.edited();
        }
    };

    explicit Workspace(Send send);

    void receive(unsigned channel, const protocol::Message& message);
    void fail(unsigned channel, const std::string& message);
    /// Plays for `seconds`, and brings the other runs to the cursor.
    void advance(double seconds);
    void end_frame();

    /// The run that the views show.
    Model& model() { return runs_[focus_].model; }
    const Model& model() const { return runs_[focus_].model; }
    std::deque<Run>& runs() { return runs_; }
    const std::deque<Run>& runs() const { return runs_; }
    std::size_t focus() const { return focus_; }
    void set_focus(std::size_t index);
    /// A copy of the focused run, which takes the focus.
    void add_run(const std::string& scheduler);
    /// Runs the focused run's program under each of these, in place of the runs there are.
    void race(const std::vector<std::string>& schedulers);
    /// Whether the runs differ in their schedulers alone. Any other change to one then goes to all.
    bool is_race() const { return is_race_; }
    /// Plays the focused run beside one without the finding's cause, which replaces any such run.
    void play_beside_ideal(const Finding& finding);
    /// The cycles that the comparison should now show, once.
    std::optional<std::pair<Cycle, Cycle>> take_wanted_span() {
        return std::exchange(wanted_span_, std::nullopt);
    }
    bool has_room_for_ideal() const;
    /// Shows these in place of the runs there are, whose files it keeps.
    void compare(std::vector<protocol::Load> setups);
    /// How often a lesson or such a comparison has taken the place of the user's runs.
    unsigned replacements() const { return replacements_; }
    /// Its files go to another run.
    void remove_run(std::size_t index);
    /// The focused one, outside any lesson.
    void keep_one_run();
    /// The same, with only its files and the choices that an address starts from. Load next.
    void reset_choices();
    /// A lesson's label while it is that very run, or else what sets it apart from the others.
    std::string label(std::size_t index) const;
    /// For this frame: the cursor may go as far as the longest run.
    void note_comparing() { comparing_ = true; }
    const protocol::Catalogue& catalogue() const { return catalogue_; }

    /// Of the focused run, and brought up to date with it.
    RunHistory& run_history() {
        run_history_.observe(model(), runs_[focus_].channel);
        return run_history_;
    }
    void go_back_to(const Attempt& attempt);
    /// Beside the focused run, in place of any other that came from the history. It needs room.
    void compare_with(const Attempt& attempt);

    /// Plays a small example, with few controls, until the user does anything.
    void show_first_screen();
    bool is_first_screen() const { return first_screen_ != 0; }
    void leave_first_screen() { first_screen_ = 0; }

    /// Shows a sweep's table if one is among the files, and otherwise gives them to the focused
    /// run. Returns what the user should be told.
    std::string open(const Files& files, bool keep);

    /// Its lessons take the place of the built-in ones in the list. The paths are from its folder.
    void open_course(const CourseFiles& files);
    void close_course();
    /// The title is empty for the built-in one.
    const Course& course() const { return course_.title.empty() ? built_in_ : course_; }
    /// Why the last course could not be opened.
    const std::string& course_problem() const { return course_problem_; }

    /// Null if none is open. It may be an exercise.
    const Lesson* lesson() const { return find_lesson(lesson_); }
    /// It opens once the catalogue is here, with the answer if the reader had given one.
    void open_lesson(const std::string& name, std::optional<unsigned> prediction = {});
    /// The reader's answer, or one past the last choice if they only asked to be told. Until it is
    /// given, only the lesson's first run is shown.
    std::optional<unsigned> prediction() const { return prediction_; }
    void predict(unsigned choice);
    /// Starts those of the lesson's runs that are not there as it gives them.
    void complete_lesson();
    /// The models of its runs, in its order. Empty unless all are there as it gives them.
    std::vector<const Model*> lesson_runs() const;
    /// Keeps the focused run alone, without the settings that the lesson gave it.
    void close_lesson();
    /// Whether a lesson is open, and its name alone would bring back the runs there are.
    bool is_lesson_as_given() const;
    bool awaits_prediction() const {
        return lesson() != nullptr && !lesson()->choices.empty() && !prediction_;
    }
    /// The lessons that have been answered, a name on each line, for the platform to keep.
    std::string lessons_done() const;
    void add_lessons_done(std::string_view names);
    bool has_done(const Lesson& lesson) const;
    /// Even before the catalogue has come.
    bool has_lesson() const { return !lesson_.empty(); }
    bool awaits_lesson() const { return !wanted_lesson_.empty() || coming_course_ != nullptr; }

    /// Null unless the open lesson is one.
    const Lesson* exercise() const;
    /// Whether its source is the student's own, and so kept as homework. That of a link is not.
    bool does_homework() const { return exercise() != nullptr && is_own_work_; }
    Homework& homework() { return homework_; }
    /// Null if it has not been touched.
    const Homework::Work* work_on(const Lesson& exercise) const {
        return homework_.find(key_of(exercise));
    }
    /// What the editor has now.
    const std::string& exercise_source() const;
    /// Keeps any edit, and has each new run graded.
    void follow_exercise();
    /// Takes work that was stored, perhaps just now by another window.
    void restore_homework(const std::string& json);
    /// Runs one of the exercise's tests in the views.
    void show_test(const Lesson::Run& test, const std::string& source);
    /// Brings back its files as they came.
    void restart_exercise();
    /// Whether these are one file with the starter's name, which `open` puts in the editor.
    bool is_submission(const Files& files) const;
    /// Each answer and grade since the last call, as JSON for a host page.
    std::vector<std::string> take_results() { return std::exchange(results_, {}); }

    /// A layout, a panel, or both with a slash between.
    const std::string& view() const { return view_; }
    unsigned view_version() const { return view_version_; }
    void show(std::string view);
    /// A tab to bring forward if the layout has it, without hiding what the user is working in.
    std::string suggested_panel;
    /// What is on screen, more exactly than `show` was told.
    void note_view(std::string view) { view_ = std::move(view); }

    /// The source line that the editor and the code both mark.
    const Breakpoint& line() const { return line_; }
    /// Counts the selections that the editor should scroll to.
    unsigned line_version() const { return line_version_; }
    void select_line(const Breakpoint& line, bool reveal);
    void toggle_breakpoint(std::uint32_t line);

    using FileFilter = std::function<bool(std::size_t run, const std::string& name)>;
    /// The whole experiment, as versioned JSON, with all of its files unless a filter chooses.
    std::string save(const FileFilter& includes = {}) const;
    /// `files` are more for each run. Throws InputError, and then changes nothing.
    void restore(const std::string& json, std::vector<Files> files = {});

    struct Sweep {
        SweepTable table;
        SweepTable::Plot plot;
    };

    std::optional<Sweep> sweep;
    bool shows_lessons = false;
    bool lists_exercises = false;  ///< Of the built-in course, in place of its lessons.
    HeatKind heat = HeatKind::Causes;
    bool reduced_motion = false;
    bool marks_findings = false;  ///< In the source. The layout decides.
    Cycle timeline_start = 0;     ///< At its left edge, when it was last drawn.

private:
    Run& append_run();
    void resize(std::size_t count);
    const Lesson* find_lesson(const std::string& name) const;
    /// Its name among those of all courses.
    std::string key_of(const Lesson& lesson) const;
    void ask_tutor(protocol::Request request);
    void hear_tutor(const protocol::Message& message);
    void take_course(protocol::CourseRead reply);
    void take_grade(protocol::Graded reply);
    Files edits_to_exercise(const Model& run) const;
    void keep_homework();
    void start_exercise();
    void end_exercise();
    void start_lesson();
    void keep_copies_alike();
    void keep_race_even();
    void skip_between_kernels();
    void reveal_news();
    std::string settings_label(const protocol::Load& own) const;
    void start_lesson_run(const Lesson::Run& wanted, Run& run) const;
    /// Null if it does not come from the open lesson.
    const Lesson::Run* origin_of(const Run& run) const;
    /// The first that is exactly this, or null.
    const Run* find_run(const Lesson::Run& wanted) const;
    static bool edits_lesson(const protocol::Load& setup);
    void leave_lesson(Run& run) const;
    void go_to_lesson_event();

    /// Courses are read and exercises graded there, so that no run holds them up.
    static constexpr unsigned kTutorChannel = 1U << 30;

    Send send_;
    std::deque<Run> runs_;
    std::size_t focus_ = 0;
    unsigned channels_ = 0;
    unsigned replacements_ = 0;
    protocol::Catalogue catalogue_;
    bool comparing_ = false;
    std::optional<std::pair<Cycle, Cycle>> wanted_span_;
    bool was_comparing_ = false;
    double unplayed_seconds_ = 0;
    bool is_race_ = false;
    std::vector<std::pair<unsigned, std::uint32_t>> raced_;  ///< Each run's channel and generation.
    RunHistory run_history_;
    std::uint32_t first_screen_ = 0;               ///< The generation of its run, or 0.
    std::pair<unsigned, std::uint32_t> revealed_;  ///< The last run whose news was scrolled to.

    Course built_in_;
    Course course_;
    std::shared_ptr<const CourseFiles> course_files_;
    std::shared_ptr<const CourseFiles> coming_course_;
    std::string course_problem_;
    Homework homework_;
    bool is_own_work_ = false;
    unsigned kept_channel_ = 0;  ///< Of the run whose source the homework has.
    std::uint32_t tutor_generation_ = 0;
    std::vector<std::string> results_;

    std::string lesson_;
    std::string wanted_lesson_;
    std::optional<unsigned> wanted_prediction_;
    unsigned view_version_at_request_ = 0;
    std::optional<unsigned> prediction_;
    std::set<std::string> lessons_done_;
    bool seeks_lesson_event_ = false;
    std::string view_ = "overview";
    unsigned view_version_ = 1;
    Breakpoint line_;
    unsigned line_version_ = 0;
};

}  // namespace warpscope::gui
