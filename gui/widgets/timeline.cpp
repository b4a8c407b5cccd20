#include "widgets/timeline.h"

#include <fmt/core.h>

#include "model/narration.h"
#include "support/bits.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

constexpr double kWheelZoom = 1.25;
constexpr double kButtonZoom = 2;
constexpr double kClosePixels = 6;
constexpr unsigned kFutureDimming = 110;
/// In play, the future is all but hidden, so that the picture is seen to be drawn.
constexpr unsigned kPlayingDimming = 215;
/// How many levels coarser a tile may be, to stand in for one that has not come.
constexpr unsigned kStandInLevels = 16;
constexpr unsigned kUntimedAlpha = 110;
constexpr float kInFlightRowEms = 1.15F;

/// The columns of a tile that are to be drawn, and where.
struct TilePart {
    TilePart(const Viewport& viewport, const Box& plot, const Timeline& whole, Cycle from, Cycle to)
        : tile(whole) {
        const TimelineRange& range = tile.range;
        first = static_cast<unsigned>((from - range.first_cycle) / range.cycles_per_column);
        last = static_cast<unsigned>(divide_up(to - range.first_cycle, range.cycles_per_column));
        for (unsigned column = first; column <= last; ++column) {
            edges[column] =
                x_of(viewport, plot,
                     std::clamp(range.first_cycle + column * range.cycles_per_column, from, to));
        }
    }

    const Timeline& tile;
    unsigned first = 0;
    unsigned last = 0;
    std::array<float, Model::kTileColumns + 1> edges = {};
};

/// A run of one state is one rectangle. Zoomed in, each issue stands apart.
void draw_states(const Canvas& canvas, const Viewport& viewport, const Box& plot,
                 const TilePart& part, unsigned slots) {
    const auto& [tile, first, last, edges] = part;
    const TimelineRange& range = tile.range;
    const bool roomy = viewport.pixels_per_cycle() >= 6 && range.cycles_per_column == 1;
    for (unsigned slot = 0; slot < slots; ++slot) {
        const WarpState* cells = &tile.cells[std::size_t{slot} * range.columns];
        const Box row = plot.row(slot, slots);
        const float top = std::round(row.y);
        const float bottom = std::round(row.bottom()) - (row.height >= 5 ? 1.0F : 0.0F);
        for (unsigned begin = first, end = first; begin < last; begin = end) {
            const Stall stall = cells[begin].stall;
            const bool apart = roomy && stall == Stall::Issued;
            for (++end; end < last && cells[end].stall == stall && !apart;) {
                ++end;
            }
            if (stall != Stall::Vacant && edges[end] > edges[begin]) {
                canvas.list().AddRectFilled({edges[begin], top},
                                            {edges[end] - (apart ? 1.0F : 0.0F), bottom},
                                            colour_of(stall));
            }
        }
    }
}

/// The products of neighbouring warpgroups take the row's upper and lower half.
void draw_work(const Canvas& canvas, const Box& row, const TilePart& part, unsigned kind) {
    const auto tracks_in = [&](unsigned column) -> unsigned {
        const InFlight work = part.tile.in_flight[column];
        if (kind == InFlight::kProducts) {
            return work.products == 0 ? 0 : 1U << work.product_slot / 4 % 2;
        }
        return kind == InFlight::kBulkCopies ? work.bulk_tracks : work.copying_warps != 0;
    };
    const unsigned tracks = kind == InFlight::kBulkCopies ? InFlight::kTracks
                            : kind == InFlight::kProducts ? 2
                                                          : 1;
    for (unsigned begin = part.first, end = begin; begin < part.last; begin = end) {
        while (end < part.last && tracks_in(end) == tracks_in(begin)) {
            ++end;
        }
        for (const unsigned track : SetBits(tracks_in(begin))) {
            const Box bar = {part.edges[begin], row.y + 1, part.edges[end] - part.edges[begin],
                             row.height - 2};
            canvas.fill(bar.row(track, tracks),
                        kind == InFlight::kProducts ? theme().good : theme().warning);
        }
    }
}

/// Under the leader's cursor.
void draw_tiles(const Canvas& canvas, const Viewport& viewport, const Box& plot, Model& model,
                const Model& leader, const std::function<void(const TilePart&)>& draw) {
    canvas.fill(plot, theme().background);
    canvas.list().PushClipRect(plot.at(0, 0), plot.at(1, 1), true);
    const Cycle per_column = viewport.cycles_per_column();
    const Cycle per_tile = per_column * Model::kTileColumns;
    const auto last = static_cast<Cycle>(viewport.cycle_at(plot.width));
    for (Cycle index = static_cast<Cycle>(viewport.first_cycle()) / per_tile;
         index <= last / per_tile; ++index) {
        const Timeline* tile = model.tile(per_column, index);
        for (Cycle half = 0; half < 2; ++half) {
            const Timeline* shown =
                tile != nullptr ? tile : model.tile_at_hand(per_column / 2, 2 * index + half);
            for (unsigned level = 1; shown == nullptr && level < kStandInLevels; ++level) {
                shown = model.tile_at_hand(per_column << level, index >> level);
            }
            const Cycle from = index * per_tile + half * per_tile / 2;
            if (shown != nullptr) {
                draw({viewport, plot, *shown, from, from + per_tile / 2});
            }
        }
    }
    const float x = x_of(viewport, plot, leader.cursor());
    canvas.fill({x, plot.y, plot.right() - x, plot.height},
                with_alpha(theme().panel, leader.playing() ? kPlayingDimming : kFutureDimming));
    canvas.fill({x, plot.y, 2, plot.height}, theme().highlight);
    canvas.list().PopClipRect();
}

void mark_untimed(const Canvas& canvas, const Viewport& viewport, const Box& plot,
                  const Model& model) {
    constexpr const char* kWords = "Not timed: sampling estimates this part";
    bool is_described = false;
    for (const UntimedSpan& span : model.history().untimed) {
        const float left = std::max(x_of(viewport, plot, span.start), plot.x);
        const float right = std::min(x_of(viewport, plot, span.end), plot.right());
        if (right <= left) {
            continue;
        }
        const Box box = {left, plot.y, right - left, plot.height};
        canvas.fill(box, with_alpha(theme().selection, kUntimedAlpha));
        canvas.label_any(box, {kWords, "Not timed"}, theme().text);
        if (!std::exchange(is_described, true)) {
            Canvas::describe("timeline/untimed", box, kWords);
        }
        if (canvas.hovers(box)) {
            show_tooltip(kWords);
        }
    }
}

std::string describe_work(const Model& model, Cycle per_column, Cycle cycle, unsigned kind) {
    const Cycle column = cycle / per_column;
    const Timeline* tile = model.tile_at_hand(per_column, column / Model::kTileColumns);
    return tile == nullptr
               ? ""
               : fmt::format("{} {}: {}", per_column == 1 ? "Cycle" : "Near cycle",
                             with_commas(cycle),
                             narrate(tile->in_flight[column % Model::kTileColumns], kind));
}

std::string describe(const Model& model, Cycle per_column, Cycle cycle, unsigned slot) {
    const Cycle column = cycle / per_column;
    const Timeline* tile = model.tile_at_hand(per_column, column / Model::kTileColumns);
    const WarpState state =
        tile == nullptr
            ? WarpState()
            : tile->cells[std::size_t{slot} * Model::kTileColumns + column % Model::kTileColumns];
    if (state.stall == Stall::Vacant) {
        return "";
    }
    std::string lines =
        fmt::format("Warp w{}, {} {}: {}\n{}", slot, state.pc == kNoPc ? "near cycle" : "cycle",
                    with_commas(column * per_column + per_column / 2), info(state.stall).label,
                    info(state.stall).meaning);
    // The listing is that of the launch under the cursor.
    const auto& code = model.listing().instructions;
    if (state.launch == model.view().launch && state.pc < code.size()) {
        lines += fmt::format("\nLine {}: {}", code[state.pc].line, code[state.pc].text);
    }
    return lines;
}

}  // namespace

void TimeAxis::draw_buttons(const Model& model) {
    const double cursor_x = std::clamp<double>(viewport_.x_of(model.cursor()), 0, width_);
    const bool out =
        next_button("Zoom out", prefix_ + "zoom_out", "Or use the wheel; in an embed, with Ctrl");
    if (next_button("Zoom in", prefix_ + "zoom_in", "Or use the wheel; in an embed, with Ctrl") ||
        out) {
        viewport_.zoom(out ? 1 / kButtonZoom : kButtonZoom, cursor_x);
        reach_ = Reach::Free;
    }
    const bool of_launch = first_reach_ == Reach::Launch;
    if (first_reach_ != Reach::Run &&
        next_button(of_launch ? "Launch" : "Kernels", prefix_ + "fit_launch",
                    "Fit the cycles in which blocks run, without the copies round them")) {
        reach_ = first_reach_;
        span_.reset();
    }
    if (next_button("Whole run", prefix_ + "fit", "Show every cycle")) {
        reach_ = Reach::Run;
    }
}

void TimeAxis::start_afresh_if_new(const Model& model) {
    const bool is_close = first_reach_ == Reach::Launch && model.subject() == Subject::Pipeline;
    if (const std::pair now(model.generation(), is_close); std::exchange(opened_, now) != now) {
        reach_ = first_reach_;
        span_.reset();
        may_close_in_ = is_close;
    }
}

void TimeAxis::show(const Model& model, std::pair<Cycle, Cycle> span) {
    start_afresh_if_new(model);
    reach_ = first_reach_;
    span_ = span;
}

std::pair<Cycle, Cycle> TimeAxis::span_in_sight(const Model& model) const {
    if (reach_ == Reach::Run) {
        return {0, model.last_cycle()};
    }
    if (reach_ == Reach::Launch) {
        return model.launch_span();
    }
    // A longer run beside it has as many copies at its end.
    const auto [first, end] = model.kernel_span();
    return span_.value_or(std::pair(first, end + model.last_cycle() - model.explored().cycles));
}

void TimeAxis::update(const Model& model, const Canvas& canvas, const Box& plot) {
    const ImGuiIO& io = ImGui::GetIO();
    width_ = plot.width;
    start_afresh_if_new(model);
    if (canvas.dragging()) {
        viewport_.pan(-io.MouseDelta.x);
        reach_ = Reach::Free;
    } else if (canvas.hovers(plot) && (io.MouseWheel != 0 || io.MouseWheelH != 0)) {
        viewport_.zoom(std::pow(kWheelZoom, io.MouseWheel), io.MousePos.x - plot.x);
        viewport_.pan(-ems(2) * io.MouseWheelH);
        reach_ = Reach::Free;
    }
    if (reach_ != Reach::Free) {
        const auto [first, end] = span_in_sight(model);
        viewport_.fit(end - std::min(first, end), width_);
        viewport_.pan(viewport_.x_of(first));
        // Beside the pipeline, a single cycle must be seen.
        if (may_close_in_ && reach_ == Reach::Launch && viewport_.pixels_per_cycle() < 1) {
            viewport_.zoom(kClosePixels / viewport_.pixels_per_cycle(), 0);
            reach_ = Reach::Free;
            revealed_ = kNever;
            may_close_in_ = false;
        }
    }
    if (reach_ == Reach::Free && std::exchange(revealed_, model.cursor()) != model.cursor()) {
        viewport_.reveal(model.cursor(), width_);
    }
    if (reach_ == Reach::Free && model.run_ended()) {
        viewport_.limit(model.last_cycle(), width_);
    }
}

float x_of(const Viewport& viewport, const Box& plot, Cycle cycle) {
    return std::round(plot.x +
                      static_cast<float>(std::clamp(viewport.x_of(cycle), -8.0, plot.width + 8.0)));
}

void draw_ruler(const Canvas& canvas, const Viewport& viewport, const Box& strip) {
    const Using small(Face::Small);
    const Cycle spacing = viewport.tick_spacing(ems(5));
    for (Cycle tick = round_up(static_cast<Cycle>(std::ceil(viewport.first_cycle())), spacing);
         x_of(viewport, strip, tick) < strip.right(); tick += spacing) {
        const float x = x_of(viewport, strip, tick);
        canvas.fill({x, strip.y + 3, 1, strip.height - 3}, theme().muted);
        canvas.label({x + 4, strip.y, strip.right() - x - 4, strip.height}, with_commas(tick),
                     theme().muted, Canvas::kLeft);
    }
}

std::optional<std::pair<unsigned, Cycle>> draw_warps(const Canvas& canvas, const Viewport& viewport,
                                                     const Box& plot, Model& model, unsigned slots,
                                                     const Model& leader) {
    draw_tiles(canvas, viewport, plot, model, leader,
               [&](const TilePart& part) { draw_states(canvas, viewport, plot, part, slots); });
    mark_untimed(canvas, viewport, plot, model);
    if (!canvas.hovers(plot)) {
        return std::nullopt;
    }
    const ImVec2 mouse = ImGui::GetMousePos();
    const auto cycle = static_cast<Cycle>(viewport.cycle_at(mouse.x - plot.x));
    const unsigned slot = std::min(
        static_cast<unsigned>((mouse.y - plot.y) / plot.height * static_cast<float>(slots)),
        slots - 1);
    return canvas.clicked(plot, describe(model, viewport.cycles_per_column(), cycle, slot))
               ? std::optional(std::pair(slot, cycle + 1))
               : std::nullopt;
}

ImVec2 room_in_flight(const Model& model) {
    const unsigned rows = model.loaded() ? count_bits(model.loaded()->in_flight) : 0;
    return rows == 0 ? ImVec2()
                     : ImVec2(ems(3.9F), ems(kInFlightRowEms) * static_cast<float>(rows) + 3);
}

std::optional<Cycle> draw_in_flight(const Canvas& canvas, const Viewport& viewport, Box plot,
                                    Model& model, const Model& leader) {
    constexpr std::array<const char*, 3> kNames = {"cp.async", "Bulk copy", "wgmma"};
    std::optional<Cycle> clicked;
    plot.take_top(3);
    for (const unsigned index : SetBits(model.loaded() ? model.loaded()->in_flight : 0)) {
        const unsigned kind = 1U << index;
        const Box row = plot.take_top(ems(kInFlightRowEms));
        draw_tiles(canvas, viewport, row, model, leader,
                   [&](const TilePart& part) { draw_work(canvas, row, part, kind); });
        if (&model == &leader) {
            Canvas::describe(std::string("in_flight/") + kNames[index], row,
                             narrate(model.view().in_flight, kind));
        }
        if (canvas.hovers(row)) {
            const auto cycle =
                static_cast<Cycle>(viewport.cycle_at(ImGui::GetMousePos().x - row.x));
            if (canvas.clicked(row,
                               describe_work(model, viewport.cycles_per_column(), cycle, kind))) {
                clicked = cycle + 1;
            }
        }
        const Using small(Face::Small);
        canvas.label({canvas.box().x, row.y, row.x - canvas.box().x - 5, row.height}, kNames[index],
                     theme().muted, Canvas::kRight);
    }
    return clicked;
}

void stall_legend(const std::vector<const Model*>& models) {
    std::vector<Key> keys;
    for (std::size_t stall = 0; stall < kStallCount; ++stall) {
        const auto has_it = [&](const Model* model) {
            return !model->history().series.empty() &&
                   model->history().series.back().stalls[stall] != 0;
        };
        if (stall == 0 || std::ranges::any_of(models, has_it)) {
            keys.push_back({colour_of(static_cast<Stall>(stall)), std::string(kStalls[stall].label),
                            kStalls[stall].meaning});
        }
    }
    legend(keys);
}

}  // namespace warpscope::gui
