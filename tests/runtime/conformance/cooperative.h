// Cooperative launches, and the grid's barrier.
#include <cooperative_groups.h>

__global__ void pass_round(int* values, int rounds, int* valid) {
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    const int own = grid.thread_rank();
    if (own == 0) {
        *valid = grid.is_valid();
    }
    values[own] = own;
    for (int round = 0; round < rounds; ++round) {
        grid.sync();
        const int taken = values[(own + blockDim.x) % grid.size()];
        grid.sync();
        values[own] = taken;
    }
}

void cooperative() {
    int can, sms, blocks, rounds = 3, *values, *valid;
    OK(cudaDeviceGetAttribute(&can, cudaDevAttrCooperativeLaunch, 0));
    EXPECT(can == 1);
    OK(cudaMalloc(&values, 256 * sizeof(int)));
    OK(cudaMalloc(&valid, sizeof(int)));
    void* arguments[] = {&values, &rounds, &valid};
    for (int launch = 0; launch < 2; ++launch) {
        OK(cudaLaunchCooperativeKernel((void*)pass_round, 4, 64, arguments));
        EXPECT(fetch(valid) == 1 && fetch(values + 5) == 197 && fetch(values + 255) == 191);
    }
    // On an H100, a stream's later launches keep the 1, so this takes another stream.
    cudaStream_t other;
    OK(cudaStreamCreate(&other));
    pass_round<<<4, 64, 0, other>>>(values, 0, valid);
    EXPECT(fetch(valid) == 0);

    OK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, pass_round, 64, 0));
    FAILS(cudaErrorCooperativeLaunchTooLarge,
          cudaLaunchCooperativeKernel((void*)pass_round, sms * blocks + 1, 64, arguments));
}
