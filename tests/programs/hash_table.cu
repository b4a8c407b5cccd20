#include "course.h"

const unsigned kEmpty = 0xffffffffu, kSlots = 512;
__device__ unsigned hash(unsigned k) { k ^= k >> 16; k *= 0x85ebca6b; k ^= k >> 13; return k % kSlots; }

__global__ void insert(unsigned* table, const unsigned* keys, int* stats) {
    unsigned key = keys[blockIdx.x * blockDim.x + threadIdx.x];
    for (unsigned slot = hash(key);; slot = (slot + 1) & (kSlots - 1)) {
        unsigned before = atomicCAS(&table[slot], kEmpty, key);
        if (before == kEmpty) atomicAdd(stats, 1), atomicXor(stats + 1, key), atomicMax(stats + 2, (int)key);
        if (before == kEmpty || before == key) return;
    }
}

int main() {
    unsigned* table = zeros<unsigned>(kSlots);
    int* stats = zeros<int>(3);
    cudaMemset(table, -1, kSlots * sizeof(unsigned));
    insert<<<4, 64>>>(table, random_array<unsigned>(256, 300), stats);
    show("distinct", stats, 3);
}
