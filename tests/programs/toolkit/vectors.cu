// cuBLAS's calls on vectors, its copies, GEMV and GEAM.
#include "blas.h"

cublasHandle_t handle;
const int n = 700;

void maps() {
    float *x = numbers<float>(2 * n), *y = numbers<float>(2 * n), three = 3;
    double *u = doubles(x, 2 * n), *v = doubles(y, 2 * n);
    OK(cublasSaxpy(handle, n, &three, x, 2, y, -1));
    for (int i = 0; i < n; i++) v[n - 1 - i] += 3 * u[2 * i];
    OK(cublasSscal(handle, n, &three, x, 2));
    OK(cublasSscal(handle, n, &three, x, -1));
    for (int i = 0; i < n; i++) u[2 * i] *= 3;
    OK(cublasScopy(handle, 5, x, 1, y + n, 3));
    for (int i = 0; i < 5; i++) v[n + 3 * i] = u[i];
    OK(cublasSswap(handle, 300, x, 1, y, 1));
    for (int i = 0; i < 300; i++) std::swap(u[i], v[i]);
    EXPECT(equal(x, u, 2 * n) && equal(y, v, 2 * n));
}

void reductions() {
    float *x = numbers<float>(n), *y = numbers<float>(n), result;
    x[600] = -9, x[88] = 9, x[650] = 9;
    double dot = 0, sum = 0, squares = 0;
    int least = 0, place;
    for (int i = 0; i < n; i++) {
        dot += x[i] * y[n - 1 - i], sum += fabs(x[i]), squares += x[i] * x[i];
        if (fabs(x[i]) < fabs(x[least])) least = i;
    }
    EXPECT(!cublasSdot(handle, n, x, 1, y, -1, &result) && result == dot);
    EXPECT(!cublasSasum(handle, n, x, 1, &result) && result == sum);
    EXPECT(!cublasSnrm2(handle, n, x, 1, &result) && fabs(result - sqrt(squares)) < 1e-4);
    EXPECT(!cublasIsamax(handle, n, x, 1, &place) && place == 89);
    EXPECT(!cublasIsamin(handle, n, x, 1, &place) && place == least + 1);
    EXPECT(!cublasIsamax(handle, 0, x, 1, &place) && place == 0);
    EXPECT(!cublasSdot(handle, 0, x, 1, y, 1, &result) && result == 0);

    double *huge = numbers<double>(3), length;
    huge[0] = 3e200, huge[1] = -4e200;
    EXPECT(!cublasDnrm2(handle, 2, huge, 1, &length) && fabs(length / 5e200 - 1) < 1e-15);
    OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    OK(cublasDasum(handle, 2, huge, 1, huge + 2));
    cudaDeviceSynchronize();
    EXPECT(huge[2] == 3e200 + 4e200);
    OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
}

void matrices() {
    const int rows = 270, columns = 11, lda = 272, room = lda * columns;
    double *a = numbers<double>(room), *x = numbers<double>(2 * rows), two = 2, minus = -1;
    for (cublasOperation_t operation : {N, T}) {
        double *y = numbers<double>(rows), *expected = doubles(y, rows);
        const int m = operation == N ? rows : columns, k = rows + columns - m;
        host_gemm(operation, T, m, 1, k, 2, a, lda, x, 2, -1, expected, m);
        OK(cublasDgemv(handle, operation, rows, columns, &two, a, lda, x, 2, &minus, y, 1));
        EXPECT(equal(y, expected, rows));
    }
    EXPECT(cublasDgemv(handle, T, rows, columns, &two, a, columns, x, 1, &two, x, 1) ==
           CUBLAS_STATUS_INVALID_VALUE);
    // The manual forbids an increment of 0, but on an H100 it repeats the first element.
    double *y = numbers<double>(rows), *repeated = doubles(y, rows);
    x[0] = 3;
    host_gemm(N, T, rows, 1, columns, 2, a, lda, x, 0, -1, repeated, rows);
    OK(cublasDgemv(handle, N, rows, columns, &two, a, lda, x, 0, &minus, y, 1));
    EXPECT(equal(y, repeated, rows));

    double *c = numbers<double>(room), *expected = doubles(c, room);
    for (int i = 0; i < rows * columns; i++)
        expected[i] = 2 * at(a, lda, T, i % columns, i / columns) - c[i];
    OK(cublasDgeam(handle, T, N, columns, rows, &two, a, lda, &minus, c, columns, c, columns));
    EXPECT(equal(c, expected, room));
}

void copies() {
    const int from[] = {1, 2, 3, 4, 5, 6};
    int to[6] = {}, *device;
    cudaMalloc(&device, sizeof to);
    OK(cublasSetVector(3, sizeof(int), from, 2, device, 1));
    OK(cublasSetVectorAsync(3, sizeof(int), from, 1, device + 3, 1, 0));
    OK(cublasGetMatrix(2, 2, sizeof(int), device, 3, to, 4));
    EXPECT(to[0] == 1 && to[1] == 3 && to[2] == 0 && to[4] == 1 && to[5] == 2);
    EXPECT(cublasGetVector(3, sizeof(int), device, 0, to, 1) == CUBLAS_STATUS_INVALID_VALUE);
}

int main() {
    OK(cublasCreate(&handle));
    maps();
    reductions();
    matrices();
    copies();
    OK(cublasDestroy(handle));
    return verdict();
}
