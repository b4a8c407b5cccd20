#include "course.h"

__device__ int co_rank(int k, const int* a, int m, const int* b, int n) {
    int low = max(0, k - n), high = min(k, m);
    while (true) {
        int i = (low + high) / 2, j = k - i;
        if (i > 0 && j < n && a[i - 1] > b[j]) high = i - 1;
        else if (j > 0 && i < m && b[j - 1] >= a[i]) low = i + 1;
        else return i;
    }
}

__global__ void merge(const int* a, int m, const int* b, int n, int* c) {
    int each = CEIL_DIV(m + n, blockDim.x), k = min((int)threadIdx.x * each, m + n), end = min(k + each, m + n);
    int i = co_rank(k, a, m, b, n), j = k - i;
    while (k < end) c[k++] = j == n || (i < m && a[i] <= b[j]) ? a[i++] : b[j++];
}

int ascending(const void* a, const void* b) { return *(const int*)a - *(const int*)b; }

int main() {
    int *a, *b, *c = zeros<int>(250);
    cudaMallocManaged(&a, 100 * sizeof *a), cudaMallocManaged(&b, 150 * sizeof *b);
    for (int i = 0; i < 250; i++) (i < 100 ? a[i] : b[i - 100]) = rand() % 500;
    qsort(a, 100, sizeof(int), ascending), qsort(b, 150, sizeof(int), &ascending);
    merge<<<1, 40>>>(a, 100, b, 150, c);
    show("merged", c, 250);
}
