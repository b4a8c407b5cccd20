// What the window says of a run that has not ended.
#pragma once

#include <string>

#include "model/model.h"

namespace warpscope::gui {

/// All are empty unless the model has a forecast.
struct ForecastWords {
    std::string title = {};  ///< It stays the same while the run goes on, so it can be read aloud.
    std::string time = {};
    std::string basis = {};  ///< What the time and the findings rest on.
    std::string brief = {};  ///< The time alone, for the line of progress.
};

ForecastWords forecast_words(const Model& model);

/// The share of the kernels' time that has been simulated, by the first estimate. Nothing if that
/// leaves a launch out, or has been overtaken.
std::optional<double> share_of_time(const Model& model);

struct LaunchTime {
    enum class Kind : std::uint8_t { Final, Forecast, SoFar };

    Kind kind = Kind::Final;
    Cycle cycles = 0;
};

/// Of one of the history's launches.
LaunchTime time_of_launch(const Model& model, std::size_t index);

}  // namespace warpscope::gui
