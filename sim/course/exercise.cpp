#include "course/exercise.h"

#include <fmt/core.h>

#include "course/lesson_file.h"
#include "course/markdown_file.h"
#include "session/assignments.h"
#include "support/advice.h"
#include "support/suggest.h"

namespace warpscope {
namespace {

constexpr std::size_t kMaxItems = 100;

}  // namespace

Exercise::Exercise(const std::string& path, FileReader read_file)
    : read_file_(std::move(read_file)),
      file_(MarkdownFile(read_file_(path), path).front_matter, path, read_file_) {
    const toml::table& root = file_.root();
    file_.check_format();
    file_.refuse_other_keys(root, {"gpu", "set", "solution", "plain", "headers", "tolerance",
                                   "absolute_tolerance", "limit", "test", "budget", "format"});
    solution = path_of("solution");
    plain = path_of("plain");
    for (const std::string& header : file_.strings(root, "headers")) {
        headers.push_back(normal_path(path_beside(path, header)));
    }
    tolerance = file_.real(root, "tolerance").value_or(tolerance);
    absolute_tolerance = file_.real(root, "absolute_tolerance").value_or(0);
    if (const toml::node* node = root.get("limit")) {
        limit = static_cast<Count>(file_.integer(*node, "limit", 1, std::int64_t{1} << 40));
    }
    for (const toml::table* table : file_.tables("test")) {
        add_test(*table);
    }
    if (std::ranges::all_of(tests, &Test::is_hidden)) {
        throw InputError({path, 1}, "an exercise needs at least one [[test]] that is not hidden");
    }
    for (const toml::table* table : file_.tables("budget")) {
        add_budget(*table);
    }
    // Every exercise has a time to beat.
    if (std::ranges::none_of(tests,
                             [](const Test& test) { return test.is_timed && !test.is_hidden; })) {
        std::find_if_not(tests.rbegin(), tests.rend(), std::mem_fn(&Test::is_hidden))->is_timed =
            true;
    }
    for (const auto& [key, secret] : {std::pair("solution", solution), {"plain", plain}}) {
        if (secret == starter || std::ranges::count(headers, secret) != 0) {
            file_.fail(*root.get(key), "students can read this file, so it cannot be a solution");
        }
    }
}

std::string Exercise::path_of(std::string_view key) const {
    const toml::node* node = file_.root().get(key);
    return node == nullptr ? "" : normal_path(path_beside(file_.file(), file_.string(*node, key)));
}

void Exercise::refuse_taken_name(const toml::table& table, const std::string& name) const {
    const std::vector<Grade::Item> items = blank_grade().items;
    if (std::ranges::count(items, name, &Grade::Item::name) != 0) {
        file_.fail(table, "another test or budget has the name " + quote(name));
    }
    if (items.size() == kMaxItems) {
        file_.fail(table, fmt::format("an exercise has at most {} tests and budgets", kMaxItems));
    }
}

void Exercise::add_test(const toml::table& table) {
    file_.refuse_other_keys(table,
                            {"name", "input", "expect", "points", "hidden", "scheduler", "set"});
    Test test = {read_run(file_, table, "name"), file_.real(table, "points").value_or(1),
                 file_.flag(table, "hidden"), false,
                 &file_.table(file_.required(table, "expect", "a test"), "expect")};
    refuse_taken_name(table, test.run.label);
    if (test.expect->empty()) {
        file_.fail(*test.expect, "expect must name a buffer, or the test could not fail");
    }
    for (const auto& [buffer, values] : *test.expect) {
        if (is_from_solution(values) && solution.empty()) {
            file_.fail(values, "this needs the key 'solution', which names that file");
        }
    }
    const toml::node& input = *table.get("input");
    if (!has_extension(test.run.input, ".toml")) {
        file_.fail(input, "a test's input is a workload file, which ends in .toml");
    }
    const WorkloadFile workload(file_.open(input, "input").bytes, test.run.input, read_file_);
    const toml::node& source = workload.required(workload.root(), "source", "a workload");
    const std::string own = normal_path(workload.open(source, "source").path);
    if (!is_cuda_source(own) || (!starter.empty() && own != starter)) {
        workload.fail(source, "every test of an exercise must name one .cu file, its starter");
    }
    starter = own;
    tests.push_back(std::move(test));
}

void Exercise::add_budget(const toml::table& table) {
    file_.refuse_other_keys(table,
                            {"name", "test", "figure", "label", "least", "most", "points", "hint"});
    const auto text = [&](std::string_view key, const std::string& otherwise) {
        return table.contains(key) ? file_.string(*table.get(key), key) : otherwise;
    };
    std::vector<std::string> names;
    std::string last_shown;
    for (const Test& test : tests) {
        names.push_back(test.run.label);
        last_shown = test.is_hidden ? last_shown : test.run.label;
    }
    const std::string test = text("test", last_shown);
    Budget budget = {file_.string(file_.required(table, "name", "a budget"), "name"),
                     static_cast<std::size_t>(std::ranges::find(names, test) - names.begin()),
                     text("figure", kCycles),
                     text("label", text("figure", kCycles)),
                     file_.real(table, "least"),
                     file_.real(table, "most"),
                     file_.real(table, "points").value_or(1),
                     text("hint", ""),
                     file_.where(table)};
    refuse_taken_name(table, budget.name);
    if (budget.test == tests.size()) {
        file_.fail(*table.get("test"), unknown_name("test", test, names));
    }
    if (!budget.least && !budget.most) {
        file_.fail(table, "a budget needs 'most' or 'least'");
    }
    tests[budget.test].is_timed = true;
    budgets.push_back(std::move(budget));
}

void Exercise::drop_hidden() {
    std::erase_if(budgets, [this](const Budget& budget) { return tests[budget.test].is_hidden; });
    for (Budget& budget : budgets) {
        budget.test -=
            std::ranges::count(std::span(tests).first(budget.test), true, &Test::is_hidden);
    }
    std::erase_if(tests, std::mem_fn(&Test::is_hidden));
    expected_.clear();
}

Grade Exercise::blank_grade() const {
    Grade grade;
    for (const Test& test : tests) {
        grade.items.push_back({test.run.label, false, test.is_hidden, test.points});
    }
    for (const Budget& budget : budgets) {
        grade.items.push_back({budget.name, true, tests[budget.test].is_hidden, budget.points});
    }
    return grade;
}

Experiment Exercise::prepare(std::size_t test, const NamedFile& source, RunOptions options) const {
    const auto read_header = [this](const std::string& path) {
        const auto header = std::ranges::find(headers, file_name(path), file_name);
        return header != headers.end()
                   ? read_file_(*header)
                   : throw InputError({path}, "it is no header of the exercise");
    };
    const Lesson::Run& run = tests[test].run;
    options.scheduler = run.scheduler;
    options.max_cycles = limit;
    return prepare_experiment({.input = run.input,
                               .gpu = run.gpu,
                               .set = assignments_of(run.settings),
                               .options = std::move(options),
                               .submission = Submission{source.path, source.bytes, read_header}},
                              read_file_);
}

Experiment Exercise::prepare_solution(std::size_t test) const {
    try {
        return prepare(test, open(solution), {.functional = true});
    } catch (const InputError& error) {
        throw InputError(
            error.where(),
            replaced(error.cause(), advice::kHeaderFolders,
                     "is not among 'headers', which is all that a solution may include"));
    }
}

Gpu Exercise::run_solution(std::size_t test, const Experiment& experiment) const {
    Gpu gpu = experiment.start();
    gpu.run();
    if (gpu.status() == RunStatus::Faulted) {
        throw InputError(gpu.fault().where,
                         fmt::format("the solution fails the test {}: {}",
                                     quote(tests[test].run.label), gpu.fault().cause));
    }
    return gpu;
}

const std::vector<Exercise::Output>& Exercise::expected(std::size_t test) {
    if (expected_.contains(test)) {
        return expected_[test];
    }
    const Lesson::Run& run = tests[test].run;
    CommandLog log(prepare_gpu(run.gpu, assignments_of(run.settings), read_file_));
    const Resources resources = add_buffers(WorkloadFile(run.input, read_file_), log);
    std::vector<Output> outputs;
    std::optional<std::pair<Experiment, Gpu>> solved;
    for (const auto& [name, values] : in_file_order(*tests[test].expect)) {
        std::vector<std::string> names;
        for (const WorkloadBuffer& buffer : resources.buffers) {
            names.push_back(buffer.allocation.name);
        }
        const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
        if (index == names.size()) {
            file_.fail(*values, unknown_name("buffer", name, names));
        }
        const WorkloadBuffer& buffer = resources.buffers[index];
        if (!is_from_solution(*values)) {
            outputs.push_back({name, buffer.type, read_values(file_, *values, buffer)});
            continue;
        }
        if (!solved) {
            const Experiment experiment = prepare_solution(test);
            solved.emplace(experiment, run_solution(test, experiment));
        }
        outputs.push_back({name, buffer.type, solved->second.read(solved->first.buffer(name))});
    }
    return expected_[test] = std::move(outputs);
}

}  // namespace warpscope
