#include "widgets/fonts.h"

#include <imgui_internal.h>

#include <array>
#include <cmath>
#include <cstring>
#include <set>
#include <span>

namespace warpscope::gui {

// The build generates the definitions.
std::span<const unsigned char> regular_font();
std::span<const unsigned char> medium_font();
std::span<const unsigned char> mono_font();

namespace {

/// Twice what a newspaper in Chinese needs. More would not fit in a texture.
constexpr std::size_t kMaxOtherCharacters = 6000;
/// Latin, Greek, Cyrillic and punctuation.
constexpr std::array<ImWchar, 7> kRanges = {0x20, 0x17f, 0x370, 0x4ff, 0x2010, 0x203a, 0};

std::set<ImWchar> other_characters;
std::size_t loaded_characters = 0;

struct DrawnGlyph {
    int rectangle = 0;
    std::string opacities;
};

void add_drawn_glyphs(ImFont* font, int height, bool is_bold, const OtherFonts::Draw& draw,
                      std::vector<DrawnGlyph>& drawn) {
    for (const ImWchar code : other_characters) {
        std::string opacities = draw(code, height, is_bold);
        if (const int width = static_cast<int>(opacities.size()) / height; width != 0) {
            drawn.push_back({ImGui::GetIO().Fonts->AddCustomRectFontGlyph(
                                 font, code, width, height, static_cast<float>(width)),
                             std::move(opacities)});
        }
    }
}

void paste(const DrawnGlyph& glyph) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    const ImFontAtlasCustomRect& place = *atlas.GetCustomRectByIndex(glyph.rectangle);
    for (std::size_t row = 0; place.IsPacked() && row < place.Height; ++row) {
        std::memcpy(
            &atlas.TexPixelsAlpha8[(place.Y + row) * static_cast<std::size_t>(atlas.TexWidth) +
                                   place.X],
            &glyph.opacities[row * place.Width], place.Width);
    }
}

}  // namespace

void note_characters(std::string_view text) {
    const char* const end = text.data() + text.size();
    for (const char* at = text.data(); at < end;) {
        unsigned code = static_cast<unsigned char>(*at);
        at += code < 0x80 ? 1 : ImTextCharFromUtf8(&code, at, end);
        if (code > kRanges[1] && code < IM_UNICODE_CODEPOINT_INVALID &&
            other_characters.size() < kMaxOtherCharacters &&
            ImGui::GetIO().Fonts->Fonts[0]->FindGlyphNoFallback(static_cast<ImWchar>(code)) ==
                nullptr) {
            other_characters.insert(static_cast<ImWchar>(code));
        }
    }
}

bool has_new_characters() {
    return other_characters.size() != loaded_characters;
}

void load_fonts(float pixel_ratio, const OtherFonts& others) {
    loaded_characters = other_characters.size();
    std::vector<ImWchar> wanted;
    for (const ImWchar code : other_characters) {
        wanted.insert(wanted.end(), {code, code});
    }
    wanted.push_back(0);

    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    atlas.TexDesiredWidth = other_characters.size() > 200 ? 4096 : 0;
    std::vector<DrawnGlyph> drawn;
    // In the order of Face's enumerators.
    for (const auto& [bytes, points] : {std::pair(regular_font(), 16.0F),
                                        {medium_font(), 16.0F},
                                        {mono_font(), 16.0F},
                                        {regular_font(), 13.0F},
                                        {medium_font(), 21.0F}}) {
        void* owned_by_atlas = IM_ALLOC(bytes.size());
        std::memcpy(owned_by_atlas, bytes.data(), bytes.size());
        const float pixels = std::round(points * pixel_ratio);
        ImFont* font = atlas.AddFontFromMemoryTTF(owned_by_atlas, static_cast<int>(bytes.size()),
                                                  pixels, nullptr, kRanges.data());
        font->Scale = points / pixels;
        for (const std::string& path :
             other_characters.empty() ? std::vector<std::string>() : others.paths) {
            ImFontConfig merged;
            merged.MergeMode = true;
            atlas.AddFontFromFileTTF(path.c_str(), pixels, &merged, wanted.data());
        }
        if (others.draw) {
            add_drawn_glyphs(font, static_cast<int>(pixels), bytes.data() == medium_font().data(),
                             others.draw, drawn);
        }
    }
    atlas.Build();
    std::ranges::for_each(drawn, paste);
}

}  // namespace warpscope::gui
