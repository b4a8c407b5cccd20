#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda::wmma;

constexpr int TILE = 64;

__global__ void multiply(const half* a, const half* b, float* c, int m, int n, int k) {
    // A warp makes 2 x 2 fragments of c, so it uses each fragment of a and b twice.
    int warp = threadIdx.x / 32;
    int top = blockIdx.y * TILE + warp / 2 * 32;
    int left = blockIdx.x * TILE + warp % 2 * 32;
    fragment<accumulator, 16, 16, 16, float> sums[2][2];
    for (int r = 0; r < 2; r++) {
        for (int s = 0; s < 2; s++) {
            fill_fragment(sums[r][s], 0.0f);
        }
    }
    for (int first = 0; first < k; first += 16) {
        fragment<matrix_a, 16, 16, 16, half, row_major> of_a[2];
        fragment<matrix_b, 16, 16, 16, half, row_major> of_b[2];
        for (int i = 0; i < 2; i++) {
            load_matrix_sync(of_a[i], a + (top + 16 * i) * k + first, k);
            load_matrix_sync(of_b[i], b + first * n + left + 16 * i, n);
        }
        for (int r = 0; r < 2; r++) {
            for (int s = 0; s < 2; s++) {
                mma_sync(sums[r][s], of_a[r], of_b[s], sums[r][s]);
            }
        }
    }
    for (int r = 0; r < 2; r++) {
        for (int s = 0; s < 2; s++) {
            float* corner = c + (top + 16 * r) * n + left + 16 * s;
            store_matrix_sync(corner, sums[r][s], n, mem_row_major);
        }
    }
}
