// An SM's writes to global memory within one epoch. Other SMs see them only once they commit.
#pragma once

#include <functional>
#include <vector>

#include "functional/coalescer.h"
#include "functional/device_memory.h"
#include "support/line_map.h"

namespace warpscope {

class StoreLog {
public:
    bool empty() const { return index_.empty(); }
    /// False only if it holds none of these lines. Most kernels read other buffers than they write.
    bool may_hold(Line first, Line last) const { return first <= highest_ && last >= lowest_; }

    /// Whether any of the lines has an atomic, or something behind one, waiting for the commit.
    bool is_ordered(std::span<const LineAccess> lines);

    /// The line as this SM sees it.
    const std::byte* read(const DeviceMemory& memory, Line line) const {
        const Mark* mark = index_.find(line);
        return mark == nullptr || mark->copy == kNoCopy ? memory.line(line)
                                                        : copies_[mark->copy].data.data();
    }

    /// The same for bytes that lie together in the host's memory. It is null for others, and where
    /// something waits for the commit.
    const std::byte* read_together(const DeviceMemory& memory, Address address,
                                   unsigned bytes) const;

    /// This SM's copy of the line, in which the caller is about to write `bytes`.
    std::byte* write(const DeviceMemory& memory, Line line, const ByteMask& bytes);

    /// Leaves the instruction's work on `lines` until the commit, with its sources as they are now.
    void defer(const Instruction& instruction, unsigned slot, const Registers& registers,
               const Row& offsets, std::span<const LineAccess> lines);

    /// Applies the stores, then the deferred work in the order of issue. `registers_of` finds a
    /// warp by its slot.
    void commit(DeviceMemory& memory, const std::function<Registers(unsigned)>& registers_of);

    std::size_t footprint() const;

    void archive(auto& keep) {
        keep(index_, lowest_, highest_, copies_, deferred_, deferred_lines_);
    }

private:
    static constexpr std::uint32_t kNoCopy = ~0U;

    struct Mark {
        std::uint32_t copy = kNoCopy;
        bool ordered = false;
    };

    struct LineCopy {
        Line line;
        ByteMask written;
        std::array<std::byte, kLineBytes> data;
    };

    struct Deferred {
        Row offsets;
        std::array<Row, 8> sources;
        Instruction instruction;  ///< Its sources refer to the rows above.
        unsigned slot;
        std::uint32_t lines;  ///< How many of `deferred_lines_` are its own.
    };

    Mark& mark(Line line);
    void clear();

    LineMap<Mark> index_;
    Line lowest_ = ~Line{0};
    Line highest_ = 0;
    std::vector<LineCopy> copies_;
    std::vector<Deferred> deferred_;
    std::vector<LineAccess> deferred_lines_;
};

}  // namespace warpscope
