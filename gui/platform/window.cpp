#include "platform/window.h"

#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include <imgui_impl_sdl2.h>
#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>

#include "support/os/host.h"

namespace warpscope::gui {
namespace {

constexpr int kWidth = 1366;
constexpr int kHeight = 768;
/// The first frame after a rest must not play through the whole of it.
constexpr float kLongestFrameSeconds = 0.1F;

#ifdef __EMSCRIPTEN__
constexpr int kProfile = SDL_GL_CONTEXT_PROFILE_ES;
constexpr int kMinorVersion = 0;
constexpr const char* kShaderVersion = "#version 300 es";
#else
constexpr int kProfile = SDL_GL_CONTEXT_PROFILE_CORE;
constexpr int kMinorVersion = 2;
constexpr const char* kShaderVersion = "#version 150";
#endif

}  // namespace

Window::Window(Workspace& workspace, Platform& platform)
    : workspace_(workspace), platform_(platform), app_(workspace, platform) {
    ImGui::CreateContext();
    ImPlot::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {kWidth, kHeight};
    ImGui::GetIO().ConfigInputTextCursorBlink = false;  // An idle window draws nothing.
    apply_theme(true);
    open();
}

void Window::open() {
    // Otherwise SDL takes every key of the page.
    SDL_SetHint(SDL_HINT_EMSCRIPTEN_KEYBOARD_ELEMENT, "#canvas");
    if (SDL_Init(SDL_INIT_VIDEO) == 0) {
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, kProfile);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, kMinorVersion);
        window_ = SDL_CreateWindow(
            "Warpscope", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, kWidth, kHeight,
            SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    }
    context_ = window_ == nullptr ? nullptr : SDL_GL_CreateContext(window_);
    if (context_ == nullptr) {
        problem_ = std::string("cannot open a window with OpenGL: ") + SDL_GetError();
        return;
    }
#ifndef __EMSCRIPTEN__
    SDL_GL_SetSwapInterval(1);
#endif
    ImGui_ImplSDL2_InitForOpenGL(window_, context_);
    ImGui_ImplOpenGL3_Init(kShaderVersion);
}

Window::~Window() {
    if (problem_.empty()) {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplSDL2_Shutdown();
        SDL_GL_DeleteContext(context_);
    }
    ImPlot::DestroyContext();
    ImGui::DestroyContext();
    SDL_Quit();
}

void Window::handle(const SDL_Event& event) {
    if (problem_.empty()) {
        ImGui_ImplSDL2_ProcessEvent(&event);
        invalidate();
    }
}

void Window::set_context_lost(bool lost) {
    context_lost_ = lost;
    pixel_ratio_ = 0;  // So that the fonts and shaders are made again.
    invalidate();
}

void Window::reload_fonts() {
    pixel_ratio_ = 0;
    invalidate();
}

bool Window::needs_frame() const {
    return frames_owed_ > 0 || workspace_.model().playing() || ImGui::IsAnyMouseDown() ||
           !ImGui::GetCurrentContext()->InputEventsQueue.empty();
}

void Window::draw_frame(const std::function<void()>& before_swap) {
    frames_owed_ = std::max(frames_owed_ - 1, 0);
    if (problem_.empty()) {
        ImGui_ImplSDL2_NewFrame();
    }
    ImGuiIO& io = ImGui::GetIO();
    if (const float ratio = std::max(io.DisplayFramebufferScale.x, 1.0F);
        std::abs(ratio - pixel_ratio_) > 0.05F) {
        pixel_ratio_ = ratio;
        load_fonts(ratio, platform_.other_fonts);
        if (draws()) {
            ImGui_ImplOpenGL3_DestroyDeviceObjects();  // NewFrame makes them again, with the new
                                                       // atlas.
        }
    }
    if (draws()) {
        ImGui_ImplOpenGL3_NewFrame();
    }
    const Stopwatch stopwatch;
    ImGui::NewFrame();
    workspace_.advance(std::min(io.DeltaTime, kLongestFrameSeconds));
    app_.draw();
    ImGui::Render();
    for (const ProbedWidget& widget : probed_widgets()) {
        note_characters(widget.text);
        note_characters(widget.meaning.label);
    }
    if (has_new_characters()) {
        reload_fonts();
    }
    build_seconds_ = stopwatch.seconds();
    if (draws()) {
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        if (before_swap) {
            before_swap();
        }
        SDL_GL_SwapWindow(window_);
    }
}

}  // namespace warpscope::gui
