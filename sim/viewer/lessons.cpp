#include "viewer/lessons.h"

#include <fmt/core.h>

#include <algorithm>

#include "config/settings.h"
#include "config/toml_file.h"
#include "support/presets/embedded.h"
#include "support/text.h"

namespace warpscope {
namespace {

/// Line ends within a paragraph are only those of the file.
std::string reflow(std::string_view text) {
    std::string result;
    for (const std::string_view line : split(trim(text), '\n')) {
        const bool joins = !result.empty() && !result.ends_with('\n');
        result += line.empty() ? "\n\n" : (joins ? " " : "") + std::string(line);
    }
    return result;
}

class LessonFile {
public:
    LessonFile(std::string_view text, const std::string& path) : file_(text, path) {}

    Lesson read(const std::string& name) const {
        const toml::table& root = file_.root();
        file_.refuse_other_keys(
            root, {"title", "text", "question", "choices", "answer", "explanation", "view", "event",
                   "gpu", "keep_branches", "conceal_view", "run", "figures", "claims", "claim"});
        Lesson lesson = {name,
                         text(root, "title"),
                         text(root, "text"),
                         text(root, "question"),
                         {},
                         root["answer"].value_or(0U),
                         text(root, "explanation"),
                         text(root, "view"),
                         root["event"].value_or(""),
                         root["keep_branches"].value_or(false),
                         root["conceal_view"].value_or(false)};
        for (const toml::node& choice : list("choices")) {
            lesson.choices.push_back(file_.string(choice, "a choice"));
        }
        for (const toml::node& node : list("run")) {
            lesson.runs.push_back(read_run(file_.table(node, "a run")));
        }
        if (root.contains("claim")) {
            for (const toml::node& node : list("claim")) {
                add_ratio_claim(file_.table(node, "a claim"), lesson);
            }
        }
        if (root.contains("figures")) {
            for (const toml::node& figure : list("figures")) {
                lesson.figures.push_back(file_.string(figure, "a figure"));
            }
        }
        if (const toml::node* claims = root.get("claims")) {
            for (const auto& [key, claim] : file_.table(*claims, "claims")) {
                lesson.claims[std::string(key.str())] = reflow(file_.string(claim, "a claim"));
            }
        }
        return lesson;
    }

private:
    /// A [[claim]] bounds one run's figure as a multiple of another's, and shows that figure.
    void add_ratio_claim(const toml::table& claim, Lesson& lesson) const {
        file_.refuse_other_keys(claim, {"figure", "run", "against", "least", "most"});
        const std::string figure = text(claim, "figure");
        const std::string multiple = fmt::format("{{{}/{} {}}}", claim["run"].value_or(1U),
                                                 claim["against"].value_or(0U), figure);
        const std::string name = std::to_string(lesson.claims.size() + 1);
        std::string& all = lesson.claims[name];
        all = fmt::format("{} >= {:f}", multiple, claim["least"].value_or(0.0));
        if (claim.contains("most")) {
            all += fmt::format("; {} <= {:f}", multiple, claim["most"].value_or(0.0));
        }
        if (std::ranges::count(lesson.figures, figure) == 0) {
            lesson.figures.push_back(figure);
        }
    }

    Lesson::Run read_run(const toml::table& table) const {
        file_.refuse_other_keys(table, {"label", "input", "scheduler", "set"});
        const std::string input = text(table, "input");
        Lesson::Run run = {text(table, "label"),
                           names_a_file(input) ? path_beside(file_.file(), input) : input,
                           text(file_.root(), "gpu"), table["scheduler"].value_or("gto")};
        if (const toml::node* set = table.get("set")) {
            for (const toml::node& item : file_.array(*set, "set")) {
                const Assignment assignment = parse_assignment(file_.string(item, "a setting"));
                run.settings[assignment.key] = assignment.value;
            }
        }
        return run;
    }

    std::string text(const toml::table& table, std::string_view key) const {
        return reflow(file_.string(file_.required(table, key, "a lesson"), key));
    }
    const toml::array& list(std::string_view key) const {
        return file_.array(file_.required(file_.root(), key, "a lesson"), key);
    }

    TomlFile file_;
};

}  // namespace

Lesson read_lesson(const std::string& name, std::string_view text, const std::string& path) {
    return LessonFile(text, path).read(name);
}

std::vector<Lesson> list_lessons() {
    std::vector<Lesson> lessons;
    const std::string folder(kLessonFolder);
    for (const std::string_view name :
         split(trim(find_embedded(folder + "order.txt")->text), '\n')) {
        const std::string path = folder + std::string(name) + "/lesson.toml";
        const EmbeddedFile* file = find_embedded(path);
        if (file == nullptr) {
            throw InputError({path}, "order.txt names a lesson that is not there");
        }
        lessons.push_back(read_lesson(std::string(name), file->text, path));
    }
    return lessons;
}

}  // namespace warpscope
