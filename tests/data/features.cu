// Language features beyond the examples, so that the tests see them as nvcc compiles them.
#include <stdio.h>

struct Mixed { char tag; short count; double weight; };

__constant__ int primes[4] = {2, 3, 5, 7};
__device__ int offset = 1000;

__noinline__ __device__ Mixed blend(Mixed m, int t) {
    if (t % 2) return {(char)-m.tag, (short)(m.count + t), m.weight * 2};
    return m;
}

__global__ void calls(int* out) {
    int t = threadIdx.x;
    Mixed m = blend({(char)t, (short)-300, t + 0.5}, t);
    out[t] = m.tag + m.count + (int)m.weight + primes[t % 4] + offset;
}

__global__ void local_array(int* out) {
    int t = threadIdx.x, cells[16];
    for (int i = 0; i < 16; i++) cells[i] = i * t;
    cells[out[t] % 16] += 5;
    out[t] = cells[t % 16];
}

__noinline__ __device__ int through(const int* pointer) { return *pointer; }

__global__ void generic_pointers(int* out) {
    extern __shared__ int dynamic[];
    int t = threadIdx.x, own = 200 + t;
    dynamic[t] = 100 + t;
    out[32 + t] = 300 + t;
    out[t] = through(t % 3 == 0 ? &dynamic[t] : t % 3 == 1 ? &own : &out[32 + t]);
}

__global__ void warp_sum(int* out) {
    int sum = threadIdx.x;
    for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
    out[threadIdx.x] = sum + __popc(__ballot_sync(~0u, threadIdx.x % 3 == 0)) +
                       __syncthreads_count(threadIdx.x < 5);
}

__global__ void vectors(int* out) {
    int4 v = ((int4*)out)[threadIdx.x];
    ((int4*)out)[threadIdx.x] = make_int4(v.w, v.z, v.y, v.x);
}

__global__ void maths(int* out) {
    float x = 0.37f * threadIdx.x;
    float* results = (float*)out + 4 * threadIdx.x;
    results[0] = sinf(x * 1e6f);
    results[1] = expf(x) / sqrtf(x + 1);
    results[2] = (float)pow(x + 1.0, 1.7);
    results[3] = (float)cos(x * 1e10);
}

namespace shapes {
template <int N> __global__ void fill(int* out) { out[threadIdx.x] = N; }
template __global__ void fill<3>(int*);
template __global__ void fill<4>(int*);
}

__global__ void allocates(int** out) { *out = static_cast<int*>(malloc(4)); }
