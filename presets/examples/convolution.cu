// A 5 x 5 filter from constant memory, over a padded image. Usage: convolution [n]
#include <stdio.h>
#include <stdlib.h>

#define WIDTH 5

__constant__ float filter[WIDTH * WIDTH];

__global__ void convolution(const float* in, float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int row = 0; row < WIDTH; row++)
        for (int column = 0; column < WIDTH; column++)
            sum += filter[row * WIDTH + column] * in[(y + row) * (n + WIDTH - 1) + x + column];
    out[y * n + x] = sum;
}

int main(int argc, char** argv) {
    int n = argc > 1 ? atoi(argv[1]) : 64;  // a multiple of 32
    int pitch = n + WIDTH - 1;
    int wrong = 0;
    float *in, *out, weights[WIDTH * WIDTH];
    cudaMallocManaged(&in, pitch * pitch * sizeof(float));
    cudaMallocManaged(&out, n * n * sizeof(float));
    for (int i = 0; i < pitch * pitch; i++)
        in[i] = i * 13 % 256;
    for (int i = 0; i < WIDTH * WIDTH; i++)
        weights[i] = i % 7 - 3;
    cudaMemcpyToSymbol(filter, weights, sizeof weights);
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(in, pitch * pitch * sizeof(float), gpu, 0);
    cudaMemPrefetchAsync(out, n * n * sizeof(float), gpu, 0);
    convolution<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(in, out, n);
    cudaDeviceSynchronize();
    for (int i = 0; i < n * n; i++) {
        const float* corner = in + i / n * pitch + i % n;
        float sum = 0;
        for (int k = 0; k < WIDTH * WIDTH; k++)
            sum += weights[k] * corner[k / WIDTH * pitch + k % WIDTH];
        wrong += sum != out[i];
    }
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
