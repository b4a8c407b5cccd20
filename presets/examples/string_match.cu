// Each thread counts a pattern in its own read of DNA, whose length varies.
// Usage: string_match [reads]
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATTERN "GATA"
#define LENGTH 4

__constant__ char pattern[] = PATTERN;

__global__ void string_match(const char* text, const int* start, int* counts, int reads) {
    int read = blockIdx.x * blockDim.x + threadIdx.x;
    if (read >= reads)
        return;
    int count = 0;
    int end = start[read + 1];
    for (int at = start[read]; at + LENGTH <= end; at++) {
        int matched = 0;
        while (matched < LENGTH && text[at + matched] == pattern[matched])
            matched++;
        count += matched == LENGTH;
    }
    counts[read] = count;
}

int main(int argc, char** argv) {
    int reads = argc > 1 ? atoi(argv[1]) : 1024;
    int wrong = 0;
    int *start, *counts;
    char* text;
    cudaMallocManaged(&start, (reads + 1) * sizeof(int));
    cudaMallocManaged(&counts, reads * sizeof(int));
    start[0] = 0;
    for (int i = 0; i < reads; i++)
        start[i + 1] = start[i] + 16 + rand() % 49;
    cudaMallocManaged(&text, start[reads]);
    for (int i = 0; i < start[reads]; i++)
        text[i] = "ACGT"[rand() % 4];
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(start, (reads + 1) * sizeof(int), gpu, 0);
    cudaMemPrefetchAsync(counts, reads * sizeof(int), gpu, 0);
    cudaMemPrefetchAsync(text, start[reads], gpu, 0);
    string_match<<<(reads + 255) / 256, 256>>>(text, start, counts, reads);
    cudaDeviceSynchronize();
    for (int read = 0; read < reads; read++) {
        int count = 0;
        for (int at = start[read]; at + LENGTH <= start[read + 1]; at++)
            count += text[at] == PATTERN[0] && strncmp(text + at, PATTERN, LENGTH) == 0;
        wrong += count != counts[read];
    }
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
