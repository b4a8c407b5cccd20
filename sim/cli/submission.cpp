#include "cli/submission.h"

#ifndef __EMSCRIPTEN__
#include <zlib.h>
#endif

#include <utf8.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "analysis/result_json.h"
#include "cli/base64.h"
#include "reports/course.h"
#include "support/os/host.h"

namespace warpscope::cli {
namespace {

constexpr std::size_t kMaxSubmissionBytes = std::size_t{1} << 20;
constexpr std::size_t kMaxUnpackedBytes = std::size_t{16} << 20;
/// The format's name, and what the start of a gzip stream is in base 64.
constexpr std::string_view kLinkStart = "v1.H4sI";

/// Empty if it is damaged, or too large.
std::string gunzip([[maybe_unused]] std::string packed) {
#ifdef __EMSCRIPTEN__
    return "";
#else
    std::string bytes(kMaxUnpackedBytes, '\0');
    z_stream stream = {.next_in = reinterpret_cast<Bytef*>(packed.data()),
                       .avail_in = static_cast<uInt>(packed.size()),
                       .next_out = reinterpret_cast<Bytef*>(bytes.data()),
                       .avail_out = kMaxUnpackedBytes};
    const bool is_whole =
        inflateInit2(&stream, MAX_WBITS + 16) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
    bytes.resize(is_whole ? stream.total_out : 0);
    inflateEnd(&stream);
    return bytes;
#endif
}

/// That of the run that the student was looking at.
NamedFile source_in_link(std::string_view link, const std::string& starter) {
    try {
        const Json json = Json::parse(
            gunzip(from_base64(link.substr(link.find(kLinkStart) + kLinkStart.find('.') + 1))));
        const Json& run = json.at("runs").at(json.at("focus").get<std::size_t>());
        for (const auto& [name, text] : run.at("files").get<CourseFiles>()) {
            const bool is_run =
                name == run.at("input").get<std::string>() ||
                (name.starts_with(kLessonFolder) && file_name(name) == file_name(starter));
            if (is_run && is_cuda_source(name)) {
                // A link has each byte as the character of that number.
                const std::u32string bytes = utf8::utf8to32(text);
                return {std::string(file_name(name)), {bytes.begin(), bytes.end()}};
            }
        }
    } catch (const Json::exception&) {
        throw InputError({}, "the link is damaged, perhaps cut short when it was copied");
    }
    throw InputError({}, "the link holds no source for this exercise");
}

}  // namespace

bool is_link(std::string_view text) {
    return text.find(kLinkStart) != text.npos;
}

NamedFile read_submission(const std::string& argument, const std::string& starter) {
    if (is_link(argument)) {
        return source_in_link(argument, starter);
    }
    namespace fs = std::filesystem;
    std::error_code ignored;
    // An archive or a repository can hold a link to the solution.
    if (const fs::file_status status = fs::symlink_status(argument, ignored);
        fs::exists(status) && !fs::is_regular_file(status)) {
        throw InputError({argument},
                         "a submission must be a plain file, and not a folder or a symbolic link");
    }
    if (host_file_exists(argument) && fs::file_size(argument, ignored) > kMaxSubmissionBytes) {
        throw InputError({argument}, "a submission has at most 1 MiB");
    }
    std::string bytes = read_host_file(argument);
    if (const std::string text = is_cuda_source(argument) ? "" : decode_text(bytes, argument);
        is_link(text)) {
        return source_in_link(text, starter);
    }
    return {argument, std::move(bytes)};
}

}  // namespace warpscope::cli
