#include "arrays.h"
const int n = 1 << 20;
#ifdef memory_latency
const int each = 8;
#else
const int each = 1;
#endif

__global__ void sum(const int* in, int* total) {
    unsigned t = threadIdx.x;
    int own = 0;
    for (int k = 0; k < each; k++) own += in[(blockIdx.x * each + k) * blockDim.x + t];
#ifdef atomic_contention
    __shared__ int part[256];
    part[t] = own;
    __syncthreads();
#if defined(bank_conflicts)
    for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (t < stride) part[t] += part[t + stride];
#else
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
#if defined(divergence)
        if (2 * stride * t < blockDim.x) part[2 * stride * t] += part[2 * stride * t + stride];
#elif defined(integer_division)
        if ((t & (2 * stride - 1)) == 0) part[t] += part[t + stride];
#else
        if (t % (2 * stride) == 0) part[t] += part[t + stride];
#endif
#endif
        __syncthreads();
    }
    if (t == 0) atomicAdd(total, part[0]);
#else
    atomicAdd(total, own);
#endif
}

int main() {
    auto in = pattern<int>(n, 16);
    int* total = on_device(std::vector<int>(1));
    sum<<<n / 256 / each, 256>>>(on_device(in), total);
    return element(total, 0) != n / 16 * 120;
}
