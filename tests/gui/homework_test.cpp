// A student's way through an exercise, with no window.
#include <nlohmann/json.hpp>

#include "harness/courses.h"
#include "harness/testing.h"
#include "headless/workbench.h"

namespace warpscope::test {
namespace {

struct Student : Workbench {
    explicit Student(const std::string& kept = "") {
        workspace.restore_homework(kept);
        workspace.open_course(small_course());
        workspace.open_lesson("Twice");
        load(gui::Model::default_setup());
    }
    void run(const std::string& source) {
        workspace.model().edit(source);
        workspace.model().run_source();
        settle();
    }
    void open(const std::string& name) {
        workspace.open_lesson(name);
        settle();
    }
    std::string source() const { return workspace.model().source().text; }
    const gui::Homework::Work& work() const { return *workspace.work_on(*workspace.exercise()); }
};

TEST(Homework, EachRunIsGradedAndTheBestRightOneIsKept) {
    Student student;
    EXPECT_EQ(student.source(), twice_with(""));
    EXPECT_FALSE(student.workspace.homework().grade.is_right());
    EXPECT_TRUE(student.workspace.homework().take_changes().empty());
    student.run(kSlowTwice);
    EXPECT_FALSE(student.work().has_passed);
    student.run(kGoodTwice);
    const Cycle best = student.workspace.model().kernel_cycles();
    student.run(kSlowTwice);
    student.run(twice_with("return;"));
    EXPECT_EQ(student.work().best_cycles, best);
    EXPECT_EQ(student.work().best_source, kGoodTwice);
    EXPECT_TRUE(student.workspace.has_done(*student.workspace.exercise()));
    const std::vector<std::string> results = student.workspace.take_results();
    ASSERT_EQ(results.size(), 5U);
    EXPECT_EQ(nlohmann::json::parse(results[2])["passed"], true);
    EXPECT_EQ(nlohmann::json::parse(results[2])["source"], kGoodTwice);
}

TEST(Homework, AnEditThatWasNeverRunOutlastsAnotherLessonAndAnotherVisit) {
    Student student;
    student.workspace.model().edit("__global__ void unrelated() {}");
    student.open("banks");
    EXPECT_TRUE(student.workspace.model().setup().files.empty());
    student.open("twice");
    EXPECT_EQ(student.source(), "__global__ void unrelated() {}");
    EXPECT_EQ(Student(student.workspace.homework().take_changes().at("Small/twice")).source(),
              "__global__ void unrelated() {}");
}

TEST(Homework, GoingBackOrEditingAnOlderRunLosesNoSource) {
    Student student;
    student.run(kSlowTwice);
    student.run(kGoodTwice);
    const auto slow = [&] {
        return student.workspace.run_history().of(student.workspace.model()).at(1);
    };
    student.workspace.compare_with(*slow());
    student.workspace.set_focus(1);
    student.settle();
    EXPECT_EQ(student.work().source, kGoodTwice);
    student.run(kSlowTwice + " ");
    student.workspace.set_focus(0);
    student.settle();
    student.workspace.remove_run(1);
    student.workspace.model().edit("// Typed.");
    student.settle();
    student.workspace.go_back_to(*slow());
    student.settle();
    const Student later(student.workspace.homework().take_changes().at("Small/twice"));
    EXPECT_EQ(later.source(), kSlowTwice);
    EXPECT_EQ(later.work().earlier,
              (std::vector<std::string>{"// Typed.", kSlowTwice + " ", kGoodTwice}));
}

TEST(Homework, AnEditToATestIsKeptAndChangesNoGrade) {
    Student student;
    student.run(kGoodTwice);
    student.workspace.model().show_source("all.toml");
    student.run("Broken");
    Student later(student.workspace.homework().take_changes().at("Small/twice"));
    EXPECT_TRUE(contains(later.workspace.model().error(), "all.toml:1"));
    EXPECT_TRUE(later.workspace.homework().grade.has_passed());
    later.workspace.restart_exercise();
    later.settle();
    EXPECT_EQ(later.workspace.model().error(), "");
}

TEST(Homework, WorkOfFormat1Opens) {
    const Student student(
        R"({"format":1,"key":"Small/twice","source":"// \u00c3\u00a9","passed":true,)"
        R"("best_cycles":7,"best_source":"// b"})");
    EXPECT_EQ(student.source(), "// é");
    EXPECT_EQ(student.work().best_cycles, 7U);
}

TEST(Homework, ALinkIsGradedAndLeavesTheReadersOwnWorkAlone) {
    Student friendly;
    friendly.run(kGoodTwice);
    Student student;
    student.run(kSlowTwice);
    student.workspace.restore(friendly.workspace.save());
    student.settle();
    EXPECT_TRUE(student.workspace.homework().grade.has_passed());
    student.run(kGoodTwice + "// Edited.");
    student.open("twice");
    EXPECT_EQ(student.source(), kSlowTwice);
    EXPECT_FALSE(student.work().has_passed);
}

TEST(Homework, ChoosingAnotherKernelLeavesTheExercise) {
    Student student;
    student.run(kGoodTwice);
    student.workspace.model().choose_input("vecadd");
    student.settle();
    EXPECT_EQ(student.workspace.lesson(), nullptr);
    EXPECT_EQ(student.workspace.model().setup().input, "vecadd");
    student.open("twice");
    EXPECT_EQ(student.source(), kGoodTwice);
}

TEST(Homework, ACourseThatCannotBeReadSaysWhyAndLeavesTheOpenOne) {
    Student student;
    student.workspace.open_course({{"a.md", "No title"}});
    student.settle();
    EXPECT_TRUE(student.workspace.course_problem().starts_with("a.md:1: error:"));
    student.run(kGoodTwice);
    EXPECT_TRUE(student.workspace.homework().grade.has_passed());
}

}  // namespace
}  // namespace warpscope::test
