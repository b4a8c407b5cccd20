#include "gpu/device.h"

#include <fmt/core.h>

#include <algorithm>

#include "functional/diagnosis.h"
#include "support/advice.h"
#include "support/suggest.h"

namespace warpscope {
namespace {

std::variant<TimedMachine, FunctionalMachine> make_machine(const GpuConfig& config,
                                                           const RunOptions& options) {
    using Either = std::variant<TimedMachine, FunctionalMachine>;
    return options.functional ? Either(std::in_place_type<FunctionalMachine>, config, options)
                              : Either(std::in_place_type<TimedMachine>, config, options);
}

/// A functional kernel goes on for a while after a call of the driver has failed.
const std::optional<Fault>& first_fault(const DeviceMemory& memory,
                                        const std::optional<Fault>& machines) {
    const Driver* driver = memory.driver_if_any();
    return driver != nullptr && driver->fault ? driver->fault : machines;
}

}  // namespace

Device::Device(std::shared_ptr<const CommandLog> commands, const RunOptions& run_options,
               const LaunchSnapshot* start)
    : log(std::move(commands)),
      options(run_options),
      machine(make_machine(log->config(), options)),
      streams(*log, options.functional),
      engines_(log->config()),
      untimed_(log->config(), {.check = options.check}),
      race_check_(*log) {
    if (options.check) {
        memory.track_writes();
    }
    memory.forgive_reads(options.forgive_reads);
    if (start != nullptr) {
        go_back_to(*start);
    }
    turn_over();
    stop_if_check_fails();
}

void Device::advance(Cycle cycle, Count work) {
    std::visit([&](auto& active) { advance(active, cycle, work); }, machine);
}

template <class Machine>
void Device::advance(Machine& active, Cycle cycle, Count work) {
    const Cycle most = options.max_cycles.value_or(kNever);
    for (Count done = 0;
         !is_finished() && !waits_for_host() && !fault && now() < cycle && done < work;
         stop_if_check_fails()) {
        if (std::exchange(at_wait_, false)) {
            deliveries.clear();
            contested.reset();
            streams.take_more();
            start_commands();
            ++done;
            continue;
        }
        if (const std::optional<std::size_t> call = std::exchange(called_, std::nullopt)) {
            begin_function(*call);
            start_commands();
            ++done;
            continue;
        }
        if (!untimed_.can_launch()) {
            done += advance_untimed();
            continue;
        }
        done +=
            active.advance(std::min(options.functional ? kNever : cycle, most), working_memory());
        if (const std::optional<Fault>& met = first_fault(working_memory(), active.fault())) {
            meet_fault(*met);
            continue;
        }
        if (active.between_epochs()) {
            turn_over();
        }
        if (const std::optional<Fault>& met = active.fault()) {
            meet_fault(*met);
        } else if (!fault && !at_wait_ && !streams.all_done() && active.now() >= most) {
            stop(limit_reached(active.cores()));
        }
    }
}

Count Device::advance_untimed() {
    if (estimate_.phase == Estimate::Phase::Expecting) {
        begin_trial();
    }
    const Count work = untimed_.advance(kNever, working_memory());
    if (const std::optional<Fault>& met = first_fault(working_memory(), untimed_.fault())) {
        meet_fault(*met);
    } else if (untimed_.now() > estimate_.most_work) {
        run_out_of_work();
    } else if (!estimate_.may_go_back() ||
               untimed_.finished_blocks() == launches.running(estimate_.index).grid.volume()) {
        turn_over();  // No command may change a memory that is yet to be put back.
    }
    return work;
}

/// Between epochs: ends what has ended, and starts what can start.
void Device::turn_over() {
    finish_launches();
    finish_jobs();
    start_commands();
}

/// Stops at each of the host's waits and functions, whether or not the log goes on, so that a
/// replay takes the same steps as the run in which the host wrote it.
void Device::start_commands() {
    do {
        start_ready();
        follows_launch_ = false;
        if (called_) {
            return;
        }
        at_wait_ = streams.pass_wait();
    } while (!at_wait_ && running_.empty() && engines_.next_end() == kNever &&
             host_.skip_to_next_end(now()));
    if (options.check && (at_wait_ || streams.all_done())) {
        race_check_.end_batch(streams, memory);
    }
    if (at_wait_) {
        ++passed_;
        host_.end_wait(now());
    } else if (auto* active = std::get_if<TimedMachine>(&machine);
               active != nullptr && untimed_.can_launch()) {
        if (host_.next_end(true) != kNever) {
            active->restart_watchdog();  // The host may yet set what a kernel spins on.
        }
        // Cutting an epoch short can move a tie, so the host's work does so only if it matters.
        const Cycle host_end = host_.next_end(streams.holds_anything_back(host_work_));
        active->open_epoch(std::min({engines_.next_end(), estimate_.end, host_end}),
                           working_memory());
    }
}

void Device::start_ready() {
    while (const std::optional<std::size_t> function = host_.take_ended(now())) {
        streams.finish(*function);
    }
    start_children();
    // One that takes no time may ready another, which goes before those later in the log.
    while (!called_ && std::ranges::any_of(streams.ready(),
                                           [&](std::size_t index) { return try_start(index); })) {
    }
}

void Device::write_for_host(const HostWriteCommand& stores) {
    if (stores.before.empty()) {
        memory.write(stores.destination, stores.data);
        return;
    }
    const std::vector<std::byte> hosts = stores.data.joined();
    std::vector<std::byte> merged = memory.read(stores.destination, hosts.size());
    if (const auto offset = word_changed_in_both(hosts, merged, stores.before)) {
        contested = stores.destination + *offset;
    }
    write_differing(hosts, stores.before, merged);
    memory.write(stores.destination, merged);
}

/// One that the program ended without running does nothing.
void Device::begin_function(std::size_t index) {
    if (options.check) {
        race_check_.note_function(index, memory);
    }
    Cycle cycles = 0;
    if (const HostReturnCommand* done = log->return_of(index)) {
        for (const HostWriteCommand& stores : done->stores) {
            // A capture may name a buffer that is yet to be made.
            if (const Allocation* buffer = memory.owner_of(stores.destination);
                buffer != nullptr && buffer->holds(stores.destination, stores.data.size())) {
                write_for_host(stores);
            }
        }
        cycles = log->config().chip.cycles_in(done->nanoseconds);
    }
    host_.begin_function(index, cycles, now());
}

void Device::finish_launches() {
    std::vector<FinishedLaunch> all =
        untimed_.can_launch()
            ? std::visit([](auto& active) { return active.take_finished(); }, machine)
            : untimed_.take_finished();
    for (FinishedLaunch& finished : all) {
        if (estimate_.phase != Estimate::Phase::None) {
            go_on_estimating(std::move(finished));
        } else {
            finish_launch(finished.index, finished.end, std::move(finished.counters),
                          std::move(finished.breakdown));
        }
    }
    cut_if_steady();
    if (estimate_.end <= now()) {
        Estimate held = std::exchange(estimate_, {});
        finish_launch(held.index, held.end, std::move(held.counters));
    }
}

void Device::finish_launch(std::uint32_t index, Cycle end, Counters counters,
                           std::shared_ptr<Breakdown> breakdown) {
    LaunchResult& result = launches.running(index);
    result.cycles = result.timed ? end - result.start_cycle : 0;
    result.counters = std::move(counters);
    result.breakdown = std::move(breakdown);
    result.finished = true;
    if (options.sample && result.timed && result.stream == 0 &&
        result.untimed_blocks != result.grid.volume()) {
        repeats_.note_timed(result);
    }
    if (options.keep_launches && result.timed) {
        snapshots.note_end(result, index);
    }
    if (options.check) {
        memory.races().end_launch(result.number);
    }
    launches.close(index);
    follows_launch_ = true;
    complete_launch(index);
}

bool Device::try_start(std::size_t index) {
    if (options.check) {
        race_check_.note_ready(index, memory);
    }
    if (const auto* launch = log->find<QueuedLaunch>(index)) {
        return try_launch(*launch, index);
    }
    if (const auto* transfer = log->find<TransferCommand>(index)) {
        return try_transfer(*transfer, index);
    }
    if (const auto* fill = log->find<FillCommand>(index)) {
        return try_fill(*fill, index);
    }
    if (const auto* pages = log->find<MigrateCommand>(index)) {
        return try_migrate(*pages, index);
    }
    if (log->find<HostCallCommand>(index) != nullptr) {
        called_ = index;
        streams.start(index);
        return true;
    }
    if (const auto* allocation = log->find<Allocation>(index)) {
        memory.add(*allocation);
        if (remote() != nullptr && allocation->placement != Placement::Device) {
            remote()->add(physical_of(allocation->address), allocation->bytes,
                          allocation->placement == Placement::Managed);
        }
    } else if (const auto* copy = log->find<CopyCommand>(index)) {
        write(copy->destination, copy->data);
    } else if (const auto* stores = log->find<HostWriteCommand>(index)) {
        write_for_host(*stores);
    } else if (const auto* mark = log->find<MarkCommand>(index)) {
        if (mark->after && !streams.is_done(*mark->after)) {
            return false;
        }
        deliveries.push_back({index, wall_clock()});
    } else if (const auto* work = log->find<HostWorkCommand>(index)) {
        host_work_ = index;
        if (!host_.has_worked(log->config().chip.cycles_in(work->nanoseconds), now())) {
            return false;
        }
    } else if (const auto* freed = log->find<FreeCommand>(index)) {
        if (options.check && memory.races().race()) {
            return false;  // The report names the buffer.
        }
        memory.free(freed->address);
        if (remote() != nullptr) {
            remote()->remove(physical_of(freed->address));
        }
    } else if (const auto* texture = log->find<Texture>(index)) {
        memory.add(*texture);
    }
    streams.finish(index);
    return true;
}

LaunchResult Device::as_begun(const LaunchCommand& launch) const {
    const LaunchImage& image = *launch.image;
    LaunchResult result;
    result.code = &image.kernel;
    result.grid = image.request.grid;
    result.block = image.request.block;
    result.start_cycle = now();
    result.stream = image.request.stream;
    result.number = image.number;
    result.program = image.program;
    result.occupancy = launch.occupancy;
    result.shared_bytes = image.shared_bytes;
    result.where = launch.where;
    result.parameters = image.request.parameters;
    return result;
}

bool Device::can_launch() const {
    return untimed_.can_launch() && estimate_.phase == Estimate::Phase::None &&
           std::visit([](const auto& active) { return active.can_launch(); }, machine);
}

bool Device::try_launch(const QueuedLaunch& launch, std::size_t index) {
    if (!can_launch()) {
        estimate_.keeps_waiting = estimate_.phase != Estimate::Phase::None;
        return false;
    }
    begin_launch(launch.prepared(), index);
    streams.start(index);
    return true;
}

void Device::begin_launch(const LaunchCommand& command, std::size_t index) {
    const auto begun = static_cast<std::uint32_t>(launches.size());
    running_[begun] = index;
    commands_[begun] =
        std::make_shared<LaunchCommand>(command.bound_to(command.image->read_constants(memory)));
    const LaunchCommand& launch = command_of(begun);
    const ChipConfig& chip = log->config().chip;
    LaunchResult result = as_begun(launch);
    result.latency = rerun_latency_.value_or(
        follows_launch_ ? chip.queued_latency(launch.image->request.is_in_graph)
                        : chip.launch_latency_cycles);
    const std::uint32_t number = log->find<QueuedLaunch>(index)->number;
    result.timed = !options.functional && !is_merged(launch) &&
                   (!options.timed || options.timed->includes(number, launch.image->kernel));
    if (options.keep_launches && result.timed) {
        take_snapshot(command, begun, result.latency);
    }
    const bool is_timed = result.timed;
    launches.begin(std::move(result));
    memory.note_launch();
    if (options.check && children_.find(begun) == nullptr) {
        race_check_.begin_launch(index, memory);
    }
    if (is_timed && is_ideal(launch)) {
        begin_ideal(begun);
    } else if (is_timed && options.sample && running_.size() == 1) {
        begin_sampled(begun);
    } else if (is_timed) {
        begin_timed(launch, begun);
    } else if (options.functional) {
        std::get<FunctionalMachine>(machine).begin_launch(launch, begun);
    } else {
        // Which pages it touches is not followed, and a timed launch should not pay for them.
        move_pages(0, address_space_bytes(log->config()), true);
        untimed_.begin_launch(launch, begun);
    }
}

LaunchResult Device::launch(std::size_t index) const {
    LaunchResult result = launches[index];
    if (!result.finished && !result.timed && !options.functional) {
        result.counters = untimed_.counters(0);
    } else if (estimate_.phase > Estimate::Phase::Timing && estimate_.index == index) {
        result.cycles = now() - result.start_cycle;
        const bool is_counting = estimate_.phase == Estimate::Phase::Counting ||
                                 estimate_.phase == Estimate::Phase::Repeating ||
                                 estimate_.phase == Estimate::Phase::Seeking;
        result.counters = is_counting ? untimed_.counters(0) : estimate_.counters;
    } else if (!result.finished) {
        result.cycles = now() - result.start_cycle;
        result.counters = std::visit(
            [index](const auto& active) {
                return active.counters(static_cast<std::uint32_t>(index));
            },
            machine);
    }
    return result;
}

Count Device::finished_blocks() const {
    if (estimate_.samples_a_copy()) {
        return 0;
    }
    return std::visit([](const auto& active) { return active.finished_blocks(); }, machine) +
           untimed_.finished_blocks() + estimate_.counters.finished_blocks;
}

/// What a check has found came before any other fault, and is the likely cause of it.
void Device::stop_if_check_fails() {
    if (!options.check) {
        return;
    }
    std::optional<Fault> found =
        race_check_.finding(memory, running_.empty(), fault || is_finished());
    if (!found) {
        return;
    }
    found->is_from_check = true;
    found->cycle = fault ? fault->cycle : now();
    if (fault) {
        fault = std::move(found);
    } else {
        stop(std::move(*found));
    }
}

/// What the faulting warp printed just before is often the best clue, so it is not lost.
void Device::stop(Fault cause) {
    fault = std::move(cause);
    if (estimate_.samples_a_copy()) {
        keep_findings_of_copy();
    }
    if (const Driver* driver = working_memory().driver_if_any();
        driver != nullptr && driver->fault) {
        fault->cycle = now();
    }
    if (!untimed_.can_launch()) {
        fault->cycle = now();
        for (const Core* core : untimed_.cores()) {
            memory.print(core->printed_by(kNever));
        }
    }
    for (const Core* core :
         std::visit([](const auto& active) { return active.cores(); }, machine)) {
        memory.print(core->printed_by(options.functional ? kNever : fault->cycle));
    }
}

Fault Device::limit_reached(const std::vector<const Core*>& cores) const {
    const std::string cause = fmt::format(
        "still running after {}, {}",
        counted(options.max_cycles.value_or(0), options.functional ? "warp instruction" : "cycle"),
        advice::kCycleLimit);
    Fault stopped = {{}, "a copy: " + cause, {}};
    if (std::ranges::any_of(cores, [](const Core* core) { return core->resident() != 0; })) {
        stopped = stopped_run(cores, cause);
    } else if (!running_.empty()) {
        stopped.cause = fmt::format(
            "kernel {}, with no block resident: {}",
            quote(launches.outline(running_.begin()->first).kernel().source_name), cause);
    }
    stopped.cycle = now();
    return stopped;
}

}  // namespace warpscope
