#include "course.h"

template <class T>
__device__ __forceinline__ void exchange(T& a, T& b) { T t = a; a = b; b = t; }

__global__ void sort_step(float* values, int j, int k) {
    unsigned i = threadIdx.x + blockDim.x * blockIdx.x, partner = i ^ j;
    if (partner > i && ((i & k) == 0) == (values[i] > values[partner])) exchange(values[i], values[partner]);
}

int main() {
    float* values = random_array<float>(128, 1000);
    for (int k = 2; k <= 128; k <<= 1)
        for (int j = k >> 1; j > 0; j = j >> 1) sort_step<<<2, 64>>>(values, j, k);
    show("sorted", values, 128);
}
