#include "panels/journey.h"

#include <fmt/core.h>

#include "model/narration.h"
#include "reports/ratio.h"
#include "support/bits.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

using Kind = AccessReport::Kind;
using Leg = AccessReport::Leg;
using Request = AccessReport::Request;

/// By AccessReport::Cache.
constexpr std::array<const char*, 4> kCaches = {"", "L1", "constant cache", "texture cache"};

ImU32 hop_colour(Hop hop) {
    constexpr std::array<ImU32, kHops.size()> kColours = {
        kGrey,   kVermilion, kRose, kSky,  kIndigo, kBrown, kYellow,
        kOrange, kPink,      kBlue, kSand, kOlive,  kGreen};
    return kColours[static_cast<std::size_t>(hop)];
}

Cycle end_of(const Request& request) {
    return request.legs.empty() ? 0 : request.legs.back().end;
}

bool is_in_dram(Hop hop) {
    return hop >= Hop::DramQueue && hop <= Hop::DramData;
}

bool passes(const Request& request, Hop first, Hop last) {
    return std::ranges::any_of(request.legs,
                               [&](const Leg& leg) { return leg.hop >= first && leg.hop <= last; });
}

const Request& request_of(const AccessReport& access, unsigned lane) {
    const auto found = std::ranges::find_if(
        access.requests, [&](const Request& each) { return (each.lanes >> lane & 1) != 0; });
    return found == access.requests.end() ? access.requests[0] : *found;
}

/// Only the levels that the request reaches are named.
std::string describe_way(const AccessReport& access, const Request& request, unsigned lane,
                         unsigned banks) {
    const Address address = access.addresses[lane];
    if (passes(request, Hop::Banks, Hop::Banks)) {
        return fmt::format("Lane {} wants byte {} of shared memory, in bank {}.", lane,
                           with_commas(address), address / 4 % banks);
    }
    // Local memory is interleaved by lane, and the texture unit keeps its addresses to itself.
    const Address within = access.kind == Kind::Local ? Address{lane} * 4 : address % kLineBytes;
    const std::string sector =
        access.kind == Kind::Texture ? "" : fmt::format("sector {} of ", within / kSectorBytes);
    const AccessReport::Home& home = request.home;
    std::vector<std::string> places;
    if (access.cache != AccessReport::Cache::None) {
        places.push_back(fmt::format("set {} of the {}", home.l1_set,
                                     kCaches[static_cast<std::size_t>(access.cache)]));
    }
    if (passes(request, Hop::Crossbar, Hop::CrossbarBack)) {
        places.push_back(fmt::format("set {} of L2 slice {}", home.l2_set, home.slice));
    }
    if (passes(request, Hop::DramQueue, Hop::DramData)) {
        places.push_back(
            fmt::format("row {} of bank {} in DRAM channel {}", home.row, home.bank, home.channel));
    }
    return fmt::format(
        "Lane {} wants {}{}.{}", lane, sector,
        access.kind == Kind::Local ? "a line of local memory" : "the line “" + request.name + "”",
        places.empty() ? "" : " Its request goes to " + listed(places) + ".");
}

std::string place_of(Hop hop, const AccessReport& access, const Request& request, unsigned sm) {
    const AccessReport::Home& home = request.home;
    switch (hop) {
        case Hop::Crossbar: return fmt::format("to slice {}", home.slice);
        case Hop::SliceQueue: return fmt::format("slice {}", home.slice);
        case Hop::DramQueue: return fmt::format("channel {}, bank {}", home.channel, home.bank);
        case Hop::RowOpening:
        case Hop::DramData: return fmt::format("bank {}, row {}", home.bank, home.row);
        case Hop::L2: return fmt::format("slice {}, set {}", home.slice, home.l2_set);
        case Hop::CrossbarBack: return fmt::format("to SM {}", sm);
        case Hop::L1:
            return access.cache == AccessReport::Cache::None
                       ? "not kept"
                       : fmt::format("{}, set {}", kCaches[static_cast<std::size_t>(access.cache)],
                                     home.l1_set);
        default: return fmt::format("SM {}", sm);
    }
}

void go_to(const Ui& ui, const AccessReport& access, const Request& request, const Leg& leg) {
    if (leg.hop != Hop::Banks) {
        ui.workspace.suggested_panel = is_in_dram(leg.hop) ? "dram" : "caches";
    }
    ui.model().follow(access, request, leg.begin + 1);
}

void draw_hops(const Ui& ui, const AccessReport& access, const Request& request) {
    const Cycle cursor = ui.model().view().cycle;
    for (const Leg& leg : request.legs) {
        const HopInfo& hop = kHops[static_cast<std::size_t>(leg.hop)];
        if (card(fmt::format("{}: {}", hop.label, counted(leg.end - leg.begin, "cycle")),
                 place_of(leg.hop, access, request, ui.model().sm()),
                 fmt::format("hop/{}", hop.label), hop_colour(leg.hop),
                 cursor > leg.begin && cursor <= leg.end, hop.meaning,
                 &leg != request.legs.data())) {
            go_to(ui, access, request, leg);
        }
    }
}

void draw_requests(const Ui& ui, const AccessReport& access, const Request& chosen,
                   unsigned& lane) {
    const Cycle end = end_of(*std::ranges::max_element(access.requests, {}, end_of));
    const Cycle length = std::max(end, access.issued + 1) - access.issued;
    const Using small(Face::Small);
    const std::size_t count = access.requests.size();
    const Canvas canvas(
        "journey",
        std::min(Canvas::remaining(ems(4)), ems(1.2F + 1.8F * static_cast<float>(count))), "");
    Box area = canvas.box();
    const Box names = area.take_left(std::min(width_of(chosen.name) + ems(1.5F), area.width / 2));
    const Box ruler = area.take_top(ems(1.1F));
    canvas.label(ruler.column(0, 2), "Cycle " + with_commas(access.issued), theme().muted,
                 Canvas::kLeft);
    canvas.label(ruler.column(1, 2), with_commas(access.issued + length), theme().muted,
                 Canvas::kRight);
    const auto x_of = [&](Cycle cycle) {
        return area.at(static_cast<float>(ratio(cycle - access.issued, length)), 0).x;
    };
    for (std::size_t index = 0; index < count; ++index) {
        const Request& request = access.requests[index];
        const Box row = area.row(index, count, 1.5F);
        if (&request == &chosen || row.height >= ems(0.8F)) {
            const float y = std::min(row.at(0, 0.5F).y - ems(0.5F), area.bottom() - ems(1));
            canvas.label({names.x, y, names.width - 4, ems(1)}, request.name,
                         &request == &chosen ? theme().highlight : theme().muted, Canvas::kLeft);
        }
        for (const Leg& leg : request.legs) {
            const Box box = {x_of(leg.begin), row.y, x_of(leg.end) - x_of(leg.begin), row.height};
            const HopInfo& hop = kHops[static_cast<std::size_t>(leg.hop)];
            canvas.fill(box, hop_colour(leg.hop));
            canvas.label(box.inset(2, 0), hop.label, ink_on(hop_colour(leg.hop)));
            if (canvas.hovers(box) &&
                canvas.clicked(box,
                               fmt::format("{}\n{}: {}\n{}", request.name, hop.label,
                                           counted(leg.end - leg.begin, "cycle"), hop.meaning))) {
                lane = request.lanes == 0 ? lane : lowest_bit(request.lanes);
                go_to(ui, access, request, leg);
            }
        }
        if (&request == &chosen && count > 1) {
            canvas.frame(row.inset(0, -1), theme().text, 0, 1);
        }
    }
    if (const Cycle cursor = ui.model().view().cycle; cursor <= access.issued + length) {
        canvas.fill({x_of(cursor), area.y, area.right() - x_of(cursor), area.height},
                    with_alpha(theme().panel, 70));
        canvas.fill({x_of(cursor) - 1, area.y, 2, area.height}, theme().highlight);
    }
}

}  // namespace

unsigned slowest_lane(const AccessReport& access) {
    const LaneMask lanes = std::ranges::max_element(access.requests, {}, end_of)->lanes;
    return lanes == 0 ? 0 : lowest_bit(lanes);
}

void draw_journey(const Ui& ui, const AccessReport& access, unsigned& lane) {
    ImGui::AlignTextToFramePadding();
    heading(access.ready == kNever
                ? "Its journey, as far as the run went"
                : "Its journey takes " + counted(access.ready - access.issued, "cycle"));
    std::vector<Choice> lanes;
    for (const unsigned each : SetBits(access.lanes)) {
        lanes.push_back({std::to_string(each), ""});
    }
    same_line_if_room(ems(8.5F));
    if (const auto chosen = choose("Follow lane", "lane", std::to_string(lane), lanes, ems(3))) {
        lane = parse_integer<unsigned>(*chosen).value_or(lane);
    }
    const Request& request = request_of(access, lane);
    if (const Request* followed = ui.model().followed();
        followed != nullptr && followed->line != request.line && ui.model().settled()) {
        ui.model().follow(access, request, ui.model().cursor());
    }
    paragraph("way", describe_way(access, request, lane, ui.machine().shared.banks));
    draw_hops(ui, access, request);
    draw_requests(ui, access, request, lane);
}

}  // namespace warpscope::gui
