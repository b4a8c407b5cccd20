#include "config/toml_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/suggest.h"
#include "support/text.h"

namespace warpscope {
namespace {

constexpr unsigned kMaxKeyParts = 32;
constexpr unsigned kMaxNesting = 32;

/// The position of the last character of the string or comment that opens at `at`.
std::size_t skip_quoted(std::string_view text, std::size_t at) {
    if (text[at] == '#') {
        return std::min(text.find('\n', at), text.size()) - 1;
    }
    const char mark = text[at];
    const std::size_t marks = text.substr(at, 3) == std::string(3, mark) ? 3 : 1;
    const std::string closing(marks, mark);
    for (at += marks; at < text.size(); ++at) {
        if (text[at] == '\\' && mark == '"') {
            ++at;
        } else if (text.substr(at, marks) == closing || (marks == 1 && text[at] == '\n')) {
            // A long string may end in quotes of its own.
            return marks == 1 ? at : std::min(text.find_first_not_of(mark, at), text.size()) - 1;
        }
    }
    return text.size() - 1;
}

/// toml++ recurses once for each part of a dotted key, without a limit of its own.
void refuse_deep_nesting(std::string_view text, const std::string& file) {
    unsigned dots = 0;
    unsigned depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"' || c == '\'' || c == '#') {
            at = skip_quoted(text, at);
        } else if (c == '.') {
            ++dots;
        } else if (c == ',' || c == '=' || c == '\n') {
            dots = 0;
        } else if (c == '[' || c == '{') {
            ++depth;
        } else if ((c == ']' || c == '}') && depth > 0) {
            --depth;
        }
        if (dots >= kMaxKeyParts || depth > kMaxNesting) {
            const auto line = std::ranges::count(text.substr(0, at), '\n') + 1;
            throw InputError({file, static_cast<std::uint32_t>(line)},
                             fmt::format("keys and values nest at most {} deep", kMaxNesting));
        }
    }
}

/// Names the usual reasons for a syntax error that a person cannot see.
std::string hint_for(std::string_view text, std::uint32_t line_number) {
    const std::vector<std::string_view> lines = split(text, '\n');
    const std::string_view line = lines[std::clamp<std::size_t>(line_number, 1, lines.size()) - 1];
    const auto has = [line](std::string_view part) { return line.find(part) != line.npos; };
    if (has("\u201c") || has("\u201d") || has("\u2018") || has("\u2019")) {
        return " (the line has curly quotes; TOML needs straight ones)";
    }
    if (has("\u00a0") || has("\u200b")) {
        return " (the line has a no-break or zero-width space)";
    }
    if (line.starts_with("```")) {
        return " (remove the Markdown fence)";
    }
    if (has("\\") && has("\"")) {
        return " (in a path, write / for \\, or use single quotes)";
    }
    return "";
}

}  // namespace

TomlFile::TomlFile(std::string_view bytes, std::string file) : file_(std::move(file)) {
    const std::string text = decode_text(bytes, file_);
    refuse_deep_nesting(text, file_);
    try {
        root_ = toml::parse(text);
    } catch (const toml::parse_error& error) {
        std::string_view description = error.description();
        constexpr std::string_view kPreamble = "Error while parsing ";
        const bool has_preamble = description.starts_with(kPreamble);
        description.remove_prefix(has_preamble ? kPreamble.size() : 0);
        throw InputError(at(error.source()),
                         fmt::format("invalid TOML{}{}{}", has_preamble ? " " : ": ", description,
                                     hint_for(text, error.source().begin.line)));
    }
}

void TomlFile::fail(const toml::node& node, std::string cause) const {
    throw InputError(where(node), std::move(cause));
}

std::string TomlFile::string(const toml::node& node, std::string_view what) const {
    if (!node.is_string()) {
        fail(node, fmt::format("{} must be a string in quotes", what));
    }
    return node.as_string()->get();
}

const toml::table& TomlFile::table(const toml::node& node, std::string_view what) const {
    if (!node.is_table()) {
        fail(node, fmt::format("{} must be a table", what));
    }
    return *node.as_table();
}

const toml::array& TomlFile::array(const toml::node& node, std::string_view what) const {
    if (!node.is_array()) {
        fail(node, fmt::format("{} must be a list in square brackets", what));
    }
    return *node.as_array();
}

std::int64_t TomlFile::integer(const toml::node& node, std::string_view what, std::int64_t min,
                               std::int64_t max) const {
    const auto* value = node.as_integer();
    if (value == nullptr || value->get() < min || value->get() > max) {
        fail(node, fmt::format("{} must be a whole number from {} to {}", what, min, max));
    }
    return value->get();
}

bool TomlFile::flag(const toml::table& table, std::string_view key) const {
    const toml::node* node = table.get(key);
    if (node != nullptr && !node->is_boolean()) {
        fail(*node, fmt::format("{} must be true or false", key));
    }
    return node != nullptr && node->as_boolean()->get();
}

std::optional<double> TomlFile::real(const toml::table& table, std::string_view key) const {
    const toml::node* node = table.get(key);
    const std::optional<double> value = node == nullptr ? std::nullopt : node->value<double>();
    if (node != nullptr && !(node->is_number() && value >= 0 && value < 1e300)) {
        fail(*node, fmt::format("{} must be a number from 0 up", key));
    }
    return value;
}

std::vector<std::string> TomlFile::strings(const toml::table& table, std::string_view key) const {
    std::vector<std::string> all;
    if (const toml::node* node = table.get(key)) {
        for (const toml::node& item : array(*node, key)) {
            all.push_back(string(item, fmt::format("each item of {}", key)));
        }
    }
    return all;
}

std::vector<const toml::table*> TomlFile::tables(std::string_view key) const {
    std::vector<const toml::table*> all;
    if (const toml::node* node = root_.get(key)) {
        if (!node->is_array_of_tables()) {
            fail(*node, fmt::format("write each {0} as [[{0}]], in double brackets", key));
        }
        for (const toml::node& table : *node->as_array()) {
            all.push_back(table.as_table());
        }
    }
    return all;
}

const toml::node& TomlFile::required(const toml::table& table, std::string_view key,
                                     std::string_view owner) const {
    const toml::node* node = table.get(key);
    if (node == nullptr) {
        fail(table, fmt::format("{} needs '{}'", owner, key));
    }
    return *node;
}

void TomlFile::refuse_other_keys(const toml::table& table,
                                 const std::vector<std::string>& known) const {
    for (const auto& [key, value] : table) {
        if (std::ranges::find(known, key.str()) == known.end()) {
            throw InputError(at(key.source()), unknown_name("key", key.str(), known));
        }
    }
}

NamedFile TomlFile::open(const toml::node& node, std::string_view what,
                         const FileReader& read_file) const {
    const std::string path = path_beside(file(), string(node, what));
    try {
        return {path, read_file(path)};
    } catch (const InputError& error) {
        fail(node, fmt::format("{}: {}", path, error.cause()));
    }
}

void TomlFile::check_format() const {
    const toml::node* format = root_.get("format");
    if (format != nullptr && format->value_exact<std::int64_t>() != 1) {
        fail(*format, "this release of Warpscope reads only format = 1");
    }
}

std::vector<std::pair<std::string, const toml::node*>> in_file_order(const toml::table& table) {
    std::vector<std::pair<std::string, const toml::node*>> entries;
    for (const auto& [key, value] : table) {
        entries.emplace_back(key.str(), &value);
    }
    std::ranges::stable_sort(entries, [](const auto& a, const auto& b) {
        return a.second->source().begin < b.second->source().begin;
    });
    return entries;
}

}  // namespace warpscope
