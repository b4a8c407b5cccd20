// One DRAM channel: its banks' rows, queues and commands, and one bank from close up.
#include <fmt/core.h>

#include "model/bank_phase.h"
#include "panels/panels.h"
#include "reports/ratio.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

constexpr DramClock kShownClocks = 120;
constexpr std::size_t kShownRequests = 12;
constexpr unsigned kDrawnRows = 7;
constexpr unsigned kDrawnColumns = 16;

/// By DramCommand.
const std::vector<Key> kCommands = {
    {kGreen, "Read", "Sends a burst from the open row"},
    {kPink, "Write", "Takes a burst into the open row"},
    {kOrange, "Activate", "Senses a row into the row buffer"},
    {kVermilion, "Precharge", "Closes the row, so that another can be sensed"},
    {kIndigo, "Refresh", "Renews the charge of some rows"}};

/// By BankPhase::Kind.
const std::vector<Key> kPhases = {
    {kGrey, "Closed", "No row is open. The bitlines wait at half voltage."},
    {kVermilion, "Precharging",
     "The row has been cut off, and the bitlines return to half voltage."},
    {kOrange, "Sensing",
     "The row's cells give up their charge to the bitlines, and the sense amplifiers work out "
     "which way each one tipped."},
    {kGreen, "Reading", "A burst goes from the row buffer to the data bus."},
    {kPink, "Writing", "A burst comes from the data bus into the row buffer."},
    {kYellow, "Restoring",
     "Sensing drained the cells, so the amplifiers write their values back. The row cannot close "
     "until they have."},
    {kSky, "Open", "The row waits in the row buffer. A request for it needs only a burst."},
    {kIndigo, "Refreshing", "The bank renews its cells, and serves nobody."}};

const Key& key_of(const BankPhase& phase) {
    return kPhases[static_cast<std::size_t>(phase.kind)];
}

void draw_queue(const Canvas& canvas, const Box& box, const BankReport& bank) {
    for (std::size_t index = 0; index < std::min(bank.queue.size(), kShownRequests); ++index) {
        const BankReport::Request& request = bank.queue[index];
        const Box cell = box.column(index, kShownRequests, 1);
        canvas.fill(cell, request.row == bank.open_row ? kSky : kBrown, 1);
        if (canvas.hovers(cell)) {
            show_tooltip(fmt::format("A {} of row {}; one of {} queued",
                                     request.write ? "write" : "read", request.row,
                                     bank.queue.size()));
        }
    }
}

void draw_commands(const Canvas& canvas, const Box& box, const ChannelReport& channel,
                   unsigned bank, const DramTiming& timing) {
    const std::array<std::uint32_t, 5> lengths = {timing.ccd_s, timing.ccd_s, timing.rcd, timing.rp,
                                                  timing.rfc};
    const auto x_of = [&](DramClock clock) {
        const DramClock age = channel.now - std::min(clock, channel.now);
        return box.at(1 - static_cast<float>(ratio(std::min(age, kShownClocks), kShownClocks)), 0)
            .x;
    };
    canvas.fill(box, theme().background);
    for (const DramTraceEntry& entry : channel.commands) {
        const auto command = static_cast<std::size_t>(entry.command);
        if (entry.bank == bank || entry.bank == DramTraceEntry::kAllBanks) {
            const Box mark = {x_of(entry.clock), box.y,
                              x_of(entry.clock + lengths[command]) - x_of(entry.clock) - 1,
                              box.height};
            canvas.fill(mark, kCommands[command].colour);
            if (canvas.hovers(mark)) {
                show_tooltip(fmt::format("{} in DRAM clock {}\n{}", kCommands[command].label,
                                         with_commas(entry.clock), kCommands[command].meaning));
            }
        }
    }
}

void draw_banks(const ChannelReport& channel, const DramTiming& timing, unsigned& selected,
                float height) {
    const Using small(Face::Small);
    const Canvas canvas("banks", height, "");
    Box area = canvas.box();
    const auto columns = [](Box row) {
        return std::array{row.take_left(ems(2.2F)), row.take_left(ems(5.4F)),
                          row.take_left(ems(3.7F)), row.take_left(row.width / 4), row};
    };
    const std::array<std::string, 5> titles = {
        "Bank", "Doing", "Open row", "Queue",
        fmt::format("Commands, last {} clocks", kShownClocks)};
    const auto heads = columns(area.take_top(ems(1.1F)));
    for (std::size_t index = 0; index < titles.size(); ++index) {
        const std::string_view title = titles[index];
        canvas.label_any(heads[index].inset(2, 0), {title, title.substr(0, title.find(','))},
                         theme().muted, Canvas::kLeft);
    }
    for (unsigned index = 0; index < channel.banks.size(); ++index) {
        const BankReport& bank = channel.banks[index];
        const Box row = area.row(index, channel.banks.size());
        const auto [number, doing, open, queue, commands] =
            columns(row.inset(0, std::min(2.0F, row.height / 12)));
        const Key& phase = key_of(phase_of(bank, channel.now, timing));
        canvas.fill(row, index == selected ? theme().selection : 0, 3);
        canvas.label(number, std::to_string(index), theme().text);
        canvas.fill(doing.inset(2, 0), phase.colour, 3);
        canvas.label(doing, phase.label, ink_on(phase.colour));
        canvas.label(open, bank.open_row == kClosedRow ? "-" : std::to_string(bank.open_row),
                     theme().text);
        draw_queue(canvas, queue.inset(3, 0), bank);
        draw_commands(canvas, commands, channel, index, timing);
        probe_area(fmt::format("bank/{}", index), row.at(0, 0), row.at(1, 1), phase.label);
        selected = canvas.clicked(row) ? index : selected;
    }
}

void draw_close_up(const BankReport& bank, const BankPhase& phase) {
    const Using small(Face::Small);
    const Canvas canvas("close_up", Canvas::remaining(ems(7)), "");
    Box area = canvas.box();
    Box names = area.take_left(ems(5.4F));
    const float height = area.height;
    const auto band = [&](const std::string& name, float share) {
        canvas.clipped_label(names.take_top(share * height), name, theme().muted);
        return area.take_top(share * height);
    };
    const Box cells = band("Rows of cells", 0.56F);
    band("", 0.06F);
    const Box buffer = band("Row buffer", 0.15F);
    band("", 0.1F);
    const Box bus = band("Data bus", 0.13F);
    const bool open = bank.open_row != kClosedRow;
    const float charge = phase.sensed < 1 ? 1 - phase.sensed : phase.restored;
    const float held =
        open ? phase.sensed
             : (phase.kind == BankPhase::Kind::Precharging ? 1 - phase.precharged : 0);
    const auto fade = [](ImU32 colour, float part) {
        return with_alpha(colour, 25 + static_cast<unsigned>(230 * part));
    };
    for (unsigned column = 0; column < kDrawnColumns; ++column) {
        const Box strip = cells.column(column, kDrawnColumns, 5);
        canvas.fill({strip.at(0.5F, 0).x - 1, strip.y, 2, buffer.y - strip.y},
                    held > 0 ? fade(key_of(phase).colour, held) : theme().raised);
        for (unsigned row = 0; row < kDrawnRows; ++row) {
            const Box cell = strip.row(row, kDrawnRows, 3);
            const bool is_open = open && row == bank.open_row % kDrawnRows;
            canvas.fill(cell, is_open ? theme().panel : theme().raised, 2);
            canvas.fill(cell, is_open ? fade(kSky, charge) : 0, 2);
        }
        canvas.fill(buffer.column(column, kDrawnColumns, 5), fade(kSky, held), 2);
    }
    if (open) {
        canvas.frame(cells.row(bank.open_row % kDrawnRows, kDrawnRows, 3).inset(-1),
                     theme().highlight, 3);
    }
    canvas.fill(bus, theme().background, 3);
    if (phase.kind == BankPhase::Kind::Reading || phase.kind == BankPhase::Kind::Writing) {
        const float along = phase.kind == BankPhase::Kind::Reading ? phase.burst : 1 - phase.burst;
        const Box burst = {bus.x + along * 0.85F * bus.width, bus.y, 0.15F * bus.width, bus.height};
        canvas.list().AddLine(buffer.at(0.03F, 1), bus.at(0.03F, 0), key_of(phase).colour, 2);
        canvas.fill(burst, key_of(phase).colour, 3);
        canvas.label(burst, "burst", ink_on(key_of(phase).colour));
    }
    canvas.clicked(cells,
                   "A sketch: a real bank has thousands of rows and columns. The stronger a cell's "
                   "colour, the more charge it holds.");
}

/// Until the user chooses a bank, the panel keeps to one that has work.
struct ChosenBank {
    unsigned bank = 0;
    bool by_user = false;
};

void keep_to_busy_bank(const ChannelReport& channel, const DramTiming& timing, unsigned& bank) {
    const auto is_busy = [&](const BankReport& each) {
        const BankPhase::Kind kind = phase_of(each, channel.now, timing).kind;
        return !each.queue.empty() ||
               (kind != BankPhase::Kind::Open && kind != BankPhase::Kind::Closed);
    };
    if (const auto busy = std::ranges::find_if(channel.banks, is_busy);
        busy != channel.banks.end() &&
        (bank >= channel.banks.size() || !is_busy(channel.banks[bank]))) {
        bank = static_cast<unsigned>(busy - channel.banks.begin());
    }
}

void draw_dram_panel(const Ui& ui, ChosenBank& chosen) {
    Model& model = ui.model();
    const ChannelReport& channel = model.view(protocol::kDram).dram;
    const DramConfig& dram = ui.machine().dram;
    if (const auto number =
            choose_number("Channel", "channel", model.slice() % dram.channels, dram.channels)) {
        model.select_slice(*number);
    }
    same_line_if_room(ems(6));
    const AccessReport::Request* followed = model.followed();
    const bool is_marked = followed != nullptr && followed->sectors != 0 &&
                           followed->home.channel == model.slice() % dram.channels;
    if (is_marked) {
        chosen = {followed->home.bank};
    } else if (!chosen.by_user) {
        keep_to_busy_bank(channel, dram.timing, chosen.bank);
    }
    if (const auto number = choose_number("Bank", "bank", chosen.bank, dram.banks)) {
        chosen = {*number, true};
    }
    chosen.bank = std::min(chosen.bank, dram.banks - 1);
    unsigned selected = chosen.bank;
    std::vector<Key> keys = kCommands;
    keys.push_back({kSky, "Request for the open row"});
    keys.push_back({kBrown, "For another row"});
    legend(keys);
    if (channel.banks.empty()) {
        return;
    }
    const auto banks = static_cast<float>(channel.banks.size());
    draw_banks(channel, dram.timing, selected,
               ems(1.1F) + banks * std::clamp(0.52F * ImGui::GetContentRegionAvail().y / banks,
                                              ems(0.9F), ems(1.8F)));
    chosen = {selected, chosen.by_user || selected != chosen.bank};
    const BankReport& bank = channel.banks[selected];
    if (is_marked) {
        paragraph("marked/dram",
                  fmt::format("Bank {} is marked: {} lies in its row {}.", followed->home.bank,
                              followed->name, followed->home.row),
                  theme().highlight);
    }
    const BankPhase phase = phase_of(bank, channel.now, dram.timing);
    heading(fmt::format("Bank {}: {}{}", selected, to_lower(key_of(phase).label),
                        bank.open_row == kClosedRow ? "" : fmt::format(", row {}", bank.open_row)));
    paragraph("bank_phase", std::string(key_of(phase).meaning), theme().muted);
    draw_close_up(bank, phase);
}

}  // namespace

Draw dram_panel() {
    return [chosen = ChosenBank()](const Ui& ui) mutable { draw_dram_panel(ui, chosen); };
}

}  // namespace warpscope::gui
