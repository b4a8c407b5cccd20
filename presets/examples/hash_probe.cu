// Look-ups in a hash table that is three quarters full, by linear probing. Half of them fail.
// Usage: hash_probe [queries]
#include <stdio.h>
#include <stdlib.h>

struct Entry {
    unsigned key, value;  // A key of 0 marks an empty entry.
};

__host__ __device__ unsigned home(unsigned key, unsigned size) {
    key = (key ^ key >> 15) * 2654435761u;
    key = (key ^ key >> 13) * 2654435761u;
    return (key ^ key >> 16) & (size - 1);
}

__global__ void hash_probe(const Entry* table, unsigned size, const unsigned* keys, unsigned* values,
                           int queries) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= queries)
        return;
    unsigned key = keys[i];
    unsigned at = home(key, size);
    while (table[at].key != key && table[at].key != 0)
        at = (at + 1) & (size - 1);
    values[i] = table[at].value;
}

int main(int argc, char** argv) {
    int queries = argc > 1 ? atoi(argv[1]) : 2048;  // a power of two
    int wrong = 0;
    unsigned size = queries;
    unsigned stored = size / 4 * 3;
    unsigned *keys, *values;
    Entry* table;
    cudaMallocManaged(&table, size * sizeof(Entry));
    cudaMallocManaged(&keys, queries * sizeof(unsigned));
    cudaMallocManaged(&values, queries * sizeof(unsigned));
    for (unsigned at = 0; at < size; at++)
        table[at] = {0, 0};
    for (unsigned key = 1; key <= stored; key++) {
        unsigned at = home(key, size);
        while (table[at].key != 0)
            at = (at + 1) & (size - 1);
        table[at] = {key, 3 * key};
    }
    for (int i = 0; i < queries; i++)
        keys[i] = 1 + rand() % (2 * stored);
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(table, size * sizeof(Entry), gpu, 0);
    cudaMemPrefetchAsync(keys, queries * sizeof(unsigned), gpu, 0);
    cudaMemPrefetchAsync(values, queries * sizeof(unsigned), gpu, 0);
    hash_probe<<<(queries + 255) / 256, 256>>>(table, size, keys, values, queries);
    cudaDeviceSynchronize();
    for (int i = 0; i < queries; i++)
        wrong += values[i] != (keys[i] <= stored ? 3 * keys[i] : 0);
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
