// cp.async and mbarrier. A load that misses the L1 and hits the L2 takes 40 cycles.
#include <numeric>

#include "harness/kernel_run.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

/// The lines of the first kilobyte are in the L2, and %r1 is this thread's shared word.
KernelRun after_warming(const std::string& code) {
    KernelRun run = {
        .body = std::string(kPrologue) +
                ".shared .align 16 .b8 tile[1024]; .shared .b64 bar;"
                "mov.u32 %r1, tile; mad.lo.u32 %r1, %r0, 4, %r1; bar.sync 0; bar.sync 0;" +
                code + "ret;",
        .set = {"l2.warmed_by_copies=true"}};
    std::iota(run.data.begin(), run.data.end(), 100);
    return run;
}
constexpr Pc kFirst = 10;

TEST(AsyncCopy, TheWarpRunsOnAndWaitsOnlyWhereItAsks) {
    const Outcome run =
        after_warming(
            "cp.async.ca.shared.global [%r1], [%rd1+128], 4; cp.async.commit_group;"
            "cp.async.wait_group 0; ld.shared.u32 %r2, [%r1]; st.global.u32 [%rd1], %r2;")
            .trace();
    EXPECT_EQ(run.wait_after(kFirst), 1U);
    // One cycle in the banks, 40 and three more flits for the line, and the fetch that follows.
    EXPECT_EQ(run.cycles_of(kFirst + 3)[0] - run.cycles_of(kFirst)[0], 1U + 43 + 1);
    EXPECT_EQ(run.words()[5], 137U);
    EXPECT_EQ(run.counters().async_copies, 1U);
    EXPECT_EQ(run.counters().async_bytes, 128U);
    EXPECT_GT(run.total().stalled(Stall::AsyncCopy), 35U);
}

TEST(AsyncCopy, WaitingLeavesTheNewestGroupsInFlight) {
    const auto wait = [](int groups) {
        KernelRun run = after_warming(
            fmt::format("cp.async.ca.shared.global [%r1], [%rd1], 4; cp.async.commit_group; "
                        "mul.lo.u32 %r3, %r0, 128; "
                        "cvt.u64.u32 %rd2, %r3; add.u64 %rd2, %rd2, %rd0; "
                        "cp.async.ca.shared.global [%r1+128], [%rd2], 4;"
                        "cp.async.commit_group; cp.async.wait_group {}; mov.u32 %r2, 0;",
                        groups));
        return run.trace().wait_after(kFirst + 7);
    };
    EXPECT_EQ(wait(2), 3U);
    EXPECT_LT(wait(1), 40U);
    EXPECT_GT(wait(1), 3U);
    EXPECT_GT(wait(0), 32U + 35);  // The second copy has 32 lines.
}

TEST(AsyncCopy, BytesBeyondTheSourcesSizeAreZeros) {
    KernelRun run = after_warming(
        "st.shared.v2.u32 [tile+8], {7, 7}; cp.async.cg.shared.global [tile], [%rd0+4080], 16, 9;"
        "setp.eq.u32 %p1, 0, 0; cp.async.ca.shared.global [tile+4], [%rd0+8192], 4, %p1; "
        "cp.async.wait_all;"
        "ld.shared.v4.u32 {%r2,%r3,%r4,%r5}, [tile]; st.global.v4.u32 [%rd0], {%r2,%r3,%r4,%r5};");
    const Words words = run.run().words();
    EXPECT_EQ(Words(words.begin(), words.begin() + 4), (Words{1120, 0, 1122 % 256, 0}));
    EXPECT_TRUE(
        contains(after_warming("cp.async.ca.shared.global [tile], [%rd0+4096], 4;").run().fault(),
                 "out-of-bounds copy of 4 bytes at offset 4096"));
}

TEST(Mbarrier, APhaseEndsWithItsLastArrivalAndItsLastByte) {
    KernelRun run = after_warming(R"(mbarrier.init.shared.b64 [bar], 3;
        mbarrier.arrive.noComplete.shared.b64 %rd2, [bar], 1; mbarrier.pending_count.b64 %r2, %rd2;
        mbarrier.arrive_drop.shared.b64 _, [bar]; mbarrier.arrive.expect_tx.shared.b64 %rd2, [bar], 64;
        mbarrier.test_wait.shared.b64 %p1, [bar], %rd2; mbarrier.complete_tx.shared.b64 [bar], 64;
        mbarrier.try_wait.parity.shared.b64 %p2, [bar], 0;
        mbarrier.arrive.shared.b64 %rd2, [bar]; mbarrier.pending_count.b64 %r5, %rd2;
        selp.u32 %r3, 1, 0, %p1; selp.u32 %r4, 1, 0, %p2; st.global.v4.u32 [%rd0], {%r2,%r3,%r4,%r5};)");
    run.set.emplace_back("chip.compute_capability=90");
    run.threads = 1;
    const Words words = run.run().words();
    EXPECT_EQ(Words(words.begin(), words.begin() + 4), (Words{3, 0, 1, 2}));
    EXPECT_TRUE(contains(after_warming("mbarrier.arrive.shared.b64 _, [bar];").run().fault(),
                         "has not been initialised"));
}

TEST(Mbarrier, AnArrivalAfterCopiesWaitsForThemAndTheWarpDoesNot) {
    const Outcome run = after_warming(R"(cp.async.ca.shared.global [%r1], [%rd1], 4;
        mbarrier.init.shared.b64 [bar], 32; cp.async.mbarrier.arrive.noinc.shared.b64 [bar];
        SPIN: mbarrier.test_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra SPIN;)")
                            .trace();
    EXPECT_EQ(run.fault(), "");
    EXPECT_EQ(run.wait_after(kFirst + 2), 1U);
    EXPECT_GT(run.cycles_of(kFirst + 3).size(), 1U);
    EXPECT_GE(run.cycles_of(kFirst + 3).back() - run.cycles_of(kFirst)[0], 30U);
}

}  // namespace

}  // namespace warpscope::test
