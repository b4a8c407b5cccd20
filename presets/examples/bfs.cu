// Breadth-first search of a random graph, one launch for each level. Usage: bfs [nodes]
#include <stdio.h>
#include <stdlib.h>

__global__ void bfs(const int* start, const int* neighbour, int* level, int nodes, int current, int* grew) {
    int node = blockIdx.x * blockDim.x + threadIdx.x;
    if (node >= nodes || level[node] != current)
        return;
    for (int edge = start[node]; edge < start[node + 1]; edge++) {
        if (level[neighbour[edge]] < 0) {
            level[neighbour[edge]] = current + 1;
            *grew = 1;
        }
    }
}

int main(int argc, char** argv) {
    int nodes = argc > 1 ? atoi(argv[1]) : 2048;
    int wrong = 0;
    int *start, *neighbour, *level, *grew;
    cudaMallocManaged(&start, (nodes + 1) * sizeof(int));
    start[0] = 0;
    for (int i = 0; i < nodes; i++)
        start[i + 1] = start[i] + 1 + rand() % 15;
    cudaMallocManaged(&neighbour, start[nodes] * sizeof(int));
    cudaMallocManaged(&level, nodes * sizeof(int));
    cudaMallocManaged(&grew, sizeof(int));
    for (int i = 0; i < start[nodes]; i++)
        neighbour[i] = rand() % nodes;
    int* expected = (int*)malloc(nodes * sizeof(int));
    int* queue = (int*)calloc(nodes, sizeof(int));
    for (int i = 0; i < nodes; i++)
        level[i] = expected[i] = i == 0 ? 0 : -1;
    *grew = 1;
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(start, (nodes + 1) * sizeof(int), gpu, 0);
    cudaMemPrefetchAsync(neighbour, start[nodes] * sizeof(int), gpu, 0);
    cudaMemPrefetchAsync(level, nodes * sizeof(int), gpu, 0);
    for (int current = 0; *grew; current++) {
        *grew = 0;
        cudaMemPrefetchAsync(grew, sizeof(int), gpu, 0);
        bfs<<<(nodes + 255) / 256, 256>>>(start, neighbour, level, nodes, current, grew);
        cudaDeviceSynchronize();
    }
    for (int head = 0, tail = 1; head < tail; head++) {
        for (int edge = start[queue[head]]; edge < start[queue[head] + 1]; edge++) {
            if (expected[neighbour[edge]] < 0) {
                expected[neighbour[edge]] = expected[queue[head]] + 1;
                queue[tail++] = neighbour[edge];
            }
        }
    }
    for (int i = 0; i < nodes; i++)
        wrong += level[i] != expected[i];
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
