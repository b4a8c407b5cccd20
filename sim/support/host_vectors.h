// Chooses the host's instructions at run time, so that one binary runs on any x86-64.
#pragma once

namespace warpscope {

#if defined(__x86_64__)

/// Everything that such a function calls within its file is compiled into it, for those hosts.
#define WARPSCOPE_FOR_AVX2 [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]]

/// For a step of a hot loop. Forcing it inline here would keep its own callees out of such a
/// function.
#define WARPSCOPE_INLINE inline

inline const bool kHostHasAvx2 = [] {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("popcnt");
}();

template <class Work, class... Args>
WARPSCOPE_FOR_AVX2 auto on_avx2(Work work, Args... args) {
    return work(args...);
}

template <class Work, class... Args>
[[gnu::noinline]] auto on_baseline(Work work, Args... args) {
    return work(args...);
}

/// Calls `work`, of which there is a copy for each kind of host. `args` travel in registers,
/// where more than two words of captures would go through memory.
template <class Work, class... Args>
auto on_best_instructions(Work work, Args... args) {
    return kHostHasAvx2 ? on_avx2(work, args...) : on_baseline(work, args...);
}

#else

#define WARPSCOPE_INLINE [[gnu::always_inline]] inline

inline constexpr bool kHostHasAvx2 = false;

template <class Work, class... Args>
auto on_best_instructions(Work work, Args... args) {
    return work(args...);
}

#endif

}  // namespace warpscope
