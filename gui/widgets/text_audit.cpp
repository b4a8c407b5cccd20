#include "widgets/text_audit.h"

#include <fmt/core.h>
#include <imgui_internal.h>
#include <utf8.h>

#include <algorithm>
#include <map>

namespace warpscope::gui {
namespace {

/// A glyph's box is a little larger than its ink.
constexpr float kSlack = 1.5F;
constexpr float kWidestSpace = 12;

std::vector<std::string> shortened_texts;

/// Glyphs that were drawn one after another along a line.
struct Run {
    std::string text;
    ImRect box;
    ImRect clip;
    bool is_trimmed = false;  ///< ImGui has cut one of its glyphs to the clip.
    const ImGuiWindow* window = nullptr;
};

/// By the corner of its picture in the atlas.
using Glyphs = std::map<std::pair<float, float>, const ImFontGlyph*>;

Glyphs index_glyphs() {
    Glyphs glyphs;
    for (const ImFont* font : ImGui::GetIO().Fonts->Fonts) {
        for (const ImFontGlyph& glyph : font->Glyphs) {
            if (glyph.Visible != 0) {
                glyphs[{glyph.U0, glyph.V0}] = &glyph;
            }
        }
    }
    return glyphs;
}

void add_glyph(const ImFontGlyph& glyph, const ImDrawVert* quad, const Run& blank,
               std::vector<Run>& runs) {
    const ImRect box(quad[0].pos, quad[2].pos);
    const auto follows = [&](const Run& run) {
        const float gap = box.Min.x - run.box.Max.x;
        return run.window == blank.window && run.clip.Min.x == blank.clip.Min.x && gap > -5 &&
               gap < kWidestSpace && box.Min.y < run.box.Max.y + 8 && box.Max.y > run.box.Min.y - 8;
    };
    if (runs.empty() || !follows(runs.back())) {
        runs.push_back(blank);
        runs.back().box = box;
    }
    Run& run = runs.back();
    utf8::append(static_cast<char32_t>(glyph.Codepoint), run.text);
    run.box.Add(box);
    run.is_trimmed = run.is_trimmed || quad[2].uv.x != glyph.U1;
}

void find_runs(const ImGuiWindow& window, const Glyphs& glyphs, std::vector<Run>& runs) {
    const ImDrawList& list = *window.DrawList;
    for (const ImDrawCmd& command : list.CmdBuffer) {
        const Run blank = {.clip = ImRect(command.ClipRect), .window = &window};
        for (unsigned at = 0; at + 6 <= command.ElemCount; at += 3) {
            const ImDrawVert* quad =
                &list.VtxBuffer
                     .Data[command.VtxOffset + list.IdxBuffer.Data[command.IdxOffset + at]];
            if (const auto glyph = glyphs.find({quad->uv.x, quad->uv.y}); glyph != glyphs.end()) {
                // Text on its side, as on a plot's axis, has its corners in another order.
                if (quad[0].pos.y == quad[1].pos.y) {
                    add_glyph(*glyph->second, quad, blank, runs);
                }
                at += 3;
            }
        }
    }
}

bool scrolls(const ImGuiWindow* window, bool across) {
    return window != nullptr && ((across ? window->ScrollbarX : window->ScrollbarY) ||
                                 scrolls(window->ParentWindow, across));
}

bool is_cut_off(const Run& run) {
    const ImRect& box = run.box;
    const ImRect& clip = run.clip;
    const bool across =
        run.is_trimmed || box.Min.x < clip.Min.x - kSlack || box.Max.x > clip.Max.x + kSlack;
    const bool down = box.Min.y < clip.Min.y - kSlack || box.Max.y > clip.Max.y + kSlack;
    return (across && !scrolls(run.window, true)) || (down && !scrolls(run.window, false));
}

ImRect seen_part(const Run& run) {
    ImRect box = run.box;
    box.Expand(-kSlack);
    box.ClipWith(run.clip);
    return box;
}

}  // namespace

void begin_text_audit() {
    shortened_texts.clear();
}

void note_shortened(std::string_view text) {
    shortened_texts.emplace_back(text);
}

std::vector<std::string> text_faults() {
    const Glyphs glyphs = index_glyphs();
    std::vector<Run> runs;
    for (const ImGuiWindow* window : GImGui->Windows) {
        if (window->Active && !window->Hidden) {
            find_runs(*window, glyphs, runs);
        }
    }
    std::vector<std::string> faults;
    faults.reserve(shortened_texts.size());
    for (const std::string& text : shortened_texts) {
        faults.push_back(fmt::format("'{}' is shortened", text));
    }
    if (runs.empty()) {
        faults.emplace_back("no text was found");
    }
    for (const Run& run : runs) {
        if (is_cut_off(run)) {
            faults.push_back(fmt::format("'{}' is cut off", run.text));
        }
        const ImRect seen = seen_part(run);
        // A menu or a tooltip is meant to cover what is under it.
        for (const Run* other = runs.data(); other != &run && !seen.IsInverted(); ++other) {
            if (other->window->RootWindow == run.window->RootWindow &&
                !seen_part(*other).IsInverted() && seen.Overlaps(seen_part(*other))) {
                faults.push_back(fmt::format("'{}' lies on '{}'", run.text, other->text));
            }
        }
    }
    return faults;
}

}  // namespace warpscope::gui
