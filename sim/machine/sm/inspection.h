// What can be read from an SM that is paused after `now` cycles.
#pragma once

#include <vector>

#include "reports/timeline.h"
#include "reports/warp.h"
#include "sm/datapath.h"
#include "sm/issue_stage.h"
#include "sm/reorder_buffer.h"

namespace warpscope {

/// It refers to the SM's parts, and must not be kept while they run.
class SmInspector {
public:
    SmInspector(const GpuConfig& config, const Datapath& datapath, const IssueStage& issue,
                const ReorderBuffer& reorder_buffer)
        : config_(config), datapath_(datapath), issue_(issue), reorder_buffer_(reorder_buffer) {}

    void list_cores(std::vector<const Core*>& cores) const;
    /// For each of those cores, its warps that have been ready since before `cycle`.
    void list_starved(Cycle cycle, std::vector<WarpMask>& warps) const;
    /// Adds the cycles of one launch's stalls that are still under way.
    void add_open_intervals(LaunchTag tag, Cycle now, Counters& counters) const;

    WarpState last_state(unsigned slot, Cycle now) const;
    WarpReport report(unsigned slot, Cycle now) const;
    std::vector<WarpEvent> last_events(Cycle now) const;
    InFlight in_flight(Cycle now) const;
    PipelineReport pipeline(Cycle now) const;
    /// When a register's value arrives; kNever if memory has yet to answer.
    Cycle written_at(unsigned slot, Operand place) const;

private:
    std::vector<BufferEntry> instruction_buffer(unsigned slot, Cycle now) const;
    void describe_issue(unsigned slot, Cycle now, PipelineReport::Scheduler& scheduler) const;
    PipelineReport::Fetch last_fetch(unsigned scheduler, Cycle now) const;
    std::vector<PipelineReport::Result> results(Cycle now) const;

    const GpuConfig& config_;
    const Datapath& datapath_;
    const IssueStage& issue_;
    const ReorderBuffer& reorder_buffer_;
};

}  // namespace warpscope
