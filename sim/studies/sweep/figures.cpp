#include "studies/sweep/figures.h"

#include <nlohmann/json.hpp>

#include "analysis/differences.h"
#include "analysis/energy.h"
#include "analysis/metrics.h"
#include "analysis/summary.h"

namespace warpscope::sweep {

Json figures_of(const Gpu& gpu) {
    Counters sum;
    Cycle kernel_cycles = 0;
    Count timed_instructions = 0;
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        const LaunchResult launch = gpu.launch(index);
        sum += launch.counters;
        kernel_cycles += launch.cycles;
        timed_instructions += launch.timed ? launch.counters.total().warp_instructions : 0;
    }
    const InstructionCounters total = sum.total();
    const auto rate = [](Count part, Count whole) {
        return whole == 0 ? Json() : Json(ratio(part, whole));
    };
    const std::optional<Energy> energy = energy_of(gpu);
    const auto values = std::to_array<Json>(
        {gpu.now(), kernel_cycles, rate(gpu.now(), gpu.config().chip.clock_mhz), gpu.launch_count(),
         total.warp_instructions, total.thread_instructions,
         rate(timed_instructions, cycles_with_kernels(gpu)), simt_efficiency_of(total),
         rate(sum.l1.hits, sum.l1.accesses()), rate(sum.l2.hits, sum.l2.accesses()),
         rate(sum.dram.row_hits, sum.dram.requests()), sum.dram.read_bytes + sum.dram.write_bytes,
         total.shared.bank_conflicts, energy ? Json(energy->joules()) : Json(),
         energy ? Json(energy->watts()) : Json()});
    static_assert(values.size() == kFigures.size(), "each figure has a name and a value");
    Json figures;
    for (std::size_t i = 0; i < values.size(); ++i) {
        figures[kFigures[i]] = values[i];
    }
    figures["influences"] = influences_of(gpu);
    if (gpu.options().sample) {
        figures["estimated"] = gpu.is_estimate();
    }
    return figures;
}

}  // namespace warpscope::sweep
