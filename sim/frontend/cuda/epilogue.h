// A way to put questions to the compiler about a file that it has just read.
#pragma once

#include <functional>

#include "cuda/compiler.h"

namespace warpscope::cuda {

struct Unit;

/// Runs at the end of the first source, with its names and macros in view. The functions that it
/// requires are compiled with the others. launch/launch.h has what it can ask.
using Epilogue = std::function<void(Unit&)>;

Compilation compile(std::string_view bytes, const std::string& path, const CompileOptions& options,
                    const FileReader& read_file, const Epilogue& epilogue);

}  // namespace warpscope::cuda
