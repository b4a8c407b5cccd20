#include "model/lesson_text.h"

#include <fmt/core.h>

#include "model/roofline.h"
#include "reports/ratio.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

SummaryRow share_figure(std::string_view label, double fraction) {
    return {std::string(label), percent(fraction), "", "per cent", 100 * fraction};
}

std::optional<Quantity> parse_quantity(std::string_view text) {
    const std::size_t space = text.find(' ');
    const std::vector<std::string_view> runs = split(text.substr(0, space), '/');
    if (space == text.npos || runs.empty() || runs.size() > 2 ||
        !std::ranges::all_of(runs,
                             [](auto run) { return parse_integer<unsigned>(run).has_value(); })) {
        return std::nullopt;
    }
    return Quantity{parse_integer<unsigned>(runs[0]).value_or(0),
                    runs.size() == 2 ? parse_integer<unsigned>(runs[1]) : std::nullopt,
                    std::string(text.substr(space + 1))};
}

std::string prose_as_read(std::string_view text, std::span<const Model* const> runs) {
    std::string result = replace_quantities(text, [&](const Quantity& quantity) -> std::string {
        const auto figure = [&](unsigned run) {
            return run < runs.size() ? figure_of(*runs[run], quantity.label) : std::nullopt;
        };
        const std::optional<SummaryRow> own = figure(quantity.run);
        const std::optional<SummaryRow> base = figure(quantity.against.value_or(quantity.run));
        if (!own || !base) {
            return "…";
        }
        return quantity.against ? fmt::format("{:.2f}", own->number / base->number) : own->value;
    });
    for (std::size_t at = result.find("[^");
         at != result.npos && result.find(']', at) != result.npos; at = result.find("[^", at)) {
        result.erase(at, result.find(']', at) + 1 - at);
    }
    return result;
}

}  // namespace

std::optional<SummaryRow> figure_of(const Model& model, std::string_view label) {
    const Summary& summary = model.history().summary;
    if (summary.rows.empty()) {
        return std::nullopt;
    }
    if (const SummaryRow* row = model.figure(label)) {
        return *row;
    }
    for (std::size_t stall = 0; stall < kStallCount; ++stall) {
        if (kStalls[stall].label == label) {
            return share_figure(label, summary.stall_shares[stall]);
        }
    }
    if (const Roofline roofline(model, true); label == "Roof reached" && !roofline.points.empty()) {
        const Roofline::Point& point = roofline.points[0];
        return share_figure(label, point.speed / roofline.roof_over(point));
    }
    return std::nullopt;
}

std::string replace_quantities(std::string_view text,
                               const std::function<std::string(const Quantity&)>& replacement) {
    std::string result;
    while (!text.empty()) {
        const std::size_t end = text[0] == '{' ? text.find('}') : text.npos;
        const std::optional<Quantity> quantity =
            end == text.npos ? std::nullopt : parse_quantity(text.substr(1, end - 1));
        result += quantity ? replacement(*quantity) : std::string(1, text[0]);
        text.remove_prefix(quantity ? end + 1 : 1);
    }
    return result;
}

std::string lesson_named_in(std::string_view link) {
    std::string name = to_lower(link.substr(0, link.find('#')));
    for (const std::string_view end : {"/lesson.md", "/exercise.md", ".md", "/"}) {
        name.resize(name.size() - (name.ends_with(end) ? end.size() : 0));
    }
    return std::string(file_name(name));
}

void for_each_prose_part(std::string_view text, const std::function<void(std::string_view)>& use) {
    for (std::size_t at = 0;
         (at = std::min(text.find('`', at), text.find("~~~", at))) != text.npos;) {
        const std::string_view fence = text.substr(at, text.find_first_not_of(text[at], at) - at);
        const std::size_t end = text.find(fence, at + fence.size());
        if (end == text.npos) {
            at += fence.size();
            continue;
        }
        use(text.substr(0, at));
        text.remove_prefix(end + fence.size());
        at = 0;
    }
    use(text);
}

std::string as_read(std::string_view text, std::span<const Model* const> runs) {
    std::string result;
    const char* done = text.data();
    for_each_prose_part(text, [&](std::string_view prose) {
        result.append(done, prose.data()).append(prose_as_read(prose, runs));
        done = prose.data() + prose.size();
    });
    return result.append(done, text.data() + text.size());
}

}  // namespace warpscope::gui
