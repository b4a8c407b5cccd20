#include "../course.h"

__device__ unsigned lane() { unsigned id; asm volatile("mov.u32 %0, %%laneid;" : "=r"(id)); return id; }
__global__ void run(unsigned* data) {
    unsigned x, low = 0xfffffff0u, high = 1;
    asm("ld.global.u32 %0, [%1];" : "=r"(x) : "l"(data + threadIdx.x));
    asm("add.cc.u32 %0, %0, %2;\n\taddc.u32 %1, %1, %3;" : "+r"(low), "+r"(high) : "r"(x), "n"(2 + 3));
    asm("{ .reg .pred p; setp.gt.u32 p, %1, 15; @p xor.b32 %0, %0, 1024; }" : "+r"(x) : "r"(lane()));
    data[threadIdx.x] = x + (low & 255) + high;
}

int main() {
    unsigned* data = random_array<unsigned>(32, 40);
    run<<<1, 32>>>(data);
    show("data", data, 32);
}
