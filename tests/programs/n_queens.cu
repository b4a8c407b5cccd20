#include "course.h"

__device__ int solve(int n, unsigned columns, unsigned left, unsigned right) {
    if (columns == (1u << n) - 1) return 1;
    int found = 0;
    for (unsigned open = ~(columns | left | right) & ((1u << n) - 1); open; open &= open - 1) {
        unsigned queen = open & -open;
        found += solve(n, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    return found;
}

__global__ void queens(int* found, int n) {
    unsigned first = 1u << threadIdx.x;
    found[threadIdx.x] = solve(n, first, first << 1, first >> 1);
}

int main() {
    int* found = zeros<int>(6);
    queens<<<1, 6>>>(found, 6);
    show("solutions", found, 6);
}
