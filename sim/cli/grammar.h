// The command line's commands and options.
#pragma once

#include "cli/commands.h"

namespace CLI {
class App;
}

namespace warpscope::cli {

/// Parsing then fills in `arguments`.
void declare(CLI::App& app, Arguments& arguments);

}  // namespace warpscope::cli
