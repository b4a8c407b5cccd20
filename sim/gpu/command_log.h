// What the host asks of the GPU, in order. Rewind replays this log and never reruns the host.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/error.h"
#include "config/gpu_config.h"
#include "gpu/occupancy.h"
#include "lower/program.h"

namespace warpscope {

struct LaunchImage;

/// A program whose variables have addresses.
struct Module {
    std::shared_ptr<const Program> program;
    std::vector<Address> variables;
};

struct LaunchRequest {
    std::size_t kernel = 0;  ///< An index into the program's kernels.
    Dim3 grid;
    Dim3 block;
    std::vector<std::byte> parameters;  ///< Laid out as the kernel declares them.
    Bytes dynamic_shared_bytes = 0;
    std::optional<std::uint32_t> registers;  ///< Overrides the allocator's count.
    std::uint32_t stream = 0;
};

struct AllocateCommand {
    std::string name;
    Bytes bytes = 0;
};

struct CopyCommand {
    Address destination = 0;
    std::vector<std::byte> data;
};

struct LaunchCommand {
    std::shared_ptr<const LaunchImage> image;
    Occupancy occupancy;
    std::uint32_t stream = 0;
};

using Command = std::variant<AllocateCommand, CopyCommand, LaunchCommand>;

/// Each call checks its command against the GPU, and throws InputError at `where` if it cannot run.
class CommandLog {
public:
    explicit CommandLog(GpuConfig config) : config_(std::move(config)) {}

    /// Zero-filled, and aligned to 256 bytes. Faults call the buffer by `name`.
    Address allocate(std::string name, Bytes bytes, const SourceLocation& where = {});
    void copy_to_device(Address destination, std::vector<std::byte> data);
    Module load(std::shared_ptr<const Program> program, const SourceLocation& where = {});
    /// Also refuses a kernel with an unsupported instruction, naming its line.
    void launch(const Module& module, const LaunchRequest& request,
                const SourceLocation& where = {});

    const GpuConfig& config() const { return config_; }
    const std::deque<Command>& commands() const { return commands_; }

private:
    GpuConfig config_;
    std::deque<Command> commands_;
    std::uint32_t allocations_ = 0;
    Bytes allocated_bytes_ = 0;
};

}  // namespace warpscope
