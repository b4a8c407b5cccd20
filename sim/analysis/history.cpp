#include "analysis/history.h"

#include "analysis/throughput.h"

namespace warpscope {
namespace {

StreamSpan span_of(const LaunchResult& launch, const GpuConfig& config) {
    const Counters& counters = launch.counters;
    StreamSpan span = {StreamSpan::Kind::Launch, short_name(launch.kernel().source_name),
                       launch.stream, launch.start_cycle, launch.cycles};
    Count tensor_flops = 0;
    for (Pc pc = 0; pc < counters.instructions.size(); ++pc) {
        const Count lanes = counters.instructions[pc].thread_instructions;
        span.thread_instructions += lanes;
        const Instruction& instruction = launch.kernel().code[pc];
        const Count flops = lanes * flops_of(instruction);
        span.flops += flops;
        tensor_flops += instruction.matrix.k != 0 ? flops : 0;
    }
    span.dram_bytes = counters.dram.read_bytes + counters.dram.write_bytes;
    span.latency = launch.latency;
    span.is_under_way = !launch.finished;
    span.is_estimate = launch.is_estimate();
    span.has_products = counters.unit_instructions[static_cast<unsigned>(Unit::Tensor)] != 0;
    if (2 * tensor_flops > span.flops) {
        const CostModel model(launch, config);
        const auto tensor = static_cast<unsigned>(resource_of(Unit::Tensor));
        span.tensor_peak = ratio(span.flops, model.total_demand(model.as_run())[tensor]);
    }
    return span;
}

Peaks peaks_of(const GpuConfig& config) {
    const SmConfig& sm = config.sm;
    return {2 * peak_lanes(config, Unit::Fp32),
            double{kWarpSize} * sm.count * sm.schedulers * sm.issue_width,
            peak_dram_bytes_per_cycle(config)};
}

}  // namespace

std::vector<StreamSpan> spans_of(const Gpu& gpu, std::size_t most) {
    std::vector<StreamSpan> spans;
    for (std::size_t index = 0; index < std::min(gpu.launch_count(), most); ++index) {
        spans.push_back(span_of(gpu.launch(index), gpu.config()));
    }
    for (std::size_t index = 0; index < std::min(gpu.transfers().size(), most); ++index) {
        const TransferResult copy = gpu.transfers()[index];
        spans.push_back({copy.to_device ? StreamSpan::Kind::ToDevice : StreamSpan::Kind::ToHost,
                         copy.buffer, copy.stream, copy.start_cycle, copy.cycles});
    }
    return spans;
}

History history_of(const Gpu& gpu, const Overview& overview, bool ended) {
    return {overview.totals().series(gpu),
            spans_of(gpu, History::kMaxSpans),
            peaks_of(gpu.config()),
            ended ? summarise_run(gpu) : Summary(),
            ended ? cycles_with_kernels(gpu) : 0,
            overview.totals().untimed(gpu)};
}

}  // namespace warpscope
