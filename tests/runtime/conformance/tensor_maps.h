// Making tensor maps, and the library's copies through them.
#include <cstddef>

// This part needs no GPU, so NVIDIA's own headers give its answers under exec.
void layouts() {
    SHOW(sizeof(CUtensorMap));
    SHOW(alignof(CUtensorMap));
    SHOW(CU_TENSOR_MAP_DATA_TYPE_BFLOAT16);
    SHOW(CU_TENSOR_MAP_DATA_TYPE_16U6_ALIGN16B);
    SHOW(CU_TENSOR_MAP_INTERLEAVE_32B);
    SHOW(CU_TENSOR_MAP_SWIZZLE_128B_ATOM_64B);
    SHOW(CU_TENSOR_MAP_L2_PROMOTION_L2_256B);
    SHOW(CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA);
    SHOW(cudaDriverEntryPointVersionNotSufficent);
    SHOW(sizeof(cudaLaunchAttribute));
    SHOW(offsetof(cudaLaunchAttribute, val));
    SHOW(offsetof(cudaLaunchConfig_t, numAttrs));
    SHOW(offsetof(cudaFuncAttributes, nonPortableClusterSizeAllowed));
    SHOW(cudaLaunchAttributeProgrammaticStreamSerialization);
    SHOW(cudaLaunchAttributePriority);
    SHOW(cudaFuncAttributeClusterSchedulingPolicyPreference);
    SHOW(cudaClusterSchedulingPolicyLoadBalancing);
}

constexpr int kSide = 32, kTile = 8;

/// Of a square matrix of ints, in square tiles.
struct MapRequest {
    void* matrix;
    cuuint32_t rank = 2;
    cuuint64_t sizes[2] = {kSide, kSide};
    cuuint64_t strides[1] = {4 * kSide};
    cuuint32_t box[2] = {kTile, kTile};
    cuuint32_t steps[2] = {1, 1};
    CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE;
    CUtensorMapFloatOOBfill fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;

    CUresult encode(CUtensorMap* map,
                    PFN_cuTensorMapEncodeTiled_v12000 call = cuTensorMapEncodeTiled) const {
        return call(map, CU_TENSOR_MAP_DATA_TYPE_INT32, rank, matrix, sizes, strides, box, steps,
                    CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                    fill);
    }
};

int* numbered_matrix() {
    int values[kSide * kSide];
    for (int i = 0; i < kSide * kSide; ++i) {
        values[i] = i;
    }
    return on_device(values, kSide * kSide);
}

#define IS_REFUSED(change)                                      \
    {                                                           \
        MapRequest bad = {matrix};                              \
        change;                                                 \
        EXPECT(bad.encode(&other) == CUDA_ERROR_INVALID_VALUE); \
    }

void encoding() {
    int* matrix = numbered_matrix();
    CUtensorMap map, other;
    EXPECT(cuInit(0) == CUDA_SUCCESS && MapRequest{matrix}.encode(&map) == CUDA_SUCCESS);

    void* found = nullptr;
    cudaDriverEntryPointQueryResult outcome;
    const char* name = "cuTensorMapEncodeTiled";
    OK(cudaGetDriverEntryPointByVersion(name, &found, 11080, cudaEnableDefault, &outcome));
    EXPECT(found == nullptr && outcome == cudaDriverEntryPointVersionNotSufficent);
    OK(cudaGetDriverEntryPointByVersion("nothing", &found, 12000, cudaEnableDefault, &outcome));
    EXPECT(found == nullptr && outcome == cudaDriverEntryPointSymbolNotFound);
    FAILS(cudaErrorInvalidValue, cudaGetDriverEntryPointByVersion(name, &found, 99000, 0));
    OK(cudaGetDriverEntryPoint(name, &found, cudaEnableDefault, &outcome));
    EXPECT(outcome == cudaDriverEntryPointSuccess);
    EXPECT(MapRequest{matrix + 4}.encode(&other, (PFN_cuTensorMapEncodeTiled_v12000)found) == 0);
    EXPECT(cuTensorMapReplaceAddress(&other, matrix + 1) == CUDA_ERROR_INVALID_VALUE);
    EXPECT(cuTensorMapReplaceAddress(&other, matrix) == CUDA_SUCCESS);
    EXPECT(memcmp(&map, &other, sizeof map) == 0);

    IS_REFUSED(bad.matrix = matrix + 1)
    IS_REFUSED(bad.rank = 0)
    IS_REFUSED(bad.rank = 258)
    IS_REFUSED(bad.sizes[1] = 0)
    IS_REFUSED(bad.strides[0] = 136)
    IS_REFUSED(bad.box[0] = 3)
    IS_REFUSED(bad.box[1] = 65537)
    IS_REFUSED(bad.steps[1] = 257)
    IS_REFUSED(bad.box[0] = 16; bad.swizzle = CU_TENSOR_MAP_SWIZZLE_32B)
    IS_REFUSED(bad.fill = CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA)
    OK(cudaGetLastError());
    EXPECT(cuGetErrorName(CUDA_ERROR_INVALID_VALUE, &name) == CUDA_SUCCESS);
    EXPECT(strcmp(name, "CUDA_ERROR_INVALID_VALUE") == 0);
}

struct Maps {
    int amount;
    CUtensorMap matrix;
};

/// Adds to one tile, as in the Programming Guide's section on tensor copies.
__global__ void add_to_tile(const __grid_constant__ Maps maps, int x, int y) {
    namespace bulk = cuda::device::experimental;
    using Barrier = cuda::barrier<cuda::thread_scope_block>;
    __shared__ alignas(128) int tile[kTile * kTile];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ Barrier barrier;
    if (threadIdx.x == 0) {
        init(&barrier, blockDim.x);
        bulk::fence_proxy_async_shared_cta();
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        bulk::cp_async_bulk_tensor_2d_global_to_shared(tile, &maps.matrix, x, y, barrier);
        barrier.wait(cuda::device::barrier_arrive_tx(barrier, 1, sizeof tile));
    } else {
        barrier.arrive_and_wait();
    }
    tile[threadIdx.x] += maps.amount;
    bulk::fence_proxy_async_shared_cta();
    __syncthreads();
    if (threadIdx.x == 0) {
        bulk::cp_async_bulk_tensor_2d_shared_to_global(&maps.matrix, x, y, tile);
        bulk::cp_async_bulk_commit_group();
        bulk::cp_async_bulk_wait_group_read<0>();
    }
}

void tiles() {
    int* matrix = numbered_matrix();
    Maps maps = {5000};
    EXPECT(MapRequest{matrix}.encode(&maps.matrix) == CUDA_SUCCESS);
    add_to_tile<<<1, kTile * kTile>>>(maps, 8, 28);
    int values[kSide * kSide], wrong = 0;
    OK(cudaMemcpy(values, matrix, sizeof values, cudaMemcpyDeviceToHost));
    for (int i = 0; i < kSide * kSide; ++i) {
        wrong += values[i] != i + (i / kSide >= 28 && i % kSide / kTile == 1 ? 5000 : 0);
    }
    EXPECT(wrong == 0);
}

/// The first block fetches a tile for both, and each stores its copy.
__global__ void __cluster_dims__(2) share_tile(const __grid_constant__ CUtensorMap map, int* out) {
    namespace ptx = cuda::ptx;
    __shared__ alignas(128) int tile[kTile * kTile];
    __shared__ uint64_t barrier;
    ptx::mbarrier_init(&barrier, 1);
    ptx::fence_mbarrier_init(ptx::sem_release, ptx::scope_cluster);
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &barrier,
                                   sizeof tile);
    cooperative_groups::this_cluster().sync();
    if (blockIdx.x == 0) {
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, &map, {16, 8},
                                  &barrier, uint16_t{3});
    }
    while (!ptx::mbarrier_try_wait_parity(&barrier, 0)) {
    }
    ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, out + blockIdx.x * kTile * kTile, tile,
                       sizeof tile);
    ptx::cp_async_bulk_commit_group();
    ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
    cooperative_groups::this_cluster().sync();
}

void multicast() {
    int* out = numbered_matrix();
    CUtensorMap map;
    EXPECT(MapRequest{numbered_matrix()}.encode(&map) == CUDA_SUCCESS);
    share_tile<<<2, 1>>>(map, out);
    int values[2 * kTile * kTile], wrong = 0;
    OK(cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 2 * kTile * kTile; ++i) {
        wrong += values[i] != (8 + i / kTile % kTile) * kSide + 16 + i % kTile;
    }
    EXPECT(wrong == 0);
}
