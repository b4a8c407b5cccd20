#include "course.h"

typedef int (*Operation)(int, int);
__device__ int add(int a, int b) { return a + b; }
__device__ __noinline__ int subtract(int a, int b) { return a - b; }
__device__ int larger(int a, int b) { return a > b ? a : b; }
__device__ Operation table[] = {add, subtract, &larger};

template <Operation op>
__global__ void fixed(int* data) { data[threadIdx.x] = op(data[threadIdx.x], 4); }
__global__ void chosen(int* data) { data[threadIdx.x] = (*table[threadIdx.x % 3])(data[threadIdx.x], 5); }

int main() {
    int* data = random_array<int>(64);
    void (*kernels[])(int*) = {chosen, fixed<larger>, fixed<subtract>};
    for (unsigned i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        kernels[i]<<<1, 64>>>(data);
        show("data", data, 64);
    }
}
