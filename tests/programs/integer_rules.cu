#include <stdint.h>

#include "course.h"

template <class T> __host__ __device__ long long mix(T a, int i) {
    T b = a;
    b += 100, b *= 2, b = b / 3 + b % 5, b--;
    return (long long)b + (a < -1) + (a >> 2) + a / 7 + a % 9 + a / -4 + a % 16 + (a < 3u) + sizeof(a + i) + (T)(i * 1.75);
}
__host__ __device__ long long all_types(int i) {
    return mix<int8_t>(i * 9, i) + mix<uint8_t>(i * 9, i) + mix<short>(i * 999, i) + mix<uint16_t>(-i, i) + mix<int>(i * 77777, i) +
           mix<unsigned>(i * 0x9e3779b1u, i) + mix<int64_t>((int64_t)i << 33, i) + 010 + 0b11 + 'a' + '\n' + '\x7f' + 1'000;
}
__global__ void run(long long* out) { out[threadIdx.x] = all_types(threadIdx.x) % 1000003; }

int main() {
    long long* out = zeros<long long>(64);
    run<<<1, 64>>>(out);
    show("device", out, 64);
    printf("%lld %lld %d %d\n", all_types(3), all_types(63), -7 / 2, -7 % 2);
}
