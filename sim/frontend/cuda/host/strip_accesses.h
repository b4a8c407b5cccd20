// A strip's loads and stores. The loads are all made first, and the stores when it takes effect.
#pragma once

#include "cuda/host/environment.h"
#include "cuda/host/strip.h"

namespace warpscope::cuda {

/// Of so many turns, those in which a value moves no further down or up than it has room for.
inline std::uint32_t turns_within(Word room_below, Word room_above, std::int64_t stride,
                                  std::uint32_t turns) {
    const Word room = stride < 0 ? room_below : room_above;
    const Word size = stride < 0 ? 0 - static_cast<Word>(stride) : static_cast<Word>(stride);
    if (size >> 32 == 0 && size * turns <= room) {
        return turns;
    }
    return static_cast<std::uint32_t>(std::min<Word>(room / size, turns - 1) + 1);
}

class StripAccesses {
public:
    StripAccesses(const HostMemory& memory, const Environment& environment)
        : memory_(memory), environment_(environment) {}

    void begin(std::uint32_t accesses, Word* words);
    /// Checks the addresses, and does a load. Returns the turns that may go ahead.
    std::uint32_t prepare(const Pass& pass, std::uint32_t turns);
    /// Those before the first whose order with an earlier one would matter.
    std::uint32_t independent_turns(std::uint32_t turns) const;
    void commit(std::uint32_t turns);

private:
    struct Access {
        const Pass* pass = nullptr;  ///< Null if no turn makes it.
        std::byte* place =
            nullptr;     ///< Of the first turn's. An uneven store's column has them all.
        Word first = 0;  ///< The first turn's address.
        std::int64_t stride = 0;
        std::uint32_t even_turns = 0;  ///< Those for which these two give its addresses.
        Word low = 0;
        Word end = 0;
        bool is_foreign = false;
    };

    std::uint32_t prepare_even(Access& access, std::uint32_t turns);
    std::uint32_t prepare_uneven(Access& access, std::uint32_t turns);
    std::uint32_t prepare_cell(Access& access, std::uint32_t turns);
    static std::uint32_t turns_before_overlap(const Access& store, const Access& other,
                                              std::uint32_t turns);
    void note_foreign(const Access& access, std::uint32_t turns) const;
    void store(const Access& access, std::uint32_t turns) const;
    void update(const Pass& pass, std::uint32_t turns) const;

    const HostMemory& memory_;
    const Environment& environment_;
    std::vector<Access> accesses_;  ///< In the program's order.
    Word* words_ = nullptr;
};

}  // namespace warpscope::cuda
