// Takes the log's commands to the machine and the copy engines as their streams allow.
#pragma once

#include <map>
#include <memory>
#include <variant>

#include "gpu/child_launches.h"
#include "gpu/copy_engines.h"
#include "gpu/functional_machine.h"
#include "gpu/host_timeline.h"
#include "gpu/launch_history.h"
#include "gpu/launch_snapshots.h"
#include "gpu/race_check.h"
#include "gpu/repeats.h"
#include "gpu/steady_rate.h"
#include "gpu/streams.h"
#include "gpu/timed_machine.h"

namespace warpscope {

struct Device {
    /// With `start`, the log holds its launch alone.
    Device(std::shared_ptr<const CommandLog> commands, const RunOptions& run_options,
           const LaunchSnapshot* start = nullptr);

    /// Runs until `cycle`, or until about `work` has been done.
    void advance(Cycle cycle, Count work);

    const TimedMachine* timed() const { return std::get_if<TimedMachine>(&machine); }
    Cycle now() const { return timed() == nullptr ? 0 : timed()->now(); }
    Cycle wall_clock() const { return host_.wall_clock(now()); }
    /// The host has yet to say what follows its last wait, or to run a function.
    bool waits_for_host() const {
        return (at_wait_ && log->is_open() && !log->has_batch_after(passed_)) || awaited_call();
    }
    std::optional<std::size_t> awaited_call() const {
        const std::optional<std::size_t> call = called_;
        return call && log->is_open() && log->return_of(*call) == nullptr ? call : std::nullopt;
    }
    bool is_finished() const { return !at_wait_ && streams.all_done(); }
    LaunchResult launch(std::size_t index) const;
    /// Of the launches that are running.
    Count finished_blocks() const;
    void archive(Archive& keep);

    std::shared_ptr<const CommandLog> log;
    RunOptions options;
    std::variant<TimedMachine, FunctionalMachine> machine;
    DeviceMemory memory;
    Streams streams;
    LaunchHistory launches;
    PackedList<TransferResult> transfers;
    std::vector<Delivery> deliveries;  ///< Since the wait before the last.
    /// A word that the host's stores have overwritten since then, after the device had changed it.
    std::optional<Address> contested;
    std::optional<Fault> fault;
    LaunchSnapshots snapshots;

private:
    /// The launch whose time is being estimated. No other runs meanwhile.
    struct Estimate {
        enum class Phase : std::uint8_t {
            None,
            StandingIn,  ///< Other threads are timed in its place, on the memory as it was
                         ///< `before`.
            Sampling,    ///< Some of it is timed, on such a copy.
            Timing,      ///< Its chosen waves are timed, on the memory itself.
            Filling,     ///< The rest of its blocks then run functionally.
            Probing,     ///< Single blocks run functionally, on a copy of the memory.
            Counting,    ///< It all runs functionally, now that its sample is timed.
            Expecting,   ///< It is about to be tried, once the commands that follow it have begun.
            Seeking,     ///< It all runs functionally, to meet the first fault. Its copy met one.
            Trying,      ///< It all runs functionally, to see whether it repeats an earlier launch.
            Repeating,   ///< Likewise, with no way back if it does not.
            Holding,     ///< The clock moves on by the time that those blocks would have taken.
            Evaluating,  ///< Its own threads run functionally, before others stand in.
        };

        /// Some of the grid, which has a rate of its own.
        struct Part {
            enum class Kind : std::uint8_t { First, LastWave, Between, PartialWave };

            Kind kind = Kind::First;
            std::uint64_t blocks = 0;  ///< That it stands for.
            BlockRange timed = {};     ///< At most.
            Counters counted = {};     ///< While it was timed.
            Stretch steady = {};

            void archive(auto& keep) {
                keep(kind, blocks, timed.first, timed.count, counted, steady);
            }
        };

        Phase phase = Phase::None;
        std::uint32_t index = 0;
        Cycle end = kNever;
        Counters counters = {};
        DeviceMemory before = {};  ///< To work on, or to go back to if it is no repeat.
        BlockProbes probes = {};
        SteadyRate rate = {};
        std::vector<Part> parts = {};
        std::uint32_t at = 0;          ///< The part that is being timed.
        Cycle since = 0;               ///< When its first block could start.
        Count most_work = kNever;      ///< What the functional machine's clock may reach.
        Cycle whole_end = kNever;      ///< If the copy ran it all, with no other launch waiting.
        bool followed_launch = false;  ///< So did any that the probes have kept waiting.
        bool keeps_waiting = false;    ///< Another launch could have begun.

        bool samples_a_copy() const { return phase == Phase::Sampling || phase == Phase::Probing; }
        bool may_go_back() const { return phase == Phase::Trying || phase == Phase::Seeking; }
        void archive(auto& keep) {
            keep(phase, index, end, counters, before, probes, rate, parts, at, since, most_work,
                 whole_end, followed_launch, keeps_waiting);
        }
    };

    template <class Machine>
    void advance(Machine& active, Cycle cycle, Count work);
    Count advance_untimed();
    void turn_over();
    void start_commands();
    void finish_launches();
    void finish_launch(std::uint32_t index, Cycle end, Counters counters,
                       std::shared_ptr<Breakdown> breakdown = {});
    void start_ready();
    void write_for_host(const HostWriteCommand& stores);
    void begin_function(std::size_t index);
    bool try_start(std::size_t index);
    bool try_launch(const QueuedLaunch& launch, std::size_t index);
    bool can_launch() const;
    /// `index` is that of its command, or for a child that of the host's launch above it.
    void begin_launch(const LaunchCommand& command, std::size_t index);
    void begin_timed(const LaunchCommand& launch, std::uint32_t index, WaveSample sample = {}) {
        std::get<TimedMachine>(machine).begin_launch(launch, index, launches.running(index).latency,
                                                     std::move(sample));
    }
    LaunchResult as_begun(const LaunchCommand& launch) const;
    void stop(Fault cause);
    void stop_if_check_fails();
    Fault limit_reached(const std::vector<const Core*>& cores) const;

    // Launches that kernels make.
    LaunchCommand command_for_child(std::uint32_t index, const LaunchCommand& command) const;
    void start_children();
    /// Its blocks have ended.
    void complete_launch(std::uint32_t index);

    // Copies, fills and prefetches.
    bool try_transfer(const TransferCommand& transfer, std::size_t index);
    bool try_fill(const FillCommand& fill, std::size_t index);
    bool try_migrate(const MigrateCommand& pages, std::size_t index);
    void start_job(const CopyEngines::Job& job, Cycle cycles);
    void finish_jobs();
    void finish_job(const CopyEngines::Job& job);
    void finish_transfer(const TransferCommand& transfer, std::size_t index);
    void pack_transfer(std::size_t place);
    void finish_fill(const FillCommand& fill);
    void write(Address address, const PagedBytes& data);
    /// Null in a functional run.
    RemoteMemory* remote();
    bool is_managed(Address address) const;
    void move_pages(Address address, Bytes bytes, bool to_device);

    // Sampling: launches that repeat earlier ones.
    void begin_sampled(std::uint32_t index);
    void begin_trial();
    void end_trial(Counters done);
    void give_up_trial();
    bool begin_repeat_if_probes_agree();
    void begin_repeat(std::uint32_t index);
    void end_repeat(Counters done);
    void hold_as_repeat(Counters done, double scale);

    // Sampling: the parts of a launch that are timed.
    bool may_probe(const LaunchCommand& launch) const;
    void begin_estimate(std::uint32_t index);
    void begin_waves(const LaunchCommand& command, std::uint32_t index);
    void probe_or_time();
    void time_in_full();
    void cut_if_steady();
    void empty_machine();
    void empty_l2();
    void end_part(Counters counted, Stretch steady, bool reached_end);
    void plan_parts(bool reached_end);
    void begin_part();
    void begin_counting();
    void go_on_estimating(FinishedLaunch part);
    void end_counting(Counters all);
    void seek_fault();
    void end_seeking();
    void meet_fault(Fault met);
    void run_out_of_work();
    Count most_work_on(std::uint64_t sms) const;
    void hold(Cycle end, Count untimed_blocks);
    void keep_findings_of_copy();
    std::uint64_t wave_of(const LaunchCommand& launch) const;
    std::uint64_t tail_of(const LaunchCommand& launch) const;
    WaveSample waves_to_time(const LaunchCommand& launch, const BlockProbes& probes) const;
    const LaunchCommand& command_of(std::uint32_t index) const { return *commands_.at(index); }

    // Experiments.
    void take_snapshot(const LaunchCommand& launch, std::uint32_t index, Cycle latency);
    void go_back_to(const LaunchSnapshot& start);
    bool is_ideal(const LaunchCommand& launch) const {
        return launch.image->kernel.name == options.what_if.kernel;
    }
    /// Whether an earlier launch has taken its time for it.
    bool is_merged(const LaunchCommand& launch) const;
    void begin_ideal(std::uint32_t index);
    Cycle ideal_cycles(const TransferCommand& transfer, std::size_t number, Cycle cycles) const;
    /// That which the running launches see.
    DeviceMemory& working_memory() {
        return estimate_.phase == Estimate::Phase::StandingIn || estimate_.samples_a_copy()
                   ? estimate_.before
                   : memory;
    }
    void archive_launches(Archive& keep);

    std::shared_ptr<const LaunchCommand> ideal_;  ///< The latest.
    bool is_rerun_ = false;                       ///< Nothing will read its values.
    CopyEngines engines_;
    HostTimeline host_;
    std::size_t host_work_ = 0;            ///< The latest HostWorkCommand to have begun.
    std::optional<std::uint64_t> called_;  ///< A HostCallCommand whose turn has just come.
    /// Runs the launches that a timed run leaves out. The clock stands still meanwhile.
    FunctionalMachine untimed_;
    Estimate estimate_;
    Repeats repeats_;
    RaceCheck race_check_;  ///< Used only if the options ask for checks.
    bool at_wait_ = false;
    bool follows_launch_ = false;  ///< One has just ended, so whatever starts now was waiting.
    std::optional<Cycle> rerun_latency_;
    std::size_t passed_ = 0;                        ///< Waits.
    std::map<std::uint32_t, std::size_t> running_;  ///< From a launch's index to its command's.
    /// Of the same launches. Snapshots share them, since a machine points to its own.
    std::map<std::uint32_t, std::shared_ptr<const LaunchCommand>> commands_;
    ChildLaunches children_;
};

}  // namespace warpscope
