#include "cuda/host/memory.h"

#include <fmt/core.h>

#include "cuda/limits.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope::cuda {
namespace {

/// A number is not used again until this many later ones are free, so a stale pointer is caught.
constexpr std::size_t kQuarantine = 16384;
constexpr std::uint64_t kMostHeldBytes = std::uint64_t{8} << 30;
/// Counted for each object, so that endless tiny allocations also meet the limit.
constexpr std::uint64_t kOverhead = 256;

}  // namespace

std::uint64_t HostMemory::adopt(Kind kind, std::byte* data, std::uint64_t bytes,
                                std::string_view name, Position where) {
    std::deque<std::uint32_t>& spare = released_[static_cast<std::size_t>(kind)];
    std::size_t number = extents_.size();
    if (spare.size() > kQuarantine) {
        number = spare.front();
        spare.pop_front();
    } else {
        extents_.emplace_back();
        objects_.emplace_back();
        ++count_;
    }
    extents_[number] = {data, static_cast<std::uint32_t>(bytes), static_cast<std::uint32_t>(bytes)};
    objects_[number] = {kind, name, where};
    return (kFirstObject + number) << 32;
}

std::uint64_t HostMemory::allocate(Kind kind, std::uint64_t bytes, std::string_view name,
                                   Position where) {
    if (bytes > kMaxObjectBytes || held_bytes_ + bytes > kMostHeldBytes) {
        return 0;
    }
    std::unique_ptr<std::byte, Free> data(
        static_cast<std::byte*>(std::calloc(static_cast<std::size_t>(bytes) + 1, 1)));
    if (!data) {
        throw std::bad_alloc();
    }
    const std::uint64_t address = adopt(kind, data.get(), bytes, name, where);
    objects_[number_of(address)].owned = std::move(data);
    held_bytes_ += bytes + kOverhead;
    return address;
}

void HostMemory::release(std::uint64_t address, Position where) {
    const std::size_t number = number_of(address);
    Object& object = objects_[number];
    held_bytes_ -= object.owned ? extents_[number].readable + kOverhead : 0;
    extents_[number] = {};
    object.owned.reset();
    object.is_live = false;
    object.released = where;
    released_[static_cast<std::size_t>(object.kind)].push_back(static_cast<std::uint32_t>(number));
}

bool HostMemory::is_heap_block(std::uint64_t address) const {
    return owns(address) && static_cast<std::uint32_t>(address) == 0 &&
           objects_[number_of(address)].kind == Kind::Heap && objects_[number_of(address)].is_live;
}

std::uint64_t HostMemory::bytes_left(std::uint64_t address) const {
    return find<false>(address, 0) == nullptr
               ? 0
               : extents_[number_of(address)].readable - static_cast<std::uint32_t>(address);
}

std::string HostMemory::explain(std::uint64_t address, std::uint64_t bytes, bool write,
                                const Sources& sources) const {
    const std::string access =
        fmt::format("{} of {}", write ? "write" : "read", counted(bytes, "byte"));
    if (address < kFirstObject) {
        return access + " through a null pointer";
    }
    if (!owns(address)) {
        return fmt::format("{} at address {:#x}, which points to nothing", access, address);
    }
    const Object& object = objects_[number_of(address)];
    const auto line = [&](Position at) {
        return fmt::format("{}:{}", file_name(sources.locate(at).file), at.line);
    };
    std::string name = object.kind == Kind::Heap ? "the block allocated at " + line(object.made)
                                                 : "a temporary object";
    if (!object.name.empty()) {
        name = object.name.find(' ') == std::string_view::npos ? quote(object.name)
                                                               : std::string(object.name);
    }
    if (!object.is_live) {
        return fmt::format("{} in {}, {}", access, name,
                           object.kind == Kind::Heap ? "which was freed at " + line(object.released)
                                                     : "whose function has returned");
    }
    if (find<false>(address, bytes) != nullptr) {
        return fmt::format("{} in {}, which is constant", access, name);
    }
    return fmt::format("out-of-bounds {} at offset {} of {}, which has {}", access,
                       static_cast<std::int32_t>(address), name,
                       counted(extents_[number_of(address)].readable, "byte"));
}

}  // namespace warpscope::cuda
