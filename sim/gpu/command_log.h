// What the host asks of the GPU, in order. Rewind replays this log and never reruns the host.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/error.h"
#include "exec/device_memory.h"
#include "exec/launch_image.h"
#include "gpu/occupancy.h"
#include "lower/lower.h"
#include "sm/issue_info.h"

namespace warpscope {

/// A program whose variables have addresses.
struct Module {
    std::shared_ptr<const Program> program;
    std::vector<Address> variables;
};

/// Sets up memory between launches, and takes no time.
struct CopyCommand {
    Address destination = 0;
    std::vector<std::byte> data;
};

struct LaunchCommand {
    std::shared_ptr<const LaunchImage> image;
    std::shared_ptr<const DecodedKernel> decoded;
    Occupancy occupancy;
};

/// A copy over the host link, in a stream.
struct TransferCommand {
    Allocation buffer;
    bool to_device = true;
    Bytes offset = 0;
    Bytes bytes = 0;
    std::uint32_t stream = 0;
    std::vector<std::byte> data = {};  ///< All `bytes`, if it goes to the device.
};

using Command = std::variant<Allocation, CopyCommand, LaunchCommand, TransferCommand, Texture>;

/// How PTX is to be lowered for this GPU.
LowerOptions lower_options(const GpuConfig& config);

/// Each call checks its command against the GPU, and throws InputError at `where` if it cannot run.
class CommandLog {
public:
    explicit CommandLog(GpuConfig config) : config_(std::move(config)) {}

    /// Zero-filled, and aligned to 256 bytes. Faults call the buffer by its name.
    Allocation allocate(std::string name, Bytes bytes, const SourceLocation& where = {});
    /// The data must fit in the buffer.
    void copy_to_device(const Allocation& buffer, std::vector<std::byte> data);
    void transfer(TransferCommand transfer, const SourceLocation& where = {});
    /// A view of the start of `buffer`. Returns the texture object, to pass to a kernel.
    std::uint64_t create_texture(const Allocation& buffer, Texture texture,
                                 const SourceLocation& where = {});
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
    std::uint32_t launches_ = 0;
    std::uint64_t textures_ = 0;
    Bytes allocated_bytes_ = 0;
    Line next_code_line_ = kFirstCodeLine;
    std::map<const Kernel*, std::shared_ptr<const DecodedKernel>> decoded_;
};

}  // namespace warpscope
