// The assignment step of k-means. A thread reads its own point again for each cluster, which is
// quick only while the L1 keeps it. Usage: kmeans [points]
#include <stdio.h>
#include <stdlib.h>

__host__ __device__ int nearest(const float* point, const float* centres, int clusters, int features) {
    int best = 0;
    float least = 1e30f;
    for (int cluster = 0; cluster < clusters; cluster++) {
        float distance = 0;
        for (int k = 0; k < features; k++) {
            float gap = point[k] - centres[cluster * features + k];
            distance += gap * gap;
        }
        if (distance < least) {
            least = distance;
            best = cluster;
        }
    }
    return best;
}

__global__ void kmeans(const float* points, const float* centres, int* members, int n, int clusters,
                       int features) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        members[i] = nearest(points + i * features, centres, clusters, features);
}

int main(int argc, char** argv) {
    int n = argc > 1 ? atoi(argv[1]) : 1024;
    int clusters = 5;
    int features = 18;
    int wrong = 0;
    int* members;
    float* points;
    cudaMallocManaged(&points, n * features * sizeof(float));
    cudaMallocManaged(&members, n * sizeof(int));
    for (int i = 0; i < n * features; i++)
        points[i] = rand() % 100;
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(points, n * features * sizeof(float), gpu, 0);
    cudaMemPrefetchAsync(members, n * sizeof(int), gpu, 0);
    // The first points serve as the centres.
    kmeans<<<(n + 255) / 256, 256>>>(points, points, members, n, clusters, features);
    cudaDeviceSynchronize();
    for (int i = 0; i < n; i++)
        wrong += members[i] != nearest(points + i * features, points, clusters, features);
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
