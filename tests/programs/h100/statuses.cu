// Which products cuBLASLt refuses, by their epilogue, orders, operations and spare pointers.
#include <cublasLt.h>

#include <cstdio>
#include <initializer_list>

cublasLtHandle_t handle;
float* memory;
const int m = 16, n = 8, k = 24, kRoom = 512;
#define SET(kind, descriptor, name, value) \
    cublasLt##kind##SetAttribute(descriptor, CUBLASLT_##name, &value, sizeof value)

// Each bit of a variant changes one thing.
enum {
    kTurnA = 1,
    kTurnB = 2,
    kRowsA = 4,
    kRowsB = 8,
    kRowsC = 16,
    kRowsD = 32,
    kBias = 64,
    kAux = 128
};

cublasLtMatrixLayout_t layout(int rows, int columns, bool by_rows) {
    cublasLtMatrixLayout_t made;
    const int order = by_rows;
    cublasLtMatrixLayoutCreate(&made, CUDA_R_32F, rows, columns, by_rows ? columns : rows);
    SET(MatrixLayout, made, MATRIX_LAYOUT_ORDER, order);
    return made;
}

// Prints the statuses of the heuristic and of the product, as a hexadecimal digit each.
void try_product(int epilogue, int variant) {
    cublasLtMatmulDesc_t operation;
    const int turns_a = (variant & kTurnA) != 0, turns_b = (variant & kTurnB) != 0;
    const float *bias = memory + 4 * kRoom, *aux = memory + 5 * kRoom, one = 1;
    const int64_t leading = m;
    cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    SET(MatmulDesc, operation, MATMUL_DESC_TRANSA, turns_a);
    SET(MatmulDesc, operation, MATMUL_DESC_TRANSB, turns_b);
    SET(MatmulDesc, operation, MATMUL_DESC_EPILOGUE, epilogue);
    const bool needs_bias = (epilogue & CUBLASLT_EPILOGUE_BIAS) || epilogue >= 256;
    const bool needs_aux = epilogue & 128;
    if (needs_bias || variant & kBias) SET(MatmulDesc, operation, MATMUL_DESC_BIAS_POINTER, bias);
    if (needs_aux || variant & kAux) {
        SET(MatmulDesc, operation, MATMUL_DESC_EPILOGUE_AUX_POINTER, aux);
        SET(MatmulDesc, operation, MATMUL_DESC_EPILOGUE_AUX_LD, leading);
    }
    const auto a = layout(turns_a ? k : m, turns_a ? m : k, variant & kRowsA),
               b = layout(turns_b ? n : k, turns_b ? k : n, variant & kRowsB),
               c = layout(m, n, variant & kRowsC), d = layout(m, n, variant & kRowsD);
    cublasLtMatmulPreference_t preference;
    cublasLtMatmulHeuristicResult_t choice;
    int choices;
    cublasLtMatmulPreferenceCreate(&preference);
    printf(" %x", cublasLtMatmulAlgoGetHeuristic(handle, operation, a, b, c, d, preference, 1,
                                                 &choice, &choices));
    printf("%x",
           cublasLtMatmul(handle, operation, &one, memory, a, memory + kRoom, b, &one,
                          memory + 2 * kRoom, c, memory + 3 * kRoom, d, nullptr, nullptr, 0, 0));
}

int main() {
    cublasLtCreate(&handle);
    cudaMalloc(&memory, 6 * kRoom * sizeof(float));
    cudaMemset(memory, 0, 6 * kRoom * sizeof(float));
    const int rows = kRowsA | kRowsB | kRowsC | kRowsD;
    for (int epilogue : {1, 2, 4, 6, 32, 36, 160, 164, 192, 256, 512}) {
        printf("%3d:", epilogue);
        try_product(epilogue, 0);
        for (int variant :
             std::initializer_list<int>{0, kTurnA, kRowsA, kRowsB, kRowsC, kRowsD, rows, kBias,
                                        kAux, kBias | kAux, rows | kBias, rows | kAux})
            try_product(epilogue, kTurnB | variant);
        puts("");
    }
}
