// Remembers how launches went when they were timed, so that a repeat need not be.
#pragma once

#include <map>

#include "gpu/run_types.h"

namespace warpscope {

class Repeats {
public:
    /// Whether the last two of that kernel and shape agreed, and it is too soon to time another.
    bool expects(const LaunchResult& launch) const;
    /// What stands for a launch that it expected, or null if `done` shows that the work differs.
    const Stretch* model_for(const LaunchResult& launch, const Counters& done);
    /// A launch that it expected is no repeat once it has run more warp instructions than this.
    Count most_work(const LaunchResult& launch) const;
    void distrust(const LaunchResult& launch) { histories_.at(key_of(launch)).trust = 0; }
    /// Of a launch that has finished, and had the GPU to itself.
    void note_timed(const LaunchResult& launch);

    void archive(auto& keep) { keep(histories_); }

private:
    struct History {
        Stretch last;
        std::vector<std::byte> parameters;
        unsigned trust = 0;  ///< Each untimed launch uses some up.

        void archive(auto& keep) { keep(last, parameters, trust); }
    };

    static std::string key_of(const LaunchResult& launch);

    std::map<std::string, History> histories_;
};

}  // namespace warpscope
