#include "functional/device_memory.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "functional/driver.h"
#include "functional/races/detector.h"
#include "support/archive.h"
#include "support/bits.h"

namespace warpscope {
namespace {

/// Calls `visit(line, offset in the line, offset in the range, bytes)` for each line of a range.
template <class Visit>
void for_each_line(Address address, std::size_t bytes, Visit visit) {
    for (std::size_t done = 0; done < bytes;) {
        const auto offset = static_cast<std::size_t>((address + done) % kLineBytes);
        const std::size_t count = std::min(bytes - done, kLineBytes - offset);
        visit(line_of(address + done), offset, done, count);
        done += count;
    }
}

void mark_bytes(ByteMask& marks, std::size_t first, std::size_t end) {
    for (std::size_t sector = 0; sector < kSectorsPerLine; ++sector) {
        const std::size_t start = sector * kSectorBytes;
        const auto bit_at = [start](std::size_t byte) {
            return bit(
                static_cast<unsigned>(std::clamp(byte, start, start + kSectorBytes) - start));
        };
        marks[sector] |= static_cast<std::uint32_t>(bit_at(end) - bit_at(first));
    }
}

}  // namespace

void DeviceMemory::add(const Allocation& allocation) {
    note_change_of_buffers();
    if (allocation.is_mapped) {
        // Freed ones stay until their room is taken, so that a fault can name them.
        mapped_.erase(mapped_.lower_bound(allocation.address),
                      mapped_.lower_bound(allocation.address + allocation.bytes + kMappedGap));
        mapped_[allocation.address] = allocation;
    } else {
        allocations_.resize(static_cast<std::size_t>(buffer_index(allocation.address)));
        allocations_.push_back(allocation);
    }
    const Bytes end = physical_of(allocation.address) + allocation.bytes;
    pages_.resize(
        std::max(pages_.size(), static_cast<std::size_t>(divide_up<Bytes>(end, kPageBytes))));
}

std::vector<const Allocation*> DeviceMemory::buffers() const {
    std::vector<const Allocation*> buffers;
    for (const Allocation& buffer : allocations_) {
        buffers.push_back(&buffer);
    }
    for (const auto& entry : mapped_) {
        buffers.push_back(&entry.second);
    }
    std::erase_if(buffers, [](const Allocation* buffer) { return buffer->bytes == 0; });
    return buffers;
}

Bytes DeviceMemory::buffer_bytes() const {
    Bytes bytes = 0;
    for (const Allocation* buffer : buffers()) {
        bytes += buffer->bytes;
    }
    return bytes;
}

const Allocation* DeviceMemory::owner_of(Address address) const {
    if (mapped_.empty() || !is_in_mapped_window(address)) {
        const Allocation* buffer = numbered(address);
        return buffer == nullptr && driver_ ? driver_->heap.owner_of(address) : buffer;
    }
    const auto after = mapped_.upper_bound(address + kMappedGap / 2);
    return &(after == mapped_.begin() ? after : std::prev(after))->second;
}

void DeviceMemory::free(Address address) {
    note_change_of_buffers();
    Allocation& buffer = numbered(address) == nullptr
                             ? mapped_.at(address)
                             : allocations_[static_cast<std::size_t>(buffer_index(address))];
    const Line end = line_of(address + round_up<Bytes>(buffer.bytes, kLineBytes));
    for (Line line = line_of(address); line < end; ++line) {
        std::shared_ptr<Page>& page = pages_[line / kLinesPerPage];
        if (line % kLinesPerPage == 0 && end - line >= kLinesPerPage) {
            page.reset();
        }
        if (page) {
            std::memset(writable_line(line), 0, kLineBytes);
        }
        if (races_) {
            marks_of(line) = {};
        }
    }
    buffer.bytes = 0;
    buffer.is_freed = true;
}

std::byte* DeviceMemory::writable_line(Line line) {
    std::shared_ptr<Page>& page = pages_[line / kLinesPerPage];
    if (page.use_count() != 1) {
        make_room_for_page();
        if (page.use_count() != 1) {
            page = PagedBytes::new_page(page ? page->data() : nullptr);
        }
    }
    return &(*page)[offset_in_page(line)];
}

void DeviceMemory::write(Address address, std::span<const std::byte> data) {
    ++copies_;
    for_each_line(address, data.size(), [&](Line line, auto offset, auto done, auto count) {
        std::memcpy(writable_line(line) + offset, &data[done], count);
        if (races_) {
            mark_bytes(marks_of(line), offset, offset + count);
        }
    });
}

void DeviceMemory::write(Address address, const PagedBytes& data) {
    ++copies_;
    data.for_each_piece([&](Bytes offset, std::span<const std::byte> bytes, const auto* page) {
        const Bytes start = physical_of(address + offset);
        const bool fits = page != nullptr && start % kPageBytes == 0;
        if (!fits || races_) {
            write(address + offset, bytes);
        }
        if (fits) {
            make_room_for_page();
            pages_[static_cast<std::size_t>(start / kPageBytes)] = *page;
        }
    });
}

PagedBytes DeviceMemory::share(Address address, Bytes bytes) const {
    PagedBytes data(address);
    while (data.size() < bytes) {
        const Bytes start = physical_of(address) + data.size();
        const Bytes count = std::min(bytes - data.size(), kPageBytes - start % kPageBytes);
        data.append(shared_page(start), static_cast<std::size_t>(start % kPageBytes),
                    static_cast<std::size_t>(count));
    }
    return data;
}

ByteMask& DeviceMemory::marks_of(Line line) {
    marks_.resize(pages_.size());
    std::shared_ptr<Marks>& page = marks_[line / kLinesPerPage];
    if (page.use_count() != 1) {
        page = page ? std::make_shared<Marks>(*page) : std::make_shared<Marks>();
    }
    return (*page)[line % kLinesPerPage];
}

void DeviceMemory::track_writes() {
    races_ = std::make_shared<RaceDetector>();
}

RaceDetector& DeviceMemory::races() {
    if (races_.use_count() != 1) {
        races_ = std::make_shared<RaceDetector>(*races_);
    }
    return *races_;
}

Driver& DeviceMemory::driver() {
    if (driver_.use_count() != 1) {
        driver_ = driver_ ? std::make_shared<Driver>(*driver_) : std::make_shared<Driver>();
    }
    return *driver_;
}

std::vector<std::byte> DeviceMemory::read(Address address, Bytes bytes) const {
    std::vector<std::byte> data(static_cast<std::size_t>(bytes));
    for_each_line(address, data.size(), [&](Line number, auto offset, auto done, auto count) {
        std::memcpy(&data[done], line(number) + offset, count);
    });
    return data;
}

/// The limit keeps a loop that prints without end from taking all of the host's memory.
void DeviceMemory::print(std::string_view text) {
    const Bytes end = printed_before_launch_ + (Bytes{256} << 20);
    if (printed().size() > end) {
        return;
    }
    if (printed_.use_count() != 1) {
        printed_ = std::make_shared<std::string>(printed());
    }
    const auto room = static_cast<std::size_t>(end - printed_->size());
    printed_->append(text.substr(0, room));
    printed_->append(
        text.size() > room ? "\n[this launch has printed 256 MiB; the rest is dropped]\n" : "");
}

void DeviceMemory::warn(std::span<const KernelWarning> warnings) {
    constexpr std::size_t kMostKept = 20;
    for (const KernelWarning& warning : warnings) {
        const auto on_same_line = [&](const KernelWarning& earlier) {
            return earlier.where.line == warning.where.line &&
                   earlier.where.file == warning.where.file;
        };
        if (warnings_.size() < kMostKept && std::ranges::none_of(warnings_, on_same_line)) {
            warnings_.push_back(warning);
        }
    }
}

bool DeviceMemory::holds_the_same_as(const DeviceMemory& other) const {
    // A fill gives all its pages the same one, so a pair that matched is likely to come again.
    std::pair<const Page*, const Page*> matched;
    const auto same = [&](const std::shared_ptr<Page>& a, const std::shared_ptr<Page>& b) {
        const std::pair<const Page*, const Page*> pair = {a.get(), b.get()};
        return a == b || std::exchange(matched, pair) == pair ||
               (a && b && std::memcmp(a->data(), b->data(), kPageBytes) == 0);
    };
    return allocations_and_frees_ == other.allocations_and_frees_ &&
           textures_.size() == other.textures_.size() &&
           std::ranges::equal(pages_, other.pages_, same);
}

bool DeviceMemory::has_only_stores_since(const DeviceMemory& earlier) const {
    return allocations_and_frees_ == earlier.allocations_and_frees_ && copies_ == earlier.copies_ &&
           printed().size() == earlier.printed().size() && !driver_ && !races_;
}

void DeviceMemory::take_pages_of(const DeviceMemory& other) {
    pages_ = other.pages_;
}

Bytes DeviceMemory::footprint(const DeviceMemory* other) const {
    Bytes bytes = pages_.size() * sizeof(pages_[0]);
    bytes += other != nullptr && other->printed_ == printed_ ? 0 : printed().size();
    for (std::size_t i = 0; i < pages_.size(); ++i) {
        const bool shared =
            other != nullptr && i < other->pages_.size() && other->pages_[i] == pages_[i];
        bytes += pages_[i] && !shared ? kPageBytes : 0;
    }
    if (races_ && (other == nullptr || other->races_ != races_)) {
        bytes += races_->footprint(other == nullptr ? nullptr : other->races_.get());
    }
    if (driver_ && (other == nullptr || other->driver_ != driver_)) {
        bytes += driver_->heap.footprint();
    }
    return bytes;
}

void DeviceMemory::archive(Archive& keep) {
    keep(allocations_, mapped_, pages_, marks_, races_, driver_, textures_, printed_,
         printed_before_launch_, warnings_, forgives_reads_);
}

}  // namespace warpscope
