// While one warp waits for its load,
// the others have sums to do.
extern "C" __global__ void turns(float* x, int n) {
    int i = blockIdx.x * 160 + threadIdx.x;
#pragma unroll 1
    do {
        float v = x[i];  // the long wait
        float a = v, b = v, c = v, d = v;
        for (int k = 0; k < 4; k++) {
            a = a * v + 1;
            b = b * v + 2;
            c = c * v + 3;
            d = d * v + 4;
        }
        x[i] = (a + b) + (c + d);
        i += 2 * 160;
    } while (i < n);
}

// Usage: turns [elements, from 320 up]
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
    int n = argc > 1 ? atoi(argv[1]) : 960;
    size_t bytes = n * sizeof(float);
    float* x = (float*)malloc(bytes);
    for (int i = 0; i < n; i++)
        x[i] = i % 4;
    float* dx;
    cudaMalloc(&dx, bytes);
    cudaMemcpy(dx, x, bytes, cudaMemcpyHostToDevice);
    turns<<<2, 160>>>(dx, n);
    cudaMemcpy(x, dx, bytes, cudaMemcpyDeviceToHost);
    const float sums[] = {10, 44, 278, 1372};
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += x[i] != sums[i % 4];
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
