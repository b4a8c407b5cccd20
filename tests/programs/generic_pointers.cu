#include "course.h"

__device__ int lookup[4] = {5, 6, 7, 8};
__device__ int* current = lookup + 2;
__device__ __noinline__ int sum(const int* values, int n, bool negate) {
    int total = 0;
    for (const int* end = values + n; values < end;) total += *values++;
    return negate ? -total : total;
}
struct Span { int* first; int* last; };

__global__ void run(int* global) {
    __shared__ int shared[32];
    int t = threadIdx.x, local[5];
    for (int i = 0; i < 5; i++) local[(i + t) % 5] = i * t;
    shared[t] = 3 * t;
    __syncthreads();
    int* chosen = t % 4 == 0 ? shared + 4 : t % 4 == 1 ? local : t % 4 == 2 ? lookup : nullptr;
    Span span = {&shared[t / 2], &shared[t]};
    global[t] = (chosen ? sum(chosen, 3, t & 4) + chosen[1] : *current) + (span.last - span.first) + (span.first < span.last);
}

int main() {
    int* out = zeros<int>(32);
    run<<<1, 32>>>(out);
    show("out", out, 32);
}
