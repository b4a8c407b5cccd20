#include "course.h"

const unsigned N = 10;
typedef float Grid[N][N][N];

__global__ void step(const Grid in, float (*out)[N][N]) {
    unsigned j = threadIdx.y + 1, k = threadIdx.x + 1;
    float below = in[0][j][k], here = in[1][j][k];
    for (unsigned i = 1; i + 1 < N; i++) {
        float above = in[i + 1][j][k];
        out[i][j][k] = below + above + in[i][j - 1][k] + in[i][j + 1][k] + in[i][j][k - 1] + in[i][j][k + 1] - 6 * here;
        below = here, here = above;
    }
}

int main() {
    float *in = random_array<float>(N * N * N), *out = zeros<float>(sizeof(Grid) / sizeof(float));
    step<<<1, dim3(N - 2, N - 2)>>>((float(*)[N][N])in, reinterpret_cast<float(*)[N][N]>(out));
    show("out", out, N * N * N);
}
