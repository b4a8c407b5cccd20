// For --check: the parts of a block's shared memory that a bulk copy is filling, or that a bulk
// copy or a wgmma is reading. Each is in use until a thread has waited for it, however long ago it
// began.
#pragma once

#include <algorithm>
#include <vector>

#include "functional/mailbox.h"
#include "isa/shared_tiles.h"

namespace warpscope {

class TilesInUse {
public:
    struct Use {
        /// A fill goes through the first three: the last is when its mbarrier's phase is complete.
        enum class Stage : std::uint8_t { Filling, Landed, Signalled, Multiplying, Storing };

        Stage stage = Stage::Filling;
        Sender by;
        std::uint32_t number = 0;  ///< Among its core's copies, or else in its thread's groups.
        std::uint32_t mbarrier = 0;
        std::vector<std::uint32_t> chunks;  ///< Their offsets.

        bool fills() const { return stage != Stage::Multiplying && stage != Stage::Storing; }
        void archive(auto& keep) { keep(stage, by, number, mbarrier, chunks); }
    };

    bool is_empty() const { return uses_.empty(); }
    std::vector<Use>& uses() { return uses_; }

    void begin(Use use) {
        for (const std::uint32_t offset : use.chunks) {
            chunks_.resize(std::max<std::size_t>(chunks_.size(), offset / kChunkBytes + 1));
            ++chunks_[offset / kChunkBytes][use.fills()];
        }
        uses_.push_back(std::move(use));
    }

    void end_if(auto has_ended) {
        std::erase_if(uses_, [&](const Use& use) {
            if (!has_ended(use)) {
                return false;
            }
            for (const std::uint32_t offset : use.chunks) {
                --chunks_[offset / kChunkBytes][use.fills()];
            }
            return true;
        });
    }

    /// What an access to this byte would clash with, or null.
    const Use* find(std::uint32_t offset, bool writes) const {
        const std::size_t chunk = offset / kChunkBytes;
        if (chunk >= chunks_.size() || chunks_[chunk][1] + (writes ? chunks_[chunk][0] : 0) == 0) {
            return nullptr;
        }
        return &*std::ranges::find_if(uses_, [&](const Use& use) {
            return (writes || use.fills()) &&
                   std::ranges::count(use.chunks, chunk * kChunkBytes) != 0;
        });
    }

    Bytes footprint() const { return Bytes{2} * chunks_.size() * sizeof chunks_[0]; }
    void archive(auto& keep) { keep(uses_, chunks_); }

private:
    std::vector<Use> uses_;
    std::vector<std::array<std::uint32_t, 2>>
        chunks_;  ///< How many read each, and how many fill it.
};

}  // namespace warpscope
