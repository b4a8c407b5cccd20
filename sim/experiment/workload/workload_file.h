// A workload file, and the files that it names.
#pragma once

#include "config/toml_file.h"
#include "experiment/experiment.h"
#include "experiment/workload/element.h"

namespace warpscope {

struct NamedFile {
    std::string path;
    std::string bytes;
};

class WorkloadFile : public TomlFile {
public:
    WorkloadFile(const std::string& path, const FileReader& read_file)
        : TomlFile(read_file(path), path), read_file_(read_file) {}

    /// `node` is a path, relative to the workload file.
    NamedFile open(const toml::node& node, std::string_view what) const;

    Number number(const toml::node& node, std::string_view what) const;

private:
    const FileReader& read_file_;
};

/// Allocates and fills the [buffers], in the order of the file.
std::vector<Allocation> add_buffers(const WorkloadFile& file, CommandLog& log);

/// Adds each [[launch]].
void add_launches(const WorkloadFile& file, const Module& module,
                  const std::vector<Allocation>& buffers, CommandLog& log);

}  // namespace warpscope
