// A first-in, first-out queue that stops allocating once it has reached its working size.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace warpscope {

template <class T>
class Ring {
public:
    bool empty() const { return size_ == 0; }
    std::uint32_t size() const { return size_; }
    std::size_t footprint() const { return items_.size() * sizeof(T); }

    T& front() { return items_[head_]; }
    const T& front() const { return items_[head_]; }
    T& back() { return (*this)[size_ - 1]; }

    /// An empty ring starts again from its first item, which is likelier to be in the host's cache.
    void pop(std::uint32_t count = 1) {
        size_ -= count;
        head_ = size_ == 0 ? 0 : (head_ + count) & mask_;
    }
    void clear() { head_ = size_ = 0; }
    /// Counted from the front.
    T& operator[](std::uint32_t index) { return items_[(head_ + index) & mask_]; }
    const T& operator[](std::uint32_t index) const { return items_[(head_ + index) & mask_]; }

    template <class Visit>
    void for_each(Visit visit) const {
        for (std::uint32_t index = 0; index < size_; ++index) {
            visit((*this)[index]);
        }
    }

    /// Adds an item for the caller to fill in.
    T& push() {
        if (size_ == mask_ + 1) {
            grow();
        }
        return (*this)[size_++];
    }
    T& push(const T& item) { return push() = item; }

    void archive(auto& keep) { keep(items_, head_, size_, mask_); }

private:
    [[gnu::noinline]] void grow() {
        std::vector<T> larger(std::max<std::size_t>(8, 2 * items_.size()));
        for (std::uint32_t i = 0; i < size_; ++i) {
            larger[i] = (*this)[i];
        }
        items_.swap(larger);
        head_ = 0;
        mask_ = static_cast<std::uint32_t>(items_.size() - 1);
    }

    std::vector<T> items_;
    std::uint32_t head_ = 0;
    std::uint32_t size_ = 0;
    std::uint32_t mask_ = ~0U;  ///< One less than its room.
};

}  // namespace warpscope
