#include "support/paths.h"

#include <filesystem>

namespace warpscope {

std::string normal_path(const std::string& path) {
    return std::filesystem::path(path).lexically_normal().generic_string();
}

}  // namespace warpscope
