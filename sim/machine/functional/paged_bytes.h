// Bytes on their way to or from device memory. Whole pages are shared with it and not copied, so a
// large copy takes no more room than its two ends.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "support/types.h"

namespace warpscope {

class PagedBytes {
public:
    static constexpr std::uint32_t kPageBytes = 65536;
    using Page = std::array<std::byte, kPageBytes>;
    /// Null for zeros. Nobody writes a page that has another owner.
    using SharedPage = std::shared_ptr<Page>;

    PagedBytes() = default;
    /// Its pages begin where they would if the bytes lay at `place`.
    explicit PagedBytes(Address place, std::span<const std::byte> bytes = {});
    static PagedBytes filled(Address place, Bytes count, std::byte value);

    /// A page that holds a copy of `bytes`, or zeros if they are null.
    static SharedPage new_page(const std::byte* bytes);

    Bytes size() const { return head_.size() + Bytes{kPageBytes} * pages_.size() + tail_.size(); }

    void append(std::span<const std::byte> bytes);
    /// Some bytes of a page.
    void append(const SharedPage& page, std::size_t first, std::size_t count);
    void append(const PagedBytes& more);

    PagedBytes part(Bytes first, Bytes count) const;
    std::vector<std::byte> joined() const;

    /// Calls `visit(offset, bytes, page)` for each piece in order. `page` points to the page if the
    /// piece is a whole one, and is otherwise null.
    template <class Visit>
    void for_each_piece(Visit visit) const {
        const SharedPage* const none = nullptr;
        Bytes offset = head_.size();
        if (!head_.empty()) {
            visit(Bytes{0}, std::span(head_), none);
        }
        for (const SharedPage& page : pages_) {
            visit(offset, bytes_of(page), &page);
            offset += kPageBytes;
        }
        if (!tail_.empty()) {
            visit(offset, std::span(tail_), none);
        }
    }

private:
    static std::span<const std::byte> bytes_of(const SharedPage& page);

    std::size_t head_bytes_ = 0;  ///< From its place to the first page.
    std::vector<std::byte> head_;
    std::vector<SharedPage> pages_;
    std::vector<std::byte> tail_;
};

}  // namespace warpscope
