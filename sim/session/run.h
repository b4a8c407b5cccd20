// One run of an experiment: the GPU, and the host program if there is one.
#pragma once

#include "session/experiment.h"

namespace warpscope {

struct Run {
    /// Whether the log is wanted after the run. If not, each command goes once it is done.
    enum class Log : std::uint8_t { Kept, Dropped };

    explicit Run(const Experiment& experiment, Log log = Log::Kept);
    /// Drops even the log of a workload or a capture, which belongs to the experiment.
    static Run only_run_of(Experiment& experiment);

    /// A few milliseconds' work. Both throw InputError if the program launches what cannot run.
    void run_slice();
    void run();

    std::shared_ptr<HostProgram> host;        ///< Null for a workload file.
    std::shared_ptr<CommandLog> dropped_log;  ///< Null if it is kept.
    Gpu gpu;
};

// These take the GPU apart from the host, since the window keeps it among its snapshots.

RunStatus status_of(const Gpu& gpu, const HostProgram* host);
/// Only when the status is Faulted.
const Fault& fault_of(const Gpu& gpu, const HostProgram* host);
/// Why the figures of a run that has ended are not to be compared with others: a fault, a launch
/// that was rejected, or the program's status. Empty if they are sound.
std::string failure_of(const Gpu& gpu, const HostProgram* host);
/// What the program and its kernels have printed.
std::string_view output_of(const Gpu& gpu, const HostProgram* host);
/// Those of the kernels so far.
std::vector<cuda::Diagnostic> kernel_warnings(const Gpu& gpu);
/// Lets the host run if the GPU waits for it, and collects the kernels' last words.
void serve_host(const Gpu& gpu, HostProgram* host);

}  // namespace warpscope
