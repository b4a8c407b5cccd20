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

}  // namespace warpscope::gui
