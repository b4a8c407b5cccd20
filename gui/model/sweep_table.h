// The results.json of `warpscope sweep`, as lines to plot.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace warpscope::gui {

class SweepTable {
public:
    struct Axis {
        std::string name;
        std::vector<std::string> values = {};
    };

    /// Indices into `axes()` and `figures()`. The two axes are the same for a single line.
    struct Plot {
        std::size_t across = 0;
        std::size_t lines = 0;
        std::size_t figure = 0;
        std::vector<std::size_t> fixed = {};  ///< A value of each axis, for all but those two.
    };

    static bool is_one(std::string_view bytes);
    /// Throws InputError.
    SweepTable(std::string path, const std::string& bytes);

    const std::string& path() const { return path_; }
    const std::vector<Axis>& axes() const { return axes_; }
    const std::vector<std::string>& figures() const { return figures_; }
    std::size_t points() const { return rows_.size(); }
    /// Those that failed or are pending.
    std::size_t missing() const { return missing_; }

    /// The last axis that varies goes across, and the one before makes the lines.
    Plot first_plot() const;
    /// By line, then by place across. NaN where there is no result.
    std::vector<std::vector<double>> lines(const Plot& plot) const;

private:
    void read(const std::string& text);

    std::string path_;
    std::vector<Axis> axes_;
    std::vector<std::string> figures_;
    std::map<std::vector<std::size_t>, std::vector<double>> rows_;  ///< From values to figures.
    std::size_t missing_ = 0;
};

}  // namespace warpscope::gui
