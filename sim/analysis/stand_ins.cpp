#include "analysis/stand_ins.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/causes.h"

namespace warpscope {
namespace {

struct StandIn {
    std::string_view prefix;  ///< Of its kernels' names, which a capture keeps too.
    std::string_view library;
};
constexpr std::array<StandIn, 2> kStandIns = {
    {{"warpscope_blas::", "cuBLAS"}, {"warpscope_rand::", "cuRAND"}}};

/// Empty if there is none.
std::string_view library_of(const Kernel& kernel) {
    for (const StandIn& each : kStandIns) {
        if (kernel.source_name.starts_with(each.prefix)) {
            return each.library;
        }
    }
    return {};
}

}  // namespace

bool is_stand_in(const Kernel& kernel) {
    return !library_of(kernel).empty();
}

std::optional<Finding> stand_in_note(const LaunchResult& launch) {
    if (!is_stand_in(launch.kernel())) {
        return std::nullopt;
    }
    const SourceLocation where = place_of_launch(launch);
    return Finding{"library_time",
                   fmt::format("The program's calls of {0} run Warpscope's own kernels, whose time "
                               "is not {0}'s. Use their results, but do not measure your kernels "
                               "against their time.",
                               library_of(launch.kernel())),
                   where.file, where.line};
}

std::vector<Finding> stand_in_notes(const Gpu& gpu) {
    std::vector<Finding> notes;
    std::vector<std::string_view> noted = {""};
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        const std::string_view library = library_of(gpu.launch_as_begun(index).kernel());
        if (std::ranges::count(noted, library) != 0) {
            continue;
        }
        noted.push_back(library);
        if (std::optional<Finding> note = stand_in_note(gpu.launch(index))) {
            notes.push_back(std::move(*note));
        }
    }
    return notes;
}

}  // namespace warpscope
