// What a student hands in: a file of CUDA C, a link, or a file that holds a link.
#pragma once

#include "config/toml_file.h"

namespace warpscope::cli {

bool is_link(std::string_view text);

/// `starter` is the path of the exercise's source. Throws InputError.
NamedFile read_submission(const std::string& argument, const std::string& starter);

}  // namespace warpscope::cli
