// An SDL2 window with OpenGL and Dear ImGui, on the desktop or on a page's canvas.
#pragma once

#include <SDL.h>

#include "app/app.h"

namespace warpscope::gui {

class Window {
public:
    /// If there is no display or no OpenGL, it still lays out its widgets, and draws none.
    Window(Workspace& workspace, Platform& platform);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Why nothing is drawn, or nothing.
    const std::string& problem() const { return problem_; }

    void handle(const SDL_Event& event);
    /// Call when the workspace has changed.
    void invalidate() { frames_owed_ = kFramesToSettle; }
    /// While a page's context is lost, nothing is sent to it.
    void set_context_lost(bool lost);
    /// Call when the platform has more fonts than before.
    void reload_fonts();

    /// An idle window draws nothing.
    bool needs_frame() const;
    /// `before_swap` may read the picture.
    void draw_frame(const std::function<void()>& before_swap = {});
    /// The time that the last frame took to build, without drawing it.
    double build_seconds() const { return build_seconds_; }

private:
    /// ImGui takes a few frames to work through queued input and to size what it laid out.
    static constexpr int kFramesToSettle = 4;

    void open();
    bool draws() const { return problem_.empty() && !context_lost_; }

    Workspace& workspace_;
    const Platform& platform_;
    App app_;
    SDL_Window* window_ = nullptr;
    SDL_GLContext context_ = nullptr;
    std::string problem_;
    bool context_lost_ = false;
    float pixel_ratio_ = 0;
    int frames_owed_ = kFramesToSettle;
    double build_seconds_ = 0;
};

}  // namespace warpscope::gui
