// Naming the line that a run loops at. The clock is the test's own.
#include "session/loop_watch.h"

#include "harness/cuda_run.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

/// What the watch says after six seconds, at a slice for each half.
std::string notice_for(const std::string& source) {
    const Experiment experiment =
        prepare_experiment({.input = "k.cu", .gpu = "mini", .options = {.functional = true}},
                           reader_of({{"k.cu", source}}));
    Run run(experiment);
    LoopWatch watch;
    std::optional<LoopWatch::Place> place;
    for (int slice = 0; slice <= 12; ++slice) {
        run.run_slice();
        place = watch.look(run.gpu, run.host.get(), slice / 2.0);
        EXPECT_TRUE(!place || slice / 2.0 >= LoopWatch::kQuietSeconds);
    }
    return place ? fmt::format("{}: {}", place->where.line, place->message) : "";
}

TEST(LoopWatch, NamesTheLoopThatDoesNotEndAndNotThoseInsideOrRoundIt) {
    EXPECT_TRUE(contains(notice_for(kernel_program(
                             "for (int a = 0; a < data[1] + 5; a++)\n"
                             "while (atomicAdd(data, 2) != 1)\n"
                             "for (int b = 0; b < data[2] + 50; b++) atomicAdd(data + 3, b);")),
                         "3: kernel 'k' is looping here, and no warp has finished for"));
}

TEST(LoopWatch, SaysOfAStoppedKernelThatItLoopsOnlyIfItLooksStuck) {
    const Experiment experiment = prepare_experiment(
        {.input = "k.cu", .gpu = "mini", .options = {.functional = true}},
        reader_of({{"k.cu", kernel_program("while (atomicAdd(data, 2) != 1) {}")}}));
    warpscope::Run run(experiment);
    LoopWatch watch;
    const auto said_after = [&](int first, int last, bool is_on_course) {
        for (int second = first; second <= last; ++second) {
            run.run_slice();
            watch.look(run.gpu, run.host.get(), second);
        }
        return watch.locate(run.gpu, run.host.get(), is_on_course)
            .value_or(LoopWatch::Place())
            .message;
    };
    EXPECT_EQ(said_after(0, 2, false), "kernel 'k' was running here");
    EXPECT_TRUE(contains(said_after(3, 8, false), "kernel 'k' is looping here"));
    EXPECT_EQ(said_after(9, 9, true), "kernel 'k' was running here");
}

TEST(LoopWatch, NamesALoopOfTheHost) {
    EXPECT_TRUE(
        contains(notice_for("int main() { volatile unsigned i = 0;\nwhile (i != 1) i += 2;\n}"),
                 "2: host code has been looping here"));
}

TEST(LoopWatch, SaysNothingWhileWarpsFinish) {
    EXPECT_EQ(
        notice_for(kernel_program("for (int i = 0; i < 99; i++) atomicAdd(data, 1);", "99999, 32")),
        "");
}

}  // namespace
}  // namespace warpscope::test
