// Miss status holding registers: the lines that a cache awaits, and who waits for each.
#pragma once

#include "reports/memory.h"
#include "support/line_map.h"
#include "support/pool.h"

namespace warpscope {

/// A waiter is named by a number that means something to the cache.
class MshrTable {
    struct Waiter {
        std::uint32_t name = 0;
        std::uint32_t next = 0;
        SectorMask needed = 0;
    };

public:
    /// It holds its first waiter, which is mostly the only one.
    struct Entry {
        SectorMask pending = 0;
        SectorMask first_needs = 0;
        std::uint16_t waiters = 0;
        std::uint32_t first = 0;
        std::uint32_t last = 0;  ///< Of the later waiters, which form a ring.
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
                      std::uint32_t waiter) {
        if (entry == nullptr) {
            return entries_.handle_of(entries_.insert(line, {fetched, needed, 1, waiter}));
        }
        entry->pending |= fetched;
        append(*entry, waiter, needed);
        return entries_.handle_of(*entry);
    }

    /// For a line with no entry, whose sectors no one waits for yet.
    void add_unawaited(Line line, SectorMask fetched) { entries_.insert(line, {fetched}); }

    /// Calls `serve`, oldest first, for each waiter that `sectors` completes.
    template <class Serve>
    void fill(Entry& entry, SectorMask sectors, Serve serve) {
        if (entry.waiters == 1 && entry.pending == sectors) {
            serve(entry.first);
            entries_.erase_found(entry);
            return;
        }
        Waiter waiter = {entry.first, 0, entry.first_needs};
        std::uint32_t next = entry.waiters > 1 ? later_[entry.last].next : 0;
        entry.pending &= static_cast<SectorMask>(~sectors);
        for (unsigned left = std::exchange(entry.waiters, 0); left != 0;) {
            if ((waiter.needed & ~sectors) == 0) {
                serve(waiter.name);
            } else {
                append(entry, waiter.name, static_cast<SectorMask>(waiter.needed & ~sectors));
            }
            if (--left != 0) {
                waiter = later_[next];
                later_.remove(std::exchange(next, waiter.next));
            }
        }
        if (entry.pending == 0) {
            entries_.erase_found(entry);
        }
    }

    /// The line must have one.
    std::uint32_t first_waiter(Line line) const { return entries_.find(line)->first; }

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
        if (entry == nullptr || entry->waiters == 0) {
            return;
        }
        if ((entry->first_needs & sectors) != 0) {
            visit(entry->first);
        }
        for (std::uint32_t seen = 1, at = entry->last; seen < entry->waiters; ++seen) {
            at = later_[at].next;
            if ((later_[at].needed & sectors) != 0) {
                visit(later_[at].name);
            }
        }
    }

    std::size_t footprint() const { return entries_.footprint() + later_.footprint(); }

    void archive(auto& keep) { keep(entries_, later_); }

private:
    void append(Entry& entry, std::uint32_t name, SectorMask needed) {
        if (entry.waiters++ == 0) {
            entry.first = name;
            entry.first_needs = needed;
            return;
        }
        const std::uint32_t index = later_.add({name, 0, needed});
        Waiter& before = later_[entry.waiters == 2 ? index : entry.last];
        later_[index].next = before.next;
        before.next = entry.last = index;
    }

    LineMap<Entry> entries_;
    Pool<Waiter> later_;
    std::uint32_t lines_;
    std::uint32_t merges_;
};

}  // namespace warpscope
