// The memory chart: the levels from the lanes down to DRAM, and the traffic on each link.
#include <fmt/core.h>

#include "panels/panels.h"
#include "reports/ratio.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

constexpr float kLevelHeight = ems(2.5F);
constexpr float kLeastLinkHeight = ems(2.9F);

std::string in_units(Bytes bytes) {
    constexpr std::array<const char*, 4> kUnits = {"kB", "MB", "GB", "TB"};
    if (bytes < 1000) {
        return fmt::format("{} B", bytes);
    }
    std::size_t unit = 0;
    double amount = real(bytes) / 1000;
    for (; amount >= 999.5 && unit + 1 < kUnits.size(); ++unit) {
        amount /= 1000;
    }
    return fmt::format("{} {}", significant(amount), kUnits[unit]);
}

struct Level {
    const char* key;
    const char* title;
    const LinkTraffic& traffic;
    const char* rate_name;  ///< Null if it has no rate.
    bool knows_direction;
    const char* help;
};

std::string bytes_of(const Level& level) {
    const LinkTraffic& link = level.traffic;
    return level.knows_direction
               ? fmt::format("{} read\n{} written", in_units(link.read), in_units(link.written))
               : in_units(link.read + link.written);
}

std::string rate_of(const Level& level) {
    const LinkTraffic& link = level.traffic;
    if (level.rate_name == nullptr) {
        return "";
    }
    return link.lookups == 0
               ? "no look-ups"
               : fmt::format("{} {}", share(link.hits, link.lookups), level.rate_name);
}

/// The link above a level grows wider and warmer as it nears its peak.
void draw_level(const Canvas& canvas, Box area, const Level& level) {
    const LinkTraffic& link = level.traffic;
    const bool is_used = link.read + link.written != 0;
    const Box box = area.take_bottom(kLevelHeight);
    const ImU32 busy =
        link.peak_share > 0.7 ? kVermilion : (link.peak_share > 0.35 ? kOrange : kSky);
    const auto width = static_cast<float>(2 + 14 * link.peak_share);
    canvas.fill({area.x + 14 - width / 2, area.y, width, area.height},
                is_used ? busy : theme().raised);
    const std::string peak = is_used ? percent(link.peak_share) + " of peak" : "";
    const std::string words = is_used ? bytes_of(level) + "\n" + peak : "unused";
    const float height = ImGui::CalcTextSize(words.c_str()).y;
    canvas.wrapped_label({area.x + 28, area.at(0, 0.5F).y - height / 2, area.width - 28, height},
                         words, is_used ? theme().text : theme().muted);
    canvas.fill(box, theme().raised, 5);
    const std::string rate = rate_of(level);
    canvas.label(rate.empty() ? box : box.inset(0, 3).row(0, 2), level.title, theme().highlight);
    canvas.label(box.inset(0, 3).row(1, 2), rate, theme().text);
    const Box whole = {area.x, area.y, area.width, area.height + box.height};
    std::string spoken = fmt::format("{}: {}; {}.", level.title, words, rate);
    std::ranges::replace(spoken, '\n', ' ');
    Canvas::describe(std::string("traffic/") + level.key, whole, spoken);
    canvas.clicked(whole, level.help);
}

}  // namespace

void draw_traffic_panel(const Ui& ui) {
    const protocol::View& view = ui.model().view();
    const MemoryTraffic& traffic = ui.model().analysis().traffic;
    paragraph("traffic",
              view.whole.rows.empty()
                  ? "The launch so far"
                  : fmt::format("Launch {}: {}", view.launch + 1, view.whole.title),
              theme().muted);
    for (const auto& [name, cache] :
         {std::pair("Constant", traffic.constant), {"Texture", traffic.texture}}) {
        if (cache.lookups != 0) {
            paragraph(std::string("traffic/") + name,
                      fmt::format("{} cache: {} of {} hit.", name, share(cache.hits, cache.lookups),
                                  counted(cache.lookups, "look-up")));
        }
    }
    const Using small(Face::Small);
    const Canvas canvas("memory_chart",
                        Canvas::remaining(ems(1.5F) + 3 * (kLevelHeight + kLeastLinkHeight)), "");
    Box area = canvas.box();
    const Box lanes = area.take_top(ems(1.5F));
    canvas.fill(lanes, theme().raised, 5);
    canvas.label(lanes, "The lanes of all SMs", theme().highlight);
    const Box caches = area.row(0, 3);
    draw_level(
        canvas, caches.column(0, 2, 8),
        {"l1", "L1 cache", traffic.l1, "of loads hit", true,
         "Global and local memory, in whole sectors. The peak is that of the load/store units."});
    draw_level(
        canvas, caches.column(1, 2, 8),
        {"shared", "Shared memory", traffic.shared, "without conflict", false,
         "Each wavefront counts as a word from every bank. The rate is of the wavefronts that "
         "no bank conflict added."});
    draw_level(canvas, area.row(1, 3),
               {"l2", "L2 cache", traffic.l2, "of sectors hit", false,
                "Over the crossbar, in both directions. The peak is that of the SMs' ports or the "
                "slices', whichever is nearer."});
    const bool has_host = traffic.host.read + traffic.host.written != 0;
    draw_level(canvas, area.row(2, 3).column(0, has_host ? 2 : 1, 8),
               {"dram", "DRAM", traffic.dram, "row hits", true,
                "What the L2 missed or wrote back during the launch."});
    if (has_host) {
        draw_level(
            canvas, area.row(2, 3).column(1, 2, 8),
            {"host", "Host memory", traffic.host, nullptr, true,
             "Pinned and managed memory that the kernel itself reached, without any copies."});
    }
}

}  // namespace warpscope::gui
