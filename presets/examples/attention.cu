// Flash attention for one head of 64. The scores never leave the registers. Usage: attention [length]
#include <cuda_fp16.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define HEAD 64
#define TILE 32

// A tile's row is 128 bytes, in eight pieces. The swizzle orders them differently in each row.
__device__ unsigned piece(const half* tile, int row, int column) {
    return (unsigned)__cvta_generic_to_shared(tile) + row * 128 + (column ^ row % 8) * 16;
}

__device__ void start_copy(half* tile, const half* from) {
    for (int i = 0; i < 4; i++) {
        int row = 8 * i + threadIdx.x / 8;
        int column = threadIdx.x % 8;
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(piece(tile, row, column)),
                     "l"(from + row * HEAD + 8 * column));
    }
}

// Four matrices of 8 x 8. Each lane gives the address of one row.
__device__ void load_four(unsigned (&to)[4], unsigned address) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(address));
}

__device__ void load_transposed(unsigned (&to)[4], unsigned address) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(address));
}

__device__ void multiply(float (&sum)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

__device__ unsigned pair(float low, float high) {
    half2 both = __floats2half2_rn(low, high);
    return *(unsigned*)&both;
}

// Each of two warps has 16 queries, and the keys and values go by in tiles.
__global__ void attention(const half* queries, const half* keys, const half* values, float* out, int length) {
    __shared__ __align__(128) half qs[TILE * HEAD], ks[TILE * HEAD], vs[TILE * HEAD];
    int lane = threadIdx.x % 32;
    int top = threadIdx.x / 32 * 16;
    float sums[8][4] = {};
    float most[2] = {-1e30f, -1e30f};
    float total[2] = {};
    start_copy(qs, queries + blockIdx.x * TILE * HEAD);
    for (int first = 0; first < length; first += TILE) {
        start_copy(ks, keys + first * HEAD);
        start_copy(vs, values + first * HEAD);
        asm volatile("cp.async.wait_all;" ::: "memory");
        __syncthreads();
        float scores[4][4] = {};
        unsigned x[4], y[4];
        for (int k = 0; k < 8; k += 2) {
            load_four(x, piece(qs, top + lane % 16, k + lane / 16));
            for (int j = 0; j < 2; j++) {
                load_four(y, piece(ks, 16 * j + lane % 16, k + lane / 16));
                multiply(scores[2 * j], x, y[0], y[2]);
                multiply(scores[2 * j + 1], x, y[1], y[3]);
            }
        }
        // Four lanes share a row. A new maximum scales all that has been summed.
        for (int row = 0; row < 2; row++) {
            float high = most[row];
            for (int i = 0; i < 8; i++)
                high = fmaxf(high, scores[i / 2][2 * row + i % 2]);
            for (int apart = 1; apart < 4; apart *= 2)
                high = fmaxf(high, __shfl_xor_sync(~0u, high, apart));
            float scale = __expf((most[row] - high) * 0.125f);
            most[row] = high;
            total[row] *= scale;
            for (int i = 0; i < 16; i++)
                sums[i / 2][2 * row + i % 2] *= scale;
            for (int i = 0; i < 8; i++) {
                float weight = __expf((scores[i / 2][2 * row + i % 2] - high) * 0.125f);
                scores[i / 2][2 * row + i % 2] = weight;
                total[row] += weight;
            }
        }
        // Two accumulators lie in the lanes as one factor does, so the weights need not move.
        for (int k = 0; k < 2; k++) {
            for (int i = 0; i < 4; i++)
                x[i] = pair(scores[2 * k + i / 2][i % 2 * 2], scores[2 * k + i / 2][i % 2 * 2 + 1]);
            for (int j = 0; j < 8; j += 2) {
                load_transposed(y, piece(vs, 16 * k + lane % 16, j + lane / 16));
                multiply(sums[j], x, y[0], y[1]);
                multiply(sums[j + 1], x, y[2], y[3]);
            }
        }
        __syncthreads();
    }
    out += (blockIdx.x * TILE + top + lane / 4) * HEAD + lane % 4 * 2;
    for (int row = 0; row < 2; row++) {
        for (int apart = 1; apart < 4; apart *= 2)
            total[row] += __shfl_xor_sync(~0u, total[row], apart);
        float share = 1 / total[row];
        for (int i = 0; i < 8; i++)
            *(float2*)&out[8 * row * HEAD + 8 * i] = {sums[i][2 * row] * share, sums[i][2 * row + 1] * share};
    }
}

int main(int argc, char** argv) {
    int length = argc > 1 ? atoi(argv[1]) : 128;  // a multiple of 32
    int count = length * HEAD;
    // The queries, then the keys, then the values.
    float* data = (float*)malloc(3 * count * sizeof(float));
    half* halves = (half*)malloc(3 * count * sizeof(half));
    float* out = (float*)malloc(count * sizeof(float));
    unsigned seed = 1;
    for (int i = 0; i < 3 * count; i++) {
        seed = seed * 1664525 + 1013904223;
        data[i] = (seed >> 20) % 17 / 4.0f - 2;
        halves[i] = data[i];
    }
    half* in;
    float* result;
    cudaMalloc(&in, 3 * count * sizeof(half));
    cudaMalloc(&result, count * sizeof(float));
    cudaMemcpy(in, halves, 3 * count * sizeof(half), cudaMemcpyHostToDevice);
    attention<<<length / TILE, 64>>>(in, in + count, in + 2 * count, result, length);
    cudaMemcpy(out, result, count * sizeof(float), cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int query = 0; query < length; query += length / 16 | 1) {  // a sample
        double sums[HEAD] = {};
        double total = 0;
        for (int key = 0; key < length; key++) {
            double score = 0;
            for (int i = 0; i < HEAD; i++)
                score += data[query * HEAD + i] * data[count + key * HEAD + i];
            double weight = exp(score / 8);
            total += weight;
            for (int i = 0; i < HEAD; i++)
                sums[i] += weight * data[2 * count + key * HEAD + i];
        }
        // The kernel rounds its weights to halves.
        for (int i = 0; i < HEAD; i++)
            wrong += !(fabs(out[query * HEAD + i] - sums[i] / total) < 2e-3);
    }
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
