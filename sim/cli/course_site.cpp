#include "cli/course_site.h"

#include <utf8.h>

#include <nlohmann/json.hpp>

#include "analysis/result_json.h"
#include "cli/base64.h"
#include "support/os/host.h"
#include "support/os/processes.h"
#include "support/text.h"

namespace warpscope::cli {
namespace {

constexpr const char* kSingleFile = "warpscope.html";

void replace_first(std::string& page, std::string_view mark, const std::string& text) {
    if (const std::size_t at = page.find(mark); at != page.npos) {
        page.replace(at, mark.size(), text);
    }
}

std::string with_course(std::string page, const std::string& title, const CourseFiles& files) {
    // Names are in base 64 too, so that none can end the script.
    Json packed = Json::array();
    for (const auto& [path, bytes] : files) {
        packed.push_back(Json::array({to_base64(path), to_base64(bytes)}));
    }
    replace_first(page, "<title>Warpscope</title>",
                  "<title>" + escape_markup(title) +
                      R"(</title><script id="course" type="application/json">)" + packed.dump() +
                      "</script>");
    return page;
}

/// Whether its texts or sources have any character from `first` to `last`.
bool has_any(const CourseFiles& files, char32_t first, char32_t last) {
    return std::ranges::any_of(files, [&](const auto& file) {
        return (has_extension(file.first, ".md") || has_extension(file.first, ".toml") ||
                is_cuda_source(file.first)) &&
               std::ranges::any_of(utf8::utf8to32(decode_text(file.second, file.first)),
                                   [&](char32_t code) { return code >= first && code <= last; });
    });
}

}  // namespace

std::string find_site() {
    std::string page = find_installed("share/warpscope/site/index.html");
    page = page.empty() ? find_installed("../site/index.html") : page;  // As built.
    if (page.empty()) {
        throw InputError({},
                         "the site is not installed with this program; build it with "
                         "'scripts/run site' and install again, or use the package");
    }
    return path_beside(page, "");
}

std::string course_in_one_file(const std::string& title, const CourseFiles& files) {
    const std::string site = find_site();
    std::string page = read_host_file(site + kSingleFile);
    for (const auto& [font, first, last] : {std::tuple("fonts/hangul.woff", U'\uac00', U'\ud7af'),
                                            {"fonts/han.woff", U'\u3000', U'\u9fff'}}) {
        if (has_any(files, first, last) && host_file_exists(site + font)) {
            replace_first(page, font,
                          "data:font/woff;base64," + to_base64(read_host_file(site + font)));
        }
    }
    return with_course(std::move(page), title, files);
}

CourseFiles course_site(const std::string& title, const CourseFiles& files) {
    CourseFiles site = read_host_folder(find_site(), kMaxCourseFiles, kMaxCourseBytes);
    site["index.html"] = with_course(site["index.html"], title, files);
    site[kSingleFile] = course_in_one_file(title, files);
    return site;
}

}  // namespace warpscope::cli
