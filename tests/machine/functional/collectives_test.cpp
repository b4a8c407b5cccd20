// match, redux, elect, the old shfl and vote, and indirect branches.
#include "harness/kernel_run.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

/// What each of 32 lanes leaves in %r1, with its number in %r0.
template <class Expected>
void expect_lanes(const std::string& code, Expected expected) {
    const Outcome run = KernelRun{.body = kPrologue + code + "; st.global.u32 [%rd1], %r1; ret;",
                                  .set = {"chip.compute_capability=90"}}
                            .run();
    ASSERT_EQ(run.fault(), "");
    const Words words = run.words();
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
        ASSERT_EQ(words[lane], static_cast<std::uint32_t>(expected(lane)))
            << code << ", lane " << lane;
    }
}

TEST(Collectives, Match) {
    expect_lanes("and.b32 %r2, %r0, 3; match.any.sync.b32 %r1, %r2, -1",
                 [](unsigned lane) { return 0x11111111U << lane % 4; });
    expect_lanes("match.all.sync.b64 %r1|%p1, %rd0, -1; @!%p1 mov.b32 %r1, 5",
                 [](unsigned) { return -1; });
    expect_lanes("match.all.sync.b64 %r1|%p1, %rd1, -1; @%p1 mov.b32 %r1, 5",
                 [](unsigned) { return 0; });
}

TEST(Collectives, ReductionsKeepToTheirMembers) {
    const std::string halves = "setp.lt.u32 %p1, %r0, 16; selp.b32 %r3, 0xffff, 0xffff0000, %p1;";
    expect_lanes(halves + "redux.sync.add.u32 %r1, %r0, %r3",
                 [](unsigned lane) { return lane < 16 ? 120 : 376; });
    expect_lanes("sub.s32 %r2, %r0, 7; redux.sync.min.s32 %r1, %r2, -1",
                 [](unsigned) { return -7; });
    expect_lanes("sub.s32 %r2, %r0, 7; redux.sync.min.u32 %r1, %r2, -1",
                 [](unsigned) { return 0; });
    expect_lanes("redux.sync.or.b32 %r1, %r0, -1", [](unsigned) { return 31; });
    expect_lanes(
        "sub.s32 %r2, 3, %r0; cvt.rn.f32.s32 %f1, %r2; redux.sync.max.abs.f32 %f1, %f1, -1; "
        "cvt.rzi.s32.f32 %r1, %f1",
        [](unsigned) { return 28; });
    expect_lanes(halves + "elect.sync %r1|%p2, %r3; @%p2 add.u32 %r1, %r1, 100",
                 [](unsigned lane) { return lane / 16 * 16 + (lane % 16 == 0 ? 100 : 0); });
}

TEST(Collectives, TheOldFormsTakeTheLanesThatAreActive) {
    expect_lanes("shfl.bfly.b32 %r1, %r0, 1, 31", [](unsigned lane) { return lane ^ 1; });
    expect_lanes(
        "setp.ge.u32 %p1, %r0, 4; @%p1 bra END; vote.ballot.b32 %r1, 1; END: add.u32 %r1, %r1, 0",
        [](unsigned lane) { return lane < 4 ? 15 : 0; });
}

constexpr const char* kSwitch = R"(
    table: .branchtargets A, B, A, C;
    brx.idx %r2, table;
    A: mov.u32 %r1, 10; bra END;
    B: mov.u32 %r1, 20; bra END;
    C: mov.u32 %r1, 30;
    END: activemask.b32 %r3; popc.b32 %r3, %r3; add.u32 %r1, %r1, %r3)";

TEST(IndirectBranch, EachLaneTakesItsTargetAndAllReconverge) {
    expect_lanes(std::string("and.b32 %r2, %r0, 3;") + kSwitch, [](unsigned lane) {
        return std::array{10, 20, 10, 30}[lane % 4] + 32;
    });
}

TEST(IndirectBranch, AnIndexBeyondTheTableIsAFault) {
    const KernelRun run = {.body = std::string(kPrologue) + "mov.u32 %r2, %r0;" + kSwitch + ";"};
    EXPECT_TRUE(contains(run.run().fault(),
                         "thread (4,0,0): the branch has 4 targets, and its index is 4"));
}

}  // namespace

}  // namespace warpscope::test
