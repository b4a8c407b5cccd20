#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "../course.h"

namespace cg = cooperative_groups;

__device__ int group_sum(cg::thread_group g, int* temp, int value) {
    for (int i = g.size() / 2; i > 0; i /= 2) {
        temp[g.thread_rank()] = value;
        g.sync();
        if (g.thread_rank() < i) value += temp[g.thread_rank() + i];
        g.sync();
    }
    return value;
}

__global__ void run(const int* in, int* out) {
    __shared__ int temp[64];
    cg::thread_block block = cg::this_thread_block();
    auto tile = cg::tiled_partition<8>(block);
    int t = block.thread_rank(), value = in[t], result = group_sum(block, temp, value);
    cg::sync(block);
    result += cg::reduce(tile, value, cg::plus<int>()) + tile.shfl_down(value, 1) + tile.ballot(value & 1) + tile.meta_group_rank();
    if (value % 3 == 0) {
        cg::coalesced_group active = cg::coalesced_threads();
        result += 100 * active.thread_rank() + active.shfl(value, active.size() - 1);
    }
    out[t] = result;
}

int main() {
    int* out = zeros<int>(64);
    run<<<1, dim3(16, 4)>>>(random_array<int>(64), out);
    show("out", out, 64);
}
