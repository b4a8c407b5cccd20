// Which cycles the timeline has on screen.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/types.h"

namespace warpscope::gui {

class Viewport {
public:
    static constexpr double kLeastColumnPixels = 1;

    double first_cycle() const { return first_cycle_; }
    double pixels_per_cycle() const { return pixels_per_cycle_; }
    double cycle_at(double x) const { return first_cycle_ + x / pixels_per_cycle_; }
    double x_of(Cycle cycle) const {
        return (static_cast<double>(cycle) - first_cycle_) * pixels_per_cycle_;
    }

    /// A power of two, so that tiles serve a range of zooms.
    Cycle cycles_per_column() const {
        return std::bit_ceil(static_cast<Cycle>(std::ceil(kLeastColumnPixels / pixels_per_cycle_)));
    }

    /// 1, 2 or 5 times a power of ten, and at least `pixels` apart.
    Cycle tick_spacing(double pixels) const {
        for (Cycle decade = 1;; decade *= 10) {
            for (const Cycle step : {decade, 2 * decade, 5 * decade}) {
                if (static_cast<double>(step) * pixels_per_cycle_ >= pixels) {
                    return step;
                }
            }
        }
    }

    void pan(double pixels) {
        first_cycle_ = std::max(0.0, first_cycle_ + pixels / pixels_per_cycle_);
    }

    /// Keeps the cycle under `x` where it is.
    void zoom(double factor, double x) {
        const double anchor = cycle_at(x);
        pixels_per_cycle_ = std::clamp(pixels_per_cycle_ * factor, least_pixels_per_cycle_, 40.0);
        first_cycle_ = std::max(0.0, anchor - x / pixels_per_cycle_);
    }

    void fit(Cycle cycles, double width) {
        first_cycle_ = 0;
        limit(cycles, width);
        zoom(width / static_cast<double>(std::max<Cycle>(cycles, 1)) / pixels_per_cycle_, 0);
    }

    /// Scrolls as little as keeps `cycle` clear of both edges.
    void reveal(Cycle cycle, double width) {
        const double x = x_of(cycle);
        pan(x - std::clamp(x, 0.1 * width, 0.8 * width));
    }

    /// Stops the run from being scrolled or zoomed out of sight.
    void limit(Cycle cycles, double width) {
        const auto length = static_cast<double>(std::max<Cycle>(cycles, 1));
        least_pixels_per_cycle_ = std::min(1.0, width / length);
        first_cycle_ =
            std::min(first_cycle_, std::max(0.0, length - 0.8 * width / pixels_per_cycle_));
    }

private:
    double first_cycle_ = 0;
    double pixels_per_cycle_ = 3;
    double least_pixels_per_cycle_ = 1e-9;
};

}  // namespace warpscope::gui
