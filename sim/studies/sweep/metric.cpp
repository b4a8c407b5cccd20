#include "studies/sweep/metric.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/json_names.h"
#include "analysis/overlap.h"
#include "config/presets.h"
#include "reports/ratio.h"
#include "studies/sweep/figures.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope::sweep {
namespace {

/// From the JSON of a launch that has done nothing, so that no list can fall out of date.
std::vector<std::string> launch_keys() {
    const auto program = std::make_shared<Program>();
    LaunchResult blank;
    blank.code = &program->kernels.emplace_back();
    blank.program = program;
    blank.occupancy.blocks_per_sm = 1;
    blank.untimed_blocks = 1;
    const Json numbers = numbers_by_name(launch_json(blank, load_preset("mini")));
    std::vector<std::string> keys;
    for (const auto& entry : numbers.items()) {
        keys.push_back(entry.key());
    }
    return keys;
}

Json number_at(const Json& json, const std::string& pointer) {
    try {
        const Json& value = json.at(Json::json_pointer(pointer));
        return value.is_number() ? value : Json();
    } catch (const Json::exception&) {
        return {};
    }
}

/// With or without its namespaces and the arguments of its template, however those are spaced.
bool is_kernel(const std::string& typed, const std::string& spaced) {
    const std::string wanted = "::" + replaced(typed, " ", "");
    const std::string name = "::" + replaced(spaced, " ", "");
    return typed.empty() || name.ends_with(wanted) ||
           name.substr(0, name.find('<')).ends_with(wanted);
}

/// A launch says how many of its blocks were timed only if sampling left some out.
Json number_of_launch(const Json& launch, const std::string& pointer) {
    if (pointer != "/timed_blocks" || launch.contains("timed_blocks")) {
        return number_at(launch, pointer);
    }
    Count blocks = launch.at("timed") == true ? 1 : 0;
    for (const Json& size : launch.at("grid")) {
        blocks *= size.get<Count>();
    }
    return blocks;
}

/// The last cycles of a launch, over which the key is a rate or which it measures. Nothing if the
/// key has nothing to do with time.
std::optional<Cycle> time_of(const std::string& key, const Json& launch, Cycle busy_cycles) {
    if (key == "ipc" || key == "throughput.microseconds" || key.starts_with("energy.")) {
        return launch.at("cycles").get<Cycle>();
    }
    const bool is_rate =
        key.ends_with("_per_second") || key.starts_with("throughput.shares_of_peak.");
    return is_rate ? std::optional(busy_cycles) : std::nullopt;
}

/// What a rate is a rate of, if that is not time, so that the launches' mean is the rate of them
/// all. 0 if the key names no rate.
double weight_of(const std::string& key, const Json& launch) {
    if (key == "simt_efficiency") {
        return launch.at("warp_instructions").get<double>();
    }
    if (key == "occupancy.achieved") {
        return ratio(launch.at("resident_warp_cycles").get<double>(),
                     launch.at("occupancy").at("achieved").get<double>());
    }
    return 0;
}

/// How much of the value comes of time passing, whatever runs in it.
double part_for_time(const std::string& key, const Json& launch, double value) {
    if (key == "energy.joules" || key == "energy.watts") {
        const std::string unit = key.substr(key.find('.') + 1);
        return launch.at("energy").at("components").at("static").at(unit).get<double>();
    }
    const bool is_all =
        key == "throughput.microseconds" || key.starts_with("energy.components.static.");
    return is_all ? value : 0;
}

/// Otherwise it describes a launch, as its registers do.
bool adds_up(const std::string& key, const Json& value) {
    if (value.is_number_float()) {
        return key.ends_with(".joules") || key == "throughput.microseconds" ||
               key == "throughput.waves";
    }
    return !key.starts_with("occupancy.") && !key.starts_with("carve_out.") && key != "stream" &&
           key != "start_cycle" && key != "spills.bytes_per_thread";
}

/// A metric's value in one launch.
struct Reading {
    const Json* launch;
    Json value;
    std::optional<Cycle> cycles;
};

/// Counts the time that launches share only once. Nothing if they share none.
Json over_shared_time(const std::string& key, const std::vector<Reading>& readings) {
    Overlap overlap;
    Cycle sum = 0;
    for (const Reading& each : readings) {
        if (const Cycle cycles = each.cycles.value_or(0); cycles != 0) {
            const Cycle end = each.launch->at("start_cycle").get<Cycle>() +
                              each.launch->at("cycles").get<Cycle>();
            overlap.add(end - cycles, cycles);
            sum += cycles;
        }
    }
    const Cycle covered = overlap.covered();
    if (covered == sum) {
        return {};
    }
    double total = 0;
    for (const Reading& each : readings) {
        const double value = each.value.get<double>();
        const double twice = part_for_time(key, *each.launch, value) * ratio(sum - covered, sum);
        total += (value - twice) *
                 (adds_up(key, each.value) ? 1 : ratio(each.cycles.value_or(0), covered));
    }
    return key.starts_with("throughput.shares_of_peak.") ? std::min(total, 1.0) : total;
}

Json over_launches(const Metric& metric, const Json& record, const std::string& pointer) {
    const Json& launches = record.at("result").at("launches");
    std::vector<Reading> readings;
    std::vector<Json> values;
    double weighted = 0;
    double weights = 0;
    for (std::size_t index = 0; index < launches.size(); ++index) {
        const Json& launch = launches[index];
        const Json value = number_of_launch(launch, pointer);
        if (!value.is_null() && is_kernel(metric.kernel, launch.at("kernel"))) {
            const std::optional<Cycle> cycles =
                time_of(metric.key, launch, record.at("busy_cycles").at(index));
            const double weight = cycles ? real(*cycles) : weight_of(metric.key, launch);
            readings.push_back({&launch, value, cycles});
            values.push_back(value);
            weighted += weight * value.get<double>();
            weights += weight;
        }
    }
    if (values.empty()) {
        return {};
    }
    if (Json shared = over_shared_time(metric.key, readings); !shared.is_null()) {
        return shared;
    }
    if (metric.key == "longest_wait") {
        return std::ranges::max(values, std::less());
    }
    if (adds_up(metric.key, values[0])) {
        Count whole = 0;
        double sum = 0;
        for (const Json& value : values) {
            whole += value.is_number_float() ? 0 : value.get<Count>();
            sum += value.get<double>();
        }
        return values[0].is_number_float() ? Json(sum) : Json(whole);
    }
    if (std::ranges::all_of(values, [&](const Json& value) { return value == values[0]; })) {
        return values[0];
    }
    return weights == 0 ? Json() : Json(weighted / weights);
}

/// A comma between the arguments of a template parts nothing.
std::vector<std::string> split_metrics(const std::vector<std::string>& lists) {
    std::vector<std::string> texts;
    for (const std::string& list : lists) {
        std::ptrdiff_t depth = 0;
        for (const std::string_view piece : split(list, ',')) {
            if (depth > 0) {
                texts.back().append(",").append(piece);
            } else if (!piece.empty() || list.empty()) {
                texts.emplace_back(piece);
            }
            depth += std::ranges::count(piece, '<') - std::ranges::count(piece, '>');
        }
    }
    return texts;
}

}  // namespace

bool Metric::is_of_energy() const {
    return key.starts_with("energy.") || key.starts_with("estimated_") ||
           key.find("/energy/") != std::string::npos;
}

Json Metric::value_in(const Json& record) const {
    if (!record.contains("result")) {
        return {};
    }
    if (key.starts_with('/')) {
        return number_at(record["result"], key);
    }
    if (kernel.empty() && record.at("figures").contains(key)) {
        return record["figures"][key];
    }
    const std::string pointer = "/" + replaced(key, ".", "/");
    const Json of_run = kernel.empty() ? number_at(record["result"], pointer) : Json();
    return of_run.is_null() ? over_launches(*this, record, pointer) : of_run;
}

std::vector<std::string> metric_keys() {
    std::vector<std::string> keys(kFigures.begin(), kFigures.end());
    for (const std::string& key : launch_keys()) {
        if (std::ranges::count(keys, key) == 0) {
            keys.push_back(key);
        }
    }
    keys.insert(keys.end(), {"host.seconds", "host.peak_bytes"});
    return keys;
}

std::vector<Metric> parse_metrics(const std::vector<std::string>& texts) {
    std::vector<Metric> metrics;
    const auto add = [&](Metric metric) {
        if (std::ranges::count(metrics, metric) == 0) {
            metrics.push_back(std::move(metric));
        }
    };
    for (const std::string& typed : split_metrics(texts)) {
        const std::string text(trim(typed));
        const std::size_t colon = text.rfind(':');
        if (text.starts_with('/')) {
            add({text});
        } else if (colon == std::string::npos) {
            for (const std::string& key : chosen_names("metric", {text}, metric_keys())) {
                add({key});
            }
        } else {
            for (const std::string& key :
                 chosen_names("metric of a launch", {text.substr(colon + 1)}, launch_keys())) {
                add({key, std::string(trim(text.substr(0, colon)))});
            }
        }
    }
    return metrics;
}

}  // namespace warpscope::sweep
