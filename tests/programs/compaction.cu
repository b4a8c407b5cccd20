#include "course.h"

__global__ void keep_odd(const int* in, int* out, int* count) {
    const int lane = threadIdx.x & 31;
    int kept = 0;
    for (int base = 0; base < 256; base += 32) {
        int value = in[base + lane];
        unsigned votes = __ballot_sync(~0u, value & 1);
        if (value & 1) out[kept + __popc(votes & ((1u << lane) - 1))] = value;
        kept += __popc(votes);
        if (__any_sync(~0u, value == 7) && !__all_sync(~0u, value > 0) && lane == __ffs(votes) - 1) atomicAdd(count + 1, 1);
    }
    count[0] = __shfl_sync(~0u, kept, 5) + __shfl_xor_sync(~0u, 0, 1) + __shfl_up_sync(~0u, 0, 2, 8);
}

int main() {
    int *out = zeros<int>(256), *count = zeros<int>(2);
    keep_odd<<<1, 32>>>(random_array<int>(256, 20), out, count);
    show("kept", out, 256), show("count", count, 2);
}
