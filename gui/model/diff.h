// The lines by which two texts differ.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope::gui {

struct DiffLine {
    bool is_added = false;
    std::uint32_t line = 0;  ///< In the later text if it was added, and otherwise in the earlier.
    std::string text;

    bool operator==(const DiffLine&) const = default;
};

/// The shortest such list, unless thousands of lines lie between the first change and the last.
std::vector<DiffLine> diff_lines(std::string_view earlier, std::string_view later);

}  // namespace warpscope::gui
