#include "functional/races/detector.h"

#include <algorithm>

#include "functional/device_memory.h"
#include "functional/launch_image.h"
#include "functional/races/warp_access.h"
#include "support/archive.h"
#include "support/bits.h"

namespace warpscope {
namespace {

/// By their indices. Empty if some write could go anywhere.
std::optional<std::vector<Address>> buffers_written(const LaunchImage& image,
                                                    const KernelRoles& roles,
                                                    const DeviceMemory& memory) {
    const std::vector<unsigned> rows = pointer_rows(image.kernel);
    std::vector<Address> buffers;
    for (const PointerSet pointers : roles.written) {
        const std::size_t known = buffers.size();
        for (const unsigned pointer : SetBits(pointers == kAnyPointer ? 0 : pointers)) {
            const Row* halves = &image.constants[rows[pointer]];
            if (const Address address = Address{halves[1][0]} << 32 | halves[0][0];
                memory.owner_of(address) != nullptr) {
                buffers.push_back(buffer_index(address));
            }
        }
        if (buffers.size() == known) {
            return std::nullopt;
        }
    }
    return buffers;
}

}  // namespace

RaceSide RaceDetector::side_of(const Touch& touch, unsigned lane) {
    return {touch.launch, !is_in(touch.role, kReads), touch.pc, touch.block,
            touch.is_pooled || touch.warp == CoreEvent::kCopyUnit ? RaceSide::kSomeThread
                                                                  : touch.warp * kWarpSize + lane};
}

bool RaceDetector::are_before(const LastSteps& steps, const Clock& clock) {
    return std::ranges::all_of(
        steps, [&](const auto& last) { return clock.at(last.first) > last.second; });
}

/// The host's atomics look like any other access, so the thread's side must speak for both.
bool RaceDetector::clashes(Role role, const StretchTouch& touch) const {
    const RoleSet for_host = touch.writes
                                 ? set_of({Role::Poll, Role::SystemAtomic})
                                 : set_of({Role::Signal, Role::VolatileWrite, Role::SystemAtomic});
    return (touch.writes || !is_in(role, kReads)) &&
           !(sources_[touch.step].is_host && is_in(role, for_host));
}

void RaceDetector::note_source(const Origin& origin, bool is_host) {
    sources_.resize(std::max<std::size_t>(sources_.size(), std::size_t{origin.step} + 1));
    sources_[origin.step] = {origin.stream, is_host};
}

void RaceDetector::begin_launch(const Origin& origin, const LaunchImage& image,
                                std::shared_ptr<KernelRoles> roles, bool lock_step,
                                const DeviceMemory& memory) {
    note_source(origin, false);
    const bool is_alone = are_before(last_launches_, origin.before);
    last_launches_[origin.stream] = origin.step;
    for (auto& running : launches_) {
        running.second.pools_reads = false;
    }
    Launch& launch = launches_[image.number] = {origin.step, origin.before, std::move(roles),
                                                image.warps_per_block, lock_step};
    launch.has_clusters = image.cluster_blocks > 1;
    launch.has_bulk_copies =
        std::ranges::count(image.kernel.code, Opcode::BulkCopy, &Instruction::opcode) != 0;
    if (std::optional<std::vector<Address>> written = buffers_written(image, *launch.roles, memory);
        written && is_alone && !launch.roles->publishes) {
        launch.pools_reads = true;
        launch.written_buffers = std::move(*written);
    }
    if (!are_before(last_stretches_, origin.before)) {
        launch.quiet.resize(launch.roles->code.size());
    }
}

void RaceDetector::start_block(Launch& launch, BlockOrder& block, std::uint32_t index) {
    block.start(launch.step, index, launch.warps_per_block, launch.has_bulk_copies);
    block.is_in_cluster = launch.has_clusters;
    launch.oldest_block = index;
    for (const auto& entry : launch.blocks) {
        launch.oldest_block = std::min(launch.oldest_block, entry.second.index);
    }
}

void RaceDetector::hear(std::uint32_t number, unsigned sm, const CoreEvents& done,
                        DeviceMemory& memory) {
    using Kind = CoreEvent::Kind;
    const auto running = launches_.find(number);
    if (running == launches_.end()) {
        return;
    }
    Launch& launch = running->second;
    BlockOrder* block = nullptr;
    std::uint32_t slot = 0;
    for (const CoreEvent& event : done.events) {
        if (block == nullptr || slot != event.block_slot) {
            slot = event.block_slot;
            block = &launch.blocks[std::uint64_t{sm} << 32 | slot];
        }
        if (event.kind == Kind::Start) {
            start_block(launch, *block, static_cast<std::uint32_t>(event.number));
            continue;
        }
        ++block->time;
        if (launch.roles->code[event.pc].fences_first) {
            // The write that it saw may have been heard of later, from another SM.
            BlockOrder::Warp& warp = block->warps[event.warp];
            launch.listen(warp.cluster_flag, warp.knows.known);
            block->fence(event.warp, launch.before);
        }
        if (event.kind == Kind::Global) {
            WarpAccess(*this, launch, *block, event, &done.rows[event.row], &memory, block->time)
                .run();
        } else if (event.kind == Kind::Shared) {
            hear_shared(launch, *block, event, &done.rows[event.row]);
        } else if (event.kind == Kind::Meeting) {
            block->meet(block->warps[event.warp], event.lanes);
        } else if (event.kind == Kind::Arrival) {
            block->tell(event.warp, block->arrived[event.row]);
        } else if (event.kind == Kind::Release) {
            block->release(event.row, event.number);
        } else if (event.kind == Kind::Signal || event.kind == Kind::Listen) {
            hear_signal(launch, *block, event);
        }
    }
}

void RaceDetector::hear_signal(Launch& launch, BlockOrder& block, const CoreEvent& event) {
    Knowledge& knows = block.warps[event.warp].knows;
    const bool is_own = event.number == block.index;
    const std::uint32_t sector = event.row / kSectorBytes;
    const std::uint32_t byte = 1U << event.row % kSectorBytes;
    if (event.kind == CoreEvent::Kind::Listen) {
        if (event.warp == CoreEvent::kCopyUnit) {
            knows = {};
        }
        listen_to(block.flags[1], sector, byte, knows);
        launch.listen({event.number, event.row}, knows.known);
        return;
    }
    if (is_own || event.row >= CoreEvent::kClusterBarrier) {
        block.tell(event.warp, block.flags[1][key_of_flag(sector, byte)]);
    }
    if (!is_own || event.row >= CoreEvent::kClusterBarrier ||
        (launch.has_clusters && event.warp == CoreEvent::kCopyUnit)) {
        block.fence(event.warp, launch.before);
        launch.signals[{event.number, event.row}].join(knows.fenced);
    }
}

/// Between two barriers most kernels only read shared memory, or only add to it. Such accesses are
/// put aside, and never looked at unless a write comes before the next barrier.
void RaceDetector::hear_shared(Launch& launch, BlockOrder& block, const CoreEvent& event,
                               const Row* rows) {
    constexpr std::size_t kMostUnshadowed = 8192;
    const InstructionRoles& roles = launch.roles->code[event.pc];
    if (launch.has_clusters) {
        const std::uint64_t index = event.number == 0 ? block.index : event.number - 1;
        const auto reached = std::ranges::find_if(
            launch.blocks, [index](const auto& entry) { return entry.second.index == index; });
        if (reached != launch.blocks.end()) {
            WarpAccess(*this, launch, block, event, rows, nullptr, block.time, &reached->second)
                .run();
        }
        return;
    }
    CoreEvents& aside = block.unshadowed;
    block.shared_roles |= set_of({roles.shared});
    if ((block.shared_roles & clashes_of(roles.shared, Distance::InBlock)) == 0 &&
        !launch.roles->pairs_warps && !roles.listens && aside.events.size() < kMostUnshadowed &&
        block.warps[event.warp].lanes_met.empty()) {
        aside.events.push_back(event);
        aside.events.back().number = block.time;
        aside.rows.push_back(*rows);
        return;
    }
    for (std::size_t i = 0; i < aside.events.size(); ++i) {
        WarpAccess(*this, launch, block, aside.events[i], &aside.rows[i], nullptr,
                   static_cast<std::uint32_t>(aside.events[i].number))
            .run();
    }
    aside.events.clear();
    aside.rows.clear();
    WarpAccess(*this, launch, block, event, rows, nullptr, block.time).run();
}

void RaceDetector::hear(const Origin& origin, Bytes first, Bytes end, StretchTouch touch,
                        bool is_host) {
    note_source(origin, is_host);
    touch.step = origin.step;
    // A copy's own source and destination may overlap.
    const auto is_ordered = [&](const StretchTouch& earlier) {
        return earlier.step == origin.step || is_before(earlier.step, origin.before);
    };
    for (Bytes at = first; at < end && !race_;) {
        const StretchMap::Stretch stretch = stretches_.around(at);
        for (std::size_t i = 0; stretch.touches != nullptr && i < stretch.touches->size(); ++i) {
            const StretchTouch& earlier = (*stretch.touches)[i];
            // The host and its functions may order themselves by means that are not seen.
            if (touch.clashes_with(earlier) && !is_ordered(earlier) &&
                !(is_host && sources_[earlier.step].is_host)) {
                race_ = {{origin.step, touch.writes}, {earlier.step, earlier.writes}, at};
            }
        }
        at = stretch.end;
    }
    if (!are_before(last_launches_, origin.before)) {
        check_against_threads(origin, first, end, touch);
    }
    stretches_.add(first, end, touch, [&](const StretchTouch& earlier) {
        return is_ordered(earlier) && sources_[earlier.step].is_host == is_host &&
               (touch.writes ? touch.fill < 0 || touch.fill == earlier.fill : !earlier.writes);
    });
    last_stretches_[origin.stream] = origin.step;
    for (auto& entry : launches_) {
        entry.second.quiet.assign(entry.second.roles->code.size(), {});
    }
}

void RaceDetector::check_against_threads(const Origin& origin, Bytes first, Bytes end,
                                         const StretchTouch& touch) {
    constexpr Bytes kPageBytes = Bytes{Shadow::kSectorsPerPage} * kSectorBytes;
    for (Bytes at = first; at < end && !race_;) {
        const auto number = static_cast<std::uint32_t>(at / kSectorBytes);
        const Shadow::Page* page = global_.find(number);
        if (page == nullptr) {
            at = round_up(at + 1, kPageBytes);
            continue;
        }
        const Bytes base = at - at % kSectorBytes;
        const Bytes next = std::min(base + kSectorBytes, end);
        const std::uint64_t covered =
            bit(static_cast<unsigned>(next - base)) - bit(static_cast<unsigned>(at - base));
        const Shadow::Sector& sector = page->sectors[number % Shadow::kSectorsPerPage];
        for (const Touch& earlier : std::span(page->touches).subspan(sector.first, sector.count)) {
            if ((earlier.bytes & covered) != 0 && clashes(earlier.role, touch) &&
                !is_before(earlier.launch, origin.before) && !is_known(earlier, origin.before)) {
                const unsigned byte = lowest_bit(earlier.bytes & covered);
                race_ = {{origin.step, touch.writes},
                         side_of(earlier, lowest_bit(earlier.lanes_at(byte))),
                         base + byte};
            }
        }
        at = next;
    }
}

void RaceDetector::listen(Bytes first, Bytes end, Clock& learnt) const {
    for (auto flag =
             flags_.lower_bound(key_of_flag(static_cast<std::uint32_t>(first / kSectorBytes), 0));
         flag != flags_.end() && (flag->first >> 32) * kSectorBytes < end; ++flag) {
        const Bytes start = (flag->first >> 32) * kSectorBytes + lowest_bit(flag->first);
        if (start >= first && start < end) {
            learnt.join(flag->second);
        }
    }
}

void RaceDetector::forget() {
    sources_.clear();
    last_launches_.clear();
    last_stretches_.clear();
    global_.clear();
    stretches_ = {};
    flags_.clear();
}

void RaceDetector::forget_sector(std::uint32_t sector) {
    if (global_.find(sector) != nullptr) {
        Shadow::Sector& own = global_.page_of(sector).sectors[sector % Shadow::kSectorsPerPage];
        own = {.first = own.first, .capacity = own.capacity};
    }
}

Bytes RaceDetector::footprint(const RaceDetector* other) const {
    constexpr Bytes kFlagBytes = 256;  // Its entry, and the nodes that its clock does not share.
    Bytes bytes = global_.footprint(other == nullptr ? nullptr : &other->global_) +
                  sources_.size() * sizeof(Source) + flags_.size() * kFlagBytes;
    for (const auto& launch : launches_) {
        for (const auto& entry : launch.second.blocks) {
            const BlockOrder& block = entry.second;
            bytes += block.shared.footprint(nullptr) +
                     block.warps.size() * sizeof(BlockOrder::Warp) +
                     block.unshadowed.rows.size() * (sizeof(Row) + sizeof(CoreEvent));
        }
    }
    return bytes;
}

void RaceDetector::archive(Archive& keep) {
    keep(sources_, launches_, last_launches_, last_stretches_, global_, stretches_, flags_, race_,
         unwritten_read_);
}

}  // namespace warpscope
