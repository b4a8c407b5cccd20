// A workload file, and the files that it names.
#pragma once

#include <map>
#include <set>

#include "config/toml_file.h"
#include "isa/tensor_map.h"
#include "session/experiment.h"
#include "session/workload/contents.h"

namespace warpscope {

class WorkloadFile : public TomlFile {
public:
    WorkloadFile(const std::string& path, const FileReader& read_file)
        : WorkloadFile(read_file(path), path, read_file) {}
    WorkloadFile(std::string_view bytes, const std::string& path, const FileReader& read_file)
        : TomlFile(bytes, path), read_file_(read_file) {}

    /// `node` is a path, relative to the workload file.
    NamedFile open(const toml::node& node, std::string_view what) const;

    Number number(const toml::node& node, std::string_view what) const;
    /// The place among `choices` of a word in any letter case.
    std::size_t choice(const toml::node& node, std::string_view what,
                       const std::vector<std::string>& choices) const;
    /// 0 if the table names none.
    std::uint32_t stream(const toml::table& table) const;

private:
    const FileReader& read_file_;
};

struct WorkloadBuffer {
    Allocation allocation;
    Type type = Type::None;
    /// The initial data of a buffer that a [[copy]] takes to the device. It starts as zeros there.
    std::vector<std::byte> on_host = {};
};

/// What launches and copies can name.
struct Resources {
    std::vector<WorkloadBuffer> buffers;
    std::map<std::string, std::uint64_t> textures;
    std::map<std::string, TensorMap> tensor_maps;

    /// `node` is a buffer's name.
    const WorkloadBuffer& buffer(const WorkloadFile& file, const toml::node& node) const;
};

/// Allocates and fills the [buffers], in the order of the file.
Resources add_buffers(const WorkloadFile& file, CommandLog& log);
/// A value for each element of the buffer: as `init` gives them, or from `{ file = ... }`.
std::vector<std::byte> read_values(const WorkloadFile& file, const toml::node& node,
                                   const WorkloadBuffer& buffer);
void add_textures(const WorkloadFile& file, Resources& resources, CommandLog& log);
void add_tensor_maps(const WorkloadFile& file, Resources& resources);

/// Adds each [[launch]] and [[copy]], in the order of the file.
void add_commands(const WorkloadFile& file, const Module& module, const Resources& resources,
                  CommandLog& log);
LaunchRequest read_launch(const WorkloadFile& file, const toml::table& table,
                          const Program& program, const Resources& resources);

/// The names of the buffers that a [[copy]] takes to the device.
std::set<std::string> buffers_copied_in(const WorkloadFile& file);

}  // namespace warpscope
