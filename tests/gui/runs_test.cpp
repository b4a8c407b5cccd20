// What the window says of its runs is true of them: comparisons, lessons, types and checks.
#include "harness/testing.h"
#include "headless/workbench.h"
#include "model/lesson_text.h"
#include "model/roofline.h"

namespace warpscope::test {
namespace {

using CheckState = protocol::Checked::State;

class Runs : public ::testing::Test, public Workbench {
protected:
    gui::Model& run(const std::string& source) {
        return load({"k.cu", "mini", "gto", {}, {{"k.cu", source}}});
    }

    void open_lesson(const std::string& name) {
        workspace.open_lesson(name);
        load(gui::Model::default_setup());
    }

    void change(std::string protocol::Load::*member, const std::string& value) {
        protocol::Load setup = workspace.model().setup();
        setup.*member = value;
        load(setup);
    }

    std::string type_of(const std::string& region) {
        details = protocol::kMemory;
        workspace.model().select_memory(region, 0);
        settle();
        EXPECT_EQ(workspace.model().view().memory.region, region) << workspace.model().error();
        return workspace.model().view().memory.type;
    }
};

TEST_F(Runs, TheIdealRunGainsWhatItsFindingSaysAndIsSaved) {
    gui::Model& real = load({"transpose:small", "mini", "gto"});
    const auto first_finding = [&] { return real.verdict().value_or(Verdict()).findings.at(0); };
    EXPECT_FALSE(first_finding().measured);
    real.explain();
    settle();
    const Finding finding = first_finding();
    ASSERT_TRUE(finding.measured);
    workspace.play_beside_ideal(finding);
    workspace.play_beside_ideal(finding);
    EXPECT_TRUE(real.playing());
    workspace.restore(workspace.save());
    settle();
    ASSERT_EQ(workspace.runs().size(), 2U);
    EXPECT_EQ(workspace.label(1), "B: ideal");
    const gui::Model& ideal = workspace.runs()[1].model;
    EXPECT_EQ(ideal.explored().printed, "PASS\n");
    const auto kernel_cycles = [](const gui::Model& model) {
        return model.history().summary.rows.at(0).number;
    };
    EXPECT_NEAR(kernel_cycles(real) / kernel_cycles(ideal), finding.speedup,
                0.02 * finding.speedup);

    workspace.set_focus(1);
    change(&protocol::Load::input, "vecadd:small");
    EXPECT_TRUE(ideal.setup().what_if.is_none());
}

TEST_F(Runs, CompilerFlagsAndForgivenReadsAreSaved) {
    load({"turns", "mini", "gto", {}, {}, {.compiler_flags = "-O0", .forgive_reads = true}});
    const std::string saved = workspace.save();
    EXPECT_EQ(load({"turns", "mini", "gto"}).setup().program.compiler_flags, "");
    workspace.restore(saved);
    settle();
    EXPECT_EQ(workspace.model().setup().program.compiler_flags, "-O0");
    EXPECT_TRUE(workspace.model().setup().program.forgive_reads);
}

TEST_F(Runs, ACommentInACopyOfAnExampleChangesNoFigure) {
    for (const char* example : {"collatz", "stencil:small"}) {
        load({example, "mini", "gto"});
        workspace.add_run("gto");
        settle();
        workspace.model().edit(workspace.model().source().text + "// A comment.\n");
        workspace.model().run_source();
        settle();
        const auto rows = [&](std::size_t index) {
            return workspace.runs()[index].model.history().summary.rows;
        };
        EXPECT_EQ(rows(0).at(0).label, "Kernel cycles");
        EXPECT_TRUE(
            std::ranges::equal(rows(0), rows(1), {}, &SummaryRow::value, &SummaryRow::value));
        workspace.remove_run(1);
    }
}

TEST_F(Runs, ACopyAndItsOriginalBothRunAnEditThatWasWaiting) {
    const std::string kernel =
        "__global__ void k(int* a) { for (int i = 0; i < N; ++i) atomicAdd(a, i); }";
    run("#define N 100\n" + kernel).edit("#define N 10\n" + kernel);
    workspace.add_run("gto");
    settle();
    EXPECT_GT(workspace.model().explored().cycles, 0U);
    EXPECT_EQ(workspace.runs()[0].model.explored().cycles, workspace.model().explored().cycles);
}

TEST_F(Runs, ALabelSaysThatItsRunHasAnotherVersionOfAFile) {
    run("__global__ void k() {}");
    workspace.add_run("gto");
    settle();
    EXPECT_EQ(workspace.label(1), "B");
    workspace.model().edit("__global__ void k() { __syncthreads(); }");
    workspace.model().run_source();
    settle();
    EXPECT_EQ(workspace.label(1), "B: edited");
}

TEST_F(Runs, ALessonsRunsComeBeforeThoseOfAnotherProgram) {
    open_lesson("banks");
    ASSERT_NE(workspace.lesson(), nullptr);
    workspace.compare({{"vecadd", "mini", "rr"}, {"vecadd", "mini", "gto"}});
    workspace.predict(0);
    EXPECT_EQ(workspace.runs()[0].label, workspace.lesson()->runs[0].label);
    EXPECT_EQ(workspace.model().setup().input, "vecadd");
}

TEST_F(Runs, RatesAreOverTheKernelsTimeAndNoLaunchSpeaksForAnother) {
    const gui::Model& model = run(R"(__global__ void k() {}
        int main() { static char bytes[1 << 16]; char* d; cudaMalloc(&d, sizeof bytes);
                     cudaMemcpy(d, bytes, sizeof bytes, cudaMemcpyHostToDevice);
                     k<<<1, 1024>>>(); k<<<1, 32>>>(); })");
    const auto figure = [&](const char* label) { return gui::figure_of(model, label).value(); };
    EXPECT_GT(figure("Cycles").number, 2 * figure("Kernel cycles").number);
    EXPECT_DOUBLE_EQ(figure("IPC").number, 33 / figure("Kernel cycles").number);
    EXPECT_EQ(figure("Blocks per SM").value, "varies");
}

TEST_F(Runs, ALaunchWithNoDramTrafficHasNoIntensity) {
    const gui::Model& model =
        run("__global__ void k() {}\nint main() { k<<<1, 1>>>(); k<<<1, 1>>>(); }");
    // The first fetches the code.
    EXPECT_TRUE(contains(gui::Roofline(model, false).verdict(0), "Launch 1, k, does"));
    EXPECT_TRUE(
        contains(gui::Roofline(model, false).verdict(1), "Launch 2, k, has no DRAM traffic"));
    EXPECT_EQ(gui::Roofline(model, true).verdict(1), "Launch 2 has done no floating-point work.");
}

TEST_F(Runs, MemoryHasTheTypeThatItsDeclarationsGiveIt) {
    gui::Model& model = run(R"(#include <cuda_fp16.h>
        struct Matrix { int width; short* cells; };
        struct Mixed { int key; float value; };
        __device__ unsigned long long total;
        template <class T> __global__ void k(T* a, Matrix m, const float4* v, Mixed* s, half* h) {
            __shared__ T tile[32];
            tile[threadIdx.x] = total; __syncthreads(); a[threadIdx.x] = tile[31 - threadIdx.x];
        }
        int main() {
            void *a, *cells, *v, *s, *h, *unused;
            cudaMalloc(&a, 256); cudaMalloc(&cells, 4); cudaMalloc(&v, 32); cudaMalloc(&s, 8);
            cudaMalloc(&h, 2); cudaMalloc(&unused, 4);
            k<<<1, 32>>>((double*)a, {2, (short*)cells}, (float4*)v + 1, (Mixed*)s, (half*)h);
            k<<<1, 32>>>((int*)a, {}, 0, 0, 0);
        })");
    ASSERT_EQ(model.history().spans.size(), 2U) << model.error();
    model.seek(model.history().spans[0].start + 5);
    for (const auto& [region, type] : std::map<std::string, std::string>{{"a", "f64"},
                                                                         {"cells", "i16"},
                                                                         {"v", "f32"},
                                                                         {"s", ""},
                                                                         {"h", "f16"},
                                                                         {"unused", ""},
                                                                         {"total", "u64"},
                                                                         {"shared tile", "f64"}}) {
        EXPECT_EQ(type_of(region), type) << region;
    }
    model.seek(model.history().spans[1].start + 5);
    EXPECT_EQ(type_of("a") + type_of("shared tile"), "i32i32");
}

TEST_F(Runs, TheFormCountsElementsOfTheParametersType) {
    const gui::Model& model =
        run("__global__ void k(double4* a, unsigned* b) { a[4095].w = b[4095]; }");
    EXPECT_EQ(model.error(), "");
    EXPECT_EQ(type_of("a") + type_of("b"), "f64u32");
}

TEST_F(Runs, TheChecksFollowTheResultAndNameBothSides) {
    workspace.model().load({"k.cu", "mini", "gto", {}, {{"k.cu", R"(__global__ void k(int* a) {
        if (threadIdx.x == 0) a[0] = 7;
        if (threadIdx.x == 32) a[1] = a[0];
    })"}}});
    const gui::Model& model = workspace.model();
    while (!model.run_ended()) {
        std::ranges::for_each(servers[0].work(),
                              std::bind_front(&gui::Workspace::receive, &workspace, 0));
    }
    EXPECT_EQ(model.checked().state, CheckState::Running);
    settle();
    EXPECT_EQ(model.error(), "");
    EXPECT_EQ(model.checked().state, CheckState::Found);
    for (const char* part : {"race at", "k.cu:2", "k.cu:3"}) {
        EXPECT_TRUE(contains(model.checked().message, part));
    }
    EXPECT_EQ(model.problems().size(), 1U);
    EXPECT_EQ(run("__global__ void k(int* a) { a[threadIdx.x] = 1; }").checked().state,
              CheckState::Passed);
    EXPECT_EQ(run("__global__ void k(int* a) { a[-1] = 1; }").checked().state,
              CheckState::Incomplete);
}

TEST_F(Runs, ALessonsSettingsLeaveWithItOrWithItsKernelAndTheReadersStay) {
    open_lesson("latency");
    protocol::Load setup = workspace.model().setup();
    setup.settings["l1.ways"] = "2";
    load(setup);
    workspace.close_lesson();
    EXPECT_EQ(workspace.model().setup().settings,
              (std::map<std::string, std::string>{{"l1.ways", "2"}}));
    workspace.open_lesson("latency");
    change(&protocol::Load::input, "collatz");
    EXPECT_EQ(workspace.model().error(), "");
    EXPECT_TRUE(workspace.model().setup().settings.empty());
    workspace.open_lesson("divergence");
    workspace.close_lesson();
    EXPECT_FALSE(workspace.model().setup().program.keep_branches);
}

TEST_F(Runs, ALessonsLabelsAndAnswerBelongToItsOwnRuns) {
    open_lesson("alignment");
    change(&protocol::Load::scheduler, "rr");
    workspace.add_run("rr");
    workspace.add_run("rr");
    workspace.predict(1);
    settle();
    ASSERT_EQ(workspace.runs().size(), 4U);
    EXPECT_EQ(workspace.label(0), "A: aligned.toml, rr");
    EXPECT_EQ(workspace.label(2), "Aligned");
    EXPECT_EQ(workspace.lesson_runs().at(1), &workspace.runs()[3].model);
    workspace.set_focus(3);
    workspace.model().edit(workspace.model().source().text + " ");
    EXPECT_TRUE(workspace.lesson_runs().empty());
    EXPECT_EQ(workspace.label(3), "D: shifted.toml, gto, edited");
    workspace.complete_lesson();
    EXPECT_EQ(workspace.lesson_runs().size(), 2U);
}

}  // namespace
}  // namespace warpscope::test
