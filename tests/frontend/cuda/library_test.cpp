// The C and C++ libraries. tests/programs/library_*.cu compare them with glibc and libstdc++; here
// is what those programs cannot show.
#include <filesystem>
#include <set>

#include "cuda/front/front_end.h"
#include "cuda/preprocess/preprocessor.h"
#include "harness/cuda_run.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

/// As "<std/string.cuh>:12 substr". Functions that one macro makes share a line.
std::string offer_label(const cuda::Sources& sources, cuda::Position where, std::string_view name) {
    return sources.files()[where.file].path + ":" + std::to_string(where.line) + " " +
           std::string(name.starts_with("operator") ? "operator" : name);
}

/// The functions that c/, std/ and math/ declare, but for those with reserved names.
std::set<std::string> offered_functions() {
    cuda::Sources sources;
    sources.add({"all.cu",
                 "#include <bits/stdc++.h>\n#include <unistd.h>\n#include <libgen.h>\n"
                 "#include <glob.h>\n#include <locale.h>\n#include <arpa/inet.h>\n"});
    const std::vector<cuda::Token> tokens =
        preprocess(sources, {}, true, read_host_file).front().tokens;
    const std::set<std::string_view> others = {"sizeof",  "void",          "int", "bool", "alignas",
                                               "alignof", "static_assert", "T",   "R",    "F"};
    // Not functions, or tried elsewhere: abort and terminate end a program, and clock64 is CUDA's.
    const std::set<std::string_view> exempt = {"cin",     "Duration", "abort",  "terminate",
                                               "declval", "clock64",  "nullopt"};
    std::set<std::string> offered;
    std::vector<std::string_view> classes;  // Those that are open, and namespaces.
    std::string_view next_class;
    std::string last;
    bool is_named = false;  // The declaration in hand has had its name.
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        const cuda::Token& token = tokens[i];
        const std::string& path = sources.files()[token.where.file].path;
        if ((token.is("struct") || token.is("class") || token.is("namespace")) &&
            !tokens[i - 1].is("<") && !tokens[i - 1].is(",")) {
            next_class = tokens[i + 1].text;
        } else if (token.is("{") && !next_class.empty()) {
            classes.push_back(next_class);
        } else if (token.is("{")) {
            for (int depth = 1; depth > 0;) {
                ++i;
                depth += (tokens[i].is("{") ? 1 : 0) - (tokens[i].is("}") ? 1 : 0);
            }
        } else if (token.is("decltype")) {
            for (int depth = 0; depth > 0 || !tokens[i].is(")");) {
                ++i;
                depth += (tokens[i].is("(") ? 1 : 0) - (tokens[i].is(")") ? 1 : 0);
            }
        } else if (token.is("=") && (tokens[i + 1].is("default") || tokens[i + 1].is("delete"))) {
            offered.erase(last);
        } else if (token.is("}")) {
            classes.pop_back();
        } else if (token.is("operator") ||
                   (token.is_name() && tokens[i + 1].is("(") && !others.contains(token.text))) {
            const bool is_constructor = !classes.empty() && token.is(classes.back());
            if (!std::exchange(is_named, true) && !token.text.starts_with("__") &&
                !path.starts_with("<cuda/") && !exempt.contains(token.text)) {
                last = offer_label(sources, token.where, is_constructor ? "" : token.text);
                offered.insert(last);
            }
        }
        if (token.is(";") || token.is("{") || token.is("typedef") || token.is("using")) {
            next_class = {};
            is_named = token.is_name();
        }
    }
    return offered;
}

TEST(Library, EachFunctionThatItOffersIsCalledByAProgramThatGxxJudges) {
    std::set<std::string> untried = offered_functions();
    EXPECT_GT(untried.size(), 700U);
    for (const auto& entry : std::filesystem::directory_iterator(tests_folder() + "/programs")) {
        if (!entry.path().filename().string().starts_with("library_") ||
            entry.path().extension() != ".cu") {
            continue;
        }
        cuda::Sources sources;
        sources.add({entry.path().string(), read_host_file(entry.path().string())});
        const cuda::ir::Module module =
            translate(sources, preprocess(sources, {}, true, read_host_file), true);
        for (const cuda::ir::Function& function : module.functions) {
            const std::string name = function.name.substr(0, function.name.find('$'));
            untried.erase(offer_label(sources, function.where, name));
            if (name == "constructor" || name == "destructor" || name == "conversion") {
                untried.erase(
                    offer_label(sources, function.where, name == "conversion" ? "operator" : ""));
            }
        }
    }
    for (const std::string& label : untried) {
        ADD_FAILURE() << label << " is in no program tests/programs/library_*.cu";
    }
}

TEST(Library, ListingAFolderStopsOnlyAProgramThatGetsThere) {
    const ProgramOutcome run = run_cuda(
        "#include <dirent.h>\nint main() { puts(\"so far\");\n"
        "DIR* folder = opendir(\".\"); while (readdir(folder)) {} closedir(folder); }");
    EXPECT_EQ(run.output, "so far\n");
    EXPECT_TRUE(run.error.starts_with("k.cu:3:")) << run.error;
    EXPECT_TRUE(contains(run.error, "opendir is not supported"));
}

TEST(Library, WhatWouldThrowOrIsNotSupportedStopsTheProgramAtItsLine) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"stoi(\"2147483648\");", "stoi is given a number that is out of its range: 2147483648"},
        {"stof(\"1e-50\");", "stof is given a number that is out of its range"},
        {"stoul(\"x\");", "stoul is given text that is not a number: x"},
        {"string(\"ab\").substr(3);", "the index is out of range"},
        {"throw out_of_range(\"too far\");", "not supported: too far"},
        {"printf(\"%ls\", \"\");", "printf's '%ls' is not supported"},
        {"printf(\"%m\");", "printf's '%m' is not supported"},
        {"char* p; sscanf(\"a\", \"%ms\", &p);", "scanf's '%m' is not supported"},
        {"abort();", "the program called abort()"},
        {"fputc(1, fopen(\"f\", \"w\")); fgetc(fopen(\"f\", \"r\"));", "flush that stream first"},
        {"fputc(1, fopen(\"f\", \"a\")); fputc(2, fopen(\"f\", \"a\"));",
         "flush that stream first"},
        {"ofstream(\"f\") << 1; (ofstream(\"f\", ios::in | ios::app) << 2).tellp();",
         "a file that is appended to is not supported until a flush"},
        {"string().get_allocator();", "'get_allocator' is not supported"},
        {"string().find(1.5, 2, 3, 4);", "'find' of (double, int, int, int) is not supported"},
        {"fork();", "'fork' is not supported"},
        {"char s[9]; tm t = {}; strftime(s, 9, \"%V\", &t);", "strftime's '%V' is not supported"},
        {"map<int, int>().at(1);", "the map does not have this key"},
        {"set<int> s; s.erase(s.end());", "this erases beyond the end of a container"},
        {"list<int>().pop_front();", "this erases beyond the end of a container"},
        {"deque<int>().front();", "the index is out of range"},
        {"optional<int>().value();", "the value of an optional that has none"},
        {"function<void()>()();", "a std::function that is empty"},
        {"shared_ptr<int>{weak_ptr<int>()};", "a weak_ptr that has expired"},
        {"mutex m; m.lock(), m.lock();", "a mutex that is locked already"},
        {"enum E { e }; underlying_type_t<E> x;", "a plain enum of ints is not supported"},
        {"complex<float>(1) / complex<float>();", "quotient that is not finite is not supported"},
        {"terminate();", "the program called terminate()"},
        {"any_cast<int>(1);", "'any_cast' is not supported"},
        {"auto nap = 5ms;", "a literal with a unit, such as '5ms', is not supported"},
    };
    for (const auto& [body, message] : cases) {
        const std::string error =
            run_cuda("#include <bits/stdc++.h>\nusing namespace std; int main() { " + body + " }")
                .error;
        EXPECT_TRUE(error.starts_with("k.cu:2:")) << error;
        EXPECT_TRUE(contains(error, message));
    }
}

TEST(Library, AHeaderThatItLacksIsRefusedOnlyWhereItIsUsed) {
    const std::string headers =
        "#include <pthread.h>\n#include <dirent.h>\n#include <sys/wait.h>\n"
        "#include <sys/socket.h>\n#include <cfenv>\n#include <thread>\n#include <filesystem>\n"
        "#include <variant>\n#include <any>\n#include <regex>\n#include <typeinfo>\n";
    EXPECT_EQ(run_cuda(headers + "int main() { return 7; }").status, 7);
    for (const char* name :
         {"pthread_create", "waitpid", "socket", "fesetround", "thread", "variant", "regex"}) {
        const std::string error =
            run_cuda(headers + "using namespace std; int main() { " + name + "(); }").error;
        EXPECT_TRUE(error.starts_with("k.cu:12:")) << error;
        EXPECT_TRUE(contains(error, std::string(name) + "' is not supported"));
    }
}

TEST(Library, OpenMpKeepsToOneThreadAndSaysSo) {
    const ProgramOutcome run = run_cuda(
        "#include <omp.h>\nint main() { omp_set_num_threads(4); return omp_get_max_threads(); }");
    EXPECT_EQ(run.status, 1);
    EXPECT_TRUE(contains(run.remarks, "OpenMP runs on one thread"));
}

TEST(Library, AValueThatItsFormatDoesNotDescribeIsWarnedOf) {
    const ProgramOutcome run = run_cuda(
        "__global__ void k() { printf(\"%d\", 1.f); }\n"
        "int main() { printf(\"%% %*d %f\", 1, 2, 3);\nfprintf(stdout, \"%ld\", 4);\n"
        "printf(\"%d %lf %c %s %zu\", sizeof(int), 1.f, 'c', \"s\", sizeof(int)); }");
    EXPECT_TRUE(contains(run.remarks, "k.cu:1:36: warning: '%d' is given a value of type 'float'"));
    EXPECT_TRUE(contains(run.remarks, "'%f' is given a value of type 'int'"));
    EXPECT_TRUE(contains(run.remarks, "'%ld' is given a value of type 'int'"));
    EXPECT_EQ(run.remarks.find("k.cu:4"), std::string::npos);
}

// An H100 printed wrong values for each of the first group, and C's for the second.
TEST(Library, AConversionThatACardsPrintfLacksIsWarnedOf) {
    const auto printing = [](const std::string& arguments) {
        return run_cuda(kernel_program("printf(" + arguments + ");", "1, 2"));
    };
    const std::vector<std::array<std::string, 2>> lacking = {{"%hhd", "300"},
                                                             {"%zu", "sizeof(int)"},
                                                             {"%td", "1L"},
                                                             {"%.*f", "2, 0.5"},
                                                             {"%llf", "2.5"}};
    for (const auto& [conversion, values] : lacking) {
        EXPECT_TRUE(contains(printing(fmt::format("\"{}|%d\", {}, 7", conversion, values)).remarks,
                             fmt::format("a card's printf does not take '{}'", conversion)));
    }
    std::string format;
    std::string values;
    for (int count = 1; count <= 33; ++count) {
        format += "%d";
        values += ", 1";
        if (count >= 32) {
            const std::string remarks = printing(fmt::format("\"{}\"{}", format, values)).remarks;
            EXPECT_EQ(remarks.find("at most 32 arguments") != std::string::npos, count == 33);
        }
    }

    const ProgramOutcome run = printing(R"("%hd|%*d|%lf|%lld|", 70000, -5, 42, 2.5, 1LL << 42)");
    EXPECT_EQ(run.remarks, "");
    EXPECT_TRUE(run.output.starts_with("4464|42   |2.500000|4398046511104|"));
}

TEST(Library, AVariableOfTheEnvironmentThatIsMissingIsWarnedOf) {
    const ProgramOutcome run = run_cuda("int main() { return getenv(\"SIZE\") == 0; }");
    EXPECT_EQ(run.status, 1);
    EXPECT_TRUE(contains(run.remarks, "environment starts empty, so getenv does not find SIZE"));
}

}  // namespace
}  // namespace warpscope::test
