// The desktop program: its arguments, and its event loop.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "config/settings.h"
#include "platform/desktop.h"
#include "platform/server_thread.h"
#include "platform/window.h"
#include "session/examples.h"
#include "support/os/host.h"
#include "support/paths.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

/// Caps the frame rate where the display does not.
constexpr Uint32 kFrameMilliseconds = 12;

void write_report(const std::string& path) {
    const std::string text = widget_report();
    write_host_file(path + ".new", std::as_bytes(std::span(text)));
    std::rename((path + ".new").c_str(), path.c_str());  // A reader never sees half of one.
}

struct Arguments {
    protocol::Load setup = Model::default_setup();
    std::string view = "overview";
    bool has_choices = false;
    bool has_gpu = false;
    std::string lesson = {};
    std::string folder = {};  ///< Of a sweep or a course.
    std::string report_path = {};
};

void wake() {
    SDL_Event event = {.type = SDL_USEREVENT};
    SDL_PushEvent(&event);
}

/// Returns false when the user has closed the window.
bool take_events(Window& window, const Platform& platform) {
    bool open = true;
    SDL_Event event;
    for (int got = window.needs_frame() ? SDL_PollEvent(&event) : SDL_WaitEvent(&event); got != 0;
         got = SDL_PollEvent(&event)) {
        open &= event.type != SDL_QUIT;
        if (event.type == SDL_DROPFILE) {
            platform.open_path(event.drop.file);
            SDL_free(event.drop.file);
        }
        window.handle(event);
    }
    return open;
}

void show(const Arguments& arguments) {
    std::map<unsigned, ServerThread> servers;
    Workspace workspace([&servers](unsigned channel, protocol::Message request) {
        if (request.empty()) {
            servers.erase(channel);
        } else {
            servers.try_emplace(channel, wake).first->second.send(std::move(request));
        }
    });
    int frames_to_picture = 0;
    Platform platform = {.save = std::bind_front(save_new_file, "."),
                         .save_picture = [&] { frames_to_picture = 3; },
                         .open_link = [](const std::string& url) { SDL_OpenURL(url.c_str()); },
                         .other_fonts = {other_font_paths()}};
    platform.open_path = [&](const std::string& path) {
        platform.said = open_path(workspace, path);
    };
    Window window(workspace, platform);
    if (!window.problem().empty()) {
        throw std::runtime_error(window.problem());
    }
    workspace.model().gpu_is_chosen = arguments.has_gpu;
    if (arguments.has_choices) {
        workspace.model().load(arguments.setup);
        workspace.show(arguments.view);
    } else {
        workspace.show_first_screen();
    }
    workspace.add_lessons_done(read_lessons_done());
    std::string lessons_done = workspace.lessons_done();
    read_homework(workspace);
    bool is_homework_kept = true;
    if (!arguments.folder.empty()) {
        platform.open_path(arguments.folder);
    }
    workspace.open_lesson(arguments.lesson);

    for (Uint32 frame_start = 0; take_events(window, platform); frame_start = SDL_GetTicks()) {
        std::vector<std::pair<unsigned, std::vector<protocol::Message>>> replies;
        replies.reserve(servers.size());
        for (auto& [channel, server] : servers) {
            replies.emplace_back(channel, server.take_replies());
        }
        for (const auto& [channel, messages] : replies) {  // One of them may close a channel.
            std::ranges::for_each(messages,
                                  std::bind_front(&Workspace::receive, &workspace, channel));
        }
        window.draw_frame([&] {
            if (frames_to_picture > 0 && --frames_to_picture == 0) {
                platform.said = platform.save("warpscope.png", read_picture());
                window.invalidate();
            }
        });
        if (std::exchange(lessons_done, workspace.lessons_done()) != workspace.lessons_done()) {
            platform.said = write_lessons_done(lessons_done);
        }
        if (const std::string problem = write_homework(workspace); !problem.empty()) {
            platform.said = problem;
            is_homework_kept = false;
        }
        workspace.take_results();
        if (!arguments.report_path.empty()) {
            write_report(arguments.report_path);
        }
        SDL_Delay(kFrameMilliseconds - std::min(kFrameMilliseconds, SDL_GetTicks() - frame_start));
    }
    if (workspace.does_homework() && is_homework_kept) {
        workspace.close_lesson();
    }
    rescue_edits(workspace);
    servers.clear();  // They post events, so they must stop before SDL does.
}

int run(int argc, char** argv) {
    Arguments arguments;
    protocol::Load& setup = arguments.setup;
    std::vector<std::string> assignments;
    CLI::App app("Warpscope's window", "warpscope-gui");
    app.add_option("input", setup.input,
                   "A .cu file, an example's name, a workload .toml, a capture, or a sweep's or a "
                   "course's folder");
    app.set_version_flag("--version", "Warpscope " WARPSCOPE_VERSION);
    app.add_option("--gpu", setup.gpu, "A preset, or a TOML file");
    app.add_option("--scheduler", setup.scheduler, "The warp scheduler");
    app.add_option("--set", assignments, "Override one setting, as KEY=VALUE")
        ->allow_extra_args(false);
    app.add_option("--view", arguments.view, "A layout or a panel");
    app.add_option("--lesson,--exercise", arguments.lesson, "Open a lesson or an exercise");
    app.add_option("--widget-report", arguments.report_path,
                   "For tests: keep this file listing the widgets");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    for (const std::string& text : assignments) {
        const Assignment assignment = parse_assignment(text);
        setup.settings[to_lower(assignment.key)] = assignment.value;
    }
    const bool is_example = std::ranges::count(list_examples(), setup.input, &Example::name) != 0;
    if (has_extension(setup.input, ".json") || host_file_exists(setup.input + "/results.json") ||
        (is_course(setup.input) && !is_example)) {
        arguments.folder = std::exchange(setup.input, Model::default_setup().input);
    }
    arguments.has_gpu = app.count("--gpu") != 0;
    arguments.has_choices = std::ranges::any_of(app.parse_order(), [](const CLI::Option* option) {
        return !option->check_name("--widget-report");
    });
    // As for a program that is opened in the window.
    if (is_cuda_source(setup.input)) {
        setup.gpu = arguments.has_gpu ? setup.gpu : Model::kRealGpu;
        arguments.view = app.count("--view") != 0 ? arguments.view : "code";
    }
    show(arguments);
    return 0;
}

}  // namespace
}  // namespace warpscope::gui

int main(int argc, char** argv) {
    try {
        return warpscope::gui::run(argc, argv);
    } catch (const warpscope::InputError& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "warpscope-gui: error: %s\n", error.what());
        return 1;
    }
}
