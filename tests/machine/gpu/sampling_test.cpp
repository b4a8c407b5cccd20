// Sampled mode, against full runs of the same work.
#include <fmt/core.h>

#include "harness/cuda_run.h"
#include "harness/kernel_run.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

constexpr std::uint32_t kBlocks = 500;

/// Later blocks loop for longer, so the first waves alone would mislead.
KernelRun uneven_launch(RunOptions options, std::uint32_t blocks = kBlocks) {
    return {.body = std::string(kPrologue) + R"(
                ld.global.u32 %r1, [%rd1]; shr.u32 %r2, %r0, 11;
                L: mad.lo.u32 %r1, %r1, 3, %r0; sub.s32 %r2, %r2, 1;
                setp.ge.s32 %p1, %r2, 0; @%p1 bra L;
                st.global.u32 [%rd1], %r1; ret;)",
            .threads = 64,
            .blocks = blocks,
            .set = {"sm.count=2", "sm.max_blocks=2"},
            .data = Words(std::size_t{64} * blocks, 1),
            .options = std::move(options)};
}

void expect_near(Count estimate, Count truth, double tolerance = 0.05) {
    EXPECT_NEAR(static_cast<double>(estimate) / static_cast<double>(truth), 1, tolerance);
}

TEST(Sampling, ValuesAndCountsAreExactAndTimesAreNear) {
    const Outcome full = uneven_launch({}).run();
    const Outcome sampled = uneven_launch({.sample = true}).run();
    EXPECT_GT(sampled.gpu.launch(0).untimed_blocks, kBlocks / 2);
    EXPECT_EQ(sampled.words(), full.words());
    EXPECT_EQ(sampled.counters().finished_blocks, kBlocks);
    EXPECT_EQ(sampled.total().thread_instructions, full.total().thread_instructions);
    EXPECT_EQ(sampled.total().global, full.total().global);
    expect_near(sampled.gpu.now(), full.gpu.now());
    expect_near(sampled.total().resident_cycles(), full.total().resident_cycles());
    expect_near(sampled.counters().l2.accesses(), full.counters().l2.accesses());
    // At the depth of a launch's own fields, since energy is always an estimate.
    const std::string mark = "\n      \"estimated\": true";
    EXPECT_TRUE(contains(json_of(sampled.gpu), mark));
    EXPECT_FALSE(contains(json_of(full.gpu), mark));
}

TEST(Sampling, ASmallLaunchIsTimedInFull) {
    const Outcome sampled = uneven_launch({.sample = true}, 40).run();
    EXPECT_FALSE(sampled.gpu.is_estimate());
    EXPECT_EQ(sampled.counters(), uneven_launch({}, 40).run().counters());
}

/// Six and a half waves of blocks that loop as often as `rounds` leaves in %r2, and then `end`.
KernelRun long_launch(RunOptions options, const std::string& rounds = "mov.u32 %r2, 500;",
                      const std::string& end = "") {
    KernelRun launch = uneven_launch(std::move(options), 26);
    launch.body = std::string(kPrologue) + rounds + R"(
        ld.global.u32 %r1, [%rd1];
        L: mad.lo.u32 %r1, %r1, 3, %r0; sub.s32 %r2, %r2, 1; setp.ge.s32 %p1, %r2, 0; @%p1 bra L;
        )" + end + "st.global.u32 [%rd1], %r1; ret;";
    return launch;
}

/// Returns the blocks that were not timed at all.
Count expect_near_full_run(KernelRun launch, double tolerance = 0.05) {
    const Outcome full = launch.run();
    launch.options.sample = true;
    const Outcome sampled = launch.run();
    EXPECT_EQ(sampled.words(), full.words());
    EXPECT_EQ(sampled.total().thread_instructions, full.total().thread_instructions);
    expect_near(sampled.gpu.launch(0).busy_cycles(), full.gpu.launch(0).busy_cycles(), tolerance);
    expect_near(sampled.total().resident_cycles(), full.total().resident_cycles(), tolerance);
    return sampled.gpu.launch(0).untimed_blocks;
}

TEST(Sampling, LongBlocksAreTimedOnlyUntilTheirRateIsSteady) {
    // One wave of four begins, and the partial one of two, which takes as long as a whole one.
    EXPECT_EQ(expect_near_full_run(long_launch({})), 20U);
}

TEST(Sampling, ASteadyBeginningDoesNotStandForASlowEnd) {
    expect_near_full_run(long_launch({}, "mov.u32 %r2, 500;", R"(
        mov.u32 %r2, 100;
        M: div.u32 %r1, 4000000000, %r2; add.u32 %r1, %r1, %r2; rem.u32 %r1, %r1, %r2;
        st.global.u32 [%rd1], %r1; sub.s32 %r2, %r2, 1; setp.gt.s32 %p1, %r2, 0; @%p1 bra M;)"),
                         0.1);
}

TEST(Sampling, LongBlocksOfUnevenLengthAreNotCutShort) {
    EXPECT_EQ(expect_near_full_run(long_launch({}, "add.u32 %r2, %r0, 300;")), 0U);
}

void expect_same_however_run(KernelRun launch) {
    const Outcome straight = launch.run();
    EXPECT_TRUE(straight.gpu.is_estimate());
    launch.options.threads = 2;
    EXPECT_EQ(json_of(launch.run().gpu), json_of(straight.gpu));
    launch.options.threads = 1;
    Gpu gpu = launch.start().gpu;
    while (gpu.status() == RunStatus::Running) {
        gpu.run_slice(gpu.now() + straight.gpu.now() / 61);
        Gpu restored = launch.start().gpu;
        restored.restore(gpu.save());
        gpu = std::move(restored);
    }
    EXPECT_EQ(json_of(gpu), json_of(straight.gpu));
}

TEST(Sampling, PausesThreadsAndCheckpointsChangeNothing) {
    expect_same_however_run(uneven_launch({.sample = true}));
    expect_same_however_run(long_launch({.sample = true}));
}

ProgramOutcome run_sampled(const std::string& source, bool sample) {
    return run_cuda(source, {.gpu = "mini", .options = {.sample = sample}});
}

TEST(Sampling, RepeatsAreEstimatedAndALaunchThatDiffersIsTimed) {
    const std::string source = R"(
        __global__ void k(unsigned* data, int rounds) {
            for (int i = 0; i < rounds; ++i) data[threadIdx.x] = data[threadIdx.x] * 3 + 1;
            if (threadIdx.x == 0) printf("%u ", data[5]);
        }
        int main() {
            unsigned* data;
            cudaMalloc(&data, 256);
            cudaMemset(data, 0, 256);
            for (int i = 0; i < 12; ++i) k<<<1, 64>>>(data, i == 8 ? 900 : 20);
            cudaDeviceSynchronize();
        })";
    const ProgramOutcome full = run_sampled(source, false);
    const ProgramOutcome sampled = run_sampled(source, true);
    ASSERT_EQ(sampled.launches.size(), 12U);
    EXPECT_EQ(sampled.output, full.output);
    EXPECT_TRUE(sampled.launches[7].is_estimate());
    EXPECT_FALSE(sampled.launches[8].is_estimate());
    for (std::size_t i = 0; i < full.launches.size(); ++i) {
        expect_near(sampled.launches[i].cycles, full.launches[i].cycles);
    }
}

TEST(Sampling, IdenticalRepeatsAreTimedMoreSeldomThanLikeOnes) {
    const auto timed_among_60 = [](const char* argument) {
        const ProgramOutcome outcome = run_sampled(fmt::format(R"(
            __global__ void k(int* data, int value) {{ data[threadIdx.x] = value; }}
            int main() {{
                int* data;
                cudaMalloc(&data, 256);
                for (int i = 0; i < 60; ++i) k<<<1, 64>>>(data, {});
            }})",
                                                               argument),
                                                   true);
        return std::ranges::count(outcome.launches, false, &LaunchResult::is_estimate);
    };
    // The first is cold, the next two agree, and then every sixteenth of like ones is timed.
    EXPECT_EQ(timed_among_60("5"), 3);
    EXPECT_EQ(timed_among_60("i"), 6);
}

TEST(Sampling, EachBlockPrintsOnceAndATimedOneIsHeardBeforeItsFault) {
    const std::string hello = R"(if (t == 0 && blockIdx.x == 1) printf("one");)";
    EXPECT_EQ(run_sampled(kernel_program(hello, "2000, 32"), true).output, "one");
    const ProgramOutcome faulted =
        run_sampled(kernel_program(hello + "if (blockIdx.x == 1) data[64] = 1;", "2000, 32"), true);
    EXPECT_EQ(faulted.output, "one");
    EXPECT_TRUE(contains(faulted.error, "out-of-bounds store"));
}

TEST(Sampling, BlocksThatWaitForEarlierOnesAreNotSkipped) {
    const ProgramOutcome outcome = run_sampled(R"(
        __device__ volatile unsigned turn;
        __global__ void k() {
            while (turn != blockIdx.x) {}
            turn = blockIdx.x + 1;
        }
        int main() { k<<<400, 1>>>(); return cudaDeviceSynchronize(); })",
                                               true);
    EXPECT_EQ(outcome.error, "");
    EXPECT_FALSE(outcome.launches.at(0).is_estimate());
}

TEST(Sampling, AFaultInAnUntimedBlockIsStillFound) {
    for (const unsigned block : {200U, 900U, 1500U}) {
        const std::string body = fmt::format("if (blockIdx.x == {}) data[64] = 1;", block);
        EXPECT_TRUE(contains(run_sampled(kernel_program(body, "2000, 32"), true).error,
                             "out-of-bounds store"));
    }
}

}  // namespace
}  // namespace warpscope::test
