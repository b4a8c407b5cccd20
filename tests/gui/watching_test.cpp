// Watching the machine: where a view opens, what play skips, and a request's journey.
#include "harness/testing.h"
#include "headless/workbench.h"
#include "model/narration.h"
#include "support/bits.h"
#include "support/text.h"

namespace warpscope::test {
namespace {

using gui::Direction;

/// Two launches between copies. In the second, the longer, a warp splits and lane n loads line n.
const std::string kProgram = R"(__global__ void quick(int* a) { a[threadIdx.x] = 1; }
__global__ void slow(const int* a, int* b) {
    int x = a[4096 + threadIdx.x * 32];
    if (threadIdx.x % 2) for (int i = 0; i < x + 50; i++) b[threadIdx.x] += i;
}
int host[16384];
int main() {
    int *a, *b;
    cudaMalloc(&a, sizeof host), cudaMalloc(&b, sizeof host);
    cudaMemcpy(b, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemset(a, 0, sizeof host);
    quick<<<3, 32>>>(b);
    slow<<<5, 64>>>(a, b);
    cudaMemcpy(host, b, sizeof host, cudaMemcpyDeviceToHost);
})";

class Watching : public ::testing::Test, public Workbench {
protected:
    Watching() { is_comparing = false; }

    gui::Model& open(Subject watched, unsigned wanted, const std::string& gpu = "rtx3090") {
        subject = watched;
        details = wanted;
        return load({"p.cu", gpu, "gto", {{"l2.warmed_by_copies", "false"}}, {{"p.cu", kProgram}}});
    }

    const StreamSpan& launch(std::size_t index) { return workspace.model().history().spans[index]; }

    /// Returns the seconds that it took.
    double play_to_the_end() {
        constexpr double kFrame = 0.1;
        double seconds = 0;
        for (workspace.model().play(); workspace.model().playing(); seconds += kFrame) {
            workspace.advance(kFrame);
            settle();
        }
        return seconds;
    }
};

TEST_F(Watching, EachViewOpensOnSomethingToSee) {
    const gui::Model& model = open(Subject::Pipeline, protocol::kPipeline);
    EXPECT_NE(model.view().pipeline.schedulers.at(0).picked, 0U);
    // The card's launch latency has passed.
    EXPECT_GT(model.cursor(), launch(0).start + 5000);

    EXPECT_EQ(open(Subject::Access, protocol::kAccess).view().access.lanes, kAllLanes);
    const std::vector<BankReport>& banks = open(Subject::Dram, protocol::kDram).view().dram.banks;
    EXPECT_TRUE(std::ranges::any_of(banks, [](const auto& bank) {
        return !bank.queue.empty() || bank.open_row != kClosedRow;
    }));

    open(Subject::Branches, 0).choose_launch(1);
    settle();
    EXPECT_EQ(model.warp(model.slot())->stack.back().mask, 0xaaaaaaaa);
}

TEST_F(Watching, TheCodeOpensOnTheSlowestLaunchAndAnyOtherCanBeChosen) {
    gui::Model& model = open(Subject::None, protocol::kChip);
    EXPECT_EQ(model.view().whole.title, "slow <<<5, 64>>>");
    model.choose_launch(0);
    settle();
    EXPECT_EQ(model.view().whole.title, "quick <<<3, 32>>>");
    // The later launch's blocks do not count as waiting.
    EXPECT_EQ(model.view().chip.progress.total_blocks, 3U);
}

TEST_F(Watching, ACursorThatTheUserHasPlacedStaysWhereThereIsSomethingToSee) {
    gui::Model& model = open(Subject::Pipeline, 0);
    const Cycle middle = launch(1).start + launch(1).cycles - 100;
    model.jump(middle);
    subject = Subject::Warps;
    settle();
    EXPECT_EQ(model.cursor(), middle);
    model.jump(10);
    settle();
    EXPECT_EQ(model.cursor(), 10U);
    subject = Subject::Pipeline;
    settle();
    EXPECT_FALSE(model.view().warps.empty());
}

TEST_F(Watching, PlaySkipsCopiesAndLatencyAndNoInstruction) {
    gui::Model& model = open(Subject::Pipeline, protocol::kPipeline);
    model.jump(0);
    model.set_speed(10);
    model.play();
    Count issued = 0;
    Cycle last = 0;
    unsigned frames = 0;
    for (; model.cursor() < launch(1).start; ++frames) {
        workspace.advance(0.1);
        settle();
        for (const PipelineReport::Scheduler& scheduler : model.view().pipeline.schedulers) {
            issued += model.cursor() != last ? scheduler.issued.size() : 0;
        }
        if (std::exchange(last, model.cursor()) == 0) {
            frames = 0;
        }
    }
    // SM 0 has one of the first launch's three warps. In the last frame, two of the second's issue.
    EXPECT_EQ(issued - 2, launch(0).thread_instructions / kWarpSize / 3);
    EXPECT_LT(frames, 100U);
    EXPECT_TRUE(model.notice().starts_with("Skipped")) << model.notice();
}

TEST_F(Watching, ATimelinePlaysAWholeProgramInAboutAMinuteAtMost) {
    open(Subject::Warps, 0).jump(0);
    const double seconds = play_to_the_end();
    EXPECT_GT(seconds, 15);
    EXPECT_LT(seconds, 60);
}

TEST_F(Watching, TheSelectionKeepsToALiveWarp) {
    gui::Model& model = open(Subject::Warp, 0);
    model.choose_launch(1);
    settle();
    model.select_neighbour(Direction::Forwards);
    settle();
    ASSERT_EQ(model.slot(), 1U);
    // The first launch has one warp on each SM.
    model.jump(launch(0).start + launch(0).cycles - 400);
    settle();
    EXPECT_NE(model.warp(model.slot()), nullptr);
}

TEST_F(Watching, StepsThatComeFasterThanTheirAnswersAreAllTaken) {
    gui::Model& model = open(Subject::Warp, 0, "mini");
    model.choose_launch(1);
    settle();
    const Pc first = model.next_instruction()->pc;
    for (int press = 0; press < 3; ++press) {
        model.find(Direction::Forwards, WarpEvent::kIssued, true);
    }
    settle();
    EXPECT_EQ(model.next_instruction()->pc, first + 3);
    EXPECT_FALSE(model.notice().empty());
    model.select_sm(1);
    EXPECT_EQ(model.notice(), "");
}

TEST_F(Watching, ARequestIsWhereItsJourneySaysAtEachHop) {
    for (const char* gpu : {"mini", "gtx480", "rtx3090", "a100"}) {
        gui::Model& model =
            open(Subject::Access, protocol::kAccess | protocol::kDram | protocol::kCaches, gpu);
        model.choose_launch(1);
        settle();
        const AccessReport access = model.view().access;
        ASSERT_EQ(access.requests.size(), 32U) << gpu;
        for (const AccessReport::Request& request : {access.requests[3], access.requests[30]}) {
            const auto go_to = [&](Hop hop) {
                const auto leg = std::ranges::find(request.legs, hop, &AccessReport::Leg::hop);
                model.follow(access, request, leg == request.legs.end() ? 0 : leg->begin + 1);
                settle();
                EXPECT_EQ(model.view().access.issued, access.issued) << gpu;
            };
            const auto set_in = [&](const CacheReport& cache) {
                const auto way =
                    std::ranges::find(cache.lines, request.line, &CacheReport::Way::line);
                return static_cast<unsigned>(way - cache.lines.begin()) / cache.ways;
            };
            go_to(Hop::DramData);
            EXPECT_EQ(model.view().dram.banks.at(request.home.bank).open_row, request.home.row)
                << gpu;
            go_to(Hop::L1);
            EXPECT_EQ(set_in(model.view().caches[0]), request.home.l1_set) << gpu;
            EXPECT_EQ(set_in(model.view().caches[1]), request.home.l2_set) << gpu;
        }
    }
}

TEST_F(Watching, TheDiagramsEventsAddUpToTheCounters) {
    details = protocol::kPipeline;
    gui::Model& model = load({"k.cu", "mini", "gto", {}, {{"k.cu", R"(__global__ void k(int* a) {
    int x = a[threadIdx.x];
    if (threadIdx.x < 40) for (int i = 0; i < x % 3; i++) a[threadIdx.x + 64 * i] += x;
})"}}});
    Count issued = 0;
    Count lanes = 0;
    Count decoded = 0;
    bool hides_latency = false;
    for (Cycle cycle = 1; cycle <= model.explored().cycles; ++cycle) {
        model.jump(cycle);
        settle();
        for (const PipelineReport::Scheduler& scheduler : model.view().pipeline.schedulers) {
            issued += scheduler.issued.size();
            lanes += scheduler.issued.size() * count_bits(scheduler.lanes);
            decoded += scheduler.fetch.decoded;
        }
        hides_latency =
            hides_latency || contains(gui::narrate(model, true), "waits for global memory");
    }
    EXPECT_EQ(issued, model.analysis().total.instructions);
    EXPECT_EQ(lanes, model.analysis().total.active_lanes);
    // The rest come straight from the L2's reply, two at most for each warp and line.
    EXPECT_GE(decoded + 16, issued);
    EXPECT_TRUE(hides_latency);
}

TEST_F(Watching, ASchedulerWithReadyWarpsIsIdleOnlyIfAnotherHasTakenTheirUnit) {
    details = protocol::kPipeline;
    gui::Model& model = load({"matmul_tiled:small", "rtx3090", "gto"});
    unsigned seen = 0;
    for (Cycle cycle = model.kernel_span().first; cycle < model.kernel_span().second; cycle += 3) {
        model.jump(cycle);
        settle();
        const auto& all = model.view().pipeline.schedulers;
        for (const PipelineReport::Scheduler& scheduler : all) {
            if (scheduler.picked == 0 && scheduler.ready != 0) {
                ++seen;
                EXPECT_TRUE(contains(gui::describe_pick(model, scheduler), "another scheduler"));
                EXPECT_TRUE(
                    std::ranges::any_of(all, [](const auto& other) { return other.picked != 0; }));
            }
        }
    }
    EXPECT_GT(seen, 0U);
}

TEST_F(Watching, TheFirstScreenHidesMostOfItsLatency) {
    details = protocol::kPipeline;
    subject = Subject::Pipeline;
    workspace.show_first_screen();
    settle();
    gui::Model& model = workspace.model();
    EXPECT_TRUE(workspace.is_first_screen() && model.playing());
    EXPECT_EQ(model.view().warps.size(), 5U);
    unsigned waiting = 0;
    unsigned hidden = 0;
    // After the first loads, for which every warp must wait.
    for (Cycle cycle = 200; cycle < model.explored().cycles; ++cycle) {
        model.jump(cycle);
        settle();
        const auto has = [&](Stall stall) {
            return std::ranges::count(model.view().warps, stall, &WarpReport::stall) != 0;
        };
        waiting += has(Stall::GlobalMemory) ? 1 : 0;
        hidden += has(Stall::GlobalMemory) && has(Stall::Issued) ? 1 : 0;
    }
    EXPECT_GT(hidden, 0.75 * waiting);
}

TEST_F(Watching, TheMemoryChartCountsEachLinksBytes) {
    // 262,144 floats are read from each of two buffers, and written to a third.
    constexpr Bytes kBuffer = Bytes{4} * 262144;
    const MemoryTraffic& traffic = load({"vecadd", "gtx480", "gto"}).analysis().traffic;
    EXPECT_EQ(traffic.l1.read, 2 * kBuffer);
    EXPECT_EQ(traffic.l1.written, kBuffer);
    EXPECT_EQ(traffic.l1.hits, 0U);
    EXPECT_EQ(traffic.shared.read, 0U);
    EXPECT_NEAR(traffic.l2.read, 3 * kBuffer, 10'000);
    EXPECT_NEAR(traffic.dram.read, 2 * kBuffer, 10'000);
    EXPECT_NEAR(100 * traffic.dram.peak_share, workspace.model().figure("DRAM bandwidth")->number,
                0.1);
}

}  // namespace
}  // namespace warpscope::test
