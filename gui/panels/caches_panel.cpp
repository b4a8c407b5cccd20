// The lines in the selected SM's L1 and in one slice of the L2, coloured by their buffer.
#include <fmt/core.h>

#include "panels/panels.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

constexpr std::size_t kMostKeys = 8;

void draw_line(const Canvas& canvas, const Box& box, const CacheReport::Way& way,
               const std::vector<Extent>& extents) {
    if (way.is_vacant()) {
        return canvas.fill(box, theme().background);
    }
    const std::size_t buffer = extent_of(extents, way.line);
    const ImU32 colour =
        buffer < std::min(extents.size(), kMostKeys) ? series_colour(buffer) : kGrey;
    const unsigned held = way.valid | way.dirty;
    if (held == kAllSectors || box.width < 8) {
        canvas.fill(box, colour);
    } else {
        for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
            canvas.fill(box.column(sector, kSectorsPerLine),
                        with_alpha(colour, (held >> sector & 1) != 0 ? 255 : 60));
        }
    }
    if (way.dirty != 0) {
        canvas.fill(box.row(2, 3), theme().text);
    }
    if (canvas.hovers(box)) {
        show_tooltip(fmt::format("{}\n{} of 4 sectors valid, {} dirty",
                                 name_line(extents, way.line), count_sectors(way.valid),
                                 count_sectors(way.dirty)));
    }
}

/// The line of a request that is being followed, and its set in one cache.
struct Mark {
    const AccessReport::Request* request = nullptr;
    unsigned set = 0;
};

void describe_mark(const std::string& name, const CacheReport& cache, const Mark& mark) {
    const Line line = mark.request->line;
    const auto way = std::ranges::find(cache.lines, line, &CacheReport::Way::line);
    const char* state = "is not here";
    if (std::ranges::count(cache.mshrs, line, &MshrReport::line) != 0) {
        state = "is awaited";
    } else if (way != cache.lines.end() && (way->valid | way->dirty) != 0) {
        state = "is here";
    }
    paragraph("marked/" + name,
              fmt::format("Set {} is marked: {} {}.", mark.set, mark.request->name, state),
              theme().highlight);
}

void draw_cache(const std::string& name, const CacheReport& cache, const protocol::View& view,
                float height, const Mark& mark) {
    const auto rate = std::ranges::find(view.so_far.rows, name + " hit rate", &SummaryRow::label);
    meter(name + " MSHRs", static_cast<unsigned>(cache.mshrs.size()), cache.mshr_capacity,
          "Lines that have been asked for and have not come");
    if (cache.lines.empty()) {
        return paragraph("cache/" + name, "There is no such cache, or no block has used it yet.",
                         theme().muted);
    }
    const std::size_t sets = cache.lines.size() / cache.ways;
    const auto held = cache.lines.size() - static_cast<std::size_t>(std::ranges::count_if(
                                               cache.lines, &CacheReport::Way::is_vacant));
    paragraph(
        "cache/" + name,
        fmt::format("{} of {} lines in use: {} of {}. Hit rate so far, over the whole chip: {}.",
                    with_commas(held), with_commas(cache.lines.size()), counted(sets, "set"),
                    counted(cache.ways, "way"), rate == view.so_far.rows.end() ? "-" : rate->value),
        theme().muted);
    const float top = ImGui::GetCursorPosY();
    if (mark.request != nullptr) {
        describe_mark(name, cache, mark);
    }
    const Canvas canvas("lines/" + name, height - (ImGui::GetCursorPosY() - top), "");
    // A very wide set is folded into several rows.
    const std::size_t across = cache.ways > 64 ? 32 : cache.ways;
    const std::size_t folds = divide_up<std::size_t>(cache.ways, across);
    const std::size_t columns = best_columns(
        canvas.box(), sets, 2.5F * static_cast<float>(across) / static_cast<float>(folds));
    const std::size_t rows = divide_up(sets, columns);
    std::optional<Box> marked;
    for (std::size_t index = 0; index < cache.lines.size(); ++index) {
        const std::size_t set = index / cache.ways;
        const Box box =
            canvas.box().column(set / rows, columns, 8).row(set % rows, rows, folds > 1 ? 6 : 1);
        draw_line(canvas, box.cell(index % cache.ways, across, folds, 1), cache.lines[index],
                  view.extents);
        if (mark.request != nullptr && set == mark.set && index % cache.ways + 1 == cache.ways) {
            marked = box;
        }
    }
    if (marked) {
        canvas.frame(marked->inset(-1.5F), theme().text, 2, 2.5F);
    }
}

}  // namespace

void draw_caches_panel(const Ui& ui) {
    Model& model = ui.model();
    const protocol::View& view = model.view(protocol::kCaches);
    std::vector<Key> keys;
    for (std::size_t index = 0; index < std::min(view.extents.size(), kMostKeys); ++index) {
        keys.push_back({series_colour(index), view.extents[index].name});
    }
    keys.push_back({kGrey, "Code, local memory and others"});
    keys.push_back({theme().text, "Dirty"});
    wrapped_text(
        "A row is a set, with its most recently used line on the left. Pale sectors are absent.",
        theme().muted);
    legend(keys);
    const bool wide = ImGui::GetContentRegionAvail().x > ems(34);
    if (!ImGui::BeginTable("caches", wide ? 2 : 1, ImGuiTableFlags_SizingStretchSame)) {
        return;
    }
    const float height =
        wide ? std::max(ImGui::GetContentRegionAvail().y - ems(8.5F), ems(8)) : ems(12);
    ImGui::TableNextColumn();
    if (const auto sm = choose_number("L1 of SM", "sm", model.sm(), ui.machine().sm.count)) {
        model.select_sm(*sm);
    }
    const AccessReport::Request* followed = model.followed();
    const bool is_in_l1 = followed != nullptr && model.followed_cache() == AccessReport::Cache::L1;
    draw_cache("L1", view.caches[0], view, height,
               is_in_l1 ? Mark{followed, followed->home.l1_set} : Mark());
    ImGui::TableNextColumn();
    if (const auto slice = choose_number("L2 slice", "slice", model.slice(), ui.machine().slices)) {
        model.select_slice(*slice);
    }
    const bool is_in_l2 =
        followed != nullptr && followed->sectors != 0 && followed->home.slice == view.look.slice;
    draw_cache("L2", view.caches[1], view, height,
               is_in_l2 ? Mark{followed, followed->home.l2_set} : Mark());
    ImGui::EndTable();
}

}  // namespace warpscope::gui
