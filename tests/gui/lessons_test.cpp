// Each sentence of a lesson is tied to a claim, and each claim holds of the lesson's runs.
#include <fmt/core.h>

#include <regex>
#include <set>

#include "course/course.h"
#include "course/lesson_file.h"
#include "harness/files.h"
#include "harness/testing.h"
#include "headless/lesson_check.h"
#include "model/lesson_text.h"
#include "support/os/host.h"
#include "support/text.h"

namespace warpscope::test {
namespace {

/// Marks a definition, a piece of advice or an instruction, which says nothing of these runs.
constexpr std::string_view kGeneral = "general";

/// A sentence ends in its marks, unless it is a question with no premise. So does the right answer.
void expect_sentences_to_be_tied(const Lesson& lesson) {
    const std::string all = fmt::format("{} {} {} {}. ", lesson.text, lesson.question,
                                        lesson.explanation, lesson.choices.at(lesson.answer));
    std::smatch bare;
    EXPECT_FALSE(std::regex_search(all, bare, std::regex(R"(.{0,40}[^\]][.!]\s)")))
        << "no claim for: " << bare.str();
    std::set<std::string> cited;
    const std::regex mark(R"(\[\^([^\]]*)\])");
    for (std::sregex_iterator each(all.begin(), all.end(), mark), end; each != end; ++each) {
        cited.insert(each->str(1));
    }
    cited.erase(std::string(kGeneral));
    std::set<std::string> made;
    for (const auto& claim : lesson.claims) {
        made.insert(claim.first);
    }
    EXPECT_EQ(cited, made);
    EXPECT_FALSE(contains(lesson.choices[lesson.answer], std::string(kGeneral)));
}

std::vector<Lesson> built_in_lessons() {
    std::vector<Lesson> lessons = built_in_course().lessons;
    std::erase_if(lessons, std::mem_fn(&Lesson::is_exercise));
    return lessons;
}

class Lessons : public ::testing::TestWithParam<Lesson> {};

TEST_P(Lessons, EachSentenceIsTiedToAClaimThatHolds) {
    const Lesson& lesson = GetParam();
    expect_sentences_to_be_tied(lesson);
    EXPECT_EQ(check_lesson(lesson, {}), std::vector<std::string>());
    EXPECT_FALSE(lesson.figures.empty());
}

INSTANTIATE_TEST_SUITE_P(All, Lessons, ::testing::ValuesIn(built_in_lessons()),
                         [](const auto& each) { return each.param.name; });

TEST(LessonFiles, OneOfTheFirstReleaseKeepsItsWordsFiguresAndClaims) {
    const std::string path = "lessons/banks/lesson.toml";
    const Lesson lesson = read_lesson(
        "banks", path, reader_of({{path, read_host_file(tests_folder() + "/data/lesson-1.toml")}}));
    EXPECT_EQ(gui::as_read(lesson.explanation), lesson.explanation);
    EXPECT_EQ(lesson.figures, (std::vector<std::string>{"Bank conflicts", "Cycles"}));
    EXPECT_EQ(lesson.claims.at("2"), "{1/0 Cycles} >= 0.000000; {1/0 Cycles} <= 0.800000");
    EXPECT_EQ(lesson.runs.at(1).input, "lessons/banks/padded.toml");
    EXPECT_EQ(check_lesson(lesson, {}), std::vector<std::string>());
}

TEST(LessonFiles, CodeInTheTextIsLeftAlone) {
    EXPECT_EQ(gui::as_read("a[i] = {1, 2}; {x y}[^one][^two]. {0 Cycles} [^"),
              "a[i] = {1, 2}; {x y}. … [^");
    EXPECT_EQ(gui::as_read("`{0 a}`[^one] ``x`[^y]`` ```\n{1 b}\n``` {0 c}"),
              "`{0 a}` ``x`[^y]`` ```\n{1 b}\n``` …");
}

}  // namespace
}  // namespace warpscope::test
