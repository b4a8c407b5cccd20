// Completing a command line in a shell, and mending one that was mistyped.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace warpscope::cli {

std::vector<std::string> command_names(const CLI::App& app);
std::vector<std::string> flag_names(const CLI::App& command);

/// What the last of `words` could become. The shells offer files if there is nothing.
std::vector<std::string> completions(const CLI::App& app, std::span<const std::string> words);

}  // namespace warpscope::cli
