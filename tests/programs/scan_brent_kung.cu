#include "course.h"

#define SECTION 256
#define PAD(i) ((i) + ((i) >> 5))
__global__ void scan(int* data) {
    __shared__ int xy[PAD(SECTION)];
    unsigned t = threadIdx.x;
    xy[PAD(t)] = data[t], xy[PAD(t + blockDim.x)] = data[t + blockDim.x];
    for (unsigned stride = 1; stride <= blockDim.x; stride *= 2) {
        __syncthreads();
        unsigned i = (t + 1) * 2 * stride - 1;
        if (i < SECTION) xy[PAD(i)] += xy[PAD(i - stride)];
    }
    for (int stride = SECTION / 4; stride > 0; stride /= 2) {
        __syncthreads();
        unsigned i = (t + 1) * stride * 2 - 1;
        if (i + stride < SECTION) xy[PAD(i + stride)] += xy[PAD(i)];
    }
    __syncthreads();
    data[t] = xy[PAD(t)], data[t + blockDim.x] = xy[PAD(t + blockDim.x)];
}

int main() {
    int* data = random_array<int>(SECTION, 100);
    scan<<<1, SECTION / 2>>>(data);
    show("scan", data, SECTION);
}
