#include "analysis/throughput.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/metrics.h"

namespace warpscope {

unsigned flops_of(const Instruction& instruction) {
    const MatrixShape& shape = instruction.matrix;
    const unsigned values = is_float_pair(instruction.type) ? 2 : is_float(instruction.type);
    switch (instruction.opcode) {
        case Opcode::Add:
        case Opcode::Sub:
        case Opcode::Mul: return values;
        case Opcode::Mad:
        case Opcode::Fma: return 2 * values;
        case Opcode::MatrixProduct:
        case Opcode::WarpgroupProduct:
            return holds_floats(shape.a) ? 2 * shape.multiply_adds() / kWarpSize : 0;
        default: return 0;
    }
}

double peak_lanes(const GpuConfig& config, Unit unit) {
    const SmConfig& sm = config.sm;
    const UnitConfig& own = config_of(config, unit);
    return double{kWarpSize} * sm.count *
           ratio(std::min(own.count, sm.schedulers),
                 std::max(own.interval_cycles, kWarpSize / sm.simd_width));
}

Throughput::Throughput(const LaunchResult& launch, const GpuConfig& config)
    : microseconds(ratio(launch.cycles, config.chip.clock_mhz)),
      waves(ratio(launch.grid.volume(), Count{launch.occupancy.blocks_per_sm} * config.sm.count)) {
    const CostModel model(launch, config);
    const Counters& counters = launch.counters;
    const double gigahertz = config.chip.clock_mhz / 1000.0;
    const auto rate = [&](Count amount) { return ratio(amount, model.busy_cycles()) * gigahertz; };

    // By unit: the cycles that its FLOP take, and how many it could have done in them.
    std::array<std::pair<double, double>, kUnitCount> busy = {};
    for (Pc pc = 0; pc < counters.instructions.size(); ++pc) {
        const Instruction& instruction = launch.kernel().code[pc];
        const Work& work = model.as_run().work[pc];
        const unsigned each = flops_of(instruction);
        if (each != 0) {
            const bool fuses = instruction.opcode == Opcode::Mad ||
                               instruction.opcode == Opcode::Fma ||
                               instruction.multiplies_matrices();
            auto& [cycles, most] = busy[static_cast<unsigned>(work.unit)];
            flops += counters.instructions[pc].thread_instructions * each;
            cycles += model.demand_of(work)[static_cast<unsigned>(work.unit)];
            most += work.executions * kWarpSize * each * (fuses ? 1 : 2);
        }
    }
    const auto busiest = static_cast<std::size_t>(std::ranges::max_element(busy) - busy.begin());
    unit = flops == 0 ? Unit::Fp32 : static_cast<Unit>(busiest);
    const double per_cycle = flops == 0 ? 2 * peak_lanes(config, unit)
                                        : ratio(busy[busiest].second, busy[busiest].first);
    peak_gflops = per_cycle * gigahertz;
    peak_dram_gbps = peak_dram_bytes_per_cycle(config) * gigahertz;

    const Bytes dram_bytes = counters.dram.read_bytes + counters.dram.write_bytes;
    gflops = rate(flops);
    dram_gbps = rate(dram_bytes);
    l2_gbps = rate((counters.l2.accesses() + counters.l2.bypasses) * kSectorBytes);
    intensity = ratio(flops, dram_bytes);
    std::ranges::transform(model.total_demand(model.as_run()), shares.begin(), [&](double cycles) {
        return std::min(1.0, ratio(cycles, model.busy_cycles()));
    });
    // Other units' FLOP come on top of the busiest one's.
    if (unit != Unit::Fp32) {
        peak_gflops = std::max(peak_gflops, ratio(flops, busy[busiest].first) * gigahertz);
    }
}

double Throughput::roof() const {
    return intensity == 0 ? peak_gflops : std::min(peak_gflops, intensity * peak_dram_gbps);
}

std::string Throughput::place() const {
    if (flops == 0) {
        return "It does no floating-point arithmetic, so it has no place under the roofline.";
    }
    return fmt::format(
        "{}, so {} its roof at {} GFLOP/s. It reaches {} of that.",
        intensity == 0 ? "It has no DRAM traffic"
                       : fmt::format("It does {} FLOP for each DRAM byte", significant(intensity)),
        roof() < peak_gflops ? "DRAM sets" : fmt::format("the {} set", name_of(resource_of(unit))),
        significant(roof()), percent(ratio(gflops, roof())));
}

}  // namespace warpscope
