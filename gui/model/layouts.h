// The named layouts, and how each folds up in a narrow window.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope::gui {

/// The two things that people come to do.
enum Use : std::uint8_t { kWatch = 1, kTune = 2 };

struct Layout {
    /// Its panels are tabs.
    struct Cell {
        float weight = 1;
        std::vector<std::string> panels;
    };
    struct Column {
        float weight = 1;
        std::vector<Cell> cells = {};
    };

    std::string key;
    std::string title;
    std::string lead;  ///< The panel that a narrow window shows first.
    std::string hint;  ///< What to watch.
    unsigned uses = kWatch;
    bool plays = true;  ///< It has the controls of the cursor.
    std::vector<Column> columns;

    bool has(std::string_view panel) const;
    /// The panels of the columns that do not fit become tabs in the last cell that does.
    Layout folded(std::size_t most_columns) const;
};

/// In the order of their keys, 1 to 9.
const std::vector<Layout>& layouts();

/// The layout with this key, or else the first that leads with this panel, opens on it, or has it.
/// Null if there is none.
const Layout* layout_for(std::string_view key);

}  // namespace warpscope::gui
