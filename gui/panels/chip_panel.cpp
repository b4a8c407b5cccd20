// The whole chip: GPCs, TPCs and SMs with their blocks, the crossbar, L2 slices and DRAM channels.
#include <fmt/core.h>

#include "panels/panels.h"
#include "support/bits.h"
#include "support/text.h"
#include "widgets/timeline.h"

namespace warpscope::gui {
namespace {

/// A block slides into its SM for this long.
constexpr float kArrivalCycles = 12;

std::string block_name(Dim3 id) {
    if (id.z != 0) {
        return fmt::format("{},{},{}", id.x, id.y, id.z);
    }
    return id.y != 0 ? fmt::format("{},{}", id.x, id.y) : std::to_string(id.x);
}

class ChipDrawing {
public:
    ChipDrawing(const Ui& ui, const ChipReport& chip, const Canvas& canvas)
        : ui_(ui), chip_(chip), canvas_(canvas) {}

    void draw() {
        const Using small(Face::Small);
        Box area = canvas_.box();
        Box names = area.take_left(ems(3.5F));
        const float height = area.height;
        const auto band = [&](const char* name, float share, float most) {
            const float own = std::min(share * height, most);
            canvas_.label(names.take_bottom(own), name, theme().muted, Canvas::kLeft);
            return area.take_bottom(own);
        };
        const bool is_crowded = chip_.sms.size() > 32;
        const Box channels = band("DRAM", 0.15F, ems(is_crowded ? 3.2F : 6)).inset(0, 2);
        slices_ = band("L2", 0.1F, ems(is_crowded ? 1.4F : 2.5F)).inset(0, 1);
        const Box crossbar = band("Crossbar", 0.16F, ems(is_crowded ? 3.6F : 7)).inset(0, 3);
        const Box clusters = band("SMs", 1, area.height);
        draw_clusters(clusters);
        for (unsigned sm = 0; sm < chip_.sms.size(); ++sm) {
            draw_sm(sm);
        }
        draw_crossbar(crossbar);
        for (unsigned slice = 0; slice < chip_.slices.size(); ++slice) {
            draw_slice(slice);
        }
        for (unsigned channel = 0; channel < chip_.channels.size(); ++channel) {
            draw_channel(channel, channels.column(channel, chip_.channels.size(), 4));
        }
    }

private:
    Box sm_box(unsigned sm) const { return sms_[sm]; }

    /// Frames each GPC and TPC, and finds the place of each SM within them.
    void draw_clusters(const Box& area) {
        std::map<unsigned, std::map<unsigned, std::vector<unsigned>>> gpcs;
        std::size_t most_tpcs = 1;
        std::size_t most_sms = 1;
        for (unsigned sm = 0; sm < chip_.sms.size(); ++sm) {
            auto& tpcs = gpcs[chip_.sms[sm].gpc];
            std::vector<unsigned>& sms = tpcs[chip_.sms[sm].tpc];
            sms.push_back(sm);
            most_tpcs = std::max(most_tpcs, tpcs.size());
            most_sms = std::max(most_sms, sms.size());
        }
        sms_.resize(chip_.sms.size());
        for (std::size_t place = 0; const auto& [gpc, tpcs] : gpcs) {
            Box box = area.column(place++, gpcs.size(), 5);
            canvas_.fill(box, theme().background, 5);
            Canvas::describe(fmt::format("chip/gpc/{}", gpc), box,
                             fmt::format("GPC {} has {}.", gpc, counted(tpcs.size(), "TPC")));
            box = box.inset(2);
            const Box title = box.take_top(ems(0.95F));
            canvas_.label_any(title, {fmt::format("GPC {}", gpc), "GPC"}, theme().muted);
            canvas_.clicked(
                title, "A graphics processing cluster: TPCs that share a link to the crossbar");
            const std::size_t columns =
                best_columns(box, most_tpcs, 1.3F * static_cast<float>(most_sms));
            for (std::size_t index = 0; const auto& [tpc, sms] : tpcs) {
                place_sms(box.cell(index++, columns, divide_up(most_tpcs, columns), 3), tpc, sms,
                          most_sms);
            }
        }
    }

    void place_sms(Box box, unsigned tpc, const std::vector<unsigned>& sms, std::size_t places) {
        canvas_.frame(box, theme().muted, 4, 1);
        box = box.inset(std::min(3.0F, box.height / 10));
        if (box.height >= ems(2.9F)) {
            const std::string name = fmt::format("TPC {}", tpc);
            std::string whole = name;
            for (const unsigned sm : sms) {
                whole += fmt::format("{} {}", sm == sms[0] ? ": SM" : ",", sm);
            }
            // Taller SMs have their own names.
            const Box title = box.take_top(ems(0.85F));
            canvas_.label_any(title, {box.height < ems(3) ? whole : name, name}, theme().muted,
                              Canvas::kLeft);
        }
        for (std::size_t index = 0; index < sms.size(); ++index) {
            sms_[sms[index]] = box.column(index, places, 2);
        }
    }

    /// Above its channel.
    Box slice_box(unsigned slice) const {
        const std::size_t channels = chip_.channels.size();
        return slices_.column(slice % channels, channels, 4)
            .column(slice / channels, chip_.slices.size() / channels, 2);
    }

    void draw_blocks(const Box& strip, const ChipReport::SmLoad& load) const {
        const std::size_t places = std::max<std::size_t>(
            load.blocks.size(), ui_.model().analysis().occupancy.blocks_per_sm);
        for (std::size_t index = 0; index < load.blocks.size(); ++index) {
            const ChipReport::Block& block = load.blocks[index];
            const float newness =
                std::max(0.0F, 1 - static_cast<float>(block.age) / kArrivalCycles);
            Box box = strip.column(index, places, 2);
            box.height *= ui_.workspace.reduced_motion || block.age == 0 ? 1 : 1 - newness / 2;
            canvas_.fill(box, series_colour(block.launch), 3);
            if (newness > 0) {
                canvas_.frame(box, theme().text, 3);
            }
            const ImU32 ink = ink_on(series_colour(block.launch));
            if (box.width >= ems(1.5F) &&
                !canvas_.label(box, "block " + block_name(block.id), ink)) {
                canvas_.label(box, block_name(block.id), ink);
            }
        }
    }

    void draw_sm(unsigned sm) const {
        const ChipReport::SmLoad& load = chip_.sms[sm];
        const Box box = sm_box(sm);
        canvas_.fill(box, theme().raised, 4);
        Box inside = box.inset(std::min(5.0F, box.height / 12));
        if (inside.height >= ems(2.4F)) {
            canvas_.label(inside.take_top(ems(0.9F)), fmt::format("SM {}", sm), theme().text,
                          Canvas::kLeft);
        }
        draw_blocks(inside.take_top(std::min(ems(1.4F), inside.height / 3)).inset(0, 0.5F), load);
        inside.take_top(std::min(3.0F, inside.height / 10));
        const std::size_t columns =
            std::bit_ceil(best_columns(inside, load.warps.size(), 1) * 3 / 4 + 1);
        for (std::size_t slot = 0; slot < load.warps.size(); ++slot) {
            const Box cell =
                inside.cell(slot, columns, divide_up(load.warps.size(), columns), 1.5F);
            canvas_.fill(cell, colour_of(load.warps[slot]));
            if (cell.width > ems(2)) {
                canvas_.label(cell,
                              load.warps[slot] == Stall::Vacant ? "" : fmt::format("w{}", slot),
                              ink_on(colour_of(load.warps[slot])));
            }
        }
        if (sm == ui_.model().sm()) {
            canvas_.frame(box, theme().highlight, 4);
        }
        probe_area(fmt::format("chip/sm/{}", sm), box.at(0, 0), box.at(1, 1));
        if (canvas_.hovers(box) &&
            canvas_.clicked(
                box, fmt::format("SM {}, in TPC {} of GPC {}, holds {}. Each small square is a "
                                 "warp. Click to see its pipeline.",
                                 sm, load.tpc, load.gpc, counted(load.blocks.size(), "block")))) {
            ui_.model().select_sm(sm);
            ui_.workspace.show("pipeline");
        }
    }

    void draw_crossbar(const Box& box) const {
        canvas_.fill(box, theme().background, 4);
        const auto ends = [&](unsigned sm, unsigned slice) {
            return std::pair(ImVec2(sm_box(sm).at(0.5F, 0).x, box.y + 3),
                             ImVec2(slice_box(slice).at(0.5F, 0).x, box.bottom() - 3));
        };
        for (unsigned slice = 0; slice < chip_.slices.size(); ++slice) {
            const auto [from, to] =
                ends(std::min<unsigned>(ui_.model().sm(), chip_.sms.size() - 1), slice);
            canvas_.list().AddLine(from, to, with_alpha(theme().muted, 45));
        }
        for (const InFlightRequest& request : chip_.travelling) {
            const bool back = request.hop == Hop::CrossbarBack;
            const auto [top, bottom] = ends(request.sm, request.slice);
            const float along = back ? 1 - request.progress : request.progress;
            const ImVec2 at = {std::lerp(top.x, bottom.x, along),
                               std::lerp(top.y, bottom.y, along)};
            const float point = back ? -3.5F : 3.5F;
            canvas_.list().AddTriangleFilled({at.x - point, at.y - point},
                                             {at.x + point, at.y - point}, {at.x, at.y + point},
                                             back ? kOrange : kSky);
        }
        canvas_.clicked(
            box, fmt::format("{} on the crossbar; {} drawn.",
                             counted(chip_.travelling_in_all, "packet"), chip_.travelling.size()));
    }

    void draw_slice(unsigned slice) const {
        const Box box = slice_box(slice);
        const unsigned requests = chip_.slices[slice];
        canvas_.fill(box, requests == 0 ? theme().raised : theme().selection, 3);
        if (!canvas_.label(box, fmt::format("Slice {}: {}", slice, counted(requests, "request")),
                           theme().text) &&
            !canvas_.label(box, counted(requests, "request"), theme().text)) {
            canvas_.label(box, std::to_string(requests), theme().text);
        }
        probe_area(fmt::format("chip/slice/{}", slice), box.at(0, 0), box.at(1, 1));
        if (canvas_.clicked(box, fmt::format("L2 slice {} is serving {}. Click to see its lines.",
                                             slice, counted(requests, "request")))) {
            ui_.model().select_slice(slice);
            ui_.workspace.show("caches");
        }
    }

    void draw_channel(unsigned channel, const Box& box) const {
        const ChipReport::ChannelLoad& load = chip_.channels[channel];
        canvas_.fill(box, theme().raised, 3);
        Box inside = box.inset(std::min(3.0F, box.width / 8));
        if (inside.height >= ems(1.4F)) {
            const Box title = inside.take_top(ems(0.95F));
            if (!canvas_.label(title, fmt::format("Channel {}: {} queued", channel, load.queued),
                               theme().text)) {
                canvas_.label(title, fmt::format("{} queued", load.queued), theme().text);
            }
        }
        const unsigned banks = ui_.machine().dram.banks;
        const std::size_t columns = std::bit_floor(best_columns(inside, banks, 1));
        for (unsigned bank = 0; bank < banks; ++bank) {
            const ImU32 idle = (load.open_banks & bit(bank)) != 0 ? kGreen : theme().background;
            canvas_.fill(inside.cell(bank, columns, divide_up<std::size_t>(banks, columns), 1),
                         (load.wanted_banks & bit(bank)) != 0 ? kVermilion : idle);
        }
        probe_area(fmt::format("chip/channel/{}", channel), box.at(0, 0), box.at(1, 1));
        if (canvas_.clicked(box, fmt::format("DRAM channel {} has {} queued. Each small square is "
                                             "a bank. Click to see them.",
                                             channel, counted(load.queued, "request")))) {
            ui_.model().select_slice(channel);
            ui_.workspace.show("dram");
        }
    }

    const Ui& ui_;
    const ChipReport& chip_;
    const Canvas& canvas_;
    std::vector<Box> sms_;
    Box slices_;
};

std::string blocks_in_words(const ChipReport& chip, protocol::View::Sample sample) {
    if (sample == protocol::View::Sample::Untimed) {
        return "Sampling did not time this part of the launch, so its blocks are not shown.";
    }
    Count resident = 0;
    for (const ChipReport::SmLoad& load : chip.sms) {
        resident += load.blocks.size();
    }
    if (sample != protocol::View::Sample::None) {
        return fmt::format("Blocks: {} on the SMs, in a sample of the launch",
                           with_commas(resident));
    }
    const Progress& blocks = chip.progress;
    return fmt::format(
        "Blocks: {} waiting, {} on the SMs, {} finished",
        with_commas(blocks.total_blocks -
                    std::min(blocks.total_blocks, blocks.finished_blocks + resident)),
        with_commas(resident), with_commas(blocks.finished_blocks));
}

}  // namespace

void draw_chip_panel(const Ui& ui) {
    const ChipReport& chip = ui.model().view(protocol::kChip).chip;
    if (chip.sms.empty()) {
        return;
    }
    paragraph("blocks", blocks_in_words(chip, ui.model().view().sample), theme().muted);
    if (ImGui::GetContentRegionAvail().y > ems(20)) {
        stall_legend({&ui.model()});
    }
    legend(
        {{kSky, "Request"},
         {kOrange, "Reply"},
         {theme().muted, "Outline: a TPC", "A texture processing cluster: SMs that share a link"},
         {theme().selection, "Requests in the L2"},
         {kVermilion, "Bank with requests"},
         {kGreen, "Bank with an open row"}});
    const Canvas canvas(
        "chip", Canvas::remaining(ems(11)),
        fmt::format("{}, {} and {}. {} on the crossbar.", counted(chip.sms.size(), "SM"),
                    counted(chip.slices.size(), "L2 slice"),
                    counted(chip.channels.size(), "DRAM channel"),
                    counted(chip.travelling_in_all, "packet")));
    ChipDrawing(ui, chip, canvas).draw();
}

}  // namespace warpscope::gui
