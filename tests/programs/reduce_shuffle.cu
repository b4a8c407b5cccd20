#include "course.h"

#define FULL_MASK 0xffffffff
template <typename T>
__inline__ __device__ T warp_sum(T value) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2) value += __shfl_down_sync(FULL_MASK, value, offset);
    return value;
}

template <typename T>
__global__ void total(const T* in, T* out, size_t n) {
    __shared__ T partial[32];
    T value = 0;
    for (size_t i = threadIdx.x; i < n; i += blockDim.x) value += __ldg(&in[i]);
    value = warp_sum(value);
    if (threadIdx.x % warpSize == 0) partial[threadIdx.x / warpSize] = value;
    __syncthreads();
    if (threadIdx.x >= warpSize) return;
    value = warp_sum<T>(threadIdx.x < blockDim.x / warpSize ? partial[threadIdx.x] : 0);
    if (!threadIdx.x) *out = value;
}

int main() {
    double* real = zeros<double>(1);
    long long* whole = zeros<long long>(1);
    total<<<1, 128>>>(random_array<double>(999), real, 999);
    total<<<1, 96>>>(random_array<long long>(500, 1 << 30), whole, 500);
    show("real", real, 1), show("whole", whole, 1);
}
