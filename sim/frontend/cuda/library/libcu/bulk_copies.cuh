// cuda::device: Hopper's bulk copies, and the bytes that a block's barrier waits for.
#include "libcu/ptx.cuh"

struct CUtensorMap_st;

namespace cuda {
namespace device {

typedef barrier<thread_scope_block> __block_barrier;

__device__ uint64_t* barrier_native_handle(__block_barrier& barrier) {
    return (uint64_t*)&barrier;
}
__device__ void barrier_expect_tx(__block_barrier& barrier, ptrdiff_t bytes) {
    ptx::mbarrier_expect_tx(ptx::sem_relaxed, ptx::scope_cta, ptx::space_shared,
                            barrier_native_handle(barrier), bytes);
}
__device__ uint64_t barrier_arrive_tx(__block_barrier& barrier, ptrdiff_t count, ptrdiff_t bytes) {
    if (count == 1) return ptx::mbarrier_arrive_expect_tx(barrier_native_handle(barrier), bytes);
    barrier_expect_tx(barrier, bytes);
    return ptx::mbarrier_arrive(barrier_native_handle(barrier), count);
}

namespace experimental {

__device__ void fence_proxy_async_shared_cta() {
    ptx::fence_proxy_async(ptx::space_shared);
}
using ptx::cp_async_bulk_commit_group;
template <int pending>
__device__ void cp_async_bulk_wait_group_read() {
    ptx::cp_async_bulk_wait_group_read(ptx::n32_t<pending>());
}

__device__ void cp_async_bulk_global_to_shared(void* to, const void* from, uint32_t bytes,
                                               __block_barrier& barrier) {
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, to, from, bytes,
                       barrier_native_handle(barrier));
}
__device__ void cp_async_bulk_shared_to_global(void* to, const void* from, uint32_t bytes) {
    ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, to, from, bytes);
}

#define __LISTED(...) __VA_ARGS__
#define __TILE_COPIES(rank, parameters, ...)                                                  \
    __device__ void cp_async_bulk_tensor_##rank##d_global_to_shared(                          \
        void* to, const CUtensorMap_st* map, __LISTED parameters, __block_barrier& barrier) { \
        const int at[] = {__VA_ARGS__};                                                       \
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, to, map, at,         \
                                  barrier_native_handle(barrier));                            \
    }                                                                                         \
    __device__ void cp_async_bulk_tensor_##rank##d_shared_to_global(                          \
        const CUtensorMap_st* map, __LISTED parameters, const void* from) {                   \
        const int at[] = {__VA_ARGS__};                                                       \
        ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, map, at, from);       \
    }
__TILE_COPIES(1, (int a), a)
__TILE_COPIES(2, (int a, int b), a, b)
__TILE_COPIES(3, (int a, int b, int c), a, b, c)
__TILE_COPIES(4, (int a, int b, int c, int d), a, b, c, d)
__TILE_COPIES(5, (int a, int b, int c, int d, int e), a, b, c, d, e)

}  // namespace experimental

template <class T, size_t alignment>
__device__ async_contract_fulfillment memcpy_async_tx(T* to, const T* from,
                                                      aligned_size_t<alignment> bytes,
                                                      __block_barrier& barrier) {
    static_assert(alignment >= 16, "memcpy_async_tx needs an alignment of 16 bytes");
    experimental::cp_async_bulk_global_to_shared(to, from, bytes, barrier);
    return async_contract_fulfillment::async;
}

}  // namespace device
}  // namespace cuda
