// Each sentence of a lesson is tied to a claim, and each claim holds of the lesson's runs.
#include "viewer/lessons.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "harness/files.h"
#include "harness/testing.h"
#include "harness/workbench.h"
#include "model/layouts.h"
#include "model/lesson_text.h"
#include "support/expression.h"
#include "support/os/host.h"
#include "support/text.h"

namespace warpscope::test {
namespace {

/// Marks a definition, a piece of advice or an instruction, which says nothing of these runs.
constexpr std::string_view kGeneral = "general";

/// What the panels show at the cursor.
std::optional<double> seen_in(const protocol::View& view, std::string_view label) {
    double sectors = 0;
    double misses = 0;
    for (const AccessReport::Request& request : view.access.requests) {
        sectors += std::popcount(unsigned{request.sectors});
        misses += std::ranges::any_of(request.legs, [](const AccessReport::Leg& leg) {
            return leg.hop >= Hop::MissQueue && leg.hop <= Hop::Merged;
        });
    }
    double ready = 0;
    for (const PipelineReport::Scheduler& scheduler : view.pipeline.schedulers) {
        ready += std::popcount(scheduler.ready);
    }
    const auto warp = std::ranges::find(view.warps, view.look.slot, &WarpReport::slot);
    for (const FragmentReport& fragment : view.product.fragments) {
        if (label == "cursor " + fragment.name) {
            return fragment.elements.size();
        }
    }
    const std::map<std::string_view, double> all = {
        {"cursor sectors", sectors},
        {"cursor lines", view.access.requests.size()},
        {"cursor misses", misses},
        {"cursor wavefronts", view.access.wavefronts},
        {"cursor ready", ready},
        {"cursor stack", warp == view.warps.end() ? 0 : warp->stack.size()}};
    return all.contains(label) ? std::optional(all.at(label)) : std::nullopt;
}

double recorded_cycles(const study::Recorded& study, const protocol::Load& setup) {
    const auto column = std::ranges::find(study.schedulers, setup.scheduler);
    for (const study::Recorded::Row& row : study.rows) {
        if (row.gpu == setup.gpu && row.input == setup.input) {
            return row.cycles.at(static_cast<std::size_t>(column - study.schedulers.begin()));
        }
    }
    throw std::runtime_error("the study has no such cell");
}

/// docs/lessons.md lists the labels.
double number_of(const gui::Model& model, const std::string& label) {
    const protocol::Load& setup = model.setup();
    if (const std::optional<SummaryRow> row = gui::figure_of(model, label)) {
        return row->number;
    }
    if (const std::optional<double> seen = seen_in(model.view(), label)) {
        return *seen;
    }
    if (label.starts_with('/')) {
        return nlohmann::json::parse(model.explored().result)
            .at(nlohmann::json::json_pointer(label));
    }
    if (label.starts_with("has ")) {
        return std::ranges::any_of(model.sources(), [&](const SourceFile& file) {
            return file.text.find(label.substr(4)) != std::string::npos;
        });
    }
    if (label.starts_with("issues ")) {
        double count = 0;
        for (std::size_t pc = 0; const Listing::Row& row : model.listing().instructions) {
            const Heat& heat = model.analysis().instructions.at(pc++);
            count +=
                contains(row.text, label.substr(7)) ? static_cast<double>(heat.instructions) : 0;
        }
        return count;
    }
    if (label.starts_with("scheduler=")) {
        return label == "scheduler=" + setup.scheduler;
    }
    if (label == "Study cell") {
        return recorded_cycles(model.catalogue().study, setup);
    }
    if (label == "Study programs") {
        return std::ranges::count(model.catalogue().study.rows, setup.gpu,
                                  &study::Recorded::Row::gpu);
    }
    const std::size_t is = label.find('=');
    const std::string key = label.substr(0, is);
    const std::vector<SettingInfo>& settings = model.preset().settings;
    const auto setting = std::ranges::find(settings, key, &SettingInfo::key);
    if (setting == settings.end()) {
        throw std::runtime_error("there is no figure named " + label);
    }
    const std::string value =
        setup.settings.contains(key) ? setup.settings.at(key) : setting->value;
    return is == label.npos ? std::stod(value) : value == label.substr(is + 1);
}

void expect_claims_to_hold(const Lesson& lesson, const std::vector<const gui::Model*>& runs) {
    for (const auto& [name, claim] : lesson.claims) {
        for (const std::string_view part : split(claim, ';')) {
            const std::string test =
                gui::replace_quantities(part, [&](const gui::Quantity& wanted) {
                    const double base =
                        wanted.against ? number_of(*runs.at(*wanted.against), wanted.label) : 1;
                    return fmt::format("{:f}",
                                       number_of(*runs.at(wanted.run), wanted.label) / base);
                });
            EXPECT_NE(test, part) << name << " asks nothing of the runs";
            EXPECT_EQ(Expression(test, {}, {name}).whole({}), 1)
                << name << ": " << part << " is " << test;
        }
    }
}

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

/// Takes the lesson as a reader would, and leaves each run at the cursor that it is shown with.
std::vector<const gui::Model*> take(Workbench& bench, const std::string& name) {
    bench.workspace.open_lesson(name);
    bench.load(gui::Model::default_setup());
    EXPECT_EQ(bench.workspace.runs().size(), 1U);
    bench.workspace.predict(0);
    bench.settle();
    bench.is_comparing = false;
    bench.details = protocol::kAccess | protocol::kPipeline | protocol::kFragments;
    for (std::size_t index = 0; index < bench.workspace.runs().size(); ++index) {
        bench.workspace.set_focus(index);
        bench.settle();
    }
    return bench.workspace.lesson_runs();
}

class Lessons : public ::testing::TestWithParam<Lesson> {};

TEST_P(Lessons, EachSentenceIsTiedToAClaimThatHolds) {
    const Lesson& lesson = GetParam();
    expect_sentences_to_be_tied(lesson);
    Workbench bench;
    const std::vector<const gui::Model*> runs = take(bench, lesson.name);
    ASSERT_EQ(runs.size(), lesson.runs.size());
    for (const gui::Model* model : runs) {
        ASSERT_EQ(model->error(), "");
        EXPECT_EQ(model->checked().state, protocol::Checked::State::Passed)
            << model->checked().message;
    }
    expect_claims_to_hold(lesson, runs);
    const std::string read =
        gui::as_read(lesson.text + lesson.question) + gui::as_read(lesson.explanation, runs);
    EXPECT_FALSE(contains(read, "…")) << read;
    EXPECT_FALSE(lesson.figures.empty());
    for (const std::string& figure : lesson.figures) {
        EXPECT_TRUE(gui::figure_of(*runs[0], figure)) << figure;
    }
    EXPECT_NE(gui::layout_for(lesson.view), nullptr);
    EXPECT_EQ(runs[0]->cursor() != 0, !lesson.event.empty());
}

INSTANTIATE_TEST_SUITE_P(All, Lessons, ::testing::ValuesIn(list_lessons()),
                         [](const auto& each) { return each.param.name; });

TEST(LessonFiles, OneOfTheFirstReleaseKeepsItsWordsFiguresAndClaims) {
    const Lesson lesson =
        read_lesson("banks", read_host_file(tests_folder() + "/data/lesson-1.toml"),
                    "lessons/banks/lesson.toml");
    EXPECT_EQ(gui::as_read(lesson.explanation), lesson.explanation);
    EXPECT_EQ(lesson.figures, (std::vector<std::string>{"Bank conflicts", "Cycles"}));
    EXPECT_EQ(lesson.claims.at("2"), "{1/0 Cycles} >= 0.000000; {1/0 Cycles} <= 0.800000");
    EXPECT_EQ(lesson.runs.at(1).input, "lessons/banks/padded.toml");
    Workbench bench;
    expect_claims_to_hold(lesson, take(bench, "banks"));
}

TEST(LessonFiles, CodeInTheTextIsLeftAlone) {
    EXPECT_EQ(gui::as_read("a[i] = {1, 2}; {x y}[^one][^two]. {0 Cycles} [^"),
              "a[i] = {1, 2}; {x y}. … [^");
}

}  // namespace
}  // namespace warpscope::test
