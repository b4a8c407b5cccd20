#include "analysis/rules/program_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "reports/ratio.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope {
namespace {

constexpr std::size_t kManyLaunches = 3;
constexpr std::size_t kPairsLookedAt = 5;
constexpr std::size_t kManyCopies = 8;
/// Fewer downloads or round trips than this are a program's plain input and output.
constexpr std::size_t kLeastTrips = 3;

bool loads(const LaunchResult& launch, Pc pc) {
    return launch.kernel().code[pc].opcode == Opcode::Load;
}

/// Whether the sampled block wrote to the load's buffer, and whether it did so where the load
/// reads.
std::pair<bool, bool> writes(const LaunchResult& launch, const AccessSample& load) {
    bool anywhere = false;
    bool there = false;
    for (const auto& [pc, store] : launch.counters.samples) {
        if (!loads(launch, pc) && store.target.buffer != 0 &&
            store.target.buffer == load.target.buffer) {
            anywhere = true;
            there |=
                store.target.physical == load.target.physical && store.stride() == load.stride();
        }
    }
    return {anywhere, there};
}

/// Whether `next` may read what another thread wrote in `one`.
bool needs(const LaunchResult& next, const LaunchResult& one) {
    if (next.counters.samples.empty() || one.counters.samples.empty()) {
        return true;
    }
    return std::ranges::any_of(next.counters.samples, [&](const auto& entry) {
        const AccessSample& load = entry.second;
        const auto [was_written, by_this_thread] = writes(one, load);
        const auto is_elsewhere = [&](const auto& other) {
            return other.second.target.buffer == load.target.buffer &&
                   other.second.target.physical != load.target.physical;
        };
        const bool in_place =
            writes(next, load).second && std::ranges::none_of(next.counters.samples, is_elsewhere);
        return loads(next, entry.first) && was_written && !in_place &&
               !(by_this_thread && load.shared_bytes == 0 && next.block == one.block);
    });
}

/// The same work on the same data, which is there to be timed and not to be joined.
bool repeats(const LaunchResult& next, const LaunchResult& one) {
    const auto is_same = [&](const auto& entry) {
        const auto earlier = one.counters.samples.find(entry.first);
        return earlier != one.counters.samples.end() &&
               earlier->second.target == entry.second.target &&
               next.kernel().code[entry.first].opcode != Opcode::Atomic &&
               !(loads(next, entry.first) && writes(one, entry.second).first);
    };
    return &next.kernel() == &one.kernel() && next.parameters == one.parameters &&
           !next.counters.samples.empty() && std::ranges::all_of(next.counters.samples, is_same);
}

/// Copies are in the order in which they began.
bool has_copy_between(Cycle after, Cycle before, const PackedList<TransferResult>& copies) {
    std::size_t first = 0;  // To begin after that.
    for (std::size_t end = copies.size(); first < end;) {
        const std::size_t middle = (first + end) / 2;
        copies[middle].start_cycle <= after ? first = middle + 1 : end = middle;
    }
    return first != copies.size() && copies[first].start_cycle < before;
}

/// What stands between a few launches of a kernel and the next of each.
struct Obstacles {
    Obstacles(const KernelLaunches& launches, const Gpu& gpu) {
        for (std::size_t look = 0; look < kPairsLookedAt; ++look) {
            std::size_t index = launches.index(look * (launches.size() - 1) / kPairsLookedAt);
            for (LaunchResult one = gpu.launch(index); ++index < gpu.launch_count();) {
                LaunchResult next = gpu.launch(index);
                is_timing_loop &= repeats(next, one);
                dependence |= needs(next, one);
                link |= next.counters.link != LinkCounters() ||
                        has_copy_between(one.start_cycle, next.start_cycle, gpu.transfers());
                if (next.code == &launches.kernel()) {
                    break;
                }
                one = std::move(next);
            }
        }
    }

    bool is_timing_loop = true;
    bool dependence = false;
    bool link = false;  ///< Copies, or the host's own memory.
};

double merged_cycles(const LaunchResult& launch, double times, const GpuConfig& config) {
    const CostModel model(launch, config);
    CostModel::Scenario merged = model.as_run();
    for (Work& work : merged.work) {
        for (double* amount : {&work.executions, &work.passes, &work.l2_sectors, &work.dram_bytes,
                               &work.atomic_cycles}) {
            *amount *= times;
        }
    }
    merged.spread = model.spread_of(real(launch.grid.volume()) * times,
                                    real(divide_up<Count>(launch.block.volume(), kWarpSize)),
                                    launch.occupancy.blocks_per_sm);
    return config.chip.launch_latency_cycles +
           std::min(model.busy_cycles(merged), model.busy_cycles() * times);
}

/// The copies that a program could do without, by their numbers. The host's end tells a buffer that
/// goes to and fro from new data that passes through the same place on the device.
std::vector<bool> needless_copies(const PackedList<TransferResult>& copies) {
    std::vector<bool> needless(copies.size());
    std::map<std::pair<Address, Bytes>, std::uint32_t> latest;
    std::uint32_t last_input = 0;
    for (std::uint32_t number = 0; number < copies.size(); ++number) {
        const TransferResult copy = copies[number];
        if (copy.address == 0) {
            continue;  // A prefetch moves only pages that are on the other side.
        }
        const auto [entry, is_first] =
            latest.try_emplace({copy.host != 0 ? copy.host : copy.address, copy.bytes}, number);
        const std::uint32_t earlier = std::exchange(entry->second, number);
        const TransferResult last = copies[earlier];
        if (copy.to_device && !is_first && !last.to_device) {
            needless[earlier] = needless[number] = true;
        } else if (copy.to_device && !is_first && last.digest == copy.digest &&
                   physical_of(last.address) == physical_of(copy.address)) {
            needless[number] = true;
        } else if (copy.to_device) {
            last_input = number;
        } else if (!is_first && !last.to_device && last.address == copy.address &&
                   earlier >= last_input) {
            needless[earlier] = true;
        }
    }
    return needless;
}

/// As far as the sampled blocks show.
bool is_written_by_kernels(Address address, const Gpu& gpu) {
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        const LaunchResult launch = gpu.launch(index);
        for (const auto& [pc, sample] : launch.counters.samples) {
            if (!loads(launch, pc) && address - sample.target.buffer < sample.target.buffer_bytes) {
                return true;
            }
        }
    }
    return false;
}

/// What some copies cost, and the first of the lines that have a fair part of that.
struct Waste {
    std::vector<std::uint32_t> numbers;
    std::map<std::pair<std::string, std::uint32_t>, std::pair<Cycle, TransferResult>> lines;
    Cycle cycles = 0;

    void add(const TransferResult& copy, std::uint32_t number, Cycle wasted) {
        numbers.push_back(number);
        cycles += wasted;
        lines.try_emplace({copy.where.file, copy.where.line}, 0, copy).first->second.first +=
            wasted;
    }
    const TransferResult& worst() const {
        const auto is_heavy = [this](const auto& line) {
            return 2 * line.second.first * lines.size() >= cycles;
        };
        return std::ranges::find_if(lines, is_heavy)->second.second;
    }
};

/// Small copies that one line makes one after another, each to a new place.
Waste pieces_among(const PackedList<TransferResult>& copies, Cycle latency) {
    Waste pieces;
    for (std::uint32_t number = 1; number < copies.size(); ++number) {
        const TransferResult copy = copies[number];
        const TransferResult last = copies[number - 1];
        if (copy.address != 0 && copy.address != last.address && copy.to_device == last.to_device &&
            copy.where.line == last.where.line && copy.stream == last.stream &&
            copy.cycles < 4 * latency &&
            copy.start_cycle < last.start_cycle + last.cycles + latency) {
            pieces.add(copy, number, latency);
        }
    }
    return pieces.numbers.size() >= kManyCopies ? pieces : Waste();
}

}  // namespace

std::optional<Cause> launch_overhead(const KernelLaunches& launches, double cycles,
                                     const Gpu& gpu) {
    const std::size_t count = launches.size();
    if (count < kManyLaunches) {
        return std::nullopt;
    }
    const LaunchResult middle = launches[count / 2];
    Cycle waited = 0;
    bool is_even = true;
    Cycle end = 0;
    for (std::size_t place = 0; place < count; ++place) {
        const LaunchOutline launch = launches.outline(place);
        if (launch.start_cycle < std::exchange(end, launch.start_cycle + launch.cycles)) {
            return std::nullopt;  // They overlap.
        }
        waited += launch.latency;
        is_even &= launch.latency == middle.latency;
    }
    const Obstacles obstacles(launches, gpu);
    if (obstacles.is_timing_loop && !obstacles.link) {
        return std::nullopt;
    }
    const std::string how_often = gpu.status() == RunStatus::Running
                                      ? "has run " + counted(count, "time") + " so far"
                                      : "is launched " + counted(count, "time");
    Cause cause = {
        "launch_overhead",
        place_of_launch(middle),
        fmt::format("The kernel {}, and each takes {} to start{}.", how_often,
                    counted((waited + count / 2) / count, "cycle"), is_even ? "" : ", in the mean"),
        "Each launch may need the one before, so do several steps in one: in a single "
        "block if the data fits, or in tiles that overlap.",
        "",
        {WhatIf::Change::NoLaunchLatency, {}, 1, middle.kernel().name},
        real(waited - launches.outline(0).latency),
        &middle.kernel()};
    cause.spans_copies = obstacles.link;
    if (!obstacles.dependence && (obstacles.link || !middle.timed)) {
        cause.advice = "Give each launch more of the work.";
    } else if (!obstacles.dependence) {
        const double times = std::clamp(
            std::round(ratio(cycles - real(waited), middle.busy_cycles())), 1.0, 2 * real(count));
        cause.advice = "Cover all the parts with one grid, or move the loop into the kernel.";
        cause.what_if.change = WhatIf::Change::OneLaunch;
        cause.what_if.amount = static_cast<std::uint32_t>(count);
        cause.saved_cycles =
            std::max(cause.saved_cycles, cycles - merged_cycles(middle, times, gpu.config()));
    }
    return cause;
}

std::vector<Cause> with_overheads_joined(std::vector<Cause> causes) {
    const auto is_overhead = [](const Cause& cause) { return cause.rule == "launch_overhead"; };
    const auto first = std::ranges::find_if(causes, is_overhead);
    if (first == causes.end()) {
        return causes;
    }
    Cause joined = *first;
    for (const Cause& other : std::span(first + 1, causes.end())) {
        if (is_overhead(other)) {
            joined.is_shared = true;
            joined.spans_copies |= other.spans_copies;
            joined.measured &= other.measured;
            joined.saved_cycles += other.saved_cycles;
            joined.advice =
                other.what_if.change == WhatIf::Change::OneLaunch ? joined.advice : other.advice;
        }
    }
    if (joined.is_shared) {
        joined.evidence.back() = ';';
        joined.evidence += " other kernels are launched again and again too.";
        joined.what_if = {};
    }
    std::erase_if(causes, is_overhead);
    if (!joined.spans_copies || std::ranges::none_of(causes, [&](const Cause& cause) {
            return cause.kernel == nullptr && cause.saved_cycles > joined.saved_cycles;
        })) {
        causes.push_back(std::move(joined));
    }
    return causes;
}

std::optional<Cause> transfer_bound(const Gpu& gpu, const SourceLocation& otherwise) {
    const PackedList<TransferResult>& copies = gpu.transfers();
    const Cycle latency = gpu.config().link.latency_cycles;
    Waste repeated;
    const std::vector<bool> needless = needless_copies(copies);
    for (std::uint32_t number = 0; number < copies.size(); ++number) {
        // A flag or a count that steers the host has to be fetched each time.
        if (const TransferResult copy = copies[number];
            needless[number] && copy.cycles >= 2 * latency) {
            repeated.add(copy, number, copy.cycles);
        }
    }
    const Waste pieces = pieces_among(copies, latency);
    const bool is_repeated = repeated.cycles >= pieces.cycles;
    const Waste& waste = is_repeated ? repeated : pieces;
    if (waste.cycles == 0 || waste.cycles >= gpu.now()) {
        return std::nullopt;
    }
    const TransferResult& worst = waste.worst();
    const std::string count = with_commas(waste.numbers.size());
    const std::string share = percent(ratio(waste.cycles, gpu.now()));
    Cause cause = {
        "transfer_bound",
        is_in_source(worst.where) ? worst.where : otherwise,
        "",
        "",
        "streams",
        {is_repeated ? WhatIf::Change::NoCopies : WhatIf::Change::NoCopyLatency, waste.numbers},
        real(waste.cycles)};
    const auto any = [&](bool to_device) {
        return std::ranges::any_of(waste.numbers, [&](std::uint32_t number) {
            return copies[number].to_device == to_device;
        });
    };
    const std::string name = quote(worst.buffer);
    if (!is_repeated) {
        cause.evidence = fmt::format(
            "{} small copies such as this one of {} follow another, and starting them takes {} of "
            "the run.",
            count, name, share);
        cause.advice = "Gather the pieces, and copy them in one call.";
    } else if (!any(false)) {
        cause.evidence = fmt::format(
            "The same bytes, such as {} here, go to the device {} more, for {} of the run.", name,
            counted(waste.numbers.size(), "time"), share);
        cause.advice = is_written_by_kernels(worst.address, gpu)
                           ? "A kernel overwrites them, so keep a second copy on the device, and "
                             "restore them from that."
                           : "Copy them once, before the loop.";
    } else if (waste.numbers.size() < kLeastTrips) {
        return std::nullopt;
    } else if (any(true)) {
        cause.evidence = fmt::format(
            "Buffers such as {} go to the host and back in {} copies, for {} of the run.", name,
            count, share);
        cause.advice =
            "If it is the same data, keep it on the device between launches. If it is new each "
            "time, overlap the copies with kernels, in streams.";
    } else {
        cause.evidence = fmt::format(
            "{} comes back to the same place {} times before the last, for {} of the run.", name,
            count, share);
        cause.advice = "If the host needs only the last, or a small part, copy only that.";
    }
    return cause;
}

}  // namespace warpscope
