#include "course.h"

struct __align__(8) Pair { int key; float weight; };
#define FLOAT4(x) (reinterpret_cast<float4*>(&(x))[0])

__global__ void copy(float* in, float* out, uchar4* pixels, Pair* pairs) {
    int i = threadIdx.x;
    float held[8];
    FLOAT4(held[0]) = FLOAT4(in[8 * i]), FLOAT4(held[4]) = FLOAT4(in[8 * i + 4]);
    held[1] += held[6];
    FLOAT4(out[8 * i]) = FLOAT4(held[4]), FLOAT4(out[8 * i + 4]) = FLOAT4(held[0]);
    uchar4 p = pixels[i];
    pixels[i] = make_uchar4(p.w, p.x + p.y, ~p.z, 255);
    Pair pair = pairs[i];
    pairs[i] = {(int)held[2] + pair.key, 0};
}

int main() {
    float* out = zeros<float>(256);
    unsigned char* pixels = random_array<unsigned char>(128, 256);
    int* pairs = random_array<int>(64);
    copy<<<1, 32>>>(random_array<float>(256), out, (uchar4*)pixels, (Pair*)pairs);
    show("out", out, 256), show("pixels", pixels, 128), show("pairs", pairs, 64);
}
