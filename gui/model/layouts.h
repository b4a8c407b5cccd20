// The named layouts, and how each folds up in a narrow window.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpscope::gui {

struct Layout {
    /// Its panels are tabs.
    struct Cell {
        float weight = 1;
        std::vector<std::string> panels;
    };
    struct Column {
        float weight = 1;
        std::vector<Cell> cells;
    };

    std::string key;
    std::string title;
    std::string hint;  ///< What to watch.
    std::vector<Column> columns;

    bool has(std::string_view panel) const;
    /// The panels of the columns that do not fit become tabs in the last cell that does.
    Layout folded(std::size_t most_columns) const;
};

const std::vector<Layout>& layouts();

/// The layout with this key, or else the first with this panel in its first column, or anywhere.
/// Null if there is none.
const Layout* layout_for(std::string_view key);

}  // namespace warpscope::gui
