// Making a kernel faster: pasted programs, the history of runs, output buffers and races.
#include <fmt/core.h>

#include <random>

#include "harness/testing.h"
#include "harness/workbench.h"
#include "model/marks.h"
#include "model/pasted.h"
#include "model/race.h"
#include "support/text.h"

namespace warpscope::test {
namespace {

using gui::Attempt;

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

class Tuning : public ::testing::Test, public Workbench {
protected:
    gui::Model& model() { return workspace.model(); }
    std::vector<const Attempt*> attempts() { return workspace.run_history().of(model()); }

    void run(const std::string& text) {
        model().edit(text);
        model().run_source();
        settle();
    }

    const Output& output(const OutputRequest& wanted = {}) {
        model().output(wanted);
        settle();
        return model().output(wanted).value();  // NOLINT(bugprone-unchecked-optional-access)
    }
};

TEST(Pasted, AProgramIsNamedAfterItsFirstKernel) {
    EXPECT_EQ(gui::program_name("template <int N> __global__ void\nscan (int* a);"), "scan");
    EXPECT_EQ(gui::program_name(
                  "// __global__ void old()\n__global__ __launch_bounds__(64) void k_2(){}"),
              "k_2");
    EXPECT_EQ(gui::program_name("int main() {}"), "main");
    EXPECT_EQ(gui::program_name("__global__ void half"), "");
}

TEST_F(Tuning, APastedProgramGetsItsOwnNameAndARealGpuButAnEditDoesNot) {
    run(load({"reduce", "mini", "gto"}).source().text + "// An edit.\n");
    EXPECT_EQ(model().setup().input + " " + model().setup().gpu, "reduce-edited.cu mini");
    model().edit("");
    run("__global__ void scale(float* data) {\n    data[threadIdx.x] *= 2;\n}");
    EXPECT_EQ(model().setup().input + " " + model().setup().gpu, "scale.cu rtx3090");
    EXPECT_EQ(model().setup().files.size(), 1U);
    EXPECT_EQ(workspace.view(), "code");
    EXPECT_EQ(attempts().size(), 1U);

    model().gpu_is_chosen = true;
    load({"vecadd", "mini", "gto", {}, model().setup().files});
    run("__global__ void scale(float* data) {\n    data[threadIdx.x] *= 3;\n}");
    EXPECT_EQ(model().setup().input + " " + model().setup().gpu, "scale2.cu mini");
}

TEST_F(Tuning, AProgramThatIsPastedOverALessonLeavesItBehind) {
    load({"turns", "mini", "gto"});
    workspace.open_lesson("latency");
    settle();
    model().edit("__global__ void mine(int* a) { a[threadIdx.x] = 7; }");
    settle();
    EXPECT_EQ(workspace.lesson(), nullptr);
    EXPECT_EQ(model().setup().input + " " + model().setup().gpu, "mine.cu rtx3090");
    EXPECT_EQ(output().most, 7);
}

TEST_F(Tuning, ANewFileWithAMainIsWhatRunRuns) {
    load({"a.cu", "mini", "gto", {}, {{"a.cu", "int main() { puts(\"a\"); }"}}});
    model().add_source("b.cu");
    run("int main() { puts(\"b\"); }");
    EXPECT_EQ(model().explored().printed, "b\n");
}

TEST_F(Tuning, EachRunJoinsTheHistoryAndGoingBackLosesNothing) {
    const std::string square = load({"transpose", "gtx480", "gto"}).source().text;
    const Cycle slow = model().explored().cycles;
    const std::string padded = replaced(square, "tile[32][32]", "tile[32][33]");
    run(padded);
    ASSERT_EQ(attempts().size(), 2U);
    EXPECT_EQ(attempts()[0]->kernel_cycles, slow);
    EXPECT_GT(gui::gain_of(attempts(), 1).speedup, 2);
    EXPECT_EQ(attempts()[1]->diffs.at(0).lines,
              (std::vector<gui::DiffLine>{{false, 6, "    __shared__ float tile[32][32];"},
                                          {true, 6, "    __shared__ float tile[32][33];"}}));
    run(padded + "}");
    EXPECT_EQ(attempts().back()->outcome, Attempt::Outcome::Refused);

    model().edit(padded + "// Not run.");
    workspace.go_back_to(*attempts()[0]);
    settle();
    EXPECT_EQ(model().source().text, square);
    ASSERT_EQ(attempts().size(), 4U);
    workspace.go_back_to(*attempts()[3]);
    settle();
    EXPECT_EQ(model().source().text, padded + "// Not run.");
    EXPECT_EQ(gui::gain_of(attempts(), 3).words, "the same");

    workspace.compare_with(*attempts()[0]);
    settle();
    EXPECT_EQ(workspace.label(0) + ", " + workspace.label(1), "A: run 4, B: run 1");
    EXPECT_GT(workspace.runs()[1].model.kernel_cycles(), 2 * model().kernel_cycles());
    workspace.remove_run(1);
    EXPECT_EQ(model().setup().files.size(), 1U);
}

TEST_F(Tuning, AnotherGpuIsComparedByTimeAndNamed) {
    const double cycles = static_cast<double>(load({"collatz", "gtx480", "gto"}).explored().cycles);
    const double other = static_cast<double>(load({"collatz", "mini", "gto"}).explored().cycles);
    EXPECT_EQ(attempts().at(1)->changes, std::vector<std::string>{"GPU: mini, in place of gtx480"});
    // Their clocks are 700 and 1,000 MHz.
    EXPECT_NEAR(gui::gain_of(attempts(), 1).speedup, cycles / 700 / (other / 1000), 1e-9);
}

TEST(Diff, TurnsTheEarlierTextIntoTheLaterInAsFewLinesAsTheEdits) {
    std::mt19937 random(7);
    for (int trial = 0; trial < 300; ++trial) {
        std::vector<std::string> before(1 + random() % 20);
        std::ranges::generate(before, [&] { return std::to_string(random() % 5); });
        std::vector<std::string> after = before;
        const std::size_t edits = random() % 5;
        for (std::size_t edit = 0; edit < edits; ++edit) {
            const auto at = after.begin() + static_cast<std::ptrdiff_t>(random() % after.size());
            random() % 2 == 0 && after.size() > 1 ? after.erase(at) : after.insert(at, "9");
        }
        const auto joined = [](const std::vector<std::string>& lines) {
            std::string text;
            for (const std::string& line : lines) {
                text += (text.empty() ? "" : "\n") + line;
            }
            return text;
        };
        const std::vector<gui::DiffLine> diff = gui::diff_lines(joined(before), joined(after));
        EXPECT_LE(diff.size(), edits);
        for (auto line = diff.rbegin(); line != diff.rend(); ++line) {
            if (!line->is_added) {
                before.erase(before.begin() + static_cast<std::ptrdiff_t>(line->line) - 1);
            }
        }
        for (const gui::DiffLine& line : diff) {
            if (line.is_added) {
                before.insert(before.begin() + static_cast<std::ptrdiff_t>(line.line) - 1,
                              line.text);
            }
        }
        EXPECT_EQ(before, after);
    }
}

TEST_F(Tuning, AnErrorOpensItsFileAtItsLineAndAFindingIsMarkedAtIts) {
    load({"a.cu",
          "mini",
          "gto",
          {},
          {{"a.cu", "#include \"b.h\"\nint main() {}"}, {"b.h", "\n\nint x = y;"}}});
    EXPECT_EQ(model().source().name, "b.h");
    EXPECT_EQ(gui::marks_of(workspace).selected, 3U);

    workspace.marks_findings = true;
    load({"transpose", "gtx480", "gto"}).explain();
    settle();
    const gui::FindingMark mark = gui::marks_of(workspace).findings.at(0);
    EXPECT_TRUE(
        contains(std::string(split(model().source().text, '\n')[mark.line - 1]), "= tile["));
    EXPECT_TRUE(mark.words.starts_with("Bank conflicts: 2.") &&
                mark.words.ends_with("as measured"));
}

TEST_F(Tuning, TheBuffersThatWereWrittenAreShownAsTheyEnd) {
    load({"w.toml",
          "mini",
          "gto",
          {},
          {{"k.cu", R"(__global__ void k(const int* in, double* out, int height, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = in[1] + 1000 * y + x;
})"},
           {"w.toml", R"(source = "k.cu"
buffers.in = { type = "i32", count = 4, init = "iota" }
buffers.out = { type = "f64", count = 4096 }
[[launch]]
kernel = "k"
grid = [2, 3]
block = [16, 16]
args = ["in", "out", 40, 20])"}}});
    EXPECT_EQ(output().buffers, std::vector<std::string>{"out"});
    EXPECT_EQ(output().changed, 800U);
    EXPECT_EQ(std::pair(output().columns, output().rows), std::pair(Count{20}, Count{40}));
    EXPECT_EQ(output().picture.values.at(3 * 20 + 7), 3008);
    EXPECT_EQ(output().most, 39020);
    EXPECT_EQ(output({"out", 400}).rows, 2U);
}

TEST_F(Tuning, ARaceKeepsOneKernelAndNamesItsWinner) {
    load({"collatz", "gtx480", "gto"});
    workspace.race({"rr", "gto", "adaptive"});
    settle();
    protocol::Load setup = model().setup();
    setup.input = "rowwalk:small";
    setup.settings["sm.count"] = "1";
    load(setup);
    std::vector<const gui::Model*> runs;
    for (const gui::Workspace::Run& each : workspace.runs()) {
        EXPECT_TRUE(gui::differs_only_in_scheduler(each.model.setup(), setup));
        runs.push_back(&each.model);
    }
    ASSERT_TRUE(workspace.is_race());
    EXPECT_EQ(workspace.label(2), "C: adaptive");
    const gui::RaceResult result = gui::judge_race(runs);
    EXPECT_EQ(result.winners, std::vector<std::size_t>{2});
    const double gain = static_cast<double>(runs[0]->kernel_cycles()) /
                        static_cast<double>(runs[2]->kernel_cycles());
    EXPECT_TRUE(
        result.words.starts_with(fmt::format("adaptive wins: it is {:.2f} times as fast as rr, the "
                                             "slowest. Its order keeps more data in the L1",
                                             gain)))
        << result.words;

    // A copy makes it a comparison, whose runs go their own ways.
    workspace.add_run("rr");
    settle();
    load({"collatz", "gtx480", "rr"});
    EXPECT_EQ(workspace.runs()[0].model.setup().input, "rowwalk:small");
}

TEST_F(Tuning, NoChoiceIsRightInMostLessons) {
    load({"turns", "mini", "gto"});
    std::array<std::size_t, 3> right = {};
    for (const Lesson& lesson : workspace.catalogue().lessons) {
        ++right.at(lesson.answer);
    }
    EXPECT_LE(std::ranges::max(right), 2 * workspace.catalogue().lessons.size() / 5);
}

}  // namespace
}  // namespace warpscope::test
