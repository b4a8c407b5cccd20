// Arithmetic alone: a polynomial by Horner's rule.
__global__ void polynomial(float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = i / 4096.0f;
    float y = 0;
#pragma unroll
    for (int power = 0; power < 64; power++)
        y = y * x + 1;
    out[i] = y;
}
