#include "functional/races/warp_access.h"

#include <algorithm>
#include <cstring>

#include "functional/device_memory.h"
#include "support/bits.h"
#include "support/host_vectors.h"

namespace warpscope {
namespace {

/// Where fences or meetings could order any one of them, this many unordered accesses to a byte are
/// kept from each of the grid, a block and a warp. Elsewhere two stand for all the rest.
constexpr unsigned kCrowd = 4;

/// A read in more parts than this is pooled if it may be, and no longer names its thread.
constexpr unsigned kMostExactParts = 4;

constexpr unsigned kWholeSector = 5;  ///< As a touch's shift.

/// Bit n is set if byte n differs.
std::uint32_t differing_bytes(const std::byte* some, const std::byte* others) {
    return lanes_where([&](unsigned byte) { return some[byte] != others[byte]; });
}

void copy_element(std::byte* to, const std::byte* from, std::size_t bytes) {
    if (bytes == 4) {
        std::memcpy(to, from, 4);
    } else if (bytes == kSectorBytes) {
        std::memcpy(to, from, kSectorBytes);
    } else {
        std::memcpy(to, from, bytes);
    }
}

/// A copy to another block reads too. Only its writes name the block that they reach.
Role shared_role(const InstructionRoles& roles, const CoreEvent& event) {
    return event.warp == CoreEvent::kCopyUnit && event.number == 0 ? Role::Read : roles.shared;
}

std::uint32_t tag_of(const Touch& touch) {
    return touch.launch << 4 | static_cast<unsigned>(touch.role);
}

}  // namespace

RaceDetector::WarpAccess::WarpAccess(RaceDetector& detector, Launch& launch, BlockOrder& block,
                                     const CoreEvent& event, const Row* rows, DeviceMemory* memory,
                                     std::uint32_t time, BlockOrder* owner)
    : detector_(detector),
      launch_(launch),
      block_(block),
      warp_(block.warps[event.warp]),
      event_(event),
      roles_(launch.roles->code[event.pc]),
      rows_(rows),
      memory_(memory),
      owner_(owner),
      shadow_(memory != nullptr ? detector.global_ : (owner != nullptr ? *owner : block).shared),
      role_(memory == nullptr ? shared_role(roles_, event) : roles_.global),
      now_{.launch = launch.step,
           .block = block.index,
           .time = time,
           .pc = event.pc,
           .warp = event.warp} {}

void RaceDetector::WarpAccess::run() {
    on_best_instructions([this] { split(); });
}

/// Into runs of lanes that lie in one sector, at the stride of the first two.
inline void RaceDetector::WarpAccess::split() {
    const Row& offsets = rows_[0];
    Row previous;
    previous[0] = 0;
    std::memcpy(&previous[1], offsets.data(), sizeof(Row) - sizeof previous[0]);
    LaneMask joined = event_.lanes & event_.lanes << 1 & lanes_where([&](unsigned lane) {
                          return (offsets[lane] ^ previous[lane]) < kSectorBytes;
                      });
    unsigned stride = 0;
    if (joined != 0) {
        stride = offsets[lowest_bit(joined)] - previous[lowest_bit(joined)];
        joined &= stride >= kSectorBytes || (stride & (stride - 1)) != 0
                      ? 0
                      : lanes_where([&](unsigned lane) {
                            return offsets[lane] - previous[lane] == stride;
                        });
    }
    if (count_bits(event_.lanes & ~joined) > kMostExactParts && may_pool() && pool_lanes()) {
        return;
    }
    if (stride == 0 && is_in(role_, kPlainWrites)) {
        const auto* values = reinterpret_cast<const std::byte*>(rows_ + 1);
        const std::size_t size = event_.bytes;
        for (const unsigned lane : SetBits(joined)) {
            if (std::memcmp(values + lane * size, values + (lane - 1) * size, size) != 0) {
                joined &= ~kLaneBits[lane];
            }
        }
    }
    for (const unsigned first : SetBits(event_.lanes & ~joined)) {
        const unsigned count = 1 + lowest_bit(~(std::uint64_t{joined} >> (first + 1)));
        take_part(first, count, count == 1 ? 0 : stride);
    }
}

inline std::uint32_t RaceDetector::WarpAccess::sector_at(std::uint32_t offset) const {
    return static_cast<std::uint32_t>(
        (memory_ == nullptr ? offset : physical_of(event_.number << 32 | offset)) / kSectorBytes);
}

inline bool RaceDetector::WarpAccess::may_pool() const {
    return launch_.pools_reads && memory_ != nullptr && launch_.quiet.empty() &&
           is_in(role_, set_of({Role::Read, Role::Peek, Role::Test})) &&
           std::ranges::count(launch_.written_buffers, buffer_index(event_.number << 32)) == 0;
}

inline bool RaceDetector::WarpAccess::pool_lanes() {
    const Row& offsets = rows_[0];
    const auto element = static_cast<std::uint32_t>(bit(event_.bytes) - 1);
    now_.role = role_;
    now_.is_pooled = true;
    now_.lanes = 1;
    now_.shift = kWholeSector;
    for (LaneMask left = event_.lanes; left != 0;) {
        const std::uint32_t first = offsets[lowest_bit(left)];
        now_.bytes = 0;
        for (; left != 0 && (offsets[lowest_bit(left)] ^ first) < kSectorBytes; left &= left - 1) {
            now_.bytes |= element << (offsets[lowest_bit(left)] % kSectorBytes);
        }
        sector_ = sector_at(first);
        if (!pool_sector()) {
            return false;
        }
    }
    return true;
}

inline bool RaceDetector::WarpAccess::pool_sector() {
    Shadow::Page& page = shadow_.page_of(sector_);
    Shadow::Sector& sector = page.sectors[sector_ % Shadow::kSectorsPerPage];
    const std::uint32_t pooled = sector.settled_for == tag_of(now_) ? sector.settled : 0;
    if ((now_.bytes & ~pooled) == 0) {
        return true;
    }
    if (event_.needs_writer && unwritten_bytes() != 0) {
        return false;
    }
    const std::span<Touch> touches = page.touches_of(sector);
    const auto own = std::ranges::find_if(touches, [this](const Touch& earlier) {
        return earlier.is_pooled && earlier.launch == now_.launch &&
               launch_.roles->code[earlier.pc].twin == roles_.twin;
    });
    if (own != touches.end()) {
        own->bytes |= now_.bytes;
    } else {
        // What the launches before it read there no longer matters.
        for (Touch& earlier : touches) {
            if (earlier.launch != now_.launch && is_in(earlier.role, kReads)) {
                earlier.bytes &= ~now_.bytes;
            }
        }
        const auto end = std::remove_if(touches.begin(), touches.end(),
                                        [](const Touch& touch) { return touch.bytes == 0; });
        sector.count = static_cast<std::uint8_t>(end - touches.begin());
        page.add(sector, now_);
    }
    sector.settled = pooled | now_.bytes;
    sector.settled_for = tag_of(now_);
    return true;
}

inline void RaceDetector::WarpAccess::take_part(unsigned first, unsigned count, unsigned stride) {
    // A bit at every multiple of 1, 2, 4, 8 and 16.
    static constexpr std::array<std::uint32_t, 5> kEvery = {0xffffffff, 0x55555555, 0x11111111,
                                                            0x01010101, 0x00010001};
    const std::size_t size = event_.bytes;
    const std::uint32_t offset = rows_[0][first];
    const unsigned start = offset % kSectorBytes;
    const auto element = static_cast<std::uint32_t>(bit(event_.bytes) - 1);
    sector_ = sector_at(offset);
    now_.is_pooled = false;
    now_.role = role_;
    if (stride == 0) {
        now_.bytes = element << start;
        now_.lanes = static_cast<LaneMask>((bit(count) - 1) << first);
        now_.shift = kWholeSector;
    } else {
        const unsigned shift = lowest_bit(stride);
        now_.bytes = static_cast<std::uint32_t>(((bit(std::min(count * stride, kSectorBytes)) - 1) &
                                                 (std::uint64_t{element} * kEvery[shift]))
                                                << start);
        now_.lanes = std::rotr(kLaneBits[first], static_cast<int>(start >> shift));
        now_.shift = static_cast<std::uint8_t>(shift);
    }
    if (is_in(role_, kPlainWrites)) {
        const std::byte* values = reinterpret_cast<const std::byte*>(rows_ + 1) + first * size;
        const bool is_dense = stride == size;
        for (std::size_t i = 0; i < (is_dense || stride == 0 ? 1 : count); ++i) {
            copy_element(&values_[start + i * stride], values + i * size,
                         is_dense ? count * size : size);
        }
    }
    if (event_.needs_writer) {
        check_written();
    }
    if (memory_ != nullptr && !launch_.quiet.empty()) {
        check_stretches();
    }
    if (role_ != Role::None) {
        check_sector();
    }
    if (roles_.listens || roles_.tells_block ||
        (!warp_.knows.fenced.empty() && is_in(role_, kStrongWrites))) {
        use_flag(count, stride);
    }
}

inline std::uint32_t RaceDetector::WarpAccess::unwritten_bytes() const {
    std::uint32_t missing =
        now_.bytes & ~memory_->written(sector_ / kSectorsPerLine)[sector_ % kSectorsPerLine];
    const std::uint64_t element = bit(event_.bytes) - 1;
    for (unsigned start = 0; missing != 0 && roles_.spare_bytes != 0 && start < kSectorBytes;
         start += event_.bytes) {
        if ((missing >> start & element) != element) {
            missing &= ~static_cast<std::uint32_t>((roles_.spare_bytes & element) << start);
        }
    }
    return missing;
}

inline void RaceDetector::WarpAccess::check_written() {
    const std::uint32_t missing = unwritten_bytes();
    if (missing == 0) {
        return;
    }
    if (!is_in(role_, kReads | kAtomics)) {
        memory_->marks_of(sector_ / kSectorsPerLine)[sector_ % kSectorsPerLine] |= missing;
    } else if (!detector_.unwritten_read_ && !detector_.race_) {
        const unsigned byte = lowest_bit(missing);
        detector_.unwritten_read_ = {side_of(now_, lowest_bit(now_.lanes_at(byte))),
                                     {},
                                     Bytes{sector_} * kSectorBytes + byte};
    }
}

inline void RaceDetector::WarpAccess::check_stretches() {
    auto& [quiet_first, quiet_end] = launch_.quiet[event_.pc];
    const Bytes base = Bytes{sector_} * kSectorBytes;
    for (std::uint32_t left = now_.bytes; left != 0;) {
        const unsigned byte = lowest_bit(left);
        if (base + byte < quiet_first || base + byte >= quiet_end) {
            const StretchMap::Stretch stretch = detector_.stretches_.around(base + byte);
            bool is_quiet = true;
            for (std::size_t i = 0; stretch.touches != nullptr && i < stretch.touches->size();
                 ++i) {
                const StretchTouch& touch = (*stretch.touches)[i];
                const bool clashes = detector_.clashes(role_, touch);
                const bool is_hosts_flag = !clashes && touch.writes && roles_.listens;
                if ((!clashes && !is_hosts_flag) || is_before_launch(touch.step)) {
                    continue;
                }
                if (is_hosts_flag) {
                    warp_.knows.known.raise(detector_.sources_[touch.step].stream, touch.step + 1);
                } else if (!detector_.is_before(touch.step, warp_.knows.known)) {
                    return report({touch.step, touch.writes}, byte,
                                  lowest_bit(now_.lanes_at(byte)));
                }
                is_quiet = false;
            }
            if (!is_quiet) {
                left &= left - 1;
                continue;
            }
            quiet_first = stretch.first;
            quiet_end = stretch.end;
        }
        left &= ~static_cast<std::uint32_t>(
            bit(static_cast<unsigned>(std::min<Bytes>(quiet_end - base, kSectorBytes))) - 1);
    }
}

inline void RaceDetector::WarpAccess::check_sector() {
    Shadow::Page& page = shadow_.page_of(sector_);
    Shadow::Sector& sector = page.sectors[sector_ % Shadow::kSectorsPerPage];
    if ((now_.bytes & ~sector.settled) == 0 && sector.settled_for == tag_of(now_) &&
        warp_.knows.known.empty() && !roles_.listens) {
        return;
    }
    if (is_in(role_, kPlainWrites)) {
        compare_values(page, sector);
    }
    if (sector.count == 0) {
        return page.add(sector, now_);
    }
    const std::span<const Touch> touches = page.touches_of(sector);
    if ((sector.roles & kPlainWrites) != 0 && is_in(role_, kReads) && reads_own_write(touches)) {
        now_.role = Role::ReadBack;
    }
    const RoleSet clashes = clashes_of(now_.role, Distance::Further);
    Witnesses witnesses;
    bool may_settle = true;
    bool overlaps = false;
    for (const Touch& earlier : touches) {
        if ((earlier.bytes & now_.bytes) == 0) {
            continue;
        }
        overlaps = true;
        if (is_in(earlier.role, clashes) && !is_before_launch(earlier.launch)) {
            may_settle = false;
            if (check_against(earlier)) {
                return;
            }
        }
        if (earlier.role == now_.role && earlier.launch == now_.launch &&
            (now_.bytes & ~earlier.bytes) == 0) {
            count_witness(earlier, witnesses);
        }
    }
    if (!overlaps) {
        // Lanes that walk neighbouring rows take turns in a sector.
        constexpr std::size_t kLookedAt = 3;
        if (std::ranges::none_of(
                page.touches_of(sector).last(std::min<std::size_t>(sector.count, kLookedAt)),
                [this](Touch& earlier) { return try_merge(earlier); })) {
            page.add(sector, now_);
        }
    } else if (!is_redundant(sector, witnesses, may_settle)) {
        record(page, sector);
    }
}

/// Also keeps the new values.
inline void RaceDetector::WarpAccess::compare_values(Shadow::Page& page,
                                                     const Shadow::Sector& sector) {
    if (page.values.empty()) {
        page.values.resize(std::size_t{Shadow::kSectorsPerPage} * kSectorBytes);
    }
    std::byte* kept = &page.values[std::size_t{sector_ % Shadow::kSectorsPerPage} * kSectorBytes];
    if ((sector.roles & kPlainWrites) == 0) {
        changed_ = now_.bytes;
        std::memcpy(kept, values_.data(), kSectorBytes);
        return;
    }
    changed_ = now_.bytes & differing_bytes(kept, values_.data());
    if (now_.bytes == ~0U) {
        std::memcpy(kept, values_.data(), kSectorBytes);
        return;
    }
    for (const unsigned byte : SetBits(changed_)) {
        kept[byte] = values_[byte];
    }
}

/// The thread then reads that value, however many others write it too.
inline bool RaceDetector::WarpAccess::reads_own_write(std::span<const Touch> touches) const {
    if (role_ == Role::Poll) {
        return false;
    }
    for (const Touch& earlier : touches) {
        if ((now_.bytes & ~earlier.bytes) == 0 && is_in(earlier.role, kPlainWrites) &&
            is_own_warp(earlier) && earlier.time > block_.barrier_time &&
            earlier.shift == now_.shift && (now_.lanes & ~earlier.lanes) == 0) {
            return true;
        }
    }
    return std::ranges::count(warp_.echoes, echo()) != 0;
}

inline bool RaceDetector::WarpAccess::is_before_launch(Step step) {
    if (step == last_before_launch_) {
        return true;
    }
    if (step == now_.launch || !detector_.is_before(step, launch_.before)) {
        return false;
    }
    last_before_launch_ = step;
    return true;
}

inline bool RaceDetector::WarpAccess::is_before(const Touch& earlier) {
    const Knowledge& knows = warp_.knows;
    if (earlier.launch != now_.launch) {
        if (is_before_launch(earlier.launch) || detector_.is_before(earlier.launch, knows.known)) {
            return true;
        }
    } else if (earlier.block == now_.block) {
        if ((earlier.time < block_.barrier_time && !outlasts_barriers(earlier)) ||
            (!knows.warps.empty() && earlier.time < knows.warps[earlier.warp] &&
             earlier.time != now_.time)) {
            return true;
        }
        // Before Volta a warp ran in step, and code that says "volatile" still counts on that.
        if (earlier.warp == now_.warp && earlier.time != now_.time &&
            (earlier.time < warp_.met || launch_.lock_step || roles_.is_volatile ||
             launch_.roles->code[earlier.pc].is_volatile)) {
            return true;
        }
    }
    return is_known(earlier, knows.known) ||
           (earlier.launch != now_.launch && is_known(earlier, launch_.before));
}

inline bool RaceDetector::WarpAccess::check_against(const Touch& earlier) {
    std::uint32_t bytes = earlier.bytes & now_.bytes;
    if (is_in(role_, kPlainWrites) &&
        is_in(earlier.role, kPlainWrites | set_of({Role::ReadBack}))) {
        bytes &= changed_;
    } else if (now_.role == Role::ReadBack && is_in(earlier.role, kPlainWrites)) {
        return false;
    }
    const Distance distance = earlier.block == now_.block ? Distance::InBlock : Distance::InLaunch;
    const bool is_own = is_own_warp(earlier);
    if (bytes == 0 || (is_own && has_same_lanes(earlier) && std::has_single_bit(now_.lanes)) ||
        (earlier.launch == now_.launch && !is_in(earlier.role, clashes_of(now_.role, distance))) ||
        is_before(earlier)) {
        return false;
    }
    const unsigned span = 1U << std::min(earlier.shift, now_.shift);
    while (bytes != 0) {
        const unsigned byte = lowest_bit(bytes);
        for (const unsigned lane : SetBits(now_.lanes_at(byte))) {
            for (const unsigned other : SetBits(earlier.lanes_at(byte))) {
                const bool is_ordered =
                    is_own &&
                    (other == lane || (!warp_.lanes_met.empty() &&
                                       earlier.time < warp_.lanes_met[lane * kWarpSize + other]));
                if (!is_ordered) {
                    report(side_of(earlier, other), byte, lane);
                    return true;
                }
            }
        }
        bytes &= ~static_cast<std::uint32_t>(bit(byte / span * span + span) - 1);
    }
    return false;
}

inline void RaceDetector::WarpAccess::count_witness(const Touch& earlier, Witnesses& witnesses) {
    const bool is_own = is_own_warp(earlier);
    if (is_own && earlier.shift == now_.shift && (now_.lanes & ~earlier.lanes) == 0 &&
        earlier.time > warp_.changed) {
        witnesses.repeats = true;
    } else if (is_before(earlier)) {
        return;
    } else if (earlier.block != now_.block) {
        witnesses.blocks += witnesses.blocks == 0 || earlier.block != witnesses.last_block ? 1 : 0;
        witnesses.last_block = earlier.block;
        witnesses.has_ended = witnesses.has_ended || earlier.block < launch_.oldest_block;
    } else if (!is_own) {
        witnesses.warps |= bit(earlier.warp);
    } else if (earlier.shift == now_.shift && earlier.time > warp_.changed) {
        witnesses.lanes |= earlier.lanes;
    }
}

/// Whether whatever would race with this touch would race with one of the witnesses too.
inline bool RaceDetector::WarpAccess::is_redundant(Shadow::Sector& sector,
                                                   const Witnesses& witnesses, bool may_settle) {
    const KernelRoles& kernel = *launch_.roles;
    const bool writes = is_in(role_, kPlainWrites);
    if ((writes && changed_ != 0) || (roles_.listens && (sector.roles & kStrongWrites) != 0 &&
                                      (role_ != Role::Poll || !may_settle))) {
        return false;
    }
    const bool has_own_warp = witnesses.repeats || witnesses.lanes != 0;
    const unsigned warps = std::popcount(witnesses.warps) + (has_own_warp ? 1 : 0);
    const unsigned blocks = witnesses.blocks + (warps != 0 ? 1 : 0);
    if (kernel.publishes ? witnesses.blocks >= kCrowd : blocks >= 2 || witnesses.has_ended) {
        if (may_settle && !writes && now_.role == role_) {
            sector.settled = now_.bytes | (sector.settled_for == tag_of(now_) ? sector.settled : 0);
            sector.settled_for = tag_of(now_);
        }
    } else if (witnesses.repeats) {
        return true;
    } else if (warps < (kernel.pairs_warps ? kCrowd + (has_own_warp ? 1 : 0) : 2) &&
               count_bits(witnesses.lanes) < (kernel.meets ? kCrowd : 2)) {
        return false;
    }
    if (writes) {
        warp_.echoes[now_.time % warp_.echoes.size()] = echo();
    }
    return true;
}

/// Those bytes of an earlier touch that this one can stand for from now on.
inline std::uint32_t RaceDetector::WarpAccess::bytes_replaced(const Touch& earlier) {
    const std::uint32_t bytes = earlier.bytes & now_.bytes;
    const bool writes = is_in(role_, kPlainWrites);
    if (bytes == 0) {
        return 0;
    }
    // Its thread has seen the outcome of them all, so it may go on to reset the counter.
    if (roles_.listens && is_in(earlier.role, kStrongWrites) && earlier.launch == now_.launch) {
        return bytes;
    }
    if (writes && earlier.launch != now_.launch) {
        return is_before(earlier) ? bytes : 0;
    }
    if (writes && earlier.role == Role::Overwritten) {
        return bytes & changed_;
    }
    if (earlier.role != now_.role && !(writes && is_in(earlier.role, kPlainWrites))) {
        return 0;
    }
    if (is_own_warp(earlier) && earlier.shift == now_.shift && (earlier.lanes & ~now_.lanes) == 0) {
        return bytes;
    }
    // A write of another value is before this one, or they would have raced.
    return is_before(earlier) ? bytes : bytes & (writes ? changed_ : 0);
}

inline bool RaceDetector::WarpAccess::try_merge(Touch& earlier) const {
    // In step, only lanes of one instruction can race, so writes must keep their own times.
    if (earlier.role != now_.role || !is_own_warp(earlier) ||
        launch_.roles->code[earlier.pc].twin != roles_.twin || earlier.shift != now_.shift ||
        earlier.time <= warp_.changed ||
        (earlier.lanes != now_.lanes && earlier.bytes != now_.bytes) ||
        (is_in(role_, kPlainWrites) && earlier.time != now_.time &&
         (launch_.lock_step || roles_.is_volatile))) {
        return false;
    }
    earlier.bytes |= now_.bytes;
    earlier.lanes |= now_.lanes;
    return true;
}

inline void RaceDetector::WarpAccess::record(Shadow::Page& page, Shadow::Sector& sector) {
    sector.settled &= ~now_.bytes;
    const std::span<Touch> touches = page.touches_of(sector);
    // Who wrote the old value is kept: a third thread may write the new one, and still race.
    Touch overwritten;
    std::uint8_t kept = 0;
    for (Touch& earlier : touches) {
        const std::uint32_t gone = bytes_replaced(earlier);
        if ((gone & changed_) != 0 && is_in(earlier.role, kPlainWrites) &&
            earlier.launch == now_.launch) {
            overwritten = earlier;
            overwritten.bytes = gone & changed_;
            overwritten.role = Role::Overwritten;
        }
        earlier.bytes &= ~gone;
        if (earlier.bytes != 0) {
            touches[kept++] = earlier;
        }
    }
    sector.count = kept;
    const bool is_merged = kept != 0 && try_merge(touches[kept - 1U]);
    if (overwritten.bytes != 0) {
        page.add(sector, overwritten);
    }
    if (!is_merged) {
        page.add(sector, now_);
    }
}

[[gnu::noinline]] void RaceDetector::WarpAccess::use_flag(unsigned count, unsigned stride) {
    std::map<std::uint64_t, Knowledge>& in_block = block_.flags[memory_ == nullptr ? 1 : 0];
    Knowledge& knows = warp_.knows;
    if (roles_.listens) {
        listen_to(in_block, sector_, now_.bytes, knows);
    }
    if (roles_.listens && memory_ != nullptr) {
        listen_to(detector_.flags_, sector_, now_.bytes, knows.known);
    }
    // A native program's accesses are not all seen, so it may have set any flag within its reach.
    if (roles_.listens && memory_ != nullptr && is_in_mapped_window(event_.number << 32) &&
        is_in(role_, set_of({Role::Poll, Role::SystemAtomic}))) {
        for (const auto& [stream, step] : detector_.last_stretches_) {
            knows.known.raise(stream, detector_.sources_[step].is_host ? step + 1 : 0);
        }
    }
    if (owner_ != nullptr) {
        const std::pair<std::uint64_t, std::uint32_t> flag = {
            owner_->index, sector_ * kSectorBytes + lowest_bit(now_.bytes)};
        if (roles_.listens) {
            launch_.listen(warp_.cluster_flag = flag, knows.known);
        }
        if (is_in(role_, kStrongWrites)) {
            launch_.signals[flag].join(knows.fenced);
        }
    }
    if (roles_.tells_block) {
        block_.tell(now_.warp, in_block[key_of_flag(sector_, now_.bytes)]);
        // Lanes that share the flag take their turns at it, so each hears those before it.
        if (roles_.listens && count > 1 && stride == 0) {
            listen_to(in_block, sector_, now_.bytes, knows);
        }
    }
    if (memory_ != nullptr && !knows.fenced.empty() && is_in(role_, kStrongWrites)) {
        Clock& told = detector_.flags_[key_of_flag(sector_, now_.bytes)];
        // A row of stores is most likely volatile data, whose history would only grow.
        if (role_ == Role::Signal && count > 1 && stride != 0) {
            told = {};
        }
        told.join(knows.fenced);
    }
}

[[gnu::noinline]] void RaceDetector::WarpAccess::report(const RaceSide& other, unsigned byte,
                                                        unsigned lane) {
    if (!detector_.race_) {
        // Values are compared by the byte, but the reader looks for an element. A shared access may
        // be several that were joined, which the report tells apart.
        detector_.race_ = {
            side_of(now_, lane), other,
            Bytes{sector_} * kSectorBytes + (byte - (memory_ == nullptr ? 0 : byte % event_.bytes)),
            memory_ == nullptr};
    }
}

}  // namespace warpscope
