#include "analysis/cost_model.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "analysis/metrics.h"

namespace warpscope {
namespace {

/// A launch fills and drains the GPU, so it takes about this much longer than its steady rate says.
constexpr double kRamp = 1.2;

double& at(CostModel::Demand& demand, Resource resource) {
    return demand[static_cast<unsigned>(resource)];
}

double sum_of(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
}

/// Adds `amount` to `charges` in proportion to the weights. Returns false if they are all 0.
bool apportion(double amount, const std::vector<double>& weights, std::vector<double>& charges) {
    const double all = sum_of(weights);
    for (std::size_t pc = 0; all > 0 && pc < weights.size(); ++pc) {
        charges[pc] += amount * weights[pc] / all;
    }
    return all > 0;
}

}  // namespace

std::string_view name_of(Resource resource) {
    constexpr auto kNames = std::to_array<std::string_view>(
        {"integer units", "FP32 units", "FP64 units", "special-function units", "dividers",
         "branch units", "load/store units", "texture units", "tensor units", "integer multipliers",
         "issue slots", "interconnect", "L2 bandwidth", "L2 atomic units", "DRAM bandwidth"});
    static_assert(kNames.size() == kResourceCount);
    return kNames[static_cast<unsigned>(resource)];
}

std::string_view key_of(Resource resource) {
    constexpr auto kKeys =
        std::to_array<std::string_view>({"issue", "interconnect", "l2", "l2_atomics", "dram"});
    static_assert(kUnitCount + kKeys.size() == kResourceCount);
    const auto index = static_cast<unsigned>(resource);
    return index < kUnitCount ? kUnitNames[index] : kKeys[index - kUnitCount];
}

CostModel::CostModel(const LaunchResult& launch, const GpuConfig& config)
    : launch_(launch), config_(config), decoded_(config, launch.kernel(), 0) {
    as_run_.spread = spread_of(real(launch.grid.volume()),
                               real(divide_up<Count>(launch.block.volume(), kWarpSize)),
                               launch.occupancy.blocks_per_sm);
    busy_cycles_ = real(launch.busy_cycles());
    const Count issued = launch.counters.total().warp_instructions;
    issue_width_ = launch.timed && issued != 0
                       ? ratio(issued, issued - std::min(issued / 2, launch.counters.dual_issues))
                       : config.sm.issue_width;
    count_work();
    share_memory_traffic();
    place_atomics();
    modelled_ = modelled_cycles(as_run_);
    busy_cycles_ = launch.timed ? busy_cycles_ : modelled_;
}

Spread CostModel::spread_of(double blocks, double warps_per_block, double blocks_per_sm) const {
    const double sms = std::min<double>(blocks, config_.sm.count);
    const double resident = std::min(blocks, sms * blocks_per_sm);
    return {sms, resident * warps_per_block, std::ceil(blocks / sms) * sms / blocks,
            std::ceil(blocks / resident) * resident / blocks};
}

/// A load's lines go several at a time, unless they meet in the L1's banks.
double CostModel::l1_cycles(Pc pc) const {
    const InstructionCounters& counted = launch_.counters.instructions[pc];
    const double lines = real(counted.global.transactions + counted.local.transactions);
    if (launch_.kernel().code[pc].opcode == Opcode::CopyAsync) {
        return lines / config_.l1.lines_per_cycle;
    }
    const auto sample = launch_.counters.samples.find(pc);
    const bool is_sampled = sample != launch_.counters.samples.end();
    if (launch_.kernel().code[pc].opcode != Opcode::Load ||
        (!is_sampled && counted.global.transactions != 0)) {
        return lines;
    }
    const double passes = is_sampled ? real(counted.global.load_sectors) *
                                           ratio(sample->second.l1_passes, sample->second.sectors)
                                     : 0;
    return std::max(lines / config_.l1.lines_per_cycle, passes);
}

void CostModel::count_work() {
    for (Pc pc = 0; pc < launch_.counters.instructions.size(); ++pc) {
        const InstructionCounters& counted = launch_.counters.instructions[pc];
        const IssueInfo& info = decoded_.instructions[pc];
        Work& work = as_run_.work.emplace_back(Work{real(counted.warp_instructions), info.unit,
                                                    real(info.interval), real(info.latency)});
        const Instruction& instruction = launch_.kernel().code[pc];
        if (instruction.opcode == Opcode::WarpgroupProduct) {
            work.unit = Unit::Tensor;
            work.interval = real(warpgroup_times(config_, instruction).in_units);
        } else if (instruction.opcode == Opcode::BulkCopy) {
            work.passes = work.executions;
            work.l2_sectors = real(counted.global.store_sectors + counted.global.atomic_sectors);
        }
        if (!is_queued(info.unit) || instruction.opcode == Opcode::BulkCopy) {
            continue;
        }
        const Count lines = counted.global.transactions + counted.local.transactions;
        const unsigned least = info.unit == Unit::Texture
                                   ? divide_up(kWarpSize, config_.texture.lanes_per_cycle)
                                   : std::max(kWarpSize / config_.sm.simd_width,
                                              info.shuffles || instruction.space == Space::Constant
                                                  ? 1
                                                  : config_.load_store.interval_cycles);
        work.passes = std::max(
            l1_cycles(pc) + real(counted.shared.wavefronts * config_.shared.wavefront_cycles),
            least * work.executions);
        work.latency = lines != 0 ? config_.l1.latency_cycles : config_.shared.latency_cycles;
        work.latency = info.unit == Unit::Texture ? config_.texture.latency_cycles : work.latency;
        work.l2_sectors = real(counted.global.store_sectors + counted.global.atomic_sectors +
                               (config_.l1.write_back_local ? 0 : counted.local.store_sectors));
        if (counted.global.atomic_requests != 0) {
            work.atomic_cycles =
                real((lines + counted.global.atomic_conflicts) * config_.l2.atomic_cycles);
        }
    }
}

/// Caches count by the launch, so their misses are shared among the loads by the sectors read.
/// Local memory is reused far more, and takes only what the global loads cannot account for.
void CostModel::share_memory_traffic() {
    const Counters& counters = launch_.counters;
    const InstructionCounters total = counters.total();
    const auto sectors_sent = [this] {
        return std::accumulate(as_run_.work.begin(), as_run_.work.end(), 0.0,
                               [](double sum, const Work& work) { return sum + work.l2_sectors; });
    };
    const double loaded = real(total.global.load_sectors);
    const double missed =
        launch_.timed
            ? std::max(0.0, real(counters.l2.accesses() + counters.l2.bypasses) - sectors_sent())
            : loaded;
    const double of_global = ratio(std::min(missed, loaded), loaded);
    const double local = real(total.local.load_sectors + total.local.store_sectors);
    const double of_local = std::min(1.0, ratio(missed - std::min(missed, loaded), local));
    for (Pc pc = 0; pc < as_run_.work.size(); ++pc) {
        const InstructionCounters& counted = counters.instructions[pc];
        as_run_.work[pc].l2_sectors +=
            of_global * real(counted.global.load_sectors) +
            of_local * real(counted.local.load_sectors + counted.local.store_sectors);
    }
    double read_sectors = 0;
    const auto reads = [this](Pc pc) {
        const Instruction& instruction = launch_.kernel().code[pc];
        return instruction.opcode != Opcode::Store && instruction.route != Route::Store;
    };
    for (Pc pc = 0; pc < as_run_.work.size(); ++pc) {
        read_sectors += reads(pc) ? as_run_.work[pc].l2_sectors : 0;
    }
    const double written_sectors = sectors_sent() - read_sectors;
    for (Pc pc = 0; pc < as_run_.work.size(); ++pc) {
        Work& work = as_run_.work[pc];
        work.dram_bytes =
            work.l2_sectors * (reads(pc) ? ratio(counters.dram.read_bytes, read_sectors)
                                         : ratio(counters.dram.write_bytes, written_sectors));
    }
}

/// Nothing counts how many slices the atomics fall on. They get the time that the rest leaves
/// unexplained, from an even spread over their buffers up to all on one slice.
void CostModel::place_atomics() {
    Scenario without = as_run_;
    double on_one_slice = 0;
    for (Work& work : without.work) {
        on_one_slice += std::exchange(work.atomic_cycles, 0);
    }
    if (on_one_slice == 0) {
        return;
    }
    const double rest = modelled_cycles(without);
    const double unexplained = std::sqrt(std::max(0.0, busy_cycles_ * busy_cycles_ - rest * rest));
    std::map<Address, Bytes> chunks;  // By buffer.
    for (const auto& [pc, sample] : launch_.counters.samples) {
        if (launch_.kernel().code[pc].opcode == Opcode::Atomic && sample.target.buffer != 0) {
            chunks[sample.target.buffer] =
                divide_up<Bytes>(sample.target.buffer_bytes, config_.dram.interleave_bytes);
        }
    }
    Bytes slices = chunks.empty() ? kNever : 0;
    for (const auto& buffer : chunks) {
        slices += buffer.second;
    }
    slices = std::min(slices, Bytes{config_.dram.channels} * config_.l2.slices_per_channel);
    const double share = std::clamp(unexplained / on_one_slice, 1 / real(slices), 1.0);
    for (Work& work : as_run_.work) {
        work.atomic_cycles *= share;
    }
}

CostModel::Demand CostModel::demand_of(const Work& work) const {
    const SmConfig& sm = config_.sm;
    const double flits = work.l2_sectors * kSectorBytes / config_.interconnect.flit_bytes;
    const Unit unit = work.unit == Unit::Integer && !sm.concurrent_integer ? Unit::Fp32 : work.unit;
    Demand demand = {};
    at(demand, resource_of(unit)) =
        (is_queued(unit) ? work.passes
                         : work.executions * work.interval /
                               std::clamp(config_of(config_, unit).count, 1U, sm.schedulers)) /
        sm.count;
    at(demand, Resource::Issue) = work.executions / (sm.count * sm.schedulers * issue_width_);
    at(demand, Resource::Interconnect) = flits / sm.count;
    at(demand, Resource::L2) = flits / (config_.dram.channels * config_.l2.slices_per_channel);
    at(demand, Resource::Atomics) = work.atomic_cycles;
    at(demand, Resource::Dram) = work.dram_bytes / peak_dram_bytes_per_cycle(config_);
    return demand;
}

CostModel::Demand CostModel::total_demand(const Scenario& scenario) const {
    Demand total = {};
    for (const Work& work : scenario.work) {
        std::ranges::transform(total, demand_of(work), total.begin(), std::plus());
    }
    return total;
}

/// A warp waits for its slowest sector, so one miss costs it as much as many.
double CostModel::latency_of(const Work& work) const {
    const DramConfig& dram = config_.dram;
    const double to_l2 = 2 * config_.interconnect.latency_cycles + config_.l2.latency_cycles;
    const double to_dram =
        dram.controller_latency_cycles +
        ratio(Count{dram.timing.cl + dram.timing.rcd} * config_.chip.clock_mhz, dram.clock_mhz);
    const auto chance = [&](double sectors) { return std::min(1.0, sectors / work.executions); };
    return work.latency + work.passes / work.executions +
           chance(work.l2_sectors / work.sectors_of_a_miss) * to_l2 +
           chance(work.dram_bytes / kSectorBytes) * to_dram;
}

/// One pass through the code with a scoreboard. A wait is charged to what it waits for.
std::vector<double> CostModel::lone_cycles(const Scenario& scenario) const {
    struct Result {
        double ready = 0;
        Pc from = 0;
    };
    std::vector<double> cycles(scenario.work.size());
    std::vector<Result> results(decoded_.scoreboard_entries);
    std::array<Result, kUnitCount> units = {};
    double now = 0;
    for (Pc pc = 0; pc < cycles.size(); ++pc) {
        const Work& work = scenario.work[pc];
        if (work.executions == 0) {
            continue;
        }
        const IssueInfo& info = decoded_.instructions[pc];
        Result& unit = units[static_cast<unsigned>(work.unit)];
        Result latest = unit;
        for (const std::uint16_t entry : info.touched()) {
            latest = results[entry].ready > latest.ready ? results[entry] : latest;
        }
        const double wait = std::max(0.0, latest.ready - now);
        const double own = info.stops_fetch ? work.latency : 1;
        cycles[latest.from] +=
            wait * std::min(work.executions, scenario.work[latest.from].executions);
        cycles[pc] += own * work.executions;
        now += wait;
        unit = {now + std::max(work.interval, work.passes / work.executions), pc};
        for (const std::uint16_t entry : info.written()) {
            results[entry] = {now + latency_of(work) / work.overlap, pc};
        }
        now += own;
    }
    return cycles;
}

double CostModel::unexplained_memory_cycles() const {
    const InstructionCounters total = launch_.counters.total();
    return std::max(0.0, busy_cycles_ - kRamp * modelled_) *
           ratio(total.stalled(Stall::GlobalMemory) + total.stalled(Stall::MemoryThrottle),
                 total.resident_cycles());
}

double CostModel::lone_warp_cycles() const {
    return ratio(sum_of(lone_cycles(as_run_)), launch_.counters.warps);
}

/// The busiest resource and the warps' own latency overlap, but not perfectly.
double CostModel::modelled_cycles(const Scenario& scenario) const {
    const Spread& spread = scenario.spread;
    Demand demand = total_demand(scenario);
    for (unsigned resource = 0; resource < static_cast<unsigned>(Resource::L2); ++resource) {
        demand[resource] *= spread.imbalance * config_.sm.count / spread.sms;
    }
    const double throughput = std::ranges::max(demand);
    const double drain = 2 * config_.interconnect.latency_cycles + config_.l2.latency_cycles;
    const double latency = std::max(sum_of(lone_cycles(scenario)) / spread.warps * spread.rounding,
                                    scenario.least_cycles) +
                           drain;
    return std::sqrt(throughput * throughput + latency * latency);
}

double CostModel::busy_cycles(const Scenario& changed) const {
    // No change can beat what the parts that all SMs share would still need.
    Demand demand = total_demand(changed);
    double floor = std::max(
        {at(demand, Resource::Dram), at(demand, Resource::L2), at(demand, Resource::Atomics)});
    // More warps hide latency, and not the time that warps already spend in each other's way.
    if (changed.spread.warps > as_run_.spread.warps && launch_.timed) {
        const double alone = sum_of(lone_cycles(as_run_));
        const InstructionCounters total = launch_.counters.total();
        const Count active = total.resident_cycles() - total.stalled(Stall::Fetch) -
                             total.stalled(Stall::Drain) - total.stalled(Stall::Barrier) -
                             total.stalled(Stall::Compaction);
        floor = std::max(floor, busy_cycles_ * (1 - ratio(alone, active)) * as_run_.spread.sms /
                                    changed.spread.sms);
    }
    return std::max(std::min(floor, busy_cycles_),
                    busy_cycles_ * modelled_cycles(changed) / modelled_);
}

/// In warp-cycles, if a whole block waited for each bulk copy to come from DRAM, and for its bytes.
double CostModel::longest_wait_for_copies() const {
    double copies = 0;
    Demand demand = {};
    for (Pc pc = 0; pc < as_run_.work.size(); ++pc) {
        if (launch_.kernel().code[pc].opcode == Opcode::BulkCopy) {
            copies += as_run_.work[pc].executions;
            std::ranges::transform(demand, demand_of(as_run_.work[pc]), demand.begin(),
                                   std::plus());
        }
    }
    const double latency = config_.l1.latency_cycles + 2 * config_.interconnect.latency_cycles +
                           config_.l2.latency_cycles + config_.l2.far_cycles +
                           config_.dram.controller_latency_cycles;
    return copies * latency * real(divide_up<Count>(launch_.block.volume(), kWarpSize)) +
           std::ranges::max(demand) * config_.sm.count / as_run_.spread.sms * as_run_.spread.warps;
}

std::vector<double> CostModel::charges() const {
    const std::vector<InstructionCounters>& counted = launch_.counters.instructions;
    const auto each = [&](const auto& figure) {
        std::vector<double> values(counted.size());
        for (Pc pc = 0; pc < values.size(); ++pc) {
            values[pc] = figure(pc);
        }
        return values;
    };
    const auto stalls = [&](std::initializer_list<Stall> reasons) {
        return each([&](Pc pc) {
            Count sum = 0;
            for (const Stall reason : reasons) {
                sum += counted[pc].stalled(reason);
            }
            return real(sum);
        });
    };
    using enum Stall;
    std::vector<double> charges = stalls({Issued, Dependency, Branch, Fetch, Held, Compaction});
    const auto charge = [&](const std::vector<double>& waits, const std::vector<double>& weights) {
        apportion(sum_of(waits), sum_of(weights) > 0 ? weights : waits, charges);
    };
    const auto users_of = [&](unsigned resource) {
        return each([&](Pc pc) { return demand_of(as_run_.work[pc])[resource]; });
    };
    charge(stalls({NotSelected}), users_of(static_cast<unsigned>(Resource::Issue)));
    for (unsigned unit = 0; unit < kUnitCount; ++unit) {
        const auto is_its = [&](Pc pc) { return as_run_.work[pc].unit == static_cast<Unit>(unit); };
        charge(each([&](Pc pc) { return is_its(pc) ? real(counted[pc].stalled(UnitBusy)) : 0; }),
               users_of(unit));
    }

    // Loads are charged the latency that they would have alone. The rest of the wait is in queues.
    const double waited = sum_of(stalls({MemoryThrottle, SharedMemory, GlobalMemory, ConstantMemory,
                                         Texture, AsyncCopy, Fence, Drain}));
    const std::vector<double> lone = lone_cycles(as_run_);
    const std::vector<double> latencies =
        each([&](Pc pc) { return is_queued(as_run_.work[pc].unit) ? lone[pc] : 0; });
    const double unqueued = std::min(waited, sum_of(latencies));
    apportion(unqueued, latencies, charges);
    const Demand demand = total_demand(as_run_);
    auto busiest = static_cast<unsigned>(Unit::LoadStore);
    for (const Resource resource : {resource_of(Unit::Texture), Resource::Interconnect,
                                    Resource::L2, Resource::Atomics, Resource::Dram}) {
        const auto index = static_cast<unsigned>(resource);
        busiest = demand[index] > demand[busiest] ? index : busiest;
    }
    if (!apportion(waited - unqueued, users_of(busiest), charges)) {
        apportion(waited - unqueued, stalls({Drain, Fence}), charges);
    }

    // While the tensor units work, a sleep at an mbarrier is for a buffer that they still use.
    const auto tensor = static_cast<unsigned>(Unit::Tensor);
    const double asleep = sum_of(stalls({Mbarrier}));
    const double multiplying =
        std::min(1.0, ratio(demand[tensor] * config_.sm.count / as_run_.spread.sms, busy_cycles_));
    const std::vector<double> copies = each([&](Pc pc) {
        const bool is_copy = launch_.kernel().code[pc].opcode == Opcode::BulkCopy;
        return is_copy ? real(counted[pc].global.load_sectors) : 0;
    });
    const double for_copies =
        sum_of(copies) > 0 ? std::min(asleep * (1 - multiplying), longest_wait_for_copies()) : 0;
    apportion(for_copies, copies, charges);
    charge(stalls({Product}), users_of(tensor));

    // A warp at a barrier waits for whatever holds up the others, and for news from other blocks.
    const std::vector<double> for_news = each([&](Pc pc) {
        const bool is_far = launch_.kernel().code[pc].opcode == Opcode::ClusterBarrier;
        return real(
            std::min(counted[pc].stalled(Barrier),
                     is_far ? counted[pc].warp_instructions * config_.cluster.latency_cycles : 0));
    });
    charge(for_news, for_news);
    apportion(sum_of(stalls({Barrier})) - sum_of(for_news) + asleep - for_copies,
              std::vector(charges), charges);
    return charges;
}

}  // namespace warpscope
