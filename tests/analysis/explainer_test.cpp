// Experiments agree with runs in which the change has really been made, and change no value.
#include "analysis/explainer.h"

#include "analysis/cost_model.h"
#include "harness/cuda_run.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

using Change = WhatIf::Change;

struct Finished {
    explicit Finished(const ExperimentRequest& request, const Files& files = {})
        : experiment(prepare_experiment(request, reader_of(files))), run(experiment) {
        run.run();
    }

    Verdict explain() const {
        Explainer explainer(run.gpu, &experiment);
        while (!explainer.is_done()) {
            explainer.advance(1);
        }
        return explainer.explanation().verdict;
    }

    double kernel_cycles() const {
        double cycles = 0;
        for (const LaunchResult& launch : run.gpu.launches()) {
            cycles += static_cast<double>(launch.cycles);
        }
        return cycles;
    }

    Experiment experiment;
    Run run;
};

Finished program(const std::string& source, const std::vector<std::string>& set = {}) {
    return Finished({"k.cu", "gtx480", set, {.keep_launches = true}}, {{"k.cu", source}});
}

bool has_rule(const Verdict& verdict, const std::string& rule) {
    return std::ranges::count(verdict.findings, rule, &Finding::rule) != 0;
}

TEST(WhatIf, ChangesNoValue) {
    std::vector<std::uint32_t> everywhere(200);
    std::ranges::generate(everywhere, [line = 0U]() mutable { return line++; });
    // Between them: atomics, barriers, a stack, doubles, divisions, copies and many launches.
    for (const char* example : {"reduce:small", "n_queens:small", "bfs:small", "transpose:small",
                                "histogram:small", "matmul_naive:small", "hash_probe:small"}) {
        const Finished real({example, "mini", {"sm.count=3"}});
        const std::string kernel = real.run.gpu.launch(0).kernel().name;
        for (std::size_t change = 1; change < WhatIf::kKeys.size(); ++change) {
            const WhatIf what_if = {static_cast<Change>(change), everywhere, 2, kernel};
            const Finished ideal({example, "mini", {"sm.count=3"}, {.what_if = what_if}});
            // Other threads may leave a buffer, and that run is then not offered.
            if (ideal.run.gpu.status() == RunStatus::Faulted &&
                what_if.change >= Change::MoreBlocks && what_if.change <= Change::LargerBlocks) {
                continue;
            }
            EXPECT_EQ(ideal.run.host->result().output, "PASS\n")
                << example << " " << WhatIf::kKeys[change];
        }
    }
}

TEST(Rerun, WithNoChangeTakesAsLongAsTheLaunchDid) {
    for (const char* example : {"transpose:main", "stencil:small", "bfs:small", "spmv:small"}) {
        const Finished real({example, "gtx980", {}, {.keep_launches = true}});
        const Gpu& gpu = real.run.gpu;
        const auto all = gpu.snapshots().of(gpu.launch(0).kernel());
        ASSERT_FALSE(all.empty());
        double stood_for = 0;
        for (const LaunchSnapshots::Kept& kept : all) {
            Rerun rerun(gpu, kept.snapshot, gpu.config(), {});
            rerun.advance(1e9, 1);
            const auto cycles = static_cast<double>(gpu.launch(kept.snapshot->index).cycles);
            EXPECT_NEAR(static_cast<double>(rerun.cycles().value_or(0)), cycles, 0.03 * cycles)
                << example;
            stood_for += static_cast<double>(kept.cycles);
        }
        EXPECT_EQ(stood_for, real.kernel_cycles()) << example;
    }
}

constexpr const char* kColumns = R"(__global__ void k(float* out) {
    __shared__ float tile[32][WIDTH];
    for (int j = 0; j < 32; j += 8) tile[threadIdx.y + j][threadIdx.x] = j;
    __syncthreads();
    float sum = 0;
    for (int j = 0; j < 32; j++) sum += tile[threadIdx.x][j];
    out[blockIdx.x * 256 + threadIdx.y * 32 + threadIdx.x] = sum;
}
int main() {
    float* out;
    cudaMalloc(&out, 180 * 1024);
    k<<<180, dim3(32, 8)>>>(out);
})";

TEST(Explainer, MeasuresWhatPaddingAndMoreSmsReallyGain) {
    const std::string square = std::string("#define WIDTH 32\n") + kColumns;
    const Finished slow = program(square);
    const Verdict verdict = slow.explain();
    const Finding& first = verdict.findings.at(0);
    EXPECT_EQ(std::tuple(first.rule, first.line, first.measured),
              std::tuple("bank_conflicts", 7U, true));
    EXPECT_TRUE(contains(first.message, "make the rows 33 wide"));
    const double padded = program(std::string("#define WIDTH 33\n") + kColumns).kernel_cycles();
    EXPECT_NEAR(first.speedup * padded / slow.kernel_cycles(), 1, 0.05);

    const auto sms = std::ranges::find(verdict.hardware, "sms", &HardwareGain::part);
    ASSERT_TRUE(sms != verdict.hardware.end() && sms->measured);
    const double wider = program(square, {"sm.count=30", "chip.gpcs=8"}).kernel_cycles();
    EXPECT_NEAR(sms->speedup * wider / slow.kernel_cycles(), 1, 0.02);
}

TEST(Explainer, TwiceTheBandwidthNearlyHalvesACopy) {
    const Verdict verdict = Finished({"vecadd",
                                      "gtx480",
                                      {"sm.count=60", "l2.slices_per_channel=4"},
                                      {.keep_launches = true}})
                                .explain();
    ASSERT_EQ(verdict.hardware.at(0).part, "dram_bandwidth");
    EXPECT_TRUE(verdict.hardware[0].measured);
    EXPECT_GT(verdict.hardware[0].speedup, 1.4);
    EXPECT_LT(verdict.hardware[0].speedup, 2);
}

TEST(Explainer, AKernelThatIsTiedToItsShapeKeepsItsEstimate) {
    const Verdict verdict = program(R"(__global__ void k(float* out) {
    for (int i = threadIdx.x; i < 65536; i += 256) out[i] = 1;
}
int main() {
    float* out;
    cudaMalloc(&out, 65536 * 4);
    k<<<1, 256>>>(out);
})")
                                .explain();
    EXPECT_EQ(verdict.findings.at(0).rule, "small_grid");
    EXPECT_FALSE(verdict.findings[0].measured);
}

TEST(Findings, NewDataThroughOneBufferIsNotARepeatedCopy) {
    const auto copying = [](const std::string& round) {
        return program(R"(__global__ void k(int* data) { data[blockIdx.x * 256 + threadIdx.x]++; }
int host[6][65536];
int main() {
    int* data;
    cudaMalloc(&data, sizeof host[0]);
    #define IN(from) cudaMemcpy(data, from, sizeof host[0], cudaMemcpyHostToDevice), k<<<256, 256>>>(data)
    #define OUT(to) cudaMemcpy(to, data, sizeof host[0], cudaMemcpyDeviceToHost)
    for (int s = 0; s < 5; s++) )" +
                       round + ";\n}")
            .explain();
    };
    EXPECT_FALSE(has_rule(copying("IN(host[s]), OUT(host[s])"), "transfer_bound"));
    EXPECT_FALSE(
        has_rule(copying("host[0][9999] = s, IN(host[0]), OUT(host[5])"), "transfer_bound"));
    EXPECT_TRUE(has_rule(copying("IN(host[0]), OUT(host[0])"), "transfer_bound"));
    // The kernel changes the buffer, so one copy before the loop would not do.
    EXPECT_TRUE(
        contains(copying("IN(host[0])").findings.at(0).advice(), "second copy on the device"));
}

TEST(Findings, LaunchesThatNeedEachOtherArePromisedOnlyTheirLatency) {
    const Finished steps = program(R"(__global__ void k(const float* in, float* out) {
    out[threadIdx.x] = in[threadIdx.x ^ 1];
}
int main() {
    float *a, *b;
    cudaMalloc(&a, 256), cudaMalloc(&b, 256);
    for (int s = 0; s < 20; s++) k<<<1, 64>>>(s % 2 ? a : b, s % 2 ? b : a);
})",
                                   {"chip.launch_latency_cycles=3000"});
    const Finding first = steps.explain().findings.at(0);
    const double saved = 19.0 * steps.run.gpu.config().chip.launch_latency_cycles;
    EXPECT_EQ(first.rule, "launch_overhead");
    EXPECT_NEAR(steps.kernel_cycles() / first.speedup / (steps.kernel_cycles() - saved), 1, 0.1);
}

TEST(Findings, LaunchesAreJoinedOnlyIfNoThreadNeedsAnother) {
    const auto advice = [](const std::string& body, const std::string& step = "s") {
        const Verdict verdict =
            program("__global__ void k(int* a, int s) { int i = threadIdx.x; " + body + R"( }
int main() {
    int* a;
    cudaMalloc(&a, 8192);
    for (int s = 0; s < 6; s++) k<<<1, 128>>>(a, )" +
                        step + ");\n}",
                    {"chip.launch_latency_cycles=3000"})
                .explain();
        return has_rule(verdict, "launch_overhead") ? verdict.findings[0].advice() : "none";
    };
    EXPECT_TRUE(contains(advice("a[128 * s + i] *= 2;"), "one grid"));
    EXPECT_TRUE(contains(advice("a[i] += s;"), "move the loop"));
    EXPECT_TRUE(
        contains(advice("int p = i ^ 1 << s; if (p > i) { int x = a[i]; a[i] = a[p]; a[p] = x; }"),
                 "may need the one before"));
    // The same work again is a loop for timing, and other arguments make it other work.
    EXPECT_EQ(advice("a[i] = s;", "7"), "none");
    EXPECT_NE(advice("a[i] = s;"), "none");
}

TEST(Findings, ADeclarationThatIsNotCompiledIsNotBlamed) {
    const Finding first = program(R"(__global__ void k(float* a) {
#if 1
    __shared__ float tile[10000];
#else
    __shared__ float tile[64];
#endif
    tile[threadIdx.x] = a[blockIdx.x * 64 + threadIdx.x];
    __syncthreads();
    a[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
}
int main() {
    float* a;
    cudaMalloc(&a, 600 * 256);
    k<<<600, 64>>>(a);
})")
                              .explain()
                              .findings.at(0);
    EXPECT_EQ(std::pair(first.rule, first.line), std::pair(std::string("low_occupancy"), 3U));
}

TEST(Findings, ALockIsToldOfItsWaitAndNotToRegroup) {
    const Verdict verdict = program(R"(__global__ void k(int* lock, volatile int* sum) {
    if (threadIdx.x == 0) {
        while (atomicCAS(lock, 0, 1) != 0) {}
        *sum += 1;
        __threadfence();
        atomicExch(lock, 0);
    }
}
int main() {
    int* words;
    cudaMalloc(&words, 1024);
    cudaMemset(words, 0, 1024);
    k<<<30, 32>>>(words, words + 128);
})")
                                .explain();
    EXPECT_TRUE(has_rule(verdict, "spin_wait"));
    EXPECT_FALSE(has_rule(verdict, "divergence"));
}

TEST(Findings, ASleepAtAnMbarrierIsNoSpinAndIsChargedToTheCopy) {
    Files files;
    for (const std::string name : {"in_turn.toml", "specialisation.cu"}) {
        files[name] = read_host_file(tests_folder() + "/../presets/lessons/specialisation/" + name);
    }
    const Finished real({"in_turn.toml", "h100", {"sm.count=1"}, {.keep_launches = true}}, files);
    EXPECT_TRUE(has_rule(real.explain(), "idle_tensor_units"));
    const LaunchResult& launch = real.run.gpu.launch(0);
    const std::vector<double> charges = CostModel(launch, real.run.gpu.config()).charges();
    const auto all = static_cast<double>(launch.counters.total().resident_cycles());
    const auto share = [&](std::optional<Opcode> opcode) {
        double sum = 0;
        for (Pc pc = 0; pc < charges.size(); ++pc) {
            sum += !opcode || launch.kernel().code[pc].opcode == opcode ? charges[pc] : 0;
        }
        return sum / all;
    };
    EXPECT_NEAR(share(std::nullopt), 1, 1e-6);
    EXPECT_GT(share(Opcode::BulkCopy), 0.25);
    EXPECT_GT(share(Opcode::WarpgroupProduct), 0.25);
}

TEST(Findings, ARetriedSwapIsContentionAndNotAWait) {
    const Verdict verdict = program(R"(__global__ void k(int* product) {
    int old = *product, seen;
    do {
        seen = old;
        old = atomicCAS(product, seen, seen * 3 ^ 1);
    } while (old != seen);
}
int main() {
    int* product;
    cudaMalloc(&product, 4);
    cudaMemset(product, 0, 4);
    k<<<2, 64>>>(product);
})")
                                .explain();
    EXPECT_EQ(verdict.findings.at(0).rule, "atomic_contention");
    EXPECT_EQ(verdict.findings[0].line, 5);
    EXPECT_FALSE(has_rule(verdict, "spin_wait") || has_rule(verdict, "divergence"));
}

std::string evidence_on_ampere(const std::string& rule, const std::string& source) {
    const Verdict verdict =
        Finished({"k.cu", "rtx3090", {"sm.count=4"}, {.keep_launches = true}}, {{"k.cu", source}})
            .explain();
    const auto found = std::ranges::find(verdict.findings, rule, &Finding::rule);
    return found == verdict.findings.end() ? "" : found->evidence();
}

TEST(Findings, AtomicsThatTheCompilerCombinedCountOnceForEachWarp) {
    EXPECT_TRUE(contains(evidence_on_ampere("atomic_contention", R"(
__global__ void k(int* out) { for (int i = 0; i < 1000; ++i) atomicAdd(out, 1); }
int main() { int* out; cudaMalloc(&out, 4), cudaMemset(out, 0, 4), k<<<32, 128>>>(out); })"),
                         "The 128,000 atomics here, into which"));
}

TEST(Findings, APreferredCarveOutIsBlamedWhereItLimitsTheBlocks) {
    EXPECT_TRUE(contains(evidence_on_ampere("low_occupancy", R"(
__global__ void k(float* data) {
    __shared__ float s[1024];
    s[threadIdx.x] = data[blockIdx.x * 128 + threadIdx.x];
    __syncthreads();
    data[blockIdx.x * 128 + threadIdx.x] = s[127 - threadIdx.x];
}
int main() {
    float* data;
    cudaMalloc(&data, 1 << 18), cudaMemset(data, 0, 1 << 18);
    cudaFuncSetAttribute(k, cudaFuncAttributePreferredSharedMemoryCarveout, 0);
    k<<<512, 128>>>(data);
})"),
                         "preferred carve-out leaves 8,192 bytes"));
}

TEST(Findings, AtomicsOnOneAddressAreNotToldToPad) {
    const Verdict verdict = program(R"(__global__ void k(int* out) {
    __shared__ int count;
    for (int s = 0; s < 16; s++) atomicAdd(&count, s);
    __syncthreads();
    if (threadIdx.x == 0) out[blockIdx.x] = count;
}
int main() {
    int* out;
    cudaMalloc(&out, 1024);
    k<<<90, 256>>>(out);
})")
                                .explain();
    EXPECT_EQ(verdict.findings.at(0).rule, "atomic_contention");
    EXPECT_FALSE(has_rule(verdict, "bank_conflicts"));
}

TEST(ShortName, KeepsWhatTellsKernelsApart) {
    EXPECT_EQ(short_name("math::reduce<256u>"), "math::reduce<256u>");
    EXPECT_EQ(short_name("cub::detail::for_each::static_kernel<cub::detail::policy<std::pair<int, "
                         "float> >, long>"),
              "static_kernel<policy<pair<...> >, long>");
    EXPECT_EQ(short_name("k<" + std::string(60, 'a') + ">"), "k<...>");
}

TEST(Explainer, ALibrarysKernelsGetOneNoteAndNoPartInTheGains) {
    const auto findings_with = [](const std::string& calls) {
        return program(R"(#include <cublas_v2.h>
            __global__ void k(float* x) { x[threadIdx.x * 32 + blockIdx.x] = 1; }
            int main() {
                float *x, two = 2;
                cudaMalloc(&x, 1 << 17);
                k<<<32, 1024>>>(x);
                cublasHandle_t h;
                cublasCreate(&h);
)" + calls + "cudaDeviceSynchronize(); }")
            .explain()
            .findings;
    };
    const std::vector<Finding> alone = findings_with("");
    const std::vector<Finding> beside =
        findings_with("for (int i = 0; i < 4; i++) cublasSscal(h, 1024, &two, x, 32);");
    ASSERT_EQ(beside.size(), alone.size() + 1);
    EXPECT_EQ(beside[0].rule, "uncoalesced_access");
    EXPECT_EQ(beside[0].speedup, alone.at(0).speedup);
    EXPECT_EQ(beside.back().rule, "library_time");
    EXPECT_EQ(beside.back().line, 9U);
}

}  // namespace
}  // namespace warpscope::test
