#include "cli/grade_reports.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/output.h"
#include "cli/submission.h"
#include "support/text.h"

namespace warpscope::cli {
namespace {

constexpr std::size_t kShownLinkBytes = 24;

std::string name_of(const Json& grade) {
    const std::string file = grade["file"];
    return is_link(file)
               ? "link ..." + file.substr(file.size() - std::min(file.size(), kShownLinkBytes))
               : file;
}

/// With the finding and the hint, if it has them.
std::string account_of(const Json& test) {
    std::string text = test["message"];
    if (test.contains("finding")) {
        const Json& finding = test["finding"];
        text += fmt::format("\n{}:{}: {}", file_name(finding["file"].get<std::string>()),
                            finding["line"].get<unsigned>(), finding["message"].get<std::string>());
    }
    for (const char* key : {"remark", "hint"}) {
        text += test.contains(key) ? "\n" + test[key].get<std::string>() : "";
    }
    return text;
}

std::size_t failures_in(const Json& grade) {
    return std::ranges::count_if(grade["tests"], [](const Json& test) { return !test["passed"]; });
}

std::string first_failure(const Json& grade) {
    for (const Json& test : grade["tests"]) {
        if (!test["passed"]) {
            const std::string message = test["message"];
            return printable(test["name"].get<std::string>() + ": " +
                             message.substr(0, message.find('\n')));
        }
    }
    return "";
}

std::string tests_text(const Json& grade) {
    std::string text;
    for (const Json& test : grade["tests"]) {
        text += fmt::format("{}  {}\n", test["passed"] ? "pass" : "FAIL",
                            printable(test["name"].get<std::string>()));
        const std::string account = account_of(test);
        for (const std::string_view line : split(account, '\n')) {
            text += line.empty() ? "" : "      " + printable(line) + "\n";
        }
    }
    return text + "\n";
}

std::string xml_lines(const std::string& text) {
    std::string lines;
    for (const std::string_view line : split(text, '\n')) {
        lines += (lines.empty() ? "" : "&#10;") + escape_markup(line);
    }
    // The last two are the only characters beyond the controls that XML has no way to hold.
    for (const auto& [banned, own] : {std::pair<std::string_view, std::string_view>("\"", "&quot;"),
                                      {"\ufffe", "\ufffd"},
                                      {"\uffff", "\ufffd"}}) {
        lines = replaced(std::move(lines), banned, own);
    }
    return lines;
}

}  // namespace

std::string grades_text(const Json& grades) {
    const bool is_alone = grades.size() == 1;
    Table table = {{"Submission", "Result", "Score", "Cycles", is_alone ? "" : "First failure"}};
    std::size_t passed = 0;
    for (const Json& grade : grades) {
        passed += grade["passed"] ? 1 : 0;
        table.push_back({printable(name_of(grade)),
                         grade["passed"] ? "passed" : (grade["right"] ? "over budget" : "failed"),
                         fmt::format("{:g}/{:g}", grade["score"].get<double>(),
                                     grade["max_score"].get<double>()),
                         grade["cycles"].is_null() ? "-" : with_commas(grade["cycles"]),
                         is_alone ? "" : first_failure(grade)});
    }
    const std::string rows = table_text(table, "llrrl");
    return is_alone ? tests_text(grades[0]) + rows
                    : fmt::format("{}\n{} of {} passed.\n", rows, passed,
                                  counted(grades.size(), "submission"));
}

std::string junit_xml(const std::string& exercise, const Json& grades) {
    std::string suites;
    std::size_t tests = 0;
    std::size_t failures = 0;
    for (const Json& grade : grades) {
        const std::string name = xml_lines(name_of(grade));
        tests += grade["tests"].size();
        failures += failures_in(grade);
        suites += fmt::format(R"(  <testsuite name="{}" tests="{}" failures="{}" errors="0">)"
                              "\n",
                              name, grade["tests"].size(), failures_in(grade));
        for (const Json& test : grade["tests"]) {
            suites += fmt::format(R"(    <testcase classname="{}" name="{}")", name,
                                  xml_lines(test["name"]));
            suites += test["passed"] ? "/>\n"
                                     : fmt::format(
                                           ">\n"
                                           R"(      <failure type="{}" message="{}">{}</failure>)"
                                           "\n    </testcase>\n",
                                           test["cause"].get<std::string>(),
                                           xml_lines(test["message"]), xml_lines(account_of(test)));
        }
        suites += "  </testsuite>\n";
    }
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>)"
                       "\n"
                       R"(<testsuites name="{}" tests="{}" failures="{}">)"
                       "\n{}</testsuites>\n",
                       xml_lines(exercise), tests, failures, suites);
}

Json gradescope_json(const Json& grade) {
    Json json;
    json["score"] = grade["score"];
    json["output_format"] = json["test_output_format"] = json["test_name_format"] = "text";
    for (const Json& test : grade["tests"]) {
        Json& entry = json["tests"].emplace_back();
        for (const char* key : {"name", "score", "max_score"}) {
            entry[key] = test[key];
        }
        entry["status"] = test["passed"] ? "passed" : "failed";
        entry["output"] = account_of(test);
        entry["visibility"] = test["hidden"] ? "after_published" : "visible";
    }
    if (grade["passed"]) {
        json["leaderboard"].push_back(
            {{"name", "Cycles"}, {"value", grade["cycles"]}, {"order", "asc"}});
    }
    return json;
}

}  // namespace warpscope::cli
