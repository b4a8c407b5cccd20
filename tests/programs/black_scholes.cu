#include <math.h>

#include "course.h"

__device__ inline float normal(float d) {
    const float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
    const float tail = 0.39894228f * expf(-0.5f * d * d) * (k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f)))));
    return d > 0 ? 1.0f - tail : tail;
}

__global__ void price(float* call, const float* stock, const float* years, float rate, float volatility) {
    int i = threadIdx.x;
    float s = 20 + stock[i], t = 1 + years[i] / 4, root = sqrtf(t);
    float d1 = (logf(s / 22) + (rate + 0.5f * powf(volatility, 2)) * t) / (volatility * root);
    call[i] = s * normal(d1) - 22 * expf(-rate * t) * normal(d1 - volatility * root);
}

int main() {
    float *call = zeros<float>(128), *stock = random_array<float>(128), *years = random_array<float>(128);
    price<<<1, 128>>>(call, stock, years, .02f, .3f);
    show("call", call, 128);
}
