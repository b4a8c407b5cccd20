// An SM's execution units, as the issue stage sees them: each is free or taken.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "sm/issue_info.h"

namespace warpscope {

inline constexpr unsigned kMaxSchedulers = 8;

/// A resource's periods of being taken, with a running total. A ready warp's wait is split between
/// "unit busy" and "not selected" by subtracting two readings of that total.
class BusyPeriods {
public:
    bool busy_at(Cycle cycle) const { return cycle >= from_ && cycle < until_; }
    Cycle until() const { return until_; }

    /// Busy cycles before `cycle`, which is no earlier than the cycle before the last period.
    Cycle total_before(Cycle cycle) const {
        return earlier_ + std::clamp(cycle, from_, until_) - from_;
    }

    void begin(Cycle from, Cycle until) {
        earlier_ += until_ - from_;
        from_ = from;
        until_ = until;
    }

    void end(Cycle until) { until_ = until; }

private:
    Cycle earlier_ = 0;
    Cycle from_ = 0;
    Cycle until_ = 0;
};

class ExecutionUnits {
public:
    explicit ExecutionUnits(const GpuConfig& config) {
        for (unsigned unit = 0; unit < kUnitCount; ++unit) {
            const bool load_store = static_cast<Unit>(unit) == Unit::LoadStore;
            const UnitConfig kind =
                load_store ? UnitConfig{.count = 1} : config_of(config, static_cast<Unit>(unit));
            // A result cannot be complete before the warp's last lanes have entered the unit.
            const std::uint32_t passes = kWarpSize / config.sm.simd_width;
            kinds_[unit] = {std::max(kind.latency_cycles, passes),
                            std::max(kind.interval_cycles, passes),
                            kind.count < config.sm.schedulers};
            for (unsigned scheduler = 0; scheduler < config.sm.schedulers; ++scheduler) {
                index_[scheduler][unit] =
                    static_cast<std::uint8_t>(units_.size() + scheduler % kind.count);
            }
            units_.resize(units_.size() + kind.count);
        }
    }

    BusyPeriods& of(unsigned scheduler, Unit unit) {
        return units_[index_[scheduler][static_cast<unsigned>(unit)]];
    }
    const BusyPeriods& of(unsigned scheduler, Unit unit) const {
        return units_[index_[scheduler][static_cast<unsigned>(unit)]];
    }

    Cycle latency(Unit unit) const { return kind(unit).latency; }
    bool is_shared(Unit unit) const { return kind(unit).shared; }

    void occupy(unsigned scheduler, Unit unit, Cycle now) {
        of(scheduler, unit).begin(now + 1, now + kind(unit).interval);
    }

private:
    struct Kind {
        std::uint32_t latency = 0;
        std::uint32_t interval = 0;
        bool shared = false;  ///< Between schedulers.
    };

    const Kind& kind(Unit unit) const { return kinds_[static_cast<unsigned>(unit)]; }

    std::array<Kind, kUnitCount> kinds_ = {};
    std::array<std::array<std::uint8_t, kUnitCount>, kMaxSchedulers> index_ = {};
    std::vector<BusyPeriods> units_;
};

}  // namespace warpscope
