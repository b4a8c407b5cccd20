// What the host asks of the GPU, in order. Rewind replays this log and never reruns the host.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "functional/device_memory.h"
#include "functional/free_ranges.h"
#include "functional/launch_image.h"
#include "gpu/occupancy.h"
#include "lowering/lower.h"
#include "sm/issue_info.h"
#include "support/error.h"
#include "support/small_vector.h"

namespace warpscope {

inline constexpr std::uint32_t kMaxBuffers = 1U << 20;
inline constexpr Bytes kDefaultHeapBytes = 8 << 20;

/// Stands for the host, in commands that it carries out itself. Every later command follows them.
inline constexpr std::uint32_t kHostStream = ~0U;

/// A program whose variables have addresses.
struct Module {
    std::shared_ptr<const Program> program;
    std::vector<Address> variables;
};

/// Sets up memory once all earlier commands are done, and takes no time.
struct CopyCommand {
    Address destination = 0;
    PagedBytes data;
};

/// The host's own stores to pinned or managed memory. They wait for no stream and pass through no
/// cache.
struct HostWriteCommand {
    Address destination = 0;
    PagedBytes data;
    /// If given, bytes that are still these are left alone, since the device may be writing them.
    std::vector<std::byte> before = {};
};

/// Copies those bytes of `now` that differ from `before`.
void write_differing(std::span<const std::byte> now, std::span<const std::byte> before,
                     std::span<std::byte> destination);

/// The offset of the first aligned word of four bytes in which both differ from `before`.
std::optional<std::size_t> word_changed_in_both(std::span<const std::byte> some,
                                                std::span<const std::byte> others,
                                                std::span<const std::byte> before);

/// A launch that is ready to run.
struct LaunchCommand {
    std::shared_ptr<const LaunchImage> image;
    std::shared_ptr<const DecodedKernel> decoded;
    Occupancy occupancy;
    SourceLocation where = {};

    /// With the values of constant memory that its code has as operands.
    LaunchCommand bound_to(std::vector<std::uint64_t> values) const;
};

/// All that the launches of a loop have in common.
struct LaunchSite {
    Module module;
    LaunchRequest request;  ///< Without its parameters.
    std::shared_ptr<const DecodedKernel> decoded;
    Occupancy occupancy;
    SourceLocation where;

    const Kernel& kernel() const { return module.program->kernels[request.kernel]; }
};

/// A launch as the log holds it. The host may queue a million before the first runs.
struct QueuedLaunch {
    std::shared_ptr<const LaunchSite> site;
    SmallVector<std::byte, 28> parameters;
    std::uint32_t number = 0;  ///< In the order that the host made the launches.

    LaunchCommand prepared() const;
};

/// By their place in the order in which launches began.
using RunningLaunches = std::map<std::uint32_t, const LaunchCommand*>;

/// A copy over the host link, in a stream.
struct TransferCommand {
    Allocation buffer;
    bool to_device = true;
    Bytes offset = 0;
    Bytes bytes = 0;
    std::uint32_t stream = 0;
    PagedBytes data = {};   ///< All `bytes`, if it goes to the device from plain memory.
    bool delivers = false;  ///< The host is handed what comes from the device.
    Bytes rows = 1;  ///< Of equal length. They lie together on the host, and `pitch` apart here.
    Bytes pitch = 0;
    Address pinned = 0;  ///< The host's end, if it is read or written only when the copy runs.
    Bytes pinned_pitch = 0;
    bool is_pageable = false;  ///< The driver has to stage the host's end.
    bool continues = false;    ///< A further slice of the last copy, with no latency of its own.
    Address host = 0;          ///< Only to tell one of the host's buffers from another.
    SourceLocation where = {};
};

/// Sets or copies bytes within the device, in a stream.
struct FillCommand {
    Address destination = 0;
    Bytes bytes = 0;     ///< Of each row.
    Address source = 0;  ///< 0 to fill with `value`.
    std::byte value = {};
    std::uint32_t stream = 0;
    Bytes rows = 1;
    Bytes pitch = 0;
    Bytes source_pitch = 0;
    bool continues = false;  ///< As for a transfer.
};

/// Moves those managed pages of a range that are on the other side: a prefetch, in a stream. In
/// kHostStream it stands for the host's page faults, whose time the host has already counted.
struct MigrateCommand {
    Allocation part;
    bool to_device = true;
    std::uint32_t stream = 0;
};

/// Says that a stream and the default stream do not wait for each other.
struct NonBlockingCommand {
    std::uint32_t number = 0;
};

/// The host's own code runs for this long. It orders nothing: later commands just come that late.
struct HostWorkCommand {
    std::uint64_t nanoseconds = 0;
};

/// A function of the host's, in a stream. The GPU stands still until the log has its return.
struct HostCallCommand {
    std::uint32_t stream = 0;
};

/// What such a function did. It takes effect in the call's place, and not in its own.
struct HostReturnCommand {
    std::size_t call = 0;
    std::uint64_t nanoseconds = 0;
    std::vector<HostWriteCommand> stores = {};
};

struct FreeCommand {
    Address address = 0;
};

/// A point in a stream. The host is told the cycle in which the stream passes it.
struct MarkCommand {
    std::uint32_t stream = 0;
    std::optional<std::size_t> after = {};  ///< An earlier command that it also waits for.
};

/// The host waits for one earlier command, or for all of them. No later one starts until then.
struct WaitCommand {
    std::optional<std::size_t> command = {};
};

using Command =
    std::variant<Allocation, CopyCommand, QueuedLaunch, TransferCommand, Texture, HostWriteCommand,
                 FillCommand, FreeCommand, MarkCommand, WaitCommand, MigrateCommand,
                 NonBlockingCommand, HostWorkCommand, HostCallCommand, HostReturnCommand>;

/// Pinned buffers have addresses among the device's, and as much room again for themselves.
Bytes address_space_bytes(const GpuConfig& config);

/// How PTX is to be lowered for this GPU.
LowerOptions lower_options(const GpuConfig& config);

struct HostTrace;

/// Each call checks its command against the GPU, and throws InputError at `where` if it cannot run.
class CommandLog {
public:
    explicit CommandLog(GpuConfig config) : config_(std::move(config)) {
        free_.give(0, address_space_bytes(config_));
    }

    /// Zero-filled, and aligned to 256 bytes. Faults call the buffer by its name. Unless it is
    /// `initialised`, checking reports a read of what nothing has written.
    Allocation allocate(std::string name, Bytes bytes, const SourceLocation& where = {},
                        bool initialised = true);
    /// For the log of a native program, before anything is allocated.
    void avoid_host_addresses() { allocations_ = kNumbersInReach, is_native_ = true; }
    /// A buffer that the host may touch too. It takes the same room in either kind of log.
    Allocation allocate_shared(std::string name, Bytes bytes, Placement placement,
                               const SourceLocation& where = {});
    void free(const Allocation& buffer);
    Bytes free_bytes() const { return (Bytes{config_.chip.memory_mib} << 20) - allocated_bytes_; }
    /// The data must fit in the buffer.
    void copy_to_device(const Allocation& buffer, const std::vector<std::byte>& data);
    void transfer(TransferCommand transfer, const SourceLocation& where = {});
    /// A view of the start of `buffer`. Returns the texture object, to pass to a kernel.
    std::uint64_t create_texture(const Allocation& buffer, Texture texture,
                                 const SourceLocation& where = {});
    Module load(std::shared_ptr<const Program> program, const SourceLocation& where = {});
    /// Gives its variables their first values again, but for the managed ones.
    void reset(const Module& module);
    /// Also refuses a kernel with an unsupported instruction, naming its line.
    void launch(const Module& module, LaunchRequest request, const SourceLocation& where = {});
    Occupancy check_launch(const Kernel& kernel, const LaunchRequest& request,
                           const SourceLocation& where) const;
    /// For a launch that the kernel of `parent` makes. It does not join the log.
    LaunchCommand child_of(const LaunchImage& parent, const LaunchRequest& request,
                           std::uint32_t number, const SourceLocation& where) const;

    /// The heap is made for the first kernel that needs it. Returns false if that is too late.
    bool set_heap_bytes(Bytes bytes);
    /// Goes back to having none, and to the first size.
    void free_heap();

    /// Its addresses are not checked.
    void add(Command command);
    void add_again(const LaunchCommand& launch);
    bool is_non_blocking(std::uint32_t stream) const { return non_blocking_.contains(stream); }
    /// Null if the function of that HostCallCommand has not run.
    const HostReturnCommand* return_of(std::size_t call) const;
    /// Lets go of the first commands, as far as they are done, so that the device can write the
    /// pages that they copied in place. They cannot be replayed.
    void drop_commands(const std::function<bool(std::size_t)>& is_done);
    /// Likewise, but only of the bytes that they copy.
    void drop_copied_bytes(const std::function<bool(std::size_t)>& is_done);
    /// Whether the commands after this many waits have been ended by another.
    bool has_batch_after(std::size_t waits) const { return waits_ > waits; }
    /// While a log is open, a GPU that reaches its last WaitCommand waits for the host to add more.
    void set_open(bool open) { open_ = open; }
    bool is_open() const { return open_; }

    const GpuConfig& config() const { return config_; }
    /// Of all its launches. This and the size count the commands that were dropped.
    Count blocks() const { return blocks_; }
    std::size_t size() const { return dropped_ + entries_.size(); }
    /// The first commands, of which nothing more can be asked.
    std::size_t dropped() const { return dropped_; }

    /// Null if that command is of another kind.
    template <class Kind>
    const Kind* find(std::size_t index) const {
        const Entry& entry = entries_[index - dropped_];
        if constexpr (kIsSmall<Kind>) {
            return std::get_if<Kind>(&entry);
        } else {
            const Boxed* boxed = std::get_if<Boxed>(&entry);
            return boxed == nullptr ? nullptr : std::get_if<Kind>(boxed->get());
        }
    }
    /// A copy, for a reader of every kind.
    Command operator[](std::size_t index) const;
    /// kHostStream for a command that belongs to none.
    std::uint32_t stream_of(std::size_t index) const;

    /// Null unless a host program writes the log, in a run that is checked.
    std::shared_ptr<HostTrace> host_trace;

private:
    /// The kinds that loops make most of lie in place, and the large ones apart.
    using Boxed = std::shared_ptr<const Command>;
    using Entry = std::variant<Boxed, QueuedLaunch, MarkCommand, WaitCommand, HostWorkCommand>;
    template <class Kind>
    static constexpr bool kIsSmall =
        std::is_same_v<Kind, QueuedLaunch> || std::is_same_v<Kind, MarkCommand> ||
        std::is_same_v<Kind, WaitCommand> || std::is_same_v<Kind, HostWorkCommand>;

    void queue(LaunchSite site, std::uint32_t number);
    /// Returns where it starts.
    Bytes take_room(const Allocation& buffer, const SourceLocation& where);
    Allocation add_numbered(Allocation buffer, const SourceLocation& where);
    const std::shared_ptr<const DecodedKernel>& decode(const Kernel& kernel);

    GpuConfig config_;
    std::deque<Entry> entries_;
    std::vector<std::shared_ptr<const LaunchSite>> sites_;  ///< The last few, the latest first.
    Count blocks_ = 0;
    std::uint32_t allocations_ = 0;
    std::uint32_t launches_ = 0;
    std::uint64_t textures_ = 0;
    Bytes allocated_bytes_ = 0;  ///< But for pinned buffers.
    FreeRanges free_;
    std::map<Bytes, Address> windows_;  ///< Of each mapped buffer, by where it starts.
    Allocation heap_ = {"device heap", 0, kDefaultHeapBytes};
    std::set<std::uint32_t> non_blocking_;
    std::map<std::size_t, std::size_t> returns_;  ///< From each call's place to its return's.
    std::size_t waits_ = 0;
    std::size_t dropped_ = 0;
    std::size_t emptied_ = 0;
    bool open_ = false;
    bool is_native_ = false;
    Line next_code_line_ = kFirstCodeLine;
    std::map<const Kernel*, std::shared_ptr<const DecodedKernel>> decoded_;
};

}  // namespace warpscope
