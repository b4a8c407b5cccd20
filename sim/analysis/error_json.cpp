#include "analysis/error_json.h"

#include <nlohmann/json.hpp>

#include "cuda/source.h"

namespace warpscope {

Json error_json(std::string_view kind, const SourceLocation& where, const std::string& message) {
    Json json;
    json["kind"] = kind;
    json["message"] = message;
    json["file"] = where.file;
    json["line"] = where.line;
    json["column"] = where.column;
    return json;
}

Json error_json(const InputError& error) {
    const auto* compiler = dynamic_cast<const cuda::CompileError*>(&error);
    Json json = error_json(compiler != nullptr ? "compile" : "input", error.where(), error.cause());
    json["text"] = error.what();
    return json;
}

Json error_json(const Fault& fault) {
    Json json = error_json(fault.is_from_check ? "check" : "fault", fault.where, fault.cause);
    json["text"] = fault.text();
    return json;
}

Json error_json(std::string_view kind, std::string_view text) {
    constexpr std::string_view kMark = ": error: ";
    const std::string_view first_line = text.substr(0, text.find('\n'));
    const std::size_t mark = first_line.find(kMark);
    std::string_view file = mark == first_line.npos ? "" : first_line.substr(0, mark);
    SourceLocation where;
    for (int part = 0; part < 2; ++part) {
        const std::size_t colon = file.rfind(':');
        if (const auto number = parse_integer<std::uint32_t>(file.substr(colon + 1));
            number && colon != file.npos) {
            where.column = std::exchange(where.line, *number);
            file = file.substr(0, colon);
        }
    }
    where.file = file == "warpscope" ? "" : file;
    Json json = error_json(
        kind, where,
        std::string(first_line.substr(mark == first_line.npos ? 0 : mark + kMark.size())));
    json["text"] = text;
    return json;
}

Json error_document(Json error) {
    Json json;
    json["format"] = 1;
    json["error"] = std::move(error);
    return json;
}

}  // namespace warpscope
