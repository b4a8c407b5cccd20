#include <mma.h>

#include "../course.h"

using namespace nvcuda;

__global__ void narrow(const float* in, half* out) { out[blockIdx.x * 256 + threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x]; }
__global__ void product(const half* a, const half* b, float* c, int n) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum, old;
    wmma::fill_fragment(sum, 0.0f);
    for (int k = 0; k < n; k += 16) {
        wmma::load_matrix_sync(left, a + blockIdx.y * 16 * n + k, n);
        wmma::load_matrix_sync(right, b + blockIdx.x * 16 * n + k, n);
        wmma::mma_sync(sum, left, right, sum);
    }
    float* tile = c + blockIdx.y * 16 * n + blockIdx.x * 16;
    wmma::load_matrix_sync(old, tile, n, wmma::mem_row_major);
    for (int i = 0; i < sum.num_elements; i++) sum.x[i] = 2 * sum.x[i] + old.x[i];
    wmma::store_matrix_sync(tile, sum, n, wmma::mem_row_major);
}

int main() {
    half* halves = zeros<half>(2048);
    float* c = random_array<float>(1024);
    narrow<<<8, 256>>>(random_array<float>(2048), halves);
    product<<<dim3(2, 2), 32>>>(halves, halves + 1024, c, 32);
    show("c", c, 1024);
}
