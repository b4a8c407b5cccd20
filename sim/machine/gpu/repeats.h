// Remembers how launches went when they were timed, so that a repeat need not be.
#pragma once

#include <map>

#include "gpu/run_types.h"
#include "gpu/steering_inputs.h"

namespace warpscope {

class Repeats {
public:
    /// Whether the last two of that kernel and shape agreed, one that agreed with them had the
    /// arguments that steer this one, and it is too soon to time another.
    bool expects(const LaunchResult& launch) const;

    // Of a launch that it expects.
    /// The last that was timed.
    const Stretch& model_for(const LaunchResult& launch) const { return history_of(launch).last; }
    /// Whether what it reads can change its work. If not, its work is the model's.
    bool goes_by_data(const LaunchResult& launch) const {
        return history_of(launch).steering.memory;
    }
    /// Whether the same few blocks of the model counted about as much.
    bool knows_probes_of(const LaunchResult& launch, const Counters& probes) const;
    /// Whether `done` is the model's work. If not, it expects no more.
    bool accept(const LaunchResult& launch, const Counters& done);
    /// It is no repeat once it has run more warp instructions than this.
    Count most_work(const LaunchResult& launch) const;
    void distrust(const LaunchResult& launch) { histories_.at(key_of(launch)).trust = 0; }

    /// Of a launch that is about to be timed.
    void note_probes(const LaunchResult& launch, const Counters& probes);
    /// Of a launch that has finished, and had the GPU to itself.
    void note_timed(const LaunchResult& launch);

    void archive(auto& keep) { keep(histories_); }

private:
    struct Timed {
        std::vector<std::byte> parameters;
        Cycle cycles = 0;  ///< Without the latency.

        void archive(auto& keep) { keep(parameters, cycles); }
    };

    struct History {
        Stretch last;
        InstructionCounters probes;
        /// Those that agree with the last, which ends them. A loop often swaps its buffers.
        std::vector<Timed> agreeing;
        SteeringInputs steering;
        bool knows_steering = false;  ///< It is found when two launches first agree.
        unsigned trust = 0;           ///< Each untimed launch uses some up.

        void archive(auto& keep) { keep(last, probes, agreeing, steering, knows_steering, trust); }
    };

    static std::string key_of(const LaunchResult& launch);
    const History& history_of(const LaunchResult& launch) const {
        return histories_.at(key_of(launch));
    }

    std::map<std::string, History> histories_;
};

}  // namespace warpscope
