// A lesson: a text, a question, and runs whose difference answers it.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope {

inline constexpr std::string_view kLessonFolder = "lessons/";

struct Lesson {
    struct Run {
        std::string label;
        std::string input;
        std::string gpu;
        std::string scheduler;
        std::map<std::string, std::string> settings = {};
    };

    std::string name;
    std::string title;
    std::string text;
    std::string question;
    std::vector<std::string> choices;
    unsigned answer = 0;
    std::string explanation;
    std::string view;
    /// Where the cursor starts: "access", "conflict", "divergence", "product" or "middle".
    std::string event;
    bool keep_branches = false;
    bool conceals_view = false;  ///< It would give the answer away, so it waits for the prediction.
    std::vector<Run> runs = {};
    std::vector<std::string> figures = {};  ///< The summary's rows that stand under the answer.
    /// By name, what must hold of the runs. "[^name]" ties a sentence of the texts to one.
    std::map<std::string, std::string> claims = {};
};

}  // namespace warpscope
