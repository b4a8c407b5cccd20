// Launches and copies in streams. On mini a copy takes 100 cycles, and one for each 16 bytes.
#include "harness/files.h"
#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "support/random.h"

namespace warpscope::test {
namespace {

constexpr const char* kKernels = R"(.version 9.0
    .entry count(.param .u64 data, .param .u32 rounds) {
        .reg .pred p; .reg .b32 n, t; .reg .b64 a;
        ld.param.u64 a, [data]; ld.param.u32 n, [rounds];
        L: sub.u32 n, n, 1; setp.ne.u32 p, n, 0; @p bra L;
        red.global.add.u32 [a], 1; }
    .entry sum(.param .u64 data) {
        .reg .b32 t; .reg .b64 a, b; .shared .b8 tile[30000];
        ld.param.u64 a, [data]; mov.u32 t, %tid.x; st.shared.u32 [tile], t; mad.wide.u32 b, t, 128, a;
        ld.global.u32 t, [b+4]; red.global.add.u32 [a], t; }
    .entry await(.param .u64 data) {
        .reg .pred p; .reg .b32 t; .reg .b64 a; ld.param.u64 a, [data];
        L: ld.volatile.global.u32 t, [a]; setp.eq.u32 p, t, 0; @p bra L; })";

std::string launch(unsigned stream, const char* kernel, const char* args, unsigned blocks = 1) {
    return fmt::format("[[launch]]\nkernel='{}'\ngrid={}\nblock=32\nargs=[{}]\nstream={}\n", kernel,
                       blocks, args, stream);
}

std::string copy(unsigned stream, const char* buffer, const char* to, const char* more = "") {
    return fmt::format("[[copy]]\nbuffer='{}'\nto='{}'\nstream={}\n{}\n", buffer, to, stream, more);
}

Experiment experiment(const std::string& commands, std::vector<std::string> set = {},
                      const RunOptions& options = {}) {
    set.insert(set.begin(), "sm.count=1");
    const Files files = {{"k.ptx", kKernels},
                         {"w.toml",
                          "source='k.ptx'\nbuffers.a={type='u32',count=4000,init=2}\nbuffers.b={"
                          "type='u32',count=4000}\n" +
                              commands}};
    return prepare_experiment({"w.toml", "mini", set, options}, reader_of(files));
}

Gpu run(const std::string& commands, const std::vector<std::string>& set = {}) {
    return finished(experiment(commands, set));
}

Cycle end_of(const LaunchResult& launch) {
    return launch.start_cycle + launch.cycles;
}

TEST(Streams, KernelsOfDifferentStreamsShareAnSm) {
    const auto both = [](unsigned second) {
        return launch(1, "count", "'a', 500") + launch(second, "count", "'b', 500");
    };
    // A round takes 11 cycles, of which the warp issues in 3. So two fit in the time of one.
    const Gpu together = run(both(2));
    EXPECT_EQ(together.launch(1).start_cycle, 0U);
    EXPECT_NEAR(static_cast<double>(together.now()), 500 * 11, 250);
    for (const Gpu& in_turn :
         {run(both(1)), run(both(0)), run(both(2), {"chip.concurrent_kernels=1"})}) {
        EXPECT_EQ(in_turn.launch(1).start_cycle, end_of(in_turn.launch(0)));
        EXPECT_NEAR(static_cast<double>(in_turn.now()), 2 * 500 * 11, 500);
    }
}

TEST(Streams, ALaterKernelGetsOnlyTheResourcesThatAreLeft) {
    // Two blocks of 30,000 bytes do not fit in 48 KiB, so the second waits for the first.
    Gpu gpu =
        experiment(launch(1, "sum", "'a'") + launch(2, "sum", "'b'") + launch(3, "count", "'b', 9"))
            .start();
    EXPECT_EQ(gpu.warps(0).size(), 1U);
    gpu =
        experiment(launch(1, "sum", "'a'") + launch(3, "count", "'b', 9") + launch(2, "sum", "'b'"))
            .start();
    ASSERT_EQ(gpu.warps(0).size(), 2U);
    EXPECT_EQ(gpu.warps(0)[1].launch, 1U);
    gpu.run();
    EXPECT_EQ(gpu.status(), RunStatus::Finished);
}

TEST(Streams, CountersStayWithTheirLaunch) {
    const Gpu gpu = run(launch(1, "count", "'b', 50", 2) + launch(2, "sum", "'a'"));
    const Counters counting = gpu.launch(0).counters;
    const Counters summing = gpu.launch(1).counters;
    EXPECT_EQ(counting.total().warp_instructions,
              2U * (2 + 3 * 50 + 2) - 2);  // One load is folded.
    EXPECT_EQ(counting.l1.accesses(), 0U);
    EXPECT_EQ(summing.l1.misses, 32U);
    // Each has a line of code. One has two atomics on a sector, and the other 32 sectors and one
    // atomic.
    EXPECT_EQ(counting.requests.packets, 1U + 2);
    EXPECT_EQ(summing.replies.packets, 1U + 32 + 1);
    EXPECT_EQ(counting.dram.read_bytes, 128U + 32);
    EXPECT_EQ(summing.dram.read_bytes, 128U + 32 * 32);
}

TEST(Streams, ACopyOverlapsWithAnotherStreamsKernelAndHoldsUpItsOwn) {
    const Experiment overlapped = experiment(copy(1, "a", "device") + launch(1, "sum", "'a'") +
                                             launch(2, "count", "'b', 50"));
    const Gpu gpu = finished(overlapped);
    EXPECT_EQ(gpu.transfers()[0].cycles, 100U + 16000 / 16);
    EXPECT_EQ(gpu.launch(0).kernel().name, "count");
    EXPECT_LT(end_of(gpu.launch(0)), 1100U);
    EXPECT_EQ(gpu.launch(1).start_cycle, 1100U);
    EXPECT_EQ(values_in<std::uint32_t>(gpu, overlapped.buffer("a"))[0], 2U + 32 * 2);
    const std::string json = json_of(gpu);
    const std::size_t launches = json.find("\"launches\"");
    EXPECT_LT(json.find("\"sum\"", launches), json.find("\"count\"", launches));
}

TEST(Streams, DataIsNotThereUntilItsCopyEnds) {
    const Experiment early =
        experiment(copy(1, "a", "device", "first=1\ncount=3999") + launch(2, "sum", "'a'"));
    const Words words = values_in<std::uint32_t>(finished(early), early.buffer("a"));
    EXPECT_EQ(words[0], 0U);
    EXPECT_EQ(words[3999], 2U);
}

TEST(Streams, EachEngineTakesOneCopyAtATime) {
    const std::string copies = copy(1, "a", "device") + copy(2, "b", "host") +
                               copy(3, "b", "device") + launch(4, "count", "'b', 1");
    EXPECT_EQ(run(copies).now(), 2U * 1100);
    EXPECT_EQ(run(copies, {"link.copy_engines=1"}).now(), 3U * 1100);
}

TEST(Streams, AKernelThatAwaitsALongCopyIsNotTakenForAHang) {
    EXPECT_EQ(
        run(launch(1, "await", "'a'") + copy(2, "a", "device"), {"link.latency_cycles=100000"})
            .status(),
        RunStatus::Finished);
    EXPECT_TRUE(contains(run(launch(1, "await", "'b'") + copy(2, "a", "device")).fault().text(),
                         "endless loop"));
}

TEST(Streams, MistakesInCopiesAreNamed) {
    const auto refusal = [](const std::string& text) {
        return error_of([&] { experiment(text + launch(0, "sum", "'a'")); });
    };
    EXPECT_EQ(refusal(copy(1, "c", "host")),
              "w.toml:5:8: error: unknown buffer 'c'; did you mean 'a'?");
    EXPECT_TRUE(contains(refusal(copy(1, "a", "gpu")), "the choices are device, host"));
    EXPECT_TRUE(contains(refusal(copy(1, "a", "host", "first=3990\ncount=11")),
                         "count must be a whole number from 1 to 10"));
}

std::string random_commands(Random& random) {
    std::string commands = launch(random.below(4), "count", "'b', 3");
    for (unsigned left = random.below(10); left > 0; --left) {
        const unsigned stream = random.below(4);
        const std::array choices = {launch(stream, "count", "'b', 20", 1 + random.below(9)),
                                    launch(stream, "sum", "'a'", 1 + random.below(3)),
                                    copy(stream, "b", "host", "count=200")};
        commands += choices[random.below(3)];
    }
    return commands;
}

TEST(Properties, OverlappingLaunchesGiveTheSameResultHoweverTheyAreRun) {
    for (std::uint64_t seed = 0; seed < 40 && !HasFailure(); ++seed) {
        Random random(seed);
        const std::string commands = random_commands(random);
        SCOPED_TRACE(commands);
        const std::vector<std::string> set = {
            "sm.count=2", fmt::format("chip.launch_latency_cycles={}", random.below(3) * 37),
            "icache.instruction_bytes=32",
            fmt::format("icache.prefetch_lines={}", random.below(3))};
        const Experiment plain = experiment(commands, set);
        const Gpu straight = finished(plain);
        ASSERT_EQ(straight.status(), RunStatus::Finished);
        EXPECT_EQ(
            json_of(finished(experiment(commands, set, {.threads = 2, .tick_everything = true}))),
            json_of(straight));

        Gpu paused = plain.start();
        while (paused.status() == RunStatus::Running) {
            paused.run_until(paused.now() + 1 + random.below(15));
        }
        EXPECT_EQ(json_of(paused), json_of(straight));
        const Gpu untimed = finished(experiment(commands, set, {.functional = true}));
        for (const Allocation& buffer : plain.buffers) {
            EXPECT_EQ(straight.read(buffer), untimed.read(buffer));
        }
        for (const LaunchResult& each : straight.launches()) {
            EXPECT_EQ(each.counters.requests.packets, each.counters.replies.packets);
        }
    }
}

}  // namespace

}  // namespace warpscope::test
