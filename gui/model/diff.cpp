#include "model/diff.h"

#include <algorithm>
#include <span>

#include "support/text.h"

namespace warpscope::gui {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::size_t kMaxCells = std::size_t{1} << 22;

/// The lengths of the longest common subsequences of all tails. All 0 if there would be too many.
class CommonLengths {
public:
    CommonLengths(Lines one, Lines other) : pitch_(other.size() + 1) {
        if (one.size() + 1 > kMaxCells / pitch_) {
            return;
        }
        cells_.resize((one.size() + 1) * pitch_);
        for (std::size_t i = one.size(); i-- > 0;) {
            for (std::size_t j = other.size(); j-- > 0;) {
                cells_[i * pitch_ + j] = static_cast<std::uint16_t>(
                    one[i] == other[j] ? at(i + 1, j + 1) + 1
                                       : std::max(at(i + 1, j), at(i, j + 1)));
            }
        }
    }

    unsigned at(std::size_t i, std::size_t j) const {
        return cells_.empty() ? 0 : cells_[i * pitch_ + j];
    }

private:
    std::size_t pitch_;
    std::vector<std::uint16_t> cells_;
};

}  // namespace

std::vector<DiffLine> diff_lines(std::string_view earlier, std::string_view later) {
    const std::vector<std::string_view> before = split(earlier, '\n');
    const std::vector<std::string_view> after = split(later, '\n');
    const auto head =
        static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
    Lines one = Lines(before).subspan(head);
    Lines other = Lines(after).subspan(head);
    while (!one.empty() && !other.empty() && one.back() == other.back()) {
        one = one.first(one.size() - 1);
        other = other.first(other.size() - 1);
    }
    const CommonLengths common(one, other);
    std::vector<DiffLine> lines;
    for (std::size_t i = 0, j = 0; i < one.size() || j < other.size();) {
        if (i < one.size() && j < other.size() && one[i] == other[j]) {
            ++i, ++j;
        } else if (j == other.size() ||
                   (i < one.size() && common.at(i + 1, j) >= common.at(i, j + 1))) {
            lines.push_back({false, static_cast<std::uint32_t>(head + i + 1), std::string(one[i])});
            ++i;
        } else {
            lines.push_back(
                {true, static_cast<std::uint32_t>(head + j + 1), std::string(other[j])});
            ++j;
        }
    }
    return lines;
}

}  // namespace warpscope::gui
