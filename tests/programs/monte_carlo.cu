#include <stdint.h>

#include "course.h"

class Generator {
public:
    __host__ __device__ explicit Generator(uint64_t seed = 88172645463325252ULL) : state_{seed} {}
    __host__ __device__ uint32_t operator()();

private:
    uint64_t state_;
};

__host__ __device__ uint32_t Generator::operator()() {
    state_ ^= state_ << 13, state_ ^= state_ >> 7, state_ ^= state_ << 17;
    return state_ >> 48;
}

__global__ void throw_darts(unsigned long long* hits, int darts) {
    Generator next(0x9E3779B97F4A7C15ull * (blockIdx.x * blockDim.x + threadIdx.x + 1));
    int inside = 0;
    while (darts--) {
        uint64_t x = next(), y = next();
        inside += x * x + y * y < (1ull << 32);
    }
    atomicAdd(hits, (unsigned long long)inside);
}

int main() {
    unsigned long long* hits = zeros<unsigned long long>(1);
    throw_darts<<<2, 64>>>(hits, 101);
    show("hits", hits, 1);
    printf("%u\n", Generator()());
}
