#include "widgets/document.h"

#include <md4c.h>
#include <utf8.h>

#include <map>
#include <optional>
#include <utility>

namespace warpscope::gui {
namespace {

/// Only the named ones that Markdown itself needs. Others stay as they are written.
std::string entity_text(std::string_view entity) {
    static const std::map<std::string_view, std::string_view> kNamed = {
        {"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}, {"&quot;", "\""}, {"&nbsp;", "\u00a0"}};
    return std::string(kNamed.contains(entity) ? kNamed.at(entity) : entity);
}

class Builder {
public:
    void enter(MD_BLOCKTYPE type, const void* detail) {
        is_open_ = is_open_ && in_table_;
        switch (type) {
            case MD_BLOCK_QUOTE:
            case MD_BLOCK_UL: lists_.emplace_back(); break;
            case MD_BLOCK_OL:
                lists_.emplace_back(static_cast<const MD_BLOCK_OL_DETAIL*>(detail)->start);
                break;
            case MD_BLOCK_LI:
                marker_ = lists_.back() ? std::to_string(lists_.back().value()++) + "." : "\u2022";
                break;
            case MD_BLOCK_H: open(Block::Kind::Heading); break;
            case MD_BLOCK_CODE: open(Block::Kind::Code); break;
            case MD_BLOCK_HR: open(Block::Kind::Rule); break;
            case MD_BLOCK_TABLE:
                open(Block::Kind::Table);
                in_table_ = true;
                blocks.back().columns =
                    static_cast<const MD_BLOCK_TABLE_DETAIL*>(detail)->col_count;
                blocks.back().cells.clear();
                break;
            case MD_BLOCK_TH:
            case MD_BLOCK_TD: blocks.back().cells.emplace_back(); break;
            default: break;
        }
        strong_ += type == MD_BLOCK_H || type == MD_BLOCK_TH ? 1 : 0;
    }

    void leave(MD_BLOCKTYPE type) {
        if (type == MD_BLOCK_QUOTE || type == MD_BLOCK_UL || type == MD_BLOCK_OL) {
            lists_.pop_back();
        }
        strong_ -= type == MD_BLOCK_H || type == MD_BLOCK_TH ? 1 : 0;
        in_table_ = in_table_ && type != MD_BLOCK_TABLE;
        is_open_ = in_table_;
    }

    void style(MD_SPANTYPE type, bool begins, const void* detail) {
        if (type == MD_SPAN_STRONG || type == MD_SPAN_EM) {
            strong_ += begins ? 1 : -1;
        } else if (type == MD_SPAN_A) {
            const MD_ATTRIBUTE& href = static_cast<const MD_SPAN_A_DETAIL*>(detail)->href;
            link_ = begins && href.size != 0 ? std::string(href.text, href.size) : "";
        } else if (type == MD_SPAN_CODE) {
            is_code_ = begins;
        }
    }

    void add(MD_TEXTTYPE type, std::string_view text) {
        if (!is_open_) {
            open(Block::Kind::Paragraph);
        }
        Spans& spans = blocks.back().cells.back();
        if (spans.empty() || spans.back().is_strong != (strong_ > 0) ||
            spans.back().is_code != is_code_ || spans.back().link != link_) {
            spans.push_back({"", strong_ > 0, is_code_, link_});
        }
        std::string& own = spans.back().text;
        if (type == MD_TEXT_SOFTBR) {
            own += ends_in_ideograph(own) ? "" : " ";
        } else {
            own += type == MD_TEXT_ENTITY ? entity_text(text) : std::string(text);
        }
    }

    std::vector<Block> blocks;

private:
    static bool ends_in_ideograph(const std::string& text) {
        auto end = text.end();
        return !text.empty() && is_unspaced(utf8::unchecked::prior(end));
    }

    void open(Block::Kind kind) {
        blocks.push_back(
            {kind, static_cast<unsigned>(lists_.size()), std::exchange(marker_, ""), 1, {Spans()}});
        is_open_ = true;
    }

    std::vector<std::optional<unsigned>> lists_;  ///< Each one's next number, if it has numbers.
    std::string marker_;
    std::string link_;
    int strong_ = 0;
    bool is_code_ = false;
    bool is_open_ = false;
    bool in_table_ = false;
};

Builder& builder_at(void* data) {
    return *static_cast<Builder*>(data);
}

}  // namespace

std::vector<Block> parse_markdown(std::string_view markdown) {
    const MD_PARSER parser = {
        .flags = MD_FLAG_NOHTML | MD_FLAG_TABLES | MD_FLAG_PERMISSIVEURLAUTOLINKS,
        .enter_block = [](MD_BLOCKTYPE type, void* detail,
                          void* data) { return builder_at(data).enter(type, detail), 0; },
        .leave_block = [](MD_BLOCKTYPE type, void*,
                          void* data) { return builder_at(data).leave(type), 0; },
        .enter_span = [](MD_SPANTYPE type, void* detail,
                         void* data) { return builder_at(data).style(type, true, detail), 0; },
        .leave_span = [](MD_SPANTYPE type, void* detail,
                         void* data) { return builder_at(data).style(type, false, detail), 0; },
        .text =
            [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* data) {
                return builder_at(data).add(type, {text, size}), 0;
            }};
    Builder builder;
    const std::string valid = utf8::replace_invalid(markdown);
    md_parse(valid.data(), static_cast<MD_SIZE>(valid.size()), &parser, &builder);
    return std::move(builder.blocks);
}

std::string plain_text(const std::vector<Block>& blocks) {
    std::string text;
    for (const Block& block : blocks) {
        text += text.empty() ? "" : "\n\n";
        text += block.marker.empty() ? "" : block.marker + " ";
        for (std::size_t index = 0; index < block.cells.size(); ++index) {
            text += index == 0 ? "" : (index % block.columns == 0 ? "\n" : "; ");
            for (const Span& span : block.cells[index]) {
                text += span.text;
            }
        }
    }
    return text;
}

}  // namespace warpscope::gui
