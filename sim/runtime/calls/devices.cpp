// The one device: its properties, its limits, and the hints that the model has no use for.
#include <bit>

#include "cuda/driver_calls.h"
#include "runtime/context.h"
#include "runtime/properties.h"

namespace warpscope::runtime {
namespace {

constexpr int kVersion = 13000;

void cudaSetDevice(Context& /*context*/, int device) {
    if (device != 0) {
        throw Refusal{cudaErrorInvalidDevice};
    }
}

template <int kValue>
void give(Context& /*context*/, Pointer<int> result) {
    result.write(kValue);
}

void cudaDeviceCanAccessPeer(Context& context, Pointer<int> can, int device, int peer) {
    cudaSetDevice(context, device);
    cudaSetDevice(context, peer);
    can.write(0);
}

void refuse_peer(Context& /*context*/) {
    throw Refusal{cudaErrorInvalidDevice};
}

void cudaGetDeviceProperties(Context& context, Pointer<abi::cudaDeviceProp> result, int device) {
    cudaSetDevice(context, device);
    result.write(device_properties(context.config));
}

void cudaDeviceGetAttribute(Context& context, Pointer<int> result, int attribute, int device) {
    cudaSetDevice(context, device);
    const std::optional<int> value = device_attribute(context.config, attribute);
    result.write(value ? *value : throw Refusal{cudaErrorInvalidValue});
}

void cudaDeviceGetPCIBusId(Context& context, Address text, int room, int device) {
    cudaSetDevice(context, device);
    if (text == 0 || room <= 0) {
        throw Refusal{cudaErrorInvalidValue, "there is no room for the text"};
    }
    const std::string id =
        std::string("0000:00:00.0").substr(0, static_cast<std::size_t>(room) - 1);
    context.host->write({text, id.size() + 1}, std::as_bytes(std::span(id.c_str(), id.size() + 1)));
}

void cudaDeviceReset(Context& context) {
    context.queue.require_idle();
    context.buffers.free_all();
    context.log.free_heap();
    for (const auto& entry : context.device.grid_barriers) {
        context.log.free(entry.second);
    }
    for (const Module& module : context.modules) {
        context.log.reset(module);
    }
    context.queue.destroy_streams();
    context.device = {};
    context.host->last_error = cudaSuccess;
    context.queue.wait_for_device();
}

Word& limit_named(Context& context, unsigned limit) {
    // The depth of synchronisation in kernels went with compute capability 9.0.
    constexpr unsigned kSyncDepth = 3;
    const bool is_gone = limit == kSyncDepth && context.config.chip.compute_capability >= 90;
    return limit < context.device.limits.size() && !is_gone
               ? context.device.limits[limit]
               : throw Refusal{cudaErrorUnsupportedLimit};
}
void cudaDeviceSetLimit(Context& context, unsigned limit, Word value) {
    constexpr unsigned kHeapSize = 2;
    if (limit == kHeapSize && value > context.log.free_bytes()) {
        throw Refusal{cudaErrorMemoryAllocation, "the device has no room for such a heap"};
    }
    if (limit == kHeapSize && !context.log.set_heap_bytes(value)) {
        throw Refusal{cudaErrorInvalidValue,
                      "the heap's size cannot change once a kernel has used it"};
    }
    limit_named(context, limit) = value;
}
void cudaDeviceGetLimit(Context& context, Pointer<Word> value, unsigned limit) {
    value.write(limit_named(context, limit));
}

void cudaSetDeviceFlags(Context& context, unsigned flags) {
    constexpr unsigned kAllFlags = 0xff;
    constexpr unsigned kSchedule = 7;  // At most one of these.
    if (flags > kAllFlags || std::popcount(flags & kSchedule) > 1) {
        throw Refusal{cudaErrorInvalidValue, "these are not a device's flags"};
    }
    context.device.flags = flags;
}
void cudaGetDeviceFlags(Context& context, Pointer<unsigned> flags) {
    flags.write(context.device.flags);
}
void cudaDeviceSetCacheConfig(Context& context, int preference) {
    context.device.cache_preference = preference;
}
void cudaDeviceGetCacheConfig(Context& context, Pointer<int> preference) {
    preference.write(context.device.cache_preference);
}

/// Only the program's side knows where a call is. It gives that, or 0, and its first version.
void find_entry_point(Context& context, Address name, Pointer<Address> result, unsigned version,
                      Word flags, Address outcome, Address function, unsigned since) {
    enum Outcome : std::uint32_t { Found, NotFound, TooOld };
    if (name == 0 || version > kVersion || flags > 2) {
        throw Refusal{cudaErrorInvalidValue, "this name, version or flag finds no entry point"};
    }
    std::string text;
    while (const char letter = function == 0 ? Pointer<char>(*context.host, name++).read() : 0) {
        text += letter;
    }
    if (cuda::is_drivers_name(text)) {
        context.unsupported("the driver's " + text);
    }
    const Outcome found = function == 0 ? NotFound : (version < since ? TooOld : Found);
    result.write(found == Found ? function : 0);
    write_if_wanted(context, outcome, found);
}

void accept_hint(Context& /*context*/) {}

}  // namespace

void add_device_calls(CallTable& table) {
    constexpr int kFourByteBanks = 1;
    table.insert({WARPSCOPE_CALL(cudaSetDevice),
                  {"cudaInitDevice", unpack<cudaSetDevice>},
                  {"cudaGetDevice", unpack<give<0>>},
                  {"cudaChooseDevice", unpack<give<0>>},
                  {"cudaGetDeviceCount", unpack<give<1>>},
                  {"cudaDriverGetVersion", unpack<give<kVersion>>},
                  {"cudaRuntimeGetVersion", unpack<give<kVersion>>},
                  {"cudaDeviceGetSharedMemConfig", unpack<give<kFourByteBanks>>},
                  WARPSCOPE_CALL(cudaDeviceCanAccessPeer),
                  {"cudaDeviceEnablePeerAccess", unpack<refuse_peer>},
                  {"cudaDeviceDisablePeerAccess", unpack<refuse_peer>},
                  WARPSCOPE_CALL(cudaGetDeviceProperties),
                  WARPSCOPE_CALL(cudaDeviceGetAttribute),
                  WARPSCOPE_CALL(cudaDeviceGetPCIBusId),
                  {"__find_entry_point", unpack<find_entry_point>},
                  WARPSCOPE_CALL(cudaDeviceReset),
                  WARPSCOPE_CALL(cudaDeviceSetLimit),
                  WARPSCOPE_CALL(cudaDeviceGetLimit),
                  WARPSCOPE_CALL(cudaSetDeviceFlags),
                  WARPSCOPE_CALL(cudaGetDeviceFlags),
                  WARPSCOPE_CALL(cudaDeviceSetCacheConfig),
                  WARPSCOPE_CALL(cudaDeviceGetCacheConfig)});
    // Caches and banks come from the preset, every stream reaches managed memory, and a texture
    // object holds nothing to free.
    for (const char* name :
         {"cudaDeviceSetSharedMemConfig", "cudaFuncSetCacheConfig", "cudaFuncSetSharedMemConfig",
          "cudaStreamAttachMemAsync", "cudaDestroyTextureObject", "cudaDestroySurfaceObject",
          "cudaProfilerStart", "cudaProfilerStop"}) {
        table[name] = unpack<accept_hint>;
    }
}

}  // namespace warpscope::runtime
