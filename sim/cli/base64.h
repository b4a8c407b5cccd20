// Bytes as the text that a link or a page can hold.
#pragma once

#include <string>
#include <string_view>

namespace warpscope::cli {

std::string to_base64(std::string_view bytes);
/// Takes the alphabet of URLs too, and passes over spaces and line ends. It stops at any other
/// character.
std::string from_base64(std::string_view text);

}  // namespace warpscope::cli
