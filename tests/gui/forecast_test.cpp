// The window marks a first estimate as one, says what it rests on, and drops it for the results.
#include "harness/testing.h"
#include "headless/workbench.h"
#include "model/forecast_words.h"
#include "model/marks.h"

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

}  // namespace
}  // namespace warpscope::test
