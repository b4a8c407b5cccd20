#include "gpu/command_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "gpu/launch_limits.h"
#include "memory/clusters.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope {
namespace {

/// Registers and local memory of all resident threads, in the host's memory.
constexpr Bytes kMaxThreadStorage = Bytes{2} << 30;

/// A loop seldom launches in more different ways than this.
constexpr std::size_t kSitesKept = 64;

bool is_hoppers(const Instruction& instruction) {
    return instruction.traits().has(OpcodeTraits::kBackground) || instruction.suspends ||
           instruction.opcode == Opcode::ClusterBarrier || instruction.opcode == Opcode::MapAddress;
}

class LaunchChecker {
public:
    LaunchChecker(const GpuConfig& config, const Kernel& kernel, const LaunchRequest& request,
                  const SourceLocation& where)
        : config_(config), kernel_(kernel), request_(request), where_(where) {}

    Occupancy check() const {
        check_shape("grid", request_.grid, largest_grid(config_));
        check_shape("block", request_.block, largest_block(config_));
        if (const std::optional<Dim3>& block = kernel_.required_block;
            block && *block != request_.block) {
            fail(fmt::format("its .reqntid requires a block of {} x {} x {} threads", block->x,
                             block->y, block->z));
        }
        check_cluster();
        if (request_.parameters.size() != kernel_.parameter_bytes) {
            fail(fmt::format("it takes {} of arguments, not {}",
                             counted(kernel_.parameter_bytes, "byte"), request_.parameters.size()));
        }
        const BlockNeeds needs = {static_cast<std::uint32_t>(request_.block.volume()),
                                  request_.registers.value_or(std::min(
                                      kernel_.registers, config_.sm.max_registers_per_thread)),
                                  kernel_.shared_bytes + request_.dynamic_shared_bytes,
                                  request_.carve_out_percent};
        if (kernel_.max_threads != 0 && needs.threads > kernel_.max_threads) {
            fail(fmt::format("its launch bounds allow {} in a block, not {}",
                             counted(kernel_.max_threads, "thread"), needs.threads));
        }
        if (config_.unit.tensor.count == 0 && !kernel_.operand_lists.empty()) {
            fail("it uses mma or wmma, and this GPU has no tensor units (unit.tensor.count)");
        }
        if (config_.sm.reorder_entries != 0 && std::ranges::any_of(kernel_.code, is_hoppers)) {
            fail("the out-of-order teaching core has no bulk copies, try_wait or clusters");
        }
        const Occupancy occupancy = compute_occupancy(config_, needs);
        if (occupancy.blocks_per_sm == 0) {
            fail(why_none_fits(needs, occupancy));
        }
        // A capture may be replayed on a smaller GPU than the one that it ran on.
        if (const Count most = Count{occupancy.blocks_per_sm} * config_.sm.count;
            request_.grid_barrier != 0 && request_.grid.volume() > most) {
            fail(fmt::format("it is cooperative, and only {} of its {} fit at once", most,
                             counted(request_.grid.volume(), "block")));
        }
        check_host_memory(needs, occupancy);
        return occupancy;
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(where_, fmt::format("cannot launch {} on {}: {}",
                                             quote(kernel_.source_name), config_.name, cause));
    }

    void check_shape(const char* name, Dim3 shape, Dim3 limit) const {
        for (unsigned axis = 0; axis < 3; ++axis) {
            if (shape[axis] == 0 || shape[axis] > limit[axis]) {
                fail(fmt::format("the {}'s {} size must be from 1 to {}, not {}", name, "xyz"[axis],
                                 limit[axis], shape[axis]));
            }
        }
    }

    void check_cluster() const {
        const std::optional<Dim3> cluster = cluster_of(request_, kernel_);
        if (!cluster) {
            return kernel_.needs_cluster ? fail("it needs a launch in clusters") : void();
        }
        if (config_.chip.compute_capability < 90) {
            fail("clusters need compute capability 9.0 (chip.compute_capability); h100 has it");
        }
        if (const std::optional<Dim3>& own = kernel_.required_cluster; own && *own != *cluster) {
            fail(
                fmt::format("it requires clusters of {} x {} x {} blocks", own->x, own->y, own->z));
        }
        check_shape("cluster", *cluster, {kMaxClusterBlocks, kMaxClusterBlocks, kMaxClusterBlocks});
        for (unsigned axis = 0; axis < 3; ++axis) {
            if (request_.grid[axis] % (*cluster)[axis] != 0) {
                fail(fmt::format("the grid's {} size, {}, is not a multiple of the cluster's, {}",
                                 "xyz"[axis], request_.grid[axis], (*cluster)[axis]));
            }
        }
        const unsigned own_limit = kernel_.max_cluster_blocks;
        const unsigned most = std::min(own_limit != 0 ? own_limit : ~0U, kMaxClusterBlocks);
        if (cluster->volume() > most) {
            fail(fmt::format("a cluster has {} blocks, and the limit is {}", cluster->volume(),
                             most));
        }
        if (const unsigned sms = Clusters(config_).sms_in(0); cluster->volume() > sms) {
            fail(fmt::format("a cluster's {} blocks need an SM each, and a GPC has {}",
                             cluster->volume(), sms));
        }
    }

    std::string why_none_fits(const BlockNeeds& needs, const Occupancy& occupancy) const {
        const SmConfig& sm = config_.sm;
        if (occupancy.limiter == Limiter::Threads) {
            return fmt::format("a block has {} threads, and the limit is {}", needs.threads,
                               std::min(sm.max_threads_per_block, sm.max_threads));
        }
        if (occupancy.limiter == Limiter::SharedMemory) {
            const bool per_block = needs.shared_bytes > config_.shared.max_bytes_per_block;
            return fmt::format(
                "a block needs {} bytes of shared memory, and the limit is {}",
                per_block ? needs.shared_bytes : occupancy.shared_bytes_per_block,
                per_block ? config_.shared.max_bytes_per_block : config_.shared.size_bytes);
        }
        if (needs.registers > sm.max_registers_per_thread) {
            return fmt::format("a thread needs {} registers, and the limit is {}", needs.registers,
                               sm.max_registers_per_thread);
        }
        return fmt::format("{} threads with {} registers each do not fit in an SM's {} registers",
                           needs.threads, needs.registers, sm.registers);
    }

    void check_host_memory(const BlockNeeds& needs, const Occupancy& occupancy) const {
        const Bytes blocks =
            std::min(request_.grid.volume(), Bytes{occupancy.blocks_per_sm} * config_.sm.count);
        const Bytes bytes = blocks * round_up(needs.threads, kWarpSize) *
                            (kernel_.local_bytes + Bytes{4} * kernel_.register_rows);
        if (bytes > kMaxThreadStorage) {
            fail(
                fmt::format("its resident threads need {} MiB for registers and local memory, and "
                            "the simulator's limit is {}; lower sm.count",
                            bytes >> 20, kMaxThreadStorage >> 20));
        }
    }

    const GpuConfig& config_;
    const Kernel& kernel_;
    const LaunchRequest& request_;
    const SourceLocation& where_;
};

std::vector<std::byte> initial_bytes(const Module& module, const Variable& variable) {
    std::vector<std::byte> initial = variable.initial;
    for (const Relocation& relocation : variable.relocations) {
        const Address address = (module.variables[relocation.variable] + relocation.addend) >>
                                (8 * relocation.first_byte);
        std::memcpy(&initial[static_cast<std::size_t>(relocation.offset)], &address,
                    relocation.bytes);
    }
    return initial;
}

}  // namespace

void write_differing(std::span<const std::byte> now, std::span<const std::byte> before,
                     std::span<std::byte> destination) {
    for (std::size_t i = 0; i < now.size(); ++i) {
        if (now[i] != before[i]) {
            destination[i] = now[i];
        }
    }
}

std::optional<std::size_t> word_changed_in_both(std::span<const std::byte> some,
                                                std::span<const std::byte> others,
                                                std::span<const std::byte> before) {
    const auto both_differ = [&](std::size_t at, std::size_t bytes) {
        return std::memcmp(&some[at], &before[at], bytes) != 0 &&
               std::memcmp(&others[at], &before[at], bytes) != 0;
    };
    if (before.empty() || !both_differ(0, before.size())) {
        return std::nullopt;
    }
    for (std::size_t at = 0; at + 4 <= before.size(); at += 4) {
        if (both_differ(at, 4)) {
            return at;
        }
    }
    return std::nullopt;
}

Bytes address_space_bytes(const GpuConfig& config) {
    return std::min(Bytes{config.chip.memory_mib} << 21, Bytes{kFirstCodeLine} * kLineBytes);
}

LowerOptions lower_options(const GpuConfig& config) {
    return {.optimise = config.lowering.optimise,
            .machine_code = config.lowering.machine_code,
            .max_registers = config.sm.max_registers_per_thread,
            .sm_registers = config.sm.registers,
            .sm_threads = config.sm.max_threads,
            .register_banks = config.register_file.banks,
            .reads_per_bank = config.register_file.reads_per_bank,
            .reuse_cache = config.register_file.reuse_cache,
            .stack_bytes = config.lowering.stack_bytes,
            .compute_capability = config.chip.compute_capability};
}

LaunchCommand LaunchCommand::bound_to(std::vector<std::uint64_t> values) const {
    if (values.empty()) {
        return *this;
    }
    auto bound = std::make_shared<LaunchImage>(*image);
    bound->bind(std::move(values));
    return {std::move(bound), decoded, occupancy, where};
}

LaunchCommand QueuedLaunch::prepared() const {
    LaunchRequest request = site->request;
    request.parameters.assign(parameters.begin(), parameters.end());
    auto image = std::make_shared<LaunchImage>(site->module.program, std::move(request),
                                               site->module.variables, number);
    image->launched_at = site->where;
    image->compact_by(site->decoded->compaction);
    return {std::move(image), site->decoded, site->occupancy, site->where};
}

std::uint32_t CommandLog::stream_of(std::size_t index) const {
    const auto own_stream = [](const auto& command) -> std::uint32_t {
        if constexpr (requires { command.stream; }) {
            return command.stream;
        }
        return kHostStream;
    };
    const Entry& entry = entries_[index - dropped_];
    if (const auto* launch = std::get_if<QueuedLaunch>(&entry)) {
        return launch->site->request.stream;
    }
    const auto* boxed = std::get_if<Boxed>(&entry);
    return boxed != nullptr ? std::visit(own_stream, **boxed) : std::visit(own_stream, entry);
}

Command CommandLog::operator[](std::size_t index) const {
    const auto unpack = []<class Kind>(const Kind& entry) -> Command {
        if constexpr (kIsSmall<Kind>) {
            return entry;
        } else {
            return *entry;
        }
    };
    return std::visit(unpack, entries_[index - dropped_]);
}

void CommandLog::add(Command command) {
    if (const auto* stream = std::get_if<NonBlockingCommand>(&command)) {
        non_blocking_.insert(stream->number);
    } else if (const auto* done = std::get_if<HostReturnCommand>(&command)) {
        returns_[done->call] = size();
    }
    if (auto* launch = std::get_if<QueuedLaunch>(&command)) {
        blocks_ += launch->site->request.grid.volume();
        entries_.push_back(std::move(*launch));
    } else if (const auto* mark = std::get_if<MarkCommand>(&command)) {
        entries_.push_back(*mark);
    } else if (const auto* wait = std::get_if<WaitCommand>(&command)) {
        ++waits_;
        entries_.push_back(*wait);
    } else if (const auto* work = std::get_if<HostWorkCommand>(&command)) {
        entries_.push_back(*work);
    } else {
        entries_.push_back(std::make_shared<Command>(std::move(command)));
    }
}

const HostReturnCommand* CommandLog::return_of(std::size_t call) const {
    const auto found = returns_.find(call);
    return found == returns_.end() ? nullptr : find<HostReturnCommand>(found->second);
}

Bytes CommandLog::take_room(const Allocation& buffer, const SourceLocation& where) {
    const Bytes bytes = buffer.bytes;
    const bool is_pinned = buffer.placement == Placement::Pinned;
    const Bytes room = free_.room_for(bytes);
    const Bytes free = is_pinned ? room : std::min(room, free_bytes());
    if (bytes > free) {
        throw InputError(where, fmt::format("{} needs {}, and {} has {} free (chip.memory_mib)",
                                            quote(buffer.name), counted(bytes, "byte"),
                                            config_.name, with_commas(free)));
    }
    const Bytes taken = round_up(bytes, kAllocationAlignment);
    allocated_bytes_ += is_pinned ? 0 : taken;
    return free_.take(taken);
}

Allocation CommandLog::allocate_shared(std::string name, Bytes bytes, Placement placement,
                                       const SourceLocation& where) {
    Allocation buffer = {std::move(name), 0, bytes};
    buffer.placement = placement;
    if (!is_native_) {
        return add_numbered(std::move(buffer), where);
    }
    const Bytes start = take_room(buffer, where);
    const auto after = windows_.upper_bound(start);
    Address window = kMappedStart;
    while ((after != windows_.end() && after->second == window) ||
           (after != windows_.begin() && std::prev(after)->second == window)) {
        window += Address{1} << kBufferNumberShift;
    }
    windows_[start] = window;
    buffer.address = window | start;
    buffer.is_mapped = true;
    add(buffer);
    return buffer;
}

Allocation CommandLog::allocate(std::string name, Bytes bytes, const SourceLocation& where,
                                bool initialised) {
    return add_numbered({std::move(name), 0, bytes, initialised}, where);
}

Allocation CommandLog::add_numbered(Allocation buffer, const SourceLocation& where) {
    if (allocations_ == kMaxBuffers) {
        throw InputError(where, "a run has at most " + counted(kMaxBuffers, "buffer"));
    }
    const Bytes start = take_room(buffer, where);
    buffer.address = Address{++allocations_} << kBufferNumberShift | start;
    add(buffer);
    return buffer;
}

void CommandLog::free(const Allocation& buffer) {
    const Bytes taken = round_up(buffer.bytes, kAllocationAlignment);
    windows_.erase(physical_of(buffer.address));
    allocated_bytes_ -= buffer.placement == Placement::Pinned ? 0 : taken;
    free_.give(physical_of(buffer.address), taken);
    add(FreeCommand{buffer.address});
}

void CommandLog::drop_commands(const std::function<bool(std::size_t)>& is_done) {
    for (; !entries_.empty() && is_done(dropped_); ++dropped_) {
        if (const auto* done = find<HostReturnCommand>(dropped_)) {
            returns_.erase(done->call);
        }
        entries_.pop_front();
    }
}

void CommandLog::drop_copied_bytes(const std::function<bool(std::size_t)>& is_done) {
    for (; emptied_ < size() && is_done(emptied_); ++emptied_) {
        Command emptied;
        if (const auto* transfer = find<TransferCommand>(emptied_)) {
            emptied.emplace<TransferCommand>(*transfer).data = {};
        } else if (find<CopyCommand>(emptied_) != nullptr) {
            emptied = CopyCommand();
        } else if (find<HostWriteCommand>(emptied_) != nullptr) {
            emptied = HostWriteCommand();
        } else {
            continue;
        }
        entries_[emptied_ - dropped_] = std::make_shared<Command>(std::move(emptied));
    }
}

void CommandLog::copy_to_device(const Allocation& buffer, const std::vector<std::byte>& data) {
    if (data.size() > buffer.bytes) {
        throw InputError({}, fmt::format("{} do not fit in {}", counted(data.size(), "byte"),
                                         quote(buffer.name)));
    }
    add(CopyCommand{buffer.address, PagedBytes(buffer.address, data)});
}

void CommandLog::transfer(TransferCommand transfer, const SourceLocation& where) {
    const Allocation& buffer = transfer.buffer;
    const Bytes extent = (transfer.rows - 1) * transfer.pitch + transfer.bytes / transfer.rows;
    if (!buffer.holds(buffer.address + transfer.offset, extent)) {
        throw InputError(
            where, fmt::format("a copy of {} from offset {} does not fit in {}, which has {}",
                               counted(transfer.bytes, "byte"), transfer.offset, quote(buffer.name),
                               buffer.bytes));
    }
    if (transfer.to_device && transfer.pinned == 0 && transfer.data.size() == 0) {
        transfer.data = PagedBytes::filled(buffer.address + transfer.offset, transfer.bytes, {});
    }
    transfer.where = where;
    add(std::move(transfer));
}

std::uint64_t CommandLog::create_texture(const Allocation& buffer, Texture texture,
                                         const SourceLocation& where) {
    const auto require = [&](bool holds, const std::string& rule) {
        if (!holds) {
            throw InputError(
                where, fmt::format("cannot make a texture of {}: {}", quote(buffer.name), rule));
        }
    };
    require(size_of(texture.element) - 1 < 4, "its elements must have from 8 to 32 bits");
    require(std::has_single_bit(texture.channels) && texture.channels <= 4,
            "a texel has 1, 2 or 4 channels");
    const Bytes texels = texture.width == 0 ? 0 : texture.row_texels() * texture.height;
    require(texels != 0 && texture.depth != 0 &&
                texels <= buffer.bytes / texture.texel_bytes() / texture.depth,
            fmt::format("it is {} x {}, and the buffer holds {}", texture.width, texture.height,
                        counted(buffer.bytes / texture.texel_bytes(), "texel")));
    require(
        !texture.normalised_values || (!is_float(texture.element) && size_of(texture.element) < 4),
        "only 8- and 16-bit integers can be read as normalised values");
    require(texture.filter == Texture::Filter::Point || texture.reads_floats(),
            "linear filtering needs floats, or normalised values");
    texture.address = buffer.address;
    add(texture);
    return ++textures_;
}

Module CommandLog::load(std::shared_ptr<const Program> program, const SourceLocation& where) {
    Module module = {std::move(program), {}};
    for (const Variable& variable : module.program->variables) {
        const Allocation buffer =
            variable.is_managed
                ? allocate_shared(variable.name, variable.bytes, Placement::Managed, where)
                : allocate(variable.name, variable.bytes, where);
        module.variables.push_back(buffer.address);
    }
    for (std::size_t i = 0; i < module.variables.size(); ++i) {
        const Variable& variable = module.program->variables[i];
        copy_to_device({variable.name, module.variables[i], variable.bytes},
                       initial_bytes(module, variable));
    }
    return module;
}

void CommandLog::reset(const Module& module) {
    for (std::size_t i = 0; i < module.variables.size(); ++i) {
        const Variable& variable = module.program->variables[i];
        if (variable.is_managed) {  // As on an H100.
            continue;
        }
        std::vector<std::byte> bytes = initial_bytes(module, variable);
        bytes.resize(static_cast<std::size_t>(variable.bytes));
        add(CopyCommand{module.variables[i], PagedBytes(module.variables[i], bytes)});
    }
}

Occupancy CommandLog::check_launch(const Kernel& kernel, const LaunchRequest& request,
                                   const SourceLocation& where) const {
    if (kernel.unsupported) {
        throw InputError(*kernel.unsupported);
    }
    return LaunchChecker(config_, kernel, request, where).check();
}

const std::shared_ptr<const DecodedKernel>& CommandLog::decode(const Kernel& kernel) {
    std::shared_ptr<const DecodedKernel>& decoded = decoded_[&kernel];
    if (!decoded) {
        decoded = std::make_shared<DecodedKernel>(config_, kernel, next_code_line_);
        next_code_line_ = decoded->end_line;
    }
    return decoded;
}

void CommandLog::queue(LaunchSite site, std::uint32_t number) {
    const std::vector<std::byte> parameters = std::exchange(site.request.parameters, {});
    const auto is_same = [&](const std::shared_ptr<const LaunchSite>& other) {
        return other->decoded == site.decoded && other->request == site.request &&
               std::tie(other->where.line, other->where.column, other->where.file) ==
                   std::tie(site.where.line, site.where.column, site.where.file) &&
               other->module.variables == site.module.variables;
    };
    auto known = std::ranges::find_if(sites_, is_same);
    if (known == sites_.end()) {
        sites_.resize(std::min(sites_.size(), kSitesKept - 1));
        known = sites_.insert(sites_.begin(), std::make_shared<LaunchSite>(std::move(site)));
    }
    add(QueuedLaunch{*known, decltype(QueuedLaunch::parameters)(std::span(parameters)), number});
}

void CommandLog::add_again(const LaunchCommand& launch) {
    const LaunchImage& image = *launch.image;
    queue({{image.program, image.variables},
           image.request,
           launch.decoded,
           launch.occupancy,
           launch.where},
          image.number);
}

void CommandLog::launch(const Module& module, LaunchRequest request, const SourceLocation& where) {
    const Kernel& kernel = module.program->kernels.at(request.kernel);
    const Occupancy occupancy = check_launch(kernel, request, where);
    if (kernel.calls_driver && request.heap == 0) {
        heap_ = heap_.address != 0 ? heap_ : allocate(heap_.name, heap_.bytes, where);
        request.heap = heap_.address;
    }
    queue({module, std::move(request), decode(kernel), occupancy, where}, launches_++);
    for (const Kernel& child : module.program->kernels) {
        if (kernel.launches_kernels && !child.unsupported) {
            decode(child);
        }
    }
}

LaunchCommand CommandLog::child_of(const LaunchImage& parent, const LaunchRequest& request,
                                   std::uint32_t number, const SourceLocation& where) const {
    const Kernel& kernel = parent.program->kernels[request.kernel];
    const Occupancy occupancy = check_launch(kernel, request, where);
    auto image = std::make_shared<LaunchImage>(parent.program, request, parent.variables, number);
    image->compact_by(decoded_.at(&kernel)->compaction);
    return {std::move(image), decoded_.at(&kernel), occupancy, where};
}

bool CommandLog::set_heap_bytes(Bytes bytes) {
    if (heap_.address == 0) {
        heap_.bytes = std::max(bytes, kAllocationAlignment);
    }
    return heap_.address == 0;
}

void CommandLog::free_heap() {
    if (heap_.address != 0) {
        free(heap_);
    }
    heap_ = {heap_.name, 0, kDefaultHeapBytes};
}

}  // namespace warpscope
