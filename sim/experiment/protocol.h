// The messages between the window and the simulator. They cross a thread on the desktop and a
// Worker's boundary in the page, as bytes in both.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "config/settings.h"
#include "experiment/experiment.h"
#include "experiment/launch_form.h"
#include "experiment/playback.h"
#include "experiment/summary.h"

namespace warpscope::protocol {

/// Bytes, not text.
using Message = std::string;

struct ProgramOptions {
    bool keep_branches = false;
    bool check = false;
    std::string arguments = {};  ///< Of main, with spaces between.
    LaunchForm form = {};
};

/// Starts a new run. Answered by SourceFile; by Preset, if the GPU could be read; by LaunchForm, if
/// the source could be compiled; and then by Loaded or Failed.
struct Load {
    std::string input;
    std::string gpu;
    std::string scheduler;
    std::map<std::string, std::string> settings = {};
    std::map<std::string, std::string> files = {};  ///< The bytes of opened files, by name.
    ProgramOptions program = {};
};

/// Moves the cursor. Answered by View, once the run has got that far or has ended.
struct Look {
    Cycle cycle = 0;
    unsigned sm = 0;
    unsigned slot = 0;  ///< Where launches overlap, the view is of this warp's.
};

/// A TimelineRange is answered by a Timeline.
using Request = std::variant<Load, Look, TimelineRange>;

/// Sent once, unasked.
struct Catalogue {
    std::vector<Choice> examples;
    std::vector<Choice> gpus;
    std::vector<Choice> schedulers;
};

/// The GPU's settings before any is overridden.
struct Preset {
    std::vector<SettingInfo> settings;
};

/// Sent again whenever a program launches something that fills more slots.
struct Loaded {
    unsigned sms = 0;
    unsigned warp_slots = 0;  ///< The most that any launch fills on one SM.
    Cycle launch_latency = 0;
};

struct Failed {
    std::string message;
};

/// How far the run has got. Sent now and then, and when it ends.
struct Explored {
    Cycle cycles = 0;
    double fraction = 0;
    RunStatus status = RunStatus::Running;
    std::string fault = {};
    std::string result = {};   ///< As `warpscope run --json` prints it.
    std::string printed = {};  ///< The start of it.
    std::string remarks = {};  ///< Warnings and notes.
};

struct SourceFile {
    std::string name;
    std::string text;  ///< Empty if it could not be found.
};

/// The code of the kernel under the cursor. Sent before the first View that refers to it.
struct Listing {
    std::vector<InstructionSource> instructions;
    std::vector<SourceFile> files;
};

struct View {
    Cycle cycle = 0;
    unsigned sm = 0;
    std::uint32_t launch = 0;
    Cycle launch_start = 0;
    Cycle launch_end = 0;  ///< As far as is known.
    std::vector<WarpReport> warps;
    Summary so_far = {};
    Summary whole = {};  ///< Has no rows until the launch is known to finish.
    unsigned slot = 0;
};

using Reply = std::variant<Catalogue, Preset, Loaded, Failed, Explored, Listing, View, Timeline,
                           SourceFile, LaunchForm>;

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
