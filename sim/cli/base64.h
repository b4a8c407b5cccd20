// Bytes as the text that a link or a page can hold.
#pragma once

#include <string>
#include <string_view>

namespace warpscope::cli {

std::string to_base64(std::string_view bytes);
/// Takes the alphabet of URLs too, and stops at the first character of neither.
std::string from_base64(std::string_view text);

}  // namespace warpscope::cli
