#include "cli/written_launch.h"

#include <fmt/core.h>

#include <sstream>

#include "config/toml_file.h"
#include "support/suggest.h"

namespace warpscope::cli {
namespace {

[[noreturn]] void refuse_spelling(std::string_view part, const char* example) {
    throw InputError({kWrittenLaunch},
                     fmt::format("{} is not written like {}", quote(part), example));
}

/// At the commas that are outside parentheses.
std::vector<std::string_view> items_of(std::string_view list) {
    std::vector<std::string_view> items;
    int depth = 0;
    for (std::size_t start = 0, at = 0; !trim(list).empty() && at <= list.size(); ++at) {
        if (at == list.size() || (list[at] == ',' && depth == 0)) {
            items.push_back(trim(list.substr(start, at - start)));
            start = at + 1;
        } else {
            depth += list[at] == '(' ? 1 : (list[at] == ')' ? -1 : 0);
        }
    }
    return items;
}

std::int64_t size_in(std::string_view text) {
    const std::optional<std::int64_t> number = parse_integer<std::int64_t>(trim(text));
    if (!number) {
        refuse_spelling(text, "256");
    }
    return *number;
}

toml::array sizes_of(std::string_view text) {
    if (text.starts_with("dim3(") && text.ends_with(')')) {
        text = text.substr(5, text.size() - 6);
    }
    toml::array sizes;
    for (const std::string_view size : items_of(text)) {
        sizes.push_back(size_in(size));
    }
    return sizes;
}

/// Returns false if it is no number.
bool take_number(std::string_view text, const auto& add) {
    if (const std::size_t digit = text.find_last_not_of("fFuUlL");
        digit != text.npos && std::string_view("0123456789.").find(text[digit]) != text.npos) {
        text = text.substr(0, digit + 1);
    }
    if (const auto whole = parse_integer<std::int64_t>(text)) {
        return add(*whole), true;
    }
    const std::optional<double> real =
        parse_integer<std::uint64_t>(text) ? std::nullopt : parse_double(text);
    return real && (add(*real), true);
}

/// Returns its name.
std::string add_buffer(std::string_view text, std::size_t index, toml::table& buffers) {
    const std::size_t open = text.find('[');
    const std::size_t close = text.find(']');
    const std::string_view rest = close == text.npos ? "" : trim(text.substr(close + 1));
    if (close == text.npos || open > close || (!rest.empty() && rest[0] != '=')) {
        refuse_spelling(text, "1.5 or x: f32[1024] = iota");
    }
    const std::string_view head = text.substr(0, open);
    const std::size_t colon = head.find(':');
    toml::table buffer{{"type", trim(head.substr(colon + 1))},
                       {"count", size_in(text.substr(open + 1, close - open - 1))}};
    if (const std::string_view init = rest.empty() ? "" : trim(rest.substr(1));
        !rest.empty() && !take_number(init, [&](auto number) { buffer.insert("init", number); })) {
        buffer.insert(names_a_file(init) ? "file" : "init", init);
    }
    std::string name =
        colon == head.npos ? fmt::format("arg{}", index) : std::string(trim(head.substr(0, colon)));
    if (!buffers.insert(name, std::move(buffer)).second) {
        throw InputError({kWrittenLaunch}, "two buffers are named " + quote(name));
    }
    return name;
}

}  // namespace

std::string workload_for(std::string_view launch, const std::string& source) {
    if (!is_cuda_source(source) && !has_extension(source, ".ptx")) {
        throw InputError({source}, "--launch is for a file of CUDA C or PTX");
    }
    launch = trim(launch.substr(0, launch.find_last_not_of("; ") + 1));
    const std::size_t open = launch.find("<<<");
    const std::size_t close = launch.find(">>>", open);
    const std::string_view call = close == launch.npos ? "" : trim(launch.substr(close + 3));
    const std::vector<std::string_view> shape =
        items_of(call.empty() ? "" : launch.substr(open + 3, close - open - 3));
    if (!call.starts_with('(') || !call.ends_with(')') || shape.size() < 2 || shape.size() > 3) {
        refuse_spelling(launch, "kernel<<<4, 256>>>(f32[1024], 1024)");
    }
    toml::table buffers;
    toml::array arguments;
    for (const std::string_view item : items_of(call.substr(1, call.size() - 2))) {
        if (!take_number(item, [&](auto number) { arguments.push_back(number); })) {
            arguments.push_back(add_buffer(item, arguments.size(), buffers));
        }
    }
    toml::table command{{"kernel", trim(launch.substr(0, open))},
                        {"grid", sizes_of(shape[0])},
                        {"block", sizes_of(shape[1])},
                        {"shared_bytes", shape.size() == 3 ? size_in(shape[2]) : 0},
                        {"args", std::move(arguments)}};
    command.is_inline(true);
    std::ostringstream text;
    text << "launch = [" << command << "]\n"
         << toml::table{{"source", source}, {"buffers", std::move(buffers)}};
    return text.str();
}

}  // namespace warpscope::cli
