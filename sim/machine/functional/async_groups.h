// For --check: which of a thread's asynchronous operations it has waited for. They count from 1.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace warpscope {

class AsyncGroups {
public:
    std::uint32_t start() { return ++started_; }
    /// An empty group counts as one.
    void commit() { groups_.push_back(started_); }

    /// Until at most `groups` are pending, or with -1 no operation at all.
    void wait(std::int64_t groups) {
        if (groups < 0) {
            awaited_ = started_;
        } else if (std::ssize(groups_) > groups) {
            const auto end = groups_.end() - static_cast<std::ptrdiff_t>(groups);
            awaited_ = std::max(awaited_, end[-1]);
            groups_.erase(groups_.begin(), end);
        }
    }

    bool is_pending(std::uint32_t number) const { return number > awaited_; }
    bool has_pending() const { return is_pending(started_); }

    void archive(auto& keep) { keep(started_, awaited_, groups_); }

private:
    std::uint32_t started_ = 0;
    std::uint32_t awaited_ = 0;
    std::vector<std::uint32_t> groups_;  ///< The last operation of each that is pending.
};

}  // namespace warpscope
