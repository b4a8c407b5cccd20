#include "course.h"

template <const int BM, const int BK, const int TM>
__global__ void __launch_bounds__((BM * BM) / (TM * TM), 1) sgemm(int n, const float* A, const float* B, float* C) {
    static_assert(BM % TM == 0, "tiles must divide");
    constexpr int kThreads = BM * BM / (TM * TM);
    __shared__ float As[BM * BK], Bs[BK * BM];
    const uint row = threadIdx.x / (BM / TM), col = threadIdx.x % (BM / TM);
    A += blockIdx.y * BM * n;
    B += blockIdx.x * BM;
    float results[TM * TM] = {0.0}, a[TM], b[TM];
    for (uint k = 0; k < n; k += BK, A += BK, B += BK * n) {
        for (uint i = threadIdx.x; i < BM * BK; i += kThreads) {
            As[i] = A[i / BK * n + i % BK];
            Bs[i] = B[i / BM * n + i % BM];
        }
        __syncthreads();
#pragma unroll
        for (uint dot = 0; dot < BK; ++dot) {
            for (uint i = 0; i < TM; ++i) a[i] = As[(row * TM + i) * BK + dot], b[i] = Bs[dot * BM + col * TM + i];
            for (uint i = 0; i < TM; ++i)
                for (uint j = 0; j < TM; ++j) results[i * TM + j] += a[i] * b[j];
        }
        __syncthreads();
    }
    for (uint i = 0; i < TM * TM; ++i)
        C[(blockIdx.y * BM + row * TM + i / TM) * n + blockIdx.x * BM + col * TM + i % TM] = results[i];
}

int main() {
    float *a = random_array<float>(4096), *b = random_array<float>(4096), *c = zeros<float>(4096);
    sgemm<32, 8, 4><<<dim3(2, 2), 64>>>(64, a, b, c);
    show("c", c, 4096);
}
