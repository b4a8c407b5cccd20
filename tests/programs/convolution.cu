#include "course.h"

#define R 1
__constant__ float filter[2 * R + 1][2 * R + 1];
__constant__ int bias[2] = {3, -4};

__global__ void convolve(float* in, float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float value = bias[x & 1];
    for (int i = 0; i < 2 * R + 1; i++)
        for (int j = 0; j < 2 * R + 1; j++) {
            int row = y - R + i, col = x - R + j;
            if (row < 0 || row >= n || col < 0 || col >= n) continue;
            value += filter[i][j] * in[row * n + col];
        }
    out[y * n + x] = value;
}

int main() {
    float weights[3][3] = {{1, 2, 1}, {0, -3}, -1, 5, 2};
    CHECK(cudaMemcpyToSymbol(filter, weights, sizeof weights));
    float *in = random_array<float>(1024), *out = zeros<float>(1024);
    convolve<<<dim3(2, 4), dim3(16, 8)>>>(in, out, 32);
    show("out", out, 1024);
}
