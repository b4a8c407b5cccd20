constexpr int THREADS = 128;

__global__ void softmax(const float* in, float* out, int n) {
    const float* row = in + blockIdx.x * n;
    float most = row[0];
    for (int i = 1; i < n; i++) {
        most = fmaxf(most, row[i]);
    }
    float sum = 0;
    for (int i = 0; i < n; i++) {
        sum += expf(row[i] - most);
    }
    for (int i = threadIdx.x; i < n; i += THREADS) {
        out[blockIdx.x * n + i] = expf(row[i] - most) / sum;
    }
}
