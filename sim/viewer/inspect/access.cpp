#include "viewer/inspect/access.h"

#include "gpu/timed_machine.h"
#include "memory/request_list.h"
#include "viewer/inspect/places.h"

namespace warpscope {
namespace {

using Kind = AccessReport::Kind;

/// Far beyond any queueing, so that a starved request cannot hold the window up.
constexpr Cycle kLongestJourney = 100'000;

void read_addresses(const Core& core, unsigned slot, AccessReport& report) {
    const Instruction& instruction = core.image().kernel.code[report.pc];
    Core::WarpSnapshot warp = core.snapshot(slot);
    const Registers registers = {warp.rows.data(), core.image().constants.data(),
                                 warp.predicates.data()};
    report.lanes = warp.stack.active() & registers.predicate(instruction.guard);
    report.bytes = instruction.access_bytes();
    if (instruction.opcode == Opcode::Texture) {
        report.kind = Kind::Texture;
        return;
    }
    report.kind = instruction.space == Space::Constant ? Kind::Constant : Kind::Global;
    for (const unsigned lane : SetBits(report.lanes)) {
        Address address = registers.read_lane(instruction.sources[0], lane) +
                          static_cast<Address>(instruction.offset);
        address = instruction.sources[0].rows == 2 ? address : static_cast<std::uint32_t>(address);
        const Address window = address >> 32 << 32;
        if (window == kSharedWindow ||
            (instruction.space == Space::Shared && instruction.opcode != Opcode::CopyAsync)) {
            report.kind = Kind::Shared;
        } else if (window == kLocalWindow || instruction.space == Space::Local) {
            report.kind = Kind::Local;
        }
        report.addresses[lane] = physical_of(address);
    }
}

AccessReport::Cache cache_of(Packet::Kind kind) {
    switch (kind) {
        case Packet::Kind::Fill: return AccessReport::Cache::L1;
        case Packet::Kind::Constant: return AccessReport::Cache::Constant;
        case Packet::Kind::Texture: return AccessReport::Cache::Texture;
        default: return AccessReport::Cache::None;
    }
}

AccessReport::Home home_of(Line line, const L1Cache* cache, const Gpu& gpu) {
    const AddressMap map(gpu.config());
    const unsigned slice = map.slice_of(line);
    const unsigned channel = slice % gpu.config().dram.channels;
    const unsigned index = slice / gpu.config().dram.channels;
    const DramPlace place = map.dram_place(map.within_slice(line), index);
    return {cache == nullptr || cache->lines() == 0 ? 0 : cache->set_of(line),
            slice,
            gpu.machine()->partition(channel).slice(index).set_of(line),
            channel,
            place.bank,
            place.row};
}

void list_requests(const LoadStoreUnit& load_store, const Gpu& gpu, AccessReport& report) {
    const WatchedAccess& watched = load_store.watched();
    const std::vector<Extent> extents = extents_of(gpu.memory());
    report.cache = watched.lines.empty() ? AccessReport::Cache::None : cache_of(watched.kind);
    report.wavefronts = watched.wavefronts;
    report.conflicts = watched.conflicts;
    if (watched.wavefronts != 0) {
        report.requests.push_back({"shared memory", WatchedAccess::kBanksLine, report.lanes});
    }
    for (const LineAccess& line : watched.lines) {
        auto known = std::ranges::find(report.requests, line.line, &AccessReport::Request::line);
        if (known == report.requests.end()) {
            known = report.requests.insert(known, {name_line(extents, line.line), line.line});
            known->home = home_of(line.line, load_store.watched_cache(), gpu);
        }
        known->lanes |= line.lanes;
        known->sectors |= line.sectors;
    }
    if (const Cycle queued = gpu.now() - 1; queued > report.issued) {
        for (AccessReport::Request& request : report.requests) {
            request.legs.push_back({Hop::Window, report.issued, queued});
        }
    }
}

bool is_answered(const AccessReport::Request& request) {
    return !request.legs.empty() && request.legs.back().hop >= Hop::Banks;
}

/// Adds the cycle just simulated to each request's journey.
void note_hops(const RequestList& list, const WatchedAccess& watched, const Gpu& gpu,
               AccessReport& report) {
    const Cycle cycle = gpu.now() - 1;
    for (AccessReport::Request& request : report.requests) {
        if (is_answered(request)) {
            continue;
        }
        const bool shared = request.line == WatchedAccess::kBanksLine;
        Hop hop = shared ? Hop::Banks : Hop::L1;
        for (const InFlightRequest& seen : list.requests) {
            hop = seen.line == request.line ? std::min(hop, seen.hop) : hop;
        }
        if (request.legs.empty() || request.legs.back().hop != hop) {
            request.legs.push_back({hop, cycle, cycle});
        }
        const Cycle latency =
            shared ? watched.wavefronts - 1 + gpu.config().shared.latency_cycles : watched.latency;
        request.legs.back().end = cycle + (hop >= Hop::Banks ? latency : 1);
    }
}

}  // namespace

AccessReport follow_access(Gpu gpu, unsigned sm, unsigned slot, Pc pc) {
    AccessReport report = {.slot = slot, .pc = pc, .issued = gpu.now(), .ready = kNever};
    read_addresses(gpu.machine()->sm(sm)->core(slot), slot, report);
    gpu.watch(sm, {slot, pc, report.issued});
    while (report.ready == kNever && gpu.now() < report.issued + kLongestJourney && gpu.step()) {
        const LoadStoreUnit& load_store = gpu.machine()->sm(sm)->load_store();
        const WatchedAccess& watched = load_store.watched();
        if (watched.token == WatchedAccess::kNotQueued) {
            continue;
        }
        if (report.requests.empty()) {
            list_requests(load_store, gpu, report);
        }
        report.ready = watched.ready;
        RequestList list = {RequestList::Owner{sm, watched.token}};
        if (report.ready == kNever) {  // Afterwards its token may be another's.
            gpu.machine()->list_in_flight(list);
        }
        note_hops(list, watched, gpu, report);
    }
    return report;
}

}  // namespace warpscope
