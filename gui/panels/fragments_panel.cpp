// The selected warp's last product: which lane holds each element, and its tiles in the banks.
#include <fmt/core.h>

#include "model/fragments.h"
#include "panels/panels.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

constexpr unsigned kNoLane = kWarpSize;

/// A hue for each four lanes, and a shade for each of those.
ImU32 lane_colour(unsigned lane) {
    ImVec4 colour = ImGui::ColorConvertU32ToFloat4(series_colour(lane / 4));
    for (float* part : {&colour.x, &colour.y, &colour.z}) {
        *part += (1 - *part) * 0.2F * static_cast<float>(lane % 4);
    }
    return ImGui::ColorConvertFloat4ToU32(colour);
}

void draw_instruction(const std::string& name, const Model& model, Pc pc) {
    const Listing::Row& row = model.listing().instructions[pc];
    const Using mono(Face::Mono);
    // A product may have over a hundred operands.
    paragraph(name,
              fmt::format("w{}, line {}: {}", model.view().look.slot, row.line,
                          row.text.substr(0, row.text.find(' '))),
              theme().highlight);
    tooltip(source_line(model.listing(), row));
}

void draw_fragment(const Canvas& canvas, Box area, const FragmentReport& fragment,
                   unsigned& chosen) {
    canvas.label(area.take_top(ems(1.1F)), title_of(fragment), theme().text, Canvas::kLeft);
    Canvas::describe("fragment/" + fragment.name, area, title_of(fragment));
    const auto& elements = fragment.elements;
    const unsigned columns = fragment.columns;
    for (unsigned first = 0, end = 0; first < elements.size(); first = end) {
        const unsigned lane = elements[first].lane;
        const ImU32 colour =
            chosen == kNoLane || chosen == lane ? lane_colour(lane) : theme().raised;
        // Neighbours in one lane share a label, which then fits in a narrow panel.
        Box run = area.cell(first, columns, elements.size() / columns, 1);
        do {
            const Box box = area.cell(end, columns, elements.size() / columns, 1);
            run.width = box.right() - run.x;
            if (canvas.hovers(box) && canvas.clicked(box, describe_element(fragment, end))) {
                chosen = chosen == lane ? kNoLane : lane;
            }
        } while (++end % columns != 0 && elements[end].lane == lane);
        canvas.fill(run, colour);
        canvas.label(run, std::to_string(lane),
                     colour == theme().raised ? theme().muted : ink_on(colour));
    }
}

/// Side by side, in as many bands as they need.
void draw_fragments(const std::vector<FragmentReport>& fragments, unsigned& chosen) {
    const Using small(Face::Small);
    const float room = ImGui::GetContentRegionAvail().x;
    const float cell = std::clamp(room / 27, ems(1.05F), ems(1.4F));
    std::vector<Box> boxes;
    Box next;
    float bottom = 0;
    for (const FragmentReport& fragment : fragments) {
        const std::size_t rows = fragment.elements.size() / fragment.columns;
        const bool is_paired = fragment.elements[0].lane == fragment.elements[1].lane;
        next.width =
            std::min(cell * (is_paired ? 0.7F : 1) * static_cast<float>(fragment.columns), room);
        next.height = ems(1.1F) + ems(0.85F) * static_cast<float>(rows);
        if (next.right() > room) {
            next = {0, bottom + 4, next.width, next.height};
        }
        boxes.push_back(next);
        bottom = std::max(bottom, next.bottom());
        next.x = next.right() + ems(0.8F);
    }
    const Canvas canvas("fragment_grids", bottom, "");
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        boxes[index].x += canvas.box().x;
        boxes[index].y += canvas.box().y;
        draw_fragment(canvas, boxes[index], fragments[index], chosen);
    }
}

void draw_banks(const std::string& name, const TileReport& tile, unsigned banks) {
    const BankMap map(tile, banks);
    const Using small(Face::Small);
    const Canvas canvas(name, ems(0.85F) * static_cast<float>(map.lines.size() + 1), "");
    Box area = canvas.box();
    Box margin = area.take_left(ems(3));
    canvas.label(margin.take_top(ems(0.85F)), "Bank", theme().muted, Canvas::kLeft);
    const Box heads = area.take_top(ems(0.85F));
    const unsigned columns = map.line_bytes / TileReport::kRowBytes;
    const auto banks_of = [](unsigned column) {
        return fmt::format("{}-{}", 4 * column, 4 * column + 3);
    };
    for (unsigned column = 0; column < columns; ++column) {
        canvas.label(heads.column(column, columns), banks_of(column), theme().muted);
    }
    for (std::size_t line = 0; line < map.lines.size(); ++line) {
        canvas.label(margin.row(line, map.lines.size()), fmt::format("+{}", map.lines[line]),
                     theme().muted, Canvas::kLeft);
        canvas.fill(area.row(line, map.lines.size(), 1), theme().raised);
    }
    for (unsigned row = 0; row < tile.rows.size(); ++row) {
        const std::uint32_t offset = tile.rows[row];
        // Rows that have the same address would lie on each other.
        if (&*std::ranges::find(tile.rows, offset) != &tile.rows[row]) {
            continue;
        }
        const unsigned column = offset % map.line_bytes / TileReport::kRowBytes;
        const auto line = std::ranges::upper_bound(map.lines, offset) - map.lines.begin() - 1;
        const Box box = area.cell(static_cast<std::size_t>(line) * columns + column, columns,
                                  map.lines.size(), 1);
        const ImU32 colour = series_colour(row / TileReport::kRows);
        canvas.fill(box, colour);
        if ((map.clashing >> row & 1) != 0) {
            canvas.frame(box, kVermilion, 0, 2);
        }
        canvas.label(box, std::to_string(tile.marks[row]), ink_on(colour));
        if (canvas.hovers(box)) {
            show_tooltip(fmt::format("Row {} of matrix {}: shared memory + {}, in banks {}",
                                     row % TileReport::kRows, row / TileReport::kRows, offset,
                                     banks_of(column)));
        }
    }
}

void draw_tiles(const Ui& ui, const ProductReport& product) {
    for (unsigned index = 0; const TileReport& tile : product.tiles) {
        const std::string name = fmt::format("tile/{}", index++);
        if (tile.pc != product.pc) {
            draw_instruction(name + "/instruction", ui.model(), tile.pc);
        }
        paragraph(name,
                  tile.wavefronts == 0 ? tile.what : describe_wavefronts(tile) + " " + tile.what);
        std::vector<Key> keys;
        while (keys.size() < tile.rows.size() / TileReport::kRows) {
            keys.push_back({series_colour(keys.size()), fmt::format("Matrix {}", keys.size())});
        }
        if (tile.conflicts != 0) {
            keys.push_back({kVermilion, "Rows of one matrix that share banks"});
        }
        legend(keys);
        draw_banks(name + "/banks", tile, ui.machine().shared.banks);
    }
}

void draw_fragments_panel(const Ui& ui, unsigned& chosen) {
    Model& model = ui.model();
    const ProductReport& product = model.view(protocol::kFragments).product;
    const auto seek = [&](int way, unsigned event) {
        if (way != 0) {
            model.find(way < 0 ? Direction::Back : Direction::Forwards, event,
                       model.warp(model.slot()) != nullptr);
        }
    };
    seek(stepper("Product", "previous_product", "next_product", "The warp's previous product",
                 "The warp's next product", false),
         WarpEvent::kProduct);
    seek(stepper("Tile", "previous_tile", "next_tile", "The warp's previous ldmatrix or stmatrix",
                 "The warp's next ldmatrix or stmatrix"),
         WarpEvent::kTile);
    const auto is_listed = [&](Pc pc) { return pc < model.listing().instructions.size(); };
    if (is_listed(product.pc)) {
        std::vector<Choice> lanes = {{"All", ""}};
        while (lanes.size() <= kWarpSize) {
            lanes.push_back({std::to_string(lanes.size() - 1), ""});
        }
        same_line_if_room(ems(6.5F));
        if (const auto lane = choose("Lane", "fragment_lane",
                                     lanes[(chosen + 1) % lanes.size()].name, lanes, ems(3.6F))) {
            chosen = parse_integer<unsigned>(*lane).value_or(kNoLane);
        }
        draw_instruction("product_instruction", model, product.pc);
        paragraph("fragments",
                  product.what + " " +
                      (chosen == kNoLane ? "Each element is marked with the lane that holds it."
                                         : describe_lane(product.fragments, chosen)));
        draw_fragments(product.fragments, chosen);
    } else {
        paragraph("fragments",
                  model.run_ended() && !model.has_products(model.view().launch)
                      ? "This launch makes no product on the tensor units."
                      : fmt::format("Warp w{} has made no product by this cycle.", model.slot()),
                  theme().muted);
    }
    if (std::ranges::all_of(product.tiles, is_listed, &TileReport::pc)) {
        draw_tiles(ui, product);
    }
}

}  // namespace

Draw fragments_panel() {
    return [chosen = kNoLane](const Ui& ui) mutable { draw_fragments_panel(ui, chosen); };
}

}  // namespace warpscope::gui
