// A list of records that are much alike, such as the results of a loop's launches. Each is kept as
// the bytes in which it differs from an earlier one. A copy of the list shares most of its storage.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/archive.h"
#include "support/types.h"

namespace warpscope {

class PackedStrings {
public:
    /// Strings of one `kind` are expected to differ little. The list grows as far as `index`.
    void set(std::size_t index, std::uint64_t kind, std::string_view bytes);
    /// Its first `most` bytes. It must have been set.
    std::string at(std::size_t index, std::size_t most = std::string::npos) const;

private:
    static constexpr std::size_t kChunkEntries = 256;

    struct Entry {
        std::uint32_t model = 0;
        std::uint32_t patch = 0;  ///< Where it starts.
    };
    struct Chunk {
        std::vector<Entry> entries;
        std::vector<std::shared_ptr<const std::string>> models;
        std::string patches;
    };
    struct Kind {
        std::shared_ptr<const std::string> model;
        std::size_t patch_bytes = 0;  ///< Made against that model.
    };

    std::vector<std::shared_ptr<Chunk>> chunks_;
    std::map<std::uint64_t, Kind> kinds_;
};

/// A record is open, and can be changed in place, until it is packed. Packing keeps only what its
/// `archive` does.
template <class Record>
class PackedList {
public:
    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }

    Record operator[](std::size_t index) const { return head_of<Record>(index, std::string::npos); }
    /// Reads only a base of the record, whose `archive` comes first and has at most `bytes`.
    template <class Head>
    Head head_of(std::size_t index, std::size_t bytes) const {
        if (const auto found = open_.find(index); found != open_.end()) {
            return found->second;
        }
        Head head;
        const std::string packed = packed_.at(index, bytes);
        Archive keep(packed);
        keep(head);
        return head;
    }

    void push_back(Record record) { open_.emplace(size_++, std::move(record)); }
    Record& open(std::size_t index) {
        const auto found = open_.find(index);
        return found != open_.end() ? found->second
                                    : open_.emplace(index, (*this)[index]).first->second;
    }
    /// It must be open.
    void pack(std::size_t index, std::uint64_t kind) {
        Archive keep;
        keep(open_.extract(index).mapped());
        packed_.set(index, kind, keep.take_bytes());
    }

private:
    std::size_t size_ = 0;
    std::map<std::size_t, Record> open_;
    PackedStrings packed_;
};

}  // namespace warpscope
