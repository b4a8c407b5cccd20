// Text for a terminal: aligned tables, and a line of progress.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gpu/gpu.h"

namespace warpscope::cli {

using Table = std::vector<std::vector<std::string>>;

void print_line(std::string_view line);

/// `alignment` has an 'l' or an 'r' for each column.
void print_table(const Table& rows, std::string_view alignment, std::string_view indent = "");

/// Runs to the end. If that takes long and standard error is a terminal, shows progress there.
void run_with_progress(Gpu& gpu, const std::string& label);

}  // namespace warpscope::cli
