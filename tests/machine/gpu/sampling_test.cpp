// Sampled mode, against full runs of the same work.
#include <fmt/core.h>

#include "gpu/sampling_gain.h"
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
    // The first and the last wave of four begin, and the partial one of two.
    EXPECT_EQ(expect_near_full_run(long_launch({})), 16U);
}

/// Every block runs the same instructions and sectors, but those from `first_slow` up to
/// `end` miss in the L1.
KernelRun slowing_launch(std::uint32_t blocks, std::uint32_t first_slow, std::uint32_t end = 1000) {
    KernelRun launch = uneven_launch({}, blocks);
    launch.data = Words(std::size_t{1} << 16, 1);
    launch.body = std::string(kPrologue) + fmt::format(R"(
        sub.u32 %r3, %r0, {}; setp.lt.u32 %p1, %r3, {};
        selp.u32 %r3, 0x3ff80, 0, %p1; shr.u32 %r4, %r0, 5;
        mov.u32 %r2, 300;
        L: mad.lo.u32 %r4, %r4, 1664525, 1013904223; shr.u32 %r5, %r4, 10; and.b32 %r5, %r5, %r3;
        mad.wide.u32 %rd2, %r5, 1, %rd0; ld.global.u32 %r1, [%rd2]; sub.s32 %r2, %r2, %r1;
        setp.ge.s32 %p1, %r2, 0; @%p1 bra L; ret;)",
                                                       64 * first_slow, 64 * (end - first_slow));
    return launch;
}

TEST(Sampling, TheFirstWaveDoesNotStandForSlowerOnesOfTheSameInstructions) {
    EXPECT_GT(expect_near_full_run(slowing_launch(26, 14), 0.12), 0U);
    EXPECT_GT(expect_near_full_run(slowing_launch(96, 60), 0.12), 0U);
}

TEST(Sampling, TwoEndsThatAgreeDoNotStandForASlowMiddle) {
    expect_near_full_run(slowing_launch(48, 16, 32), 0.1);
}

/// Short blocks that load once. In those from `first` up to `end`, each lane has a line of its own.
KernelRun striding_launch(std::uint32_t first, std::uint32_t end) {
    KernelRun launch = uneven_launch({}, 1000);
    launch.data = Words(std::size_t{1} << 18, 1);
    launch.body = std::string(kPrologue) + fmt::format(R"(
        sub.u32 %r3, %r0, {}; setp.lt.u32 %p1, %r3, {}; selp.u32 %r3, 33, 1, %p1;
        mul.lo.u32 %r4, %r0, %r3; and.b32 %r4, %r4, 0x3ffff; mad.wide.u32 %rd2, %r4, 4, %rd0;
        ld.global.u32 %r1, [%rd2]; setp.eq.u32 %p1, %r1, 0; @%p1 st.global.u32 [%rd1], %r1; ret;)",
                                                       64 * first, 64 * (end - first));
    return launch;
}

TEST(Sampling, AStretchOfScatteredAccessesCountsForItsShareOfTheGrid) {
    for (const std::uint32_t first : {100U, 220U, 460U}) {
        EXPECT_GT(expect_near_full_run(striding_launch(first, first + 80), 0.12), 500U) << first;
    }
}

TEST(Sampling, ALaunchThatIsTimedWholeOnACopyIsExactOrElseMarked) {
    // With its data across the link, no rate is steady.
    const auto source = [](const char* last) {
        return fmt::format(R"(
            __global__ void k(unsigned* data) {{
                unsigned v = data[0];
                for (int i = 0; i < 1200; i++) v = v * v + i;
                data[1 + blockIdx.x] = v + {};
            }}
            int main() {{
                unsigned* d; cudaMallocHost(&d, 4096); d[0] = 1;
                k<<<16, 64>>>(d); cudaDeviceSynchronize();
            }})",
                           last);
    };
    const auto run = [&](const char* last, bool sample) {
        return run_cuda(source(last), {.gpu = "mini",
                                       .set = {"sm.count=2", "sm.max_blocks=2"},
                                       .options = {.sample = sample}})
            .launches.at(0);
    };
    const LaunchResult full = run("1", false);
    const LaunchResult whole = run("1", true);
    EXPECT_FALSE(whole.is_estimate());
    EXPECT_EQ(whole.cycles, full.cycles);
    EXPECT_EQ(whole.counters, full.counters);
    // A functional run's blocks see what the one before stored, and those of one wave do not.
    EXPECT_TRUE(run("data[blockIdx.x]", true).is_estimate());
}

TEST(Sampling, IsSuggestedOnlyWhereItLeavesBlocksOut) {
    for (KernelRun launch : {uneven_launch({}, 40), uneven_launch({}, 44), long_launch({}),
                             long_launch({}, "mov.u32 %r2, %clock; mov.u32 %r2, 500;")}) {
        const bool is_suggested = sampling_would_help(launch.run().gpu);
        launch.options.sample = true;
        EXPECT_EQ(is_suggested, launch.run().gpu.is_estimate()) << launch.blocks;
    }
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
    KernelRun slowing = slowing_launch(26, 14);
    slowing.options.sample = true;
    expect_same_however_run(slowing);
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

/// The last of six launches loops for longer in the blocks for which `where` holds. They overwrite
/// too much to be undone, since the buffers leave no room to spare.
std::string costly_repeats(const std::string& where) {
    return fmt::format(R"(
        __device__ int turn;
        __global__ void k(unsigned* data) {{
            unsigned* own = data + (blockIdx.x * 64 + threadIdx.x) * 8;
            unsigned v = *own;
            for (int i = 0; i < (turn == 5 && ({}) ? 300 : 2); ++i) v = v * v + 1;
            *own = v;
            if (own == data) printf("%u ", v);
        }}
        int main() {{
            unsigned* data;
            cudaMalloc(&data, 30 << 20);
            for (int t = 0; t < 6; ++t) {{
                cudaMemcpyToSymbol(turn, &t, 4);
                k<<<1100, 64>>>(data);
            }}
            cudaDeviceSynchronize();
        }})",
                       where);
}

TEST(Sampling, ARepeatThatCannotBeUndoneIsTriedFirstOrElseScaled) {
    // The tried blocks show the first change, and miss the second.
    for (const bool is_seen : {true, false}) {
        const std::string source = costly_repeats(is_seen ? "true" : "blockIdx.x < 40");
        const ProgramOutcome full = run_sampled(source, false);
        const ProgramOutcome sampled = run_sampled(source, true);
        EXPECT_EQ(sampled.output, full.output);
        EXPECT_EQ(sampled.launches.at(4).untimed_blocks, 1100U);
        const LaunchResult& last = sampled.launches.at(5);
        EXPECT_EQ(last.untimed_blocks < 1100, is_seen);
        EXPECT_GT(last.cycles, sampled.launches[4].cycles * 11 / 10);
        expect_near(last.cycles, full.launches.at(5).cycles, is_seen ? 0.05 : 0.3);
    }
}

/// Returns the sampled run.
ProgramOutcome expect_same_output(const std::string& source, std::optional<Cycle> limit = {}) {
    const ProgramOutcome full = run_cuda(source, {.gpu = "mini", .options = {.max_cycles = limit}});
    ProgramOutcome sampled =
        run_cuda(source, {.gpu = "mini", .options = {.max_cycles = limit, .sample = true}});
    EXPECT_EQ(sampled.output, full.output);
    EXPECT_EQ(sampled.error.substr(0, sampled.error.find('\n')),
              full.error.substr(0, full.error.find('\n')));
    return sampled;
}

TEST(Sampling, ARepeatThatIsPutBackUndoesNoLaterCommand) {
    const ProgramOutcome sampled = expect_same_output(R"(
        __device__ int n;
        __global__ void k(float* a) { for (int i = 0; i < n; i++) a[0] += 1; }
        __global__ void copy(int* to, const int* from) { *to = *from; }
        int main() {
            float* a; int *pinned, *fresh, seen;
            cudaMalloc(&a, 4); cudaMallocHost(&pinned, 4);
            for (int turn = 0; turn < 6; turn++) {
                const int rounds = turn < 4 ? 5 : 50;
                cudaMemcpyToSymbol(n, &rounds, 4);
                k<<<1, 1>>>(a);
                *pinned = 100 + turn;
                cudaMalloc(&fresh, 4);
                copy<<<1, 1>>>(fresh, pinned);
                cudaMemcpy(&seen, fresh, 4, cudaMemcpyDeviceToHost);
                printf("%d ", seen);
            }
        })");
    EXPECT_EQ(sampled.output, "100 101 102 103 104 105 ");
}

TEST(Sampling, ARepeatThatWaitsForAnotherStreamKeepsAWayBack) {
    const ProgramOutcome sampled = expect_same_output(R"(
        __global__ void consume(volatile int* flag, int* out) {
            while (*flag == 0) {}
            out[threadIdx.x] += 1;
            for (int i = 1; i < 1100; i++) out[(i * 64 + threadIdx.x) * 8] = i;
        }
        __global__ void produce(volatile int* flag) { *flag = 1; }
        int main() {
            int *out, *flag, sum;
            cudaMalloc(&out, 30 << 20); cudaMalloc(&flag, 4);
            cudaStream_t other; cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
            for (int turn = 0; turn < 4; turn++) {
                cudaMemset(flag, 0, 4); cudaDeviceSynchronize();
                consume<<<1, 64>>>(flag, out);
                produce<<<1, 1, 0, other>>>(flag);
                cudaDeviceSynchronize();
            }
            cudaMemcpy(&sum, out, 4, cudaMemcpyDeviceToHost);
            printf("%d", sum);
        })");
    EXPECT_EQ(sampled.output, "4");
}

/// Returns how many launches were estimated. `main` has `d`, a buffer of 1 MiB.
std::ptrdiff_t expect_near_times(const std::string& kernel, const std::string& main) {
    const std::string source = fmt::format(R"(
        __global__ void k(int* a, int* out, int n) {{ int i = blockIdx.x * 64 + threadIdx.x; {} }}
        int main() {{ int* d; cudaMalloc(&d, 1 << 20); {} cudaDeviceSynchronize(); }})",
                                           kernel, main);
    const ProgramOutcome full = run_sampled(source, false);
    const ProgramOutcome sampled = run_sampled(source, true);
    EXPECT_EQ(full.error, "");
    for (std::size_t i = 0; i < full.launches.size(); ++i) {
        const LaunchResult& launch = sampled.launches.at(i);
        expect_near(launch.cycles, full.launches[i].cycles);
        EXPECT_EQ(launch.counters.link, full.launches[i].counters.link);
    }
    return std::ranges::count(sampled.launches, true, &LaunchResult::is_estimate);
}

TEST(Sampling, EqualCountsMakeNoRepeatOfALaunchThatGoesElsewhere) {
    const std::string sweep = "for (int t = 0; t < 6; t++) k<<<2, 64>>>(d, d, t < 5 ? 127 : -1);";
    const std::string walk =
        "int s = 0; for (int j = 0; j < 64; j++) s += a[(i + s + j * 128) & m];"
        "out[i] = s;";
    for (const char* mask : {"int m = n;", "__shared__ int m; m = n; __syncthreads();"}) {
        EXPECT_EQ(expect_near_times(mask + walk, sweep), 2) << mask;
    }
    EXPECT_EQ(expect_near_times("out[i] = a[i];", R"(
        int* pinned; cudaMallocHost(&pinned, 1 << 16);
        for (int t = 0; t < 9; t++) k<<<8, 64>>>(t < 5 ? d : pinned, d, 0);)"),
              2);
}

TEST(Sampling, ALoopThatTakesTurnsWithItsBuffersAndPassesItsStepRepeats) {
    EXPECT_GE(expect_near_times("out[i] = a[i] + n;", R"(
        for (int t = 0; t < 15; t++) k<<<2, 64>>>(d + t % 3 * 128, d + (t + 1) % 3 * 128, t);)"),
              8);
}

TEST(Sampling, ALaunchThatMayMovePagesIsTimedInFullAndStandsForNoOther) {
    // The host takes the pages back before launches 0 to 2, and 8.
    EXPECT_GE(expect_near_times("out[i] = a[i];", R"(
        int* m; cudaMallocManaged(&m, 1 << 17);
        for (int t = 0; t < 9; t++) {
            if (t < 3 || t == 8) { cudaDeviceSynchronize(); m[0] = m[1 << 14] = t; }
            k<<<512, 64>>>(m, d, 0);
        })"),
              2);
}

TEST(Sampling, ALoopOverMoreThanTheL2HoldsDoesNotFindItsLastSampleThere) {
    EXPECT_EQ(expect_near_times("if (a[i] == 1) out[i] = 0;",
                                "for (int t = 0; t < 3; t++) k<<<1536, 64>>>(d, d, 0);"),
              3);
}

TEST(Sampling, TheRateOfStoresIsTakenOnceTheQueuesOfDramAreFull) {
    const auto cycles = [](bool sample) {
        const ProgramOutcome outcome = run_cuda(R"(
            __global__ void k(int* a) { a[blockIdx.x * 256 + threadIdx.x] = 1; }
            int main() { int* d; cudaMalloc(&d, 3 << 20); k<<<3072, 256>>>(d); })",
                                                {.gpu = "gtx480", .options = {.sample = sample}});
        EXPECT_EQ(outcome.launches.at(0).is_estimate(), sample);
        return outcome.launches[0].busy_cycles();
    };
    expect_near(cycles(true), cycles(false), 0.08);
}

TEST(Sampling, AKernelThatReadsAClockIsTimedInFull) {
    const ProgramOutcome sampled = expect_same_output(R"(
        __global__ void k() {
            long long start = clock64();
            while (clock64() - start < 100) {}
            if (blockIdx.x == 0) printf("%lld ", clock64() - start);
        }
        int main() { for (int i = 0; i < 6; i++) k<<<400, 1>>>(); cudaDeviceSynchronize(); })");
    EXPECT_EQ(std::ranges::count(sampled.launches, true, &LaunchResult::is_estimate), 0);
}

TEST(Sampling, TheCycleLimitStopsAnEndlessBlockWhereverItIs) {
    const auto error_of = [](const char* launches) {
        const std::string source = fmt::format(R"(
            __global__ void k(int* data, int endless) {{
                for (long long i = 0; blockIdx.x == endless && i != 7; i += 2) data[0] = i;
            }}
            int main() {{ int* d; cudaMalloc(&d, 4); {} cudaDeviceSynchronize(); }})",
                                               launches);
        return run_cuda(source, {.gpu = "mini", .options = {.max_cycles = 100000, .sample = true}})
            .error;
    };
    for (const char* launches : {"k<<<2000, 1>>>(d, 0);", "k<<<2000, 1>>>(d, 101);",
                                 "for (int i = 5; i >= 0; i--) k<<<1, 1>>>(d, i);"}) {
        EXPECT_TRUE(contains(error_of(launches), "still running after 100,000 cycles")) << launches;
    }
}

TEST(Sampling, AFaultIsTheFirstAndFollowsAllThatWasPrinted) {
    // A tried block meets the first of these, and only a timed one the second.
    for (const char* faults :
         {"blockIdx.x == 550 || blockIdx.x > 1100", "blockIdx.x == 550 || blockIdx.x == 1999"}) {
        const ProgramOutcome sampled = expect_same_output(kernel_program(
            fmt::format(
                R"(if (blockIdx.x % 200 == 0) printf("%d ", blockIdx.x); if ({}) data[64] = 1;)",
                faults),
            "2000, 1"));
        EXPECT_EQ(sampled.output, "0 200 400 ");
        EXPECT_TRUE(contains(sampled.error, "550"));
    }
}

TEST(Sampling, ABlockThatFaultsOnlyWhenEarlierOnesAreSkippedIsNoFault) {
    // One of the tried blocks, and the last, which is always timed.
    for (const unsigned block : {1000U, 1999U}) {
        const ProgramOutcome sampled = expect_same_output(
            kernel_program(fmt::format("if (blockIdx.x == 101) data[0] = 64; if (blockIdx.x == {}) "
                                       "data[65 - data[0]] = 1;",
                                       block),
                           "2000, 1"));
        EXPECT_EQ(sampled.error, "");
        EXPECT_FALSE(sampled.launches.at(0).is_estimate());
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
