#include "platform/window.h"

#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include <imgui_impl_sdl2.h>
#include <imgui_internal.h>

#include <algorithm>
#include <stdexcept>

#include "widgets/theme.h"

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

void require(bool succeeded) {
    if (!succeeded) {
        throw std::runtime_error(std::string("cannot open a window with OpenGL: ") +
                                 SDL_GetError());
    }
}

}  // namespace

Window::Window(Model& model, OpenPath open_path)
    : model_(model), app_(model, std::move(open_path)) {
    // Otherwise SDL takes every key of the page.
    SDL_SetHint(SDL_HINT_EMSCRIPTEN_KEYBOARD_ELEMENT, "#canvas");
    require(SDL_Init(SDL_INIT_VIDEO) == 0);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, kProfile);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, kMinorVersion);
    window_ = SDL_CreateWindow("Warpscope", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, kWidth,
                               kHeight,
                               SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    require(window_ != nullptr);
    context_ = SDL_GL_CreateContext(window_);
    require(context_ != nullptr);
#ifndef __EMSCRIPTEN__
    SDL_GL_SetSwapInterval(1);
#endif

    ImGui::CreateContext();
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_DockingEnable;
    ImGui::GetIO().IniFilename = nullptr;
    apply_theme();
    ImGui_ImplSDL2_InitForOpenGL(window_, context_);
    ImGui_ImplOpenGL3_Init(kShaderVersion);
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
    SDL_GL_DeleteContext(context_);
    SDL_DestroyWindow(window_);
    SDL_Quit();
}

void Window::handle(const SDL_Event& event) {
    // A tab takes a click only if it was hovered a frame before, which a tap or a quick hand skips.
    if (event.type == SDL_MOUSEBUTTONDOWN &&
        !ImGui::GetCurrentContext()->InputEventsQueue.empty()) {
        draw_frame();
    }
    ImGui_ImplSDL2_ProcessEvent(&event);
    invalidate();
}

bool Window::needs_frame() const {
    return frames_owed_ > 0 || model_.playing() || ImGui::IsAnyItemActive() ||
           !ImGui::GetCurrentContext()->InputEventsQueue.empty();
}

void Window::draw_frame() {
    frames_owed_ = std::max(frames_owed_ - 1, 0);
    ImGui_ImplSDL2_NewFrame();
    ImGuiIO& io = ImGui::GetIO();
    if (const float ratio = std::max(io.DisplayFramebufferScale.x, 1.0F);
        std::abs(ratio - pixel_ratio_) > 0.05F) {
        pixel_ratio_ = ratio;
        load_font(ratio);
        ImGui_ImplOpenGL3_DestroyDeviceObjects();  // NewFrame makes them again, with the new atlas.
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
    model_.advance(std::min(io.DeltaTime, kLongestFrameSeconds));
    app_.draw();
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    SDL_GL_SwapWindow(window_);
}

}  // namespace warpscope::gui
