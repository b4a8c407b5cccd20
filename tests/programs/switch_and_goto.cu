#include "course.h"

__host__ __device__ int interpret(const unsigned char* code, int x) {
    int pc = 0, steps = 0;
again:
    switch (code[pc++ % 16] % 7) {
        case 0: x += 3;
        case 1: x *= 2; break;
        case 2: case 4: { int half = x / 2; x -= half / 3; break; }
        default: if (x % 5 == 0) goto done;
        case 6: x ^= 0x55;
    }
    do { if (x & 1) continue; x++; } while (0);
    if (++steps < 12) goto again;
done:
    return x + steps;
}
__global__ void run(const unsigned char* code, int* out) { out[threadIdx.x] = interpret(code, (int)threadIdx.x - 20); }

int main() {
    int* out = zeros<int>(64);
    run<<<1, 64>>>(random_array<unsigned char>(16, 256), out);
    show("out", out, 64);
    printf("%d\n", interpret((const unsigned char*)"sixteen bytes ok", -9));
}
