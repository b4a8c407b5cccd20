// The results of the launches that have begun, in that order. A finished one takes a few dozen
// bytes if it is like its kernel's others.
#pragma once

#include "gpu/packed_list.h"
#include "gpu/run_types.h"

namespace warpscope {

class LaunchHistory {
public:
    std::size_t size() const { return results_.size(); }
    LaunchResult operator[](std::size_t index) const;
    /// Far quicker than the whole result.
    LaunchOutline outline(std::size_t index) const;

    void begin(LaunchResult launch);
    /// One that has not been closed. It is counted only once it has finished.
    LaunchResult& running(std::size_t index) { return results_.open(index); }
    /// Its result is final.
    void close(std::size_t index);

    /// Of the launches that are closed.
    Count finished_blocks() const { return finished_blocks_; }
    void note_estimate() { has_estimate_ = true; }
    bool has_estimate() const { return has_estimate_; }

private:
    PackedList<LaunchResult> results_;
    std::map<const Kernel*, std::shared_ptr<const Program>> programs_;
    Count finished_blocks_ = 0;
    bool has_estimate_ = false;
};

}  // namespace warpscope
