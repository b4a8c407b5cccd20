#include "model/highlight.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace warpscope::gui {
namespace {

using Kind = Highlight::Kind;

constexpr std::string_view kKeywords =
    " auto bool break case char class const constexpr continue default delete do double else enum "
    "extern false float for goto if inline int long namespace new nullptr return short signed "
    "size_t sizeof static struct switch template true typedef typename union unsigned using void "
    "volatile while ";
constexpr std::string_view kBuiltIns = " threadIdx blockIdx blockDim gridDim warpSize dim3 ";

bool in_word(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter < 0;
}

Highlight take_word(std::string_view rest) {
    const std::string_view word =
        rest.substr(0, std::find_if_not(rest.begin() + 1, rest.end(), in_word) - rest.begin());
    const std::string spaced = " " + std::string(word) + " ";
    if (word[0] == '#' || kKeywords.find(spaced) != kKeywords.npos) {
        return {Kind::Keyword, word};
    }
    if (word.starts_with("__") || kBuiltIns.find(spaced) != kBuiltIns.npos) {
        return {Kind::Cuda, word};
    }
    return {word[0] >= '0' && word[0] <= '9' ? Kind::Literal : Kind::Plain, word};
}

Highlight take(std::string_view rest, bool& in_comment) {
    if (in_comment || rest.starts_with("/*")) {
        const std::size_t end = rest.find("*/", in_comment ? 0 : 2);
        in_comment = end == rest.npos;
        return {Kind::Comment, rest.substr(0, in_comment ? rest.npos : end + 2)};
    }
    if (rest.starts_with("//")) {
        return {Kind::Comment, rest};
    }
    if (rest[0] == '"' || rest[0] == '\'') {
        std::size_t end = 1;
        while (end < rest.size() && rest[end] != rest[0]) {
            end += rest[end] == '\\' ? 2 : 1;
        }
        return {Kind::Literal, rest.substr(0, end + 1)};
    }
    return in_word(rest[0]) || rest[0] == '#' ? take_word(rest)
                                              : Highlight{Kind::Plain, rest.substr(0, 1)};
}

}  // namespace

std::vector<Highlight> highlight(std::string_view line, bool& in_comment) {
    std::vector<Highlight> pieces;
    while (!line.empty()) {
        line.remove_prefix(pieces.emplace_back(take(line, in_comment)).text.size());
    }
    return pieces;
}

}  // namespace warpscope::gui
