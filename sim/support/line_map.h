// A hash table keyed by cache line. It is two flat arrays, so it copies fast and allocates rarely.
#pragma once

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "support/bits.h"
#include "support/byte_vector.h"
#include "support/prefetch.h"
#include "support/types.h"

namespace warpscope {

/// A line's hash names a bucket, whose cells are searched at once. A full bucket passes lines on to
/// the next, and counts them, so that a search knows when to stop.
template <class T>
class LineMap {
public:
    bool empty() const { return size_ == 0; }
    std::uint32_t size() const { return size_; }
    std::size_t footprint() const {
        return cells_.size() * sizeof(Cell) + buckets_.size() * sizeof(Bucket);
    }

    /// The pointer holds until the next insertion.
    const T* find(Line line) const {
        if (size_ == 0) {
            return nullptr;
        }
        std::uint32_t at = home(line);
        do {
            for (const unsigned place : SetBits(buckets_[at].places_of(hint(line)))) {
                if (const Cell& cell = cells_[first_cell(at) + place]; cell.line == line) {
                    return &cell.value;
                }
            }
        } while (buckets_[at].has_passed_on() && (at = next(at)) != home(line));
        return nullptr;
    }
    T* find(Line line) { return const_cast<T*>(std::as_const(*this).find(line)); }

    /// Names the cell of a value that `find` or `insert` gave.
    std::uint32_t handle_of(const T& value) const {
        return static_cast<std::uint32_t>(reinterpret_cast<const Cell*>(&value) - cells_.data());
    }
    /// As `find`, but with no search if the handle is still good. Any number will do.
    T* find(Line line, std::uint32_t handle) {
        if (handle < 2 * most_ && cells_[handle].line == line) [[likely]] {
            return &cells_[handle].value;
        }
        return find(line);
    }

    void prefetch(Line line) const {
        if (size_ != 0) {
            warpscope::prefetch(&buckets_[home(line)]);
            warpscope::prefetch(&cells_[first_cell(home(line))], kPlaces / 2);
        }
    }

    void prefetch(Line line, std::uint32_t handle) const {
        if (handle < 2 * most_) {
            warpscope::prefetch(&buckets_[home(line)]);
            warpscope::prefetch(&cells_[handle]);
        }
    }

    /// In no useful order.
    template <class Visit>
    void for_each(Visit visit) const {
        for_each_cell([&](std::size_t cell) { visit(cells_[cell].line, cells_[cell].value); });
    }

    /// `line` must be absent.
    T& insert(Line line, const T& value) {
        if (size_++ == most_) {
            grow();
        }
        return take_cell(line) = value;
    }

    /// `line` must be present.
    void erase(Line line) { erase_found(*find(line)); }
    /// `value` is what `find` gave.
    void erase_found(const T& value) {
        const std::uint32_t index = handle_of(value);
        const Line line = std::exchange(cells_[index].line, kVacant);
        for (std::uint32_t at = home(line); at != index / kVectorBytes; at = next(at)) {
            buckets_[at].count_passed(-1);
        }
        buckets_[index / kVectorBytes].hints[index % kVectorBytes] = 0;
        --size_;
    }

    void clear() {
        for_each_cell([this](std::size_t cell) { cells_[cell].line = kVacant; });
        std::ranges::fill(buckets_, Bucket{});
        size_ = 0;
    }

    void archive(auto& keep) { keep(buckets_, cells_, size_, most_, shift_); }

private:
    static constexpr Line kVacant = ~Line{0};
    static constexpr unsigned kPlaces = kVectorBytes - 1;
    static constexpr unsigned kAllPlaces = (1U << kPlaces) - 1;

    /// So that a small one never lies across two of the host's lines.
    static constexpr std::size_t kCellAlignment =
        sizeof(T) + sizeof(Line) == 32 ? 32 : std::max(alignof(T), alignof(Line));

    struct alignas(kCellAlignment) Cell {
        T value = {};  ///< First, so that its address is the cell's.
        Line line = kVacant;
    };

    struct Bucket {
        /// One for each cell, and then the count. That sticks at its greatest.
        ByteVector hints = {};

        unsigned places_of(std::int8_t hint) const {
            return bytes_equal_to(hints, hint) & kAllPlaces;
        }
        bool has_passed_on() const { return hints[kPlaces] != 0; }
        void count_passed(int change) {
            const auto passed = static_cast<std::uint8_t>(hints[kPlaces]);
            hints[kPlaces] =
                static_cast<std::int8_t>(passed == UINT8_MAX ? passed : passed + change);
        }
    };

    static std::size_t first_cell(std::size_t bucket) { return bucket * kVectorBytes; }
    static std::uint64_t hash(Line line) { return line * std::uint64_t{0x9e3779b97f4a7c15}; }
    static std::int8_t hint(Line line) {
        return hint_from(static_cast<std::uint8_t>(hash(line) >> 32));
    }
    std::uint32_t home(Line line) const { return static_cast<std::uint32_t>(hash(line) >> shift_); }
    std::uint32_t next(std::uint32_t at) const { return at + 1 == buckets_.size() ? 0 : at + 1; }

    template <class Visit>
    void for_each_cell(Visit visit) const {
        for (std::size_t at = 0; at < buckets_.size(); ++at) {
            for (const unsigned place : SetBits(kAllPlaces & ~buckets_[at].places_of(0))) {
                visit(first_cell(at) + place);
            }
        }
    }

    T& take_cell(Line line) {
        std::uint32_t at = home(line);
        for (; buckets_[at].places_of(0) == 0; at = next(at)) {
            buckets_[at].count_passed(1);
        }
        const unsigned place = lowest_bit(buckets_[at].places_of(0));
        Cell& cell = cells_[first_cell(at) + place];
        buckets_[at].hints[place] = hint(line);
        cell.line = line;
        return cell.value;
    }

    [[gnu::noinline]] void grow() {
        LineMap old;
        old.buckets_.swap(buckets_);
        old.cells_.swap(cells_);
        const std::size_t buckets = std::max<std::size_t>(2, 2 * old.buckets_.size());
        buckets_.resize(buckets);
        cells_.resize(buckets * kVectorBytes);
        most_ = static_cast<std::uint32_t>(buckets * kVectorBytes / 2);
        shift_ = 64U - static_cast<unsigned>(std::countr_zero(buckets));
        old.for_each([this](Line line, const T& value) { take_cell(line) = value; });
    }

    std::vector<Bucket> buckets_;
    std::vector<Cell> cells_;
    std::uint32_t size_ = 0;
    std::uint32_t most_ = 0;  ///< Before it grows: half the cells.
    unsigned shift_ = 0;
};

}  // namespace warpscope
