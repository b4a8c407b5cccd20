// A run that can be moved through in either direction, by restoring snapshots and replaying.
#pragma once

#include <map>
#include <vector>

#include "gpu/gpu.h"

namespace warpscope {

/// What each warp slot of one SM did over a range of cycles.
struct Timeline {
    unsigned sm = 0;
    Cycle first_cycle = 0;
    Cycle cycles_per_column = 1;
    unsigned columns = 0;
    unsigned slots = 0;
    /// `cells[slot * columns + column]`: the commonest state in those cycles, or Vacant.
    std::vector<Stall> cells;
    /// Laid out like `cells`. With one cycle to a column, the PC issued or next to issue.
    std::vector<Pc> pcs;
};

class Playback {
public:
    static constexpr Bytes kDefaultBudget = Bytes{128} << 20;

    /// `start` has not run yet. Snapshots stay within `budget` bytes.
    explicit Playback(const Gpu& start, Bytes budget = kDefaultBudget);

    /// Runs a few milliseconds further ahead, leaving the cursor where it is.
    void explore();
    /// The furthest state reached. Once it has stopped running, it holds the run's result.
    const Gpu& frontier() const { return frontier_; }

    /// Moves the cursor to `cycle`, or to the run's end if that comes first.
    void seek(Cycle cycle);
    const Gpu& cursor() const { return cursor_; }

    /// Replays the range. Cycles past the run's end are vacant.
    Timeline timeline(unsigned sm, Cycle first_cycle, Cycle cycles_per_column, unsigned columns);

    /// What the snapshots hold now.
    Bytes snapshot_bytes() const;

private:
    struct Snapshot {
        Gpu gpu;
        Bytes bytes = 0;
    };

    Gpu restore(Cycle cycle) const;
    void remember(const Gpu& gpu);
    void forget_one();

    Bytes budget_;
    Gpu frontier_;
    Gpu cursor_;
    std::map<Cycle, Snapshot> snapshots_;
};

}  // namespace warpscope
