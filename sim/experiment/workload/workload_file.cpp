#include "experiment/workload/workload_file.h"

#include <fmt/core.h>

namespace warpscope {

NamedFile WorkloadFile::open(const toml::node& node, std::string_view what) const {
    const std::string path = path_beside(file(), string(node, what));
    try {
        return {path, read_file_(path)};
    } catch (const InputError& error) {
        fail(node, fmt::format("{}: {}", path, error.cause()));
    }
}

Number WorkloadFile::number(const toml::node& node, std::string_view what) const {
    if (const auto* whole = node.as_integer()) {
        return whole->get();
    }
    if (!node.is_floating_point()) {
        fail(node, fmt::format("{} must be a number", what));
    }
    return node.as_floating_point()->get();
}

}  // namespace warpscope
