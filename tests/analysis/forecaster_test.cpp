// First estimates agree with the end of the run that they are of, and hold back what is not known.
#include "analysis/forecaster.h"

#include "analysis/findings.h"
#include "analysis/summary.h"
#include "harness/cuda_run.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

constexpr Cycle kEnough = 16'200;

struct Followed {
    explicit Followed(const std::string& source, const RunOptions& options = {},
                      const std::vector<std::string>& set = {})
        : experiment(
              prepare_experiment({"k.cu", "mini", set, options}, reader_of({{"k.cu", source}}))),
          run(experiment) {}

    /// When that launch has had its blocks for so long.
    Forecast at(std::size_t launch, Cycle busy_cycles, Cycle slice = 200) {
        const Gpu& gpu = run.gpu;
        while (gpu.status() == RunStatus::Running &&
               (gpu.launch_count() <= launch || gpu.launch(launch).busy_cycles() < busy_cycles)) {
            run.gpu.run_until(gpu.now() + slice);
            serve_host(gpu, run.host.get());
            forecaster.observe(gpu);
        }
        return forecaster.forecast(gpu, &experiment);
    }

    double cycles_in_the_end() {
        run.run();
        return real(cycles_with_kernels(run.gpu));
    }

    Experiment experiment;
    Run run;
    Forecaster forecaster;
};

/// `body` is that of main, which has the buffer `x`.
std::string with_kernels(const std::string& body) {
    return R"(
        __constant__ int rounds = 2000;
        __global__ void work(float* x) {
            float v = threadIdx.x;
            for (int i = 0; i < rounds; i++) v = v * v + i;
            x[blockIdx.x * blockDim.x + threadIdx.x] = v;
            if (blockIdx.x == gridDim.x / 2 && threadIdx.x == 0) printf("%d\n", (int)++x[1 << 17]);
        }
        __global__ void columns(float* x) {
            float sum = 0;
            for (int i = 0; i < 64; i++) sum += x[(blockIdx.x * 64 + threadIdx.x) * 64 + i];
            x[(blockIdx.x * 64 + threadIdx.x) * 64] = sum;
        }
        __global__ void ramp(float* x) {
            float v = threadIdx.x;
            for (int i = 0; i < 12 * blockIdx.x; i++) v = v * v + i;
            x[threadIdx.x] = v;
        }
        __global__ void strays(float* x) {
            float v = threadIdx.x;
            for (int i = 0; i < 6000; i++) v = v * v + i;
            x[1 << 20] = v;
        }
        int main() { float* x; cudaMalloc(&x, 1 << 20); )" +
           body + " cudaDeviceSynchronize(); }";
}

TEST(Forecaster, TimesALaunchBeforeAnyBlockHasEnded) {
    Followed followed(with_kernels("work<<<32, 256>>>(x);"));
    EXPECT_TRUE(followed.at(0, 200).is_empty());
    const Forecast forecast = followed.at(0, kEnough);
    EXPECT_EQ(followed.run.gpu.progress().finished_blocks, 0U);
    EXPECT_EQ(forecast.launch.blocks, 32U);
    EXPECT_LT(forecast.launch.share_done, 0.2);
    EXPECT_TRUE(forecast.launch.is_on_course);
    EXPECT_NEAR(real(forecast.launch.cycles) / followed.cycles_in_the_end(), 1, 0.1);
    // The trial ran that block too, on a memory of its own.
    EXPECT_EQ(followed.run.gpu.printed(), "1\n");
}

TEST(Forecaster, AllowsForLaterBlocksThatHaveMoreToDo) {
    Followed followed(with_kernels("ramp<<<128, 128>>>(x);"));
    const Forecast forecast = followed.at(0, kEnough);
    EXPECT_LT(forecast.launch.share_done, 0.15);
    // The first blocks alone would give a small part of the time.
    EXPECT_NEAR(real(forecast.launch.cycles) / followed.cycles_in_the_end(), 1, 0.3);
}

TEST(Forecaster, AllowsForWriteBacksBeforeTheL2HasFilled) {
    Followed followed(R"(
        __global__ void copy(const float4* from, float4* to) {
            to[blockIdx.x * 256 + threadIdx.x] = from[blockIdx.x * 256 + threadIdx.x];
        }
        int main() {
            float4 *from, *to;
            cudaMalloc(&from, 8 << 20);
            cudaMalloc(&to, 8 << 20);
            copy<<<2048, 256>>>(from, to);
            cudaDeviceSynchronize();
        })",
                      {}, {"l2.size_bytes=2097152"});
    const Forecast forecast = followed.at(0, kEnough);
    ASSERT_EQ(followed.run.gpu.launch(0).counters.dram.write_bytes, 0U);
    EXPECT_NEAR(real(forecast.launch.cycles) / followed.cycles_in_the_end(), 1, 0.25);
}

TEST(Forecaster, KnowsAStrideBeforeTheRunReachesTheSampledBlock) {
    Followed followed(with_kernels("columns<<<64, 64>>>(x);"));
    const Forecast forecast = followed.at(0, kEnough);
    ASSERT_TRUE(followed.run.gpu.launch(0).counters.samples.empty());
    ASSERT_FALSE(forecast.findings.empty());
    const Finding& first = forecast.findings[0];
    EXPECT_EQ(first.rule, "uncoalesced_access");
    EXPECT_EQ(first.line, 11U);
    EXPECT_NE(first.message.find("read 'x' 256 bytes apart"), std::string::npos) << first.message;
    EXPECT_FALSE(first.measured);
}

TEST(Forecaster, CountsWaitingLaunchesOfAKnownShape) {
    Followed followed(with_kernels("for (int i = 0; i < 4; i++) work<<<8, 256>>>(x);"));
    const Forecast first = followed.at(0, kEnough);
    EXPECT_EQ(first.ended_launches, 0U);
    EXPECT_EQ(first.covered_launches, 4U);
    const Forecast later = followed.at(2, 200);
    EXPECT_EQ(later.ended_launches, 2U);
    EXPECT_EQ(later.covered_launches, 4U);
    const double cycles = followed.cycles_in_the_end();
    EXPECT_NEAR(real(first.kernel_cycles) / cycles, 1, 0.2);
    EXPECT_NEAR(real(later.kernel_cycles) / cycles, 1, 0.1);
}

TEST(Forecaster, TakesNoWarmUpForTheLaunchesThatFollowIt) {
    Followed followed(R"(
        __global__ void work(float* x, int turns) {
            float v = threadIdx.x;
            for (int i = 0; i < turns; i++) v = v * v + i;
            x[threadIdx.x] = v;
        }
        int main() {
            float* x;
            cudaMalloc(&x, 1024);
            work<<<8, 256>>>(x, 1);
            for (int i = 0; i < 4; i++) work<<<8, 256>>>(x, 1000);
            work<<<8, 256>>>(x, 1001);
            cudaDeviceSynchronize();
        })");
    EXPECT_EQ(followed.at(1, 1).covered_launches, 1U);
    const Forecast later = followed.at(2, 200);
    EXPECT_EQ(later.covered_launches, 6U);
    EXPECT_NEAR(real(later.kernel_cycles) / followed.cycles_in_the_end(), 1, 0.05);
    EXPECT_NEAR(ratio(later.end, followed.run.gpu.now()), 1, 0.05);
}

TEST(Forecaster, CountsLaunchesInAFindingAsSoFar) {
    Followed followed(R"(
        __global__ void tick(float* x) { x[threadIdx.x] += 1; }
        int main() {
            float* x;
            cudaMalloc(&x, 1024);
            for (int i = 0; i < 100; i++) tick<<<1, 32>>>(x);
            cudaDeviceSynchronize();
        })");
    const Forecast forecast = followed.at(20, 1);
    const auto found = std::ranges::find(forecast.findings, "launch_overhead", &Finding::rule);
    ASSERT_NE(found, forecast.findings.end());
    EXPECT_TRUE(contains(found->message, " times so far, "));
}

/// Each thread loops as often as its word says, and leaves 0 there.
std::string settling(int launches) {
    return R"(
        __global__ void settle(int* x) {
            int* own = x + blockIdx.x * 64 + threadIdx.x;
            int left = *own;
            float v = left;
            *own = 0;
            for (; left > 0; left--) v = v * v + left;
            if (v == 7) *own = 1;
        }
        int main() {
            int host[2048], *x;
            for (int i = 0; i < 2048; i++) host[i] = 3000;
            cudaMalloc(&x, sizeof host);
            cudaMemcpy(x, host, sizeof host, cudaMemcpyHostToDevice);
            for (int i = 0; i < )" +
           std::to_string(launches) + R"(; i++) settle<<<16, 64>>>(x);
            cudaDeviceSynchronize();
        })";
}

TEST(Forecaster, TriesBlocksOnTheMemoryThatTheLaunchFound) {
    // The first slice takes it past the stores of its first wave, which is half of it.
    Followed followed(settling(1), {.keep_launches = true});
    followed.at(0, kEnough, kEnough);
    const Forecast forecast = followed.at(0, 4 * kEnough, kEnough);
    Followed unkept(settling(1));
    unkept.at(0, kEnough, kEnough);
    EXPECT_TRUE(unkept.at(0, 4 * kEnough, kEnough).is_empty());
    EXPECT_NEAR(real(forecast.launch.cycles) / followed.cycles_in_the_end(), 1, 0.1);
}

TEST(Forecaster, LeavesOutWaitingLaunchesWhoseWorkTheFirstChanges) {
    Followed followed(settling(5), {.keep_launches = true});
    followed.at(0, kEnough);
    const Forecast forecast = followed.at(0, 4 * kEnough);
    EXPECT_EQ(forecast.made_launches, 5U);
    EXPECT_EQ(forecast.covered_launches, 1U);
    EXPECT_NEAR(real(forecast.kernel_cycles) / followed.cycles_in_the_end(), 1, 0.1);
}

TEST(Forecaster, LeavesOutOtherShapesAndLaunchesThatTheHostHasNotMade) {
    Followed followed(
        with_kernels("work<<<8, 256>>>(x); work<<<16, 256>>>(x); cudaDeviceSynchronize(); "
                     "work<<<8, 256>>>(x);"));
    const Forecast forecast = followed.at(0, kEnough);
    EXPECT_EQ(forecast.made_launches, 2U);
    EXPECT_EQ(forecast.covered_launches, 1U);
    EXPECT_EQ(forecast.kernel_cycles, forecast.launch.cycles);
    EXPECT_TRUE(forecast.may_launch_more);
}

TEST(Forecaster, SaysNothingWhileALongLaunchHasNoKnownEnd) {
    Followed followed(with_kernels("ramp<<<1, 32>>>(x); strays<<<8, 256>>>(x);"));
    EXPECT_TRUE(followed.at(1, kEnough).is_empty());
    EXPECT_EQ(followed.run.gpu.status(), RunStatus::Running);
}

TEST(Forecaster, GivesAFunctionalRunNoTime) {
    Followed followed(with_kernels("work<<<2, 32>>>(x);"), {.functional = true});
    followed.run.run();
    EXPECT_TRUE(followed.forecaster.forecast(followed.run.gpu, &followed.experiment).is_empty());
}

}  // namespace
}  // namespace warpscope::test
