#include "course.h"

struct Complex {
    int r, i;  // In 256ths.
    __device__ Complex(int a, int b) : r(a), i(b) {}
    __device__ int magnitude2(void) { return (r * r + i * i) / 256; }
    __device__ Complex operator*(const Complex& a) { return Complex((r * a.r - i * a.i) / 256, (i * a.r + r * a.i) / 256); }
    __device__ Complex operator+(const Complex& a) { return Complex(r + a.r, i + a.i); }
};

__global__ void julia(int* image) {
    Complex c(-205, 40), a(((int)blockIdx.x - 12) * 30, ((int)threadIdx.x - 16) * 20);
    int i = 0;
    for (i = 0; i < 100; i++) {
        a = a * a + c;
        if (a.magnitude2() > 1024) break;
    }
    image[blockIdx.x * blockDim.x + threadIdx.x] = i;
}

int main() {
    int* image = zeros<int>(768);
    julia<<<24, 32>>>(image);
    show("escape", image, 768);
}
