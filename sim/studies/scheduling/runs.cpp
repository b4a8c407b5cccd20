#include "studies/scheduling/runs.h"

#include <fmt/core.h>

#include "analysis/metrics.h"
#include "session/run.h"

namespace warpscope::study {
namespace {

constexpr std::uint32_t kLargeL1Bytes = 4 << 20;

void add_settings(Machine machine, const GpuConfig& config, std::vector<std::string>& set) {
    if (machine == Machine::LargeL1) {
        const std::uint32_t set_bytes = config.l1.ways * kLineBytes;
        set.push_back(fmt::format("l1.size_bytes={}", kLargeL1Bytes / set_bytes * set_bytes));
    } else if (machine != Machine::Real) {
        set.emplace_back(machine == Machine::IdealMemory ? "l1.ideal=true"
                                                         : "interconnect.ideal=true");
    }
}

void read_figures(const Gpu& gpu, Point& point) {
    Counters sum;
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        const LaunchResult launch = gpu.launch(index);
        sum += launch.counters;
        point.cycles += launch.cycles;
    }
    const InstructionCounters total = sum.total();
    const AccessCounters& global = total.global;
    point.simt_efficiency = simt_efficiency_of(total);
    point.sectors_per_request = ratio(global.load_sectors + global.store_sectors,
                                      global.load_requests + global.store_requests);
    point.l1_hit_rate = ratio(sum.l1.hits, sum.l1.accesses());
    point.queue_cycles = ratio(sum.requests.queue_cycles + sum.replies.queue_cycles,
                               sum.requests.packets + sum.replies.packets);
    point.row_hit_rate = ratio(sum.dram.row_hits, sum.dram.requests());
    point.longest_wait = sum.longest_wait;
}

}  // namespace

std::vector<Point> list_points(const Plan& plan) {
    std::vector<Point> points;
    for (const std::string& gpu : plan.gpus) {
        for (const std::string& input : plan.inputs) {
            for (const std::string& scheduler : plan.schedulers) {
                for (unsigned seed = 1; seed <= (scheduler == "random" ? plan.seeds : 1); ++seed) {
                    points.push_back({gpu, input, scheduler, Machine::Real, seed});
                }
            }
            points.push_back({gpu, input, kBaseline, Machine::LargeL1});
            for (const char* scheduler :
                 std::span(kOriginal).first(plan.explains ? kOriginal.size() : 0)) {
                points.push_back({gpu, input, scheduler, Machine::IdealInterconnect});
                points.push_back({gpu, input, scheduler, Machine::IdealMemory});
            }
        }
    }
    return points;
}

Experiment prepare_point(const Point& point, const Plan& plan, const FileReader& read_file) {
    ExperimentRequest request = {
        point.input, point.gpu, plan.set, {.scheduler = point.scheduler, .seed = point.seed}};
    request.set.insert(request.set.begin(), std::string(kIdealPaging) + "=true");
    add_settings(point.machine, prepare_gpu(point.gpu, plan.set, read_file), request.set);
    return prepare_experiment(request, read_file);
}

void measure(Point& point, const Plan& plan, const FileReader& read_file) {
    try {
        const Experiment experiment = prepare_point(point, plan, read_file);
        Run run(experiment, Run::Log::Dropped);
        run.run();
        read_figures(run.gpu, point);
        point.error = failure_of(run.gpu, run.host.get());
        if (point.error.empty() && point.cycles == 0) {
            point.error = "it launches no kernel";
        }
    } catch (const InputError& error) {
        point.error = error.what();
    }
}

}  // namespace warpscope::study
