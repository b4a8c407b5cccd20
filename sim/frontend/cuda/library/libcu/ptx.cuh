// cuda::ptx: Hopper's barriers, fences and bulk copies, with an instruction for each call.
#include "std/utility.cuh"

namespace cuda {
namespace ptx {

#define __PTX_TAG(name) \
    struct name##_t {}; \
    constexpr name##_t name = {};
__PTX_TAG(sem_acquire)
__PTX_TAG(sem_release)
__PTX_TAG(sem_relaxed)
__PTX_TAG(sem_acq_rel)
__PTX_TAG(sem_sc)
__PTX_TAG(scope_cta)
__PTX_TAG(scope_cluster)
__PTX_TAG(scope_gpu)
__PTX_TAG(scope_sys)
__PTX_TAG(space_global)
__PTX_TAG(space_shared)
__PTX_TAG(space_cluster)
template <int value>
using n32_t = ::std::integral_constant<int, value>;

// clang-format off
#define __PTX(text, ...) asm volatile(text ";" : : __VA_ARGS__ : "memory")
#define __PTX_GIVES(T, constraint, text, ...) \
    T result; asm volatile(text ";" : constraint(result) : __VA_ARGS__ : "memory"); return result
#define __SHARED(pointer) "r"((unsigned)__cvta_generic_to_shared(pointer))
#define __ON_BARRIER ".mbarrier::complete_tx::bytes"

__device__ void mbarrier_init(uint64_t* barrier, uint32_t count) {
    __PTX("mbarrier.init.shared.b64 [%0], %1", __SHARED(barrier), "r"(count));
}

// `tags` are the first parameters, each with its comma, and `form` is what they select.
#define __ARRIVALS(form, tags...)                                                                   \
    __device__ uint64_t mbarrier_arrive(tags uint64_t* barrier, uint32_t count = 1) {               \
        __PTX_GIVES(uint64_t, "=l", "mbarrier.arrive" form ".shared.b64 %0, [%1], %2",              \
                    __SHARED(barrier), "r"(count));                                                 \
    }                                                                                               \
    __device__ uint64_t mbarrier_arrive_expect_tx(tags uint64_t* barrier, uint32_t bytes) {         \
        __PTX_GIVES(uint64_t, "=l", "mbarrier.arrive.expect_tx" form ".shared.b64 %0, [%1], %2",    \
                    __SHARED(barrier), "r"(bytes));                                                 \
    }
#define __REMOTE_ARRIVAL(name, form, sem, preset)                                                   \
    __device__ void name(sem_##sem##_t, scope_cluster_t, space_cluster_t, uint64_t* barrier,        \
                         uint32_t count preset) {                                                   \
        __PTX("mbarrier.arrive" form "." #sem ".cluster.shared::cluster.b64 _, [%0], %1",           \
              __SHARED(barrier), "r"(count));                                                       \
    }
#define __WAIT(wait, form, tags...)                                                                 \
    __device__ bool mbarrier_##wait(tags uint64_t* barrier, uint64_t state) {                       \
        __PTX_GIVES(bool, "=b", "mbarrier." #wait form ".shared.b64 %0, [%1], %2",                  \
                    __SHARED(barrier), "l"(state));                                                 \
    }                                                                                               \
    __device__ bool mbarrier_##wait##_parity(tags uint64_t* barrier, uint32_t parity) {             \
        __PTX_GIVES(bool, "=b", "mbarrier." #wait ".parity" form ".shared.b64 %0, [%1], %2",        \
                    __SHARED(barrier), "r"(parity));                                                \
    }
#define __FENCE(sem, scope)                                                                         \
    __device__ void fence(sem_##sem##_t, scope_##scope##_t) { __PTX("fence." #sem "." #scope); }
#define __FENCES(scope) \
    __FENCE(sc, scope) __FENCE(acq_rel, scope) __FENCE(acquire, scope) __FENCE(release, scope)
#define __IN_SCOPE(scope)                                                                           \
    __ARRIVALS(".release." #scope, sem_release_t, scope_##scope##_t, space_shared_t, )              \
    __ARRIVALS(".relaxed." #scope, sem_relaxed_t, scope_##scope##_t, space_shared_t, )              \
    __WAIT(try_wait, ".acquire." #scope, sem_acquire_t, scope_##scope##_t, )                        \
    __WAIT(test_wait, ".acquire." #scope, sem_acquire_t, scope_##scope##_t, )                       \
    __device__ void mbarrier_expect_tx(sem_relaxed_t, scope_##scope##_t, space_shared_t,            \
                                       uint64_t* barrier, uint32_t bytes) {                         \
        __PTX("mbarrier.expect_tx.relaxed." #scope ".shared.b64 [%0], %1", __SHARED(barrier),       \
              "r"(bytes));                                                                          \
    }
__ARRIVALS("", ) __WAIT(try_wait, "", ) __WAIT(test_wait, "", ) __IN_SCOPE(cta) __IN_SCOPE(cluster)
__REMOTE_ARRIVAL(mbarrier_arrive, "", release, = 1)
__REMOTE_ARRIVAL(mbarrier_arrive, "", relaxed, = 1)
__REMOTE_ARRIVAL(mbarrier_arrive_expect_tx, ".expect_tx", release, )
__REMOTE_ARRIVAL(mbarrier_arrive_expect_tx, ".expect_tx", relaxed, )
__FENCES(cta) __FENCES(cluster) __FENCES(gpu) __FENCES(sys)

__device__ void fence_proxy_async() { __PTX("fence.proxy.async"); }
__device__ void fence_proxy_async(space_global_t) { __PTX("fence.proxy.async.global"); }
__device__ void fence_proxy_async(space_shared_t) { __PTX("fence.proxy.async.shared::cta"); }
__device__ void fence_proxy_async(space_cluster_t) { __PTX("fence.proxy.async.shared::cluster"); }
__device__ void fence_mbarrier_init(sem_release_t, scope_cluster_t) {
    __PTX("fence.mbarrier_init.release.cluster");
}
__device__ void barrier_cluster_arrive(sem_release_t = {}) { __cluster_barrier_arrive(); }
__device__ void barrier_cluster_arrive(sem_relaxed_t) { __cluster_barrier_arrive_relaxed(); }
__device__ void barrier_cluster_wait(sem_acquire_t = {}) { __cluster_barrier_wait(); }
__device__ uint32_t getctarank(space_cluster_t, const void* address) {
    return __cluster_query_shared_rank(address);
}

template <class T>
__device__ void st_async(T* to, const T& value, uint64_t* barrier) {
    static_assert(sizeof(T) == 4 || sizeof(T) == 8, "st_async stores 4 or 8 bytes");
    if constexpr (sizeof(T) == 4)
        __PTX("st.async.weak.shared::cluster" __ON_BARRIER ".b32 [%0], %1, [%2]", __SHARED(to),
              "r"((const uint32_t&)value), __SHARED(barrier));
    else
        __PTX("st.async.weak.shared::cluster" __ON_BARRIER ".b64 [%0], %1, [%2]", __SHARED(to),
              "l"((const uint64_t&)value), __SHARED(barrier));
}

__device__ void cp_async_bulk_commit_group() { __PTX("cp.async.bulk.commit_group"); }
template <int pending>
__device__ void cp_async_bulk_wait_group(n32_t<pending>) {
    __PTX("cp.async.bulk.wait_group %0", "n"(pending));
}
template <int pending>
__device__ void cp_async_bulk_wait_group_read(n32_t<pending>) {
    __PTX("cp.async.bulk.wait_group.read %0", "n"(pending));
}

// A block's own shared memory is part of its cluster's, so one instruction serves both spaces.
template <class Space>
__device__ void cp_async_bulk(Space, space_global_t, void* to, const void* from, uint32_t bytes,
                              uint64_t* barrier) {
    __PTX("cp.async.bulk.shared::cluster.global" __ON_BARRIER " [%0], [%1], %2, [%3]",
          __SHARED(to), "l"(from), "r"(bytes), __SHARED(barrier));
}
__device__ void cp_async_bulk(space_cluster_t, space_global_t, void* to, const void* from,
                              uint32_t bytes, uint64_t* barrier, uint16_t blocks) {
    __PTX("cp.async.bulk.shared::cluster.global" __ON_BARRIER ".multicast::cluster [%0], [%1], %2, "
          "[%3], %4", __SHARED(to), "l"(from), "r"(bytes), __SHARED(barrier), "h"(blocks));
}
__device__ void cp_async_bulk(space_cluster_t, space_shared_t, void* to, const void* from,
                              uint32_t bytes, uint64_t* barrier) {
    __PTX("cp.async.bulk.shared::cluster.shared::cta" __ON_BARRIER " [%0], [%1], %2, [%3]",
          __SHARED(to), __SHARED(from), "r"(bytes), __SHARED(barrier));
}
__device__ void cp_async_bulk(space_global_t, space_shared_t, void* to, const void* from,
                              uint32_t bytes) {
    __PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2", "l"(to), __SHARED(from),
          "r"(bytes));
}

// Operands 0 to 3 are the tile, the map, the barrier and the blocks. The coordinates follow.
#define __TENSOR_COPIES(rank, list, coordinates...)                                                 \
    template <class Space>                                                                          \
    __device__ void cp_async_bulk_tensor(Space, space_global_t, void* to, const void* map,          \
                                         const int (&at)[rank], uint64_t* barrier) {                \
        __PTX("cp.async.bulk.tensor." #rank "d.shared::cluster.global.tile" __ON_BARRIER            \
              " [%0], [%1, {" list "}], [%2]",                                                      \
              __SHARED(to), "l"(map), __SHARED(barrier), "n"(0), coordinates);                      \
    }                                                                                               \
    __device__ void cp_async_bulk_tensor(space_cluster_t, space_global_t, void* to,                 \
            const void* map, const int (&at)[rank], uint64_t* barrier, uint16_t blocks) {           \
        __PTX("cp.async.bulk.tensor." #rank "d.shared::cluster.global.tile" __ON_BARRIER            \
              ".multicast::cluster [%0], [%1, {" list "}], [%2], %3",                               \
              __SHARED(to), "l"(map), __SHARED(barrier), "h"(blocks), coordinates);                 \
    }                                                                                               \
    __device__ void cp_async_bulk_tensor(space_global_t, space_shared_t, const void* map,           \
                                         const int (&at)[rank], const void* from) {                 \
        __PTX("cp.async.bulk.tensor." #rank "d.global.shared::cta.tile.bulk_group"                  \
              " [%1, {" list "}], [%0]", __SHARED(from), "l"(map), "n"(0), "n"(0), coordinates);    \
    }
__TENSOR_COPIES(1, "%4", "r"(at[0]))
__TENSOR_COPIES(2, "%4, %5", "r"(at[0]), "r"(at[1]))
__TENSOR_COPIES(3, "%4, %5, %6", "r"(at[0]), "r"(at[1]), "r"(at[2]))
__TENSOR_COPIES(4, "%4, %5, %6, %7", "r"(at[0]), "r"(at[1]), "r"(at[2]), "r"(at[3]))
__TENSOR_COPIES(5, "%4, %5, %6, %7, %8", "r"(at[0]), "r"(at[1]), "r"(at[2]), "r"(at[3]), "r"(at[4]))
// clang-format on

}  // namespace ptx
}  // namespace cuda
