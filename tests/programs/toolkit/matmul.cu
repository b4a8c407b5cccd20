// cuBLASLt's layouts and epilogues, and cuBLASXt's product of matrices on the host.
#include <cublasLt.h>
#include <cublasXt.h>

#include "blas.h"

cublasLtHandle_t handle;
const int m = 16, n = 8, k = 24;
#define SET(kind, descriptor, name, value) \
    OK(cublasLt##kind##SetAttribute(descriptor, CUBLASLT_##name, &value, sizeof value))

cublasLtMatrixLayout_t layout(cudaDataType type, int rows, int columns, int order, int batches) {
    cublasLtMatrixLayout_t made;
    const int64_t step = rows * columns;
    OK(cublasLtMatrixLayoutCreate(&made, type, rows, columns, order ? columns : rows));
    SET(MatrixLayout, made, MATRIX_LAYOUT_ORDER, order);
    SET(MatrixLayout, made, MATRIX_LAYOUT_BATCH_COUNT, batches);
    SET(MatrixLayout, made, MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, step);
    return made;
}

double gelu(double x) {
    return 0.5 * x * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}

// D = epilogue(A B' / 8 + C), in `batches` parts.
template <class Element>
void product(cudaDataType type, cublasLtEpilogue_t epilogue, double tolerance, int order = 0,
             int batches = 1) {
    const int size = m * n * batches;
    Element *a = numbers<Element>(m * k * batches), *b = numbers<Element>(n * k * batches);
    Element *c = numbers<Element>(size), *d = numbers<Element>(size);
    Element *bias = numbers<Element>(m), *aux = numbers<Element>(size);
    double *left = doubles(a, m * k * batches), *right = doubles(b, n * k * batches);
    double *expected = doubles(c, size), *biases = doubles(bias, m), *before = doubles(aux, size);
    for (int i = 0; i < batches; i++) {
        double *x = left + i * m * k, *y = right + i * n * k, *z = expected + i * m * n;
        if (order == CUBLASLT_ORDER_ROW)
            host_gemm(T, N, n, m, k, 0.125, y, k, x, k, 1, z, n);
        else
            host_gemm(N, T, m, n, k, 0.125, x, m, y, n, 1, z, m);
    }
    for (int i = 0; i < size; i++) {
        double& x = expected[i];
        if (epilogue & CUBLASLT_EPILOGUE_BIAS) x += biases[i % m];
        if (epilogue == CUBLASLT_EPILOGUE_GELU_AUX_BIAS) before[i] = x;
        if (epilogue & CUBLASLT_EPILOGUE_RELU) x = fmax(x, 0);
        if (epilogue & CUBLASLT_EPILOGUE_GELU) x = gelu(x);
        if (epilogue == CUBLASLT_EPILOGUE_DGELU)
            x *= (gelu(before[i] + 1e-5) - gelu(before[i] - 1e-5)) / 2e-5;
    }
    if (epilogue >= CUBLASLT_EPILOGUE_BGRADA) {
        const int rows = epilogue == CUBLASLT_EPILOGUE_BGRADA ? m : n;
        for (int i = 0; i < rows * k; i++)
            biases[i % rows] = (i < rows ? 0 : biases[i % rows]) + (rows == m ? left : right)[i];
    }

    cublasLtMatmulDesc_t operation;
    const int64_t leading = m;
    OK(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    SET(MatmulDesc, operation, MATMUL_DESC_TRANSB, T);
    SET(MatmulDesc, operation, MATMUL_DESC_EPILOGUE, epilogue);
    if (epilogue & CUBLASLT_EPILOGUE_BIAS || epilogue >= CUBLASLT_EPILOGUE_BGRADA)
        SET(MatmulDesc, operation, MATMUL_DESC_BIAS_POINTER, bias);
    if (epilogue == CUBLASLT_EPILOGUE_GELU_AUX_BIAS || epilogue == CUBLASLT_EPILOGUE_DGELU)
        SET(MatmulDesc, operation, MATMUL_DESC_EPILOGUE_AUX_POINTER, aux);
    SET(MatmulDesc, operation, MATMUL_DESC_EPILOGUE_AUX_LD, leading);
    const auto first = layout(type, m, k, order, batches),
               second = layout(type, n, k, order, batches),
               third = layout(type, m, n, order, batches);
    cublasLtMatmulPreference_t preference;
    cublasLtMatmulHeuristicResult_t choice;
    int choices = 0;
    OK(cublasLtMatmulPreferenceCreate(&preference));
    OK(cublasLtMatmulAlgoGetHeuristic(handle, operation, first, second, third, third, preference, 1,
                                      &choice, &choices));
    const float alpha = 0.125f, beta = 1;
    OK(cublasLtMatmul(handle, operation, &alpha, a, first, b, second, &beta, c, third, d, third,
                      &choice.algo, nullptr, 0, 0));
    if (EXPECT(choices == 1 && equal(d, expected, size, tolerance) && equal(bias, biases, m) &&
               equal(aux, before, size)))
        printf("  with type %d and epilogue %d\n", type, epilogue);
    EXPECT(cublasLtMatmul(handle, operation, &alpha, a, first, b, third, &beta, c, third, d, third,
                          nullptr, nullptr, 0, 0) == CUBLAS_STATUS_INVALID_VALUE);
    OK(cublasLtMatmulPreferenceDestroy(preference));
    OK(cublasLtMatmulDescDestroy(operation));
    OK(cublasLtMatrixLayoutDestroy(first));
}

void attributes() {
    const auto made = layout(CUDA_R_32F, 3, 5, 0, 1);
    uint64_t columns = 0;
    size_t bytes = 0;
    OK(cublasLtMatrixLayoutGetAttribute(made, CUBLASLT_MATRIX_LAYOUT_COLS, &columns, 8, &bytes));
    EXPECT(columns == 5 && bytes == 8);
    EXPECT(cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_COLS, &columns, 4) ==
           CUBLAS_STATUS_INVALID_VALUE);
}

void on_the_host() {
    const float a[] = {1, 2, 0, 3, 4, 0}, b[] = {5, 6, 7, 8}, one = 1;
    float c[] = {1, 1, -1, 1, 1, -1};
    const double expected[] = {18, 40, -1, 24, 54, -1};
    int device = 0;
    cublasXtHandle_t xt;
    OK(cublasXtCreate(&xt));
    OK(cublasXtDeviceSelect(xt, 1, &device));
    OK(cublasXtSgemm(xt, T, N, 2, 2, 2, &one, a, 3, b, 2, &one, c, 3));
    EXPECT(equal(c, expected, 6));
    OK(cublasXtDestroy(xt));
}

int main() {
    OK(cublasLtCreate(&handle));
    product<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_DEFAULT, 0, CUBLASLT_ORDER_ROW, 2);
    product<half>(CUDA_R_16F, CUBLASLT_EPILOGUE_DEFAULT, 0, CUBLASLT_ORDER_COL, 3);
    product<__nv_bfloat16>(CUDA_R_16BF, CUBLASLT_EPILOGUE_BIAS, 0);
    product<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_RELU_BIAS, 0);
    product<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_RELU, 0, CUBLASLT_ORDER_ROW);
    product<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_GELU, 1e-4);
    product<half>(CUDA_R_16F, CUBLASLT_EPILOGUE_GELU_AUX_BIAS, 1e-2);
    product<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_DGELU, 1e-4);
    product<float>(CUDA_R_32F, CUBLASLT_EPILOGUE_BGRADA, 0);
    product<__nv_bfloat16>(CUDA_R_16BF, CUBLASLT_EPILOGUE_BGRADB, 0);
    attributes();
    on_the_host();
    OK(cublasLtDestroy(handle));
    return verdict();
}
