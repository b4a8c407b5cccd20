#include "analysis/rules/cause_finder.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/symptoms.h"
#include "reports/ratio.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope {

CauseFinder::CauseFinder(const LaunchResult& launch, const CostModel& model,
                         const GpuConfig& config, const Experiment* experiment)
    : launch_(launch),
      kernel_(launch.kernel()),
      counted_(launch.counters.instructions),
      model_(model),
      config_(config),
      experiment_(experiment),
      blocks_(real(launch.grid.volume())),
      threads_(real(launch.block.volume())),
      warps_per_block_(std::ceil(threads_ / kWarpSize)) {
    for (const auto& [pc, sample] : launch.counters.samples) {
        by_buffer_[{sample.target.buffer, static_cast<unsigned>(kernel_.code[pc].opcode)}] +=
            sample;
    }
}

std::vector<Cause> CauseFinder::find() && {
    uncoalesced_access();
    bank_conflicts();
    const bool retries = retried_atomics();
    if (!retries) {
        atomic_contention();
    }
    local_memory();
    register_spills();
    double_precision();
    integer_division();
    if (!missed_register()) {
        missed_tile();
    }
    cache_thrashing();
    // Neither full warps nor more of them would end a wait for another thread sooner.
    if (!retries && spinning_branch(launch_) == kNoPc) {
        divergence();
        low_occupancy();
        small_grid();
        tail_effect();
    }
    return std::move(causes_);
}

CauseFinder::Removal CauseFinder::remove(const std::function<double(Pc, Work&)>& change) const {
    struct Line {
        Pc pc = 0;
        double most = 0;
        double removed = 0;
        InstructionCounters counters = {};
    };
    Removal removal = {model_.as_run()};
    std::map<std::pair<std::uint32_t, std::uint32_t>, Line> lines;
    for (Pc pc = 0; pc < counted_.size(); ++pc) {
        const double removed =
            counted_[pc].warp_instructions == 0 ? 0 : change(pc, removal.scenario.work[pc]);
        if (removed > 0) {
            Line& line = lines[{kernel_.sources[pc].line, kernel_.sources[pc].file}];
            line.pc = removed > line.most ? pc : line.pc;
            line.most = std::max(line.most, removed);
            line.removed += removed;
            line.counters += counted_[pc];
            removal.sectors += counted_[pc].global.load_sectors + counted_[pc].global.store_sectors;
        }
    }
    for (double most = 0; const auto& entry : lines) {
        removal.lines.push_back(entry.first.first);
        if (entry.second.removed > most) {
            most = entry.second.removed;
            removal.pc = entry.second.pc;
            removal.counters = entry.second.counters;
        }
    }
    return removal;
}

void CauseFinder::add(Cause cause, const Scenario& without) {
    cause.saved_cycles = model_.busy_cycles() - model_.busy_cycles(without);
    cause.kernel = &kernel_;
    cause.what_if.kernel = kernel_.name;
    causes_.push_back(std::move(cause));
}

void CauseFinder::add(Cause cause, const Removal& removal, Change change) {
    cause.what_if = {change, removal.lines};
    add(std::move(cause), removal.scenario);
}

void CauseFinder::blame_unexplained(const Removal& removal) {
    const AccessCounters all = launch_.counters.total().global;
    const double share =
        ratio(removal.sectors, all.load_sectors + all.store_sectors + all.atomic_sectors);
    double& saved = causes_.back().saved_cycles;
    saved += share * model_.unexplained_memory_cycles() * (1 - ratio(saved, model_.busy_cycles()));
}

SourceLocation CauseFinder::declaration(Pc pc, std::string_view word, std::string_view name,
                                        const SourceLocation& otherwise) const {
    const SourceLocation use = place(pc);
    const std::string text =
        experiment_ == nullptr ? "" : experiment_->source_text(use.file).value_or("");
    const std::vector<std::string_view> lines = split(text, '\n');
    for (std::size_t line = std::min<std::size_t>(use.line, lines.size()); line > 0; --line) {
        const std::string_view code = lines[line - 1].substr(0, lines[line - 1].find("//"));
        if (code.find(word) != code.npos && code.find(name) != code.npos &&
            !(experiment_->compilation && experiment_->compilation->sources->is_skipped(
                                              use.file, static_cast<std::uint32_t>(line)))) {
            return {use.file, static_cast<std::uint32_t>(line)};
        }
    }
    return otherwise;
}

std::string CauseFinder::array_at(Pc pc, const std::vector<Array>& arrays,
                                  const char* otherwise) const {
    const std::optional<std::uint32_t> index = kernel_.sources[pc].array;
    return index && *index < arrays.size() ? quote(arrays[*index].name) : otherwise;
}

std::string CauseFinder::buffer_at(Pc pc) const {
    const AccessSample::Target& target = sample_at(pc).target;
    if (experiment_ != nullptr && experiment_->compilation) {
        for (const cuda::KernelSignature& signature : experiment_->compilation->kernels) {
            if (signature.symbol == kernel_.name &&
                target.parameter < signature.parameters.size()) {
                return quote(signature.parameters[target.parameter].name);
            }
        }
    }
    return target.name.empty() ? "global memory" : quote(target.name);
}

const AccessSample& CauseFinder::sample_at(Pc pc) const {
    static const AccessSample kNone;
    const auto found = launch_.counters.samples.find(pc);
    return found == launch_.counters.samples.end() ? kNone : found->second;
}

AccessSample CauseFinder::buffer_sample(Pc pc, Opcode opcode) const {
    const Address buffer = sample_at(pc).target.buffer;
    const auto found = by_buffer_.find({buffer, static_cast<unsigned>(opcode)});
    return buffer == 0 || found == by_buffer_.end() ? AccessSample() : found->second;
}

}  // namespace warpscope
