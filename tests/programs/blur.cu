#include "course.h"

const int RADIUS = 2;
__global__ void blur(const unsigned char* in, unsigned char* out, int w, int h) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= w || row >= h) return;
    int total = 0, pixels = 0;
    for (int dy = -RADIUS; dy < RADIUS + 1; ++dy)
        for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
            int y = row + dy, x = col + dx;
            if (y >= 0 && y < h && x >= 0 && x < w) total += in[y * w + x], ++pixels;
        }
    out[row * w + col] = (unsigned char)(total / pixels);
}

int main() {
    unsigned char *in = random_array<unsigned char>(600, 256), *out = zeros<unsigned char>(600);
    blur<<<dim3(4, 3), dim3(8, 8)>>>(in, out, 30, 20);
    show("blurred", out, 600);
}
