// Launches with attributes, and the occupancy of clusters.
enum cudaClusterSchedulingPolicy {
    cudaClusterSchedulingPolicyDefault,
    cudaClusterSchedulingPolicySpread,
    cudaClusterSchedulingPolicyLoadBalancing
};
enum cudaLaunchAttributeID {
    cudaLaunchAttributeIgnore,
    cudaLaunchAttributeCooperative = 2,
    cudaLaunchAttributeClusterDimension = 4,
    cudaLaunchAttributeClusterSchedulingPolicyPreference,
    cudaLaunchAttributeProgrammaticStreamSerialization,
    cudaLaunchAttributePriority = 8
};
union alignas(8) cudaLaunchAttributeValue {
    char pad[64];
    int cooperative, programmaticStreamSerializationAllowed, priority;
    struct {
        unsigned x, y, z;
    } clusterDim;
    cudaClusterSchedulingPolicy clusterSchedulingPolicyPreference;
};
struct cudaLaunchAttribute {
    cudaLaunchAttributeID id;
    char pad[4];
    cudaLaunchAttributeValue val;
};
struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute* attrs;
    unsigned numAttrs;
};

__host__ cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* how, const void* kernel,
                                         void** arguments);
template <class... Parameters, class... Arguments>
__host__ cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* how,
                                        void (*kernel)(Parameters...), Arguments&&... arguments) {
    return [&](Parameters... converted) {
        void* places[] = {(void*)&converted..., nullptr};
        return cudaLaunchKernelExC(how, (const void*)kernel, places);
    }(static_cast<Arguments&&>(arguments)...);
}

__host__ cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel,
                                                    const cudaLaunchConfig_t* how);
__host__ cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* kernel,
                                                          const cudaLaunchConfig_t* how);
template <class T>
__host__ cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, T kernel,
                                                    const cudaLaunchConfig_t* how) {
    return cudaOccupancyMaxActiveClusters(clusters, (const void*)kernel, how);
}
template <class T>
__host__ cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, T kernel,
                                                          const cudaLaunchConfig_t* how) {
    return cudaOccupancyMaxPotentialClusterSize(blocks, (const void*)kernel, how);
}
