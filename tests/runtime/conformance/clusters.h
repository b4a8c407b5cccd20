// Launches in clusters.
namespace cg = cooperative_groups;

/// The last block's cluster: its blocks, its number, and whether it was asked for.
__device__ void note_cluster(int* out) {
    if (blockIdx.x == gridDim.x - 1 && blockIdx.y == gridDim.y - 1 && threadIdx.x == 0) {
        const cg::cluster_group cluster = cg::this_cluster();
        *out = 1000 * cluster.num_blocks() + 10 * cg::this_grid().cluster_rank() +
               __clusterDimIsSpecified();
    }
}
__global__ void any_cluster(int* out) {
    note_cluster(out);
}
template <int kWidth>
__global__ __launch_bounds__(64) void __cluster_dims__(2 * kWidth) own_cluster(int* out) {
    note_cluster(out);
}
__cluster_dims__() __global__ void some_cluster(int* out) {
    note_cluster(out);
}
__global__ void __launch_bounds__(64, 1, 4) small_cluster(int* out) {
    note_cluster(out);
}

struct InClusters : cudaLaunchConfig_t {
    InClusters(dim3 grid, unsigned x, unsigned y = 1) : cudaLaunchConfig_t() {
        gridDim = grid;
        blockDim = 32;
        attrs = list;
        numAttrs = 3;
        list[0].id = cudaLaunchAttributeClusterDimension;
        list[0].val.clusterDim = {x, y, 1};
        list[1].id = cudaLaunchAttributeClusterSchedulingPolicyPreference;
        list[1].val.clusterSchedulingPolicyPreference = cudaClusterSchedulingPolicySpread;
        list[2].id = cudaLaunchAttributeProgrammaticStreamSerialization;
        list[2].val.programmaticStreamSerializationAllowed = 0;
    }
    cudaLaunchAttribute list[3];
};

cudaError_t launch(void (*kernel)(int*), int* out, dim3 grid, unsigned x, unsigned y = 1) {
    const InClusters how(grid, x, y);
    return cudaLaunchKernelEx(&how, kernel, out);
}

void cluster_attributes() {
    cudaDeviceProp device;
    cudaFuncAttributes has;
    OK(cudaGetDeviceProperties(&device, 0));
    EXPECT(device.clusterLaunch == 1);
    OK(cudaFuncGetAttributes(&has, own_cluster<2>));
    EXPECT(has.requiredClusterWidth == 4 && has.requiredClusterDepth == 1);
    FAILS(cudaErrorInvalidValue,
          cudaFuncSetAttribute(own_cluster<2>, cudaFuncAttributeRequiredClusterWidth, 2));
    OK(cudaFuncGetAttributes(&has, some_cluster));
    EXPECT(has.clusterDimMustBeSet == 1 && has.requiredClusterWidth == 0);

    const int zero = 0;
    int* out = on_device(&zero, 1);
    OK(cudaFuncSetAttribute(any_cluster, cudaFuncAttributeRequiredClusterWidth, 2));
    LAUNCH_GIVES(cudaErrorInvalidClusterSize, any_cluster<<<4, 32>>>(out));
    OK(cudaFuncSetAttribute(any_cluster, cudaFuncAttributeRequiredClusterHeight, 1));
    OK(cudaFuncSetAttribute(any_cluster, cudaFuncAttributeRequiredClusterDepth, 1));
    LAUNCH_GIVES(cudaSuccess, any_cluster<<<4, 32>>>(out));
    EXPECT(fetch(out) == 2011);
    FAILS(cudaErrorInvalidClusterSize, launch(any_cluster, out, 4, 4));
}

void cluster_launches() {
    const int zero = 0;
    int* out = on_device(&zero, 1);
    any_cluster<<<8, 32>>>(out);
    EXPECT(fetch(out) == 1070);
    OK(launch(any_cluster, out, 8, 2));
    EXPECT(fetch(out) == 2031);
    OK(launch(any_cluster, out, dim3(6, 4), 2, 2));
    EXPECT(fetch(out) == 4051);
    own_cluster<2><<<8, 32>>>(out);
    EXPECT(fetch(out) == 4011);
    OK(launch(some_cluster, out, 3, 3));
    EXPECT(fetch(out) == 3001);

    LAUNCH_GIVES(cudaErrorInvalidClusterSize, own_cluster<2><<<6, 32>>>(out));
    LAUNCH_GIVES(cudaErrorInvalidClusterSize, some_cluster<<<6, 32>>>(out));
    FAILS(cudaErrorInvalidClusterSize, launch(own_cluster<2>, out, 8, 2));
    FAILS(cudaErrorInvalidClusterSize, launch(small_cluster, out, 8, 8));
    FAILS(cudaErrorInvalidClusterSize, launch(any_cluster, out, 16, 16));
    OK(cudaFuncSetAttribute(any_cluster, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    FAILS(cudaErrorInvalidClusterSize, launch(any_cluster, out, 32, 32));
    OK(launch(any_cluster, out, 16, 16));
    EXPECT(fetch(out) == 16001);
}

// The preset's 57 TPCs go round 8 GPCs, so one GPC has 16 SMs and seven have 14. With 200 KiB, an
// SM holds one block.
void cluster_occupancy() {
    const int kShared = 200 << 10;
    OK(cudaFuncSetAttribute(any_cluster, cudaFuncAttributeMaxDynamicSharedMemorySize, kShared));
    int count = 0;
    const int expected[][2] = {{1, 114}, {2, 57}, {4, 4 + 7 * 3}, {8, 2 + 7}};
    for (const auto& pair : expected) {
        InClusters how(64, pair[0]);
        how.dynamicSmemBytes = kShared;
        OK(cudaOccupancyMaxActiveClusters(&count, any_cluster, &how));
        EXPECT(count == pair[1]);
    }
    InClusters how(64, 16);
    FAILS(cudaErrorInvalidClusterSize, cudaOccupancyMaxActiveClusters(&count, any_cluster, &how));

    // The header says that the cluster given is ignored, and that a kernel's own is the answer.
    // These are an H100's answers.
    const auto largest = [](void (*kernel)(int*), unsigned grid, unsigned cluster) {
        const InClusters how(grid, cluster);
        int blocks = 0;
        const cudaError_t error = cudaOccupancyMaxPotentialClusterSize(&blocks, kernel, &how);
        return cudaGetLastError() == cudaSuccess ? blocks : -error;
    };
    const int refused = -cudaErrorInvalidClusterSize;
    EXPECT(largest(any_cluster, 64, 2) == 8 && largest(any_cluster, 64, 16) == refused);
    EXPECT(largest(any_cluster, 6, 3) == 8 && largest(any_cluster, 64, 3) == refused);
    EXPECT(largest(any_cluster, 0, 2) == -cudaErrorInvalidValue);
    EXPECT(largest(small_cluster, 64, 4) == 8 && largest(small_cluster, 64, 8) == refused);
    EXPECT(largest(own_cluster<1>, 64, 2) == 8 && largest(own_cluster<1>, 64, 4) == refused);
    OK(cudaFuncSetAttribute(any_cluster, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    EXPECT(largest(any_cluster, 64, 16) == 16 && largest(any_cluster, 64, 32) == 16);
}

void cluster_graphs() {
    const int zero = 0;
    int* out = on_device(&zero, 1);
    InClusters how(4, 2);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    OK(cudaStreamCreate(&how.stream));
    OK(cudaStreamBeginCapture(how.stream, cudaStreamCaptureModeGlobal));
    OK(cudaLaunchKernelEx(&how, some_cluster, out));
    OK(cudaStreamEndCapture(how.stream, &graph));
    OK(cudaGraphInstantiate(&executable, graph, 0));
    OK(cudaGraphLaunch(executable, how.stream));
    EXPECT(fetch(out) == 2011);

    // The cluster is an attribute of the node, so it outlasts the node's parameters.
    cudaGraphNode_t node;
    size_t nodes = 1;
    void* arguments[] = {&out};
    cudaKernelNodeParams wider = {(void*)some_cluster, dim3(10), dim3(32), 0, arguments};
    OK(cudaGraphGetNodes(graph, &node, &nodes));
    OK(cudaGraphExecKernelNodeSetParams(executable, node, &wider));
    OK(cudaGraphLaunch(executable, how.stream));
    EXPECT(fetch(out) == 2041);
}

/// Each block reads its successor's word, and adds to the first block's total.
__global__ void __cluster_dims__(4, 1, 1) pass_round(int* out) {
    __shared__ int word, total;
    const cg::cluster_group cluster = cg::this_cluster();
    word = 10 * blockIdx.x;
    total = 0;
    cluster.sync();
    const int* next = cluster.map_shared_rank(&word, (cluster.block_rank() + 1) % 4);
    atomicAdd(cluster.map_shared_rank(&total, 0), 1000);
    const int seen = *next + cluster.query_shared_rank(next);
    cluster.barrier_wait(cluster.barrier_arrive());
    out[blockIdx.x] = seen + total;
}

void neighbours() {
    const int zeros[8] = {}, expected[8] = {4011, 22, 33, 0, 4051, 62, 73, 40};
    int* out = on_device(zeros, 8);
    pass_round<<<8, 1>>>(out);
    for (int i = 0; i < 8; ++i) {
        EXPECT(fetch(out + i) == expected[i]);
    }
}

/// The first block fetches four words, and sends them to the second in each of three ways.
__global__ void __cluster_dims__(2) send(const int* in, int* out) {
    namespace ptx = cuda::ptx;
    __shared__ alignas(16) int words[4], one, other;
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    const cg::cluster_group cluster = cg::this_cluster();
    init(&barrier, 1 + blockIdx.x);
    ptx::fence_proxy_async();
    cluster.sync();
    if (blockIdx.x == 0) {
        cuda::device::memcpy_async_tx(words, in, cuda::aligned_size_t<16>(16), barrier);
        barrier.wait(cuda::device::barrier_arrive_tx(barrier, 1, 16));
        uint64_t* theirs = cluster.map_shared_rank(cuda::device::barrier_native_handle(barrier), 1);
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_shared, cluster.map_shared_rank(words, 1),
                           words, 16, theirs);
        ptx::st_async(cluster.map_shared_rank(&one, 1), words[0], theirs);
        *cluster.map_shared_rank(&other, 1) = words[1];
        ptx::mbarrier_arrive(ptx::sem_release, ptx::scope_cluster, ptx::space_cluster, theirs);
    } else {
        const uint64_t token = cuda::device::barrier_arrive_tx(barrier, 1, 16 + 4);
        while (!ptx::mbarrier_try_wait(ptx::sem_acquire, ptx::scope_cluster,
                                       cuda::device::barrier_native_handle(barrier), token)) {
        }
        *out = one + other + words[2] + words[3];
    }
    cluster.sync();
}

void messages() {
    const int words[4] = {1, 20, 300, 4000};
    int* out = on_device(words, 1);
    send<<<2, 1>>>(on_device(words, 4), out);
    EXPECT(fetch(out) == 4321);
}
