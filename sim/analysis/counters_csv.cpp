#include "analysis/counters_csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "analysis/exports.h"
#include "analysis/json_names.h"
#include "gpu/parts.h"

namespace warpscope {
namespace {

struct PartKind {
    const char* name;
    unsigned first;
    unsigned end;
};

/// Counters that each hold their place in FlatCounters, from 1, so that the JSON can name them.
Counters numbered_counters() {
    FlatCounters places;
    std::iota(places.begin(), places.end(), 1);
    const auto totals = std::bit_cast<CounterTotals>(places);
    return {totals.work, totals.timing, {totals.instructions}, 0, {}};
}

std::vector<FlatCounters> by_part(std::span<const Breakdown::Interval> intervals, unsigned parts) {
    std::vector<FlatCounters> sums(parts);
    for (const Breakdown::Interval& interval : intervals) {
        for (const Breakdown::Entry& entry : interval) {
            sums[entry.part][entry.counter] += entry.value;
        }
    }
    return sums;
}

}  // namespace

CountersCsv::CountersCsv(const std::vector<std::string>& wanted) {
    const Json numbers = numbers_by_name(counters_json(numbered_counters()));
    std::vector<std::string> known;
    for (const auto& [name, place] : numbers.items()) {
        // The longest wait does not add, and accesses are hits and misses.
        if (place != 0 && !name.ends_with(".accesses")) {
            known.push_back(name);
        }
    }
    for (const std::string& name :
         wanted.empty() ? known : chosen_names("counter", wanted, known)) {
        counters_.push_back({name, numbers[name].get<std::size_t>() - 1});
    }
}

void CountersCsv::write(const Gpu& gpu, const std::function<void(std::string_view)>& put) const {
    std::vector<std::uint32_t> launches = gpu.launches_by_number();
    std::erase_if(launches,
                  [&](std::uint32_t index) { return !gpu.launch_as_begun(index).finished; });
    put(kHeading);
    for (std::size_t index = 0; index < launches.size(); ++index) {
        const LaunchResult launch = gpu.launch(launches[index]);
        const std::string prefix =
            fmt::format("{},{}", index + 1, csv_cell(launch.kernel().source_name));
        if (launch.breakdown == nullptr) {
            put(untimed_rows(prefix, launch));
        } else {
            write_launch(prefix, launch, gpu.config(), put);
        }
    }
}

std::string CountersCsv::untimed_rows(const std::string& prefix, const LaunchResult& launch) const {
    const FlatCounters totals = flatten(launch.counters);
    std::string rows;
    for (const auto& [name, place] : counters_) {
        if (totals[place] != 0) {
            rows += fmt::format("{},untimed,0,0,{},0,{},{}\n", prefix, launch.start_cycle, name,
                                totals[place]);
        }
    }
    return rows;
}

/// A counter that a kind of part ever moves has a row for each such part in each interval, so that
/// a mean over them takes in the idle ones.
void CountersCsv::write_launch(const std::string& prefix, const LaunchResult& launch,
                               const GpuConfig& config,
                               const std::function<void(std::string_view)>& put) const {
    const PartNumbers parts(config);
    const std::span intervals = launch.breakdown->intervals();
    const std::vector<FlatCounters> totals = by_part(intervals, parts.count());
    std::vector<std::pair<PartKind, std::vector<Named>>> kinds;
    for (const PartKind kind : {PartKind{"sm", 0, parts.first_slice},
                                {"interconnect", parts.interconnect, parts.count()},
                                {"l2_slice", parts.first_slice, parts.first_channel},
                                {"dram_channel", parts.first_channel, parts.interconnect}}) {
        const auto moves = [&](const Named& counter) {
            return std::any_of(totals.begin() + kind.first, totals.begin() + kind.end,
                               [&](const FlatCounters& part) { return part[counter.place] != 0; });
        };
        kinds.emplace_back(kind, std::vector<Named>());
        std::ranges::copy_if(counters_, std::back_inserter(kinds.back().second), moves);
    }
    const Cycle length = launch.breakdown->length();
    for (std::size_t index = 0; index < intervals.size(); ++index) {
        const std::vector<FlatCounters> values =
            by_part(intervals.subspan(index, 1), parts.count());
        const Cycle passed = index * length;
        const std::string when = fmt::format("{},{},{}", index, launch.start_cycle + passed,
                                             std::min(length, launch.cycles - passed));
        std::string rows;
        for (const auto& [kind, counters] : kinds) {
            for (unsigned part = kind.first; part < kind.end; ++part) {
                const std::string where =
                    fmt::format("{},{},{},{}", prefix, kind.name, part - kind.first, when);
                for (const auto& [name, place] : counters) {
                    fmt::format_to(std::back_inserter(rows), "{},{},{}\n", where, name,
                                   values[part][place]);
                }
            }
        }
        put(rows);
    }
}

}  // namespace warpscope
