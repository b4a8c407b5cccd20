// cublasLt.h: the product that its descriptors describe.
#include "toolkit/cublas.cuh"
#include "toolkit/cublas_lt_descriptors.cuh"

struct cublasLtMatmulAlgo_t {
    uint64_t data[8];
};
struct cublasLtMatmulHeuristicResult_t {
    cublasLtMatmulAlgo_t algo;
    size_t workspaceSize;
    cublasStatus_t state;
    float wavesCount;
    int reserved[4];
};

namespace __cublas {

// Gives `matrix` its steps, if the layout has that shape once `operation` is applied.
__host__ cublasStatus_t lay_out(Matrix& matrix, cublasLtMatrixLayout_t layout,
                                cublasOperation_t operation, const Gemm& g, size_t rows,
                                size_t columns) {
    if ((unsigned)layout->order > CUBLASLT_ORDER_ROW)
        __stop("cuBLASLt's tiled orders are not supported", "");
    if ((layout->rows | layout->columns) > INT_MAX)
        __stop("cuBLASLt's sizes beyond an int are not supported", "");
    const bool is_turned = operation != CUBLAS_OP_N, by_rows = layout->order == CUBLASLT_ORDER_ROW;
    __CUBLAS_NEED(layout->rows == (is_turned ? columns : rows) &&
                      layout->columns == (is_turned ? rows : columns) &&
                      layout->batches == g.batches,
                  INVALID_VALUE, "the layouts' rows, columns or batches do not agree");
    __CUBLAS_NEED(layout->leading >= (long)(by_rows ? layout->columns : layout->rows),
                  INVALID_VALUE, "a layout's leading dimension is too small");
    matrix = by_columns(matrix.base, layout->type, layout->leading, layout->batch_step);
    if (is_turned != by_rows) matrix = matrix.transposed();
    return CUBLAS_STATUS_SUCCESS;
}

__host__ cublasStatus_t add_epilogue(Gemm& g, cublasLtMatmulDesc_t operation) {
    const unsigned epilogue = operation->epilogue;
    switch (epilogue) {
        case CUBLASLT_EPILOGUE_DEFAULT: return CUBLAS_STATUS_SUCCESS;
        case CUBLASLT_EPILOGUE_BIAS:
        case CUBLASLT_EPILOGUE_BGRADA:
        case CUBLASLT_EPILOGUE_BGRADB: break;
        case CUBLASLT_EPILOGUE_RELU:
        case CUBLASLT_EPILOGUE_RELU_BIAS: g.activation = relu; break;
        case CUBLASLT_EPILOGUE_GELU:
        case CUBLASLT_EPILOGUE_GELU_BIAS:
        case CUBLASLT_EPILOGUE_GELU_AUX:
        case CUBLASLT_EPILOGUE_GELU_AUX_BIAS: g.activation = gelu; break;
        case CUBLASLT_EPILOGUE_DGELU: g.activation = gelu_gradient; break;
        default: __stop("this epilogue of cuBLASLt is not supported", "");
    }
    if (g.factor_type == CUDA_R_64F || g.a.type == CUDA_R_8I)
        __stop("cuBLASLt's epilogues for doubles and bytes are not supported", "");
    __CUBLAS_NEED(operation->bias_type == -1 || operation->bias_type == g.d.type, NOT_SUPPORTED,
                  "the bias must have D's type");
    return CUBLAS_STATUS_SUCCESS;
}

bool has_bias(unsigned epilogue) {
    return epilogue & CUBLASLT_EPILOGUE_BIAS || epilogue >= CUBLASLT_EPILOGUE_BGRADA;
}
bool has_aux(unsigned epilogue) {
    return epilogue >= CUBLASLT_EPILOGUE_GELU_AUX && epilogue < CUBLASLT_EPILOGUE_BGRADA;
}

// These rules and their statuses are those of cuBLASLt 13 on an H100, as are the next function's.
__host__ cublasStatus_t check_orders(cublasLtMatmulDesc_t operation, int a, int b, int c, int d) {
    const unsigned epilogue = operation->epilogue;
    __CUBLAS_NEED(c == d, INVALID_VALUE, "C and D must have the same order");
    __CUBLAS_NEED(d == CUBLASLT_ORDER_COL || !(has_bias(epilogue) || operation->aux), NOT_SUPPORTED,
                  "a bias or an auxiliary matrix needs D to be stored by columns");
    __CUBLAS_NEED(epilogue != CUBLASLT_EPILOGUE_BGRADA ||
                      (a == CUBLASLT_ORDER_COL && operation->transa == CUBLAS_OP_N),
                  NOT_SUPPORTED, "BGRADA needs A to be stored by columns, and not transposed");
    __CUBLAS_NEED(epilogue != CUBLASLT_EPILOGUE_BGRADB ||
                      (b == CUBLASLT_ORDER_COL && operation->transb != CUBLAS_OP_N),
                  NOT_SUPPORTED, "BGRADB needs B to be stored by columns, and transposed");
    return CUBLAS_STATUS_SUCCESS;
}

// The heuristic does not ask this.
__host__ cublasStatus_t check_pointers(cublasLtMatmulDesc_t operation) {
    const unsigned epilogue = operation->epilogue;
    __CUBLAS_NEED(operation->bias || !has_bias(epilogue), INVALID_VALUE,
                  "the bias's pointer is null");
    __CUBLAS_NEED(!operation->bias || has_bias(epilogue), INVALID_VALUE,
                  "the bias's pointer is set, and the epilogue has no bias");
    const bool activates = epilogue & (CUBLASLT_EPILOGUE_RELU | CUBLASLT_EPILOGUE_GELU);
    __CUBLAS_NEED(!operation->aux || !activates || has_aux(epilogue), NOT_SUPPORTED,
                  "the auxiliary matrix's pointer is set, and the activation is not an _AUX one");
    return CUBLAS_STATUS_SUCCESS;
}

// Fills in all of `g` but for its addresses and its stream.
__host__ cublasStatus_t describe(Gemm& g, cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t a,
                                 cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
                                 cublasLtMatrixLayout_t d) {
    __CUBLAS_NEED(operation && a && b && c && d, INVALID_VALUE, "a descriptor is null");
    if ((unsigned)operation->pointer_mode > CUBLASLT_POINTER_MODE_DEVICE)
        __stop("cuBLASLt's vectors of alpha and beta are not supported", "");
    __CUBLAS_NEED(
        (unsigned)operation->transa <= CUBLAS_OP_C && (unsigned)operation->transb <= CUBLAS_OP_C,
        INVALID_VALUE, "an operation is not CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
    g.m = d->rows, g.n = d->columns, g.k = operation->transa == CUBLAS_OP_N ? a->columns : a->rows;
    g.batches = d->batches;
    __CUBLAS_NEED_SIZES(g.batches >= 0);
    g.factor_type = factor_type_of(operation->compute);
    g.factors_on_device = operation->pointer_mode == CUBLASLT_POINTER_MODE_DEVICE;
    cublasStatus_t status;
    if ((status = lay_out(g.d, d, CUBLAS_OP_N, g, g.m, g.n)) ||
        (status = lay_out(g.a, a, operation->transa, g, g.m, g.k)) ||
        (status = lay_out(g.b, b, operation->transb, g, g.k, g.n)) ||
        (status = lay_out(g.c, c, CUBLAS_OP_N, g, g.m, g.n)))
        return status;
    if (g.a.type == CUDA_R_8I && g.d.type == CUDA_R_8I)
        __stop("cuBLASLt's results in bytes are not supported", "");
    if ((status = check_types(g))) return status;
    __CUBLAS_NEED(operation->factor_type == g.factor_type, NOT_SUPPORTED,
                  "the scale type does not go with the compute type");
    if ((status = add_epilogue(g, operation))) return status;
    return check_orders(operation, a->order, b->order, c->order, d->order);
}

}  // namespace __cublas

// There is one algorithm, which needs no workspace.
__host__ cublasStatus_t cublasLtMatmulAlgoGetHeuristic(
    cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t a,
    cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
    cublasLtMatmulPreference_t, int wanted, cublasLtMatmulHeuristicResult_t results[], int* count) {
    __CUBLAS_NEED_HANDLE;
    __CUBLAS_NEED(wanted > 0 && results && count, INVALID_VALUE, "there is no room for a result");
    __cublas::Gemm product = {};
    const cublasStatus_t status = __cublas::describe(product, operation, a, b, c, d);
    *count = status == CUBLAS_STATUS_SUCCESS;
    results[0] = {{}, 0, status, 1};
    return status;
}

__host__ cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                                       const void* alpha, const void* a,
                                       cublasLtMatrixLayout_t a_layout, const void* b,
                                       cublasLtMatrixLayout_t b_layout, const void* beta,
                                       const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                                       cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t*,
                                       void*, size_t, cudaStream_t stream) {
    __CUBLAS_NEED_HANDLE;
    __cublas::Gemm g = {stream};
    g.alpha = alpha, g.beta = beta, g.a.base = a, g.b.base = b, g.c.base = c, g.d.base = d;
    cublasStatus_t status =
        __cublas::describe(g, operation, a_layout, b_layout, c_layout, d_layout);
    if (status || (status = __cublas::check_pointers(operation))) return status;

    const unsigned epilogue = operation->epilogue;
    const bool sums_rows = epilogue >= CUBLASLT_EPILOGUE_BGRADA;
    const auto bias = __cublas::by_columns(operation->bias, g.d.type, 0, operation->bias_step);
    if (epilogue & CUBLASLT_EPILOGUE_BIAS) g.bias = bias;
    if (__cublas::has_aux(epilogue)) {
        const long leading = operation->aux_leading;
        __CUBLAS_NEED(operation->aux && leading >= g.m && leading % 8 == 0, INVALID_VALUE,
                      "the epilogue needs a matrix whose leading dimension is a multiple of 8, and "
                      "at least D's rows");
        g.before_gelu =
            __cublas::by_columns(operation->aux, g.d.type, leading, operation->aux_step);
    }
    if ((status = __cublas::run_any(g)) || !sums_rows) return status;
    const bool is_of_a = epilogue == CUBLASLT_EPILOGUE_BGRADA;
    return __cublas::launch_rows<float>(
        warpscope_blas::bias_gradient<float>,
        {is_of_a ? g.m : g.n, g.k, 0, {1}, {0}, is_of_a ? g.a : g.b.transposed(), {}, bias},
        g.batches, stream);
}
