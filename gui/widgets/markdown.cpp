#include "widgets/markdown.h"

#include <utf8.h>

#include "widgets/document.h"
#include "widgets/widgets.h"

namespace warpscope::gui {
namespace {

constexpr float kIndentEms = 1.3F;
constexpr unsigned kMaxTableColumns = 32;

/// The length of what must stay on one line, with the spaces after it.
std::size_t unbroken_length(std::string_view text) {
    constexpr std::u32string_view kNeverFirst =
        U"\u3001\u3002\u300d\u300f\u300b\uff09\uff0c\uff1a\uff1b\uff01\uff1f\u30fc";
    const char* const end = text.data() + text.size();
    const char* at = text.data();
    for (char32_t last = utf8::unchecked::next(at); at != end && last != '\n';) {
        const char32_t next = utf8::unchecked::peek_next(at);
        if (next == '\n' || (next != ' ' && kNeverFirst.find(next) == kNeverFirst.npos &&
                             (last == ' ' || is_unspaced(last) || is_unspaced(next)))) {
            break;
        }
        last = utf8::unchecked::next(at);
    }
    return static_cast<std::size_t>(at - text.data());
}

Face face_of(const Span& span) {
    return span.is_code ? Face::Mono : (span.is_strong ? Face::Bold : Face::Regular);
}

/// Lays out spans as one item of the width that is left.
class Flow {
public:
    explicit Flow(std::string& clicked) : clicked_(clicked) {}

    void draw(const Spans& spans) {
        for (std::size_t index = 0; index < spans.size(); ++index) {
            for (std::string_view rest = spans[index].text; !rest.empty();) {
                const std::string_view word = rest.substr(0, unbroken_length(rest));
                rest.remove_prefix(word.size());
                add(spans[index], word,
                    rest.empty() ? attached_width(word, std::span(spans).subspan(index + 1)) : 0);
            }
        }
        ImGui::Dummy({width_, at_.y + line_height_});
    }

private:
    /// Of the comma after a piece of code, say, which goes to the next line with it.
    static float attached_width(std::string_view word, std::span<const Span> later) {
        if (later.empty() || later[0].text.empty() || word.ends_with(' ') ||
            later[0].text[0] == ' ') {
            return 0;
        }
        const Using face(face_of(later[0]));
        return width_of(std::string_view(later[0].text).substr(0, unbroken_length(later[0].text)));
    }

    void add(const Span& span, std::string_view word, float attached) {
        const Using face(face_of(span));
        const float ink = width_of(word.substr(0, word.find_last_not_of(' ') + 1));
        if (word == "\n" || (at_.x > 0 && ink > 0 && at_.x + ink + attached > width_)) {
            at_ = {0, at_.y + line_height_};
        }
        while (word != "\n" && !word.empty()) {
            const char* end = word.data() + word.size();
            if (ink > width_) {
                ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(),
                                                std::max(width_ - at_.x, ems(2)), 0, word.data(),
                                                end, &end);
            }
            const std::string_view part(word.data(), end);
            put(span, part);
            word.remove_prefix(std::max<std::size_t>(part.size(), 1));
            at_ = word.empty() ? at_ : ImVec2(0, at_.y + line_height_);
        }
    }

    void put(const Span& span, std::string_view text) {
        const ImVec2 from = {std::round(corner_.x + at_.x), corner_.y + at_.y};
        at_.x += ImGui::GetFont()
                     ->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, text.data(),
                                     text.data() + text.size())
                     .x;
        at_.x = std::ceil(at_.x - 0.25F);  // Words start on pixels, and a short space shows.
        const ImVec2 to = {corner_.x + at_.x, from.y + ImGui::GetFontSize()};
        const ImU32 colour =
            !span.link.empty() ? theme().highlight : (span.is_code ? theme().good : theme().text);
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddText(from, colour, text.data(), text.data() + text.size());
        if (span.link.empty()) {
            return;
        }
        list.AddLine({from.x, to.y}, to, colour);
        probe_area("link/" + span.link, from, to, span.text, {Role::Button, span.text});
        const bool is_hovered = ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(from, to);
        if (is_hovered) {
            ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
            show_tooltip(span.link);
        }
        if (take_activation("link/" + span.link) ||
            (is_hovered && ImGui::IsMouseReleased(ImGuiMouseButton_Left))) {
            clicked_ = span.link;
        }
    }

    std::string& clicked_;
    ImVec2 corner_ = ImGui::GetCursorScreenPos();
    float width_ = ImGui::GetContentRegionAvail().x;
    float line_height_ = ImGui::GetTextLineHeight() + 2;
    ImVec2 at_ = {0, 0};
};

void draw_code(const Spans& spans) {
    std::string code = spans.empty() ? "" : spans[0].text;
    code.erase(code.find_last_not_of('\n') + 1);
    const Using mono(Face::Mono);
    const ImGuiStyle& style = ImGui::GetStyle();
    const ImVec2 size = ImGui::CalcTextSize(code.c_str());
    const bool scrolls = size.x + 2 * style.WindowPadding.x > ImGui::GetContentRegionAvail().x;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, theme().background);
    ImGui::BeginChild("code",
                      {0, size.y + 2 * style.WindowPadding.y + (scrolls ? style.ScrollbarSize : 0)},
                      ImGuiChildFlags_AlwaysUseWindowPadding, ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::PopStyleColor();
    text(code);
    ImGui::EndChild();
}

void draw_block(const Block& block, std::string& clicked) {
    if (block.kind == Block::Kind::Code) {
        return draw_code(block.cells[0]);
    }
    if (block.kind == Block::Kind::Rule) {
        return ImGui::Separator();
    }
    if (block.kind == Block::Kind::Heading) {
        ImGui::Spacing();
    }
    const bool is_table = block.kind == Block::Kind::Table && block.columns <= kMaxTableColumns;
    if (is_table && !ImGui::BeginTable("table", static_cast<int>(block.columns),
                                       ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingStretchSame)) {
        return;
    }
    for (const Spans& cell : block.cells) {
        if (is_table) {
            ImGui::TableNextColumn();
        }
        Flow(clicked).draw(cell);
    }
    if (is_table) {
        ImGui::EndTable();
    }
}

}  // namespace

std::string markdown(const std::string& name, std::string_view text) {
    const std::vector<Block> blocks = parse_markdown(text);
    std::string clicked;
    ImGui::PushID(name.c_str());
    ImGui::BeginGroup();
    for (int index = 0; const Block& block : blocks) {
        const float indent = ems(kIndentEms) * static_cast<float>(std::min(block.depth, 6U));
        ImGui::PushID(index++);
        ImGui::BeginGroup();
        const ImVec2 at = ImGui::GetCursorScreenPos();
        ImGui::GetWindowDrawList()->AddText({at.x + indent - width_of(block.marker + " "), at.y},
                                            theme().muted, block.marker.c_str());
        ImGui::SetCursorScreenPos({at.x + indent, at.y});
        ImGui::BeginGroup();
        draw_block(block, clicked);
        ImGui::EndGroup();
        ImGui::EndGroup();
        ImGui::PopID();
    }
    ImGui::EndGroup();
    ImGui::PopID();
    probe(name, plain_text(blocks), {Role::Text});
    return clicked;
}

}  // namespace warpscope::gui
