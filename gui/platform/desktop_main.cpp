// The desktop program: its arguments, and its event loop.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "base/text.h"
#include "host/host.h"
#include "platform/server_thread.h"
#include "platform/window.h"

namespace warpscope::gui {
namespace {

/// Caps the frame rate where the display does not.
constexpr Uint32 kFrameMilliseconds = 12;

void open_path(Model& model, const std::string& path) {
    try {
        model.open({{path, has_extension(path, ".toml") ? read_host_file(path) : ""}}, false);
    } catch (const InputError& error) {
        model.fail(error.what());
    }
}

void write_report(const std::string& path) {
    const std::string text = widget_report();
    write_host_file(path + ".new", std::as_bytes(std::span(text)));
    std::rename((path + ".new").c_str(), path.c_str());  // A reader never sees half of one.
}

void show(const protocol::Load& setup, const std::string& report_path) {
    std::optional<ServerThread> server;
    Model model([&server](protocol::Message request) { server.value().send(std::move(request)); });
    Window window(model, [&model](const std::string& path) { open_path(model, path); });
    ServerThread& simulator = server.emplace([] {
        SDL_Event wake = {.type = SDL_USEREVENT};
        SDL_PushEvent(&wake);
    });
    model.load(setup);

    for (bool open = true; open;) {
        const Uint32 frame_start = SDL_GetTicks();
        SDL_Event event;
        for (int got = window.needs_frame() ? SDL_PollEvent(&event) : SDL_WaitEvent(&event);
             got != 0; got = SDL_PollEvent(&event)) {
            open &= event.type != SDL_QUIT;
            if (event.type == SDL_DROPFILE) {
                open_path(model, event.drop.file);
                SDL_free(event.drop.file);
            }
            window.handle(event);
        }
        for (const protocol::Message& reply : simulator.take_replies()) {
            model.receive(reply);
        }
        window.draw_frame();
        if (!report_path.empty()) {
            write_report(report_path);
        }
        SDL_Delay(kFrameMilliseconds - std::min(kFrameMilliseconds, SDL_GetTicks() - frame_start));
    }
    server.reset();  // It posts events, so it must stop before SDL does.
}

int run(int argc, char** argv) {
    protocol::Load setup = Model::default_setup();
    std::vector<std::string> assignments;
    std::string report_path;
    CLI::App app("Warpscope's window", "warpscope-gui");
    app.add_option("input", setup.input, "A .cu file, an example's name or a workload .toml");
    app.add_option("--gpu", setup.gpu, "A preset, or a TOML file");
    app.add_option("--scheduler", setup.scheduler, "The warp scheduler");
    app.add_option("--set", assignments, "Override one setting, as KEY=VALUE")
        ->allow_extra_args(false);
    app.add_option("--widget-report", report_path, "For tests: keep this file listing the widgets");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    for (const std::string& text : assignments) {
        const Assignment assignment = parse_assignment(text);
        setup.settings[to_lower(assignment.key)] = assignment.value;
    }
    show(setup, report_path);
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
