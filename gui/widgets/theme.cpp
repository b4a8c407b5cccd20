#include "widgets/theme.h"

#include <array>
#include <cmath>
#include <cstring>
#include <span>

namespace warpscope::gui {

/// The build generates the definition.
std::span<const unsigned char> font_data();

namespace {

constexpr float kFontPoints = 17;

/// From the colour-blind-safe sets of Okabe and Ito, and of Paul Tol. Memory stalls are warm.
constexpr std::array<ImU32, kStallCount> kStallColours = {
    IM_COL32(255, 255, 255, 255),  // Issued
    IM_COL32(0, 158, 115, 255),    // NotSelected
    IM_COL32(86, 180, 233, 255),   // UnitBusy
    IM_COL32(213, 94, 0, 255),     // MemoryThrottle
    IM_COL32(0, 114, 178, 255),    // Dependency
    IM_COL32(240, 228, 66, 255),   // SharedMemory
    IM_COL32(230, 159, 0, 255),    // GlobalMemory
    IM_COL32(204, 121, 167, 255),  // Barrier
    IM_COL32(136, 34, 85, 255),    // Fence
    IM_COL32(153, 153, 51, 255),   // Branch
    IM_COL32(104, 112, 124, 255),  // Fetch
    IM_COL32(92, 72, 190, 255),    // Drain
    IM_COL32(238, 204, 170, 255),  // ConstantMemory
    IM_COL32(238, 102, 119, 255),  // Texture
    IM_COL32(140, 81, 10, 255),    // AsyncCopy
};

void set_colours(ImU32 colour, std::initializer_list<ImGuiCol> roles) {
    for (const ImGuiCol role : roles) {
        ImGui::GetStyle().Colors[role] = ImGui::ColorConvertU32ToFloat4(colour);
    }
}

}  // namespace

ImU32 colour_of(Stall stall) {
    return stall == Stall::Vacant ? kBackground : kStallColours[static_cast<std::size_t>(stall)];
}

void apply_theme() {
    ImGui::StyleColorsDark();
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {10, 8};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {8, 5};
    style.CellPadding = {5, 1};
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding =
        style.ChildRounding = 4;
    style.WindowBorderSize = 0;
    style.ScrollbarSize = 12;
    style.SeparatorTextBorderSize = 1;
    style.SeparatorTextPadding = {0, 3};
    style.DockingSeparatorSize = 3;
    style.WindowMenuButtonPosition = ImGuiDir_None;

    set_colours(kText, {ImGuiCol_Text});
    set_colours(kMuted, {ImGuiCol_TextDisabled});
    set_colours(kPanel, {ImGuiCol_WindowBg, ImGuiCol_TabActive, ImGuiCol_TabUnfocusedActive,
                         ImGuiCol_TableHeaderBg});
    set_colours(kBackground,
                {ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_Tab, ImGuiCol_TabUnfocused,
                 ImGuiCol_PopupBg, ImGuiCol_DockingEmptyBg, ImGuiCol_ScrollbarBg});
    set_colours(kRaised, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_Border,
                          ImGuiCol_Separator});
    set_colours(IM_COL32(60, 69, 85, 255),
                {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                 ImGuiCol_HeaderHovered, ImGuiCol_TabHovered});
    set_colours(kAccent, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_PlotHistogram,
                          ImGuiCol_SliderGrab});
    set_colours(kHighlight, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
    set_colours(IM_COL32(255, 255, 255, 8), {ImGuiCol_TableRowBgAlt});
}

void load_font(float pixel_ratio) {
    // Latin, Greek, Cyrillic and punctuation, for comments and file names.
    static constexpr std::array<ImWchar, 7> kRanges = {0x20,   0x17f,  0x370, 0x4ff,
                                                       0x2010, 0x2027, 0};
    ImGuiIO& io = ImGui::GetIO();
    const std::span<const unsigned char> font = font_data();
    void* owned_by_atlas = IM_ALLOC(font.size());
    std::memcpy(owned_by_atlas, font.data(), font.size());
    const float pixels = std::round(kFontPoints * pixel_ratio);
    io.Fonts->Clear();
    io.Fonts->AddFontFromMemoryTTF(owned_by_atlas, static_cast<int>(font.size()), pixels, nullptr,
                                   kRanges.data());
    io.FontGlobalScale = kFontPoints / pixels;
}

}  // namespace warpscope::gui
