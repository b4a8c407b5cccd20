// What nvcc makes of CUDA's later features. Each kernel runs as one block of 32 threads.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cassert>
#include <cstdio>
#include <cuda/barrier>

using namespace nvcuda;

__global__ void prints(int* out) {
    const char* const names[] = {"even", "odd"};
    if (threadIdx.x < 2) {
        out[threadIdx.x] = printf("%d is %s, %5.2f %lld\n", threadIdx.x, names[threadIdx.x],
                                  threadIdx.x / 4.0, 1LL << 40);
    }
}

__global__ void asserts(int* out) {
    if (threadIdx.x == 0) {
        printf("before\n");
    }
    __syncwarp();
    assert(out[threadIdx.x] < 7);
}

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__device__ __noinline__ int digits_down(int n, const int* outer);
__device__ __noinline__ int digits_up(int n, const int* outer) {
    const int own[3] = {n, outer[n % 3], 2 * n};
    return n == 0 ? outer[1] : digits_down(n - 1, own) + own[n % 3];
}
__device__ int digits_down(int n, const int* outer) { return digits_up(n, outer) ^ outer[2]; }

__global__ void recursion(int* out) {
    const int start[3] = {1, 2, 3};
    out[threadIdx.x] = fibonacci(threadIdx.x % 11) * 1000 + digits_up(threadIdx.x % 7, start);
}

__global__ void runaway(int* out) { out[0] = fibonacci(out[100] * 100); }

struct Shape {
    __device__ virtual int area() const = 0;
};
struct Square : Shape {
    int side;
    __device__ int area() const override { return side * side; }
};
struct Pair : Shape {
    const Shape* parts[2];
    __device__ int area() const override { return parts[0]->area() + 2 * parts[1]->area(); }
};
__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*operations[])(int) = {twice, negated, fibonacci};

__global__ void pointers(int* out) {
    const int t = threadIdx.x;
    Square square;
    square.side = t;
    Pair pairs[2];
    pairs[0].parts[0] = pairs[0].parts[1] = pairs[1].parts[0] = &square;
    pairs[1].parts[1] = &pairs[0];
    const Shape* const shapes[] = {&square, &pairs[0], &pairs[1]};
    out[t] = shapes[out[t] % 3]->area() + operations[t % 3](t % 8);
}

struct Table {
    int cells[8];
};
__device__ __noinline__ int pick(Table table, int index) {
    table.cells[index % 5] += 100;
    return table.cells[index % 8];
}

__global__ void by_value(int* out) {
    Table table;
    for (int i = 0; i < 8; ++i) {
        table.cells[i] = out[i] * 3;
    }
    out[threadIdx.x] = pick(table, threadIdx.x);
}

__global__ void halves(int* out) {
    const __half2 pair = __floats2half2_rn(threadIdx.x, 0.5f);
    const __half2 result = __hfma2(pair, pair, __hneg2(pair));
    const __nv_bfloat16 brain = __hmul(__int2bfloat16_rn(threadIdx.x), __float2bfloat16(2));
    out[threadIdx.x] = __half2int_rn(__low2half(result)) + __hlt(__high2half(result), __half(0)) +
                       __bfloat162int_rz(brain);
}

__global__ void pipelined(int* out) {
    __shared__ int stages[2][32];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    const int t = threadIdx.x;
    if (t == 0) {
        init(&barrier, 32);
    }
    __syncthreads();
    __pipeline_memcpy_async(&stages[0][t], out + 32 + t, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    cuda::memcpy_async(&stages[1][t], out + 64 + t, cuda::aligned_size_t<4>(4), barrier);
    barrier.arrive_and_wait();
    out[t] = stages[0][31 - t] * stages[1][31 - t];
}

__global__ void sampled(int* out, cudaTextureObject_t image, cudaTextureObject_t row) {
    out[threadIdx.x] = 4 * tex2D<float>(image, threadIdx.x % 4 + 0.75f, 1) + tex1Dfetch<int>(row, 127 - threadIdx.x);
}

// D = A B + C, with A[i][k] = (i + 2 k) mod 5 - 2, B[k][j] = (k + 3 j) mod 7 - 3 and C[i][j] = i - j.
// Every stride is 48 elements. D is left in `out`, row by row.
template <int M, int N, int K, class In, class Stored, class Sum, bool kByRows>
__device__ void multiply(int* out) {
    using LayoutA = std::conditional_t<kByRows, wmma::row_major, wmma::col_major>;
    using LayoutB = std::conditional_t<kByRows, wmma::col_major, wmma::row_major>;
    __shared__ alignas(32) Stored a[32 * 48], b[32 * 48];
    __shared__ alignas(32) Sum c[32 * 48];
    const auto at = [](int row, int column, bool by_rows) { return by_rows ? row * 48 + column : column * 48 + row; };
#pragma unroll 1
    for (int i = 0, j = threadIdx.x; i < 32; ++i) {
        a[at(i, j, kByRows)] = static_cast<float>((i + 2 * j) % 5 - 2);
        b[at(i, j, !kByRows)] = static_cast<float>((i + 3 * j) % 7 - 3);
        c[at(i, j, kByRows)] = static_cast<float>(i - j);
    }
    __syncthreads();
    wmma::fragment<wmma::matrix_a, M, N, K, In, LayoutA> left;
    wmma::fragment<wmma::matrix_b, M, N, K, In, LayoutB> right;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> sum;
    wmma::load_matrix_sync(left, a, 48);
    wmma::load_matrix_sync(right, b, 48);
    wmma::load_matrix_sync(sum, c, 48, kByRows ? wmma::mem_row_major : wmma::mem_col_major);
    wmma::mma_sync(sum, left, right, sum);
    wmma::store_matrix_sync(c, sum, 48, kByRows ? wmma::mem_col_major : wmma::mem_row_major);
    __syncthreads();
#pragma unroll 1
    for (int i = threadIdx.x; i < M * N; i += 32) {
        out[i] = static_cast<float>(c[at(i / N, i % N, !kByRows)]);
    }
}

using Brain = __nv_bfloat16;
__global__ void f16_16x16x16(int* out) { multiply<16, 16, 16, half, half, float, true>(out); }
__global__ void f16_32x8x16(int* out) { multiply<32, 8, 16, half, half, half, false>(out); }
__global__ void f16_8x32x16(int* out) { multiply<8, 32, 16, half, half, half, true>(out); }
__global__ void bf16_8x32x16(int* out) { multiply<8, 32, 16, Brain, Brain, float, false>(out); }
__global__ void s8_32x8x16(int* out) { multiply<32, 8, 16, signed char, signed char, int, true>(out); }
__global__ void tf32_16x16x8(int* out) { multiply<16, 16, 8, wmma::precision::tf32, float, float, false>(out); }
__global__ void f64_8x8x4(int* out) { multiply<8, 8, 4, double, double, double, true>(out); }
