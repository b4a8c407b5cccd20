// What --check adds for bulk copies, wgmma and clusters.
#include <fmt/core.h>

#include <cstring>

#include "functional/core.h"
#include "functional/diagnosis.h"
#include "functional/mbarrier.h"
#include "isa/fragments.h"
#include "support/bits.h"

namespace warpscope {
namespace {

using Use = TilesInUse::Use;

std::vector<std::uint32_t> chunks_from(std::uint32_t offset, std::size_t bytes) {
    std::vector<std::uint32_t> chunks;
    for (std::uint32_t at = 0; at < bytes; at += kChunkBytes) {
        chunks.push_back(offset + at);
    }
    return chunks;
}

[[noreturn]] void fail_in(const LaunchImage& image, const Sender& sender,
                          const std::string& cause) {
    Fault fault =
        fault_in_thread(image, image.block_at(sender.block), sender.thread, sender.pc, cause);
    fault.is_from_check = true;
    throw KernelFault(std::move(fault));
}

/// Stands for an mbarrier through which a warp tells the copy unit what it knows.
constexpr std::uint32_t kCopyRequest = CoreEvent::kClusterBarrier - 16;

/// Stands for an mbarrier at which each warp learns that its warpgroup's factors have been read.
std::uint32_t flag_of_warpgroup(unsigned warp) {
    return CoreEvent::kClusterBarrier - 1 - warp / kWarpsInWarpgroup;
}

std::string describe_use(const Core& core, unsigned block, const Use& use) {
    const LaunchImage& image = core.image();
    const std::string place = place_of(image, use.by.pc);
    if (!use.fills()) {
        return fmt::format("which the {} at {} may still be reading: nothing has waited for it",
                           use.stage == Use::Stage::Storing ? "bulk copy" : "wgmma", place);
    }
    const std::string start = fmt::format(
        "where the bulk copy at {} may not have landed: no thread has seen its phase complete, at "
        "the mbarrier at {}",
        place, place_in(image.kernel.shared_arrays, use.mbarrier, "shared"));
    return use.stage == Use::Stage::Signalled
               ? start
               : fmt::format(
                     "{}. That {}; is its count of bytes right, and the wait's parity?", start,
                     Mbarrier(&core.shared_memory_of_block(block)[use.mbarrier]).describe());
}

}  // namespace

void Checker::require_free(const Core& core, unsigned block, const Sender& sender,
                           std::uint32_t offset, const char* access, bool writes) const {
    const LaunchImage& image = core.image();
    const Use* use = blocks_[block].tiles.find(offset, writes);
    const CopiesInFlight::Copy* copy = blocks_[block].copies.find(offset, kChunkBytes);
    const bool is_background = image.kernel.code[sender.pc].traits().has(OpcodeTraits::kBackground);
    if (use == nullptr && (copy == nullptr || !is_background)) {
        return;
    }
    fail_in(
        image, sender,
        fmt::format("{} at {}, {}", access, place_in(image.kernel.shared_arrays, offset, "shared"),
                    use != nullptr ? describe_use(core, block, *use) : describe(image, *copy)));
}

void Checker::mark_written(Block& block, std::uint32_t offset, std::size_t bytes) const {
    for (std::size_t at = offset; at < offset + bytes && block.unwritten != 0;
         at += 1U << cell_shift_) {
        block.unwritten -= std::exchange(block.shared_written[at >> cell_shift_], 1) == 0 ? 1 : 0;
    }
}

/// The lanes of these events are not the warp's own, so all of those meet on both sides.
void Checker::note_chunks(const Core& core, unsigned slot, Pc pc,
                          std::span<const std::uint32_t> chunks, const Tile* written) {
    const auto meet = [&] {
        on_meeting(core, slot, kAllLanes);
        done_.events.back().pc = pc;
    };
    meet();
    for (std::size_t first = 0; first < chunks.size(); first += kWarpSize) {
        const std::size_t count = std::min<std::size_t>(chunks.size() - first, kWarpSize);
        CoreEvent& event = note(CoreEvent::Kind::Shared, core, slot);
        event.pc = pc;
        event.bytes = kChunkBytes;
        event.lanes = static_cast<LaneMask>(bit(static_cast<unsigned>(count)) - 1);
        event.row = static_cast<std::uint32_t>(done_.rows.size());
        done_.rows.resize(event.row + 1 + (written != nullptr ? kChunkBytes / 4 : 0));
        std::ranges::copy(chunks.subspan(first, count), done_.rows[event.row].begin());
        if (written != nullptr) {
            event.number = written->landing.to + 1;
            std::memcpy(done_.rows[event.row + 1].data(), &written->bytes[first * kChunkBytes],
                        count * kChunkBytes);
        }
    }
    meet();
}

void Checker::on_bulk_global(const Core& core, unsigned slot, std::span<const BulkPiece> pieces) {
    const bool stores = core.image().kernel.code[core.warp(slot).stack.pc()].route == Route::Store;
    on_meeting(core, slot, kAllLanes);
    CoreEvent* event = nullptr;
    for (const BulkPiece& piece : pieces) {
        // A piece at a tensor's edge is shorter, and goes a byte at a time.
        const unsigned size = piece.bytes == kChunkBytes ? kChunkBytes : 1;
        for (unsigned at = 0; at < piece.bytes; at += size) {
            if (event == nullptr || event->bytes != size || event->lanes == kAllLanes ||
                event->number != piece.address >> 32) {
                event = &note(CoreEvent::Kind::Global, core, slot);
                event->bytes = static_cast<std::uint8_t>(size);
                event->needs_writer = stores;
                event->number = piece.address >> 32;
                event->row = static_cast<std::uint32_t>(done_.rows.size());
                done_.rows.resize(event->row + 1 + (stores ? divide_up(size, 4U) : 0));
            }
            const unsigned lane = count_bits(event->lanes);
            event->lanes |= kLaneBits[lane];
            done_.rows[event->row][lane] = static_cast<std::uint32_t>(piece.address + at);
            if (stores) {
                std::memcpy(reinterpret_cast<std::byte*>(&done_.rows[event->row + 1]) +
                                std::size_t{lane} * size,
                            &core.shared_memory(slot)[piece.offset + at], size);
            }
        }
    }
    on_meeting(core, slot, kAllLanes);
}

void Checker::on_bulk_read(const Core& core, unsigned slot, unsigned lane, std::uint32_t offset,
                           std::uint32_t bytes) {
    const Sender sender = core.sender_of(slot, lane);
    const unsigned block = core.warp(slot).block;
    std::vector<std::uint32_t> chunks = chunks_from(offset, bytes);
    for (const std::uint32_t chunk : chunks) {
        require_free(core, block, sender, chunk, "bulk copy's read", false);
    }
    if (core.image().kernel.code[sender.pc].route == Route::Store) {
        note_chunks(core, slot, sender.pc, chunks, nullptr);
        blocks_[block].tiles.begin({Use::Stage::Storing, sender,
                                    blocks_[block].stores[sender.thread].start(), 0,
                                    std::move(chunks)});
        return;
    }
    // Only the mbarrier of a copy to another block tells that its source is free again.
    on_signal(core, slot, sender.block, kCopyRequest);
    const std::size_t first = done_.events.size();
    note_listening(core, slot, sender.pc, kCopyRequest);
    note_chunks(core, slot, sender.pc, chunks, nullptr);
    give_to_copy_unit(first, sender.pc);
}

void Checker::give_to_copy_unit(std::size_t first, Pc pc) {
    for (CoreEvent& event : std::span(done_.events).subspan(first)) {
        event.warp = CoreEvent::kCopyUnit;
        event.pc = pc;
    }
}

void Checker::on_bulk_write(const Core& core, unsigned slot, const Tile& tile) {
    note_chunks(core, slot, tile.landing.from.pc, chunks_from(tile.offset, tile.bytes.size()),
                &tile);
    on_signal(core, slot, tile.landing.to, tile.landing.offset);
    if (core.image().kernel.code[tile.landing.from.pc].route == Route::Peer) {
        on_signal(core, slot, tile.landing.to, tile.landing.offset);
        give_to_copy_unit(done_.events.size() - 1, tile.landing.from.pc);
    }
}

void Checker::on_fill(const Core& core, unsigned block, const Tile& tile) {
    const Signal& landing = tile.landing;
    std::vector<std::uint32_t> chunks = chunks_from(tile.offset, tile.bytes.size());
    if (core.image().kernel.code[landing.from.pc].mode == Mode::None) {
        for (const std::uint32_t chunk : chunks) {
            require_free(core, block, landing.from, chunk, "bulk copy's write", true);
        }
    }
    mark_written(blocks_[block], tile.offset, tile.bytes.size());
    blocks_[block].tiles.begin(
        {Use::Stage::Filling, landing.from, landing.copy, landing.offset, std::move(chunks)});
}

void Checker::on_landing(unsigned block, const Signal& landing) {
    for (Use& use : blocks_[block].tiles.uses()) {
        if (use.stage == Use::Stage::Filling && use.number == landing.copy &&
            use.by.block == landing.from.block) {
            use.stage = Use::Stage::Landed;
        }
    }
}

void Checker::on_phase(const LaunchImage& image, unsigned block, std::uint32_t mbarrier) {
    for (Use& use : blocks_[block].tiles.uses()) {
        if (use.stage == Use::Stage::Filling && use.mbarrier == mbarrier) {
            fail_in(image, use.by,
                    "this bulk copy is still on its way, and the phase of its mbarrier at " +
                        place_in(image.kernel.shared_arrays, mbarrier, "shared") +
                        " is complete; is its count of bytes right?");
        }
        if (use.stage == Use::Stage::Landed && use.mbarrier == mbarrier) {
            use.stage = Use::Stage::Signalled;
        }
    }
}

void Checker::on_phase_seen(const Core& core, unsigned slot, Pc pc, std::uint32_t mbarrier) {
    blocks_[core.warp(slot).block].tiles.end_if([&](const Use& use) {
        return use.stage == Use::Stage::Signalled && use.mbarrier == mbarrier &&
               (note_landed(core, slot, use), true);
    });
    note_listening(core, slot, pc, mbarrier);
}

/// The tile counts as written now, so that only a wait orders it, and no barrier before one.
void Checker::note_landed(const Core& core, unsigned slot, const Use& fill) {
    if (fill.chunks.empty()) {
        return;
    }
    const std::uint64_t block = core.block_of(slot).index;
    const std::byte* bytes = &core.shared_memory(slot)[fill.chunks[0]];
    const Tile tile = {{.to = block}, 0, {bytes, bytes + fill.chunks.size() * kChunkBytes}};
    const std::size_t first = done_.events.size();
    note_listening(core, slot, fill.by.pc, fill.mbarrier);
    note_chunks(core, slot, fill.by.pc, fill.chunks, &tile);
    on_signal(core, slot, block, fill.mbarrier);
    give_to_copy_unit(first, fill.by.pc);
}

void Checker::note_listening(const Core& core, unsigned slot, Pc pc, std::uint32_t mbarrier) {
    CoreEvent& event = note(CoreEvent::Kind::Listen, core, slot);
    event.pc = pc;
    event.row = mbarrier;
    event.number = core.block_of(slot).index;
}

void Checker::on_signal(const Core& core, unsigned slot, std::uint64_t block,
                        std::uint32_t mbarrier) {
    CoreEvent& event = note(CoreEvent::Kind::Signal, core, slot);
    event.row = mbarrier;
    event.number = block;
}

void Checker::on_cluster_barrier(const Core& core, unsigned slot) {
    const Core::Warp& warp = core.warp(slot);
    on_meeting(core, slot, kAllLanes);
    CoreEvent& event = note(
        warp.owes_cluster_wait ? CoreEvent::Kind::Signal : CoreEvent::Kind::Listen, core, slot);
    event.row = CoreEvent::kClusterBarrier + warp.cluster_arrivals % 2;
    event.number = core.block_ranked(slot, 0, 0);
}

void Checker::on_remote(const Access& access, std::uint64_t block) {
    note_access(CoreEvent::Kind::Shared, access).number = block + 1;
}

void Checker::on_visit(const Core& core, unsigned block, const RemoteAccess& access) {
    const bool writes = access.instruction.opcode != Opcode::Load;
    for (const unsigned lane : SetBits(access.lanes)) {
        Sender sender = access.from;
        sender.thread = sender.thread / kWarpSize * kWarpSize + lane;
        require_free(core, block, sender, access.offsets[lane],
                     writes ? "write in another block" : "read in another block", writes);
        const auto cells = std::span(blocks_[block].shared_written)
                               .subspan(access.offsets[lane] >> cell_shift_,
                                        access.instruction.access_bytes() >> cell_shift_);
        if (!writes && std::ranges::count(cells, 1) == 0) {
            fail_in(
                core.image(), sender,
                "uninitialised read in another block at " +
                    place_in(core.image().kernel.shared_arrays, access.offsets[lane], "shared") +
                    ", which no thread has written yet; is a cluster.sync() missing?");
        }
        mark_written(blocks_[block], access.offsets[lane],
                     writes ? access.instruction.access_bytes() : 0);
    }
}

void Checker::on_product(const Core& core, unsigned slot, std::vector<std::uint32_t> chunks) {
    const Sender sender = core.sender_of(slot, 0);
    const Kernel& kernel = core.image().kernel;
    Block& block = blocks_[core.warp(slot).block];
    for (const std::uint32_t chunk : chunks) {
        require_free(core, core.warp(slot).block, sender, chunk, "wgmma's read", false);
    }
    note_factors(core, slot, sender.pc, chunks);
    std::uint32_t number = 0;
    for (const unsigned member : SetBits(core.warpgroup_of(slot))) {
        Products& own = block.products[core.warp(member).index_in_block];
        number = own.groups.start();
        own.rows.resize(kernel.register_rows);
        for (const Operand sum : kernel.operand_lists[kernel.code[sender.pc].target].destinations) {
            own.rows[sum.index] = {number, sender.pc};
        }
    }
    block.tiles.begin({Use::Stage::Multiplying, sender, number, 0, std::move(chunks)});
}

/// What has been read counts as read now, so that a signal before the wait does not cover it.
void Checker::on_group(const Core& core, unsigned slot, LaneMask lanes,
                       const Instruction& instruction) {
    Block& block = blocks_[core.warp(slot).block];
    const unsigned warp = core.warp(slot).index_in_block;
    const auto update = [&](AsyncGroups& groups) {
        instruction.opcode == Opcode::GroupCommit ? groups.commit()
                                                  : groups.wait(instruction.offset);
    };
    if (instruction.mode == Mode::Products) {
        AsyncGroups& groups = block.products[warp].groups;
        update(groups);
        block.tiles.end_if([&](const Use& use) {
            if (use.stage != Use::Stage::Multiplying || groups.is_pending(use.number) ||
                (use.by.thread / kWarpSize ^ warp) >= kWarpsInWarpgroup) {
                return false;
            }
            note_factors(core, slot, use.by.pc, use.chunks);
            for (const unsigned member : SetBits(core.warpgroup_of(slot))) {
                on_signal(core, member, core.block_of(slot).index, flag_of_warpgroup(warp));
                done_.events.back().pc = use.by.pc;
            }
            return true;
        });
        if (instruction.opcode == Opcode::GroupWait) {
            on_phase_seen(core, slot, core.warp(slot).stack.pc(), flag_of_warpgroup(warp));
        }
        return;
    }
    for (const unsigned lane : SetBits(lanes)) {
        const std::uint32_t thread = warp * kWarpSize + lane;
        AsyncGroups& groups = block.stores[thread];
        update(groups);
        block.tiles.end_if([&](const Use& use) {
            return use.stage == Use::Stage::Storing && use.by.thread == thread &&
                   !groups.is_pending(use.number) &&
                   (note_chunks(core, slot, use.by.pc, use.chunks, nullptr), true);
        });
    }
}

/// A warp reads only its own rows of A, so it may have written those itself.
void Checker::note_factors(const Core& core, unsigned slot, Pc pc,
                           std::span<const std::uint32_t> chunks) {
    const bool reads_a = core.image().kernel.code[pc].sources[0].present();
    for (const unsigned member : SetBits(reads_a ? core.warpgroup_of(slot) : 0)) {
        note_chunks(core, member, pc, chunks.first(kWarpSize), nullptr);
        chunks = chunks.subspan(kWarpSize);
    }
    note_chunks(core, slot, pc, chunks, nullptr);
}

/// A compiler may move or spill sums that are not ready, and ptxas sees to that. Any other use is
/// the program's.
bool Checker::follow_sums(const Core& core, unsigned slot, const Instruction& instruction,
                          LaneMask lanes) {
    Products& own = blocks_[core.warp(slot).block].products[core.warp(slot).index_in_block];
    if (lanes == 0 || instruction.opcode == Opcode::WarpgroupProduct) {
        return true;
    }
    Products::Origin origin;
    const auto look_at = [&](std::span<const Operand> sources) {
        for (const Operand source : sources) {
            if (source.kind == Operand::Kind::Register &&
                own.groups.is_pending(own.rows[source.index].number)) {
                origin = own.rows[source.index];
            }
        }
    };
    const OperandList none;
    const OperandList& list = instruction.has_operand_list()
                                  ? core.image().kernel.operand_lists[instruction.target]
                                  : none;
    look_at(instruction.sources);
    look_at(list.sources);
    const bool moves = instruction.traits().family == OpcodeTraits::Family::Movement;
    if (origin.number != 0 && !moves && !instruction.spills) {
        fail_in(core.image(), core.sender_of(slot, lowest_bit(lanes)),
                "it reads a sum that the wgmma at " + place_of(core.image(), origin.pc) +
                    " may still be writing: no wgmma.wait_group has covered that yet");
    }
    for (const std::span<const Operand> results :
         {std::span<const Operand>(instruction.destinations), std::span(list.destinations)}) {
        for (const Operand result : results) {
            if (result.kind == Operand::Kind::Register) {
                std::fill_n(&own.rows[result.index], result.rows, origin);
            }
        }
    }
    return own.groups.has_pending();
}

}  // namespace warpscope
