// Records that are named by index, so that a copy of the pool keeps every reference valid.
#pragma once

#include <cstdint>
#include <vector>

namespace warpscope {

template <class T>
class Pool {
public:
    /// Adds a record for the caller to fill in.
    std::uint32_t add() {
        if (vacancies_ == 0) {
            grow();
        }
        return free_[--vacancies_];
    }
    std::uint32_t add(const T& item) {
        const std::uint32_t index = add();
        items_[index] = item;
        return index;
    }

    void remove(std::uint32_t index) { free_[vacancies_++] = index; }

    T& operator[](std::uint32_t index) { return items_[index]; }
    const T& operator[](std::uint32_t index) const { return items_[index]; }
    std::size_t footprint() const { return items_.size() * sizeof(T); }

    void archive(auto& keep) { keep(items_, free_, vacancies_); }

private:
    [[gnu::noinline]] void grow() {
        free_.emplace_back();
        remove(static_cast<std::uint32_t>(items_.size()));
        items_.emplace_back();
    }

    std::vector<T> items_;
    std::vector<std::uint32_t> free_;  ///< A stack, with room for every item.
    std::uint32_t vacancies_ = 0;
};

}  // namespace warpscope
