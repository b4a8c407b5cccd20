// Colours, spacing and the font.
#pragma once

#include <imgui.h>

#include "trace/stall.h"

namespace warpscope::gui {

inline constexpr ImU32 kBackground = IM_COL32(20, 23, 28, 255);
inline constexpr ImU32 kPanel = IM_COL32(27, 31, 38, 255);
inline constexpr ImU32 kRaised = IM_COL32(43, 49, 60, 255);
inline constexpr ImU32 kText = IM_COL32(226, 230, 236, 255);
inline constexpr ImU32 kMuted = IM_COL32(148, 157, 171, 255);
inline constexpr ImU32 kAccent = IM_COL32(38, 108, 190, 255);
inline constexpr ImU32 kHighlight = IM_COL32(126, 190, 255, 255);
inline constexpr ImU32 kWarning = IM_COL32(255, 196, 90, 255);
inline constexpr ImU32 kErrorBackground = IM_COL32(84, 30, 34, 255);

ImU32 colour_of(Stall stall);

constexpr ImU32 with_alpha(ImU32 colour, unsigned alpha) {
    return (colour & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

void apply_theme();

/// Rebuilds the font atlas so that text is sharp with this many device pixels to a point.
void load_font(float pixel_ratio);

}  // namespace warpscope::gui
