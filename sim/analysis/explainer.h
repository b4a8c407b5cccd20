// Measures a run's suspected causes, and what better hardware would do, by running launches again.
#pragma once

#include <deque>

#include "analysis/findings.h"
#include "analysis/rerun.h"
#include "gpu/worker_pool.h"

namespace warpscope {

/// What it runs depends on the run alone, and not on the clock or the threads.
class Explainer {
public:
    /// The run has finished, and kept its launches and its log. Both arguments must outlive this.
    Explainer(const Gpu& gpu, const Experiment* experiment, unsigned threads = 1);

    bool is_done() const { return waiting_.empty(); }
    /// Works for about that long. Returns a line for each answer that has come.
    std::vector<std::string> advance(double seconds);
    /// What has not been measured is estimated.
    Explanation explanation() const;

private:
    /// One launch's part in an answer.
    struct Part {
        std::optional<LaunchOutline> launch;  ///< None for the whole run.
        double cycles = 0;                    ///< Of the launches that it stands for.
        Rerun* changed = nullptr;
        Rerun* unchanged = nullptr;  ///< Only if the launch did not run alone.
    };

    struct Question {
        Cause* cause = nullptr;
        HardwareGain* hardware = nullptr;
        double estimate = 1;
        std::vector<Part> parts = {};
    };

    /// The snapshots of a kernel, which stand for all its cycles between them.
    std::vector<std::pair<LaunchSnapshots::Kept, double>> samples_of(const Kernel& kernel) const;
    Part part_for(const LaunchSnapshots::Kept& kept, double cycles, const GpuConfig& config,
                  const WhatIf& what_if);
    Question ask_of(Cause& cause);
    Question ask_of_hardware(std::size_t upgrade);
    void choose(std::vector<Question> questions);
    /// Returns the answer in words.
    std::string answer(const Question& question);

    const Gpu& gpu_;
    const Experiment* experiment_;
    Suspects suspects_;
    std::vector<HardwareGain> hardware_;
    std::map<std::uint32_t, Savings> by_launch_;
    std::deque<Rerun> reruns_;
    std::map<std::uint32_t, Rerun*> unchanged_;  ///< By the launch's index.
    std::vector<Question> waiting_;
    WorkerPool pool_;
};

}  // namespace warpscope
