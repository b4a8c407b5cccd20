#include "model/roofline.h"

#include <fmt/core.h>

#include <cmath>

#include "reports/ratio.h"
#include "support/text.h"

namespace warpscope::gui {

Roofline::Roofline(const Model& model, bool counts_flops) : flops(counts_flops) {
    const Peaks& peaks = model.history().peaks;
    const double gigahertz = model.loaded() ? model.loaded()->machine.chip.clock_mhz / 1000.0 : 0;
    peak = (flops ? peaks.flops : peaks.thread_instructions) * gigahertz;
    bandwidth = peaks.dram_bytes * gigahertz;
    for (const StreamSpan& span : model.history().spans) {
        if (span.kind != StreamSpan::Kind::Launch) {
            continue;
        }
        if (span.is_under_way && model.setup().program.sample) {
            being_sampled = launches;
        } else if (const Count work = flops ? span.flops : span.thread_instructions;
                   work != 0 && span.cycles > span.latency) {
            points.push_back({launches, span.name, span.start + span.cycles / 2,
                              span.dram_bytes == 0 ? HUGE_VAL : ratio(work, span.dram_bytes),
                              ratio(work, span.cycles - span.latency) * gigahertz,
                              flops ? span.tensor_peak * gigahertz : 0, span.is_estimate});
            tensor_peak = std::max(tensor_peak, points.back().tensor_peak);
        }
        ++launches;
    }
    if (const Point* shown = find(model.view().launch);
        shown != nullptr && shown->tensor_peak != 0) {
        tensor_peak = shown->tensor_peak;
    }
}

const Roofline::Point* Roofline::find(std::uint32_t launch) const {
    const auto found = std::ranges::find(points, launch, &Point::launch);
    return found == points.end() ? nullptr : &*found;
}

double Roofline::roof_over(const Point& point) const {
    return std::min(peak_for(point), point.intensity * bandwidth);
}

std::string Roofline::verdict(std::uint32_t launch) const {
    const Point* point = find(launch);
    if (launch >= History::kMaxSpans) {
        return fmt::format("Only the first {} launches are plotted.",
                           with_commas(History::kMaxSpans));
    }
    if (being_sampled == launch) {
        return fmt::format("Launch {} is not plotted: in a sampled run it must end first.",
                           launch + 1);
    }
    if (point == nullptr) {
        return fmt::format("Launch {} has done no {}.", launch + 1,
                           flops && launch < launches ? "floating-point work" : "work yet");
    }
    const std::string name =
        launches == 1 ? point->name : fmt::format("Launch {}, {},", launch + 1, point->name);
    const std::string deed =
        std::isinf(point->intensity)
            ? "has no DRAM traffic"
            : fmt::format("does {} {} for each DRAM byte", significant(point->intensity),
                          flops ? "FLOP" : "thread instructions");
    const double roof = roof_over(*point);
    return fmt::format("{}{} {}, so {} sets its roof. It reaches {} of that.",
                       point->is_estimate ? "Estimated by sampling: " : "", name, deed,
                       roof < peak_for(*point)   ? "DRAM"
                       : point->tensor_peak != 0 ? "the tensor units' speed"
                                                 : "the SMs' speed",
                       percent(point->speed / roof));
}

}  // namespace warpscope::gui
