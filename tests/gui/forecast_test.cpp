// The window marks a first estimate as one, says what it rests on, and drops it for the results.
#include <numeric>

#include "harness/testing.h"
#include "headless/workbench.h"
#include "model/forecast_words.h"
#include "model/marks.h"
#include "model/roofline.h"
#include "reports/ratio.h"

namespace warpscope::test {
namespace {

class Forecasts : public ::testing::Test, public Workbench {
protected:
    /// On `mini`, whose clock makes a microsecond of 1,000 cycles.
    gui::ForecastWords words_for(const Forecast& forecast) {
        load({"turns", "mini", "gto"});
        tell(forecast);
        return gui::forecast_words(workspace.model());
    }

    void tell(protocol::Reply reply) {
        gui::Model& model = workspace.model();
        model.receive(protocol::encode_reply({model.generation(), std::move(reply)}));
    }

    const Forecast::Launch launch_ = {
        .kernel = "k", .cycles = 150'000, .share_done = 0.12, .blocks = 4096, .tried_blocks = 40};
};

TEST_F(Forecasts, OneLaunchHasItsTimeAndItsBasis) {
    const gui::ForecastWords words =
        words_for({.launch = launch_, .made_launches = 1, .covered_launches = 1});
    EXPECT_EQ(words.title, "First estimate, refined as the run goes on");
    EXPECT_EQ(words.time, "About 150 µs for launch 1, k.");
    EXPECT_EQ(words.basis,
              "This and the findings rest on about 12.0% of its work, and an untimed trial of 40 "
              "of its 4,096 blocks.");
}

TEST_F(Forecasts, ATotalSaysWhichLaunchesItIsOf) {
    Forecast forecast = {.made_launches = 100,
                         .ended_launches = 3,
                         .covered_launches = 100,
                         .kernel_cycles = 15'000'000};
    EXPECT_EQ(words_for(forecast).time, "About 15 ms for the 100 launches.");
    EXPECT_EQ(words_for(forecast).basis,
              "This and the findings rest on the 3 launches that have ended. Launches of one shape "
              "are taken as alike.");
    forecast.covered_launches = 3;
    forecast.may_launch_more = true;
    EXPECT_EQ(words_for(forecast).time, "About 15 ms for 3 of the 100 launches made so far.");
    EXPECT_EQ(words_for(forecast).basis,
              "This and the findings rest on the 3 launches that have ended.");
}

TEST_F(Forecasts, ALaunchUnderWayHasItsEstimateOrItsTimeSoFar) {
    using Kind = gui::LaunchTime::Kind;
    const gui::Model& model = workspace.model();
    words_for({});
    tell(History{.spans = {{.name = "a", .cycles = 900},
                           {.name = "b", .cycles = 100, .is_under_way = true}}});
    tell(protocol::Explored{.cycles = 1000, .fraction = 0.9});
    EXPECT_EQ(gui::time_of_launch(model, 0).kind, Kind::Final);
    EXPECT_EQ(gui::time_of_launch(model, 1).kind, Kind::SoFar);
    EXPECT_FALSE(gui::share_of_time(model));
    tell(Forecast{.launch = {.index = 1, .cycles = 9100},
                  .made_launches = 2,
                  .covered_launches = 2,
                  .kernel_cycles = 10'000,
                  .end = 10'000});
    EXPECT_EQ(gui::time_of_launch(model, 1).kind, Kind::Forecast);
    EXPECT_EQ(gui::time_of_launch(model, 1).cycles, 9100U);
    EXPECT_NEAR(gui::share_of_time(model).value_or(0), 0.1, 1e-9);
}

TEST_F(Forecasts, TheEndOfTheRunReplacesThem) {
    for (const RunStatus end : {RunStatus::Finished, RunStatus::Faulted}) {
        ASSERT_NE(words_for({.launch = launch_, .made_launches = 1, .covered_launches = 1}).title,
                  "");
        tell(protocol::Explored{.status = end});
        EXPECT_EQ(gui::forecast_words(workspace.model()).title, "");
    }
}

TEST_F(Forecasts, ACancelledRunKeepsItsEstimateAndItsFindings) {
    gui::Model& model = workspace.model();
    model.load({"k.cu", "mini", "gto", {}, {{"k.cu", R"(
        __global__ void k(float* x) {
            x[blockIdx.x % 256 * 1024 + threadIdx.x * 8] += 1;
        }
        int main() { float* x; cudaMalloc(&x, 1 << 20); k<<<1000000, 128>>>(x); })"}}});
    const unsigned channel = workspace.runs()[0].channel;
    for (int slice = 0; slice < 8; ++slice) {
        for (const protocol::Message& reply : servers[channel].work()) {
            workspace.receive(channel, reply);
        }
    }
    model.cancel();
    settle();
    ASSERT_TRUE(model.explored().cancelled) << model.error();
    EXPECT_FALSE(model.verdict());
    EXPECT_EQ(gui::forecast_words(model).title,
              "First estimate, from before the run was cancelled");
    EXPECT_GT(model.forecast().launch.cycles, 100 * model.explored().cycles);
    workspace.marks_findings = true;
    const std::vector<gui::FindingMark> marks = gui::marks_of(workspace).findings;
    ASSERT_FALSE(marks.empty());
    EXPECT_EQ(marks[0].line, 3U);
    EXPECT_TRUE(marks[0].words.starts_with("Uncoalesced access"));
    EXPECT_TRUE(marks[0].words.ends_with("by first estimate"));
}

TEST_F(Forecasts, ASampledRunShowsNothingImpossibleWhereItWasNotTimed) {
    // Long blocks that are timed in parts, short ones that are timed by waves, and repeats.
    for (const std::string launches : {"k<<<330, 256>>>(x, 400);", "k<<<2000, 256>>>(x, 1);",
                                       "for (int i = 0; i < 12; i++) k<<<8, 256>>>(x, 50);"}) {
        SCOPED_TRACE(launches);
        protocol::Load setup = {"k.cu",
                                "mini",
                                "gto",
                                {},
                                {{"k.cu", R"(
            __global__ void k(float* x, int turns) {
                float v = x[blockIdx.x * 256 + threadIdx.x];
                for (int i = 0; i < turns; i++) v = v * 0.5f + i;
                x[blockIdx.x * 256 + threadIdx.x] = v;
            }
            int main() { float* x; cudaMalloc(&x, 1 << 21); cudaMemset(x, 0, 1 << 21); )" +
                                              launches + "}"}}};
        setup.program.sample = true;
        gui::Model& model = load(setup);
        ASSERT_TRUE(model.explored().estimated) << model.error();
        const History history = model.history();
        const SmConfig sm = model.loaded().value().machine.sm;
        const auto warp_cycles = [](const Totals& totals) {
            return real(std::accumulate(totals.stalls.begin(), totals.stalls.end(), Count{0}));
        };
        for (std::size_t index = 1; index < history.series.size(); ++index) {
            const Totals& from = history.series[index - 1];
            const Totals& to = history.series[index];
            const double warps =
                (warp_cycles(to) - warp_cycles(from)) / real(to.cycle - from.cycle);
            ASSERT_GE(warps, 0) << to.cycle;
            ASSERT_LE(warps, 1.1 * sm.count * sm.warp_slots()) << to.cycle;
        }
        EXPECT_EQ(history.series.back().cycle, model.explored().cycles);
        EXPECT_EQ(real(history.series.back().warp_instructions),
                  model.figure("Warp instructions")->number);
        EXPECT_GT(history.series.back().estimated_cycles, 0U);

        ASSERT_FALSE(history.untimed.empty());
        model.jump(history.untimed[0].start + 100);
        settle();
        EXPECT_EQ(model.view().sample, protocol::View::Sample::Untimed);
        EXPECT_TRUE(model.view().warps.empty());
        EXPECT_EQ(model.view().so_far.rows.size(), 2U);
        EXPECT_TRUE(
            gui::Roofline(model, true).verdict(model.view().launch).starts_with("Estimated"));
    }
}

}  // namespace
}  // namespace warpscope::test
