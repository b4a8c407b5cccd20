// For --check: the words of a block's shared memory that cp.async is still to fill. A copy counts
// as landed only once the thread that started it has waited for it, however long ago that was.
#pragma once

#include <algorithm>
#include <vector>

#include "functional/async_groups.h"
#include "support/types.h"

namespace warpscope {

class CopiesInFlight {
public:
    struct Copy {
        std::uint32_t thread = 0;
        std::uint32_t number = 0;  ///< Among its thread's, from 1.
        Pc pc = 0;
    };

    bool is_empty() const { return words_.empty(); }

    void start(std::uint32_t thread, Pc pc, std::uint32_t offset, unsigned bytes) {
        words_.resize(std::max<std::size_t>(words_.size(), (offset + bytes) / 4));
        std::fill_n(&words_[offset / 4], bytes / 4, Copy{thread, of(thread).start(), pc});
    }

    AsyncGroups& of(std::uint32_t thread) {
        threads_.resize(std::max<std::size_t>(threads_.size(), thread + 1));
        return threads_[thread];
    }

    /// Null if none of these bytes awaits a copy.
    const Copy* find(std::uint32_t offset, unsigned bytes) const {
        const std::size_t end = std::min<std::size_t>(words_.size(), (offset + bytes + 3) / 4);
        for (std::size_t word = offset / 4; word < end; ++word) {
            if (const Copy& copy = words_[word];
                copy.number != 0 && threads_[copy.thread].is_pending(copy.number)) {
                return &copy;
            }
        }
        return nullptr;
    }

    Bytes footprint() const {
        return words_.size() * sizeof(Copy) + threads_.size() * sizeof(AsyncGroups);
    }
    void archive(auto& keep) { keep(words_, threads_); }

private:
    std::vector<Copy> words_;  ///< The latest copy to each.
    std::vector<AsyncGroups> threads_;
};

}  // namespace warpscope
