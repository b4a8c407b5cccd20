// cuBLAS's calls on vectors, and those that read a matrix once.
#include "toolkit/blas_vectors.cuh"
#include "toolkit/cublas_gemm.cuh"

namespace __cublas {

template <class T>
Vectors<T> vectors(int n, const T* x, int incx, const T* y = nullptr, int incy = 0) {
    return {max(n, 0), {first_of(x, n, incx), incx}, {first_of(y, n, incy), incy}};
}
// The calls on one vector take it as empty unless its step is positive.
template <class T>
Vectors<T> one_vector(int n, const T* x, int incx) {
    return vectors(incx > 0 ? n : 0, x, incx);
}

template <class T>
__host__ cublasStatus_t map(void (*kernel)(Vectors<T>), cublasHandle_t handle, Vectors<T> task) {
    __CUBLAS_NEED_HANDLE;
    return launch(kernel, task, parts(task.n, row_threads), row_threads, handle->stream);
}
template <class T>
__host__ cublasStatus_t map(void (*kernel)(Vectors<T>), cublasHandle_t handle, Vectors<T> task,
                            const T* alpha) {
    if (handle && task.n > 0) {
        __CUBLAS_NEED_FACTORS(alpha);
        task.alpha = factor(handle, alpha);
    }
    return map(kernel, handle, task);
}

// A result for the host makes it wait for the stream.
template <class T, class Result>
__host__ cublasStatus_t reduce_to(Result* result, void (*kernel)(Vectors<T>), cublasHandle_t handle,
                                  Vectors<T> task) {
    __CUBLAS_NEED_HANDLE;
    __CUBLAS_NEED(result, INVALID_VALUE, "the result's pointer is null");
    const bool is_for_host = handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    if (is_for_host) cudaStreamIsCapturing(handle->stream, &capture);
    if (capture != cudaStreamCaptureStatusNone) {
        const cublasStatus_t status =
            fail(CUBLAS_STATUS_EXECUTION_FAILED,
                 "a stream that is being captured needs CUBLAS_POINTER_MODE_DEVICE for a result");
        return cudaStreamSynchronize(handle->stream), status;  // The wait spoils the capture.
    }
    task.result = result;
    if (is_for_host && cudaMallocAsync(&task.result, sizeof(Result), handle->stream))
        return CUBLAS_STATUS_ALLOC_FAILED;
    const cublasStatus_t status = launch(kernel, task, 1, reduction_threads, handle->stream);
    if (!is_for_host) return status;
    Result value;
    const bool has_failed = status || cudaMemcpyAsync(&value, task.result, sizeof value,
                                                      cudaMemcpyDeviceToHost, handle->stream);
    cudaFreeAsync(task.result, handle->stream);
    if (has_failed || cudaStreamSynchronize(handle->stream)) return CUBLAS_STATUS_EXECUTION_FAILED;
    return *result = value, CUBLAS_STATUS_SUCCESS;
}

template <class Sum>
__host__ cublasStatus_t launch_rows(void (*kernel)(RowSums<Sum>), RowSums<Sum> task, int batches,
                                    cudaStream_t stream) {
    task.lanes = task.a.row_step == 1 ? 1 : 32;
    return launch(kernel, task, parts(task.rows, row_threads / task.lanes) * batches, row_threads,
                  stream);
}
template <class T>
__host__ cublasStatus_t times_vector(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                                     const T* alpha, const T* a, int lda, long a_step, const T* x,
                                     int incx, long x_step, const T* beta, T* y, int incy,
                                     long y_step, int batches) {
    const int rows = trans == CUBLAS_OP_N ? m : n, columns = trans == CUBLAS_OP_N ? n : m;
    __CUBLAS_NEED_HANDLE;
    __CUBLAS_NEED_SIZES(m >= 0 && n >= 0 && batches >= 0);
    __CUBLAS_NEED_SHAPE(trans, lda, rows, columns);
    if (!incx || !incy)  // An H100's cuBLAS 13 takes it.
        __warn("cuBLAS's manual forbids an increment of 0 in gemv: ",
               incy ? "every column is given the first element of x"
                    : "every row writes the first element of y, which is then undefined");
    if (m == 0 || n == 0) return CUBLAS_STATUS_SUCCESS;
    __CUBLAS_NEED_FACTORS(alpha && beta);
    return launch_rows<T>(gemv<T>,
                          {rows, columns, 0, factor(handle, alpha), factor(handle, beta),
                           applied(trans, by_columns(a, type_of<T>, lda, a_step)),
                           as_column(x, columns, incx, x_step), as_column(y, rows, incy, y_step)},
                          batches, handle->stream);
}

template <class T>
__host__ cublasStatus_t add(__GEMM_OPERATIONS, int m, int n, const T* alpha, const T* a, int lda,
                            const T* beta, const T* b, int ldb, T* c, int ldc) {
    __CUBLAS_NEED_HANDLE;
    __CUBLAS_NEED_SIZES(m >= 0 && n >= 0);
    __CUBLAS_NEED_SHAPE(transa, lda, m, n);
    __CUBLAS_NEED_SHAPE(transb, ldb, m, n);
    __CUBLAS_NEED_SHAPE(CUBLAS_OP_N, ldc, m, n);
    if (m == 0 || n == 0) return CUBLAS_STATUS_SUCCESS;
    __CUBLAS_NEED_FACTORS(alpha && beta);
    __CUBLAS_NEED((a != c || (transa == CUBLAS_OP_N && lda == ldc)) &&
                      (b != c || (transb == CUBLAS_OP_N && ldb == ldc)),
                  INVALID_VALUE, "an operand that is also C must be laid out as C is");
    return launch<Addition<T>>(
        geam<T>,
        {m, n, factor(handle, alpha), factor(handle, beta),
         applied(transa, by_columns(a, type_of<T>, lda)),
         applied(transb, by_columns(b, type_of<T>, ldb)), by_columns(c, type_of<T>, ldc)},
        parts((long)m * n, row_threads), row_threads, handle->stream);
}

}  // namespace __cublas

#define __CUBLAS_VECTORS(X, lower, T)                                                              \
    __host__ cublasStatus_t cublas##X##axpy(cublasHandle_t handle, int n, const T* alpha,          \
                                            const T* x, int incx, T* y, int incy) {                \
        return __cublas::map<T>(warpscope_blas::axpy<T>, handle,                                   \
                                __cublas::vectors<T>(n, x, incx, y, incy), alpha);                 \
    }                                                                                              \
    __host__ cublasStatus_t cublas##X##scal(cublasHandle_t handle, int n, const T* alpha, T* x,    \
                                            int incx) {                                            \
        return __cublas::map<T>(warpscope_blas::scal<T>, handle,                                   \
                                __cublas::one_vector<T>(n, x, incx), alpha);                       \
    }                                                                                              \
    __host__ cublasStatus_t cublas##X##copy(cublasHandle_t handle, int n, const T* x, int incx,    \
                                            T* y, int incy) {                                      \
        return __cublas::map<T>(warpscope_blas::copy<T>, handle,                                   \
                                __cublas::vectors<T>(n, x, incx, y, incy));                        \
    }                                                                                              \
    __host__ cublasStatus_t cublas##X##swap(cublasHandle_t handle, int n, T* x, int incx, T* y,    \
                                            int incy) {                                            \
        return __cublas::map<T>(warpscope_blas::swap<T>, handle,                                   \
                                __cublas::vectors<T>(n, x, incx, y, incy));                        \
    }                                                                                              \
    __host__ cublasStatus_t cublas##X##dot(cublasHandle_t handle, int n, const T* x, int incx,     \
                                           const T* y, int incy, T* result) {                      \
        return __cublas::reduce_to<T>(result, warpscope_blas::dot<T>, handle,                      \
                                      __cublas::vectors<T>(n, x, incx, y, incy));                  \
    }                                                                                              \
    __CUBLAS_MEASURE(cublas##X##asum, asum, T, T)                                                  \
    __CUBLAS_MEASURE(cublas##X##nrm2, nrm2, T, T)                                                  \
    __CUBLAS_MEASURE(cublasI##lower##amax, iamax, T, int)                                          \
    __CUBLAS_MEASURE(cublasI##lower##amin, iamin, T, int)                                          \
    __host__ cublasStatus_t cublas##X##gemvStridedBatched(                                         \
        cublasHandle_t handle, cublasOperation_t trans, int m, int n, const T* alpha, const T* a,  \
        int lda, long long a_step, const T* x, int incx, long long x_step, const T* beta, T* y,    \
        int incy, long long y_step, int batches) {                                                 \
        return __cublas::times_vector(handle, trans, m, n, alpha, a, lda, a_step, x, incx, x_step, \
                                      beta, y, incy, y_step, batches);                             \
    }                                                                                              \
    __host__ cublasStatus_t cublas##X##gemv(cublasHandle_t handle, cublasOperation_t trans, int m, \
                                            int n, const T* alpha, const T* a, int lda,            \
                                            const T* x, int incx, const T* beta, T* y, int incy) { \
        return __cublas::times_vector(handle, trans, m, n, alpha, a, lda, 0, x, incx, 0, beta, y,  \
                                      incy, 0, 1);                                                 \
    }                                                                                              \
    __host__ cublasStatus_t cublas##X##geam(__GEMM_OPERATIONS, int m, int n, const T* alpha,       \
                                            const T* a, int lda, const T* beta, const T* b,        \
                                            int ldb, T* c, int ldc) {                              \
        return __cublas::add(handle, transa, transb, m, n, alpha, a, lda, beta, b, ldb, c, ldc);   \
    }
#define __CUBLAS_MEASURE(name, kernel, T, Result)                                    \
    __host__ cublasStatus_t name(cublasHandle_t handle, int n, const T* x, int incx, \
                                 Result* result) {                                   \
        return __cublas::reduce_to<T>(result, warpscope_blas::kernel<T>, handle,     \
                                      __cublas::one_vector<T>(n, x, incx));          \
    }
__CUBLAS_VECTORS(S, s, float)
__CUBLAS_VECTORS(D, d, double)
