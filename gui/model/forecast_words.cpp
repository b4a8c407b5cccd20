#include "model/forecast_words.h"

#include <fmt/core.h>

#include "model/times.h"
#include "reports/ratio.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

std::string launches_in_words(Count launches) {
    return with_commas(launches) + (launches == 1 ? " launch" : " launches");
}

/// Which launches the kernels' time is of.
std::string coverage_of(const Forecast& forecast) {
    const char* so_far = forecast.may_launch_more ? " made so far" : "";
    if (forecast.covered_launches != forecast.made_launches) {
        return fmt::format("{} of the {}{}", with_commas(forecast.covered_launches),
                           launches_in_words(forecast.made_launches), so_far);
    }
    return fmt::format(
        "the {}{}",
        forecast.made_launches == 1 ? "one launch" : launches_in_words(forecast.made_launches),
        so_far);
}

std::string basis_of(const Forecast& forecast) {
    const Forecast::Launch& launch = forecast.launch;
    std::string basis;
    if (forecast.ended_launches != 0) {
        basis = fmt::format("the {} that {} ended", launches_in_words(forecast.ended_launches),
                            forecast.ended_launches == 1 ? "has" : "have");
    }
    if (launch.cycles != 0) {
        basis += fmt::format(
            "{}{} of {} work, and an untimed trial of {} of its {}", basis.empty() ? "" : ", ",
            launch.share_done < 0.001 ? "under 0.1%" : "about " + percent(launch.share_done),
            forecast.made_launches == 1 ? "its" : fmt::format("launch {}'s", launch.index + 1),
            with_commas(launch.tried_blocks), counted(launch.blocks, "block"));
    }
    const Count known = forecast.ended_launches + (launch.cycles != 0 ? 1 : 0);
    return "This and the findings rest on " + basis + "." +
           (forecast.covered_launches > known ? " Launches of one shape are taken as alike." : "");
}

}  // namespace

ForecastWords forecast_words(const Model& model) {
    const Forecast& forecast = model.forecast();
    if (forecast.is_empty()) {
        return {};
    }
    const Forecast::Launch& launch = forecast.launch;
    const auto about = [&](Cycle cycles) {
        return "about " + format_time(model.microseconds(cycles));
    };
    ForecastWords words = {model.explored().cancelled
                               ? "First estimate, from before the run was cancelled"
                               : "First estimate, refined as the run goes on"};
    if (launch.cycles != 0) {
        words.brief = fmt::format("{} for launch {}, {}", about(launch.cycles), launch.index + 1,
                                  launch.kernel);
        words.time = words.brief + ". ";
        words.time[0] = 'A';
    }
    if (launch.cycles == 0 || forecast.covered_launches > 1) {
        words.brief = about(forecast.kernel_cycles) + " for " + coverage_of(forecast);
        words.time += "A" + words.brief.substr(1) + ". ";
    }
    words.time.pop_back();
    words.basis = basis_of(forecast);
    return words;
}

std::optional<double> share_of_time(const Model& model) {
    const Forecast& forecast = model.forecast();
    const Cycle now = model.explored().cycles;
    if (forecast.covered_launches != forecast.made_launches || now >= forecast.end) {
        return std::nullopt;
    }
    return std::max(1 - ratio(forecast.end - now, forecast.kernel_cycles), 0.0);
}

LaunchTime time_of_launch(const Model& model, std::size_t index) {
    const StreamSpan& span = model.history().spans[index];
    const Forecast::Launch& ahead = model.forecast().launch;
    if (!span.is_under_way) {
        return {LaunchTime::Kind::Final, span.cycles};
    }
    return ahead.index == index && ahead.cycles > span.cycles
               ? LaunchTime{LaunchTime::Kind::Forecast, ahead.cycles}
               : LaunchTime{LaunchTime::Kind::SoFar, span.cycles};
}

}  // namespace warpscope::gui
