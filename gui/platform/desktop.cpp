#include "platform/desktop.h"

#include <SDL.h>
#include <SDL_opengl.h>
#include <fmt/core.h>

#include <filesystem>
#include <memory>

#include "support/digest.h"
#include "support/os/host.h"
#include "support/text.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

#include <set>

namespace warpscope::gui {
namespace {

constexpr const char* kLessonsDone = "lessons-done.txt";
constexpr const char* kHomework = "exercises";

/// It ends in a slash.
std::string data_folder() {
    const std::unique_ptr<char, void (*)(void*)> folder(SDL_GetPrefPath("", "warpscope"), SDL_free);
    return folder ? folder.get() : "./";
}

}  // namespace

std::string read_lessons_done() {
    try {
        return read_host_file(data_folder() + kLessonsDone);
    } catch (const InputError&) {
        return "";  // None has been done yet.
    }
}

std::string write_lessons_done(const std::string& names) {
    try {
        write_host_file(data_folder() + kLessonsDone, std::as_bytes(std::span(names)));
        return "";
    } catch (const InputError& error) {
        return error.what();
    }
}

void read_homework(Workspace& workspace) {
    std::error_code ignored;
    for (const auto& entry :
         std::filesystem::directory_iterator(data_folder() + kHomework, ignored)) {
        if (entry.path().extension() == ".json") {
            workspace.restore_homework(read_host_file(entry.path().string()));
        }
    }
}

std::string write_homework(Workspace& workspace) {
    try {
        for (const auto& [key, json] : workspace.homework().take_changes()) {
            make_host_folder(data_folder() + kHomework);
            replace_host_file(fmt::format("{}{}/{}.json", data_folder(), kHomework, digest_of(key)),
                              json);
        }
        return "";
    } catch (const InputError& error) {
        return error.what();
    }
}

bool is_course(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored) &&
           !host_file_exists(path + "/results.json");
}

std::string open_path(Workspace& workspace, const std::string& path) {
    if (is_course(path)) {
        try {
            workspace.open_course(read_host_folder(path, kMaxCourseFiles, kMaxCourseBytes));
            workspace.shows_lessons = true;
            return "";
        } catch (const InputError& error) {
            return error.what();
        }
    }
    std::error_code ignored;
    const std::string file =
        std::filesystem::is_directory(path, ignored) ? path + "/results.json" : path;
    const bool must_be_read = has_extension(file, ".toml") || has_extension(file, ".json");
    try {
        return workspace.open({{file, must_be_read ? read_host_file(file) : ""}}, false);
    } catch (const InputError& error) {
        workspace.model().fail(error.what());
        return "";
    }
}

std::string save_new_file(const std::string& folder, const std::string& name,
                          const std::string& bytes) {
    const std::filesystem::path wanted = std::filesystem::path(folder) / file_name(name);
    std::filesystem::path path = wanted;
    std::error_code ignored;
    for (unsigned number = 2; std::filesystem::exists(path, ignored); ++number) {
        path.replace_filename(
            fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
    }
    try {
        write_host_file(path.string(), std::as_bytes(std::span(bytes)));
    } catch (const InputError& error) {
        return error.what();
    }
    return "Saved " + std::filesystem::absolute(path, ignored).lexically_normal().string();
}

std::string read_picture() {
    const ImGuiIO& io = ImGui::GetIO();
    const auto width = static_cast<int>(io.DisplaySize.x * io.DisplayFramebufferScale.x);
    const auto height = static_cast<int>(io.DisplaySize.y * io.DisplayFramebufferScale.y);
    std::vector<unsigned char> pixels(std::size_t{3} * width * height);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    std::string png;
    const auto append = [](void* to, void* data, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data),
                                              static_cast<std::size_t>(size));
    };
    stbi_flip_vertically_on_write(1);
    stbi_write_png_to_func(append, &png, width, height, 3, pixels.data(), 3 * width);
    return png;
}

std::vector<std::string> other_font_paths() {
    using Paths = std::initializer_list<const char*>;
    std::vector<std::string> found;
    // One for Chinese, Japanese and Korean, and one for other alphabets and for symbols.
    for (const Paths kind : {Paths{"/usr/share/fonts/truetype/wqy/wqy-microhei.ttc",
                                   "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
                                   "/usr/share/fonts/noto-cjk/NotoSansCJK-Regular.ttc",
                                   "/System/Library/Fonts/Supplemental/Arial Unicode.ttf",
                                   "C:/Windows/Fonts/malgun.ttf"},
                             Paths{"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                                   "/usr/share/fonts/TTF/DejaVuSans.ttf"}}) {
        if (const auto* path = std::ranges::find_if(kind, host_file_exists); path != kind.end()) {
            found.emplace_back(*path);
        }
    }
    return found;
}

void rescue_edits(const Workspace& workspace) {
    std::set<Files::value_type> unsaved;
    for (const Workspace::Run& run : workspace.runs()) {
        unsaved.insert(run.model.setup().files.begin(), run.model.setup().files.end());
    }
    for (const auto& [name, bytes] : unsaved) {
        fmt::print(stderr, "warpscope-gui: {} had unsaved edits. {}\n", printable(name),
                   save_new_file(data_folder(), name, bytes));
    }
}

}  // namespace warpscope::gui
