// Making a kernel faster: pasted programs, the history of runs, output buffers and races.
#include <fmt/core.h>

#include <random>

#include "harness/testing.h"
#include "headless/workbench.h"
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

    gui::Gain gain_of(std::size_t index) {
        return workspace.run_history().gain_of(*attempts().at(index));
    }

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
    EXPECT_TRUE(model().setup().files.at("reduce-edited.cu").ends_with("// An edit.\n"));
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
    EXPECT_GT(gain_of(1).speedup, 2);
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
    EXPECT_EQ(gain_of(3).words, "the same as run 2");

    workspace.compare_with(*attempts()[0]);
    settle();
    EXPECT_EQ(workspace.label(0) + ", " + workspace.label(1), "A: run 4, B: run 1");
    EXPECT_GT(workspace.runs()[1].model.kernel_cycles(), 2 * model().kernel_cycles());
    workspace.remove_run(1);
    EXPECT_EQ(model().setup().files.size(), 1U);
}

/// Four launches that spin, each in the given stream.
std::string spinning(const std::string& turns, const std::string& stream) {
    return "__global__ void spin(float* a) { float x = a[0]; for (int i = 0; i < " + turns +
           "; i++) x = x * x + 1; if (x == 5) a[1] = x; }\nint main() {\n    float* a; "
           "cudaMalloc(&a, 8); cudaMemset(a, 0, 8);\n"
           "    cudaStream_t s[4]; for (auto& each : s) cudaStreamCreate(&each);\n"
           "    for (int i = 0; i < 4; i++) spin<<<1, 32, 0, s[" +
           stream + "]>>>(a);\n    cudaDeviceSynchronize();\n}";
}

TEST_F(Tuning, ARunIsMeasuredAgainstTheOneThatItWasMadeFromAndOverlapCounts) {
    load({"s.cu", "mini", "gto", {}, {{"s.cu", spinning("2000", "0")}}});
    run(spinning("8000", "0"));
    workspace.go_back_to(*attempts()[0]);
    settle();
    run(spinning("3000", "0"));
    EXPECT_NEAR(gain_of(2).speedup, 2.0 / 3, 0.03);
    EXPECT_TRUE(gain_of(2).words.ends_with("as long as run 1"));
    EXPECT_TRUE(contains(attempts()[2]->diffs.at(0).lines.at(0).text, "2000"));
    run(spinning("3000", "i"));
    EXPECT_GT(gain_of(3).speedup, 3);

    const std::string saved = workspace.run_history().save();
    workspace.run_history().restore("[1]");
    EXPECT_TRUE(attempts().empty());
    workspace.run_history().restore(saved);
    EXPECT_EQ(workspace.run_history().save(), saved);
    EXPECT_TRUE(gain_of(2).words.ends_with("as long as run 1"));
}

TEST_F(Tuning, ASecondPastedProgramLeavesTheFirstAndItsHistoryAlone) {
    const std::string first = "__global__ void first(int* a) {\n    a[threadIdx.x] = 1;\n}";
    const std::string racy = "__global__ void second(int* b) {\n    b[0] = threadIdx.x;\n}";
    load({"turns", "mini", "gto"});
    run(first);
    model().edit(first + " // Not run.");
    run(racy);
    EXPECT_EQ(model().setup().files,
              (gui::Files{{"first.cu", first + " // Not run."}, {"second.cu", racy}}));
    ASSERT_EQ(attempts().size(), 1U);
    EXPECT_TRUE(attempts()[0]->has_fault);
    // As undo would.
    run(first + " // Not run.");
    EXPECT_EQ(model().setup().input, "first.cu");
    EXPECT_EQ(attempts().size(), 2U);
}

TEST_F(Tuning, APasteOverAnOpenedFileTakesNoneOfItsInputAndTypingRenamesNothing) {
    protocol::Load setup = {
        "a.cu", "mini", "gto", {}, {{"a.cu", "__global__ void k(int* a) { *a = 1; }"}}};
    setup.program.standard_input = "secret";
    load(setup).edit("__global__ void k2(int* a) { *a = 1; }");
    EXPECT_EQ(model().input_as_edited(), "a.cu");
    model().edit("");
    run("__global__ void other(float* b) {\n    b[threadIdx.x] = 2;\n}");
    EXPECT_EQ(model().setup().input, "other.cu");
    EXPECT_TRUE(contains(model().setup().files.at("a.cu"), "k2"));
    EXPECT_EQ(model().setup().program.standard_input, "");
}

TEST_F(Tuning, GoingBackKeepsAHeaderThatIsNoLongerIncludedAndLeavesNotesAlone) {
    const std::string main = "int main() {}";
    const auto edit = [&](const char* name, const std::string& text) {
        model().show_source(name);
        model().edit(text);
    };
    load({"m.cu",
          "mini",
          "gto",
          {},
          {{"m.cu", "#include \"a.h\"\n" + main}, {"a.h", ""}, {"notes.txt", "1"}}});
    run(main);
    edit("a.h", "// Precious.");
    workspace.go_back_to(*attempts()[0]);
    settle();
    EXPECT_EQ(model().setup().files.at("a.h"), "");
    edit("notes.txt", "2");
    workspace.go_back_to(*attempts().at(2));
    settle();
    EXPECT_EQ(model().setup().files,
              (gui::Files{{"m.cu", main}, {"a.h", "// Precious."}, {"notes.txt", "2"}}));
}

TEST_F(Tuning, AnotherGpuIsComparedByTimeAndNamed) {
    const double cycles = static_cast<double>(load({"collatz", "gtx480", "gto"}).explored().cycles);
    const double other = static_cast<double>(load({"collatz", "mini", "gto"}).explored().cycles);
    EXPECT_EQ(attempts().at(1)->changes, std::vector<std::string>{"GPU: mini, in place of gtx480"});
    // Their clocks are 700 and 1,000 MHz.
    EXPECT_NEAR(gain_of(1).speedup, cycles / 700 / (other / 1000), 1e-9);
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
    EXPECT_EQ(output().buffers, (std::vector<std::string>{"out", "in"}));
    EXPECT_EQ(output().changed, 800U);
    EXPECT_EQ(std::pair(output().columns, output().rows), std::pair(Count{20}, Count{40}));
    EXPECT_EQ(output().picture.values.at(3 * 20 + 7), 3008);
    EXPECT_EQ(output().most, 39020);
    EXPECT_EQ(output({"out", 400}).rows, 2U);
}

TEST_F(Tuning, ACopyHasAnOutputAndAProductItsShapeUnderAGridThatIsTooLarge) {
    load(
        {"k.cu",
         "mini",
         "gto",
         {},
         {{"k.cu",
           "__global__ void k(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x]; }"}}});
    EXPECT_EQ(output().buffer, "out");
    EXPECT_EQ(output().most, 63);
    for (const auto& [rows, columns] : {std::pair(64, 32), {48, 32}, {40, 64}, {32, 48}}) {
        protocol::Load setup =
            load({"m.cu",
                  "mini",
                  "gto",
                  {},
                  {{"m.cu", R"(__global__ void mm(int M, int N, const float* a, float* c) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (y < M && x < N) c[y * N + x] = (a[y] + 1) * (a[x] + 2);
})"}}}).setup();
        setup.program.form.arguments.at(0).value = std::to_string(rows);
        setup.program.form.arguments.at(1).value = std::to_string(columns);
        load(setup);
        EXPECT_EQ(output().columns, static_cast<Count>(columns));
    }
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
    for (const Lesson& lesson : workspace.course().lessons) {
        right.at(lesson.answer) += lesson.is_exercise() ? 0 : 1;
    }
    EXPECT_LE(std::ranges::max(right), 2 * (right[0] + right[1] + right[2]) / 5);
}

}  // namespace
}  // namespace warpscope::test
