// What the window is told of a paused GPU. The latencies are those listed in kernel_run.h.
#include <nlohmann/json.hpp>

#include "analysis/exports.h"
#include "analysis/history.h"
#include "gpu/timed_machine.h"
#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "viewer/inspect/access.h"
#include "viewer/inspect/analysis.h"
#include "viewer/inspect/chip.h"
#include "viewer/inspect/listing.h"
#include "viewer/inspect/places.h"
#include "viewer/inspect/search.h"
#include "viewer/inspect/values.h"

namespace warpscope::test {
namespace {

using Times = std::map<Hop, Cycle>;

/// The prologue's instructions come before the body's.
constexpr Pc kBody = 6;

KernelRun kernel(const std::string& body, std::uint32_t threads = 32) {
    return {.body = kPrologue + body + " ret;", .threads = threads};
}

Gpu paused_at(const KernelRun& run, Pc pc, std::size_t time = 0) {
    const Outcome traced = run.trace();
    std::vector<Issue> issues;
    std::ranges::copy_if(traced.issues, std::back_inserter(issues),
                         [pc](Issue issue) { return issue.pc == pc; });
    Gpu gpu = run.start().gpu;
    gpu.run_until(issues.at(time).cycle);
    return gpu;
}

AccessReport follow(const KernelRun& run, Pc pc) {
    return follow_access(paused_at(run, pc), 0, 0, pc);
}

Times times_of(const AccessReport::Request& request) {
    Times times;
    for (const AccessReport::Leg& leg : request.legs) {
        times[leg.hop] += leg.end - leg.begin;
    }
    return times;
}

Playback explored(const Gpu& start) {
    Playback playback(start);
    while (playback.frontier().status() == RunStatus::Running) {
        playback.explore();
    }
    return playback;
}

Found find(const Playback& playback, const SearchRequest& request) {
    for (Search search(request);;) {
        if (const std::optional<Found> found = search.advance(playback, true)) {
            return *found;
        }
    }
}

TEST(Journey, AColdLoadPaysEveryHopAndASecondOnlyTheL1) {
    // The second channel has seen no code, so its banks are closed.
    const KernelRun run = kernel(
        "ld.global.u32 %r1, [%rd0+256]; add.u32 %r2, %r1, 1; ld.global.u32 %r3, [%rd0+260];", 1);
    const AccessReport cold = follow(run, kBody);
    EXPECT_EQ(cold.requests.at(0).name, "data + 256");
    // DRAM's data is CL, one burst and the controller.
    EXPECT_EQ(times_of(cold.requests[0]), (Times{{Hop::Crossbar, 10},
                                                 {Hop::RowOpening, 10},
                                                 {Hop::DramData, 10 + 2 + 10},
                                                 {Hop::L2, 10},
                                                 {Hop::CrossbarBack, 10},
                                                 {Hop::L1, 10}}));
    EXPECT_EQ(cold.ready - cold.issued, run.trace().wait_after(kBody));
    EXPECT_EQ(times_of(follow(run, kBody + 2).requests.at(0)), (Times{{Hop::L1, 10}}));
}

TEST(Journey, ALoadOfALineOnItsWayMerges) {
    const AccessReport second =
        follow(kernel("ld.global.u32 %r1, [%rd0]; ld.global.u32 %r2, [%rd0+4];", 1), kBody + 1);
    const Times times = times_of(second.requests.at(0));
    EXPECT_TRUE(times.contains(Hop::Merged));
    EXPECT_FALSE(times.contains(Hop::Crossbar));
}

TEST(Journey, LanesAreGroupedByLineAndSector) {
    // Lane n reads byte 16 n, and only the first twelve take part.
    const AccessReport access = follow(kernel("mad.wide.u32 %rd2, %r0, 16, %rd0; setp.lt.u32 %p1, "
                                              "%r0, 12; @%p1 ld.global.u32 %r1, [%rd2];"),
                                       kBody + 2);
    EXPECT_EQ(access.lanes, 0xfffU);
    EXPECT_EQ(access.addresses[11] - access.addresses[0], 176U);
    ASSERT_EQ(access.requests.size(), 2U);
    EXPECT_EQ(std::tuple(access.requests[0].lanes, access.requests[0].sectors),
              std::tuple(0xffU, 0b1111));
    EXPECT_EQ(std::tuple(access.requests[1].lanes, access.requests[1].sectors),
              std::tuple(0xf00U, 0b0011));
}

TEST(Journey, AStrideOfTwoWordsTakesTwoWavefronts) {
    const AccessReport access =
        follow(kernel(".shared .b32 s[64]; mad.lo.u32 %r1, %r0, 8, s; ld.shared.u32 %r2, [%r1];"),
               kBody + 1);
    EXPECT_EQ(access.kind, AccessReport::Kind::Shared);
    EXPECT_EQ(std::pair(access.wavefronts, access.conflicts), std::pair(2U, 1U));
    EXPECT_EQ(times_of(access.requests.at(0)), (Times{{Hop::Banks, 1 + 8}}));
}

TEST(Searching, FindsEachEventBothWays) {
    const KernelRun run = kernel(R"(.shared .b32 s[128];
        mad.lo.u32 %r1, %r0, 8, s; ld.shared.u32 %r2, [%r1];
        setp.eq.u32 %p1, %r0, 40; @%p1 bra A;
        ld.global.u32 %r3, [%rd1];
     A: )",
                                 64);
    const Outcome traced = run.trace();
    const auto after = [&](Pc pc, unsigned slot) {
        return 1 + std::ranges::find_if(traced.issues, [&](Issue issue) {
                       return issue.pc == pc && issue.slot == slot;
                   })->cycle;
    };
    const Playback playback = explored(run.start().gpu);
    const Found divergence = find(playback, {.events = WarpEvent::kDivergence});
    EXPECT_EQ(std::pair(divergence.cycle, divergence.slot), std::pair(after(kBody + 3, 1), 1U));
    EXPECT_FALSE(
        find(playback, {.from = divergence.cycle, .events = WarpEvent::kDivergence}).is_hit());
    EXPECT_FALSE(find(playback, {.slots = 1, .events = WarpEvent::kDivergence}).is_hit());
    EXPECT_EQ(find(playback, {.events = WarpEvent::kConflict}).cycle, after(kBody + 1, 0));
    EXPECT_EQ(find(playback, {.events = WarpEvent::kMiss}).cycle, after(kBody + 4, 0));

    const Found last =
        find(playback, {.from = traced.gpu.now(), .until = 0, .events = WarpEvent::kConflict});
    EXPECT_EQ(last.cycle, after(kBody + 1, 1));
    EXPECT_EQ(
        find(playback, {.from = last.cycle, .until = 0, .events = WarpEvent::kConflict}).cycle,
        after(kBody + 1, 0));
}

TEST(Inspecting, RegistersAreThoseStillToBeReadAndMemoryHasTheSmsOwnStores) {
    const KernelRun run = kernel(
        "mul.lo.u32 %r1, %r0, 3; cvt.rn.f32.u32 %f1, %r1; st.global.f32 [%rd1], %f1; st.global.f32 "
        "[%rd1+128], %f1;");
    const Gpu gpu = paused_at(run, kBody + 3);
    std::map<std::string, RegisterReport> registers;
    for (const RegisterReport& report : inspect_registers(gpu, 0, 0)) {
        registers[report.name] = report;
    }
    EXPECT_EQ(registers.size(), 2U);
    EXPECT_TRUE(registers["%f1"].floating);
    EXPECT_EQ(registers["%f1"].values[7], std::bit_cast<std::uint32_t>(21.0F));
    EXPECT_EQ(registers["%rd1"].values[7] - registers["%rd1"].values[0], 28U);

    float stored = 0;
    std::memcpy(&stored, &inspect_memory(gpu, {.region = "data"}, {}).bytes.at(28), sizeof stored);
    EXPECT_EQ(stored, 21);
}

TEST(Inspecting, ThePickComesWithItsPoolAndItsReason) {
    // Both warps have code in one cycle, and neither has issued before.
    Gpu gpu = paused_at(kernel("", 64), 0);
    gpu.step();
    const PipelineReport::Scheduler scheduler =
        gpu.machine()->sm(0)->inspect().pipeline(gpu.now()).schedulers.at(0);
    EXPECT_EQ(std::pair(scheduler.ready, scheduler.picked), std::pair(WarpMask{3}, WarpMask{1}));
    EXPECT_TRUE(contains(scheduler.reason, "oldest"));
}

TEST(Inspecting, TheGraphOfAnIfAndElseIsADiamond) {
    const Outcome run =
        kernel("setp.eq.u32 %p1, %r0, 0; @%p1 bra A; mov.u32 %r1, 1; bra B; A: mov.u32 %r1, 2; B:")
            .start();
    std::vector<Words> successors;
    for (const FlowBlock& block : flow_graph(run.gpu.launch(0).kernel())) {
        successors.push_back(block.successors);
    }
    EXPECT_EQ(successors, (std::vector<Words>{{1, 2}, {3}, {3}, {}}));
}

TEST(Inspecting, ASlicesLinesAreNamedByTheirTrueAddress) {
    for (const char* name : {"mini", "gtx480", "a100"}) {
        const AddressMap map(prepare_gpu(name, {}));
        for (Line line = 0; line < 3'000'000; line += 977) {
            ASSERT_EQ(map.from_slice(map.within_slice(line), map.slice_of(line)), line) << name;
        }
    }
}

TEST(Inspecting, TheOverviewAgreesWithAReplayAndWithTheResult) {
    const Gpu start = prepare_experiment({"reduce", "mini"}).start();
    Playback playback = explored(start);
    const Cycle interval = playback.overview().interval();
    ASSERT_GT(interval, 16U);
    Timeline coarse = {{1, 0, 2 * interval, 128}};
    ASSERT_TRUE(playback.fill(coarse));
    Gpu replay = start;
    for (unsigned column = 0; column < 128; ++column) {
        replay.run_until((2 * column + 1) * interval);
        for (unsigned slot = 0; slot < 32; ++slot) {
            ASSERT_EQ(coarse.cells[slot * 128 + column].stall, replay.last_states(1)[slot].stall);
        }
    }
    replay.run();
    const History history = history_of(playback.frontier(), playback.overview(), true);
    EXPECT_EQ(history.series.back().stalls, replay.launch(0).counters.total().stalls);
}

TEST(Inspecting, AMatrixProductDoesTwoNCubedOperations) {
    const Playback playback = explored(prepare_experiment({"matmul_tiled", "gtx480"}).start());
    const History history = history_of(playback.frontier(), playback.overview(), true);
    EXPECT_EQ(history.spans.at(0).flops, 2U * 128 * 128 * 128);
    // NVIDIA gives 1,345 GFLOP/s and 177.4 GB/s, and the preset's clock is 700 MHz.
    EXPECT_NEAR(history.peaks.flops * 0.7, 1345, 2);
    EXPECT_NEAR(history.peaks.dram_bytes * 0.7, 177.4, 0.1);
}

TEST(Exports, TheTracesSlicesCoverEveryResidentCycle) {
    const KernelRun run = kernel("ld.global.u32 %r1, [%rd1]; st.global.u32 [%rd1], %r1;", 96);
    const Outcome ended = run.run();
    const auto trace = nlohmann::json::parse(perfetto_trace(ended.gpu, run.start().gpu, 0));
    std::map<std::string, Count> cycles;
    for (const auto& event : trace["traceEvents"]) {
        cycles[event["name"]] += event["ph"] == "X" ? event["args"]["cycles"].get<Count>() : 0;
    }
    EXPECT_EQ(cycles["k"], ended.gpu.now());
    for (std::size_t stall = 0; stall < kStallCount; ++stall) {
        EXPECT_EQ(cycles[std::string(kStalls[stall].label)], ended.total().stalls[stall]) << stall;
    }
}

TEST(Exports, AFileNameIsNoFormulaInCsv) {
    KernelRun run = kernel(".loc 1 7 1\n");
    run.functions = R"(.file 1 "=cmd,x.cu" )";
    EXPECT_TRUE(contains(lines_csv(run.run().gpu), "\r\n1,\"k\",\"'=cmd,x.cu\",7,1,32,"));
}

}  // namespace
}  // namespace warpscope::test
