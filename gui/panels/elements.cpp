// The elements of a buffer, as text.
#include <fmt/core.h>

#include <cstring>

#include "panels/panels.h"
#include "support/fp/convert.h"
#include "support/text.h"

namespace warpscope::gui {

std::string format_value(std::uint64_t bits, char type, unsigned width) {
    if (type == 'f' && width == 16) {
        return fmt::format("{:.5g}", fp::from_half(static_cast<std::uint16_t>(bits)));
    }
    if (type == 'f') {
        return width == 64
                   ? fmt::format("{:.9g}", std::bit_cast<double>(bits))
                   : fmt::format("{:.6g}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    }
    if (type == 'i' && width > 1) {
        return std::to_string(static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width));
    }
    return type == 'x' ? fmt::format("{:#x}", bits) : std::to_string(bits);
}

void draw_elements(const std::string& name, std::string_view bytes, Count first,
                   const std::string& type, ImGuiTableFlags flags) {
    const Using mono(Face::Mono);
    const unsigned bits = parse_integer<unsigned>(type.substr(1)).value_or(32);
    const unsigned width = bits / 8;
    const unsigned columns = std::bit_floor(
        std::clamp(static_cast<unsigned>((ImGui::GetContentRegionAvail().x - ems(4)) /
                                         ems(2 + 1.2F * static_cast<float>(width))),
                   1U, 8U));
    std::vector<std::pair<std::string, float>> headings = {{"Index", 4.2F}};
    for (unsigned column = 0; column < columns; ++column) {
        headings.emplace_back(fmt::format("+{}", column), 0);
    }
    if (!begin_table("cells", headings, flags | ImGuiTableFlags_SizingStretchSame)) {
        return;
    }
    for (std::size_t at = 0; at + width <= bytes.size(); at += width) {
        const Bytes index = first + at / width;
        if (at / width % columns == 0) {
            ImGui::TableNextColumn();
            text(std::to_string(index), theme().muted);
        }
        std::uint64_t value = 0;
        std::memcpy(&value, &bytes[at], width);
        const std::string shown = format_value(value, type[0], bits);
        ImGui::TableNextColumn();
        text(shown);
        if (ImGui::IsItemVisible()) {
            probe(fmt::format("{}/{}", name, index), fmt::format("[{}] = {}", index, shown),
                  {Role::Text});
        }
    }
    ImGui::EndTable();
}

}  // namespace warpscope::gui
