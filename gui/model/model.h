// One run as the window sees it, and what the user has chosen in it. It draws nothing, and reaches
// the simulator only through messages.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "viewer/protocol/messages.h"

namespace warpscope::gui {

using Files = std::map<std::string, std::string>;

/// The capture, workload or source file that would run. Empty if they are only headers, data or
/// GPUs.
std::string program_among(const Files& files);

/// What stops play, on the selected SM.
struct Breaks {
    unsigned events = 0;  ///< Of WarpEvent's flags.
    std::set<Breakpoint> lines = {};
    bool selected_warp_only = false;

    bool any() const { return events != 0 || !lines.empty(); }
};

enum class Direction : std::uint8_t { Back, Forwards };

class Model {
public:
    using Send = std::function<void(protocol::Message)>;

    static constexpr unsigned kTileColumns = 128;
    static constexpr double kFastest = 1'000'000;  ///< Of play, in cycles a second.

    explicit Model(Send send, Bytes snapshot_bytes = kSnapshotBudget)
        : send_(std::move(send)), snapshot_bytes_(snapshot_bytes) {}

    static constexpr const char* kRealGpu = "rtx3090";

    /// For an address or a command that leaves a choice out.
    static protocol::Load default_setup() { return {"reduce", "mini", "gto"}; }

    void receive(const protocol::Message& message);
    /// Moves the cursor on by `seconds` of play.
    void advance(double seconds);
    /// Call after each frame, so that only what its panels wanted is asked for.
    void end_frame();

    // The experiment. Each change starts a new run.
    const protocol::Load& setup() const { return setup_; }
    void load(protocol::Load setup);
    /// As `load`, for a change after which the same cycle is worth seeing again.
    void reload(protocol::Load setup);
    /// An example that older GPUs refuse brings its own.
    void choose_input(const std::string& input);
    void fail(std::string message);
    void cancel() { request(protocol::Cancel()); }
    /// The example whose edit has become the input since the last call, or nothing.
    std::string take_edited_example() { return std::exchange(edited_example_, ""); }

    /// Whether another program has been pasted over the input since the last call.
    bool take_pasted() { return std::exchange(pasted_, false); }
    /// Until it is, the user's own programs move from the teaching GPU to a real one.
    bool gpu_is_chosen = false;
    void prefer_real_gpu();
    /// Of a course that is not built in, or null.
    std::shared_ptr<const CourseFiles> course;
    /// Whatever is pasted over an exercise's source is still that exercise's.
    bool is_exercise = false;

    // The user's own files, which are those of the setup.
    /// Makes a program the input and a preset the GPU. With `keep` off the simulator will read
    /// the files from disk by itself. What they would replace is kept under another name: the
    /// result says which, in sentences.
    std::string open(const Files& files, bool keep);
    /// Adds files, under new names where the old ones would change what runs.
    void keep_files(const Files& files);
    /// Throws InputError if the name will not do.
    void rename_file(const std::string& from, const std::string& to);
    void remove_file(const std::string& name);
    /// Drops the files that the run has not read and the editor does not list.
    void remove_unused_files();
    /// Drops them all, with what was chosen for their sake. Call `load` next.
    void clear_files();
    /// Keeps the files, and nothing else that was chosen. Call `load` next.
    void reset_choices();
    /// Whether the run has read it so far.
    bool has_read(const std::string& name) const;
    /// Whether the run has looked for a file of this name, and found none.
    bool lacks(std::string_view name) const;
    const std::string& digest(const std::string& name) const;

    // The files that can be edited.
    const std::vector<SourceFile>& sources() const { return sources_; }
    /// The one in the editor, which has no name if there is none.
    const SourceFile& source() const { return sources_[shown_]; }
    /// Changes when that is replaced by anything but `edit`.
    unsigned source_version() const { return source_version_; }
    void show_source(std::string_view name);
    /// Which of the user's files it is. Empty if it is built in, or on the disk and not edited.
    std::string own_name(const SourceFile& source) const;
    /// Returns false if the name is taken.
    bool add_source(const std::string& name);
    /// Keeps the text among the opened files. An example's or a capture's gets a new name.
    void edit(std::string text);
    /// Runs the same input with this text in one of the user's files.
    void replace_file(const std::string& name, const std::string& text);
    /// Since the run began.
    bool edited() const { return edited_; }
    /// What `run_source` would load.
    protocol::Load setup_as_edited() const;
    const std::string& input_as_edited() const {
        return next_input_.empty() ? setup_.input : next_input_;
    }
    /// Runs the edits, or the file in the editor if that is another program.
    void run_source();
    /// As the present run read them.
    const std::vector<SourceFile>& sources_as_run() const { return sources_as_run_; }
    /// The names that the input has had and taken since the last call, by an edit or a rename.
    std::vector<std::pair<std::string, std::string>> take_renames() {
        return std::exchange(renames_, {});
    }
    /// If not, a file on the disk that has this name is another file.
    bool came_from_disk(const std::string& name) const { return from_disk_.contains(name); }
    /// The file on disk now holds the text.
    void note_saved();

    // The cursor.
    Cycle cursor() const { return look_.cycle; }
    /// The last cycle that it can go to so far: the run's own, or that of a longer one beside it.
    Cycle last_cycle() const { return std::max(explored_.cycles, horizon_); }
    void set_horizon(Cycle cycle) { horizon_ = cycle; }
    void seek(Cycle cycle);
    void jump(Cycle cycle);
    void step(std::int64_t cycles);
    /// To the nearest cycle with one of the events, of the selected warp or of any on its SM.
    void find(Direction direction, unsigned events, bool selected_warp_only);
    void find_break(Direction direction);
    bool searching() const { return search_.has_value(); }
    /// How the last search ended, or what play has skipped.
    const std::string& notice() const { return notice_; }
    bool playing() const { return playing_; }
    void play();
    void pause();
    void toggle_play() { playing_ ? pause() : play(); }
    /// How far play has got towards the next cycle, from 0 to 1.
    double part_cycle() const { return part_cycle_; }
    /// Cycles in a second. Until it is set, and again in each new view, it suits the subject.
    double speed() const;
    void set_speed(double cycles);

    /// Takes the other's breaks, speed, subject, warp and cursor.
    void take_over(const Model& other);

    Breaks breaks;  ///< They outlast a run.

    // What is being watched.
    Subject subject() const { return look_.subject; }
    /// Call in each frame. A new subject, or a new run, moves the cursor to something to see,
    /// unless the user has put it where there is something.
    void watch(Subject subject);
    /// The cursor stays where it is, even if there is nothing to see.
    void hold_cursor() { wants_sight_ = false, placer_ = Placer::User; }
    /// Once any search has ended, goes on to something to see if there is nothing.
    void want_sight() { wants_sight_ = true; }
    /// The next subject is no change of view, and so leaves the cursor and the speed alone.
    void forget_subject() { is_watching_ = false; }
    /// Goes to the launch's first block.
    void choose_launch(std::uint32_t index);
    bool has_chosen_launch() const { return look_.launch == view_.launch && launch_is_users_; }
    /// Whether that launch has used the tensor units, or may have for all that is known.
    bool has_products(std::uint32_t launch) const;
    /// From the first block of the launch on view, to its end as far as that is known.
    std::pair<Cycle, Cycle> launch_span() const;
    /// The same from the first launch to the last. The whole run, if none has begun.
    std::pair<Cycle, Cycle> kernel_span() const;

    /// Keeps the access on view while the cursor is within its journey, and marks one request.
    void follow(const AccessReport& access, const AccessReport::Request& request, Cycle cycle);
    /// The cursor goes back to where the access issued, so that the next one is that after it.
    void stop_following();
    /// Null unless one is being followed.
    const AccessReport::Request* followed() const {
        return look_.followed.issued == kNever ? nullptr : &followed_;
    }
    AccessReport::Cache followed_cache() const { return followed_cache_; }

    // The selection.
    unsigned sm() const { return look_.sm; }
    void select_sm(unsigned sm);
    unsigned slot() const { return look_.slot; }
    void select_slot(unsigned slot);
    /// The next of those that are on the SM.
    void select_neighbour(Direction direction);
    unsigned slice() const { return look_.slice; }
    void select_slice(unsigned slice);
    void select_memory(std::string region, Bytes offset);
    /// Null if the slot holds no warp at the cursor.
    const WarpReport* warp(unsigned slot) const;
    /// The selected warp's next instruction, if the listing has it.
    const Listing::Row* next_instruction() const;

    // What the simulator has sent.
    std::uint32_t generation() const { return generation_; }
    const protocol::Catalogue& catalogue() const { return catalogue_; }
    const protocol::Preset& preset() const { return preset_; }
    const std::optional<protocol::Loaded>& loaded() const { return loaded_; }
    const protocol::Explored& explored() const { return explored_; }
    const Listing& listing() const { return listing_; }
    /// Changes whenever the listing does.
    unsigned listing_version() const { return listing_version_; }
    const Analysis& analysis() const { return analysis_; }
    const History& history() const { return history_; }
    /// Of the whole run, once it has finished.
    const std::optional<Verdict>& verdict() const { return verdict_; }
    /// What can be said meanwhile. A cancelled run keeps its last.
    const Forecast& forecast() const { return forecast_; }
    /// Null until the run has ended, and for a figure that it lacks.
    const SummaryRow* figure(std::string_view label) const;
    /// The cycles in which any kernel ran. 0 until the run has ended, and in a functional run.
    Cycle kernel_cycles() const { return history_.kernel_cycles; }
    /// At the loaded GPU's clock.
    double microseconds(Cycle cycles) const;
    /// The verdict's or the forecast's, and those of the launch at the cursor if it says nothing of
    /// that kernel. Those of a launch that the user has chosen come first.
    std::vector<Finding> findings() const;
    /// Asks for its gains to be measured, which is done only while somebody looks at them.
    void explain();
    const protocol::View& view() const { return view_; }
    /// The same, and asks that later views have this detail.
    const protocol::View& view(protocol::Detail detail);
    /// The last that came. Asks for this one, if that is another.
    const std::optional<Output>& output(const OutputRequest& wanted);
    /// Why the input was refused or the kernel stopped. Empty if neither happened.
    const std::string& error() const {
        return failure_.message.empty() ? explored_.fault : failure_.message;
    }
    /// With what the checks have found, and the line that is looping.
    std::vector<protocol::Problem> problems() const;
    const protocol::Checked& checked() const { return checked_; }
    bool run_ended() const { return explored_.status != RunStatus::Running || explored_.cancelled; }
    /// Whether the view is that of the cursor.
    bool settled() const { return loaded_ && !awaited_look_ && !search_; }

    /// Tile `index` of the selected SM's timeline. Asks for it, and returns null, if it is not
    /// here.
    const Timeline* tile(Cycle cycles_per_column, Cycle index);
    /// The same, without asking.
    const Timeline* tile_at_hand(Cycle cycles_per_column, Cycle index) const;

    /// A trace has the warps from `from` on.
    void export_run(protocol::Export::Format format, Cycle from);
    std::vector<protocol::Exported> take_exports() { return std::exchange(exports_, {}); }

private:
    /// Who a search is for: the user, play that watches for breaks or skips, or a new view.
    enum class Errand : std::uint8_t { Find, Break, Skip, Sight };

    void request(protocol::Request body);
    void look();
    void move_cursor(Cycle cycle);
    SearchRequest search_for(Cycle until, const Breaks& wanted) const;
    /// Each is tried if those before it find nothing.
    void search(Errand errand, std::deque<SearchRequest> requests);
    void cancel_search();
    void take_hit(const Found& found);
    bool is_dull() const;
    void skip_dull_cycles();
    bool has_sight() const;
    void go_to_sight();
    void go_to_slowest_launch();
    void go_to_launch_with_products();
    void keep_to_live_warp();
    /// `before` is the text that the last edit replaced.
    void name_pasted_program(const std::string& before);
    TimelineRange tile_range(Cycle cycles_per_column, Cycle index) const;
    std::string new_name(std::string_view like, std::string_view suffix,
                         const Files& coming = {}) const;
    const std::string* name_like(std::string_view name) const;
    void choose_among(const Files& files, protocol::Load& setup) const;
    void switch_launch(protocol::Load& next);
    void list_source(const std::string& name, const std::string& own_name, const std::string& text);
    void list_own_file(const std::string& name);
    void clear_sources();
    void preview_input();
    void take(protocol::Catalogue reply) { catalogue_ = std::move(reply); }
    void take(protocol::Preset reply) { preset_ = std::move(reply); }
    void take(protocol::Failed reply);
    void take(protocol::Loaded reply);
    void take(protocol::Explored reply);
    void take(Listing reply);
    void take(protocol::View reply);
    void take(Timeline reply);
    void take(const protocol::Sources& reply);
    void take(protocol::FileRead reply) { reads_[std::move(reply.path)] = std::move(reply.name); }
    void take(LaunchForm reply) { setup_.program.form = std::move(reply); }
    void take(Analysis reply) { analysis_ = std::move(reply); }
    void take(History reply) { history_ = std::move(reply); }
    void take(Verdict reply) { verdict_ = std::move(reply); }
    void take(Forecast reply) { forecast_ = std::move(reply); }
    void take(Found reply);
    void take(Output reply) { output_ = std::move(reply); }
    void take(protocol::Checked reply) { checked_ = std::move(reply); }
    void take(protocol::Exported reply) { exports_.push_back(std::move(reply)); }

    // These come on the workspace's own channel.
    void take(const protocol::CourseRead& /*reply*/) {}
    void take(const protocol::Graded& /*reply*/) {}

    Send send_;
    Bytes snapshot_bytes_;
    protocol::Load setup_ = default_setup();
    std::uint32_t generation_ = 0;
    std::string edited_example_;

    std::vector<SourceFile> sources_ = {SourceFile()};  ///< Never empty.
    std::size_t shown_ = 0;
    unsigned source_version_ = 0;
    bool edited_ = false;
    std::string next_input_;  ///< An edited example, which is not yet the input.
    std::vector<SourceFile> sources_as_run_;
    /// The last text that an edit replaced which was a program. It may be emptied before a paste.
    std::string replaced_program_;
    std::vector<std::pair<std::string, std::string>> renames_;
    bool pasted_ = false;

    struct Origin {
        std::string own_name;
        std::string legacy_text;  ///< As it came, if that was not UTF-8.
    };
    std::map<std::string, Origin> origins_;  ///< By the source's name.
    std::uint32_t sources_generation_ = 0;
    bool reads_disk_ = false;
    std::map<std::string, std::string> reads_;  ///< Of FileRead: the name, by the path.
    std::set<std::string> from_disk_;
    mutable std::map<std::string, std::string> digests_;
    std::map<std::string, protocol::ProgramOptions> launches_;  ///< Of earlier inputs.

    protocol::Look look_;
    Cycle horizon_ = 0;
    bool playing_ = false;
    double part_cycle_ = 0;
    double chosen_speed_ = 0;  ///< 0 if none is.
    double dull_seconds_ = 0;
    std::string notice_;
    bool is_watching_ = false;
    bool wants_sight_ = false;
    /// Who last put the cursor where it is, since the run began or a launch was chosen.
    enum class Placer : std::uint8_t { Nobody, View, User } placer_ = Placer::Nobody;
    bool launch_is_users_ = false;
    AccessReport::Request followed_;
    AccessReport::Cache followed_cache_ = AccessReport::Cache::None;
    Cycle followed_until_ = 0;

    // One of each is asked for at a time, so that a slow answer builds no backlog.
    std::optional<protocol::Look> awaited_look_;
    std::optional<TimelineRange> awaited_tile_;
    std::optional<SearchRequest> search_;
    Errand errand_ = Errand::Find;
    std::deque<SearchRequest> other_searches_;
    std::deque<std::pair<Direction, Breaks>> later_finds_;  ///< Asked for during a search.
    std::uint32_t searches_ = 0;
    std::optional<OutputRequest> asked_output_;
    bool view_is_stale_ = false;
    // In this frame.
    unsigned wanted_details_ = 0;
    std::vector<TimelineRange> missing_tiles_;

    protocol::Catalogue catalogue_;
    protocol::Preset preset_;
    std::optional<protocol::Loaded> loaded_;
    protocol::Explored explored_;
    protocol::Checked checked_;
    Listing listing_;
    unsigned listing_version_ = 0;
    Analysis analysis_;
    History history_;
    std::optional<Verdict> verdict_;
    Forecast forecast_;
    std::uint32_t explained_generation_ = 0;
    protocol::View view_;
    std::optional<Output> output_;
    protocol::Failed failure_;
    std::map<TimelineRange, Timeline> tiles_;
    std::vector<protocol::Exported> exports_;
};

}  // namespace warpscope::gui
