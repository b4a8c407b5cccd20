#include "course.h"

#define N 32
__device__ __host__ int best(int a, int b, int c) { int k; if (a <= b) k = b; else k = a; return k <= c ? c : k; }

__global__ void align(const char* a, const char* b, int* out) {
    __shared__ int score[N + 1][N + 1];
    int t = threadIdx.x;
    score[t + 1][0] = score[0][t + 1] = -(t + 1);
    if (t == 0) score[0][0] = 0;
    __syncthreads();
    for (int m = 0; m < 2 * N - 1; m++) {
        int x = t + 1, y = m - t + 1;
        if (y >= 1 && y <= N) score[y][x] = best(score[y - 1][x - 1] + (a[x - 1] == b[y - 1] ? 2 : -1), score[y][x - 1] - 1, score[y - 1][x] - 1);
        __syncthreads();
    }
    out[t] = score[N][t + 1];
}

int main() {
    char *a = random_array<char>(N, 4), *b = random_array<char>(N, 4);
    int* out = zeros<int>(N);
    align<<<1, N>>>(a, b, out);
    show("scores", out, N);
}
