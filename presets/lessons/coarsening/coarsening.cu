template <int each>
__global__ void forces(const float* position, const float* charge, float* out) {
    int first = blockIdx.x * blockDim.x * each + threadIdx.x;
    float sum[each] = {};
    for (int source = 0; source < 64; source++) {
        float at = position[source];
        float q = charge[source];
#pragma unroll
        for (int k = 0; k < each; k++)
            sum[k] += q * (first + k * blockDim.x - at);
    }
#pragma unroll
    for (int k = 0; k < each; k++)
        out[first + k * blockDim.x] = sum[k];
}

template __global__ void forces<1>(const float*, const float*, float*);
template __global__ void forces<4>(const float*, const float*, float*);
