#include "course.h"

inline __host__ __device__ float3 operator-(float4 a, const float4& b) { return make_float3(a.x - b.x, a.y - b.y, a.z - b.z); }
inline __host__ __device__ float3 operator*(float3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
inline __host__ __device__ void operator+=(float3& a, float3 b) { a.x += b.x, a.y += b.y, a.z += b.z; }

__global__ void forces(const float4* bodies, float4* out, int n) {
    __shared__ float4 tile[32];
    float4 self = bodies[blockIdx.x * 32 + threadIdx.x];
    float3 pull = {};
    for (int base = 0; base < n; base += 32) {
        tile[threadIdx.x] = bodies[base + threadIdx.x];
        __syncthreads();
#pragma unroll 8
        for (int j = 0; j < blockDim.x; j++) {
            float3 r = tile[j] - self;
            float inverse = rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + 1e-1f);
            pull += r * (tile[j].w * inverse * inverse * inverse);
        }
        __syncthreads();
    }
    out[blockIdx.x * 32 + threadIdx.x] = make_float4(fabsf(pull.x), fabsf(pull.y), fabsf(pull.z), 1);
}

int main() {
    float* out = zeros<float>(256);
    forces<<<2, 32>>>((float4*)random_array<float>(256), (float4*)out, 64);
    show("forces", out, 256);
}
