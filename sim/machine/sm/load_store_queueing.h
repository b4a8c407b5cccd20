// How the load/store unit turns an instruction into the requests of its queue. This is a header so
// that it is compiled into the SM's loop.
#pragma once

#include <algorithm>
#include <span>

#include "sm/load_store_unit.h"

namespace warpscope {

inline Packet::Kind LoadStoreUnit::kind_of(Unit unit, const Instruction& instruction,
                                           const Traffic& traffic, bool is_local) const {
    if (instruction.opcode == Opcode::Store || instruction.opcode == Opcode::Atomic) {
        return instruction.opcode == Opcode::Store ? Kind::Store : Kind::Atomic;
    }
    if (traffic.path == Traffic::Path::Constant) {
        return Kind::Constant;
    }
    if (instruction.bypass_l1 || traffic.ordered) {
        return Kind::Load;
    }
    if (unit == Unit::Texture) {
        return config_->texture.size_bytes != 0 ? Kind::Texture : Kind::Fill;
    }
    const L1Config& l1 = config_->l1;
    const bool cached = l1.caches_global_loads || instruction.read_only || is_local;
    return cached && l1.size_bytes != 0 ? Kind::Fill : Kind::Load;
}

/// Returns the cycles for which it holds the queue.
inline unsigned LoadStoreUnit::add_banks(Pipe& pipe, std::uint32_t token,
                                         const Instruction& instruction, const Traffic& traffic) {
    const GpuConfig& config = *config_;
    // NVIDIA gives every GPU 32 shuffles a cycle, whatever its rate of loads.
    const bool shuffles = instruction.opcode == Opcode::Shfl;
    unsigned in_banks = traffic.wavefronts * (shuffles ? 1 : config.shared.wavefront_cycles);
    unsigned round_trip = 0;
    if (traffic.remote_bytes != 0) [[unlikely]] {
        in_banks += (traffic.remote_bytes - 1) / config.cluster.bytes_per_cycle;
        round_trip =
            2 * std::max(config.cluster.latency_cycles, config.interconnect.latency_cycles);
    }
    if (traffic.wavefronts > 0) {
        const unsigned retries = instruction.swaps ? swap_cycles(traffic.rounds) : 0;
        pipe.queue.push() = {.line = WatchedAccess::kBanksLine,
                             .token = token,
                             .detail = in_banks + retries +
                                       (instruction.opcode == Opcode::Mbarrier ? 0 : round_trip),
                             .cycles = static_cast<std::uint16_t>(in_banks),
                             .route = Route::Banks};
    }
    return in_banks;
}

/// Returns the cycles for which they hold the queue.
WARPSCOPE_INLINE unsigned LoadStoreUnit::add_lines(Unit unit, std::uint32_t token,
                                                   const Instruction& instruction,
                                                   const Traffic& traffic) {
    Ring<Request>& queue = pipes_[index_of(unit)].queue;
    const LaunchTag launch = accesses_[token].launch;
    const Kind kind = kind_of(unit, instruction, traffic, false);
    const Route route = kind == Kind::Fill && !is_observed() ? Route::Load : Route::Cache;
    // Stores and atomics carry data, and go one line at a time.
    const bool loads =
        instruction.opcode == Opcode::Load || instruction.opcode == Opcode::CopyAsync;
    const unsigned together =
        loads && traffic.path != Traffic::Path::Constant ? config_->l1.lines_per_cycle : 1;
    unsigned cycles = 0;
    unsigned left = together;
    for (const LineAccess& line : std::span(traffic.lines).first(traffic.line_count)) {
        const bool ends_cycle = --left == 0;
        left = ends_cycle ? together : left;
        cycles += ends_cycle ? 1 : 0;
        queue.push() = {line.line,  token, line.words, line.sectors, line.repeats,
                        ends_cycle, kind,  launch,     route};
    }
    queue.back().cycles = 1;
    if (kind == Kind::Load || config_->l1.ideal || replay_capacity_ != 0) {
        reroute(unit, instruction, traffic);
    }
    return cycles + (left != together ? 1 : 0);
}

inline void LoadStoreUnit::queue(Unit unit, std::uint32_t token, const Instruction& instruction,
                                 const Traffic& traffic) {
    const GpuConfig& config = *config_;
    const bool textured = unit == Unit::Texture;
    const bool constant = traffic.path == Traffic::Path::Constant;
    Pipe& pipe = pipes_[index_of(unit)];
    due_ = pipe.queue.empty() ? std::min(due_, pipe.free_at) : due_;
    const unsigned in_banks = add_banks(pipe, token, instruction, traffic);
    const unsigned cycles =
        traffic.line_count == 0 ? 0 : add_lines(unit, token, instruction, traffic);

    const unsigned passes =
        textured ? divide_up(kWarpSize, config.texture.lanes_per_cycle) : traffic.l1_passes;
    const unsigned data_cycles = std::max(cycles, passes);
    const unsigned interval =
        constant || instruction.opcode == Opcode::Shfl ? 1 : config.load_store.interval_cycles;
    const unsigned held = std::max(data_cycles + in_banks, std::max(least_cycles_, interval));
    Request& last = pipe.queue.back();
    last.cycles += static_cast<std::uint16_t>(held - cycles - in_banks);
    last.last = true;
    ++pipe.instructions;

    const std::uint32_t uncached =
        textured ? config.texture.latency_cycles : config.l1.latency_cycles;
    MemoryAccess& queued = accesses_[token];
    queued.latency = (constant ? config.constant.latency_cycles : uncached) + data_cycles - cycles;
    queued.unanswered = traffic.line_count + (traffic.wavefronts > 0 ? 1 : 0);
    if (watched_.name == AccessName{queued.slot, queued.pc, queued.issued}) [[unlikely]] {
        begin_watching(token, last.kind, traffic);
    }
}

}  // namespace warpscope
