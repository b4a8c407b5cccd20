#include "functional/store_log.h"

#include <algorithm>
#include <cstring>

#include "functional/transfer.h"
#include "support/bits.h"
#include "support/prefetch.h"

namespace warpscope {
namespace {

bool is_whole(const ByteMask& bytes) {
    return (bytes[0] & bytes[1] & bytes[2] & bytes[3]) == ~0U;
}

}  // namespace

StoreLog::Mark& StoreLog::mark(Line line) {
    Mark* known = index_.find(line);
    lowest_ = std::min(lowest_, line);
    highest_ = std::max(highest_, line);
    return known != nullptr ? *known : index_.insert(line, {});
}

const std::byte* StoreLog::read_together(const DeviceMemory& memory, Address address,
                                         unsigned bytes) const {
    const Line first = line_of(address);
    const Line last = line_of(address + bytes - 1);
    for (Line line = first; line <= last; ++line) {
        if (const Mark* mark = index_.find(line)) {
            return first != last || mark->ordered ? nullptr
                                                  : &copies_[mark->copy].data[address % kLineBytes];
        }
    }
    return memory.read_together(address, bytes);
}

bool StoreLog::is_ordered(std::span<const LineAccess> lines) {
    return !deferred_.empty() && std::ranges::any_of(lines, [this](const LineAccess& access) {
        const Mark* known = index_.find(access.line);
        return known != nullptr && known->ordered;
    });
}

std::byte* StoreLog::write(const DeviceMemory& memory, Line line, const ByteMask& bytes) {
    std::uint32_t& index = mark(line).copy;
    if (index == kNoCopy) {
        index = static_cast<std::uint32_t>(copies_.size());
        LineCopy& added = copies_.emplace_back();
        added.line = line;
        if (is_whole(bytes)) {
            prefetch(memory.line(line), kLineBytes);  // For the commit.
        } else {
            std::memcpy(added.data.data(), memory.line(line), kLineBytes);
        }
    }
    LineCopy& copy = copies_[index];
    for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
        copy.written[sector] |= bytes[sector];
    }
    return copy.data.data();
}

void StoreLog::defer(const Instruction& instruction, unsigned slot, const Registers& registers,
                     const Row& offsets, std::span<const LineAccess> lines) {
    Deferred& deferred = deferred_.emplace_back();
    deferred.offsets = offsets;
    deferred.instruction = instruction;
    deferred.slot = slot;
    deferred.lines = static_cast<std::uint32_t>(lines.size());
    copy_sources(deferred.instruction, registers, deferred.sources);
    for (const LineAccess& access : lines) {
        mark(access.line).ordered = true;
        deferred_lines_.push_back(access);
    }
}

void StoreLog::commit(DeviceMemory& memory,
                      const std::function<Registers(unsigned)>& registers_of) {
    for (const LineCopy& copy : copies_) {
        if (memory.shares_the_same(copy.line, copy.data)) {
            continue;
        }
        std::byte* line = memory.writable_line(copy.line);
        if (is_whole(copy.written)) {
            std::memcpy(line, copy.data.data(), kLineBytes);
            continue;
        }
        for (std::size_t sector = 0; sector < kSectorsPerLine; ++sector) {
            const std::size_t start = sector * kSectorBytes;
            if (copy.written[sector] == ~0U) {
                std::memcpy(line + start, &copy.data[start], kSectorBytes);
                continue;
            }
            for (const unsigned byte : SetBits(copy.written[sector])) {
                line[start + byte] = copy.data[start + byte];
            }
        }
    }
    auto access = deferred_lines_.begin();
    for (Deferred& deferred : deferred_) {
        const Registers out = registers_of(deferred.slot);
        for (std::size_t i = 0; i < deferred.lines; ++i, ++access) {
            transfer(deferred.instruction, Space::Global,
                     {memory.writable_line(access->line), deferred.offsets, access->lanes,
                      kLineBytes - 1},
                     {.rows = deferred.sources.data()}, out);
        }
    }
    clear();
}

/// The index stays as large as it has ever been, so it is emptied by line.
void StoreLog::clear() {
    for (const LineCopy& copy : copies_) {
        index_.erase(copy.line);
    }
    for (const LineAccess& access : deferred_lines_) {
        if (index_.find(access.line) != nullptr) {
            index_.erase(access.line);
        }
    }
    lowest_ = ~Line{0};
    highest_ = 0;
    copies_.clear();
    deferred_.clear();
    deferred_lines_.clear();
}

std::size_t StoreLog::footprint() const {
    return index_.footprint() + copies_.size() * sizeof(LineCopy) +
           deferred_.size() * sizeof(Deferred);
}

}  // namespace warpscope
