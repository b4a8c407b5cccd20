// Takes the log's commands to the machine and the host link as their streams allow.
#pragma once

#include <map>
#include <memory>
#include <variant>

#include "gpu/functional_machine.h"
#include "gpu/host_link.h"
#include "gpu/streams.h"
#include "gpu/timed_machine.h"

namespace warpscope {

struct Device {
    Device(std::shared_ptr<const CommandLog> commands, const RunOptions& run_options);

    /// Runs until `cycle`, or until about `work` has been done.
    void advance(Cycle cycle, Count work);

    const TimedMachine* timed() const { return std::get_if<TimedMachine>(&machine); }
    Cycle now() const { return timed() == nullptr ? 0 : timed()->now(); }
    /// The host has yet to say what follows its last wait.
    bool waits_for_host() const {
        return at_wait_ && log->is_open() && !log->has_batch_after(passed_);
    }
    bool is_finished() const { return !at_wait_ && streams.all_done(); }
    LaunchResult launch(std::size_t index) const;
    void archive(Archive& keep);

    std::shared_ptr<const CommandLog> log;
    RunOptions options;
    std::variant<TimedMachine, FunctionalMachine> machine;
    DeviceMemory memory;
    Streams streams;
    std::vector<std::shared_ptr<const LaunchResult>> launches;  ///< Counted only once finished.
    std::vector<TransferResult> transfers;
    std::vector<Delivery> deliveries;  ///< Since the wait before the last.
    std::optional<Fault> fault;

private:
    template <class Machine>
    void advance(Machine& active, Cycle cycle, Count work);
    Count advance_untimed();
    void turn_over();
    void start_commands();
    void finish_launches();
    void fill(const FillCommand& fill);
    bool try_start(std::size_t index);
    bool try_launch(const LaunchCommand& launch, std::size_t index);
    LaunchResult as_begun(const LaunchCommand& launch) const;
    bool try_transfer(const TransferCommand& transfer, std::size_t index);
    void finish_transfer(std::size_t index);
    void write(Address address, std::span<const std::byte> data);
    void stop(Fault cause);
    Fault limit_reached(const std::vector<const Core*>& cores) const;

    HostLink link_;
    /// Runs the launches that a timed run leaves out. The clock stands still meanwhile.
    FunctionalMachine untimed_;
    bool at_wait_ = false;
    std::size_t passed_ = 0;                        ///< Waits.
    std::map<std::uint32_t, std::size_t> running_;  ///< From a launch's index to its command's.
};

}  // namespace warpscope
