// The files under presets/, compiled into every binary.
#pragma once

#include <span>
#include <string_view>

namespace warpscope {

struct EmbeddedFile {
    std::string_view path;  ///< Relative to presets/, such as "gpus/mini.toml".
    std::string_view text;
};

/// Sorted by path. The build generates the definition.
std::span<const EmbeddedFile> embedded_files();

}  // namespace warpscope
