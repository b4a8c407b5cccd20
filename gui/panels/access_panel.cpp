// The selected warp's latest memory instruction: its lanes, where they point, and its journey.
#include <fmt/core.h>

#include <set>

#include "panels/journey.h"
#include "reports/ratio.h"
#include "support/bits.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

using Kind = AccessReport::Kind;
using Request = AccessReport::Request;

constexpr Address kWordBytes = 4;

std::string verdict(const AccessReport& access) {
    const std::string lanes = counted(count_bits(access.lanes), "lane");
    if (access.kind == Kind::Shared) {
        return fmt::format(
            "{} take {} through the banks: {}.", lanes, counted(access.wavefronts, "wavefront"),
            access.conflicts == 0 ? "no conflict"
                                  : fmt::format("{} more than the ideal", access.conflicts));
    }
    Count sectors = 0;
    Count lines = 0;
    for (const Request& request : access.requests) {
        sectors += count_sectors(request.sectors);
        lines += request.sectors != 0 ? 1 : 0;
    }
    std::set<Address> distinct;
    for (const unsigned lane : SetBits(access.lanes)) {
        distinct.insert(access.addresses[lane]);
    }
    const std::string touched =
        fmt::format("{} touch {} in {}", lanes, counted(sectors, "sector"), counted(lines, "line"));
    if (access.kind == Kind::Constant) {
        return fmt::format(
            "{} read constant memory. Distinct addresses, each of which takes a cycle: {}.", lanes,
            distinct.size());
    }
    return access.kind != Kind::Global
               ? touched + "."
               : fmt::format(
                     "{}, and use {} of those sectors' bytes.", touched,
                     percent(ratio(distinct.size() * access.bytes, sectors * kSectorBytes)));
}

class LaneDiagram {
public:
    /// A click on a lane chooses it.
    LaneDiagram(const AccessReport& access, const Canvas& canvas, unsigned& chosen)
        : access_(access), canvas_(canvas), area_(canvas.box()), chosen_(chosen) {
        names_ = area_.take_left(ems(3.2F));
        draw_numbers(band("", ems(0.9F)), kWarpSize);
        lanes_ = band("Lanes", ems(0.9F));
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            const Box box = lanes_.column(lane, kWarpSize, 1);
            const bool takes_part = (access.lanes >> lane & 1) != 0;
            const ImU32 active = lane == chosen ? theme().highlight : theme().text;
            canvas.fill(box, takes_part ? active : theme().raised, 2);
            if (canvas.hovers(box) &&
                canvas.clicked(box, takes_part ? describe(lane)
                                               : fmt::format("Lane {} takes no part", lane)) &&
                takes_part) {
                chosen = lane;
            }
        }
    }

    void draw_sectors() {
        std::vector<const Request*> lines;
        for (const Request& request : access_.requests) {
            if (request.sectors != 0) {
                lines.push_back(&request);
            }
        }
        std::ranges::sort(lines, {}, &Request::line);
        band("", area_.height - ems(2.6F));
        const Box strip = band("Sectors", ems(1.4F));
        const Box titles = band("Lines", ems(1.2F));
        for (std::size_t index = 0; index < lines.size(); ++index) {
            const Request& request = *lines[index];
            const Box line = strip.column(index, lines.size(), 4);
            for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
                canvas_.fill(line.column(sector, kSectorsPerLine, 1),
                             (request.sectors >> sector & 1) != 0 ? with_alpha(kOrange, 80)
                                                                  : theme().raised);
            }
            const Box title = titles.column(index, lines.size(), 4);
            canvas_.fill({title.x, title.y + 2, title.width, 1}, theme().muted);
            canvas_.label({title.x, title.y + 3, title.width, title.height - 3}, request.name,
                          theme().muted);
            canvas_.clicked(line, request.name);
            unsigned lit = 0;  // The sectors whose middle is used, where a label stands.
            for (const unsigned lane : SetBits(request.lanes)) {
                // Local memory is interleaved by lane, and the texture unit keeps its addresses to
                // itself.
                const bool known = access_.kind != Kind::Texture;
                const Address within = access_.kind == Kind::Local
                                           ? lane * kWordBytes
                                           : access_.addresses[lane] % kLineBytes;
                const float width =
                    line.width *
                    static_cast<float>(access_.kind == Kind::Local ? kWordBytes : access_.bytes) /
                    kLineBytes;
                const Box used = {line.at(static_cast<float>(within) / kLineBytes, 0).x, line.y,
                                  std::max(width + 0.5F, 1.0F), line.height};
                lit |= known && within % kSectorBytes == kSectorBytes / 2
                           ? 1U << within / kSectorBytes
                           : 0;
                canvas_.fill(used, known ? ImU32{kOrange} : 0);
                connect(lane, (known ? used : line).at(0.5F, 0));
            }
            for (unsigned sector = 0; sector < kSectorsPerLine && line.width > ems(3); ++sector) {
                const Box box = line.column(sector, kSectorsPerLine);
                canvas_.fill({box.x - 1, box.y, sector == 0 ? 0.0F : 2.0F, box.height},
                             theme().panel);
                if (box.width > ems(4)) {
                    canvas_.label(box, fmt::format("sector {}", sector),
                                  (lit >> sector & 1) != 0 ? ink_on(kOrange) : theme().text);
                }
            }
        }
    }

    void draw_banks(unsigned banks) {
        std::vector<std::set<Address>> words(banks);
        for (const unsigned lane : SetBits(access_.lanes)) {
            for (Address byte = 0; byte < access_.bytes; byte += kWordBytes) {
                const Address word = (access_.addresses[lane] + byte) / kWordBytes;
                words[word % banks].insert(word);
            }
        }
        band("", 0.4F * area_.height);
        const Box heads = band("Banks", ems(0.9F));
        draw_numbers(band("", ems(0.9F)), banks);
        const Box stacks = band("Words", area_.height).inset(0, 2);
        const std::size_t depth =
            std::max<std::size_t>(std::ranges::max(words, {}, &std::set<Address>::size).size(), 3);
        for (unsigned bank = 0; bank < banks; ++bank) {
            const Box head = heads.column(bank, banks, 1);
            canvas_.fill(head, theme().raised, 2);
            const Box stack = stacks.column(bank, banks, 1);
            for (std::size_t level = 0; level < words[bank].size(); ++level) {
                canvas_.fill(
                    stack.row(level, depth, 0.7F),
                    access_.conflicts != 0 && words[bank].size() > 1 ? kVermilion : kYellow);
            }
            canvas_.clicked(stack, fmt::format("Bank {} must give {}, one at a time", bank,
                                               counted(words[bank].size(), "different word")));
        }
        for (const unsigned lane : SetBits(access_.lanes)) {
            connect(
                lane,
                heads.column(access_.addresses[lane] / kWordBytes % banks, banks, 1).at(0.5F, 0));
        }
    }

private:
    Box band(const char* name, float height) {
        canvas_.label(names_.take_top(height), name, theme().muted, Canvas::kLeft);
        return area_.take_top(height);
    }

    /// Every one, or else every eighth, which may take the room of its neighbours.
    void draw_numbers(const Box& strip, unsigned count) const {
        const unsigned step = strip.width / static_cast<float>(count) >= ems(1.1F) ? 1 : 8;
        for (unsigned number = 0; number < count; number += step) {
            Box box = strip.column(number, count, 1);
            box.width *= static_cast<float>(step);
            canvas_.label(box, std::to_string(number), theme().muted,
                          step == 1 ? Canvas::kCentre : Canvas::kLeft);
        }
    }

    std::string describe(unsigned lane) const {
        const auto request = std::ranges::find_if(
            access_.requests, [&](const Request& each) { return (each.lanes >> lane & 1) != 0; });
        const bool in_line = access_.kind == Kind::Global || access_.kind == Kind::Constant;
        return access_.kind == Kind::Texture || request == access_.requests.end()
                   ? ""
                   : fmt::format(
                         "Lane {}: {} at {} + {}", lane, counted(access_.bytes, "byte"),
                         request->name,
                         in_line ? access_.addresses[lane] % kLineBytes : access_.addresses[lane]);
    }

    void connect(unsigned lane, ImVec2 end) const {
        const Box box = lanes_.column(lane, kWarpSize, 1);
        const bool pointed_at = canvas_.hovers(box) || lane == chosen_;
        canvas_.list().AddLine(box.at(0.5F, 1), end,
                               pointed_at ? theme().highlight : with_alpha(theme().muted, 150),
                               pointed_at ? 2.5F : 1);
    }

    const AccessReport& access_;
    const Canvas& canvas_;
    Box area_;
    Box names_;
    Box lanes_;
    unsigned chosen_;
};

/// The lane that is followed, which lasts as long as its access is on view.
struct ChosenLane {
    AccessName access;
    unsigned lane = 0;
};

void draw_access_panel(const Ui& ui, ChosenLane& chosen) {
    Model& model = ui.model();
    const AccessReport& access = model.view(protocol::kAccess).access;
    const bool own = model.warp(model.slot()) != nullptr;
    const bool back = button("Previous access", "previous_access", "Of the selected warp");
    if (next_button("Next access", "next_access", "Of the selected warp") || back) {
        model.stop_following();
        model.find(back ? Direction::Back : Direction::Forwards, WarpEvent::kAccess, own);
    }
    if (access.requests.empty() || access.pc >= model.listing().instructions.size()) {
        const MemoryTraffic& traffic = model.analysis().traffic;
        const bool has_none =
            model.run_ended() && traffic.l1.read + traffic.l1.written + traffic.shared.read +
                                         traffic.constant.lookups + traffic.texture.lookups ==
                                     0;
        return paragraph(
            "access",
            has_none ? "This launch makes no access to memory, so there is nothing to follow."
                     : fmt::format("Warp w{} has made no access by this cycle.", model.slot()),
            theme().muted);
    }
    if (const AccessName name = {access.slot, access.pc, access.issued}; chosen.access != name) {
        chosen = {name, slowest_lane(access)};
    }
    const Listing::Row& row = model.listing().instructions[access.pc];
    {
        const Using mono(Face::Mono);
        const std::string title = fmt::format("w{}, line {}: {}", access.slot, row.line, row.text);
        same_line_if_room(width_of(title));
        paragraph("access_instruction", title, theme().highlight);
        tooltip(source_line(model.listing(), row));
    }
    paragraph("access", verdict(access));
    if (access.kind == Kind::Shared) {
        legend({{kYellow, "A word that is wanted"}, {kVermilion, "Words that share a bank"}});
    } else if (access.kind == Kind::Texture) {
        legend({{with_alpha(kOrange, 80), "Holds a texel that is wanted"},
                {theme().raised, "Not touched"}});
    } else {
        legend({{kOrange, "Bytes used"},
                {with_alpha(kOrange, 80), "Moved in vain"},
                {theme().raised, "Not touched"}});
    }
    {
        const Using small(Face::Small);
        const Canvas canvas("access_lanes",
                            std::clamp(0.3F * ImGui::GetContentRegionAvail().y, ems(8), ems(16)),
                            "");
        LaneDiagram diagram(access, canvas, chosen.lane);
        if (access.kind == Kind::Shared) {
            diagram.draw_banks(ui.machine().shared.banks);
        } else {
            diagram.draw_sectors();
        }
    }
    draw_journey(ui, access, chosen.lane);
}

}  // namespace

Draw access_panel() {
    return [chosen = ChosenLane()](const Ui& ui) mutable { draw_access_panel(ui, chosen); };
}

}  // namespace warpscope::gui
