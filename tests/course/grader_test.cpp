// What a submission is told, and what it cannot get away with.
#include "course/grader.h"

#include <nlohmann/json.hpp>

#include "course/course.h"
#include "course/exercise_check.h"
#include "course/wrong_element.h"
#include "harness/courses.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

Json graded(const std::string& source) {
    Exercise exercise("twice/exercise.md", course_reader(small_course()));
    return grade_json("", Grader(exercise, {"twice/mine.cu", source}).finish());
}

std::string first_failure(const std::string& source) {
    const Json grade = graded(source);
    for (const Json& test : grade["tests"]) {
        if (test["passed"] == false) {
            return test["cause"].get<std::string>() + ": " + test["message"].get<std::string>();
        }
    }
    return "";
}

TEST(Grader, AGoodKernelEarnsEveryPoint) {
    const Json grade = graded(kGoodTwice);
    EXPECT_EQ(grade["passed"], true);
    EXPECT_EQ(grade["score"], 6);
    EXPECT_EQ(grade["tests"][3]["value"], 4);  // 32 floats are four sectors.
}

TEST(Grader, ASlowKernelIsRightAndHearsWhatStandsInItsWay) {
    const Json grade = graded(kSlowTwice);
    EXPECT_EQ(grade["passed"], false);
    EXPECT_EQ(grade["right"], true);
    EXPECT_EQ(grade["score"], 3);
    EXPECT_EQ(grade["tests"][3]["message"], "Sectors per load: 8. The budget is at most 4.");
    EXPECT_EQ(grade["tests"][3]["hint"], "Neighbours.");
}

TEST(Grader, AKernelWithTooMuchToDoIsToldThatNoFindingWillSaveIt) {
    Files files = small_course();
    std::string& text = files["twice/exercise.md"];
    text.insert(text.find("[[budget]]"), "[[budget]]\nname = 'Fast'\nmost = 1500\n");
    Exercise exercise("twice/exercise.md", course_reader(files));
    const std::string counting =
        "float x = 0; for (int k = 0; k < 2 * i && i < n; k++) x += 1 + 0 * in[i];"
        "if (i < n) out[i] = x;";
    const Grade grade = Grader(exercise, {"a.cu", twice_with(counting)}).finish();
    EXPECT_EQ(grade.items.at(3).findings.size(), 1U);
    EXPECT_TRUE(contains(grade.items.at(3).remark, "The budget 'Fast' needs"));
    EXPECT_TRUE(Grader(exercise, {"a.cu", kGoodTwice}).finish().has_passed());
}

TEST(Grader, EachKindOfFailureIsNamed) {
    for (const auto& [body, said] : std::vector<std::pair<std::string, std::string>>{
             {"if (i < n) out[i] = i == 5 ? 1.5f : 2 * in[i];",
              "wrong: out[5] is 1.5, and should be 10. In all, 1 of 8 elements is wrong."},
             {R"(printf("PASS\n");)", "wrong: out[0] is -1"},
             {"out[i] = 2 * in[i];", "fault: twice/mine.cu:3"},
             {"out[0] = i;", "check: twice/mine.cu:3"},
             {"for (;;) atomicAdd(out, 1.0f);", "100,000 warp instructions, the exercise's limit"},
             {"out[i] = ;", "compile: twice/mine.cu:3"}}) {
        EXPECT_TRUE(contains(first_failure(twice_with(body)), said)) << body;
    }
    EXPECT_TRUE(contains(first_failure("__global__ void thrice() {}"), "unknown kernel 'twice'"));
}

TEST(Grader, AFigureThatARunHasNoCauseForIsZeroOrNone) {
    for (const auto& [figure, passes] : {std::pair("Local accesses", true),
                                         {"Constant addresses", false},
                                         {"/launches/7/cycles", false}}) {
        Files files = small_course();
        files["twice/exercise.md"] =
            replaced(files["twice/exercise.md"], "Sectors per load", figure);
        Exercise exercise("twice/exercise.md", course_reader(files));
        EXPECT_EQ(Grader(exercise, {"a.cu", kGoodTwice}).finish().has_passed(), passes) << figure;
    }
}

TEST(Grader, WrongCodeEarnsNoBudget) {
    const Json grade = graded(twice_with("if (i < n) out[i] = n == 40 ? 0 : 2 * in[i];"));
    EXPECT_EQ(grade["score"], 2);
    EXPECT_EQ(grade["tests"][3]["cause"], "unmeasured");
    EXPECT_TRUE(grade["cycles"].is_null());
}

TEST(Grader, AKernelThatDoesNothingWhenItIsTimedFails) {
    EXPECT_TRUE(
        contains(first_failure(twice_with("if (i < n && clock() < 100) out[i] = 2 * in[i];")),
                 "In the timed run"));
}

TEST(Grader, ASubmissionIncludesTheExercisesHeadersAndNothingElse) {
    EXPECT_EQ(
        first_failure("#include \"given.h\"\n" + twice_with("if (i < n) out[i] = FACTOR * in[i];")),
        "");
    for (const char* name :
         {"\"secret.cu\"", "\"../twice/secret.cu\"", "<twice/secret.cu>", "\"all.toml\"",
          "\"exercise.md\"", "<../lessons/exercises/vector_add/solution.cu>",
          "\"../lessons/exercises/vector_add/solution.cu\""}) {
        EXPECT_TRUE(
            contains(first_failure(std::string("#include ") + name), "no header of the exercise"))
            << name;
    }
}

TEST(Grader, TolerancesAreForFloatsAloneAndNanEqualsOnlyNan) {
    const auto is_right = [](Type type, Number wanted, Number got) {
        Exercise::Output expected = {"x", type, std::vector<std::byte>(size_of(type))};
        std::vector<std::byte> bytes = expected.bytes;
        encode(wanted, type, expected.bytes.data());
        encode(got, type, bytes.data());
        return !wrong_element(expected, bytes, 0.01, 0.5);
    };
    for (const Type type : {Type::F16, Type::Bf16, Type::F32, Type::F64}) {
        EXPECT_TRUE(is_right(type, -100.0, -101.5));
        EXPECT_FALSE(is_right(type, -100.0, -102.0));
        EXPECT_FALSE(is_right(type, 1.0, double{NAN}));
        EXPECT_FALSE(is_right(type, double{INFINITY}, 1.0));
        EXPECT_TRUE(is_right(type, double{NAN}, double{NAN}));
    }
    EXPECT_FALSE(is_right(Type::S32, std::int64_t{-1000}, std::int64_t{-1001}));
    EXPECT_FALSE(is_right(Type::U64, ~std::uint64_t{0}, ~std::uint64_t{1}));
}

TEST(ExerciseCheck, ItFindsAStarterThatPassesAndASolutionThatDoesNot) {
    const auto faults = [](const std::string& name, const std::string& source) {
        Files files = small_course();
        files[name] = source;
        Exercise exercise("twice/exercise.md", course_reader(files));
        return check_exercise(exercise);
    };
    EXPECT_TRUE(faults("twice/twice.cu", kSlowTwice).empty());
    EXPECT_EQ(faults("twice/twice.cu", kGoodTwice).at(0), "the starter passes as it is");
    EXPECT_TRUE(
        contains(faults("twice/secret.cu", kSlowTwice).at(0), "the solution fails 'Coalesced'"));
}

}  // namespace
}  // namespace warpscope::test
