// The parts of messages that speak to a user of the command line. The window has other words for
// each, in viewer/wording.cpp, so a message that names a flag takes those words from here.
#pragma once

namespace warpscope::advice {

inline constexpr const char* kHeaderFolders = "not beside this file or in a folder given with -I";
inline constexpr const char* kKeepBranches = "--keep-branches keeps it";
inline constexpr const char* kForgiveReads = "--forgive-reads makes such a read a warning";
inline constexpr const char* kSupplyInput = "--stdin supplies it";
inline constexpr const char* kSupplyFile =
    "name it as an argument or with --file, or open it in the window";
inline constexpr const char* kHostStepLimit = "the limit of --max-host-steps";
inline constexpr const char* kCycleLimit = "the limit of --max-cycles";
inline constexpr const char* kReplaceCycleLimit = "Give --max-cycles to replace this limit";
inline constexpr const char* kWriteWorkload =
    "Give a workload file (.toml) that names it as its source, or --launch";
inline constexpr const char* kRandomScheduler = "Any ready warp, drawn with --seed";

}  // namespace warpscope::advice
