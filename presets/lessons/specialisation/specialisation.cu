// One block multiplies 128 rows of A by 128 rows of B, 64 columns at a time. Each step's two tiles
// lie together in global memory, already swizzled, so that one bulk copy brings them.
#include <cuda_fp16.h>
#include <stdio.h>

#define STAGES 4

struct Tiles {
    half a[128 * 64], b[128 * 64];
};

struct Buffers {
    Tiles tiles[STAGES];
    unsigned long long full[STAGES], empty[STAGES];  // mbarriers
};

extern __shared__ __align__(1024) Buffers buffers[];

__device__ unsigned offset(const void* shared) {
    return (unsigned)__cvta_generic_to_shared(shared);
}

__device__ void prepare() {
    if (threadIdx.x < STAGES) {
        asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(offset(&buffers->full[threadIdx.x])));
        asm volatile("mbarrier.init.shared.b64 [%0], 8;" ::"r"(offset(&buffers->empty[threadIdx.x])));
        asm volatile("fence.proxy.async;" ::: "memory");
    }
    __syncthreads();
}

__device__ void await(const void* mbarrier, int phase) {
    asm volatile(
        "{ .reg .pred done;\n"
        "again: mbarrier.try_wait.parity.shared.b64 done, [%0], %1;\n"
        "@!done bra again; }" ::"r"(offset(mbarrier)),
        "r"(phase % 2)
        : "memory");
}

// The stage's mbarrier `full` completes when the last byte has landed.
__device__ void start_copy(int stage, const Tiles* from) {
    unsigned full = offset(&buffers->full[stage]);
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(full), "n"(sizeof(Tiles))
                 : "memory");
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 :
                 : "r"(offset(&buffers->tiles[stage])), "l"(from), "n"(sizeof(Tiles)), "r"(full)
                 : "memory");
}

// Rows of 128 bytes, swizzled, with 1,024 bytes from each eight rows to the next.
__device__ unsigned long long descriptor(const half* tile) {
    return offset(tile) / 16 | 1ull << 16 | 64ull << 32 | 1ull << 62;
}

#define FOUR(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
#define SUMS SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)

// Each warpgroup of four warps takes 64 rows of A.
__device__ void multiply(float (&sums)[64], int stage) {
    unsigned long long a = descriptor(buffers->tiles[stage].a + threadIdx.x / 128 * 64 * 64);
    unsigned long long b = descriptor(buffers->tiles[stage].b);
    asm volatile("wgmma.fence.sync.aligned;" : SUMS::"memory");
#pragma unroll
    for (int k = 0; k < 4; k++)
        asm volatile(
            "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
            "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15,"
            "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31,"
            "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47,"
            "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
            "}, %64, %65, 1, 1, 1, 0, 0;"
            : SUMS
            : "l"(a + 2 * k), "l"(b + 2 * k));
    asm volatile("wgmma.commit_group.sync.aligned;");
    asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS::"memory");
}

__device__ void store(const float (&sums)[64], float* c) {
    c += (threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4) * 128 + threadIdx.x % 4 * 2;
#pragma unroll
    for (int i = 0; i < 32; i++)
        *(float2*)&c[i % 2 * 8 * 128 + i / 2 * 8] = {sums[2 * i], sums[2 * i + 1]};
}

// Eight warps wait for a copy, multiply, and only then start the next copy.
__global__ void in_turn(const half* tiles, float* c, int steps) {
    prepare();
    float sums[64] = {};
    for (int step = 0; step < steps; step++) {
        if (threadIdx.x == 0)
            start_copy(0, (const Tiles*)tiles + step);
        await(&buffers->full[0], step);
        multiply(sums, 0);
        __syncthreads();
    }
    store(sums, c);
}

// A ninth warp only copies, as soon as the other eight have emptied a stage.
__global__ void specialised(const half* tiles, float* c, int steps) {
    prepare();
    if (threadIdx.x == 256) {
        for (int step = 0; step < steps; step++) {
            if (step >= STAGES)
                await(&buffers->empty[step % STAGES], step / STAGES - 1);
            start_copy(step % STAGES, (const Tiles*)tiles + step);
        }
    } else if (threadIdx.x < 256) {
        float sums[64] = {};
        for (int step = 0; step < steps; step++) {
            await(&buffers->full[step % STAGES], step / STAGES);
            multiply(sums, step % STAGES);
            if (threadIdx.x % 32 == 0)
                asm volatile("mbarrier.arrive.shared.b64 _, [%0];"
                             :
                             : "r"(offset(&buffers->empty[step % STAGES]))
                             : "memory");
        }
        store(sums, c);
    }
}

// The lesson's workloads do not run this. It checks both kernels.
int main() {
    const int steps = 6;
    const auto value = [](int row, int k) {
        return (row * 31 + k * 7 + row * k) % 9 - 4;  // B's rows count on from 128.
    };
    half* tiles;
    float* c;
    cudaMallocManaged(&tiles, steps * sizeof(Tiles));
    cudaMallocManaged(&c, 2 * 128 * 128 * sizeof(float));
    for (int row = 0; row < 256; row++)
        for (int k = 0; k < 64 * steps; k++)
            tiles[(k / 64 * 256 + row) * 64 + (k % 64 ^ row % 8 * 8)] = value(row, k);
    cudaMemPrefetchAsync(tiles, steps * sizeof(Tiles), {cudaMemLocationTypeDevice, 0}, 0);
    cudaFuncSetAttribute(in_turn, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Buffers));
    cudaFuncSetAttribute(specialised, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Buffers));
    in_turn<<<1, 256, sizeof(Buffers)>>>(tiles, c, steps);
    specialised<<<1, 288, sizeof(Buffers)>>>(tiles, c + 128 * 128, steps);
    cudaDeviceSynchronize();
    int wrong = 0;
    for (int at = 0; at < 2 * 128 * 128; at += 37) {
        int sum = 0;
        for (int k = 0; k < 64 * steps; k++)
            sum += value(at / 128 % 128, k) * value(128 + at % 128, k);
        wrong += sum != c[at];
    }
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
