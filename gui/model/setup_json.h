// One run's choices as JSON, as an experiment and the history of runs store them.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>

#include "viewer/protocol/messages.h"

namespace warpscope::gui {

using Json = nlohmann::json;

/// A file need not be UTF-8, so each byte is stored as the character of that number.
std::string widen(std::string_view bytes);
std::string narrow(std::string_view text);

/// With the files that are included.
Json setup_json(const protocol::Load& setup,
                const std::function<bool(const std::string&)>& includes);
/// Throws InputError, or an exception of the JSON library.
protocol::Load read_setup(const Json& json);

}  // namespace warpscope::gui
