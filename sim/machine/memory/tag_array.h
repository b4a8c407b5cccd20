// The tags of a set-associative, sectored cache, and their order of use. Caches hold no data.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "support/bits.h"
#include "support/byte_vector.h"
#include "support/divisor.h"
#include "support/prefetch.h"
#include "support/types.h"

namespace warpscope {

/// A set has at most 64 ways. They are searched and aged sixteen at a time.
class TagArray {
    struct Group;

public:
    struct Way {
        Line line = ~Line{0};
        SectorMask valid = 0;
        SectorMask dirty = 0;
        std::uint8_t owner = 0;  ///< In an L1, the slot of the warp that brought it in.
        std::uint8_t place = 0;  ///< In its set.

        bool is_vacant() const { return line == ~Line{0}; }
    };

    /// Where a set lies, so that a caller with several things to do there finds it once.
    struct Set {
        Group* groups;
        Way* ways;
    };

    /// Empties the cache and gives it this shape.
    void reset(std::uint32_t sets, std::uint32_t ways);

    /// Higher bits are folded into the index, as GPUs do, so that strides spread over the sets.
    std::uint32_t set_number(Line line) const {
        const Line above = line >> fold_;
        const Line folded = line ^ above ^ (above >> fold_);
        return set_mask_ != 0 ? folded & set_mask_ : folded % sets_;
    }
    Set set_of(Line line) {
        const std::size_t number = set_number(line);
        warpscope::prefetch(&entries_[number * ways_]);  // So that the two misses overlap.
        return {&groups_[number * groups_per_set_], &entries_[number * ways_]};
    }

    void prefetch(Line line) const {
        if (kCanPrefetch && !groups_.empty()) {
            const std::size_t number = set_number(line);
            warpscope::prefetch(&groups_[number * groups_per_set_]);
            warpscope::prefetch(&entries_[number * ways_]);
            warpscope::prefetch(&entries_[number * ways_ + ways_ / 2]);
            warpscope::prefetch(&entries_[number * ways_ + ways_ - 1]);
        }
    }

    /// Leaves the order of use alone.
    Way* find(Line line) { return find(set_of(line), line); }
    Way* find(Set set, Line line) const {
        for (const unsigned place : SetBits(places_with(set, &Group::hints, hint_of(line)))) {
            if (set.ways[place].line == line) {
                return &set.ways[place];
            }
        }
        return nullptr;
    }

    /// Makes the way the most recently used of its set.
    Way& touch(Way& way) { return touch(set_of(way.line), way); }
    Way& touch(Set set, Way& way) const {
        make_youngest(set, age_of(set.groups, way.place));
        return way;
    }

    /// Finds or makes the line's way and touches it. `evicted` gets the way that made room.
    Way& allocate(Line line, Way& evicted) {
        const Set set = set_of(line);
        if (Way* const way = find(set, line)) {
            return touch(set, *way);
        }
        const auto oldest = static_cast<std::int8_t>(ways_ - 1);
        const unsigned place = lowest_bit(places_with(set, &Group::ages, oldest));
        make_youngest(set, oldest);
        evicted = set.ways[place];
        return assign(set, place, line);
    }

    /// The places of the ways of the line's set, the most recently used first and the vacant last.
    std::array<std::uint8_t, 64> places_by_use(Line line);
    Way& way_at(Line line, unsigned place) { return set_of(line).ways[place]; }
    /// Gives the way to an absent line of the same set, and touches it.
    Way& replace(Way& way, Line line) { return touch(assign(set_of(line), way.place, line)); }

    /// Leaves the way vacant, and the next to be taken.
    void invalidate(Way& way);

    std::uint32_t ways() const { return ways_; }
    std::uint32_t capacity() const { return static_cast<std::uint32_t>(entries_.size()); }
    /// Set by set, each with its most recently used first.
    std::vector<Way> lines() const;
    std::size_t footprint() const {
        return entries_.size() * sizeof(Way) + groups_.size() * sizeof(Group);
    }

    void archive(auto& keep) {
        keep(entries_, groups_, set_mask_, ways_, groups_per_set_, fold_, sets_);
    }

private:
    /// A byte for each of sixteen ways. Those that only fill the last group are older than any.
    struct alignas(32) Group {
        ByteVector hints = {};  ///< From the line's hash; 0 if it is vacant.
        ByteVector ages = {};   ///< 0 for the most recently used.
    };

    static std::int8_t hint_of(Line line) {
        return hint_from(static_cast<std::uint8_t>((line * 0x9e3779b1U) >> 24));
    }
    static std::int8_t age_of(const Group* groups, unsigned place) {
        return groups[place / kVectorBytes].ages[place % kVectorBytes];
    }
    static Way& assign(Set set, unsigned place, Line line) {
        set.groups[place / kVectorBytes].hints[place % kVectorBytes] = hint_of(line);
        return set.ways[place] = {.line = line, .place = static_cast<std::uint8_t>(place)};
    }

    /// Nearly every cache has one group to a set, and so is spared the loop.
    template <class Visit>
    void for_each_group(Visit visit) const {
        const unsigned groups = groups_per_set_;
        visit(0U);
        if (groups > 1) [[unlikely]] {
#pragma GCC unroll 1
            for (unsigned group = 1; group < groups; ++group) {
                visit(group);
            }
        }
    }

    /// A bit for each way whose byte of `field` is `value`.
    std::uint64_t places_with(Set set, ByteVector Group::*field, std::int8_t value) const {
        std::uint64_t places = 0;
        for_each_group([&](unsigned group) {
            places |= std::uint64_t{bytes_equal_to(set.groups[group].*field, value)}
                      << (group * kVectorBytes);
        });
        return places;
    }

    /// The way of that age gets age 0, and those that were younger grow one older.
    void make_youngest(Set set, std::int8_t age) const {
        for_each_group([&](unsigned group) {
            ByteVector& ages = set.groups[group].ages;
            ages = (ages - (ages < age)) & (ages != age);
        });
    }

    std::vector<Way> entries_;
    std::vector<Group> groups_;
    std::uint32_t set_mask_ = 0;  ///< 0 unless the sets are a power of two.
    std::uint32_t ways_ = 0;
    unsigned groups_per_set_ = 0;
    unsigned fold_ = 0;
    Divisor sets_;
};

}  // namespace warpscope
