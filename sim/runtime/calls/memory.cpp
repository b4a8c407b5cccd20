// Allocating and freeing memory, and what a pointer points to.
#include "runtime/calls/volumes.h"
#include "runtime/stream_capture.h"
#include "support/suggest.h"

namespace warpscope::runtime {
namespace {

constexpr Bytes kPitchAlignment = 512;

Address allocate(Context& context, Bytes bytes, MemoryKind kind, const char* role = "buffer") {
    note_unsafe_call(context);
    const std::string name = context.host->name_buffer(kind, role);
    return bytes == 0 ? 0 : context.buffers.allocate(name, bytes, kind);
}

void cudaMalloc(Context& context, Pointer<Address> place, Bytes bytes) {
    place.write(allocate(context, bytes, MemoryKind::Device));
}

void cudaHostAlloc(Context& context, Pointer<Address> place, Bytes bytes, unsigned flags) {
    constexpr unsigned kMapped = 2;  // With unified addresses, every pinned buffer is.
    constexpr unsigned kAllFlags = 7;
    if (flags > kAllFlags) {
        throw Refusal{cudaErrorInvalidValue, "these are not flags of cudaHostAlloc"};
    }
    const Address address = allocate(context, bytes, MemoryKind::Pinned);
    context.device.host_flags[address] = flags | kMapped;
    place.write(address);
}
void cudaMallocHost(Context& context, Pointer<Address> place, Bytes bytes) {
    cudaHostAlloc(context, place, bytes, 0);
}

void cudaHostGetFlags(Context& context, Pointer<unsigned> flags, Address address) {
    if (context.buffers.kind_at(address) != MemoryKind::Pinned) {
        throw Refusal{cudaErrorInvalidValue, "this pointer did not come from cudaHostAlloc"};
    }
    flags.write(
        context.device.host_flags.at(context.buffers.owner_of(address)->allocation.address));
}

void cudaMallocManaged(Context& context, Pointer<Address> place, Bytes bytes, unsigned flags) {
    constexpr unsigned kAttachGlobal = 1;
    constexpr unsigned kAttachHost = 2;
    if (bytes == 0 || (flags != kAttachGlobal && flags != kAttachHost)) {
        throw Refusal{cudaErrorInvalidValue,
                      bytes == 0 ? "managed memory cannot be empty"
                                 : "the flag must be cudaMemAttachGlobal or cudaMemAttachHost"};
    }
    place.write(allocate(context, bytes, MemoryKind::Managed));
}

PitchedPointer allocate_pitched(Context& context, Triple extent) {
    const Bytes pitch = round_up(extent.x, kPitchAlignment);
    Bytes bytes = 0;
    if (pitch < extent.x || __builtin_mul_overflow(pitch, extent.y, &bytes) ||
        __builtin_mul_overflow(bytes, extent.z, &bytes)) {
        throw Refusal{cudaErrorMemoryAllocation, "this is larger than any memory"};
    }
    return {allocate(context, bytes, MemoryKind::Device, "pitched buffer"), pitch, extent.x,
            extent.y};
}

void cudaMallocPitch(Context& context, Pointer<Address> place, Pointer<Bytes> pitch, Bytes width,
                     Bytes height) {
    const PitchedPointer memory = allocate_pitched(context, {width, height, 1});
    place.write(memory.address);
    pitch.write(memory.pitch);
}

void cudaMalloc3D(Context& context, Pointer<PitchedPointer> place, Pointer<Triple> extent) {
    place.write(allocate_pitched(context, extent.read()));
}

template <bool kPinned>
void release(Context& context, Address address) {
    if (address == 0) {
        return;
    }
    Buffer* buffer = context.buffers.owner_of(address);
    if (buffer == nullptr || buffer->allocation.address != address || buffer->is_variable ||
        (buffer->kind == MemoryKind::Pinned) != kPinned ||
        context.device.arrays.contains(address)) {
        throw Refusal{cudaErrorInvalidValue,
                      std::string("this pointer is already free, or did not come from ") +
                          (kPinned ? "cudaMallocHost or cudaHostAlloc" : "cudaMalloc")};
    }
    if (buffer->is_freed) {
        throw Refusal{cudaErrorInvalidValue, quote(buffer->allocation.name) + " is already free"};
    }
    context.queue.require_idle();
    context.device.pools.note_free(buffer->allocation);
    context.buffers.free(*buffer);
}

template <bool kPinned>
void release_now(Context& context, Address address) {
    note_unsafe_call(context);
    release<kPinned>(context, address);
}
void cudaFreeAsync(Context& context, Address address, Word stream) {
    require_no_capture(context, stream, "cudaFreeAsync");
    release<false>(context, address);
}

/// It stays plain memory, which copies reach and kernels do not.
void cudaHostRegister(Context& context, Address address, Bytes bytes) {
    if (address == 0 || bytes == 0 || context.buffers.owner_of(address) != nullptr) {
        throw Refusal{cudaErrorInvalidValue, "only the host's own memory can be registered"};
    }
    if (context.device.is_registered(address, address + bytes)) {
        throw Refusal{cudaErrorHostMemoryAlreadyRegistered, "this memory is registered already"};
    }
    context.device.registered[address] = address + bytes;
}

void cudaHostUnregister(Context& context, Address address) {
    if (context.device.registered.erase(address) == 0) {
        throw Refusal{cudaErrorHostMemoryNotRegistered,
                      "this pointer was not given to cudaHostRegister"};
    }
}

void cudaHostGetDevicePointer(Context& context, Pointer<Address> place, Address address) {
    if (context.device.is_registered(address, address + 1)) {
        throw InputError(context.host->where(),
                         "its kernels use memory from cudaHostRegister, which they cannot reach "
                         "here. Allocate it with cudaHostAlloc");
    }
    if (const MemoryKind kind = context.buffers.kind_at(address);
        kind == MemoryKind::Plain || kind == MemoryKind::Device) {
        throw Refusal{cudaErrorInvalidValue,
                      "only memory from cudaHostAlloc or cudaMallocHost can be mapped"};
    }
    place.write(address);
}

/// The start of cudaPointerAttributes.
struct PointerAttributes {
    MemoryKind kind;
    int device;
    Address on_device;
    Address on_host;
};

void cudaPointerGetAttributes(Context& context, Pointer<PointerAttributes> result,
                              Address address) {
    constexpr int kNoDevice = -2;
    const MemoryKind own = context.buffers.kind_at(address);
    const MemoryKind kind =
        context.device.is_registered(address, address + 1) ? MemoryKind::Pinned : own;
    result.write({kind, kind == MemoryKind::Plain ? kNoDevice : 0,
                  own == MemoryKind::Plain ? 0 : address,
                  kind == MemoryKind::Device ? 0 : address});
}

Allocation managed_part(Context& context, Address address, Bytes bytes) {
    const Buffer* buffer = context.buffers.holding({address, bytes}, "range");
    if (buffer == nullptr || buffer->kind != MemoryKind::Managed || bytes == 0) {
        throw Refusal{cudaErrorInvalidValue, "this needs a range of managed memory"};
    }
    return {buffer->allocation.name, address, bytes};
}

/// `place` is a cudaMemLocation, as a register holds it: the type below the device's number.
bool is_the_device(Word place) {
    constexpr std::uint32_t kDevice = 1;
    constexpr std::uint32_t kLastType = 4;
    const auto type = static_cast<std::uint32_t>(place);
    if (type == 0 || type > kLastType) {
        throw Refusal{cudaErrorInvalidValue, "this is not a type of location"};
    }
    if (type == kDevice && place >> 32 != 0) {
        throw Refusal{cudaErrorInvalidDevice, "there is only device 0"};
    }
    return type == kDevice;
}

void cudaMemPrefetchAsync(Context& context, Address address, Bytes bytes, Word place,
                          unsigned flags, Word stream) {
    if (flags != 0) {
        throw Refusal{cudaErrorInvalidValue, "a prefetch's flags must be 0"};
    }
    require_no_capture(context, stream, "cudaMemPrefetchAsync");
    const MigrateCommand pages = {managed_part(context, address, bytes), is_the_device(place),
                                  context.queue.stream(stream)};
    context.buffers.send_managed_changes();
    context.log.add(pages);
    context.queue.note_added(pages.stream);
}

void cudaMemAdvise(Context& context, Address address, Bytes bytes, unsigned advice) {
    constexpr unsigned kLastAdvice = 6;
    managed_part(context, address, bytes);
    if (advice == 0 || advice > kLastAdvice) {
        throw Refusal{cudaErrorInvalidValue, "this is not a cudaMemoryAdvise"};
    }
    if (!context.config.link.ideal_paging && !context.queue.gpu().options().functional) {
        context.host->warn("cudaMemAdvise changes no time here: pages move as they do without it");
    }
}

void cudaMemGetInfo(Context& context, Pointer<Bytes> free_bytes, Pointer<Bytes> total) {
    free_bytes.write(context.log.free_bytes());
    total.write(Bytes{context.config.chip.memory_mib} << 20);
}

}  // namespace

void add_memory_calls(CallTable& table) {
    table.insert({WARPSCOPE_CALL(cudaMalloc),
                  WARPSCOPE_CALL(cudaHostAlloc),
                  WARPSCOPE_CALL(cudaMallocHost),
                  WARPSCOPE_CALL(cudaHostGetFlags),
                  WARPSCOPE_CALL(cudaMallocManaged),
                  WARPSCOPE_CALL(cudaMallocPitch),
                  WARPSCOPE_CALL(cudaMalloc3D),
                  {"cudaFree", unpack<release_now<false>>},
                  WARPSCOPE_CALL(cudaFreeAsync),
                  {"cudaFreeHost", unpack<release_now<true>>},
                  WARPSCOPE_CALL(cudaHostRegister),
                  WARPSCOPE_CALL(cudaHostUnregister),
                  WARPSCOPE_CALL(cudaHostGetDevicePointer),
                  WARPSCOPE_CALL(cudaPointerGetAttributes),
                  WARPSCOPE_CALL(cudaMemPrefetchAsync),
                  // The library's forms of that call come here.
                  {"__prefetch", unpack<cudaMemPrefetchAsync>},
                  WARPSCOPE_CALL(cudaMemAdvise),
                  WARPSCOPE_CALL(cudaMemGetInfo)});
}

}  // namespace warpscope::runtime
