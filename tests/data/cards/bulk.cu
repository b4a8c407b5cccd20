// Bulk copies by one thread of each block, one at a time, as in HPMLL/NVIDIA-Hopper-Benchmark.
// Usage: bulk BLOCKS BYTES
#include "arrays.h"

__global__ void fetch(const char* array, unsigned bytes, int turns) {
    extern __shared__ __align__(16) char tile[];
    __shared__ unsigned long long full;
    const unsigned place = __cvta_generic_to_shared(tile), barrier = __cvta_generic_to_shared(&full);
    asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(barrier) : "memory");
    for (int turn = 0; turn < turns; turn++) {
        const char* from = array + (size_t(turn) * gridDim.x + blockIdx.x) * bytes;
        asm volatile(
            "{ .reg .b64 state; .reg .pred done;"
            "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
            "mbarrier.expect_tx.shared.b64 [%3], %2;"
            "mbarrier.arrive.shared.b64 state, [%3];"
            "WAIT: mbarrier.try_wait.shared.b64 done, [%3], state; @!done bra WAIT; }"
            ::"r"(place), "l"(from), "r"(bytes), "r"(barrier) : "memory");
    }
}

// No line is read twice, and the last launch has 12 turns more than the one before.
int main(int, char** arguments) {
    const int blocks = atoi(arguments[1]), bytes = atoi(arguments[2]);
    for (const int turns : {1, 4, 16}) fetch<<<blocks, 1, bytes>>>(unwritten<char>(size_t(turns) * blocks * bytes), bytes, turns);
    return cudaDeviceSynchronize();
}
