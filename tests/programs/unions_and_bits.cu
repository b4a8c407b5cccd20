#include "course.h"

union Word { float real; unsigned bits; unsigned char bytes[4]; struct { short low, high; }; };
struct Flags { unsigned kind : 3; int delta : 5; unsigned : 4; unsigned long long wide : 40; bool on : 1; };
enum class Mode : char { Off = -1, Low, High = 'h' };

__host__ __device__ int probe(int i) {
    Word w;
    w.real = i * 1.5f;
    w.bytes[i & 3] ^= 0x81;
    Flags f = {5, -3};
    f.kind += i, f.delta -= i % 7, f.wide = w.bits * 300ull, f.on = !f.on;
    Mode m = i % 2 ? Mode::High : Mode::Off;
    return w.low + w.high + f.kind + f.delta + (int)(f.wide >> 20) + f.on + static_cast<int>(m) + sizeof(Flags) + 1000 * (f.kind - 8 < 0);
}
__global__ void run(int* out) { out[threadIdx.x] = probe(threadIdx.x); }

int main() {
    int* out = zeros<int>(32);
    run<<<1, 32>>>(out);
    show("device", out, 32);
    printf("host: %d %d\n", probe(1), probe(30));
}
