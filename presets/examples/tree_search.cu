// Each thread looks for a key in an unbalanced binary tree, to its own depth.
// Usage: tree_search [queries]
#include <stdio.h>
#include <stdlib.h>

struct Node {
    int key, value, left, right;  // A child of 0 is none.
};

__global__ void tree_search(const Node* tree, const int* keys, int* values, int queries) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= queries)
        return;
    int key = keys[i];
    int at = 1;
    while (at != 0 && tree[at].key != key)
        at = key < tree[at].key ? tree[at].left : tree[at].right;
    values[i] = tree[at].value;
}

int main(int argc, char** argv) {
    int queries = argc > 1 ? atoi(argv[1]) : 2048;
    int range = queries / 2;
    int nodes = 1;
    int wrong = 0;
    int *keys, *values;
    int* expected = (int*)calloc(range, sizeof(int));
    Node* tree;
    cudaMallocManaged(&tree, (range + 1) * sizeof(Node));
    cudaMallocManaged(&keys, queries * sizeof(int));
    cudaMallocManaged(&values, queries * sizeof(int));
    tree[0] = {0, 0, 0, 0};
    for (int i = 0; i < range; i++) {
        int key = rand() % range;
        int root = nodes > 1;
        int* link = &root;
        if (expected[key])
            continue;
        while (*link)
            link = key < tree[*link].key ? &tree[*link].left : &tree[*link].right;
        tree[nodes] = {key, expected[key] = 1 + i, 0, 0};
        *link = nodes++;
    }
    for (int i = 0; i < queries; i++)
        keys[i] = rand() % range;
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(tree, (range + 1) * sizeof(Node), gpu, 0);
    cudaMemPrefetchAsync(keys, queries * sizeof(int), gpu, 0);
    cudaMemPrefetchAsync(values, queries * sizeof(int), gpu, 0);
    tree_search<<<(queries + 255) / 256, 256>>>(tree, keys, values, queries);
    cudaDeviceSynchronize();
    for (int i = 0; i < queries; i++)
        wrong += values[i] != expected[keys[i]];
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
