#include "sm/load_store_unit.h"

#include <algorithm>
#include <span>

namespace warpscope {
namespace {

using Kind = Packet::Kind;

/// The smaller caches have as many MSHRs as the L1.
L1Config like_l1(const L1Config& l1, std::uint32_t size_bytes, std::uint32_t ways, bool sectored) {
    return {.size_bytes = size_bytes,
            .ways = ways,
            .mshrs = l1.mshrs,
            .mshr_merges = l1.mshr_merges,
            .sectored = sectored};
}

}  // namespace

LoadStoreUnit::LoadStoreUnit(const GpuConfig& config, unsigned sm)
    : config_(&config),
      capacity_(config.load_store.queue_instructions),
      requests_(config, sm),
      l1_(config.l1),
      constant_(like_l1(config.l1, config.constant.size_bytes, config.constant.ways, false)),
      texture_(like_l1(config.l1, config.texture.size_bytes, config.texture.ways, true)) {
    pipes_[index_of(Unit::Texture)].counters = &Counters::texture;
    missed_at_.fill(kNever);
}

void LoadStoreUnit::begin_launch(Bytes shared_bytes) {
    l1_.reset(CarveOut(*config_, shared_bytes).l1_ways);
    constant_.reset();
    texture_.reset();
}

inline Kind LoadStoreUnit::kind_of(Unit unit, const Instruction& instruction,
                                   const Traffic& traffic, Line line) const {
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
    const bool cached = l1.caches_global_loads || instruction.read_only || line >= kFirstLocalLine;
    return cached && l1.size_bytes != 0 ? Kind::Fill : Kind::Load;
}

void LoadStoreUnit::add(Unit unit, const MemoryAccess& access, const Instruction& instruction,
                        const Traffic& traffic) {
    const GpuConfig& config = *config_;
    const bool textured = unit == Unit::Texture;
    const bool constant = traffic.path == Traffic::Path::Constant;
    Pipe& pipe = pipes_[index_of(unit)];
    const std::uint32_t token = accesses_.add(access);
    if (traffic.wavefronts > 0) {
        pipe.queue.push({.packet = {.line = WatchedAccess::kBanksLine, .token = token},
                         .wavefronts = traffic.wavefronts,
                         .cycles = static_cast<std::uint16_t>(traffic.wavefronts)});
    }

    // Stores and atomics carry data, and go one line at a time.
    const unsigned together =
        instruction.opcode == Opcode::Load && !constant ? config.l1.lines_per_cycle : 1;
    unsigned cycles = 0;
    for (unsigned i = 0, left = together; i < traffic.line_count; ++i) {
        const LineAccess& line = traffic.lines[i];
        const bool ends_cycle = --left == 0 || i + 1 == traffic.line_count;
        left = ends_cycle ? together : left;
        cycles += ends_cycle ? 1 : 0;
        pipe.queue.push({.packet = {.line = line.line,
                                    .token = token,
                                    .words = line.words,
                                    .kind = kind_of(unit, instruction, traffic, line.line),
                                    .sectors = line.sectors,
                                    .repeats = line.repeats,
                                    .launch = access.launch},
                         .cycles = ends_cycle});
    }

    const unsigned passes =
        textured ? divide_up(kWarpSize, config.texture.lanes_per_cycle) : traffic.l1_passes;
    const unsigned data_cycles = std::max(cycles, passes);
    const unsigned held =
        std::max(data_cycles + traffic.wavefronts, kWarpSize / config.sm.simd_width);
    pipe.queue.back().cycles += static_cast<std::uint16_t>(held - cycles - traffic.wavefronts);
    pipe.queue.back().last = true;
    ++pipe.instructions;

    const std::uint32_t uncached =
        textured ? config.texture.latency_cycles : config.l1.latency_cycles;
    accesses_[token].latency =
        (constant ? config.constant.latency_cycles : uncached) + data_cycles - cycles;
    accesses_[token].unanswered = traffic.line_count + (traffic.wavefronts > 0 ? 1 : 0);
    if (watched_.name == AccessName{access.slot, access.pc, access.issued}) [[unlikely]] {
        watched_ = {watched_.name,
                    token,
                    accesses_[token].latency,
                    traffic.wavefronts,
                    traffic.conflicts,
                    {traffic.lines.begin(), traffic.lines.begin() + traffic.line_count}};
    }
}

inline L1Cache& LoadStoreUnit::cache_for(Kind kind) {
    if (kind == Kind::Constant) {
        return constant_;
    }
    return kind == Kind::Texture ? texture_ : l1_;
}

bool LoadStoreUnit::serve(Pipe& pipe, Cycle now, LaunchCounters counters) {
    Request& request = pipe.queue.front();
    Packet& packet = request.packet;
    if (request.wavefronts > 0) {
        answer(packet.token, now + request.wavefronts - 1 + config_->shared.latency_cycles);
    } else {
        packet.time = now;
        CacheCounters& own = counters[packet.launch].*
                             (packet.kind == Kind::Constant ? &Counters::constant : pipe.counters);
        const L1Cache::Outcome outcome = cache_for(packet.kind).access(packet, requests_, own);
        pipe.blocked = outcome == L1Cache::Outcome::Refused;
        own.replays += pipe.blocked && !pipe.replayed ? 1 : 0;
        pipe.replayed = pipe.blocked;
        if (pipe.blocked) {
            return false;
        }
        // One queue's progress can bring in the line, or join the miss, that the other waits on.
        unblock();
        if (outcome == L1Cache::Outcome::Hit) {
            answer(packet.token, now + accesses_[packet.token].latency);
        } else if (packet.kind <= Kind::Load) {
            missed_at_[accesses_[packet.token].slot] = now;
        }
    }
    pipe.free_at = now + request.cycles;
    pipe.instructions -= request.last ? 1 : 0;
    pipe.queue.pop();
    return true;
}

void LoadStoreUnit::receive(const Packet& reply, Cycle now, LaunchCounters counters) {
    const auto serve_waiter = [&](std::uint32_t token) {
        answer(token, now + accesses_[token].latency);
    };
    if (reply.kind < Kind::Code) {
        Packet fill = reply;
        fill.time = now;
        cache_for(reply.kind).fill(fill, requests_, counters[reply.launch].l1, serve_waiter);
        unblock();
    } else {
        serve_waiter(reply.token);
    }
}

void LoadStoreUnit::answer(std::uint32_t token, Cycle ready) {
    MemoryAccess& access = accesses_[token];
    access.ready = std::max(access.ready, ready);
    if (--access.unanswered == 0) {
        if (token == watched_.token && watched_.ready == kNever) {
            watched_.ready = access.ready;
        }
        completed_.push_back(access);
        accesses_.remove(token);
    }
}

void LoadStoreUnit::sight(Census& census, unsigned sm) const {
    for (const Pipe& pipe : pipes_) {
        pipe.queue.for_each(
            [&](const Request& request) { census.add(Hop::LoadStoreQueue, request.packet, sm); });
    }
    requests_.sight(census);
    for (const L1Cache* cache : {&l1_, &constant_, &texture_}) {
        cache->sight(census, sm);
    }
}

std::size_t LoadStoreUnit::footprint() const {
    return l1_.footprint() + constant_.footprint() + texture_.footprint() + requests_.footprint() +
           pipes_[0].queue.footprint() + pipes_[1].queue.footprint() + accesses_.footprint();
}

}  // namespace warpscope
