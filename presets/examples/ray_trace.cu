// Rays that bounce between mirrored spheres, and end after different numbers of bounces.
// Usage: ray_trace [n]
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SPHERES 16
#define BOUNCES 4

struct Vector {
    float x, y, z;
    __host__ __device__ Vector plus(float k, Vector v) const {
        return {x + k * v.x, y + k * v.y, z + k * v.z};
    }
    __host__ __device__ float dot(Vector v) const {
        return x * v.x + y * v.y + z * v.z;
    }
};

// The spheres that a pixel's ray meets, one in each byte. All have a radius of 1.
__host__ __device__ unsigned trace(const Vector* centres, int x, int y, int n) {
    Vector origin = {0, 0, 0}, ray = {(x + 0.5f) / n - 0.5f, (y + 0.5f) / n - 0.5f, 1};
    ray = origin.plus(1 / sqrtf(ray.dot(ray)), ray);
    unsigned path = 0;
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        int hit = -1;
        float nearest = 1e9f;
        for (int sphere = 0; sphere < SPHERES; sphere++) {
            Vector to = centres[sphere].plus(-1, origin);
            float along = to.dot(ray);
            float inside = along * along - to.dot(to) + 1;
            if (along > 0 && inside > 0 && along - sqrtf(inside) < nearest) {
                nearest = along - sqrtf(inside);
                hit = sphere;
            }
        }
        if (hit < 0)
            break;
        path = path << 8 | (hit + 1);
        origin = origin.plus(nearest, ray);
        Vector normal = origin.plus(-1, centres[hit]);
        ray = ray.plus(-2 * ray.dot(normal), normal);
    }
    return path;
}

__global__ void ray_trace(const Vector* centres, unsigned* image, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    image[y * n + x] = trace(centres, x, y, n);
}

int main(int argc, char** argv) {
    int n = argc > 1 ? atoi(argv[1]) : 48;  // a multiple of 16
    Vector* centres;
    unsigned* image;
    cudaMallocManaged(&centres, SPHERES * sizeof(Vector));
    cudaMallocManaged(&image, n * n * sizeof(unsigned));
    for (int i = 0; i < SPHERES; i++)
        centres[i] = {2.2f * (i % 4 - 1.5f), 2.2f * (i / 4 - 1.5f), 9.0f + i * 5 % 3};
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(centres, SPHERES * sizeof(Vector), gpu, 0);
    cudaMemPrefetchAsync(image, n * n * sizeof(unsigned), gpu, 0);
    ray_trace<<<dim3(n / 16, n / 8), dim3(16, 8)>>>(centres, image, n);
    cudaDeviceSynchronize();
    int different = 0;
    for (int i = 0; i < n * n; i++)
        different += image[i] != trace(centres, i % n, i / n, n);
    bool wrong = different > n * n / 200;  // The GPU fuses multiplies, which turns a few grazing rays.
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong;
}
