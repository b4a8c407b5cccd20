#include "viewer/inspect/output.h"

#include <cmath>
#include <cstring>
#include <optional>
#include <tuple>

#include "viewer/inspect/element_types.h"
#include "viewer/protocol/element_type.h"

namespace warpscope {
namespace {

class Elements {
public:
    Elements(std::vector<std::byte> bytes, const std::string& type)
        : bytes_(std::move(bytes)), type_(ElementType::named(type)), width_(type_.bytes()) {}

    Count size() const { return bytes_.size() / width_; }

    std::uint64_t bits(Count index) const {
        std::uint64_t value = 0;
        std::memcpy(&value, &bytes_[index * width_], width_);
        return value;
    }

    double value(Count index) const { return type_.value(bits(index)); }

    std::string bytes(Count first, Count count) const {
        return {reinterpret_cast<const char*>(bytes_.data()) + first * width_,
                static_cast<std::size_t>(std::min(count, size() - first) * width_)};
    }

private:
    std::vector<std::byte> bytes_;
    ElementType type_;
    unsigned width_;
};

/// Empty if it was not there yet.
std::vector<std::byte> earlier_bytes(const std::optional<Gpu>& start, const Allocation& buffer) {
    if (start) {
        for (const Allocation* earlier : start->memory().buffers()) {
            if (earlier->address == buffer.address && earlier->bytes == buffer.bytes) {
                return start->read(buffer);
            }
        }
    }
    return {};
}

/// The 32-bit words of its arguments, without the pointers.
std::vector<Count> numbers_given(const LaunchResult& launch, const DeviceMemory& memory) {
    const std::vector<std::byte>& bytes = launch.parameters;
    std::vector<Count> numbers;
    for (std::size_t at = 0; at + 4 <= bytes.size(); at += 4) {
        std::uint64_t value = 0;
        std::memcpy(&value, &bytes[at], at % 8 == 0 && at + 8 <= bytes.size() ? 8 : 4);
        if (std::ranges::any_of(memory.buffers(), [&](const Allocation* buffer) {
                return buffer->holds(value, 1);
            })) {
            at += 4;
        } else {
            numbers.push_back(static_cast<std::uint32_t>(value));
        }
    }
    return numbers;
}

/// How far each element is from the mean of those above and below it, in rows of this length.
double roughness(const Elements& elements, Count written, Count length) {
    constexpr Count kSamples = 4096;
    double sum = 0;
    Count count = 0;
    for (Count at = length; at + length < written && count < kSamples; ++at) {
        const double bend =
            elements.value(at - length) - 2 * elements.value(at) + elements.value(at + length);
        sum += std::isfinite(bend) ? std::abs(bend) : 0;
        ++count;
    }
    return count == 0 ? HUGE_VAL : sum / static_cast<double>(count);
}

bool needs_all(Count threads, Count blocks, Count block) {
    return divide_up(threads, block) == blocks;
}

/// Of a two-dimensional launch, or else 0. Best is an argument that gives what was written when
/// multiplied by another, and of two such the one under which the rows line up. Next is one that
/// needs all of the grid.
Count row_length(const LaunchResult& launch, const DeviceMemory& memory, const Elements& elements,
                 Count written) {
    const Count across = Count{launch.grid.x} * launch.block.x;
    if (Count{launch.grid.y} * launch.block.y == 1) {
        return 0;
    }
    const std::vector<Count> numbers = numbers_given(launch, memory);
    Count best = written >= 2 * across ? across : 0;
    std::tuple<bool, double, bool, Count> best_score = {false, 0, false, 0};
    for (const Count length : numbers) {
        if (length < 2 || length > written / 2) {
            continue;
        }
        const bool is_side =
            written % length == 0 && std::ranges::count(numbers, written / length) != 0;
        const bool fits_grid = needs_all(length, launch.grid.x, launch.block.x) &&
                               needs_all(divide_up(written, length), launch.grid.y, launch.block.y);
        // Rows line up under a multiple of their length as well, so the shorter wins a tie.
        const std::tuple score(is_side, is_side ? -roughness(elements, written, length) : 0,
                               fits_grid, is_side ? written / length : 0);
        if (score > best_score) {
            best_score = score;
            best = length;
        }
    }
    return best;
}

Output::Picture picture_of(const Elements& elements, Count columns, Count rows) {
    Output::Picture picture = {static_cast<unsigned>(std::min(columns, Output::kPictureSide)),
                               static_cast<unsigned>(std::min(rows, Output::kPictureSide))};
    for (Count y = 0; y < picture.height; ++y) {
        for (Count x = 0; x < picture.width; ++x) {
            const Count index = y * rows / picture.height * columns + x * columns / picture.width;
            picture.values.push_back(index < elements.size() ? elements.value(index) : NAN);
        }
    }
    return picture;
}

/// Returns the index after the last change, or the size if there is none.
Count compare(const Elements& now, const Elements& before, Output& output) {
    Count end = 0;
    for (Count index = 0; index < now.size(); ++index) {
        if (index >= before.size() || now.bits(index) != before.bits(index)) {
            output.first = output.changed++ == 0 ? index : output.first;
            end = index + 1;
        }
    }
    return output.changed == 0 ? now.size() : end;
}

void find_range(const Elements& elements, Count end, Output& output) {
    output.least = HUGE_VAL;
    output.most = -HUGE_VAL;
    for (Count index = 0; index < std::min(end, elements.size()); ++index) {
        const double value = elements.value(index);
        if (std::isfinite(value)) {
            output.least = std::min(output.least, value);
            output.most = std::max(output.most, value);
        } else {
            ++output.not_finite;
        }
    }
}

}  // namespace

Output inspect_output(const OutputRequest& request, const Playback& playback,
                      const Experiment& experiment) {
    const Gpu& end = playback.frontier();
    Output output = {request};
    if (end.launch_count() == 0) {
        return output;
    }
    // No store has landed after a launch's first cycle.
    const std::optional<Gpu> start = experiment.options.functional
                                         ? std::nullopt
                                         : std::optional(playback.at(std::min(
                                               end.launch_as_begun(0).start_cycle + 1, end.now())));
    std::vector<const Allocation*> buffers = end.memory().buffers();
    std::erase_if(buffers, [](const Allocation* buffer) { return buffer->bytes == 0; });
    std::stable_partition(buffers.begin(), buffers.end(), [&](const Allocation* buffer) {
        return end.read(*buffer) != earlier_bytes(start, *buffer);
    });
    const Allocation* chosen = nullptr;
    for (const Allocation* buffer : buffers) {
        output.buffers.push_back(buffer->name);
        chosen = chosen == nullptr || buffer->name == request.buffer ? buffer : chosen;
    }
    if (chosen == nullptr) {
        return output;
    }
    output.buffer = chosen->name;
    output.type = element_type_of(*chosen, end, experiment);
    output.type = output.type.empty() ? "x32" : output.type;
    const Elements elements(end.read(*chosen), output.type);
    const Count written = compare(elements, {earlier_bytes(start, *chosen), output.type}, output);
    output.elements = elements.size();
    output.first = output.first / 8 * 8;
    output.bytes = elements.bytes(output.first, Output::kShownElements);
    output.columns = request.columns != 0 ? request.columns
                                          : row_length(end.launch(end.launch_count() - 1),
                                                       end.memory(), elements, written);
    output.rows = output.columns == 0 ? 0 : divide_up(written, output.columns);
    find_range(elements, output.columns == 0 ? written : output.rows * output.columns, output);
    output.picture = picture_of(elements, output.columns, output.rows);
    return output;
}

}  // namespace warpscope
