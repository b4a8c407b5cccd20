// The grid as a cooperative group.
namespace cooperative_groups {

struct grid_group {
    __device__ static size_t block_rank() {
        return ((size_t)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    __device__ static size_t num_blocks() { return (size_t)gridDim.x * gridDim.y * gridDim.z; }
    __device__ static size_t size() { return num_blocks() * thread_block().size(); }
    __device__ static size_t num_threads() { return size(); }
    __device__ static size_t thread_rank() {
        return block_rank() * thread_block().size() + __rank_in_block();
    }
    __device__ static dim3 block_index() { return blockIdx; }
    __device__ static dim3 dim_blocks() { return gridDim; }
    __device__ static dim3 group_dim() { return gridDim; }
    __device__ static dim3 dim_threads() {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    __device__ static dim3 thread_index() {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }
    __device__ static dim3 dim_clusters() { return __clusterGridDimInClusters(); }
    __device__ static dim3 cluster_index() { return __clusterIdx(); }
    __device__ static size_t num_clusters() {
        const dim3 all = dim_clusters();
        return (size_t)all.x * all.y * all.z;
    }
    __device__ static size_t cluster_rank() {
        const dim3 all = dim_clusters(), own = cluster_index();
        return ((size_t)own.z * all.y + own.y) * all.x + own.x;
    }
    __device__ static bool is_valid() { return __words() != 0; }

    // A thread of each block adds to one word. The sums come to 2^31, so the last flips its top
    // bit.
    __device__ static void sync() {
        if (!is_valid())
            __device_assert("grid.sync() needs a launch by cudaLaunchCooperativeKernel",
                            "cooperative_groups.h", 0, "sync", 1);
        __syncthreads();
        if (__rank_in_block() == 0) {
            const unsigned share = block_rank() == 0 ? 0x80000001u - (unsigned)num_blocks() : 1;
            unsigned before, now;
            asm volatile("atom.add.release.gpu.global.u32 %0, [%1], %2;"
                         : "=r"(before)
                         : "l"(__words() + 4), "r"(share)
                         : "memory");
            do {
                asm volatile("ld.acquire.gpu.global.u32 %0, [%1];"
                             : "=r"(now)
                             : "l"(__words() + 4)
                             : "memory");
            } while ((int)(now ^ before) >= 0);
        }
        __syncthreads();
    }

    __device__ static size_t __words() {
        unsigned high, low;
        asm("mov.u32 %0, %%envreg1;" : "=r"(high));
        asm("mov.u32 %0, %%envreg2;" : "=r"(low));
        return (size_t)high << 32 | low;
    }
};
__device__ grid_group this_grid() {
    return {};
}

}  // namespace cooperative_groups
