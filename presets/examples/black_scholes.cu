// The price of a European call for each thread: streaming, with much arithmetic.
// Usage: black_scholes [options]
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define RATE 0.03f
#define VOLATILITY 0.25f

// The normal distribution, by formula 26.2.17 of Abramowitz and Stegun.
__device__ float normal(float x) {
    float t = __fdividef(1, 1 + 0.2316419f * fabsf(x));
    float series = 0.31938153f + t * (-0.35656378f + t * (1.7814779f + t * (-1.8212560f + t * 1.3302744f)));
    float tail = 0.39894228f * __expf(-0.5f * x * x) * t * series;
    return x > 0 ? 1 - tail : tail;
}

__global__ void black_scholes(const float* spot, const float* strike, const float* years, float* call,
                              int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float spread = VOLATILITY * sqrtf(years[i]);
    float d = (__logf(spot[i] / strike[i]) + RATE * years[i]) / spread + spread / 2;
    call[i] = spot[i] * normal(d) - strike[i] * __expf(-RATE * years[i]) * normal(d - spread);
}

int main(int argc, char** argv) {
    int n = argc > 1 ? atoi(argv[1]) : 8192;
    int wrong = 0;
    float* spot;
    cudaMallocManaged(&spot, 4 * n * sizeof(float));
    float* strike = spot + n;
    float* years = spot + 2 * n;
    float* call = spot + 3 * n;
    for (int i = 0; i < n; i++) {
        spot[i] = 20 + i % 31;
        strike[i] = 15 + i % 43;
        years[i] = 0.25f * (1 + i % 11);
    }
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(spot, 4 * n * sizeof(float), gpu, 0);
    black_scholes<<<(n + 255) / 256, 256>>>(spot, strike, years, call, n);
    cudaDeviceSynchronize();
    for (int i = 0; i < n; i++) {
        double spread = VOLATILITY * sqrt(years[i]);
        double d = (log(spot[i] / strike[i]) + RATE * years[i]) / spread + spread / 2;
        double discounted = strike[i] * exp(-RATE * years[i]);
        double price = (spot[i] * erfc(-d / sqrt(2.0)) - discounted * erfc((spread - d) / sqrt(2.0))) / 2;
        wrong += !(fabs(price - call[i]) < 1e-3);
    }
    printf(wrong ? "FAIL\n" : "PASS\n");
    return wrong != 0;
}
