#include "course.h"

typedef struct {
    int width, height, stride;
    float* elements;
} Matrix;
#define BLOCK 8

__device__ float get(const Matrix m, int row, int col) { return m.elements[row * m.stride + col]; }
__device__ Matrix part(Matrix m, int row, int col) {
    Matrix sub;
    sub.width = sub.height = BLOCK;
    sub.stride = m.stride;
    sub.elements = &m.elements[m.stride * BLOCK * row + BLOCK * col];
    return sub;
}
__global__ void multiply(const Matrix, const Matrix, Matrix);

int main() {
    Matrix a = {24, 16, 24, random_array<float>(384)}, b = {16, 24, 16, random_array<float>(384)};
    Matrix c = {16, 16, 16, zeros<float>(256)};
    multiply<<<dim3(2, 2), dim3(BLOCK, BLOCK)>>>(a, b, c);
    show("c", c.elements, 256);
}

__global__ void multiply(Matrix a, Matrix b, Matrix c) {
    int row = threadIdx.y, col = threadIdx.x;
    float sum = 0;
    for (int m = 0; m < a.width / BLOCK; ++m) {
        __shared__ float as[BLOCK][BLOCK], bs[BLOCK][BLOCK];
        as[row][col] = get(part(a, blockIdx.y, m), row, col);
        bs[row][col] = get(part(b, m, blockIdx.x), row, col);
        __syncthreads();
        for (int e = 0; e < BLOCK; ++e) sum += as[row][e] * bs[e][col];
        __syncthreads();
    }
    part(c, blockIdx.y, blockIdx.x).elements[row * c.stride + col] = sum;
}
