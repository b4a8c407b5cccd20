// The contents of device memory. A copy shares its pages until one side writes them.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "functional/coalescer.h"
#include "functional/fault.h"
#include "functional/paged_bytes.h"
#include "functional/texture.h"
#include "support/device_pointer.h"
#include "support/types.h"

namespace warpscope {

inline constexpr Bytes kAllocationAlignment = 256;

constexpr Line line_of(Address address) {
    return static_cast<Line>(physical_of(address) / kLineBytes);
}

/// A buffer's number less one. Rounding keeps a negative index with its own buffer.
constexpr Address buffer_index(Address address) {
    return ((address + (Address{1} << (kBufferNumberShift - 1))) >> kBufferNumberShift) - 1;
}

/// Where the objects of interpreted host code start.
inline constexpr Address kFirstHostAddress = Address{0x5} << 60;

/// A native program shares its address space with the buffers. Those that it may touch carry one of
/// a few numbers, each a window in which it maps the same memory. Neighbours take different
/// windows, so that a small overrun lands in no other buffer. The others' numbers lie beyond its
/// reach.
inline constexpr Address kMappedStart = Address{32} << kBufferNumberShift;
inline constexpr std::uint32_t kMappedWindows = 3;
inline constexpr std::uint32_t kNumbersInReach = 256;
/// The least room between two buffers of one window.
inline constexpr Bytes kMappedGap = kAllocationAlignment;

constexpr bool is_in_mapped_window(Address address) {
    return buffer_index(address) - buffer_index(kMappedStart) < kMappedWindows;
}

/// Where a buffer's bytes lie, as far as time is concerned.
enum class Placement : std::uint8_t { Device, Pinned, Managed };

struct Allocation {
    std::string name;
    Address address = 0;
    Bytes bytes = 0;
    bool is_initialised = true;  ///< Its zeros are meant to be read.
    bool is_freed = false;       ///< It then has no bytes.
    bool is_mapped = false;
    Placement placement = Placement::Device;

    bool holds(Address start, Bytes count) const {
        return count <= bytes && start - address <= bytes - count;
    }
    /// The part of it from `start` on.
    Allocation from(Address start) const { return {name, start, bytes - (start - address)}; }
    void archive(auto& keep) {
        keep(name, address, bytes, is_initialised, is_freed, is_mapped, placement);
    }
};

class Archive;
class RaceDetector;
struct Driver;

class DeviceMemory {
public:
    static constexpr std::uint32_t kPageBytes = PagedBytes::kPageBytes;
    using Page = PagedBytes::Page;

    /// Buffers are numbered from 1 and come in rising order. A new one reads as zeros.
    void add(const Allocation& allocation);

    void free(Address address);
    /// Those that have any bytes.
    std::vector<const Allocation*> buffers() const;
    Bytes buffer_bytes() const;

    /// The buffer whose number `address` carries, or null. The address may lie outside it.
    const Allocation* numbered(Address address) const {
        const auto index = static_cast<std::size_t>(buffer_index(address));
        return index < allocations_.size() && allocations_[index].address != 0
                   ? &allocations_[index]
                   : nullptr;
    }
    /// That one, or else a block of the heap or the nearest mapped buffer.
    const Allocation* owner_of(Address address) const;

    const std::byte* line(Line line) const {
        const Page* page = pages_[line / kLinesPerPage].get();
        return page == nullptr ? kZeros.data() : &(*page)[offset_in_page(line)];
    }

    /// Null if it has never been written.
    const std::byte* page_of(Line line) const {
        const Page* page = pages_[line / kLinesPerPage].get();
        return page == nullptr ? nullptr : page->data();
    }

    /// Null unless the bytes lie in one page, and that has been written.
    const std::byte* read_together(Address address, unsigned bytes) const {
        const std::byte* page = page_of(line_of(address));
        const auto offset = static_cast<std::uint32_t>(address % kPageBytes);
        return page != nullptr && offset + bytes <= kPageBytes ? page + offset : nullptr;
    }

    /// Null if it has never been written. Whoever keeps a copy of the pointer keeps these bytes.
    const std::shared_ptr<Page>& shared_page(Bytes physical) const {
        return pages_[static_cast<std::size_t>(physical / kPageBytes)];
    }

    std::byte* writable_line(Line line);
    /// Whether to write these bytes over the line would only copy a shared page, and change
    /// nothing.
    bool shares_the_same(Line at, const std::array<std::byte, kLineBytes>& bytes) const {
        return pages_[at / kLinesPerPage].use_count() > 1 &&
               std::memcmp(line(at), bytes.data(), kLineBytes) == 0;
    }

    /// The range must lie within one buffer.
    void write(Address address, std::span<const std::byte> data);
    std::vector<std::byte> read(Address address, Bytes bytes) const;
    /// The same, sharing whole pages.
    void write(Address address, const PagedBytes& data);
    PagedBytes share(Address address, Bytes bytes) const;

    /// From now on, remembers which bytes have been written and who has touched them. Kernels'
    /// stores are marked by the race detector.
    void track_writes();
    ByteMask written(Line line) const {
        const std::size_t page = line / kLinesPerPage;
        return page < marks_.size() && marks_[page] ? (*marks_[page])[line % kLinesPerPage]
                                                    : ByteMask();
    }
    ByteMask& marks_of(Line line);
    /// It is part of the memory so that it goes back with it. Only while writes are tracked.
    RaceDetector& races();
    const RaceDetector& races() const { return *races_; }

    /// It is part of the memory for the same reason. The first call makes it.
    Driver& driver();
    const Driver* driver_if_any() const { return driver_.get(); }

    void forgive_reads(bool forgive) { forgives_reads_ = forgive; }
    bool forgives_reads() const { return forgives_reads_; }

    /// Textures are numbered from 1, and a texture object is that number.
    void add(const Texture& texture) { textures_.push_back(texture); }
    const Texture* texture(std::uint64_t handle) const {
        return handle - 1 < textures_.size() ? &textures_[static_cast<std::size_t>(handle - 1)]
                                             : nullptr;
    }

    /// Adds to what printf has written. What one launch prints beyond a limit is dropped, with a
    /// note.
    void print(std::string_view text);
    std::string_view printed() const { return printed_ ? *printed_ : std::string_view(); }
    void note_launch() { printed_before_launch_ = printed().size(); }

    /// Keeps the first for each source line.
    void warn(std::span<const KernelWarning> warnings);
    const std::vector<KernelWarning>& warnings() const { return warnings_; }

    /// Whether a kernel would find the same buffers, textures and bytes in both.
    bool holds_the_same_as(const DeviceMemory& other) const;
    /// Whether kernels' stores are all that has happened to it: no copy, printing or allocation.
    bool has_only_stores_since(const DeviceMemory& earlier) const;
    void take_pages_of(const DeviceMemory& other);

    /// The room for old pages, beyond that of the buffers. It follows from their sizes alone.
    Bytes spare_bytes() const;
    /// A soft copy lasts while its name does, but all are dropped before their pages outgrow the
    /// spare room, and when a buffer is made or freed. No checkpoint holds them.
    using SoftCopyName = std::shared_ptr<const void>;
    SoftCopyName make_soft_copy();
    /// Null if it has been dropped. The pointer holds until the memory next changes.
    const DeviceMemory* soft_copy(const SoftCopyName& name) const;

    /// Host memory in pages that `other`, if given, does not share.
    Bytes footprint(const DeviceMemory* other) const;

    void archive(Archive& keep);

private:
    static constexpr std::size_t kLinesPerPage = kPageBytes / kLineBytes;
    static constexpr std::array<std::byte, kLineBytes> kZeros = {};
    using Marks = std::array<ByteMask, kLinesPerPage>;

    struct SoftCopy {
        std::weak_ptr<const void> name;
        std::shared_ptr<const DeviceMemory> memory;
    };

    static std::size_t offset_in_page(Line line) { return line % kLinesPerPage * kLineBytes; }
    void note_change_of_buffers();
    void make_room_for_page();
    std::size_t pages_held() const;

    std::vector<Allocation> allocations_;  ///< A number that was skipped has no address.
    std::map<Address, Allocation> mapped_;
    std::vector<std::shared_ptr<Page>> pages_;  ///< Null until written.
    std::vector<std::shared_ptr<Marks>> marks_;
    std::shared_ptr<RaceDetector> races_;  ///< Null unless writes are tracked.
    std::shared_ptr<Driver> driver_;
    std::vector<Texture> textures_;
    std::shared_ptr<std::string> printed_;
    Bytes printed_before_launch_ = 0;
    std::vector<KernelWarning> warnings_;
    bool forgives_reads_ = false;
    std::vector<SoftCopy> soft_copies_;
    Bytes room_ = 0;  ///< At least so much is left for new pages.
    // These two are only compared, and no checkpoint holds them.
    Count allocations_and_frees_ = 0;
    Count copies_ = 0;
};

}  // namespace warpscope
