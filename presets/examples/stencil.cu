// Four steps of heat flow on a grid, each cell from its four neighbours. Usage: stencil [n]
#include <stdio.h>
#include <stdlib.h>

// The grid has a border of one cell, so no thread tests for an edge.
__host__ __device__ float average(const float* in, int at, int pitch) {
    return 0.25f * (in[at - 1] + in[at + 1] + in[at - pitch] + in[at + pitch]);
}

__global__ void stencil(const float* in, float* out, int pitch) {
    int x = blockIdx.x * blockDim.x + threadIdx.x + 1;
    int y = blockIdx.y * blockDim.y + threadIdx.y + 1;
    out[y * pitch + x] = average(in, y * pitch + x, pitch);
}

int main(int argc, char** argv) {
    int n = argc > 1 ? atoi(argv[1]) : 64;  // a multiple of 32
    int pitch = n + 2;
    int cells = pitch * pitch;
    int wrong = 0;
    float* expected = (float*)malloc(2 * cells * sizeof(float));
    float* grid;
    cudaMallocManaged(&grid, 2 * cells * sizeof(float));
    for (int i = 0; i < 2 * cells; i++)
        grid[i] = expected[i] = i % cells * 7 % 64;
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(grid, 2 * cells * sizeof(float), gpu, 0);
    for (int step = 0; step < 4; step++) {
        int from = step % 2 * cells;
        int to = cells - from;
        stencil<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(grid + from, grid + to, pitch);
        for (int y = 1; y <= n; y++)
            for (int x = 1; x <= n; x++)
                expected[to + y * pitch + x] = average(expected + from, y * pitch + x, pitch);
    }
    cudaDeviceSynchronize();
    for (int i = 0; i < cells; i++)
        wrong += grid[i] != expected[i];
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
