__global__ void work(float* data, int first) {
    int i = first + blockIdx.x * blockDim.x + threadIdx.x;
    float x = data[i];
#pragma unroll
    for (int step = 0; step < 8; step++)
        x = x * x + 0.1f;
    data[i] = x;
}
