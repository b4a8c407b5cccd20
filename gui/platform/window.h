// An SDL2 window with OpenGL and Dear ImGui, on the desktop or on a page's canvas.
#pragma once

#include <SDL.h>

#include "app/app.h"

namespace warpscope::gui {

class Window {
public:
    /// Throws std::runtime_error if there is no display or no OpenGL.
    Window(Model& model, OpenPath open_path);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    void handle(const SDL_Event& event);
    /// Call when the model has changed.
    void invalidate() { frames_owed_ = kFramesToSettle; }

    /// An idle window draws nothing.
    bool needs_frame() const;
    void draw_frame();

private:
    /// ImGui takes a few frames to work through queued input and to size what it laid out.
    static constexpr int kFramesToSettle = 4;

    Model& model_;
    App app_;
    SDL_Window* window_ = nullptr;
    SDL_GLContext context_ = nullptr;
    float pixel_ratio_ = 0;
    int frames_owed_ = kFramesToSettle;
};

}  // namespace warpscope::gui
