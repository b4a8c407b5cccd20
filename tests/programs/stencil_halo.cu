#include "course.h"

#define RADIUS 3
#define BLOCK_SIZE 64
__global__ void stencil(int* in, int* out) {
    __shared__ int temp[BLOCK_SIZE + 2 * RADIUS];
    int g = threadIdx.x + blockIdx.x * blockDim.x, l = threadIdx.x + RADIUS;
    temp[l] = in[g];
    if (threadIdx.x < RADIUS) {
        temp[l - RADIUS] = in[g - RADIUS];
        temp[l + BLOCK_SIZE] = in[g + BLOCK_SIZE];
    }
    __syncthreads();
    int result = 0;
    for (int offset = -RADIUS; offset <= RADIUS; offset++) result += temp[l + offset];
    out[g] = result;
}

int main() {
    int *in = random_array<int>(256 + 2 * RADIUS), *out = zeros<int>(256 + 2 * RADIUS);
    stencil<<<256 / BLOCK_SIZE, BLOCK_SIZE>>>(in + RADIUS, out + RADIUS);
    show("out", out, 256 + 2 * RADIUS);
}
