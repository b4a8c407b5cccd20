// The whole GPU, working through a command log. A copy of it is a snapshot.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "gpu/command_log.h"
#include "gpu/launch_snapshots.h"
#include "gpu/packed_list.h"
#include "gpu/run_types.h"
#include "memory/dram_channel.h"
#include "reports/warp.h"

namespace warpscope {

struct Device;
class TimedMachine;

class Gpu {
public:
    /// Throws InputError for an unknown scheduler.
    Gpu(std::shared_ptr<const CommandLog> log, RunOptions options);
    /// Runs that one launch again. `config` must have the same L2 and instructions as its own.
    Gpu(const LaunchSnapshot& start, const GpuConfig& config, const RunOptions& options);
    Gpu(const Gpu& other);
    Gpu(Gpu&& other) noexcept;
    Gpu& operator=(const Gpu& other);
    Gpu& operator=(Gpu&& other) noexcept;
    ~Gpu();

    /// Runs to the end, or to a fault.
    void run();
    /// Does a few milliseconds' work, so that a caller can show progress or be cancelled.
    void run_slice(Cycle limit = kNever);
    /// Simulates every cycle before `cycle`, unless the run ends first. Pausing changes no result.
    void run_until(Cycle cycle);

    /// Simulates one cycle, and returns whether it could.
    bool step();

    RunStatus status() const;
    /// Still running, but it can do nothing until the host adds to the log or closes it.
    bool waits_for_host() const;
    /// The HostCallCommand whose function it waits for, if that is why it waits.
    std::optional<std::size_t> awaited_call() const;
    /// While it waits: what it has for the host since the wait before.
    const std::vector<Delivery>& deliveries() const;
    /// While it waits: a word that both it and the host's stores have changed since then.
    std::optional<Address> contested_word() const;
    /// Whether it has finished the command with this index in the log.
    bool is_done(std::size_t command) const;
    /// The number of cycles simulated; 0 in a functional run.
    Cycle now() const;
    /// That, plus the time for which the GPU stood idle while the host's code ran.
    Cycle wall_clock() const;
    /// False for any other physical byte, and in a functional run.
    bool holds_managed_page(Bytes physical) const;
    /// Only when the status is Faulted.
    const Fault& fault() const;
    Progress progress() const;
    /// Whether sampling has left any block untimed.
    bool is_estimate() const;

    /// The launches begun so far, in the order in which they began.
    std::size_t launch_count() const;
    LaunchResult launch(std::size_t index) const;
    /// Each takes kilobytes, so this is for short runs.
    std::vector<LaunchResult> launches() const;
    /// Their indices in the order in which they were made, which is that of results.
    std::vector<std::uint32_t> launches_by_number() const;
    /// Costs little, and has no length until the launch has finished.
    LaunchOutline launch_as_begun(std::size_t index) const;
    /// Empty unless the run's options ask for them.
    const LaunchSnapshots& snapshots() const;
    /// The copies over the host link that have begun.
    const PackedList<TransferResult>& transfers() const;
    /// What kernels have printed.
    std::string_view printed() const;
    /// Empty unless the run's options ask for it.
    std::span<const DramTraceEntry> dram_trace(unsigned channel) const;
    /// The warps resident on one SM, by slot. Each names the launch that its PCs refer to.
    std::vector<WarpReport> warps(unsigned sm) const;
    /// What each warp slot of one SM did in the last cycle simulated.
    std::vector<WarpState> last_states(unsigned sm) const;
    /// A buffer's bytes, without the stores of the epoch under way.
    std::vector<std::byte> read(const Allocation& buffer) const;

    /// Null in a functional run.
    const TimedMachine* machine() const;
    const DeviceMemory& memory() const;
    /// Has an SM's load/store unit keep a record of one access, which changes no result.
    void watch(unsigned sm, const AccessName& access);

    /// The state of a run that has no host to serve and has not faulted. Only this build can read
    /// it, into a GPU that has not run and has the same log and options.
    std::string save();
    void restore(std::string_view state);

    const CommandLog& log() const;
    /// One that has not run, with the same log.
    Gpu restarted(RunOptions options) const;
    const GpuConfig& config() const;
    const RunOptions& options() const;
    /// About how much host memory this GPU holds that `other`, if given, does not share.
    Bytes footprint(const Gpu* other = nullptr) const;

private:
    std::unique_ptr<Device> device_;
};

/// Lets go of what `gpu` has done of its log, which no other run can then use.
void drop_what_is_done(CommandLog& log, const Gpu& gpu);

}  // namespace warpscope
