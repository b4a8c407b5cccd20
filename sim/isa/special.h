// The special registers, and the table of what each holds.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/enum_table.h"

namespace warpscope {

// clang-format off
enum class Special : std::uint8_t {
    None, TidX, TidY, TidZ, NtidX, NtidY, NtidZ, CtaidX, CtaidY, CtaidZ, NctaidX, NctaidY, NctaidZ,
    LaneId, WarpId, NwarpId, SmId, NsmId, LanemaskEq, LanemaskLe, LanemaskLt, LanemaskGe,
    LanemaskGt, DynamicSharedSize, TotalSharedSize, GridId, Clock, ClockHigh, Clock64, Timer, TimerLow,
    TimerHigh, GridBarrierHigh, GridBarrierLow,
    ClusterIdX, ClusterIdY, ClusterIdZ, NclusterIdX, NclusterIdY, NclusterIdZ,
    ClusterCtaidX, ClusterCtaidY, ClusterCtaidZ, ClusterNctaidX, ClusterNctaidY, ClusterNctaidZ,
    ClusterRank, ClusterRanks, IsExplicitCluster,
};
WARPSCOPE_UNORDERED(Special);

struct SpecialTraits {
    /// A Place says where the warp runs, and is the same in all its lanes.
    enum class Holds : std::uint8_t {
        Place, ThreadId, BlockDim, BlockId, GridDim, Lane, Time,
        ClusterId, Clusters, PlaceInCluster, ClusterDim,
    };

    std::string_view name;  ///< In PTX.
    std::uint8_t bytes = 0;
    Holds holds = Holds::Place;
    std::uint8_t axis = 0;

    static constexpr SpecialTraits row(Special special);
};

constexpr SpecialTraits SpecialTraits::row(Special special) {
    using enum Holds;
    switch (special) {
        case Special::None:              break;
        case Special::TidX:              return {"%tid.x",             4, ThreadId, 0};
        case Special::TidY:              return {"%tid.y",             4, ThreadId, 1};
        case Special::TidZ:              return {"%tid.z",             4, ThreadId, 2};
        case Special::NtidX:             return {"%ntid.x",            4, BlockDim, 0};
        case Special::NtidY:             return {"%ntid.y",            4, BlockDim, 1};
        case Special::NtidZ:             return {"%ntid.z",            4, BlockDim, 2};
        case Special::CtaidX:            return {"%ctaid.x",           4, BlockId, 0};
        case Special::CtaidY:            return {"%ctaid.y",           4, BlockId, 1};
        case Special::CtaidZ:            return {"%ctaid.z",           4, BlockId, 2};
        case Special::NctaidX:           return {"%nctaid.x",          4, GridDim, 0};
        case Special::NctaidY:           return {"%nctaid.y",          4, GridDim, 1};
        case Special::NctaidZ:           return {"%nctaid.z",          4, GridDim, 2};
        case Special::LaneId:            return {"%laneid",            4, Lane};
        case Special::WarpId:            return {"%warpid",            4, Place};
        case Special::NwarpId:           return {"%nwarpid",           4, Place};
        case Special::SmId:              return {"%smid",              4, Place};
        case Special::NsmId:             return {"%nsmid",             4, Place};
        case Special::LanemaskEq:        return {"%lanemask_eq",       4, Lane};
        case Special::LanemaskLe:        return {"%lanemask_le",       4, Lane};
        case Special::LanemaskLt:        return {"%lanemask_lt",       4, Lane};
        case Special::LanemaskGe:        return {"%lanemask_ge",       4, Lane};
        case Special::LanemaskGt:        return {"%lanemask_gt",       4, Lane};
        case Special::DynamicSharedSize: return {"%dynamic_smem_size", 4, Place};
        case Special::TotalSharedSize:   return {"%total_smem_size",   4, Place};
        case Special::GridId:            return {"%gridid",            8, Place};
        case Special::Clock:             return {"%clock",             4, Time};
        case Special::ClockHigh:         return {"%clock_hi",          4, Time};
        case Special::Clock64:           return {"%clock64",           8, Time};
        case Special::Timer:             return {"%globaltimer",       8, Time};
        case Special::TimerLow:          return {"%globaltimer_lo",    4, Time};
        case Special::TimerHigh:         return {"%globaltimer_hi",    4, Time};
        case Special::GridBarrierHigh:   return {"%envreg1",           4, Place};
        case Special::GridBarrierLow:    return {"%envreg2",           4, Place};
        case Special::ClusterIdX:        return {"%clusterid.x",       4, ClusterId, 0};
        case Special::ClusterIdY:        return {"%clusterid.y",       4, ClusterId, 1};
        case Special::ClusterIdZ:        return {"%clusterid.z",       4, ClusterId, 2};
        case Special::NclusterIdX:       return {"%nclusterid.x",      4, Clusters, 0};
        case Special::NclusterIdY:       return {"%nclusterid.y",      4, Clusters, 1};
        case Special::NclusterIdZ:       return {"%nclusterid.z",      4, Clusters, 2};
        case Special::ClusterCtaidX:     return {"%cluster_ctaid.x",   4, PlaceInCluster, 0};
        case Special::ClusterCtaidY:     return {"%cluster_ctaid.y",   4, PlaceInCluster, 1};
        case Special::ClusterCtaidZ:     return {"%cluster_ctaid.z",   4, PlaceInCluster, 2};
        case Special::ClusterNctaidX:    return {"%cluster_nctaid.x",  4, ClusterDim, 0};
        case Special::ClusterNctaidY:    return {"%cluster_nctaid.y",  4, ClusterDim, 1};
        case Special::ClusterNctaidZ:    return {"%cluster_nctaid.z",  4, ClusterDim, 2};
        case Special::ClusterRank:       return {"%cluster_ctarank",   4, Place};
        case Special::ClusterRanks:      return {"%cluster_nctarank",  4, Place};
        case Special::IsExplicitCluster: return {"%is_explicit_cluster", 0, Place};
    }
    return {};
}
// clang-format on

inline constexpr EnumTable kSpecialTraits(SpecialTraits::row);

}  // namespace warpscope
