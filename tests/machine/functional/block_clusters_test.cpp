// Clusters of blocks: their registers, their barrier, and each other's shared memory.
#include <fmt/format.h>

#include <numeric>

#include "harness/kernel_run.h"
#include "harness/testing.h"

// Kernels are put together from pieces, which reads best as sums.
// NOLINTBEGIN(performance-inefficient-string-concatenation)
namespace warpscope::test {
namespace {

/// %r1 is the block's rank and %r2 the next one round, %r3 the thread's word of `s`, and %r4 that
/// word in the next block. Each block has an mbarrier that awaits one arrival.
struct ClusterRun {
    std::string body;
    Dim3 grid = {8};
    Dim3 cluster = {4};
    RunOptions options = {.check = true};

    Outcome start() const {
        Words data(16384);
        std::iota(data.begin(), data.end(), 0);
        const std::string start =
            ".shared .align 128 .b8 s[1024]; .shared .b64 bar; ld.param.u64 %rd0, [data];"
            "mov.u32 %r5, %tid.x; mov.u32 %r6, %ctaid.x; mov.u32 %r7, %ctaid.y; mov.u32 %r8, "
            "%nctaid.x;"
            "mad.lo.u32 %r6, %r7, %r8, %r6; mad.lo.u32 %r0, %r6, 64, %r5; mad.wide.u32 %rd1, %r0, "
            "4, %rd0;"
            "mov.u32 %r1, %cluster_ctarank; mov.u32 %r2, %cluster_nctarank; add.u32 %r7, %r1, 1;"
            "rem.u32 %r2, %r7, %r2; mov.u32 %r3, s; mad.lo.u32 %r3, %r5, 4, %r3;"
            "mapa.shared::cluster.u32 %r4, %r3, %r2; setp.eq.u32 %p0, %r5, 0;"
            "@%p0 mbarrier.init.shared.b64 [bar], 1;\n";
        return KernelRun{.body = start + body + "ret;",
                         .threads = 64,
                         .blocks = grid.x,
                         .data = data,
                         .options = options,
                         .gpu = "h100",
                         .rows_of_blocks = grid.y,
                         .cluster = cluster}
            .start();
    }
    Outcome run() const {
        Outcome outcome = start();
        outcome.gpu.run();
        return outcome;
    }

    /// Timed and functional, what each thread leaves in %r9.
    void expect(const std::function<unsigned(unsigned)>& expected) const {
        for (const bool functional : {false, true}) {
            ClusterRun own = *this;
            own.body += "st.global.u32 [%rd1], %r9;";
            own.options.functional = functional;
            const Outcome outcome = own.run();
            ASSERT_EQ(outcome.fault(), "");
            const Words words = outcome.words();
            for (unsigned thread = 0; thread < 64 * grid.volume(); ++thread) {
                ASSERT_EQ(words[thread], expected(thread)) << thread;
            }
        }
    }
};

const std::string kClusterSync = "barrier.cluster.arrive; barrier.cluster.wait;";
const std::string kAwaitBar =
    "{W: mbarrier.try_wait.parity.acquire.cluster.shared.b64 %p1, [bar], 0; @!%p1 bra W;}";
const std::string kReadNext = "st.shared.u32 [%r3], %r0;" + kClusterSync +
                              "ld.shared::cluster.u32 %r9, [%r4];" + kClusterSync;

unsigned thread_of_rank(unsigned thread, unsigned ahead) {
    return thread / 256 * 256 + (thread + 64 * ahead) % 256;
}

TEST(BlockClusters, RanksGoAlongXAndThenY) {
    ClusterRun{
        R"(mov.u32 %r9, %clusterid.y; mov.u32 %r7, %clusterid.x; mad.lo.u32 %r9, %r9, 10, %r7;
        mov.u32 %r7, %cluster_ctaid.y; mad.lo.u32 %r9, %r9, 10, %r7; mad.lo.u32 %r9, %r9, 10, %r1;
        getctarank.shared::cluster.u32 %r7, %r4; mad.lo.u32 %r9, %r9, 10, %r7;
        mov.pred %p1, %is_explicit_cluster; selp.u32 %r9, %r9, 0, %p1;)",
        {4, 6},
        {2, 3}}
        .expect([](unsigned thread) {
            const unsigned x = thread / 64 % 4;
            const unsigned y = thread / 256;
            const unsigned rank = y % 3 * 2 + x % 2;
            return y / 3 * 10000 + x / 2 * 1000 + y % 3 * 100 + rank * 10 + (rank + 1) % 6;
        });
}

TEST(BlockClusters, ABlockLoadsStoresAndAddsInAnother) {
    ClusterRun{kReadNext}.expect([](unsigned thread) { return thread_of_rank(thread, 1); });
    ClusterRun{kClusterSync +
               R"(cvt.u64.u32 %rd2, %r3; cvta.shared.u64 %rd2, %rd2; mapa.u64 %rd2, %rd2, %r2;
        st.u32 [%rd2], %r0;)" +
               kClusterSync + "ld.shared.u32 %r9, [%r3];"}
        .expect([](unsigned thread) { return thread_of_rank(thread, 3); });
    ClusterRun{"st.shared.u32 [%r3], 0;" + kClusterSync +
               "mapa.shared::cluster.u32 %r4, s, 1; red.shared::cluster.add.u32 [%r4], %r5;" +
               kClusterSync + "ld.shared::cluster.u32 %r9, [%r4];" + kClusterSync}
        .expect([](unsigned) { return 4 * (63 * 64 / 2); });
}

TEST(BlockClusters, AMulticastAnAsynchronousStoreAndACopyEachSignalTheBlockThatTheyReach) {
    const std::string start =
        "@%p0 mbarrier.arrive.expect_tx.shared.b64 _, [bar], 256;"
        "mapa.shared::cluster.u32 %r10, bar, %r2; st.shared.u32 [%r3+512], %r0;" +
        kClusterSync;
    const std::string end = kAwaitBar + "ld.shared.u32 %r9, [%r3];" + kClusterSync;
    ClusterRun{start + R"(setp.eq.and.u32 %p2, %r1, 2, %p0; mov.u16 %rs1, 15;
        @%p2 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster
        [s], [%rd0+32768], 256, [bar], %rs1;)" +
               end}
        .expect([](unsigned thread) { return 8192 + thread % 64; });
    for (const char* send :
         {"st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [%r4], %r0, [%r10];",
          "@%p0 cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%r4], "
          "[s+512], 256, [%r10];"}) {
        ClusterRun{start + send + end}.expect(
            [](unsigned thread) { return thread_of_rank(thread, 3); });
    }
}

TEST(BlockClusters, TheBarrierOrdersGlobalMemoryTooAndDoesNotWaitForWarpsThatHaveExited) {
    ClusterRun{"add.u32 %r9, %r0, 5; st.global.u32 [%rd1+8192], %r9;" + kClusterSync +
               "xor.b64 %rd2, %rd1, 256; ld.global.u32 %r9, [%rd2+8192];"}
        .expect([](unsigned thread) { return (thread ^ 64) + 5; });
    EXPECT_EQ(ClusterRun{"setp.eq.u32 %p1, %r1, 1; @%p1 ret;" + kClusterSync}.run().fault(), "");
}

TEST(BlockClusters, AMissingClusterSyncIsFound) {
    for (const bool functional : {false, true}) {
        const auto fault = [&](const std::string& body, bool check) {
            return ClusterRun{.body = body, .options = {.functional = functional, .check = check}}
                .run()
                .fault();
        };
        const std::string read = "ld.shared::cluster.u32 %r9, [%r4]; st.global.u32 [%rd1], %r9;";
        EXPECT_TRUE(
            contains(fault("st.shared.u32 [%r3], 0;" + kClusterSync +
                               "st.shared.u32 [%r3], %r0; bar.sync 0;" + read + kClusterSync,
                           true),
                     "with no cluster.sync() between them"));
        EXPECT_TRUE(contains(
            fault("setp.eq.u32 %p1, %r1, 1; @%p1 ret;" + kClusterSync + read + kClusterSync, false),
            "shared memory of block (1,0,0), which has ended"));
        EXPECT_TRUE(contains(fault("mapa.shared::cluster.u32 %r4, %r3, 4;" + read, false),
                             "the cluster has 4 blocks, and none has rank 4"));
        EXPECT_TRUE(contains(fault("setp.eq.u32 %p1, %r1, 1; @%p1 bra STUCK;" + kClusterSync +
                                       "ret; STUCK:" + kAwaitBar,
                                   false),
                             "deadlock"));
    }
}

TEST(BlockClusters, TheSourceOfACopyToAnotherBlockMayBeReadAndNotWrittenUntilItLands) {
    for (const bool functional : {false, true}) {
        const auto fault = [&](const std::string& meanwhile) {
            return ClusterRun{.body =
                                  "@%p0 mbarrier.arrive.expect_tx.shared.b64 _, [bar], 256;"
                                  "mapa.shared::cluster.u32 %r10, bar, %r2;"
                                  "st.shared.u32 [%r3+512], %r0;" +
                                  kClusterSync +
                                  "@%p0 cp.async.bulk.shared::cluster.shared::cta.mbarrier::"
                                  "complete_tx::bytes [%r4], [s+512], 256, [%r10]; bar.sync 0;" +
                                  meanwhile + kAwaitBar + kClusterSync +
                                  "st.shared.u32 [%r3+512], 1;",
                              .options = {.functional = functional, .check = true}}
                .run()
                .fault();
        };
        EXPECT_EQ(fault("ld.shared.u32 %r9, [%r3+512]; st.global.u32 [%rd1], %r9;"), "");
        const std::string overwritten = fault("st.shared.u32 [%r3+512], 7;");
        EXPECT_TRUE(contains(overwritten, "this thread writes it"));
        EXPECT_TRUE(contains(overwritten, "a bulk copy reads it"));
    }
}

TEST(BlockClusters, ALockInAnotherBlockOrdersWhatItGuards) {
    ClusterRun{"st.shared.u32 [%r3], 0;" + kClusterSync + R"(
        mapa.shared::cluster.u32 %r4, s, 0; @!%p0 bra DONE;
        LOCK: atom.shared::cluster.cas.b32 %r9, [%r4], 0, 1; setp.ne.u32 %p1, %r9, 0; @%p1 bra LOCK;
        fence.acq_rel.cluster; ld.shared::cluster.u32 %r9, [%r4+4]; add.u32 %r9, %r9, 1;
        st.shared::cluster.u32 [%r4+4], %r9; fence.acq_rel.cluster;
        atom.shared::cluster.exch.b32 %r9, [%r4], 0; DONE:)" +
               kClusterSync + "ld.shared::cluster.u32 %r9, [%r4+4];" + kClusterSync}
        .expect([](unsigned) { return 4; });
}

TEST(BlockClusters, AReadOfWhatAnotherBlockHasNotWrittenIsFound) {
    EXPECT_TRUE(contains(
        ClusterRun{kClusterSync + "ld.shared::cluster.u32 %r9, [%r4]; st.global.u32 [%rd1], %r9;" +
                   kClusterSync}
            .run()
            .fault(),
        "uninitialised read in another block"));
}

// Luo and others measured 180 to 213 cycles on an H800.
TEST(BlockClusters, ALoadFromAnotherBlockTakesThePublishedTime) {
    const Words words = ClusterRun{.body = "st.shared.u32 [%r3], %r4;" + kClusterSync + R"(
        @!%p0 bra END; ld.shared::cluster.u32 %r9, [%r4]; mov.u32 %r10, %clock;
        ld.volatile.shared::cluster.u32 %r11, [%r4]; setp.eq.u32 %p1, %r11, 7; @%p1 trap;
        mov.u32 %r11, %clock; sub.u32 %r11, %r11, %r10; st.global.v2.u32 [%rd1], {%r11, %r9}; END:)" +
                                           kClusterSync,
                                   .options = {}}
                            .run()
                            .words();
    EXPECT_NEAR(words[0], 200 + 13 + 6, 22);  // With the guard and the branch that await it.
}

TEST(BlockClusters, ThreadsAndCheckpointsChangeNothing) {
    ClusterRun run = {kReadNext + "st.global.u32 [%rd1], %r9;", {256}};
    const Outcome whole = run.run();
    run.options.threads = 2;
    run.options.adapt_threads = false;
    EXPECT_EQ(json_of(run.run().gpu), json_of(whole.gpu));
    Outcome first = run.start();
    first.gpu.run_until(whole.gpu.now() - 900);
    Outcome second = run.start();
    second.gpu.restore(first.gpu.save());
    second.gpu.run();
    EXPECT_EQ(second.words(), whole.words());
    EXPECT_EQ(second.gpu.now(), whole.gpu.now());
}

TEST(BlockClusters, ACheckpointHoldsWhileSomeSmsHaveHadNoBlock) {
    const ClusterRun run = {kReadNext + "st.global.u32 [%rd1], %r9;", {256}, {8}};
    const Outcome whole = run.run();
    for (const Cycle before_end : {100, 500, 900}) {
        Outcome first = run.start();
        first.gpu.run_until(whole.gpu.now() - before_end);
        Outcome second = run.start();
        second.gpu.restore(first.gpu.save());
        second.gpu.run();
        EXPECT_EQ(second.words(), whole.words());
        EXPECT_EQ(second.gpu.now(), whole.gpu.now());
    }
}

}  // namespace
}  // namespace warpscope::test
// NOLINTEND(performance-inefficient-string-concatenation)
