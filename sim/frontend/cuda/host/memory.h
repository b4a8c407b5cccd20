// The host program's memory. Each object is apart from the rest, and a pointer carries its number.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cuda/source.h"

namespace warpscope::cuda {

/// Some bytes of the program's addresses, and where they lie.
struct MemoryWindow {
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    std::byte* data = nullptr;

    /// Null unless they are all in it.
    std::byte* find(std::uint64_t first, std::uint64_t count) const {
        return count <= bytes && first - address <= bytes - count ? data + (first - address)
                                                                  : nullptr;
    }
};

class HostMemory {
public:
    /// The high half of the address of object 0. No device address is this high.
    static constexpr std::uint64_t kFirstObject = 0x5000'0000;

    enum class Kind : std::uint8_t { Global, Local, Heap };

    /// Zero-filled. 0 if there is no room. `name` must outlive the object's last use.
    std::uint64_t allocate(Kind kind, std::uint64_t bytes, std::string_view name, Position where);
    /// An object whose bytes the caller keeps.
    std::uint64_t adopt(Kind kind, std::byte* data, std::uint64_t bytes, std::string_view name,
                        Position where);
    void release(std::uint64_t address, Position where);
    void protect(std::uint64_t address) { extents_[number_of(address)].writable = 0; }

    /// Null unless all the bytes are in one live object that allows the access.
    template <bool kWrite>
    std::byte* find(std::uint64_t address, std::uint64_t bytes) const {
        const std::uint64_t number = (address >> 32) - kFirstObject;
        if (number >= count_) {
            return nullptr;
        }
        const Extent& extent = extents_[static_cast<std::size_t>(number)];
        const auto offset = static_cast<std::uint32_t>(address);
        const std::uint32_t size = kWrite ? extent.writable : extent.readable;
        return bytes >> 32 == 0 && offset + bytes <= size ? extent.data + offset : nullptr;
    }
    /// As much of the address's object as allows the access.
    MemoryWindow window_at(std::uint64_t address, bool write) const {
        const std::uint64_t number = (address >> 32) - kFirstObject;
        if (number >= extents_.size()) {
            return {};
        }
        const Extent& extent = extents_[static_cast<std::size_t>(number)];
        return {address >> 32 << 32, write ? extent.writable : extent.readable, extent.data};
    }

    bool owns(std::uint64_t address) const { return number_of(address) < extents_.size(); }
    bool is_heap_block(std::uint64_t address) const;
    /// From the address to its object's end.
    std::uint64_t bytes_left(std::uint64_t address) const;
    /// Why `find` gives null.
    std::string explain(std::uint64_t address, std::uint64_t bytes, bool write,
                        const Sources& sources) const;

private:
    struct Extent {
        std::byte* data = nullptr;
        std::uint32_t readable = 0;
        std::uint32_t writable = 0;
    };
    struct Free {
        void operator()(std::byte* data) const { std::free(data); }
    };
    struct Object {
        Kind kind = Kind::Global;
        std::string_view name;
        Position made;
        Position released = {};
        bool is_live = true;
        std::unique_ptr<std::byte, Free> owned = {};
    };

    /// Rounding keeps a negative index with its own object.
    static std::size_t number_of(std::uint64_t address) {
        return static_cast<std::size_t>(
            std::min<std::uint64_t>(((address + (1U << 31)) >> 32) - kFirstObject, ~0U));
    }

    std::vector<Extent> extents_;
    std::size_t count_ = 0;  ///< Its size, which every access needs.
    std::vector<Object> objects_;
    std::array<std::deque<std::uint32_t>, 3> released_;  ///< By kind, oldest first.
    std::uint64_t held_bytes_ = 0;
};

}  // namespace warpscope::cuda
