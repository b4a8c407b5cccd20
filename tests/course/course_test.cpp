// Reading a course, checking its lessons, and publishing it.
#include "course/course.h"

#include "course/grader.h"
#include "course/publish.h"
#include "harness/courses.h"
#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "headless/lesson_check.h"

namespace warpscope::test {
namespace {

Files placed(const Files& files) {
    Files all;
    for (const auto& [name, bytes] : files) {
        all[std::string(kCourseFolder) + name] = bytes;
    }
    return all;
}

Lesson only_lesson(const std::string& text) {
    return read_course({{"a.md", text}}, "").lessons.at(0);
}

TEST(CourseFiles, TheBoxesAreTheChoicesAndTheParagraphBeforeThemIsTheQuestion) {
    const std::string text =
        "# 제목\n\nOne.\n\n```\n- [x] code\n```\nWhich\nis it?\n\n- [ ] a\n* [X] b\n  and "
        "c\n\nSo.\n";
    std::string windows = "\xef\xbb\xbf";
    for (const char letter : text) {
        windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    }
    for (const std::string& saved : {text, windows}) {
        const Lesson lesson = only_lesson(saved);
        EXPECT_EQ(lesson.title, "제목");
        EXPECT_EQ(lesson.text, "One.\n\n```\n- [x] code\n```");
        EXPECT_EQ(lesson.question, "Which\nis it?");
        EXPECT_EQ(lesson.choices, (std::vector<std::string>{"a", "b and c"}));
        EXPECT_EQ(lesson.answer, 1U);
        EXPECT_EQ(lesson.explanation, "So.");
    }
}

TEST(CourseFiles, AMistakeIsNamedWithItsLine) {
    for (const auto& [text, said] : std::vector<std::pair<std::string, std::string>>{
             {"---\ntitle: A\n---", "a.md:1: error: the settings are TOML"},
             {"\n+++\nview = 'sm'\n# A", "a.md:2: error: this +++ has no second one"},
             {"+++\n\nveiw = 'sm'\n+++\n# A", "a.md:3:1: error: unknown key 'veiw'"},
             {"Text\n", "a.md:1: error: the text must start with its title"},
             {"# A\nWhy?\n- [ ] a\n- [ ] b", "a.md:3: error: exactly one"},
             {"# A\n\n![x](x.png)", "a.md:3: error: the window cannot show pictures"}}) {
        EXPECT_TRUE(contains(error_of([&text = text] { only_lesson(text); }), said));
    }
}

TEST(CourseFiles, TheBuiltInNamesAreDistinct) {
    const std::vector<Lesson> all = built_in_course().lessons;
    for (const Lesson& lesson : all) {
        EXPECT_EQ(std::ranges::count(all, lesson.name, &Lesson::name), 1) << lesson.name;
    }
}

TEST(LessonCheck, ItFindsAFalseClaimAnUnknownMarkAndAFigureThatCannotBeShown) {
    const auto faults = [](const std::string& claim, const std::string& text) {
        Files files = small_course();
        files["twice/twice.cu"] = kGoodTwice;
        files["words.md"] = "+++\nclaims.c = '" + claim +
                            "'\n[[run]]\nlabel = 'A'\ninput = 'twice/all.toml'\n+++\n# Words\n" +
                            text;
        return check_lesson(read_course(placed(files), std::string(kCourseFolder)).lessons[0],
                            files);
    };
    const std::string holds = "{0 Sectors per load} == 4";
    EXPECT_TRUE(faults(holds, "It takes {0 Cycles}[^c]. `[^x] {7 y}`").empty());
    EXPECT_TRUE(contains(faults("{0 Sectors per load} == 5", "").at(0), "4.000000 == 5 is false"));
    EXPECT_TRUE(contains(faults("{1 Cycles} > 0", "").at(0), "only 1 run"));
    EXPECT_TRUE(contains(faults("1 == 1", "").at(0), "asks nothing"));
    EXPECT_TRUE(contains(faults(holds, "So[^d].").at(0), "cites 'd'"));
    EXPECT_TRUE(contains(faults(holds, "{0 Cylces}").at(0), "cannot show the figure 'Cylces'"));
}

TEST(Publishing, SolutionsHiddenTestsAndStrayFilesAreLeftOutAndTheRestStillGrades) {
    const Files published = publish(placed(small_course()));
    for (const auto& [name, bytes] : published) {
        for (const char* secret : {"The answer", "secret", "nseen", "2 * i"}) {
            EXPECT_FALSE(contains(name + bytes, secret)) << name;
        }
    }
    const Course course = read_course(published, std::string(kCourseFolder));
    EXPECT_EQ(course.title, "Small");
    Exercise exercise(course.lessons.at(1).path, course_reader(published));
    EXPECT_TRUE(
        Grader(exercise, {"a.cu", "#include \"given.h\"\n" + kGoodTwice}).finish().has_passed());
    const Grade wrong =
        Grader(exercise, {"a.cu", twice_with("if (i < n) out[i] = i < 9 ? 2 * i : 0;")}).finish();
    EXPECT_TRUE(contains(wrong.items.at(1).message, "out[9] is 0, and should be 18."));
}

TEST(LessonCheck, ItFindsALinkToNothing) {
    Files files = small_course();
    files["words.md"] =
        "# A\n[a](twice/exercise.md) [b](banks) [c](https://example.edu) `[d](e)` [f](g)";
    const Course course = read_course(files, "");
    const std::vector<std::string> faults = check_links(course.lessons[0], course);
    ASSERT_EQ(faults.size(), 1U);
    EXPECT_TRUE(contains(faults[0], "'g'"));
}

TEST(CourseFiles, AnExerciseThatLiesTooDeepIsNotPassedOver) {
    Files files = small_course();
    files["week/one/exercise.md"] = "";
    EXPECT_TRUE(contains(error_of([&] { read_course(files, ""); }), "must lie directly"));
}

TEST(Publishing, ALessonThatRunsASolutionOrAHiddenTestIsRefused) {
    for (const std::string name : {"secret.cu", "unseen.toml"}) {
        Files files = small_course();
        files["words.md"] = "+++\n[[run]]\nlabel = 'A'\ninput = 'twice/" + name + "'\n+++\n# Words";
        EXPECT_TRUE(contains(error_of([&] { publish(placed(files)); }), "must be left out"));
    }
}

}  // namespace
}  // namespace warpscope::test
