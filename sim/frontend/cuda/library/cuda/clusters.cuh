// Where a block is in its cluster, and how it reaches the others.
#define __CLUSTER_SHAPE(name, source) \
    __AXES(dim3, name##_axes, source) \
    __device__ dim3 name() {          \
        return name##_axes;           \
    }
#define __CLUSTER_NUMBER(name, source)                   \
    __device__ unsigned name() {                         \
        unsigned number;                                 \
        asm("mov.u32 %0, %%" source ";" : "=r"(number)); \
        return number;                                   \
    }
__CLUSTER_SHAPE(__clusterDim, "cluster_nctaid")
__CLUSTER_SHAPE(__clusterRelativeBlockIdx, "cluster_ctaid")
__CLUSTER_SHAPE(__clusterGridDimInClusters, "nclusterid")
__CLUSTER_SHAPE(__clusterIdx, "clusterid")
__CLUSTER_NUMBER(__clusterRelativeBlockRank, "cluster_ctarank")
__CLUSTER_NUMBER(__clusterSizeInBlocks, "cluster_nctarank")

__device__ unsigned __clusterDimIsSpecified() {
    bool is;
    asm("mov.pred %0, %%is_explicit_cluster;" : "=b"(is));
    return is;
}

__device__ void* __cluster_map_shared_rank(const void* address, unsigned rank) {
    void* theirs;
    asm("mapa.u64 %0, %1, %2;" : "=l"(theirs) : "l"(address), "r"(rank));
    return theirs;
}
__device__ unsigned __cluster_query_shared_rank(const void* address) {
    unsigned rank;
    asm("getctarank.u64 %0, %1;" : "=r"(rank) : "l"(address));
    return rank;
}
__device__ uint2 __cluster_map_shared_multicast(const void* address, unsigned blocks) {
    return make_uint2(__cvta_generic_to_shared(address), blocks);
}

__device__ void __cluster_barrier_arrive() {
    asm volatile("barrier.cluster.arrive;" ::: "memory");
}
__device__ void __cluster_barrier_arrive_relaxed() {
    asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
}
__device__ void __cluster_barrier_wait() {
    asm volatile("barrier.cluster.wait;" ::: "memory");
}
__device__ void __threadfence_cluster() {
    asm volatile("fence.sc.cluster;" ::: "memory");
}
