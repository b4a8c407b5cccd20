#include "analysis/result_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/counter_names.h"
#include "analysis/energy.h"
#include "analysis/findings.h"
#include "analysis/metrics.h"
#include "analysis/throughput.h"
#include "memory/l1_cache.h"
#include "session/run.h"
#include "support/text.h"

namespace warpscope {
namespace {

constexpr int kFormat = 1;

/// Far quicker to compile than the library's nested initialiser lists.
Json counts(std::initializer_list<std::pair<const char*, Count>> fields) {
    Json object = Json::object();
    for (const auto& [key, value] : fields) {
        object[key] = value;
    }
    return object;
}

Json shape_json(Dim3 shape) {
    return Json::array({shape.x, shape.y, shape.z});
}

void put(Json& json, const char* object, const char* key, Json value) {
    (object == nullptr ? json : json[object])[key] = std::move(value);
}

template <class Group, class... Row>
Json group_json(const Group& group, const std::tuple<Row...>& names, Json json = {}) {
    std::apply([&](auto... row) { (put(json, row.object, row.key, group.*row.member), ...); },
               names);
    return json;
}

Json json_of(Count count) {
    return count;
}
Json json_of(const AccessCounters& c) {
    return group_json(c, counter_names::kAccess);
}
Json json_of(const SharedCounters& c) {
    return group_json(c, counter_names::kShared);
}
Json json_of(const CacheCounters& c) {
    return group_json(c, counter_names::kCache, counts({{"accesses", c.accesses()}}));
}
Json json_of(const NetworkCounters& c) {
    return group_json(c, counter_names::kNetwork);
}
Json json_of(const DramCounters& c) {
    return group_json(c, counter_names::kDram);
}
Json json_of(const LinkCounters& c) {
    return group_json(c, counter_names::kLink);
}

/// A launch's own counters and the sum of its instructions', so that one table can name both.
struct AllCounters : Counters, InstructionCounters {};

template <class... Row>
void add_counters(Json& json, const AllCounters& all, const std::tuple<Row...>& names) {
    std::apply(
        [&](auto... row) { (put(json, row.object, row.key, json_of(all.*row.member)), ...); },
        names);
}

Json stalls_json(const InstructionCounters& counters) {
    Json stalls = Json::object();
    for (std::size_t stall = 0; stall < kStallCount; ++stall) {
        if (static_cast<Stall>(stall) != Stall::Issued) {
            stalls[std::string(kStalls[stall].key)] = counters.stalls[stall];
        }
    }
    return stalls;
}

Json line_json(const LineCounters& line) {
    const InstructionCounters& c = line.counters;
    Json json;
    json["file"] = line.file;
    json.update(counts({{"line", line.line},
                        {"warp_instructions", c.warp_instructions},
                        {"thread_instructions", c.thread_instructions},
                        {"branches", c.branches},
                        {"divergent_branches", c.divergent_branches}}));
    json["simt_efficiency"] = simt_efficiency_of(c);
    json["global"] = json_of(c.global);
    json["shared"] = json_of(c.shared);
    json["stalls"] = stalls_json(c);
    return json;
}

Json findings_json(const std::vector<Finding>& findings) {
    Json all = Json::array();
    for (const Finding& finding : findings) {
        all.push_back(finding_json(finding));
    }
    return all;
}

Json spills_json(const LaunchResult& launch) {
    Count loads = 0;
    Count stores = 0;
    for (std::size_t pc = 0; pc < launch.counters.instructions.size(); ++pc) {
        if (launch.kernel().code[pc].spills) {
            loads += launch.counters.instructions[pc].local.load_requests;
            stores += launch.counters.instructions[pc].local.store_requests;
        }
    }
    return counts(
        {{"bytes_per_thread", launch.kernel().spill_bytes}, {"loads", loads}, {"stores", stores}});
}

void add_units(Json& json, const Counters& counters) {
    for (unsigned unit = 0; unit < kUnitCount; ++unit) {
        json["units"][std::string(kUnitNames[unit])] = counters.unit_instructions[unit];
    }
}

void add_pipeline(Json& json, const AllCounters& counters, const LaunchResult& launch,
                  const GpuConfig& config) {
    add_counters(json, counters, counter_names::kIssue);
    add_units(json, counters);
    add_counters(json, counters, counter_names::kRegisterFile);
    json["spills"] = spills_json(launch);
    json["gpc_blocks"] =
        std::vector(counters.gpc_blocks.begin(), counters.gpc_blocks.begin() + config.chip.gpcs);
    const CarveOut carve_out(config, launch.occupancy.shared_bytes_per_sm);
    json["carve_out"] =
        counts({{"shared_bytes", carve_out.shared_bytes}, {"l1_bytes", carve_out.l1_bytes}});
}

Json transfer_json(const TransferResult& transfer) {
    Json json;
    json["buffer"] = transfer.buffer;
    json["to"] = transfer.to_device ? "device" : "host";
    json.update(counts({{"bytes", transfer.bytes},
                        {"stream", transfer.stream},
                        {"start_cycle", transfer.start_cycle},
                        {"cycles", transfer.cycles}}));
    return json;
}

Json throughput_json(const Throughput& throughput) {
    Json json;
    json["microseconds"] = throughput.microseconds;
    json["waves"] = throughput.waves;
    json["flops"] = throughput.flops;
    json["gflop_per_second"] = throughput.gflops;
    json["dram_gb_per_second"] = throughput.dram_gbps;
    json["l2_gb_per_second"] = throughput.l2_gbps;
    for (unsigned resource = 0; resource < kResourceCount; ++resource) {
        json["shares_of_peak"][std::string(key_of(static_cast<Resource>(resource)))] =
            throughput.shares[resource];
    }
    return json;
}

void add_energy(Json& parent, const std::optional<Energy>& energy) {
    if (!energy) {
        return;
    }
    const auto add_amounts = [&](Json& json, double joules) {
        json["joules"] = joules;
        json["watts"] = energy->watts_of(joules);
    };
    Json& json = parent["energy"];
    json["estimated"] = true;
    add_amounts(json, energy->joules());
    for (std::size_t part = 0; part < kComponents.size(); ++part) {
        add_amounts(json["components"][std::string(kComponents[part].key)],
                    energy->by_component[part]);
    }
}

}  // namespace

Json counters_json(const Counters& counters) {
    using namespace counter_names;
    const AllCounters all = {counters, counters.total()};
    Json json = counts({{"active_sm_cycles", all.active_sm_cycles},
                        {"finished_blocks", all.finished_blocks},
                        {"finished_warps", all.finished_warps},
                        {"active_lanes", all.active_lanes}});
    add_counters(json, all, kInstructions);
    add_counters(json, all, kDivergence);
    add_counters(json, all, kIssue);
    add_units(json, all);
    add_counters(json, all, kRegisterFile);
    add_counters(json, all, kMemory);
    json["stalls"] = stalls_json(all);
    json["stalls"]["issued"] = all.stalled(Stall::Issued);
    return json;
}

Json launch_json(const LaunchResult& launch, const GpuConfig& config) {
    const LaunchMetrics metrics(launch, config);
    const InstructionCounters& total = metrics.total;
    const AllCounters counters = {launch.counters, total};
    Json json;
    json["kernel"] = launch.kernel().source_name;
    json["timed"] = launch.timed;
    if (launch.is_estimate()) {
        json["estimated"] = true;
        json["timed_blocks"] = launch.grid.volume() - launch.untimed_blocks;
    }
    json["grid"] = shape_json(launch.grid);
    json["block"] = shape_json(launch.block);
    json.update(counts({{"stream", launch.stream},
                        {"start_cycle", launch.start_cycle},
                        {"cycles", launch.cycles}}));
    add_counters(json, counters, counter_names::kInstructions);
    json["resident_warp_cycles"] = total.resident_cycles();
    json["ipc"] = metrics.ipc;
    json["simt_efficiency"] = metrics.simt_efficiency;
    json["occupancy"] = occupancy_json(launch.occupancy);
    json["occupancy"]["achieved"] = metrics.achieved_occupancy;
    add_counters(json, counters, counter_names::kDivergence);
    add_pipeline(json, counters, launch, config);
    add_counters(json, counters, counter_names::kMemory);
    if (launch.timed) {
        json["throughput"] = throughput_json(Throughput(launch, config));
    }
    add_energy(json, energy_of(launch, config));
    json["stalls"] = stalls_json(total);
    json["lines"] = Json::array();
    for (const LineCounters& line : metrics.lines) {
        json["lines"].push_back(line_json(line));
    }
    return json;
}

Json finding_json(const Finding& finding) {
    Json json;
    json["rule"] = finding.rule;
    json["message"] = finding.message;
    json["file"] = finding.file;
    json["line"] = finding.line;
    json["speedup"] = finding.speedup;
    json["measured"] = finding.measured;
    if (!finding.kernel.empty()) {
        json["kernel"] = finding.kernel;
    }
    if (!finding.lesson.empty()) {
        json["lesson"] = finding.lesson;
    }
    return json;
}

Json occupancy_json(const Occupancy& occupancy) {
    Json json =
        counts({{"registers", occupancy.registers}, {"blocks_per_sm", occupancy.blocks_per_sm}});
    json["theoretical"] = occupancy.theoretical;
    json["limiter"] = name_of(occupancy.limiter);
    return json;
}

ResultDocument::ResultDocument(const Gpu& gpu, const Experiment* sources,
                               const Explanation& explanation, Launches listed)
    : gpu_(gpu), sources_(sources), said_(explanation), launches_(gpu.launches_by_number()) {
    std::erase_if(launches_, [&](std::uint32_t index) {
        return listed == Launches::Finished && !gpu.launch_as_begun(index).finished;
    });
}

Json ResultDocument::launch(std::size_t place) const {
    const LaunchResult launch = gpu_.launch(launches_[place]);
    const auto measured = said_.by_launch.find(launch.number);
    Json json = launch_json(launch, gpu_.config());
    json["findings"] = findings_json(find_findings(
        launch, gpu_, sources_, measured == said_.by_launch.end() ? Savings() : measured->second));
    return json;
}

Json ResultDocument::frame(const HostUsage& host) const {
    const Gpu& gpu = gpu_;
    InstructionCounters total;
    for (const std::uint32_t index : launches_) {
        total += gpu.launch(index).counters.total();
    }
    Json json;
    json["format"] = kFormat;
    json["gpu"] = gpu.config().name;
    json["scheduler"] = gpu.options().scheduler;
    json["functional"] = gpu.options().functional;
    if (gpu.options().sample) {
        json["estimated"] = gpu.is_estimate();
    }
    json["stdout"] = std::string(gpu.printed());
    json.update(counts({{"cycles", gpu.now()},
                        {"warp_instructions", total.warp_instructions},
                        {"thread_instructions", total.thread_instructions}}));
    add_energy(json, energy_of(gpu));
    json["host"]["seconds"] = host.seconds;
    json["host"]["peak_bytes"] = host.peak_bytes;
    json["findings"] = findings_json(said_.verdict.findings);
    for (const HardwareGain& gain : said_.verdict.hardware) {
        Json& entry = json["hardware"].emplace_back();
        entry["part"] = gain.part;
        entry["speedup"] = gain.speedup;
        entry["measured"] = gain.measured;
    }
    json["launches"] = Json::array();
    json["copies"] = Json::array();
    return json;
}

Json ResultDocument::frame(const HostUsage& host, const HostProgram* program) const {
    const Experiment& experiment = *sources_;
    Json json = frame(host);
    Json& remarks = json["diagnostics"] = Json::array();
    const auto add = [&](const std::vector<cuda::Diagnostic>& list) {
        for (const cuda::Diagnostic& remark : list) {
            remarks.push_back(
                {{"level", remark.level == cuda::Diagnostic::Level::Note ? "note" : "warning"},
                 {"file", remark.where.file},
                 {"line", remark.where.line},
                 {"message", remark.message}});
        }
    };
    if (experiment.compilation) {
        add(experiment.compilation->remarks);
        json["host"]["compile_seconds"] = experiment.compile_seconds;
    }
    add(kernel_warnings(gpu_));
    if (program != nullptr) {
        add(program->result().warnings);
        json["stdout"] = program->result().output;
        json["stderr"] = program->result().errors;
        json["exit_status"] = program->result().exit_status.value_or(0);
    }
    return json;
}

Json ResultDocument::filled(Json frame) const {
    for (std::size_t place = 0; place < launches_.size(); ++place) {
        frame["launches"].push_back(launch(place));
    }
    for (std::size_t place = 0; place < gpu_.transfers().size(); ++place) {
        frame["copies"].push_back(transfer_json(gpu_.transfers()[place]));
    }
    return frame;
}

/// A line ends only between values, so a key at the outer depth cannot be mistaken.
void ResultDocument::write(const Json& frame,
                           const std::function<void(std::string_view)>& put) const {
    const std::string text = to_text(frame);
    std::string_view rest = text;
    const auto put_list = [&](std::string_view opening, std::size_t count,
                              const std::function<Json(std::size_t)>& item) {
        const std::size_t inside = rest.find(opening) + opening.size();
        put(rest.substr(0, inside));
        rest.remove_prefix(inside);
        for (std::size_t place = 0; place < count; ++place) {
            const std::string own = to_text(item(place));
            std::string indented = place == 0 ? "" : ",";
            for (const std::string_view line : split(own, '\n')) {
                indented.append("\n    ").append(line);
            }
            put(indented);
        }
        put(count == 0 ? "" : "\n  ");
    };
    put_list("\n  \"launches\": [", launches_.size(),
             [&](std::size_t place) { return launch(place); });
    put_list("\n  \"copies\": [", gpu_.transfers().size(),
             [&](std::size_t place) { return transfer_json(gpu_.transfers()[place]); });
    put(rest);
}

Json result_json(const Gpu& gpu, const HostUsage& host, const Experiment* sources,
                 const Explanation* explanation) {
    const Explanation said = explanation != nullptr ? *explanation : estimate(gpu, sources);
    const ResultDocument document(gpu, sources, said);
    return document.filled(document.frame(host));
}

Json result_json(const Gpu& gpu, const HostUsage& host, const Experiment& experiment,
                 const HostProgram* program, const Explanation* explanation) {
    const Explanation said = explanation != nullptr ? *explanation : estimate(gpu, &experiment);
    const ResultDocument document(gpu, &experiment, said);
    return document.filled(document.frame(host, program));
}

std::string to_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace warpscope
