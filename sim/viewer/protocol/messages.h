// The messages between the window and the simulator. They cross a thread on the desktop and a
// Worker's boundary in the page, as bytes in both.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "config/gpu_config.h"
#include "config/setting_info.h"
#include "reports/choice.h"
#include "reports/course.h"
#include "reports/forecast.h"
#include "reports/grade.h"
#include "reports/history.h"
#include "reports/study.h"
#include "reports/timeline.h"
#include "support/error.h"
#include "viewer/protocol/access.h"
#include "viewer/protocol/analysis.h"
#include "viewer/protocol/chip.h"
#include "viewer/protocol/fragments.h"
#include "viewer/protocol/launch_form.h"
#include "viewer/protocol/listing.h"
#include "viewer/protocol/output.h"
#include "viewer/protocol/places.h"
#include "viewer/protocol/search.h"
#include "viewer/protocol/values.h"

namespace warpscope::protocol {

/// Bytes, not text.
using Message = std::string;

struct ProgramOptions {
    bool keep_branches = false;
    bool check = false;          ///< The run itself stops at what the checks find.
    std::string arguments = {};  ///< Of main, with spaces between.
    LaunchForm form = {};
    bool functional = false;
    bool sample = false;
    std::string standard_input = {};
    std::string compiler_flags = {};  ///< As for nvcc, with spaces between.
    bool forgive_reads = false;
};

/// Starts a new run. Answered by Preset, if the GPU could be read; by LaunchForm, if the source
/// could be compiled; by Sources; and then by Loaded or Failed.
struct Load {
    std::string input;
    std::string gpu;
    std::string scheduler;
    std::map<std::string, std::string> settings = {};
    std::map<std::string, std::string> files = {};  ///< The bytes of opened files, by name.
    ProgramOptions program = {};
    Bytes snapshot_bytes = kSnapshotBudget;
    WhatIf what_if = {};      ///< For an ideal run.
    CourseFiles course = {};  ///< Of one that is not built in. They are no part of a saved run.
};

/// Answered by CourseRead.
struct ReadCourse {
    CourseFiles files;
};

/// Answered by a Graded after each test. It replaces any that has not ended.
struct Submit {
    std::string exercise;  ///< Its path.
    std::string source;
    CourseFiles course;
};

/// The parts of a View that are filled in only while a panel shows them.
enum Detail : std::uint8_t {
    kChip = 1,
    kPipeline = 2,
    kCaches = 4,
    kDram = 8,
    kRegisters = 16,
    kMemory = 32,
    kAccess = 64,
    kFragments = 128,
};

inline constexpr std::uint32_t kNoLaunch = ~0U;

/// Moves the cursor. Answered by View, once the run has got that far or has ended.
struct Look {
    Cycle cycle = 0;
    unsigned sm = 0;
    unsigned slot = 0;   ///< Where launches overlap, the view is of this warp's.
    unsigned slice = 0;  ///< Of the L2. It also chooses the DRAM channel behind it.
    unsigned details = 0;
    std::string region = {};
    Bytes offset = 0;
    Subject subject = Subject::None;
    /// Chosen from the list. It is shown while the cursor is in it, whichever warp is selected.
    std::uint32_t launch = kNoLaunch;
    AccessName followed = {};  ///< If it names one, it is shown in place of the warp's latest.

    bool operator==(const Look&) const = default;
};

/// Ends the run, or its checks, where it has got to. Answered by Explored or Checked.
struct Cancel {
    bool unused = false;
};

/// Asks for the run's findings to be measured once it has ended. A Verdict follows each result.
struct Explain {
    bool unused = false;
};

/// Answered by Exported.
struct Export {
    enum class Format : std::uint8_t { Csv, Trace };

    Format format = Format::Csv;
    unsigned sm = 0;
    Cycle from = 0;
};

/// A TimelineRange is answered by a Timeline, and a SearchRequest by Found. A later one of either
/// replaces an earlier one that has no answer yet.
/// An OutputRequest is answered by Output once the run has ended.
using Request = std::variant<Load, Look, TimelineRange, SearchRequest, Cancel, Export, Explain,
                             OutputRequest, ReadCourse, Submit>;

/// Sent once, unasked.
struct Catalogue {
    std::vector<Choice> examples;
    std::vector<Choice> gpus;
    std::vector<Choice> schedulers;
    std::vector<Lesson> lessons;
    study::Recorded study;
};

struct CourseRead {
    Course course;
    std::string problem = {};  ///< Why there is none.
};

struct Graded {
    Grade grade;
    std::string result = {};  ///< Once it has ended, as `warpscope grade --json` has it.
};

/// The GPU's settings before any is overridden.
struct Preset {
    std::vector<SettingInfo> settings;
};

/// The files that can be edited: the CUDA C first, and then the others that the run read.
/// Bytes that are not UTF-8 are left as they are.
struct Sources {
    std::vector<SourceFile> files;
    bool reads_disk = false;
};

/// The run has asked for a file that is neither built in nor on the disk. A program can do so at
/// any time.
struct FileRead {
    std::string path;
    std::string name;  ///< Which of the Load's files it got. Empty if it got none.
};

/// What the window needs to know of the GPU, with its settings applied.
struct Machine {
    ChipConfig chip;
    SmConfig sm;
    SharedConfig shared;
    DramConfig dram;
    unsigned slices = 0;
    unsigned register_banks = 0;
};

/// Sent again whenever a program launches something that needs more rows of the timeline.
struct Loaded {
    Machine machine;
    unsigned warp_slots = 0;  ///< The most that any launch fills on one SM.
    bool has_main = false;
    unsigned in_flight = 0;  ///< Of InFlight's kinds, those that any launch's code can start.
};

/// Something to mark in the editor.
struct Problem {
    Severity level = Severity::Error;
    SourceLocation where;
    std::string message;
};

struct Failed {
    std::string message;
    std::vector<Problem> problems = {};
};

/// How far the run has got. Sent now and then, and when it ends.
struct Explored {
    Cycle cycles = 0;
    double fraction = 0;
    RunStatus status = RunStatus::Running;
    bool cancelled = false;
    double seconds = 0;
    bool estimated = false;
    std::string fault = {};
    std::string result = {};   ///< As `warpscope run --json` prints it.
    std::string printed = {};  ///< The start of it.
    std::string remarks = {};  ///< Warnings and notes.
    std::vector<Problem> problems = {};
    /// The line that a quiet run is looping at, or that a cancelled one had reached. Its message is
    /// empty if there is none.
    Problem looping = {};
    /// Why the figures of a run that has ended are not to be compared. Empty if they are sound.
    std::string unsound = {};
};

/// The checks for races, uninitialised reads and divergent barriers, which follow a run. Sent when
/// they begin and when they end.
struct Checked {
    enum class State : std::uint8_t { Waiting, Running, Passed, Found, Incomplete };

    State state = State::Waiting;
    std::string message = {};  ///< What was found, or why they did not get to the end.
    Problem problem = {};
};

struct View {
    /// Where the cursor is in a launch that sampling times only in part.
    enum class Sample : std::uint8_t {
        None,
        Counted,    ///< In the first part that was timed.
        Uncounted,  ///< Perhaps in a later one, whose counts start afresh.
        Untimed,
    };

    Look look;
    Cycle cycle = 0;  ///< That of the look, or the run's end.
    std::uint32_t launch = 0;
    Cycle launch_start = 0;
    Cycle launch_latency = 0;
    Cycle launch_end = 0;    ///< As far as is known.
    bool is_lively = false;  ///< The look's subject did something in the last cycle.
    std::vector<WarpReport> warps = {};
    InFlight in_flight = {};
    Sample sample = Sample::None;
    Summary so_far = {};  ///< Only its time, where a sample has no counts.
    Summary whole = {};   ///< Has no rows until the launch is known to finish.
    std::vector<Extent> extents = {};

    ChipReport chip = {};
    PipelineReport pipeline = {};
    std::array<CacheReport, 2> caches = {};  ///< The L1 and the slice.
    ChannelReport dram = {};
    std::vector<RegisterReport> registers = {};
    MemoryReport memory = {};
    AccessReport access = {};
    ProductReport product = {};
};

struct Exported {
    std::string name;
    std::string bytes;
};

/// A Listing and an Analysis are of the launch under the cursor, and come before its first View.
/// A Verdict with estimates comes when a run has finished. Before that, a long run sends a Forecast
/// now and then.
using Reply = std::variant<Catalogue, Preset, Loaded, Failed, Explored, Listing, View, Timeline,
                           Sources, FileRead, LaunchForm, Analysis, History, Found, Exported,
                           Checked, Verdict, Output, CourseRead, Graded, Forecast>;

/// Each Load starts a generation, so that replies about an earlier run can be told apart.
template <class Body>
struct Envelope {
    std::uint32_t generation = 0;
    Body body;
};

Message encode_request(Envelope<Request> request);
Message encode_reply(Envelope<Reply> reply);
Envelope<Request> decode_request(const Message& message);
Envelope<Reply> decode_reply(const Message& message);

}  // namespace warpscope::protocol
