#include "analysis/rules/program_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "reports/ratio.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope {
namespace {

constexpr std::size_t kManyLaunches = 3;
constexpr std::size_t kManyCopies = 8;

/// Whether `next` reads what `one` wrote, other than in the thread that wrote it.
bool needs(const LaunchResult& next, const LaunchResult& one) {
    const auto reads = [&](Pc pc) { return one.kernel().code[pc].opcode == Opcode::Load; };
    for (const auto& [pc, load] : next.counters.samples) {
        bool is_written = false;
        bool in_place = false;
        for (const auto& [other, store] : one.counters.samples) {
            is_written |= !reads(other) && store.target.buffer == load.target.buffer;
        }
        for (const auto& [other, store] : next.counters.samples) {
            in_place |= !reads(other) && store.target.physical == load.target.physical;
        }
        if (reads(pc) && load.target.buffer != 0 && is_written && !in_place) {
            return true;
        }
    }
    return false;
}

/// Nothing comes between the two, and neither waits for the other's threads.
bool could_be_one(const LaunchResult& one, const LaunchResult& next, const Gpu& gpu) {
    const auto comes_between = [&](const TransferResult& copy) {
        return copy.start_cycle > one.start_cycle && copy.start_cycle < next.start_cycle;
    };
    return next.number == one.number + 1 && !needs(next, one) &&
           std::ranges::none_of(gpu.transfers(), comes_between);
}

double merged_cycles(const LaunchResult& launch, double repeats, const GpuConfig& config) {
    const CostModel model(launch, config);
    CostModel::Scenario merged = model.as_run();
    for (Work& work : merged.work) {
        for (double* amount : {&work.executions, &work.passes, &work.l2_sectors, &work.dram_bytes,
                               &work.atomic_cycles}) {
            *amount *= repeats;
        }
    }
    merged.spread = model.spread_of(real(launch.grid.volume()) * repeats,
                                    real(divide_up<Count>(launch.block.volume(), kWarpSize)),
                                    launch.occupancy.blocks_per_sm);
    return config.chip.launch_latency_cycles +
           std::min(model.busy_cycles(merged), model.busy_cycles() * repeats);
}

/// The copies that a program could do without, by their numbers. The host's end tells a buffer that
/// goes to and fro from new data that passes through the same place on the device.
std::set<std::uint32_t> needless_copies(std::span<const TransferResult> copies) {
    std::set<std::uint32_t> needless;
    std::map<std::pair<Address, Bytes>, std::uint32_t> latest;
    std::uint32_t last_input = 0;
    for (std::uint32_t number = 0; number < copies.size(); ++number) {
        const TransferResult& copy = copies[number];
        if (copy.address == 0) {
            continue;  // A prefetch moves only pages that are on the other side.
        }
        const auto [entry, is_first] =
            latest.try_emplace({copy.host != 0 ? copy.host : copy.address, copy.bytes}, number);
        const std::uint32_t earlier = std::exchange(entry->second, number);
        const TransferResult& last = copies[earlier];
        if (copy.to_device && !is_first && !last.to_device) {
            needless.insert({earlier, number});
        } else if (copy.to_device && !is_first && last.digest == copy.digest &&
                   physical_of(last.address) == physical_of(copy.address)) {
            needless.insert(number);
        } else if (copy.to_device) {
            last_input = number;
        } else if (!is_first && !last.to_device && last.address == copy.address &&
                   earlier >= last_input) {
            needless.insert(earlier);
        }
    }
    return needless;
}

/// What some copies cost, and the first of the lines that have a fair part of that.
struct Waste {
    std::vector<std::uint32_t> numbers;
    std::map<std::pair<std::string, std::uint32_t>, std::pair<Cycle, const TransferResult*>> lines;
    Cycle cycles = 0;

    void add(const TransferResult& copy, std::uint32_t number, Cycle wasted) {
        numbers.push_back(number);
        cycles += wasted;
        lines.try_emplace({copy.where.file, copy.where.line}, 0, &copy).first->second.first +=
            wasted;
    }
    const TransferResult& worst() const {
        const auto is_heavy = [this](const auto& line) {
            return 2 * line.second.first * lines.size() >= cycles;
        };
        return *std::ranges::find_if(lines, is_heavy)->second.second;
    }
};

/// Small copies that one line makes one after another, each to a new place.
Waste pieces_among(std::span<const TransferResult> copies, Cycle latency) {
    Waste pieces;
    for (std::uint32_t number = 1; number < copies.size(); ++number) {
        const TransferResult& copy = copies[number];
        const TransferResult& last = copies[number - 1];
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

std::optional<Cause> launch_overhead(std::span<const LaunchResult* const> launches, double cycles,
                                     const Gpu& gpu) {
    const std::size_t count = launches.size();
    const auto overlaps = [](const LaunchResult* one, const LaunchResult* next) {
        return next->start_cycle < one->start_cycle + one->cycles;
    };
    if (count < kManyLaunches || std::ranges::adjacent_find(launches, overlaps) != launches.end()) {
        return std::nullopt;
    }
    const LaunchResult& middle = *launches[count / 2];
    const Cycle latency = gpu.config().chip.launch_latency_cycles;
    Cause cause = {"launch_overhead",
                   place_of_launch(middle),
                   fmt::format("The kernel is launched {} times, and each takes {} to start.",
                               with_commas(count), counted(latency, "cycle")),
                   "Each launch may need the one before, so do several steps in one: in a single "
                   "block if the data fits, or in tiles that overlap.",
                   "",
                   {WhatIf::Change::NoLaunchLatency, {}, 1, middle.kernel().name},
                   real((count - 1) * latency),
                   &middle.kernel()};
    if (middle.timed && could_be_one(middle, *launches[count / 2 + 1], gpu)) {
        const double repeats =
            std::clamp(std::round(ratio(cycles - real(count * latency), middle.cycles - latency)),
                       1.0, 2 * real(count));
        cause.advice = "Cover all the parts with one grid, or move the loop into the kernel.";
        cause.what_if.change = WhatIf::Change::OneLaunch;
        cause.what_if.amount = static_cast<std::uint32_t>(count);
        cause.saved_cycles =
            std::max(cause.saved_cycles, cycles - merged_cycles(middle, repeats, gpu.config()));
    }
    return cause;
}

std::optional<Cause> transfer_bound(const Gpu& gpu, const SourceLocation& otherwise) {
    const std::vector<TransferResult>& copies = gpu.transfers();
    const Cycle latency = gpu.config().link.latency_cycles;
    Waste repeated;
    for (const std::uint32_t number : needless_copies(copies)) {
        // A flag or a count that steers the host has to be fetched each time.
        if (copies[number].cycles >= 2 * latency) {
            repeated.add(copies[number], number, copies[number].cycles);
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
        fmt::format(
            "Data that has crossed already, such as {} here, is copied {} more, for {} of the run.",
            quote(worst.buffer), counted(waste.numbers.size(), "time"), share),
        "Keep the data on the device between launches, and copy back only what the host uses.",
        "streams",
        {WhatIf::Change::NoCopies, waste.numbers},
        real(waste.cycles)};
    if (!is_repeated) {
        cause.evidence = fmt::format(
            "{} small copies such as this one of {} follow another, and starting them takes {} of "
            "the run.",
            count, quote(worst.buffer), share);
        cause.advice = "Gather the pieces, and copy them in one call.";
        cause.what_if.change = WhatIf::Change::NoCopyLatency;
    }
    return cause;
}

}  // namespace warpscope
