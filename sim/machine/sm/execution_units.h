// An SM's execution units, as the issue stage sees them: each is free or taken.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "sm/issue_info.h"

namespace warpscope {

/// A resource's periods of being taken, with a running total. A ready warp's wait is split between
/// "unit busy" and "not selected" by subtracting two readings of that total.
class BusyPeriods {
public:
    bool busy_at(Cycle cycle) const { return cycle >= from_ && cycle < until_; }
    /// A period begins in the cycle after the issue that causes it.
    bool began_at(Cycle cycle) const { return cycle != 0 && cycle == began_; }
    Cycle until() const { return until_; }
    bool is_free(Cycle now) const { return until_ <= now && began_ <= now; }

    /// Busy cycles before `cycle`, which is no earlier than the cycle before the last period.
    Cycle total_before(Cycle cycle) const {
        return earlier_ + std::clamp(cycle, from_, until_) - from_;
    }

    void begin(Cycle from, Cycle until) {
        earlier_ += until_ - from_;
        from_ = began_ = from;
        until_ = until;
    }
    /// One of no length: the unit is taken only for the rest of the cycle before `from`.
    void begin_and_end(Cycle from) { began_ = from; }

    void end(Cycle until) { until_ = until; }

private:
    Cycle earlier_ = 0;
    Cycle from_ = 0;
    Cycle until_ = 0;
    Cycle began_ = 0;
};

/// They are numbered, since a unit may serve several schedulers, and two kinds of instruction.
class ExecutionUnits {
public:
    static constexpr unsigned kMost = kUnitCount * kMaxSchedulers;

    explicit ExecutionUnits(const GpuConfig& config) {
        for (unsigned kind = 0, first = 0; kind < kUnitCount; ++kind) {
            const auto unit = static_cast<Unit>(kind);
            const unsigned count = is_queued(unit) ? 1
                                                   : std::clamp(config_of(config, unit).count, 1U,
                                                                config.sm.schedulers);
            for (unsigned scheduler = 0; scheduler < config.sm.schedulers; ++scheduler) {
                const unsigned number = first + scheduler % count;
                numbers_[scheduler][kind] = static_cast<std::uint8_t>(number);
                shared_[number] = count < config.sm.schedulers;
            }
            first += count;
        }
        for (unsigned scheduler = 0; !config.sm.concurrent_integer && scheduler < kMaxSchedulers;
             ++scheduler) {
            numbers_[scheduler][static_cast<unsigned>(Unit::Integer)] =
                numbers_[scheduler][static_cast<unsigned>(Unit::Fp32)];
        }
    }

    unsigned number_of(unsigned scheduler, Unit unit) const {
        return numbers_[scheduler][static_cast<unsigned>(unit)];
    }
    BusyPeriods& operator[](unsigned number) { return units_[number]; }
    const BusyPeriods& operator[](unsigned number) const { return units_[number]; }
    BusyPeriods& of(unsigned scheduler, Unit unit) { return units_[number_of(scheduler, unit)]; }
    const BusyPeriods& of(unsigned scheduler, Unit unit) const {
        return units_[number_of(scheduler, unit)];
    }

    /// Between schedulers.
    bool is_shared(unsigned number) const { return shared_[number]; }

    /// A bit for each kind that the resident code has.
    unsigned in_use() const { return in_use_; }
    void set_in_use(unsigned kinds) { in_use_ = kinds; }

    void archive(auto& keep) { keep(in_use_, units_); }

private:
    std::array<bool, kMost> shared_ = {};
    std::array<std::array<std::uint8_t, std::bit_ceil(kUnitCount)>, kMaxSchedulers> numbers_ = {};
    unsigned in_use_ = 0;
    std::array<BusyPeriods, kMost> units_ = {};
};

}  // namespace warpscope
