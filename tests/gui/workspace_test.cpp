// Comparing, breaking, editing and saving, with no window.
#include "config/presets.h"
#include "config/settings.h"
#include "harness/files.h"
#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "headless/workbench.h"
#include "model/bank_phase.h"
#include "model/gpu_file.h"
#include "model/highlight.h"
#include "model/marks.h"
#include "support/text.h"

namespace warpscope::test {
namespace {

using gui::Direction;

const protocol::Load kSmall = {"k.cu",
                               "mini",
                               "gto",
                               {},
                               {{"k.cu", R"(__global__ void k(int* data) {
    int t = threadIdx.x;
    if (t > 40)
        data[t * 8 % 64] = 1;
})"}},
                               {.keep_branches = true}};

class Workspace : public ::testing::Test, public Workbench {};

TEST_F(Workspace, RunsMoveInStepAsFarAsTheLongest) {
    const Cycle quick = load({"collatz", "gtx480", "gto"}).explored().cycles;
    workspace.add_run("rr");
    const Cycle slow = load({"collatz", "gtx480", "rr", {{"sm.count", "5"}}}).explored().cycles;
    EXPECT_EQ(workspace.label(1), "B: rr, sm.count=5");
    workspace.set_focus(0);
    workspace.model().seek(kNever);
    settle();
    ASSERT_LT(quick, slow);
    EXPECT_EQ(workspace.runs()[0].model.view().cycle, quick);
    EXPECT_EQ(workspace.runs()[1].model.view().cycle, slow);
    workspace.remove_run(0);
    EXPECT_EQ(servers.size(), 1U);
}

TEST_F(Workspace, PlayStopsAtALineAndSelectsTheWarpThatReachedIt) {
    gui::Model& model = load(kSmall);
    workspace.toggle_breakpoint(4);
    model.set_speed(1e6);
    model.play();
    model.advance(1);
    settle();
    EXPECT_FALSE(model.playing());
    EXPECT_EQ(model.slot(), 1U);
    EXPECT_TRUE(contains(model.notice(), "w1 reached line 4"));
    EXPECT_EQ(model.warp(1)->stack.back().mask, ~0U << 9);
    EXPECT_EQ(marks_of(workspace).breakpoints, Words{4});
    model.find_break(Direction::Back);
    settle();
    EXPECT_TRUE(contains(model.notice(), "does not happen earlier"));
}

TEST_F(Workspace, SteppingByInstructionComesBackTheWayItWent) {
    gui::Model& model = load(kSmall);
    const auto step = [&](Direction direction) {
        model.find(direction, WarpEvent::kIssued, true);
        settle();
        return model.cursor();
    };
    const Cycles there = {step(Direction::Forwards), step(Direction::Forwards)};
    EXPECT_EQ(model.next_instruction()->pc, 2U);
    EXPECT_GT(step(Direction::Forwards), there[1]);
    EXPECT_EQ((Cycles{step(Direction::Back), step(Direction::Back)}), (Cycles{there[1], there[0]}));
}

TEST_F(Workspace, HeatAndErrorsLandOnTheirLines) {
    gui::Model& model = load(kSmall);
    workspace.heat = gui::HeatKind::Sectors;
    const std::vector<gui::HeatMark> heat = marks_of(workspace).heat;
    EXPECT_EQ(std::ranges::find(heat, 4U, &gui::HeatMark::line)->label, "8.0");
    model.edit("__global__ void k() {\n\n  x = 1;\n}");
    EXPECT_TRUE(marks_of(workspace).heat.empty());
    model.run_source();
    settle();
    const SourceLocation where = marks_of(workspace).problems.at(0).where;
    EXPECT_EQ(std::pair(where.line, where.column), std::pair(3U, 3U));
}

TEST_F(Workspace, ALongRunCanBeCancelledAndThenPlayed) {
    workspace.model().load({"matmul_naive", "mini", "gto"});
    for (int turn = 0; turn < 3; ++turn) {
        std::ranges::for_each(servers[0].work(),
                              std::bind_front(&gui::Workspace::receive, &workspace, 0));
    }
    workspace.model().cancel();
    settle();
    EXPECT_TRUE(workspace.model().explored().cancelled);
    EXPECT_LT(workspace.model().explored().fraction, 0.9);
    workspace.model().seek(500);
    settle();
    EXPECT_EQ(workspace.model().view().cycle, 500U);
}

TEST_F(Workspace, NoEditIsLostToALessonARemovedRunOrAReopenedFile) {
    load(kSmall).edit("first");
    workspace.model().open({{"k.cu", "second"}}, true);
    workspace.open_lesson("alignment");
    workspace.predict(0);
    settle();
    workspace.set_focus(1);
    workspace.model().edit("third");
    workspace.open_lesson("alignment");
    settle();
    EXPECT_EQ(workspace.model().error(), "");
    EXPECT_EQ(
        workspace.model().setup().files,
        (Files{{"k-earlier.cu", "first"}, {"k.cu", "second"}, {"alignment-edited.cu", "third"}}));
}

TEST_F(Workspace, AHeaderCanBeAddedAndEdited) {
    gui::Model& model = load({"vecadd", "mini", "gto"});
    model.edit("#include \"n.h\"\nint main() { printf(\"%d\", N); }");
    ASSERT_TRUE(model.add_source("n.h"));
    model.edit("#define N 7");
    model.run_source();
    settle();
    EXPECT_EQ(model.explored().printed, "7") << model.error();
    EXPECT_EQ(model.source().name, "n.h");
}

TEST_F(Workspace, WhatIsSavedComesBackWhole) {
    protocol::Load setup = kSmall;
    setup.files["data.bin"] = std::string("\0\x80\xff\xc3", 4);
    load(setup).edit("// 한글\n" + kSmall.files.at("k.cu"));
    workspace.add_run("rr");
    workspace.model().seek(77);
    workspace.show("memory/dram");
    settle();

    Workbench other;
    other.workspace.restore(workspace.save());
    other.settle();
    EXPECT_EQ(other.workspace.model().setup().files, workspace.model().setup().files);
    EXPECT_EQ(other.workspace.model().view().cycle, 77U);
    EXPECT_EQ(other.workspace.runs()[0].model.setup().scheduler, "gto");
    EXPECT_EQ(other.workspace.view(), "memory/dram");
}

TEST_F(Workspace, FormatOneOpensAndDamageChangesNothing) {
    const std::string stored = read_host_file(tests_folder() + "/data/experiment-1.json");
    workspace.restore(stored);
    settle();
    EXPECT_EQ(workspace.model().explored().printed, "é 2.5 4") << workspace.model().error();
    EXPECT_EQ(workspace.model().loaded()->machine.sm.count, 3U);
    const std::string before = workspace.save();
    for (const auto& [old, damaged] :
         std::map<std::string, std::string>{{"\"format\": 1", "\"format\": 2"},
                                            {"\"focus\": 1", "\"focus\": 2"},
                                            {"\"cycle\": 40", "\"cycle\": -1"},
                                            {"\"gpu\"", "\"cpu\""},
                                            {"{", ""}}) {
        const std::string text = std::string(stored).replace(stored.find(old), old.size(), damaged);
        EXPECT_NE(error_of([&] { workspace.restore(text); }), "") << damaged;
        EXPECT_EQ(workspace.save(), before);
    }
}

TEST_F(Workspace, AnExportedGpuIsTheSameGpu) {
    protocol::Load setup = kSmall;
    setup.settings = {{"sm.count", "3"}, {"dram.policy", "fifo"}, {"l1.sectored", "false"}};
    setup.files["own.toml"] = "extends = 'gtx480'\nl1.ways = 2";
    for (const char* gpu : {"v100", "own.toml"}) {
        setup.gpu = gpu;
        const GpuConfig wanted = prepare_gpu(
            gpu, {"sm.count=3", "dram.policy=fifo", "l1.sectored=false"}, reader_of(setup.files));
        const GpuConfig exported = parse_preset(gpu_file(load(setup)), "out.toml", {});
        EXPECT_TRUE(std::ranges::equal(list_settings(exported), list_settings(wanted), {},
                                       &SettingInfo::value, &SettingInfo::value));
    }
}

TEST(BankPhases, ARowIsSensedReadRestoredAndClosed) {
    using Kind = gui::BankPhase::Kind;
    const DramTiming timing = {.cl = 5, .rcd = 10, .rp = 10, .ras = 24, .ccd_s = 2};
    const auto kind = [&](std::uint32_t row, DramClock read, DramClock precharge, DramClock now) {
        return gui::phase_of({row, {}, {read, kNever, 100, precharge, kNever}}, now, timing).kind;
    };
    EXPECT_EQ((std::vector{kind(3, kNever, kNever, 109), kind(3, 110, kNever, 116),
                           kind(3, 110, kNever, 117), kind(3, 110, kNever, 124),
                           kind(kClosedRow, 110, 130, 139), kind(kClosedRow, 110, 130, 140)}),
              (std::vector{Kind::Sensing, Kind::Reading, Kind::Restoring, Kind::Open,
                           Kind::Precharging, Kind::Closed}));
}

TEST(Highlighting, CommentsAndStringsHideWhatIsInThem) {
    using Kind = gui::Highlight::Kind;
    bool in_comment = false;
    std::vector<Kind> kinds;
    for (const char* line : {R"(int"//\""/*if)", "if*/threadIdx"}) {
        std::ranges::transform(gui::highlight(line, in_comment), std::back_inserter(kinds),
                               &gui::Highlight::kind);
    }
    EXPECT_EQ(kinds, (std::vector{Kind::Keyword, Kind::Literal, Kind::Comment, Kind::Comment,
                                  Kind::Cuda}));
}

}  // namespace
}  // namespace warpscope::test
