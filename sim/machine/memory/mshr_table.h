// Miss status holding registers: the lines that a cache awaits, and who waits for each.
#pragma once

#include <array>
#include <vector>

#include "reports/memory.h"
#include "support/host_vectors.h"
#include "support/line_map.h"
#include "support/pool.h"

namespace warpscope {

/// A waiter is named by a number of 28 bits that means something to the cache.
class MshrTable {
    static constexpr unsigned kInPlace = 5;

    /// Its name, and below that the sectors that it still needs.
    using Waiter = std::uint32_t;

public:
    /// It holds its first few waiters, which are mostly all of them.
    struct Entry {
        SectorMask pending = 0;
        bool has_spilled = false;
        std::uint16_t waiters = 0;
        std::array<Waiter, kInPlace> first = {};
        std::uint32_t spilled = 0;  ///< The list of the others.
    };

    MshrTable(std::uint32_t lines, std::uint32_t merges) : lines_(lines), merges_(merges) {}

    /// The pointer holds until the table next changes.
    Entry* find(Line line) { return entries_.find(line); }
    Entry* find(Line line, std::uint32_t handle) { return entries_.find(line, handle); }
    void prefetch(Line line) const { entries_.prefetch(line); }
    void prefetch(Line line, std::uint32_t handle) const { entries_.prefetch(line, handle); }

    std::uint32_t size() const { return entries_.size(); }
    bool has_room(const Entry* entry) const {
        return entry == nullptr ? entries_.size() < lines_ : entry->waiters < merges_;
    }

    /// `entry` is what `find` gave. The waiter needs `needed`, and `fetched` is now on its way.
    /// Returns a handle that spares `find` its search.
    std::uint32_t add(Entry* entry, Line line, SectorMask needed, SectorMask fetched,
                      std::uint32_t name) {
        const Waiter waiter = name << kSectorsPerLine | needed;
        if (entry == nullptr) {
            return entries_.handle_of(entries_.insert(line, {fetched, false, 1, {waiter}}));
        }
        entry->pending |= fetched;
        if (entry->waiters < kInPlace) {
            entry->first[entry->waiters++] = waiter;
        } else {
            spill(*entry, waiter);
        }
        return entries_.handle_of(*entry);
    }

    /// For a line with no entry, whose sectors no one waits for yet.
    void add_unawaited(Line line, SectorMask fetched) { entries_.insert(line, {fetched}); }

    /// Calls `serve`, oldest first, for each waiter that `sectors` completes.
    template <class Serve>
    WARPSCOPE_INLINE void fill(Entry& entry, SectorMask sectors, Serve serve) {
        const unsigned waiters = entry.waiters;
        entry.pending &= static_cast<SectorMask>(~sectors);
        if (entry.pending == 0) {
#pragma GCC unroll 1
            for (unsigned i = 0; i < waiters; ++i) {
                serve(name_of(waiter_at(*this, entry, i)));
            }
            if (entry.has_spilled) {
                spilled_.remove(entry.spilled);
            }
            entries_.erase_found(entry);
            return;
        }
        unsigned kept = 0;
#pragma GCC unroll 1
        for (unsigned i = 0; i < waiters; ++i) {
            const Waiter waiter = waiter_at(*this, entry, i) & ~Waiter{sectors};
            if ((waiter & kAllSectors) == 0) {
                serve(name_of(waiter));
            } else {
                waiter_at(*this, entry, kept++) = waiter;
            }
        }
        entry.waiters = static_cast<std::uint16_t>(kept);
    }

    /// The line must have one.
    std::uint32_t first_waiter(Line line) const {
        return name_of(entries_.find(line)->first[0]);
    }

    /// By line.
    std::vector<MshrReport> report() const {
        std::vector<MshrReport> reports;
        entries_.for_each([&](Line line, const Entry& entry) {
            reports.push_back({line, entry.pending, entry.waiters});
        });
        std::ranges::sort(reports, {}, &MshrReport::line);
        return reports;
    }

    /// Those that need any of `sectors`, oldest first.
    template <class Visit>
    void for_each_waiter(Line line, SectorMask sectors, Visit visit) const {
        const Entry* entry = entries_.find(line);
        for (unsigned i = 0; entry != nullptr && i < entry->waiters; ++i) {
            if (const Waiter waiter = waiter_at(*this, *entry, i); (waiter & sectors) != 0) {
                visit(name_of(waiter));
            }
        }
    }

    std::size_t footprint() const {
        return entries_.footprint() + spilled_.footprint();
    }

    void archive(auto& keep) {
        keep(entries_, spilled_);
    }

private:
    static std::uint32_t name_of(Waiter waiter) {
        return waiter >> kSectorsPerLine;
    }
    template <class Table, class OwnEntry>
    static auto waiter_at(Table& table, OwnEntry& entry, unsigned index)
        -> decltype(entry.first[0]) {
        return index < kInPlace ? entry.first[index]
                                : table.spilled_[entry.spilled][index - kInPlace];
    }

    [[gnu::noinline]] void spill(Entry& entry, Waiter waiter) {
        if (!std::exchange(entry.has_spilled, true)) {
            entry.spilled = spilled_.add({});
        }
        std::vector<Waiter>& others = spilled_[entry.spilled];
        others.resize(entry.waiters++ - kInPlace);
        others.push_back(waiter);
    }

    LineMap<Entry> entries_;
    Pool<std::vector<Waiter>> spilled_;
    std::uint32_t lines_;
    std::uint32_t merges_;
};

}  // namespace warpscope
