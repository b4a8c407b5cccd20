// Text for a terminal: aligned tables, and a line of progress.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "experiment/run.h"

namespace warpscope::cli {

using Table = std::vector<std::vector<std::string>>;

void print_line(std::string_view line);

/// `alignment` has an 'l' or an 'r' for each column.
void print_table(const Table& rows, std::string_view alignment, std::string_view indent = "");

void print_diagnostics(std::span<const cuda::Diagnostic> diagnostics);

/// A long run shows its progress on a terminal. With `echo`, what it prints is passed on as it
/// comes.
void run_with_progress(Run& run, const std::string& label, bool echo);

}  // namespace warpscope::cli
