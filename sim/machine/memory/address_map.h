// Which L2 slice, DRAM bank and row a line belongs to.
#pragma once

#include "config/gpu_config.h"
#include "support/bits.h"
#include "support/divisor.h"
#include "support/types.h"

namespace warpscope {

struct DramPlace {
    std::uint32_t bank = 0;
    std::uint32_t row = 0;
};

/// Consecutive chunks go round the slices, and consecutive rows round the banks. When hashed, each
/// round starts at a different place, so that a power-of-two stride does not camp on one slice or
/// bank.
class AddressMap {
public:
    explicit AddressMap(const GpuConfig& config)
        : channels_(config.dram.channels),
          slices_per_channel_(config.l2.slices_per_channel),
          slices_(channels_ * slices_per_channel_),
          banks_(config.dram.banks),
          chunk_shift_(lowest_bit(config.dram.interleave_bytes / kLineBytes)),
          row_shift_(lowest_bit(config.dram.row_bytes / config.dram.interleave_bytes)),
          stripe_shift_(lowest_bit(config.dram.striped_banks)),
          hash_(config.dram.mapping == AddressMapping::Hashed ? 0x9e3779b1U : 0) {}

    std::uint32_t slices() const { return slices_.value(); }

    std::uint32_t slice_of(Line line) const { return rotated(line >> chunk_shift_, slices_); }

    /// A channel's slices are those equal to its number modulo the channels.
    std::uint32_t slice_in_channel(std::uint32_t channel, std::uint32_t index) const {
        return index * channels_ + channel;
    }

    /// Numbers the lines of one slice consecutively.
    Line within_slice(Line line) const {
        return ((line >> chunk_shift_) / slices_) << chunk_shift_ |
               (line & ((1U << chunk_shift_) - 1));
    }

    /// Undoes `within_slice`.
    Line from_slice(Line within, std::uint32_t slice) const {
        const std::uint32_t first = (within >> chunk_shift_) * slices();
        const std::uint32_t chunk = first + (slice + slices() - rotated(first, slices_)) % slices_;
        return chunk << chunk_shift_ | (within & ((1U << chunk_shift_) - 1));
    }

    /// `index` is the slice's place among those of its channel.
    DramPlace dram_place(Line within_slice, std::uint32_t index) const {
        const std::uint32_t chunk = (within_slice >> chunk_shift_) * slices_per_channel_ + index;
        const std::uint32_t page = chunk >> (row_shift_ + stripe_shift_) << stripe_shift_ |
                                   (chunk & ((1U << stripe_shift_) - 1));
        return {rotated(page, banks_), page / banks_};
    }

private:
    std::uint32_t rotated(std::uint32_t item, const Divisor& count) const {
        return (item % count + ((item / count * hash_) >> 16)) % count;
    }

    std::uint32_t channels_;
    std::uint32_t slices_per_channel_;
    Divisor slices_;
    Divisor banks_;
    unsigned chunk_shift_;
    unsigned row_shift_;
    unsigned stripe_shift_;
    std::uint32_t hash_;
};

}  // namespace warpscope
