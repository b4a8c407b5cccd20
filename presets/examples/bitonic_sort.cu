// Each block sorts its tile in shared memory. Half the threads compare, and some of those swap.
// Usage: bitonic_sort [keys]
#include <stdio.h>
#include <stdlib.h>

#define TILE 256

__global__ void bitonic_sort(int* keys) {
    __shared__ int tile[TILE];
    int t = threadIdx.x;
    tile[t] = keys[blockIdx.x * TILE + t];
    for (int size = 2; size <= TILE; size *= 2) {
        for (int stride = size / 2; stride > 0; stride /= 2) {
            __syncthreads();
            int other = t ^ stride;
            if (other > t) {
                int a = tile[t];
                int b = tile[other];
                if ((a > b) == ((t & size) == 0)) {
                    tile[t] = b;
                    tile[other] = a;
                }
            }
        }
    }
    __syncthreads();
    keys[blockIdx.x * TILE + t] = tile[t];
}

int main(int argc, char** argv) {
    int n = argc > 1 ? atoi(argv[1]) : 2048;  // a multiple of 256
    int wrong = 0;
    int* keys;
    cudaMallocManaged(&keys, n * sizeof(int));
    for (int i = 0; i < n; i++) {  // Each tile gets its own indices, shuffled.
        int other = i - rand() % (i % TILE + 1);
        keys[i] = i;
        keys[i] = keys[other];
        keys[other] = i;
    }
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(keys, n * sizeof(int), gpu, 0);
    bitonic_sort<<<n / TILE, TILE>>>(keys);
    cudaDeviceSynchronize();
    for (int i = 0; i < n; i++)
        wrong += keys[i] != i;
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
