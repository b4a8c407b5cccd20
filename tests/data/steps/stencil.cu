#include "arrays.h"
const int size = 1024;

#ifdef double_precision
#define FIFTH 0.2f
#else
#define FIFTH 0.2
#endif
#ifdef integer_division
#define WRAP(i) ((i) & (n - 1))
#else
#define WRAP(i) (((i) + n) % n)
#endif
#ifdef missed_reuse
#define ONLY __restrict__
#else
#define ONLY
#endif

__global__ void smooth(const float* ONLY in, float* ONLY out, int n) {
#ifdef uncoalesced_access
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
#else
    int y = blockIdx.x * 16 + threadIdx.x, x = blockIdx.y * 16 + threadIdx.y;
#endif
    float across = in[y * n + WRAP(x - 1)] + in[y * n + WRAP(x + 1)];
    float down = in[WRAP(y - 1) * n + x] + in[WRAP(y + 1) * n + x];
    out[y * n + x] = FIFTH * in[y * n + x] + FIFTH * across + FIFTH * down;
}

int main() {
    auto in = pattern<float>(size * size, 97);
    float* out = on_device(in);
    smooth<<<dim3(size / 16, size / 16), dim3(16, 16)>>>(on_device(in), out, size);
    int at = 70 * size + 901;
    return fabsf(5 * element(out, at) - in[at] - in[at - 1] - in[at + 1] - in[at - size] - in[at + size]) > 1e-3f;
}
