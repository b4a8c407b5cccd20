#include "course/wrong_element.h"

#include <fmt/core.h>

#include <cmath>

namespace warpscope {
namespace {

bool agrees(const Number& got, const Number& wanted, double relative, double absolute) {
    const double* real = std::get_if<double>(&wanted);
    if (real == nullptr || got == wanted) {
        return got == wanted;
    }
    const double own = std::get<double>(got);
    return std::isfinite(*real) ? std::abs(own - *real) <= absolute + relative * std::abs(*real)
                                : std::isnan(*real) && std::isnan(own);
}

/// With the fewest digits that tell it from its neighbours.
std::string spelled(const Number& number, Type type) {
    const double* real = std::get_if<double>(&number);
    if (real != nullptr && std::isnan(*real)) {
        return "NaN";
    }
    return real != nullptr && type != Type::F64 ? fmt::format("{}", static_cast<float>(*real))
                                                : to_string(number);
}

}  // namespace

std::optional<std::string> wrong_element(const Exercise::Output& expected,
                                         std::span<const std::byte> bytes, double relative,
                                         double absolute) {
    const auto size = static_cast<std::size_t>(size_of(expected.type));
    const std::size_t count = expected.bytes.size() / size;
    std::size_t wrong = 0;
    std::string first;
    for (std::size_t index = 0; index < count; ++index) {
        const Number got = decode(&bytes[index * size], expected.type);
        const Number wanted = decode(&expected.bytes[index * size], expected.type);
        if (!agrees(got, wanted, relative, absolute) && wrong++ == 0) {
            first = fmt::format("{}[{}] is {}, and should be {}.", printable(expected.buffer),
                                index, spelled(got, expected.type), spelled(wanted, expected.type));
        }
    }
    if (wrong == 0) {
        return std::nullopt;
    }
    return count == 1
               ? first
               : fmt::format("{} In all, {} of {} elements {} wrong.", first, with_commas(wrong),
                             with_commas(count), wrong == 1 ? "is" : "are");
}

}  // namespace warpscope
