#include <limits.h>

#include "course.h"

struct Graph { int vertices, *first, *edges; };
__device__ bool changed;

__global__ void visit(Graph g, unsigned* level, unsigned current) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v < g.vertices && level[v] == current)
        for (int e = g.first[v]; e < g.first[v + 1]; ++e)
            if (level[g.edges[e]] == UINT_MAX) level[g.edges[e]] = current + 1, changed = true;
}

int main() {
    Graph g{200, zeros<int>(201), random_array<int>(600, 200)};
    int first[201];
    for (int v = 0; v <= 200; v++) first[v] = 3 * v;
    cudaMemcpy(g.first, first, sizeof(first), cudaMemcpyHostToDevice);
    unsigned *level = zeros<unsigned>(200), current = 0;
    cudaMemset(level + 1, 0xff, 199 * 4);
    bool more;
    do {
        more = false;
        cudaMemcpyToSymbol(changed, &more, sizeof(bool));
        visit<<<2, 128>>>(g, level, current++);
        cudaMemcpyFromSymbol(&more, changed, sizeof more);
    } while (more);
    printf("%u levels\n", current);
    show("level", level, 200);
}
