#include "course.h"

__global__ void scan(float* out, const float* in, int n) {
    extern __shared__ float temp[];
    int t = threadIdx.x;
    float *from = temp, *to = temp + n;
    from[t] = t > 0 ? in[t - 1] : 0;
    for (int offset = 1; offset < n; offset <<= 1) {
        __syncthreads();
        to[t] = from[t] + (t >= offset ? from[t - offset] : 0);
        float* swap = from;
        from = to, to = swap;
    }
    out[t] = from[t];
}

int main() {
    float* out = zeros<float>(200);
    scan<<<1, 200, 2 * 200 * sizeof(float)>>>(out, random_array<float>(200), 200);
    show("scan", out, 200);
}
