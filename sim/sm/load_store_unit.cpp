#include "sm/load_store_unit.h"

namespace warpscope {
namespace {

Packet::Kind kind_of(const Instruction& instruction, const Traffic& traffic) {
    switch (instruction.opcode) {
        case Opcode::Store: return Packet::Kind::Store;
        case Opcode::Atomic: return Packet::Kind::Atomic;
        default:
            return instruction.bypass_l1 || traffic.ordered ? Packet::Kind::Load
                                                            : Packet::Kind::Fill;
    }
}

}  // namespace

LoadStoreUnit::LoadStoreUnit(const GpuConfig& config, unsigned sm)
    : l1_(config, sm),
      capacity_(config.load_store.queue_instructions),
      least_cycles_(kWarpSize / config.sm.simd_width),
      l1_latency_(config.l1.latency_cycles),
      shared_latency_(config.shared.latency_cycles) {}

void LoadStoreUnit::add(const MemoryAccess& access, const Instruction& instruction,
                        const Traffic& traffic) {
    const std::uint32_t token = accesses_.add(access);
    accesses_[token].unanswered = traffic.line_count + (traffic.wavefronts > 0 ? 1 : 0);
    if (traffic.wavefronts > 0) {
        queue_.push({.packet = {.token = token}, .wavefronts = traffic.wavefronts});
    }
    const Packet::Kind kind = kind_of(instruction, traffic);
    for (const LineAccess& line : std::span(traffic.lines).first(traffic.line_count)) {
        queue_.push({.packet = {.line = line.line,
                                .token = token,
                                .kind = kind,
                                .sectors = line.sectors,
                                .whole_sectors = line.whole_sectors,
                                .repeats = line.repeats}});
    }
    const std::uint32_t cycles = traffic.line_count + traffic.wavefronts;
    queue_.back().extra_cycles =
        static_cast<std::uint8_t>(std::max(cycles, least_cycles_) - cycles);
    queue_.back().last = true;
    ++queued_instructions_;
}

void LoadStoreUnit::serve(Cycle now, CacheCounters& counters) {
    Request& request = queue_.front();
    if (request.wavefronts > 0) {
        answer(request.packet.token, now + request.wavefronts - 1 + shared_latency_);
    } else {
        request.packet.time = now;
        const L1Cache::Outcome outcome = l1_.access(request.packet, counters);
        blocked_ = outcome == L1Cache::Outcome::Refused;
        counters.replays += blocked_ && !replayed_ ? 1 : 0;
        replayed_ = blocked_;
        if (blocked_) {
            return;
        }
        if (outcome == L1Cache::Outcome::Hit) {
            answer(request.packet.token, now + l1_latency_);
        }
    }
    free_at_ = now + std::max(request.wavefronts, 1U) + request.extra_cycles;
    queued_instructions_ -= request.last ? 1 : 0;
    queue_.pop();
}

void LoadStoreUnit::receive(const Packet& reply, Cycle now) {
    if (reply.kind == Packet::Kind::Fill) {
        l1_.fill(reply, [&](std::uint32_t token) { answer(token, now + l1_latency_); });
        blocked_ = false;
    } else {
        answer(reply.token, now + l1_latency_);
    }
}

void LoadStoreUnit::answer(std::uint32_t token, Cycle ready) {
    MemoryAccess& access = accesses_[token];
    access.ready = std::max(access.ready, ready);
    if (--access.unanswered == 0) {
        completed_.push_back(access);
        accesses_.remove(token);
    }
}

}  // namespace warpscope
