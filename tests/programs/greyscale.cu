#include "course.h"

#define CHANNELS 3
__global__ void to_grey(unsigned char* out, const unsigned char* in, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        int at = row * width + col;
        unsigned char r = in[at * CHANNELS], g = in[at * CHANNELS + 1], b = in[at * CHANNELS + 2];
        out[at] = 0.25f * r + 0.625f * g + 0.125f * b;
    }
}

int main() {
    int w = 37, h = 21;
    unsigned char *in = random_array<unsigned char>(w * h * CHANNELS, 256), *out = zeros<unsigned char>(w * h);
    dim3 block(16, 16), grid(ceil(w / 16.0), ceil(h / 16.0), 1);
    to_grey<<<grid, block>>>(out, in, w, h);
    show("grey", out, w * h);
}
