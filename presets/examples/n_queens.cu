// Counts the ways to place n queens. Each thread fixes the first rows and backtracks through the
// rest, on a stack in local memory. Usage: n_queens [n, from 6 to 12]
#include <stdio.h>
#include <stdlib.h>

#define FIXED_ROWS 5
#define MOST 12

__global__ void n_queens(int n, int starts, int* total) {
    int start = blockIdx.x * blockDim.x + threadIdx.x;
    if (start >= starts)
        return;
    unsigned all = (1u << n) - 1;
    unsigned column = 0;
    unsigned left = 0;
    unsigned right = 0;
    for (int row = 0; row < FIXED_ROWS; row++, start /= n) {
        unsigned queen = 1u << start % n;
        if (queen & (column | left | right))
            return;
        column |= queen;
        left = (left | queen) << 1;
        right = (right | queen) >> 1;
    }
    struct {
        unsigned column, left, right, untried;
    } stack[MOST - FIXED_ROWS];
    stack[0] = {column, left, right, all & ~(column | left | right)};
    int found = 0;
    for (int depth = 0; depth >= 0;) {
        auto top = stack[depth];
        unsigned queen = top.untried & -top.untried;
        stack[depth].untried ^= queen;
        if (queen == 0) {
            depth--;
        } else if ((top.column | queen) == all) {
            found++;
        } else {
            column = top.column | queen;
            left = (top.left | queen) << 1;
            right = (top.right | queen) >> 1;
            stack[++depth] = {column, left, right, all & ~(column | left | right)};
        }
    }
    if (found)
        atomicAdd(total, found);
}

int main(int argc, char** argv) {
    const int known[MOST + 1] = {1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200};  // OEIS A000170
    int n = argc > 1 ? atoi(argv[1]) : 7;
    int starts = n * n * n * n * n;
    int* total;
    cudaMallocManaged(&total, sizeof(int));
    *total = 0;
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(total, sizeof(int), gpu, 0);
    n_queens<<<(starts + 127) / 128, 128>>>(n, starts, total);
    cudaDeviceSynchronize();
    printf(*total != known[n] ? "FAIL\n" : "PASS\n");
    return *total != known[n];
}
