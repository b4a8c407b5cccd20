// The tags of a set-associative, sectored cache with LRU replacement. Caches hold no data.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "base/types.h"

namespace warpscope {

class TagArray {
public:
    struct Way {
        Line line = ~Line{0};
        SectorMask valid = 0;
        SectorMask dirty = 0;
        std::uint8_t owner = 0;  ///< In an L1, the slot of the warp that brought it in.

        bool is_vacant() const { return line == ~Line{0}; }
    };

    /// Empties the cache and gives it this shape.
    void reset(std::uint32_t sets, std::uint32_t ways) {
        sets_ = sets;
        ways_ = ways;
        fold_ = 32U - static_cast<unsigned>(std::countl_zero(std::max(sets - 1, 1U)));
        entries_.assign(std::size_t{sets} * ways, {});
    }

    /// Leaves the order of use alone.
    Way* find(Line line) {
        Way* const first = set_of(line);
        for (Way* way = first; way != first + ways_; ++way) {
            if (way->line == line) {
                return way;
            }
        }
        return nullptr;
    }

    /// Makes the way the most recently used of its set, and returns its new place.
    Way& touch(Way& way) { return move_to_front(set_of(way.line), &way); }

    /// Finds or makes the line's way and touches it. `evicted` gets the way that made room.
    Way& allocate(Line line, Way& evicted) {
        Way* const first = set_of(line);
        Way* way = first;
        while (way != first + ways_ - 1 && way->line != line) {
            ++way;
        }
        if (way->line != line) {
            evicted = *way;
            *way = {line};
        }
        return move_to_front(first, way);
    }

    void invalidate(Way& way) {
        Way* const last = set_of(way.line) + ways_ - 1;
        std::copy(&way + 1, last + 1, &way);
        *last = {};
    }

    std::uint32_t ways() const { return ways_; }
    const std::vector<Way>& lines() const { return entries_; }
    std::size_t footprint() const { return entries_.size() * sizeof(Way); }

    void archive(auto& keep) { keep(entries_, sets_, ways_, fold_); }

private:
    /// Higher bits are folded into the index, as GPUs do, so that strides spread over the sets.
    Way* set_of(Line line) {
        const Line above = line >> fold_;
        const Line folded = line ^ above ^ (above >> fold_);
        const Line set = std::has_single_bit(sets_) ? folded & (sets_ - 1) : folded % sets_;
        return &entries_[std::size_t{set} * ways_];
    }

    static Way& move_to_front(Way* first, Way* way) {
        Way carried = *way;
        for (Way* place = first; place <= way; ++place) {
            std::swap(carried, *place);
        }
        return *first;
    }

    std::vector<Way> entries_;  ///< Each set lies in order of use, the latest first.
    std::uint32_t sets_ = 0;
    std::uint32_t ways_ = 0;
    unsigned fold_ = 0;
};

}  // namespace warpscope
