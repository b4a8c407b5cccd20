#include "course.h"

enum { POINTS = 192, CLUSTERS = 3, DIMENSIONS = 2 };
struct Sums { int total[CLUSTERS][DIMENSIONS], count[CLUSTERS]; };
struct Centres { int at[CLUSTERS][DIMENSIONS]; };

__global__ void assign(const int2* points, Centres centres, Sums* sums) {
    int2 p = points[blockIdx.x * blockDim.x + threadIdx.x];
    int best = -1, least = 1 << 30;
    for (int c = 0; c < CLUSTERS; c++) {
        int distance = abs(p.x - centres.at[c][0]) + abs(p.y - centres.at[c][1]);
        if (distance < least) least = distance, best = c;
    }
    atomicAdd(&sums->total[best][0], p.x), atomicAdd(&sums->total[best][1], p.y);
    atomicAdd(&sums->count[best], centres.at[best][0] >= 0);
}

int main() {
    int2* points = (int2*)random_array<int>(POINTS * DIMENSIONS, 100);
    Centres centres = {{{10, 10}, {50, 90}, {90, 20}}};
    Sums* sums;
    cudaMallocManaged(&sums, sizeof(Sums));
    for (int round = 0; round < 4; round++) {
        *sums = Sums();
        assign<<<POINTS / 64, 64>>>(points, centres, sums);
        cudaDeviceSynchronize();
        for (int c = 0; c < CLUSTERS; c++)
            for (int d : {0, 1}) printf("%d ", centres.at[c][d] = sums->total[c][d] / sums->count[c]);
        puts("");
    }
}
