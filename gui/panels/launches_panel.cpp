// The run's launches with their times. The other panels follow the one that is chosen.
#include <fmt/core.h>

#include <span>

#include "model/forecast_words.h"
#include "panels/panels.h"
#include "reports/ratio.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

struct Longest {
    Cycle cycles = 0;
    std::optional<std::size_t> slowest;  ///< The launch, if it is known to stand out.
};

Longest longest_of(const Model& model, std::size_t launches) {
    std::vector<LaunchTime> times(launches);
    for (std::size_t index = 0; index < launches; ++index) {
        times[index] = time_of_launch(model, index);
    }
    const auto longest = std::ranges::max_element(times, {}, &LaunchTime::cycles);
    const bool may_be_overtaken = std::ranges::any_of(times, [&](const LaunchTime& time) {
        return time.kind == LaunchTime::Kind::SoFar && &time != &*longest;
    });
    // Where all take about as long, none stands out.
    if (may_be_overtaken ||
        ratio(longest->cycles, std::ranges::min(times, {}, &LaunchTime::cycles).cycles) <= 1.01) {
        return {longest->cycles, std::nullopt};
    }
    return {longest->cycles, static_cast<std::size_t>(longest - times.begin())};
}

void draw_launch(const Ui& ui, std::span<const StreamSpan> launches, std::uint32_t index,
                 const Longest& longest) {
    Model& model = ui.model();
    const StreamSpan& launch = launches[index];
    const std::string name = fmt::format("launches/{}", index + 1);
    const bool is_timed = !model.setup().program.functional;
    const bool is_slowest = longest.slowest == index;
    const auto [kind, cycles] = time_of_launch(model, index);
    const bool is_forecast = kind == LaunchTime::Kind::Forecast;
    const std::string time = is_timed ? format_time(model.microseconds(cycles)) +
                                            (kind == LaunchTime::Kind::SoFar ? " so far" : "")
                                      : "";
    const bool is_shown = model.view().launch == index;
    if (ImGui::Selectable(("##" + name).c_str(), is_shown) || take_activation(name)) {
        model.choose_launch(index);
    }
    probe(name, is_shown ? "on" : "off",
          {Role::Toggle, fmt::format("Launch {}, {}, {}{}{}", index + 1, launch.name, time,
                                     is_forecast ? " by first estimate" : "",
                                     is_slowest ? ", the slowest" : "")});
    tooltip(is_timed ? fmt::format("{}: {} from cycle {}{}{}", launch.name,
                                   counted(launch.cycles, "cycle"), with_commas(launch.start),
                                   launch.is_under_way ? " so far" : "",
                                   is_forecast ? ". Its time is a first estimate" : "")
                     : launch.name);
    const ImVec2 min = ImGui::GetItemRectMin();
    Box row = Box{min.x, min.y, ImGui::GetItemRectSize().x, ImGui::GetItemRectSize().y}.inset(5, 3);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto put = [&](const Box& box, const std::string& words, ImU32 colour, float align) {
        list.AddText({std::round(box.x + align * (box.width - width_of(words))), box.y}, colour,
                     words.c_str());
    };
    put(row.take_left(width_of(std::to_string(launches.size())) + 8), std::to_string(index + 1),
        theme().muted, 0);
    put(row.take_right(std::max(ems(4.2F), width_of(time) + 8)), (is_forecast ? "~" : "") + time,
        theme().text, 1);
    put(row.take_right(ems(3.6F)), is_slowest ? "slowest" : "", theme().warning, 1);
    const auto part = static_cast<float>(ratio(cycles, longest.cycles));
    list.AddRectFilled({row.x - 3, row.y - 1}, {row.x + part * row.width, row.bottom() + 1},
                       with_alpha(is_slowest ? kOrange : kSky, is_timed ? 70 : 0), 3);
    put(row, shortened(launch.name, row.width), theme().text, 0);
}

}  // namespace

void draw_launches_panel(const Ui& ui) {
    const Model& model = ui.model();
    const std::vector<StreamSpan>& spans = model.history().spans;
    const std::span launches(spans.begin(), std::ranges::find_if(spans, [](const StreamSpan& span) {
                                 return span.kind != StreamSpan::Kind::Launch;
                             }));
    if (launches.empty()) {
        return paragraph("launches",
                         model.run_ended() ? "The program launched no kernel." : "Running…",
                         theme().muted);
    }
    const Longest longest = longest_of(model, launches.size());
    if (model.explored().estimated) {
        paragraph("launches/estimated",
                  "Sampled: the times of large and repeated launches are estimates.",
                  theme().muted);
    }
    if (launches.size() >= History::kMaxSpans) {
        paragraph("launches", fmt::format("These are the first {}.", with_commas(launches.size())),
                  theme().muted);
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(launches.size()));
    // The list follows the cursor, and so opens on the slowest.
    ImGuiStorage& state = *ImGui::GetStateStorage();
    const ImGuiID key = ImGui::GetID("followed");
    const auto shown = static_cast<int>(model.view().launch);
    const float pitch = ImGui::GetTextLineHeightWithSpacing();
    if (const float top = pitch * static_cast<float>(shown) - ImGui::GetScrollY();
        state.GetInt(key) != shown && (top < 0 || top + pitch > ImGui::GetWindowHeight())) {
        ImGui::SetScrollFromPosY(top, 0.4F);
    }
    state.SetInt(key, shown);
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            draw_launch(ui, launches, static_cast<std::uint32_t>(index), longest);
        }
    }
}

}  // namespace warpscope::gui
