#include "analysis/differences.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/cost_model.h"
#include "reports/ratio.h"

namespace warpscope {
namespace {

/// Times that are nearer than this are not worth explaining.
constexpr double kLeastChange = 0.02;
/// Of the difference, that a figure must account for.
constexpr double kLeastShare = 0.2;
constexpr std::size_t kMostFigures = 3;
constexpr const char* kWarps = "resident warps";
constexpr const char* kCopies = "bytes copied";

struct Figure {
    std::string label;
    double value = 0;
    double cycles = 0;
};

/// On their own unit, or as sequences.
Figure divisions(const LaunchResult& launch, const CostModel& model) {
    Figure figure = {"divisions and roots", 0, 0};
    for (Pc pc = 0; pc < model.as_run().work.size(); ++pc) {
        const Instruction& instruction = launch.kernel().code[pc];
        const Work& work = model.as_run().work[pc];
        const bool is_one =
            instruction.traits().unit == Unit::Divide && instruction.mode == Mode::None;
        figure.value += is_one ? work.executions : 0;
        if (is_one ||
            (instruction.sequence != Sequence::None && instruction.sequence != Sequence::Product)) {
            figure.cycles += std::ranges::max(model.demand_of(work));
        }
    }
    return figure;
}

std::vector<Figure> figures_of(const LaunchResult& launch, const GpuConfig& config) {
    const CostModel model(launch, config);
    const Counters& counters = launch.counters;
    const InstructionCounters total = counters.total();
    const CostModel::Demand demand = model.total_demand(model.as_run());
    const auto of = [&](Resource resource) { return demand[static_cast<unsigned>(resource)]; };
    const auto unit = [&](const char* label, Unit kind) {
        return Figure{label, real(counters.unit_instructions[static_cast<unsigned>(kind)]),
                      of(resource_of(kind))};
    };
    const auto passes = [&](const char* label, Count count) {
        return Figure{label, real(count), ratio(count, config.sm.count)};
    };
    return {
        {"launches", 1, real(launch.latency)},
        {"warp instructions", real(total.warp_instructions),
         std::max({of(Resource::Issue), of(resource_of(Unit::Integer)), of(resource_of(Unit::Fp32)),
                   of(resource_of(Unit::Multiply))})},
        unit("FP64 instructions", Unit::Fp64),
        divisions(launch, model),
        unit("special functions", Unit::Sfu),
        unit("tensor instructions", Unit::Tensor),
        unit("texture fetches", Unit::Texture),
        passes("bank conflicts", total.shared.bank_conflicts),
        passes("shared-memory requests", total.shared.requests),
        passes("lines of global memory accessed", total.global.transactions),
        passes("lines of local memory accessed", total.local.transactions),
        {"global atomics", real(total.global.atomic_sectors + total.global.atomic_conflicts),
         of(Resource::Atomics)},
        {"L2 sectors", real(counters.l2.accesses() + counters.l2.bypasses),
         std::max(of(Resource::L2), of(Resource::Interconnect))},
        {"DRAM bytes", real(counters.dram.read_bytes + counters.dram.write_bytes),
         of(Resource::Dram)},
    };
}

bool differ(double one, double other) {
    return std::abs(one - other) > kLeastChange * std::max(one, other);
}

/// Those of a group that moved the way that the time did, the weightiest first.
std::vector<std::string> weighty(const Json& first, const Json& other, double change,
                                 std::size_t most) {
    std::vector<std::pair<double, std::string>> found;
    for (const auto& [label, before] : first.items()) {
        const Json after = other.value(label, before);
        const double share = (after[1].get<double>() - before[1].get<double>()) / change;
        const std::size_t shown = differ(before[0], after[0]) ? 0 : 1;
        if (share >= kLeastShare) {
            found.emplace_back(
                share, fmt::format("{}{} {} to {}", shown == 0 ? "" : "cycles spent on ", label,
                                   significant(before[shown]), significant(after[shown])));
        }
    }
    std::ranges::stable_sort(found, std::greater());
    std::vector<std::string> phrases;
    for (std::size_t index = 0; index < std::min(found.size(), most); ++index) {
        phrases.push_back(found[index].second);
    }
    return phrases;
}

}  // namespace

Json influences_of(const Gpu& gpu) {
    std::vector<Figure> sums;
    InstructionCounters total;
    double cycles = 0;
    double busy = 0;
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        const LaunchResult launch = gpu.launch(index);
        if (!launch.finished || !launch.timed) {
            continue;
        }
        const std::vector<Figure> own = figures_of(launch, gpu.config());
        sums.resize(own.size());
        for (std::size_t at = 0; at < own.size(); ++at) {
            sums[at] = {own[at].label, sums[at].value + own[at].value,
                        sums[at].cycles + own[at].cycles};
        }
        total += launch.counters.total();
        cycles += real(launch.cycles);
        busy += real(launch.cycles) - own[0].cycles;
    }
    Json json;
    json["cycles"] = cycles;
    json["work"] = json["waits"] = Json::object();
    for (const Figure& sum : sums) {
        json["work"][sum.label] = {sum.value, sum.cycles};
    }
    const double warps = ratio(total.resident_cycles(), busy);
    json[kWarps] = warps;
    for (std::size_t stall = 0; stall < kStallCount; ++stall) {
        json["waits"][fmt::format("warp-cycles of {}", kStalls[stall].key)] = {
            total.stalls[stall], ratio(total.stalls[stall], warps)};
    }
    Bytes bytes = 0;
    for (std::size_t index = 0; index < gpu.transfers().size(); ++index) {
        bytes += gpu.transfers()[index].bytes;
    }
    json[kCopies] = {bytes, gpu.now()};
    return json;
}

std::string explain_difference(const Json& first, const Json& other) {
    const double before = first["cycles"];
    const double after = other["cycles"];
    std::vector<std::string> phrases;
    if (before != 0 && after != 0 && differ(before, after)) {
        phrases = weighty(first["work"], other["work"], after - before, kMostFigures);
        // Less work leaves fewer warps waiting, so their number counts only if it moved the other
        // way.
        const double more_warps = ratio(other[kWarps].get<double>(), first[kWarps].get<double>());
        if ((after < before ? more_warps : 1 / more_warps) > 1 + kLeastShare &&
            phrases.size() < kMostFigures) {
            phrases.push_back(fmt::format("{} on average {} to {}", kWarps,
                                          significant(first[kWarps]), significant(other[kWarps])));
        }
        if (phrases.empty()) {
            phrases = weighty(first["waits"], other["waits"], after - before, 1);
        }
        if (phrases.empty()) {
            phrases = {"no one figure of the kernels stands out"};
        }
    }
    if (differ(first[kCopies][0], other[kCopies][0]) &&
        differ(first[kCopies][1], other[kCopies][1])) {
        phrases.push_back(fmt::format("{} {} to {}", kCopies, significant(first[kCopies][0]),
                                      significant(other[kCopies][0])));
    }
    return fmt::format("{}", fmt::join(phrases, "; "));
}

}  // namespace warpscope
