// The toolkit's libraries: cuBLAS, cuRAND, NVTX, the driver's queries, and what is refused of them.
#include "harness/cuda_run.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

std::string toolkit_path(const std::string& file) {
    return tests_folder() + "/programs/toolkit/" + file;
}

std::string toolkit_output(const std::string& name, bool check = true) {
    const ProgramOutcome run = run_request({.input = toolkit_path(name + ".cu"),
                                            .gpu = "v100",
                                            .options = {.functional = true, .check = check}},
                                           read_host_file);
    return run.error + run.output;
}

/// `body` begins on line 3, with a handle `h`, 4 floats at `x` on the device, and `one`.
std::string blas_program(const std::string& body) {
    return "#include <cublasLt.h>\nint main() { cublasHandle_t h; cublasCreate(&h); float *x, one "
           "= 1; cudaMalloc(&x, 16); cudaMemset(x, 0, 16);\n" +
           body + "\n}";
}

TEST(Toolkit, ItsHeadersAddNoKernelsAndLeaveAProgramsNamesAlone) {
    const ProgramOutcome run = run_cuda(
        "#define T 3\n#define threads 64\n#include <cublasLt.h>\n#include <cublasXt.h>\n"
        "#include <cuda.h>\n#include <cudnn.h>\n#include <curand_kernel.h>\n"
        "#include <nvtx3/nvtx3.hpp>\nstruct Matrix {};\nint gemm, axpy, normal;\n" +
        kernel_program("data[t] = T;", "1, threads"));
    ASSERT_EQ(run.error + run.remarks, "");
    EXPECT_EQ(run.launches.at(0).program->kernels.size(), 1U);
}

TEST(Toolkit, AProgramThatAsksIsToldWhichLibrariesAreAbsent) {
    const ProgramOutcome run = run_cuda(
        "#if __has_include(<cublas_v2.h>) && !__has_include(<nvml.h>)\n"
        "int main() { printf(\"told\"); }\n#endif");
    EXPECT_EQ(run.error + run.output, "told");
}

TEST(Toolkit, CublasAgreesWithLoopsOnTheHost) {
    for (const char* name : {"gemm", "vectors", "matmul"}) {
        EXPECT_EQ(toolkit_output(name), "PASS\n") << name;
    }
}

TEST(Toolkit, CurandDrawsNvidiasNumbers) {
    for (const std::string name : {"random_device", "random_host"}) {
        EXPECT_EQ(toolkit_output(name, false), read_host_file(toolkit_path(name + ".out"))) << name;
    }
}

TEST(Toolkit, AGeneratorOnTheHostDrawsWhatOneOnTheDeviceDoes) {
    const ProgramOutcome run = run_cuda(R"(#include <curand.h>
        int main() {
            curandGenerator_t here, there;
            curandCreateGeneratorHost(&here, CURAND_RNG_PSEUDO_PHILOX4_32_10);
            curandCreateGenerator(&there, CURAND_RNG_PSEUDO_PHILOX4_32_10);
            unsigned ours[2], *theirs;
            cudaMallocManaged(&theirs, sizeof ours);
            curandGenerate(here, ours, 2), curandGenerate(there, theirs, 2);
            cudaDeviceSynchronize();
            printf("%x %x", ours[1], theirs[1]);
        })",
                                        {.options = {.functional = true}});
    // Random123's known answer for a key and a counter of zeros.
    EXPECT_EQ(run.error + run.output, "e169c58d e169c58d");
}

TEST(Toolkit, NvtxDoesWhatItDoesWithNoProfiler) {
    EXPECT_EQ(toolkit_output("annotated"), read_host_file(toolkit_path("annotated.out")));
}

TEST(Toolkit, TheDriverDescribesTheRuntimesDevice) {
    EXPECT_EQ(toolkit_output("driver"), "PASS\n");
}

TEST(Toolkit, OnlyTheFirstCallWarnsOfItsTime) {
    const ProgramOutcome run = run_cuda(
        blas_program("cublasSscal(h, 4, &one, x, 1);\ncublasSaxpy(h, 2, &one, x, 1, x + 2, 1);\n"
                     "cublasDestroy(h);"));
    EXPECT_TRUE(run.remarks.starts_with("k.cu:3:1: warning: cuBLAS's calls run Warpscope's own"));
    EXPECT_FALSE(contains(run.remarks, "k.cu:4"));
    EXPECT_EQ(run.launches.at(1).kernel().source_name, "warpscope_blas::axpy<float>");
}

TEST(Toolkit, AnArgumentThatCublasRejectsIsNamed) {
    const ProgramOutcome run = run_cuda(blas_program(
        "return cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, 2, 1, 1, &one, x, 1, x, 1, &one, x, 2);"));
    EXPECT_EQ(run.status, 7);
    EXPECT_TRUE(contains(run.remarks, "CUBLAS_STATUS_INVALID_VALUE: lda is less than the rows"));
}

TEST(Toolkit, GemvTakesAnIncrementOf0WithAWarning) {
    const ProgramOutcome run = run_cuda(blas_program(
        "return cublasSgemv(h, CUBLAS_OP_N, 1, 2, &one, x, 1, x, 0, &one, x + 3, 1);"));
    EXPECT_EQ(run.status, 0);
    EXPECT_TRUE(contains(run.remarks, "manual forbids an increment of 0"));
}

TEST(Toolkit, AFaultInItsKernelsIsAtTheProgramsCall) {
    const ProgramOutcome run =
        run_cuda(blas_program("cublasSscal(h, 5, &one, x, 1);\ncudaDeviceSynchronize();"));
    EXPECT_TRUE(run.error.starts_with("k.cu:3:1: error: kernel 'warpscope_blas::")) << run.error;
}

TEST(Toolkit, ARaceWithItsKernelsNamesTheProgramsCall) {
    const ProgramOutcome run = run_cuda(
        blas_program("cudaStream_t s; cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking); "
                     "cudaDeviceSynchronize();\ncublasSscal(h, 4, &one, x, 1);\n"
                     "cudaMemsetAsync(x, 1, 16, s);\ncudaDeviceSynchronize();"),
        {.options = {.check = true}});
    EXPECT_TRUE(contains(run.error, " it at k.cu:4, and neither stream waits")) << run.error;
}

TEST(Toolkit, AResultForTheHostSpoilsACapture) {
    const ProgramOutcome run = run_cuda(blas_program(
        "cudaStream_t s; cudaStreamCreate(&s); cublasSetStream(h, s); cudaGraph_t graph;\n"
        "cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);\n"
        "if (cublasSdot(h, 4, x, 1, x, 1, &one) != CUBLAS_STATUS_EXECUTION_FAILED) return 1;\n"
        "return cudaStreamEndCapture(s, &graph) != cudaErrorStreamCaptureInvalidated;"));
    EXPECT_EQ(run.error, "");
    EXPECT_EQ(run.status, 0);
    EXPECT_TRUE(contains(run.remarks, "needs CUBLAS_POINTER_MODE_DEVICE"));
}

TEST(Toolkit, WhatItLacksIsRefusedByNameAtItsLine) {
    const std::vector<std::array<std::string, 3>> cases = {
        {"cublas_v2.h", "cublasStrsm(0);", "'cublasStrsm'"},
        {"cublasLt.h", "CUBLASLT_EPILOGUE_DRELU;", "'CUBLASLT_EPILOGUE_DRELU'"},
        {"curand.h", "CURAND_RNG_QUASI_SOBOL32;", "'CURAND_RNG_QUASI_SOBOL32'"},
        {"curand_kernel.h", "curand_poisson(0, 1);", "'curand_poisson'"},
        {"cuda.h", "cuModuleLoad(0, 0);", "'cuModuleLoad'"},
        {"cusparse.h", "cusparseHandle_t h;", "'cusparseHandle_t'"},
        {"cufft.h", "cufftHandle h;", "'cufftHandle'"},
        {"cublas_v2.h",
         "cublasHandle_t h; cublasCreate(&h); cublasGemmEx(h, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, "
         "0, 0, CUDA_C_32F, 1, 0, CUDA_C_32F, 1, 0, 0, CUDA_C_32F, 1, CUBLAS_COMPUTE_32F, "
         "CUBLAS_GEMM_DEFAULT);",
         "complex numbers"},
        {"curand.h", "curandGenerator_t g; curandCreateGenerator(&g, (curandRngType_t)141);",
         "generators other than"},
        {"curand.h",
         "curandGenerator_t g; curandCreateGenerator(&g, CURAND_RNG_PSEUDO_PHILOX4_32_10); "
         "curandGenerateSeeds(g); curandGenerateSeeds(g);",
         "seeding a Philox generator again"}};
    for (const auto& [header, body, cause] : cases) {
        std::string source = "#include <" + header;
        source.append(">\nint main() {\n").append(body).append("\n}");
        const std::string error = run_cuda(source, {.options = {.functional = true}}).error;
        EXPECT_TRUE(contains(error, "k.cu:3:"));
        EXPECT_TRUE(contains(error, cause));
        EXPECT_TRUE(contains(error, "not supported"));
    }
}

}  // namespace
}  // namespace warpscope::test
