// Each launch's speed against its work per DRAM byte, under the GPU's two limits.
#pragma once

#include "model/model.h"

namespace warpscope::gui {

/// Speeds are in billions a second, once the launch has started.
struct Roofline {
    struct Point {
        std::uint32_t launch = 0;
        std::string name;
        Cycle middle = 0;
        double intensity = 0;  ///< Infinite if it has no DRAM traffic.
        double speed = 0;
        double tensor_peak = 0;  ///< If the tensor units do most of its work, this is its roof.
        bool is_estimate = false;
    };

    /// The work is FLOP, or else thread instructions.
    Roofline(const Model& model, bool counts_flops);

    /// Null if that launch has done no such work.
    const Point* find(std::uint32_t launch) const;
    double peak_for(const Point& point) const {
        return point.tensor_peak != 0 ? point.tensor_peak : peak;
    }
    double roof_over(const Point& point) const;
    /// In a sentence or two.
    std::string verdict(std::uint32_t launch) const;

    bool flops;
    std::uint32_t launches = 0;
    /// The launch, if any, whose counts and cycles do not yet belong together.
    std::optional<std::uint32_t> being_sampled;
    double peak = 0;
    /// For the types of the launch on view, or else of the fastest that has one. 0 if none has.
    double tensor_peak = 0;
    double bandwidth = 0;
    std::vector<Point> points;
};

}  // namespace warpscope::gui
