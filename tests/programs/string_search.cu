#include <assert.h>

#include "course.h"

__constant__ char pattern[] = "ana";
__device__ int length(const char* text) { int n = 0; while (text[n] != '\0') ++n; return n; }

__global__ void search(const char* text, int n, int* matches, char* shifted) {
    int at = threadIdx.x, m = length(pattern), k = 0;
    assert(m == sizeof(pattern) - 1);
    while (k < m && at + k < n && text[at + k] == pattern[k]) k++;
    matches[at] = k == m;
    char c = text[at];
    shifted[at] = c >= 'a' && c <= 'z' ? "nopqrstuvwxyzabcdefghijklm"[c - 'a'] : c;
}

int main() {
    const char text[] = "bananas and " "ananas, 바나나";
    char* device = zeros<char>(sizeof text), *shifted = zeros<char>(sizeof text), result[sizeof text];
    int* matches = zeros<int>(sizeof text);
    cudaMemcpy(device, text, sizeof text, cudaMemcpyHostToDevice);
    search<<<1, sizeof text>>>(device, sizeof text, matches, shifted);
    cudaMemcpy(result, shifted, sizeof text, cudaMemcpyDeviceToHost);
    show("matches", matches, sizeof text), puts(result);
}
