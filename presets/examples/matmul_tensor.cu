// A times B transposed on tensor cores, from swizzled tiles. Usage: matmul_tensor [n]
#include <cuda_fp16.h>
#include <stdio.h>
#include <stdlib.h>

#define TILE 64
#define SWIZZLE 1  // With 0, the eight rows of each ldmatrix fall in the same four banks.

// A tile's row is 128 bytes, in eight pieces. The swizzle orders them differently in each row.
__device__ unsigned piece(const half* tile, int row, int column) {
    int place = SWIZZLE ? column ^ row % 8 : column;
    return (unsigned)__cvta_generic_to_shared(tile) + row * 128 + place * 16;
}

__device__ void start_copy(half* tile, const half* from, int n) {
    for (int i = 0; i < 4; i++) {
        int row = 16 * i + threadIdx.x / 8;
        int column = threadIdx.x % 8;
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(piece(tile, row, column)),
                     "l"(from + row * n + 8 * column));
    }
}

// Four matrices of 8 x 8. Each lane gives the address of one row.
__device__ void load_four(unsigned (&to)[4], unsigned address) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(address));
}

__device__ void multiply(float (&sum)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// Each of four warps has 32 x 32 sums. The next tiles arrive while these are multiplied.
__global__ void matmul_tensor(const half* a, const half* b, float* c, int n) {
    __shared__ __align__(128) half as[2][TILE * TILE], bs[2][TILE * TILE];
    int lane = threadIdx.x % 32;
    int top = threadIdx.x / 64 * 32;
    int left = threadIdx.x / 32 % 2 * 32;
    a += blockIdx.y * TILE * n;
    b += blockIdx.x * TILE * n;
    float sums[2][4][4] = {};
    start_copy(as[0], a, n);
    start_copy(bs[0], b, n);
    for (int t = 0; t < n; t += TILE) {
        int now = t / TILE % 2;
        asm volatile("cp.async.wait_all;" ::: "memory");
        __syncthreads();
        if (t + TILE < n) {
            start_copy(as[1 - now], a + t + TILE, n);
            start_copy(bs[1 - now], b + t + TILE, n);
        }
#pragma unroll
        for (int k = 0; k < 8; k += 2) {
            unsigned x[2][4], y[2][4];
            for (int i = 0; i < 2; i++) {
                load_four(x[i], piece(as[now], top + 16 * i + lane % 16, k + lane / 16));
                load_four(y[i], piece(bs[now], left + 16 * i + lane % 16, k + lane / 16));
            }
            for (int i = 0; i < 2; i++)
                for (int j = 0; j < 4; j++)
                    multiply(sums[i][j], x[i], y[j / 2][j % 2], y[j / 2][j % 2 + 2]);
        }
    }
    c += (blockIdx.y * TILE + top + lane / 4) * n + blockIdx.x * TILE + left + lane % 4 * 2;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            *(float2*)&c[8 * i * n + 8 * j] = {sums[i / 2][j][i % 2 * 2], sums[i / 2][j][i % 2 * 2 + 1]};
}

int main(int argc, char** argv) {
    int n = argc > 1 ? atoi(argv[1]) : 128;  // a multiple of 64
    size_t bytes = (size_t)n * n * sizeof(half);
    half* a = (half*)malloc(bytes);
    half* b = (half*)malloc(bytes);
    float* c = (float*)malloc(2 * bytes);
    for (int i = 0; i < n * n; i++) {
        a[i] = i % 11 - 5;
        b[i] = i % 7 - 3;
    }
    half *da, *db;
    float* dc;
    cudaMalloc(&da, bytes);
    cudaMalloc(&db, bytes);
    cudaMalloc(&dc, 2 * bytes);
    cudaMemcpy(da, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(db, b, bytes, cudaMemcpyHostToDevice);
    matmul_tensor<<<dim3(n / TILE, n / TILE), 128>>>(da, db, dc, n);
    cudaMemcpy(c, dc, 2 * bytes, cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int at = 0; at < n * n; at += n * n / 1000 | 1) {  // a sample
        int sum = 0;
        for (int k = 0; k < n; k++)
            sum += ((at / n * n + k) % 11 - 5) * ((at % n * n + k) % 7 - 3);
        wrong += sum != c[at];
    }
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
