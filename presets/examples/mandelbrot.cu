// Escape times of the Mandelbrot set, in fixed point: divergence with no loads. Usage: mandelbrot [n]
#include <stdio.h>
#include <stdlib.h>

#define ONE 4096
#define MOST 128

__host__ __device__ int escape_time(int x, int y, int n) {
    int cx = x * 3 * ONE / n - 2 * ONE;
    int cy = y * 3 * ONE / n - 3 * ONE / 2;
    int zx = 0;
    int zy = 0;
    int steps = 0;
    while (steps < MOST && zx * zx + zy * zy <= 4 * ONE * ONE) {
        int next = ((zx * zx - zy * zy) >> 12) + cx;
        zy = (zx * zy >> 11) + cy;
        zx = next;
        steps++;
    }
    return steps;
}

__global__ void mandelbrot(int* image, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    image[y * n + x] = escape_time(x, y, n);
}

int main(int argc, char** argv) {
    int n = argc > 1 ? atoi(argv[1]) : 64;  // a multiple of 32
    int wrong = 0;
    int* image;
    cudaMallocManaged(&image, n * n * sizeof(int));
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(image, n * n * sizeof(int), gpu, 0);
    mandelbrot<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(image, n);
    cudaDeviceSynchronize();
    for (int i = 0; i < n * n; i++)
        wrong += image[i] != escape_time(i % n, i / n, n);
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
