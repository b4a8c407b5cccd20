// How SMs group into texture processing clusters (TPCs), and those into GPCs.
#pragma once

#include "config/gpu_config.h"

namespace warpscope {

/// SMs are numbered in the order in which blocks reach them: round the GPCs, then round the TPCs
/// of each, and only then to a TPC's second SM.
class Clusters {
public:
    explicit Clusters(const GpuConfig& config)
        : sms_(config.sm.count),
          tpcs_(divide_up(config.sm.count, config.sm.per_tpc)),
          gpcs_(config.chip.gpcs) {}

    unsigned tpcs() const { return tpcs_; }
    unsigned gpcs() const { return gpcs_; }
    unsigned tpc_of(unsigned sm) const { return sm % tpcs_; }
    unsigned gpc_of(unsigned sm) const { return tpc_of(sm) % gpcs_; }
    unsigned sms_in(unsigned gpc) const {
        unsigned count = 0;
        for (unsigned sm = 0; sm < sms_; ++sm) {
            count += gpc_of(sm) == gpc ? 1 : 0;
        }
        return count;
    }
    /// Which half of a divided L2 is near.
    unsigned side_of(unsigned sm) const { return gpc_of(sm) % 2; }

private:
    unsigned sms_;
    unsigned tpcs_;
    unsigned gpcs_;
};

}  // namespace warpscope
