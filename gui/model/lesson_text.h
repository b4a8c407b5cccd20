// A lesson's words as the reader sees them, with their numbers taken from the runs.
#pragma once

#include <span>

#include "model/model.h"

namespace warpscope::gui {

/// A row of the whole run's summary, a stall reason's share of the warps' time, or "Roof reached".
std::optional<SummaryRow> figure_of(const Model& model, std::string_view label);

/// "{1 Cycles}" is a figure of run 1, and "{1/0 Cycles}" that as a multiple of run 0's.
struct Quantity {
    unsigned run = 0;
    std::optional<unsigned> against;
    std::string label;
};

/// Other braces stay as they are.
std::string replace_quantities(std::string_view text,
                               const std::function<std::string(const Quantity&)>& replacement);

/// Without the marks of its claims. A figure that is not there yet is an ellipsis.
std::string as_read(std::string_view text, std::span<const Model* const> runs = {});

inline bool is_web_link(std::string_view link) {
    return link.starts_with("https://") || link.starts_with("http://");
}
/// Of a link such as "banks", "banks.md" or "../banks/lesson.md".
std::string lesson_named_in(std::string_view link);

/// What lies between the pieces of code in some Markdown.
void for_each_prose_part(std::string_view text, const std::function<void(std::string_view)>& use);

}  // namespace warpscope::gui
