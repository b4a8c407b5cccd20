// A run that can be moved through in either direction, by restoring snapshots and replaying.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "gpu/gpu.h"

namespace warpscope {

struct TimelineRange {
    unsigned sm = 0;
    Cycle first_cycle = 0;
    Cycle cycles_per_column = 1;
    unsigned columns = 0;

    Cycle end() const { return first_cycle + cycles_per_column * columns; }
    auto operator<=>(const TimelineRange&) const = default;
};

/// What each warp slot of one SM did over a range of cycles.
struct Timeline {
    TimelineRange range;
    /// `cells[slot * columns + column]`. A column of several cycles shows its middle one.
    std::vector<WarpState> cells;
};

class Playback {
public:
    static constexpr Bytes kDefaultBudget = Bytes{192} << 20;

    /// `start` has not run yet. Snapshots other than the first stay within `budget` bytes.
    explicit Playback(const Gpu& start, Bytes budget = kDefaultBudget);

    /// Runs a few milliseconds further ahead, leaving the cursor where it is.
    void explore();
    /// The furthest state reached. Once it has stopped running, it holds the run's result.
    const Gpu& frontier() const { return frontier_; }

    /// Moves the cursor to `cycle`, or to the run's end or fault if that comes first.
    void seek(Cycle cycle);
    const Gpu& cursor() const { return cursor_; }

    /// Replays the range. Cycles past the run's end are vacant.
    Timeline timeline(const TimelineRange& range);

    Bytes snapshot_bytes() const;

private:
    struct Snapshot {
        Gpu gpu;
        Bytes bytes = 0;  ///< Beyond what it shares with the one before.
    };
    using Snapshots = std::map<Cycle, Snapshot>;

    /// Explores as far as `cycle`, and returns it or the run's end.
    Cycle reach(Cycle cycle);
    /// Puts `gpu` on the latest state known at or before `cycle`, which may be its own.
    void rewind(Gpu& gpu, Cycle cycle) const;
    void remember(const Gpu& gpu);
    void measure(Snapshots::iterator snapshot);
    void forget_one();

    Bytes budget_;
    Gpu frontier_;
    Gpu cursor_;
    Gpu scout_;  ///< Where the last timeline ended, since the next often starts there.
    Cycle focus_ = 0;
    Snapshots snapshots_;
};

}  // namespace warpscope
