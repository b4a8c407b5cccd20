#include "course.h"

template <unsigned int blockSize, class T>
__device__ void warp_sum(T* data, unsigned tid) {
    for (unsigned s = blockSize >= 64 ? 32 : blockSize / 2; s > 0; s >>= 1) {
        T other = tid < s ? data[tid + s] : 0;
        __syncwarp();
        data[tid] += other;
        __syncwarp();
    }
}

template <class T, unsigned int blockSize>
__global__ void sum(T* in, T* out) {
    extern __shared__ unsigned char raw[];
    T* data = reinterpret_cast<T*>(raw);
    unsigned tid = threadIdx.x, i = blockIdx.x * (blockSize * 2) + tid;
    data[tid] = in[i] + in[i + blockSize];
    __syncthreads();
    if (blockSize >= 128) { if (tid < 64) data[tid] += data[tid + 64]; __syncthreads(); }
    if (tid < 32) warp_sum<blockSize>(data, tid);
    if (tid == 0) out[blockIdx.x] = data[0];
}

template <class T>
void run(int threads) {
    T *in = random_array<T>(1024), *out = zeros<T>(16);
    switch (threads) {
        case 128: sum<T, 128><<<4, 128, 128 * sizeof(T)>>>(in, out); break;
        default: sum<T, 32><<<16, 32, 32 * sizeof(T)>>>(in, out);
    }
    show("sums", out, 16);
}

int main() { run<int>(128), run<double>(128), run<float>(32); }
