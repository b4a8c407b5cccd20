#include "course.h"

struct Scale {
    float factor;
    __device__ float operator()(float x) const { return factor * x; }
};
template <typename T, typename F>
__global__ void map(T* data, F f) { data[threadIdx.x] = f(data[threadIdx.x]); }

__global__ void with_lambdas(float* data, int shift) {
    int calls = 0;
    auto at = [=](int i) -> float& { return data[(i + shift) % 32]; };
    auto counted = [&calls, at](int i) { calls++; return at(i); };
    float twice = counted(threadIdx.x) + counted(threadIdx.x);
    at(threadIdx.x) = twice + calls;
}

int main() {
    float *data = random_array<float>(32), offset = 7;
    map<<<1, 32>>>(data, Scale{3});
    auto add = [=] __device__(float x) { return x + offset; };
    map<<<1, 32>>>(data, add);
    with_lambdas<<<1, 32>>>(data, 5);
    show("data", data, 32);
}
