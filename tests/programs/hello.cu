#include "course.h"

__global__ void hello(const char* unused) {
    if (threadIdx.x == 2) printf("block %u thread %d: %s %c %5.2f %lld\n", blockIdx.x, threadIdx.x, "hi", 'x', 1.5f, 1LL << 40);
}

int main() {
    printf("before\n");
    hello << <1, 4 >> > (nullptr);
    cudaDeviceSynchronize();
    printf("after %d%% of %zu bytes\n", 100, sizeof(long));
    return 0;
}
