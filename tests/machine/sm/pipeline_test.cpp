// The scoreboard, the units and fetch. harness/kernel_run.h lists the latencies used here.
#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "sm/scoreboard.h"

namespace warpscope::test {
namespace {

Cycles issue_cycles(const std::string& body, const std::vector<std::string>& set = {}) {
    return KernelRun{.body = body, .set = set}.trace().issue_cycles();
}

TEST(Scoreboard, IndependentInstructionsIssueBackToBack) {
    EXPECT_EQ(issue_cycles("mov.u32 %r1, 1; mov.u32 %r2, 2; mov.u32 %r3, 3; ret;"),
              (Cycles{0, 1, 2, 3}));
}

TEST(Scoreboard, AReadWaitsForTheLatencyOfItsWriter) {
    const std::string chain = "mov.u32 %r1, 1; add.u32 %r2, %r1, 1; add.u32 %r3, %r2, 1; ret;";
    EXPECT_EQ(issue_cycles(chain), (Cycles{0, 4, 8, 9}));
    EXPECT_EQ(issue_cycles(chain, {"unit.integer.latency_cycles=100"}), (Cycles{0, 100, 200, 201}));
}

TEST(Scoreboard, AWriteWaitsForAnEarlierWriteButNotForARead) {
    EXPECT_EQ(issue_cycles("rcp.approx.f32 %f1, %f2; mov.f32 %f1, 0.0; ret;"), (Cycles{0, 12, 13}));
    EXPECT_EQ(issue_cycles("rcp.approx.f32 %f1, %f2; mov.f32 %f2, 0.0; ret;"), (Cycles{0, 1, 2}));
}

TEST(Scoreboard, AGuardIsAnOperand) {
    EXPECT_EQ(issue_cycles("setp.eq.u32 %p1, 1, 1; @%p1 mov.u32 %r1, 1; ret;"), (Cycles{0, 4, 5}));
}

TEST(Scoreboard, IssueIsInOrder) {
    // The last move depends on nothing, yet waits behind the add.
    EXPECT_EQ(issue_cycles("rcp.approx.f32 %f1, %f2; add.f32 %f3, %f1, %f1; mov.u32 %r1, 1; ret;"),
              (Cycles{0, 12, 13, 14}));
}

TEST(Scoreboard, KeepsAnyReasonApartFromItsTime) {
    const std::uint16_t entry = 0;
    const IssueInfo writer = {.written_count = 1, .operand_count = 1, .operands = &entry};
    Scoreboard scoreboard;
    scoreboard.reset(1);
    for (const Cycle until : {Cycle{2}, Scoreboard::kUnknown}) {
        for (unsigned reason = 0; reason < 256; ++reason) {
            scoreboard.reserve(writer, {until, static_cast<Stall>(reason)});
            EXPECT_EQ(scoreboard.wait_for(writer).until, until);
            EXPECT_EQ(scoreboard.wait_for(writer).reason, static_cast<Stall>(reason));
        }
    }
}

TEST(Units, TakeAWarpOncePerInterval) {
    const Outcome run = KernelRun{"rcp.approx.f32 %f1, %f0; rcp.approx.f32 %f2, %f0; ret;"}.trace();
    EXPECT_EQ(run.issue_cycles(), (Cycles{0, 4, 5}));
    EXPECT_EQ(run.total().stalled(Stall::UnitBusy), 3U);
}

TEST(Units, ANarrowSimdUnitHoldsAWarpForSeveralCycles) {
    EXPECT_EQ(
        issue_cycles("mov.u32 %r1, 1; mov.u32 %r2, 2; mov.u32 %r3, 3; ret;", {"sm.simd_width=8"}),
        (Cycles{0, 4, 8, 9}));
}

TEST(Units, SchedulersIssueTogetherOnlyWithAUnitEach) {
    KernelRun run = {.body = "mov.u32 %r1, 1; mov.u32 %r2, 1; ret;",
                     .threads = 64,
                     .set = {"sm.schedulers=2", "unit.branch.count=2"}};
    const Outcome sharing = run.trace();
    EXPECT_EQ(sharing.issue_cycles(), (Cycles{0, 1, 2, 3, 3, 4}));
    EXPECT_EQ(sharing.issue_slots(), (std::vector<unsigned>{0, 1, 0, 0, 1, 1}));
    run.set.emplace_back("unit.integer.count=2");
    EXPECT_EQ(run.trace().issue_cycles(), (Cycles{0, 0, 1, 1, 2, 2}));
}

TEST(Units, IndependentWorkReachesOneInstructionPerSchedulerPerCycle) {
    std::string body;
    for (int i = 0; i < 400; ++i) {
        body += fmt::format("fma.rn.f32 %f{0}, %f{0}, %f{0}, %f{0};", i % 8);
    }
    const Outcome run =
        KernelRun{.body = body + "ret;",
                  .threads = 512,
                  .set = {"sm.schedulers=4", "unit.fp32.count=4", "icache.size_bytes=512"}}
            .trace();
    std::map<Cycle, int> issued_in;
    for (const Issue& issue : run.issues) {
        ++issued_in[issue.cycle];
    }
    // All but the cycles around the four code misses and the exits.
    EXPECT_GT(std::ranges::count(issued_in, 4, &std::pair<const Cycle, int>::second), 1500);
}

TEST(Fetch, TheFirstInstructionComesFromDram) {
    // Miss at 0, sent at 1, at the L2 at 11. Activate, then four bursts from 21 to 27, whose data
    // ends at 39. Fill at 49, reply at 59, and its fourth flit arrives at 72.
    const Outcome run = KernelRun{"ret;"}.trace();
    EXPECT_EQ(run.cycles_of(0), Cycles{73});
    EXPECT_EQ(run.gpu.now(), 74U);
    EXPECT_EQ(run.counters().icache.misses, 1U);
    EXPECT_EQ(run.total().stalled(Stall::Fetch), 73U);
}

TEST(Fetch, LaunchLatencyComesBeforeTheFirstBlock) {
    EXPECT_EQ(
        (KernelRun{.body = "ret;", .set = {"chip.launch_latency_cycles=5000"}}.run().gpu.now()),
        5074U);
}

TEST(Fetch, NothingIsFetchedPastAnUnresolvedBranch) {
    // The branch is not taken. It resolves 2 cycles on, and what is fetched then issues 1 later.
    const KernelRun run = {"@%p1 bra L; mov.u32 %r1, 1; L: ret;"};
    const Outcome traced = run.trace();
    EXPECT_EQ(traced.issue_cycles(), (Cycles{0, 3, 4}));
    EXPECT_EQ(traced.total().stalled(Stall::Branch), 1U);

    Outcome paused = run.start();
    paused.gpu.run_until(73);
    const std::vector<BufferEntry> buffer = paused.gpu.warps(0)[0].buffer;
    EXPECT_TRUE(buffer[0].valid && buffer[0].ready);
    EXPECT_FALSE(buffer[1].valid);
}

TEST(Fetch, ABufferEntryIsNotReadyWhileItsOperandIsInFlight) {
    Outcome run = KernelRun{"mov.u32 %r1, 1; add.u32 %r2, %r1, 1; ret;"}.start();
    const auto first_is_ready_at = [&run](Cycle cycle) {
        run.gpu.run_until(cycle);
        return run.gpu.warps(0)[0].buffer[0].ready;
    };
    EXPECT_TRUE(first_is_ready_at(73));
    EXPECT_FALSE(run.gpu.warps(0)[0].buffer[1].ready);
    EXPECT_FALSE(first_is_ready_at(76));
    EXPECT_TRUE(first_is_ready_at(77));
}

TEST(Barrier, HoldsAWarpUntilTheLastArrives) {
    // Arrivals at 0 and 1, release at 1 + 2. Fetch serves one warp a cycle, at 3 and 4.
    const Outcome run = KernelRun{.body = "bar.sync 0; ret;", .threads = 64}.trace();
    EXPECT_EQ(run.issue_cycles(), (Cycles{0, 1, 4, 5}));
    EXPECT_EQ(run.total().stalled(Stall::Barrier), 2U + 1U);
}

TEST(Dispatch, ABlockWaitsForRoomAndStartsAtAnEpochsEnd) {
    // The first block ends at 74. The second starts at 80, fetches then, and issues at 81.
    const Outcome run = KernelRun{.body = "ret;", .blocks = 2, .set = {"sm.max_blocks=1"}}.trace();
    EXPECT_EQ(run.cycles_of(0), (Cycles{73, 81}));
}

TEST(Dispatch, BlocksGoRoundTheSms) {
    const Words sms = KernelRun{.body = std::string(kPrologue) +
                                        "mov.u32 %r1, %smid; st.global.u32 [%rd1], %r1; ret;",
                                .threads = 1,
                                .blocks = 5,
                                .set = {"sm.count=3"},
                                .data = Words(5)}
                          .run()
                          .words();
    EXPECT_EQ(sms, (Words{0, 1, 2, 0, 1}));
}

}  // namespace
}  // namespace warpscope::test
