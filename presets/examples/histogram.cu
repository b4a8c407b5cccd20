// A histogram in shared memory, where each thread takes a section of the text to itself.
// Usage: histogram [threads]
#include <stdio.h>
#include <stdlib.h>

#define BINS 256

__global__ void histogram(const unsigned char* text, int section, unsigned* bins) {
    __shared__ unsigned own[BINS];
    own[threadIdx.x] = 0;
    __syncthreads();
    const unsigned char* mine = text + (blockIdx.x * blockDim.x + threadIdx.x) * section;
    for (int k = 0; k < section; k++)
        atomicAdd(&own[mine[k]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

int main(int argc, char** argv) {
    int threads = argc > 1 ? atoi(argv[1]) : 1024;  // a multiple of 256
    int section = 48;
    int wrong = 0;
    unsigned char* text;
    unsigned expected[BINS] = {};
    unsigned* bins;
    cudaMallocManaged(&text, threads * section);
    cudaMallocManaged(&bins, sizeof expected);
    for (int i = 0; i < threads * section; i++)
        expected[text[i] = rand() % BINS]++;
    for (int bin = 0; bin < BINS; bin++)
        bins[bin] = 0;
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(text, threads * section, gpu, 0);
    cudaMemPrefetchAsync(bins, sizeof expected, gpu, 0);
    histogram<<<threads / BINS, BINS>>>(text, section, bins);
    cudaDeviceSynchronize();
    for (int bin = 0; bin < BINS; bin++)
        wrong += bins[bin] != expected[bin];
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
