// A functional run reuses a repeated launch. With checks on it never does, which gives the answer.
#include <fmt/format.h>

#include "harness/cuda_run.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

ProgramOutcome run_loop(const std::string& turn, bool check) {
    return run_cuda(fmt::format(R"(
        __device__ int scale = 2;
        __global__ void copy(int* to, const int* from) {{ to[threadIdx.x] = from[threadIdx.x] * scale + 1; }}
        __global__ void add(int* to, const int* from) {{ if (from[threadIdx.x] % 3) atomicAdd(to, 1); }}
        __global__ void say(int* at) {{ if (threadIdx.x == 0) printf("%d ", *at); }}
        __global__ void stamp(int* to) {{ to[threadIdx.x] = clock(); }}
        int main() {{
            int *a, *b, *sum, seen[2];
            cudaMalloc(&a, 128), cudaMalloc(&b, 128), cudaMallocManaged(&sum, 128);
            cudaMemset(a, 0, 128), cudaMemset(b, 0, 128);
            for (int i = 0; i < 12; i++) {{
                {};
                cudaMemcpy(seen, b, 8, cudaMemcpyDefault);
                printf("%d %d\n", *seen, *sum);
            }}
        }})",
                                turn),
                    {.gpu = "mini", .options = {.functional = true, .check = check}});
}

TEST(LaunchMemo, ChangesNoValueAndNoCount) {
    for (const char* turn : {
             "copy<<<1, 32>>>(b, a)",
             "copy<<<1, 32>>>(b, b)",
             "cudaMemset(sum, 0, 4), copy<<<1, 32>>>(b, a), add<<<2, 32>>>(sum, b)",
             "copy<<<1, 32>>>(b, a), add<<<2, 32>>>(sum, b)",
             "cudaMemset(a, i / 5, 128), copy<<<1, 32>>>(b, a), cudaMemset(a, 0, 128)",
             "*sum = i / 7, copy<<<1, 32>>>(b, sum)",
             "*seen = i / 6, cudaMemcpyToSymbol(scale, seen, 4), *sum = 5, copy<<<1, 32>>>(b, sum)",
             "say<<<1, 32>>>(b)",
             "copy<<<1, 32>>>(b, a), stamp<<<1, 32>>>(b)",
             "copy<<<1, 32>>>(b, a); if (i == 8) cudaFree(a)",
         }) {
        const ProgramOutcome quick = run_loop(turn, false);
        const ProgramOutcome whole = run_loop(turn, true);
        EXPECT_EQ(quick.output + quick.error, whole.output + whole.error) << turn;
        ASSERT_EQ(quick.launches.size(), whole.launches.size()) << turn;
        ASSERT_GE(quick.launches.size(), 10U) << quick.error;
        for (std::size_t i = 0; i < quick.launches.size(); ++i) {
            EXPECT_EQ(quick.launches[i].counters.total().thread_instructions,
                      whole.launches[i].counters.total().thread_instructions);
        }
    }
}

/// Twelve launches of `statement` over a buffer of 36 MiB, each with a word in every 256 bytes.
struct LargeLoop {
    LargeLoop(const std::string& statement, const RunOptions& options)
        : experiment(prepare_experiment({"k.cu", "mini", {}, options},
                                        reader_of({{"k.cu", R"(
              __global__ void k(int* data) { int i = (blockIdx.x * 64 + threadIdx.x) * 64; )" +
                                                                statement + R"( }
              int main() {
                  int *data, last; cudaMalloc(&data, 36 << 20);
                  for (int turn = 0; turn < 12; turn++) k<<<2304, 64>>>(data);
                  cudaMemcpy(&last, data + 64000, 4, cudaMemcpyDeviceToHost); printf("%d", last);
              })"}}))),
          run(experiment) {}

    void run_to_launch(std::size_t count) {
        while (run.gpu.status() == RunStatus::Running && run.gpu.launch_count() < count) {
            run.run_slice();
        }
    }

    Experiment experiment;
    Run run;
};

TEST(LaunchMemo, ALargeLoopThatWorksInPlaceKeepsNoOldPages) {
    for (const RunOptions& options : {RunOptions{.functional = true}, RunOptions{.sample = true}}) {
        LargeLoop loop("for (int n = 0; n < 2; n++) data[i] = data[i] * 2 % 1000 + 1;", options);
        loop.run_to_launch(2);
        // A page is copied only if its old bytes are kept.
        const std::weak_ptr page = loop.run.gpu.memory().shared_page(Bytes{30} << 20);
        ASSERT_FALSE(page.expired());
        ASSERT_LT(loop.run.gpu.launch_count(), 5U);
        loop.run.run();
        EXPECT_EQ(page.lock(), loop.run.gpu.memory().shared_page(Bytes{30} << 20));
        EXPECT_EQ(output_of(loop.run.gpu, loop.run.host.get()), "215");  // 2^24 - 1, modulo 1000.
        EXPECT_EQ(loop.run.gpu.launch(11).untimed_blocks, options.sample ? 2304U : 0U);
    }
}

TEST(LaunchMemo, ALargeLoopThatStoresTheSameAgainIsReused) {
    LargeLoop loop("int v = i; for (int n = 0; n < 40; n++) v = v * v + n; data[i] = v;",
                   {.functional = true});
    const auto slices_to_launch = [&](std::size_t count) {
        unsigned slices = 0;
        for (; loop.run.gpu.launch_count() < count; ++slices) {
            loop.run.run_slice();
        }
        return slices;
    };
    loop.run_to_launch(2);
    EXPECT_GE(slices_to_launch(3), 3U);
    EXPECT_LE(slices_to_launch(12), 1U);
}

}  // namespace
}  // namespace warpscope::test
