// What is on its way to or from a core's blocks: the effects of bulk copies, and all that the
// blocks of a cluster do to each other. That passes between cores only when they commit.
#pragma once

#include <vector>

#include "functional/coalescer.h"

namespace warpscope {

/// Blocks are named by their place in the order of starting, in which a cluster's are together.
struct Sender {
    std::uint64_t block = 0;
    std::uint32_t thread = 0;
    Pc pc = 0;
};

/// An operation on an mbarrier. With no mode, it says that the sender's block has reached the
/// cluster's barrier `value` times.
struct Signal {
    Sender from;
    std::uint64_t to = 0;
    Mode mode = Mode::None;
    std::uint32_t offset = 0;
    std::uint32_t value = 0;
    std::uint32_t copy = 0;  ///< The bulk copy that it ends, or 0.
    Cycle due = 0;
};

/// What a bulk copy brings to one block's shared memory.
struct Tile {
    Signal landing;
    std::uint32_t offset = 0;
    std::vector<std::byte> bytes;

    void archive(auto& keep) { keep(landing, offset, bytes); }
};

/// A load, store or atomic on another block's shared memory.
struct RemoteAccess {
    Row offsets;
    std::array<Row, 8> sources;
    Instruction instruction;  ///< Its sources refer to the rows above.
    Sender from;
    std::uint64_t to;
    unsigned slot;
    LaneMask lanes;
};

/// Up to 16 bytes of a bulk reduction to global memory.
struct Reduction {
    Address address;
    Mode mode;
    Type type;
    std::uint32_t count;
    std::array<std::byte, 16> bytes;
};

/// A try_wait whose result is held back until its phase is complete, or its time is up.
struct Sleep {
    unsigned slot = 0;
    Pc pc = 0;
    LaneMask lanes = 0;
    std::uint32_t offset = 0;
    Cycle until = 0;
};

/// Up to 16 bytes of a bulk copy, with their places in global and in shared memory.
struct BulkPiece {
    Address address;
    std::uint32_t offset;
    std::uint32_t bytes;
};

/// What a bulk copy gives the timing model to do.
struct BulkTraffic {
    std::uint32_t copy = 0;
    std::uint32_t bytes = 0;
    std::vector<LineAccess> lines = {};
};

struct Mailbox {
    std::vector<Signal> held;  ///< Until their copies have landed.
    std::vector<Signal> inbox;
    std::vector<Sleep> sleeps;
    std::vector<Reduction> reductions;
    // These three wait for the commit.
    std::vector<RemoteAccess> accesses;
    std::vector<Tile> tiles;
    std::vector<Signal> outbox;

    bool has_outgoing() const { return !accesses.empty() || !tiles.empty() || !outbox.empty(); }
    /// Whether anything is still to happen that no warp need run for.
    bool has_pending() const { return has_outgoing() || !held.empty() || !inbox.empty(); }

    Bytes footprint() const {
        Bytes bytes = (held.size() + inbox.size() + outbox.size()) * sizeof(Signal) +
                      accesses.size() * sizeof(RemoteAccess) +
                      reductions.size() * sizeof(Reduction);
        for (const Tile& tile : tiles) {
            bytes += tile.bytes.size();
        }
        return bytes;
    }
    void archive(auto& keep) { keep(held, inbox, sleeps, reductions, accesses, tiles, outbox); }
};

}  // namespace warpscope
