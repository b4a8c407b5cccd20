#include "functional/paged_bytes.h"

#include <cstring>

#include "support/fault_in.h"

namespace warpscope {

PagedBytes::PagedBytes(Address place, std::span<const std::byte> bytes)
    : head_bytes_(static_cast<std::size_t>((0 - place) % kPageBytes)) {
    append(bytes);
}

PagedBytes PagedBytes::filled(Address place, Bytes count, std::byte value) {
    if (count < kPageBytes) {
        return PagedBytes(place, std::vector(static_cast<std::size_t>(count), value));
    }
    const SharedPage page = std::make_shared<Page>();
    page->fill(value);
    PagedBytes bytes(place);
    bytes.append(page, 0, bytes.head_bytes_);
    while (bytes.size() < count) {
        bytes.append(page, 0,
                     static_cast<std::size_t>(std::min<Bytes>(count - bytes.size(), kPageBytes)));
    }
    return bytes;
}

PagedBytes::SharedPage PagedBytes::new_page(const std::byte* bytes) {
    struct Unwritten {
        Unwritten() {
        }  // NOLINT(*-member-init, *-use-equals-default): the default would write zeros.
        Page page;
    };
    const auto owner = std::make_shared<Unwritten>();
    fault_in(&owner->page, kPageBytes);
    if (bytes != nullptr) {
        std::memcpy(&owner->page, bytes, kPageBytes);
    } else {
        owner->page = {};
    }
    return {owner, &owner->page};
}

std::span<const std::byte> PagedBytes::bytes_of(const SharedPage& page) {
    static const std::vector<std::byte> kZeroPage(kPageBytes);
    return {page ? page->data() : kZeroPage.data(), kPageBytes};
}

void PagedBytes::append(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const bool in_head = head_.size() < head_bytes_;
        if (!in_head && tail_.empty() && bytes.size() >= kPageBytes) {
            pages_.push_back(new_page(bytes.data()));
            bytes = bytes.subspan(kPageBytes);
            continue;
        }
        std::vector<std::byte>& end = in_head ? head_ : tail_;
        const std::size_t count =
            std::min(bytes.size(), (in_head ? head_bytes_ : kPageBytes) - end.size());
        end.insert(end.end(), bytes.data(), bytes.data() + count);
        bytes = bytes.subspan(count);
        if (tail_.size() == kPageBytes) {
            pages_.push_back(new_page(tail_.data()));
            tail_.clear();
        }
    }
}

void PagedBytes::append(const SharedPage& page, std::size_t first, std::size_t count) {
    if (count == kPageBytes && head_.size() == head_bytes_ && tail_.empty()) {
        pages_.push_back(page);
    } else {
        append(bytes_of(page).subspan(first, count));
    }
}

void PagedBytes::append(const PagedBytes& more) {
    more.for_each_piece([&](Bytes, std::span<const std::byte> bytes, const SharedPage* page) {
        page != nullptr ? append(*page, 0, kPageBytes) : append(bytes);
    });
}

PagedBytes PagedBytes::part(Bytes first, Bytes count) const {
    PagedBytes part(first - head_bytes_);
    while (part.size() < count) {
        const Bytes at = first + part.size();
        const auto within = [&](Bytes room) {
            return static_cast<std::size_t>(std::min(room, count - part.size()));
        };
        if (at < head_.size()) {
            part.append({&head_[static_cast<std::size_t>(at)], within(head_.size() - at)});
            continue;
        }
        const auto page = static_cast<std::size_t>((at - head_.size()) / kPageBytes);
        const auto offset = static_cast<std::size_t>((at - head_.size()) % kPageBytes);
        if (page < pages_.size()) {
            part.append(pages_[page], offset, within(kPageBytes - offset));
        } else {
            part.append(std::span(tail_).subspan(offset, within(kPageBytes)));
        }
    }
    return part;
}

std::vector<std::byte> PagedBytes::joined() const {
    std::vector<std::byte> all;
    all.reserve(static_cast<std::size_t>(size()));
    for_each_piece([&](Bytes, std::span<const std::byte> bytes, const SharedPage*) {
        all.insert(all.end(), bytes.begin(), bytes.end());
    });
    return all;
}

}  // namespace warpscope
