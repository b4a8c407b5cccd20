// Calls of Hopper's library that hopper.cu leaves out. They are compiled, and never run.
// clang-format off
#include <cuda/barrier>
#include <cuda/ptx>
#include <cuda.h>
// clang-format on

using namespace cuda::ptx;

template <class Scope>
__device__ bool in_scope(Scope scope, uint64_t* barrier) {
    uint64_t state = mbarrier_arrive(sem_release, scope, space_shared, barrier, 2);
    state += mbarrier_arrive(sem_relaxed, scope, space_shared, barrier);
    state += mbarrier_arrive_expect_tx(sem_relaxed, scope, space_shared, barrier, 16);
    mbarrier_expect_tx(sem_relaxed, scope, space_shared, barrier, 16);
    fence(sem_sc, scope), fence(sem_acq_rel, scope), fence(sem_acquire, scope);
    return mbarrier_test_wait(sem_acquire, scope, barrier, state) &&
           mbarrier_test_wait_parity(sem_acquire, scope, barrier, 1) &&
           mbarrier_try_wait_parity(sem_acquire, scope, barrier, 1);
}

__global__ void barriers(int* out) {
    __shared__ uint64_t barrier, wide;
    out[0] = in_scope(scope_cta, &barrier) + in_scope(scope_cluster, &barrier);
    mbarrier_arrive(sem_relaxed, scope_cluster, space_cluster, &barrier);
    mbarrier_arrive_expect_tx(sem_release, scope_cluster, space_cluster, &barrier, 8);
    st_async(&wide, uint64_t{1}, &barrier);
    fence(sem_release, scope_gpu), fence(sem_sc, scope_sys), __threadfence_cluster();
    fence_proxy_async(space_global), fence_proxy_async(space_cluster);
    barrier_cluster_arrive(sem_relaxed), barrier_cluster_wait(sem_acquire);
    out[1] = getctarank(space_cluster, &barrier) + mbarrier_try_wait(&barrier, mbarrier_arrive(&barrier));
    out[2] = __isClusterShared(__cvta_shared_to_generic(out[3])) + __cvta_generic_to_global(out);
    out[4] = __clusterDim().y + __clusterRelativeBlockIdx().z;
}

__global__ void copies(const CUtensorMap* map, int* data) {
    namespace bulk = cuda::device::experimental;
    __shared__ alignas(128) int tile[64];
    auto& barrier = *(cuda::barrier<cuda::thread_scope_block>*)&tile[32];
    bulk::cp_async_bulk_tensor_1d_global_to_shared(tile, map, 1, barrier);
    bulk::cp_async_bulk_tensor_3d_global_to_shared(tile, map, 1, 2, 3, barrier);
    bulk::cp_async_bulk_tensor_4d_shared_to_global(map, 1, 2, 3, 4, tile);
    bulk::cp_async_bulk_tensor_5d_shared_to_global(map, 1, 2, 3, 4, 5, tile);
    bulk::cp_async_bulk_shared_to_global(data, tile, 16);
    barrier.wait(cuda::device::barrier_arrive_tx(barrier, 2, 16));
    uint64_t* handle = cuda::device::barrier_native_handle(barrier);
    cp_async_bulk(space_cluster, space_global, tile, data, 16, handle, uint16_t{3});
    cp_async_bulk_tensor(space_shared, space_global, tile, map, {1, 2, 3}, handle);
}
