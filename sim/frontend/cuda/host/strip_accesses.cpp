#include "cuda/host/strip_accesses.h"

#include "cuda/host/evaluate.h"
#include "support/host_vectors.h"

namespace warpscope::cuda {
namespace {

/// Calls `use` with the `Stored` of this access.
template <bool kMayExtend, class Use>
void with_stored(Form form, Use use) {
    if constexpr (kMayExtend) {
        if (form.is_signed) {
            return form.bytes == 1 ? use(Stored<1, true>()) : use(Stored<2, true>());
        }
    }
    switch (form.bytes) {
        case 1: return use(Stored<1>());
        case 2: return use(Stored<2>());
        case 4: return use(Stored<4>());
        default: return use(Stored<8>());
    }
}

template <class Item>
void load_evenly(Word* __restrict out, const std::byte* first, std::ptrdiff_t stride,
                 std::ptrdiff_t turns) {
    if (stride == Item::kSize) {
        return on_best_instructions([=] {
            for (std::ptrdiff_t t = 0; t < turns; ++t) {
                out[t] = Item::read(first + t * Item::kSize);
            }
        });
    }
    for (std::ptrdiff_t t = 0; t < turns; ++t) {
        out[t] = Item::read(first + t * stride);
    }
}

template <class Item>
void store_evenly(const Word* values, const Word* mask, std::byte* first, std::ptrdiff_t stride,
                  std::ptrdiff_t turns) {
    if (stride == Item::kSize && mask == nullptr) {
        return on_best_instructions([&] {
            std::byte* const places = first;
            const Word* const from = values;
            for (std::ptrdiff_t t = 0, count = turns; t < count; ++t) {
                Item::write(places + t * Item::kSize, from[t]);
            }
        });
    }
    for (std::ptrdiff_t t = 0; t < turns; ++t) {
        if (mask == nullptr || mask[t] != 0) {
            Item::write(first + t * stride, values[t]);
        }
    }
}

std::byte* place_in(Word word) {
    return std::bit_cast<std::byte*>(static_cast<std::uintptr_t>(word));
}

template <ir::Kind kKind>
void add_at(const Word* places, const Word* terms, bool is_reversed, std::uint32_t turns) {
    using Item = Stored<ir::bits_in(kKind) / 8>;
    for (std::uint32_t t = 0; t < turns; ++t) {
        if (std::byte* const place = place_in(places[t])) {
            const Word old = Item::read(place);
            Item::write(place, is_reversed ? apply_op<ir::Op::Add, kKind>(terms[t], old)
                                           : apply_op<ir::Op::Add, kKind>(old, terms[t]));
        }
    }
}

}  // namespace

void StripAccesses::begin(std::uint32_t accesses, Word* words) {
    accesses_.assign(accesses, {});
    words_ = words;
}

std::uint32_t StripAccesses::prepare(const Pass& pass, std::uint32_t turns) {
    Access& access = accesses_[pass.access];
    access.pass = &pass;
    access.first = words_[pass.step.a] + static_cast<Word>(pass.step.number);
    if (pass.role == Pass::Role::Cell) {
        return prepare_cell(access, turns);
    }
    return pass.is_even ? prepare_even(access, turns) : prepare_uneven(access, turns);
}

std::uint32_t StripAccesses::prepare_cell(Access& access, std::uint32_t turns) {
    const Pass& pass = *access.pass;
    access.place = memory_.find<true>(access.first, pass.form.bytes);
    if (access.place == nullptr) {
        return 0;
    }
    access.low = access.first;
    access.end = access.first + pass.form.bytes;
    words_[pass.step.result] =
        pass.form.bytes == 4 ? Stored<4>::read(access.place) : Stored<8>::read(access.place);
    return turns;
}

/// The turns that do not reach it must have good addresses too.
std::uint32_t StripAccesses::prepare_even(Access& access, std::uint32_t turns) {
    const Pass& pass = *access.pass;
    const bool writes = pass.role != Pass::Role::Load;
    MemoryWindow window = memory_.window_at(access.first, writes);
    access.is_foreign = window.data == nullptr;
    window = access.is_foreign ? environment_.lend(access.first, writes) : window;
    access.place = window.find(access.first, pass.form.bytes);
    if (access.place == nullptr) {
        return 0;
    }
    const Word offset = access.first - window.address;
    access.stride = static_cast<std::int64_t>(words_[pass.step.a + 1] - words_[pass.step.a]);
    turns = turns_within(offset, window.bytes - pass.form.bytes - offset, access.stride, turns);
    if (turns < kFewestStripTurns) {
        return 0;
    }
    access.even_turns = turns;
    const Word last = access.first + static_cast<Word>(access.stride) * (turns - 1);
    access.low = std::min(access.first, last);
    access.end = std::max(access.first, last) + pass.form.bytes;
    if (!writes) {
        with_stored<true>(pass.form, [&]<class Item>(Item) {
            load_evenly<Item>(words_ + pass.step.result, access.place,
                              static_cast<std::ptrdiff_t>(access.stride),
                              pass.words != 0 ? pass.words : turns);
        });
    }
    return turns;
}

std::uint32_t StripAccesses::prepare_uneven(Access& access, std::uint32_t turns) {
    const Pass pass = *access.pass;
    const bool writes = pass.role != Pass::Role::Load;
    Word* const places = words_ + pass.step.result;
    const Word* const bases = words_ + pass.step.a;
    const Word* const mask = pass.mask == ir::kNone ? nullptr : words_ + pass.mask;
    MemoryWindow window;
    Word low = ~Word{0};
    Word high = 0;
    for (std::uint32_t t = 0; t < turns; ++t) {
        places[t] = 0;
        if (mask != nullptr && mask[t] == 0) {
            continue;
        }
        const Word address = bases[t] + static_cast<Word>(pass.step.number);
        std::byte* place = window.find(address, pass.form.bytes);
        if (place == nullptr) {
            window = memory_.window_at(address, writes);
            place = window.find(address, pass.form.bytes);
            if (place == nullptr) {
                turns = t;
                break;
            }
        }
        places[t] = std::bit_cast<std::uintptr_t>(place);
        low = std::min(low, address);
        high = std::max(high, address);
    }
    access.low = low;
    access.end = high + pass.form.bytes;
    // An index that wraps round a ring goes evenly most of the way.
    if (mask == nullptr && turns >= kFewestStripTurns && pass.role != Pass::Role::Update) {
        const Word stride = bases[1] - bases[0];
        std::uint32_t even = 2;
        while (even < turns && bases[even] - bases[even - 1] == stride) {
            ++even;
        }
        access.stride = static_cast<std::int64_t>(stride);
        access.even_turns = even;
    }
    if (!writes) {
        with_stored<true>(pass.form, [=]<class Item>(Item) {
            for (std::uint32_t t = 0; t < turns; ++t) {
                places[t] = places[t] == 0 ? 0 : Item::read(place_in(places[t]));
            }
        });
    }
    return turns;
}

/// The turns before the first in which `other` touches what the store wrote in the strip's first.
std::uint32_t StripAccesses::turns_before_overlap(const Access& store, const Access& other,
                                                  std::uint32_t turns) {
    turns = std::min({turns, store.even_turns, other.even_turns});
    if (turns == 0 || store.stride != other.stride || store.stride == 0) {
        return 0;
    }
    const std::int64_t size = store.pass->form.bytes;
    const std::int64_t other_size = other.pass->form.bytes;
    const std::int64_t stride = std::abs(store.stride);
    // How far the other is ahead. Going down is the mirror image of going up.
    const auto distance = static_cast<std::int64_t>(other.first - store.first);
    const std::int64_t lead = store.stride > 0 ? distance : size - other_size - distance;
    // Within one turn, a strip keeps the program's order unless a load follows a store.
    std::int64_t turn = other.pass->role == Pass::Role::Load && &other > &store ? 0 : 1;
    if (lead + turn * stride <= -other_size) {
        turn = (-other_size - lead) / stride + 1;
    }
    return lead + turn * stride < size && turn < turns ? static_cast<std::uint32_t>(turn) : turns;
}

std::uint32_t StripAccesses::independent_turns(std::uint32_t turns) const {
    for (const Access& store : accesses_) {
        if (store.pass == nullptr || store.pass->role == Pass::Role::Load) {
            continue;
        }
        for (const Access& other : accesses_) {
            // A later store comes after this one in any case.
            if (other.low < store.end && store.low < other.end &&
                (&other < &store || other.pass->role == Pass::Role::Load)) {
                turns = turns_before_overlap(store, other, turns);
            }
        }
    }
    return turns;
}

void StripAccesses::note_foreign(const Access& access, std::uint32_t turns) const {
    const Pass& pass = *access.pass;
    const bool writes = pass.role != Pass::Role::Load;
    const Word first = access.first;
    const auto stride = static_cast<Word>(access.stride);
    if (const auto size = static_cast<Word>(std::abs(access.stride));
        pass.mask == ir::kNone && size <= Environment::kGrainBytes) {
        environment_.foreign(std::min(first, first + stride * (turns - 1)),
                             size * (turns - 1) + pass.form.bytes, writes);
        return;
    }
    for (std::uint32_t t = 0; t < turns; ++t) {
        if (pass.mask == ir::kNone || words_[pass.mask + t] != 0) {
            environment_.foreign(first + stride * t, pass.form.bytes, writes);
        }
    }
}

void StripAccesses::store(const Access& access, std::uint32_t turns) const {
    const Pass& pass = *access.pass;
    const Word* const values = words_ + pass.step.b;
    const Word* const places = words_ + pass.step.result;
    with_stored<false>(pass.form, [&]<class Item>(Item) {
        if (pass.is_even) {
            return store_evenly<Item>(values, pass.mask == ir::kNone ? nullptr : words_ + pass.mask,
                                      access.place, static_cast<std::ptrdiff_t>(access.stride),
                                      turns);
        }
        for (std::uint32_t t = 0, count = turns; t < count; ++t) {
            if (places[t] != 0) {
                Item::write(place_in(places[t]), values[t]);
            }
        }
    });
}

void StripAccesses::update(const Pass& pass, std::uint32_t turns) const {
    using ir::Kind;
    const Kind kind = pass.form.kind;
    const auto add = ir::is_real(kind)
                         ? (kind == Kind::F32 ? add_at<Kind::F32> : add_at<Kind::F64>)
                         : (kind == Kind::I32 ? add_at<Kind::I32> : add_at<Kind::I64>);
    add(words_ + pass.step.result, words_ + pass.step.b, pass.form.is_reversed, turns);
}

void StripAccesses::commit(std::uint32_t turns) {
    for (const Access& access : accesses_) {
        if (access.pass == nullptr) {
            continue;
        }
        if (access.is_foreign) {
            note_foreign(access, turns);
        }
        if (access.pass->role == Pass::Role::Store) {
            store(access, turns);
        } else if (access.pass->role == Pass::Role::Update) {
            update(*access.pass, turns);
        } else if (access.pass->role == Pass::Role::Cell) {
            const Word last = words_[access.pass->step.result + turns];
            with_stored<false>(access.pass->form,
                               [&]<class Item>(Item) { Item::write(access.place, last); });
        }
    }
}

}  // namespace warpscope::cuda
