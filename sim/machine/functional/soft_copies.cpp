// Copies of the memory that it lets go of when their old pages take too much of the host's.
#include <algorithm>
#include <utility>

#include "functional/device_memory.h"

namespace warpscope {
namespace {

/// Buffers and old pages may always take this much together, which is about what a process does.
constexpr Bytes kLeastRoom = Bytes{32} << 20;
constexpr Bytes kBufferBytesPerSpare = 16;

}  // namespace

Bytes DeviceMemory::spare_bytes() const {
    const Bytes bytes = buffer_bytes();
    return std::max(kLeastRoom, bytes + bytes / kBufferBytesPerSpare) - bytes;
}

DeviceMemory::SoftCopyName DeviceMemory::make_soft_copy() {
    std::vector<SoftCopy> copies = std::exchange(soft_copies_, {});
    std::erase_if(copies, [](const SoftCopy& copy) { return copy.name.expired(); });
    SoftCopyName name = std::make_shared<char>();
    copies.push_back({name, std::make_shared<DeviceMemory>(*this)});
    soft_copies_ = std::move(copies);
    return name;
}

const DeviceMemory* DeviceMemory::soft_copy(const SoftCopyName& name) const {
    const auto found = std::ranges::find_if(soft_copies_, [&](const SoftCopy& copy) {
        return !copy.name.owner_before(name) && !name.owner_before(copy.name);
    });
    return found == soft_copies_.end() ? nullptr : found->memory.get();
}

void DeviceMemory::note_change_of_buffers() {
    ++allocations_and_frees_;
    soft_copies_.clear();
    room_ = 0;
}

/// The pages are counted only when the room seems to be used up.
void DeviceMemory::make_room_for_page() {
    if (room_ < kPageBytes && !soft_copies_.empty()) {
        std::erase_if(soft_copies_, [](const SoftCopy& copy) { return copy.name.expired(); });
        const Bytes spare = spare_bytes();
        const Bytes most = buffer_bytes() + spare;
        room_ = most - std::min(most, Bytes{kPageBytes} * pages_held());
        // With any less, they would be counted too often.
        if (room_ < spare / 4) {
            soft_copies_.clear();
        }
    }
    room_ -= std::min<Bytes>(room_, kPageBytes);
}

/// Its own and its soft copies', each counted once.
std::size_t DeviceMemory::pages_held() const {
    std::vector<const Page*> held;
    for (std::size_t index = 0; index < pages_.size(); ++index) {
        held.push_back(pages_[index].get());
        for (const SoftCopy& copy : soft_copies_) {
            if (const Page* page = copy.memory->pages_[index].get(); page != held.back()) {
                held.push_back(page);
            }
        }
    }
    std::erase(held, nullptr);
    std::ranges::sort(held);
    held.erase(std::unique(held.begin(), held.end()), held.end());
    return held.size();
}

}  // namespace warpscope
