// The built-in examples: programs that check themselves, some of which have a workload file too.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warpscope {

struct Example {
    std::string name;
    std::string summary;
    std::string small;  ///< The program's argument at each size.
    std::string full;
    bool is_studied = true;  ///< By `warpscope study`, unless it is told which.
    std::string gpu = {};    ///< If older GPUs refuse it: one that runs it.
};

/// The regular ones first, and the irregular last.
const std::vector<Example>& list_examples();

struct ExampleInput {
    std::string path;
    std::optional<std::string> size = {};  ///< The argument, for a program of a given size.
};

/// "NAME" is its workload file if it has one. "NAME:small" and "NAME:full" are its program, as is
/// "NAME:main", which leaves the size to main. Throws InputError.
ExampleInput find_example(std::string_view input);

/// Throws InputError.
std::string read_example_file(const std::string& path);

}  // namespace warpscope
