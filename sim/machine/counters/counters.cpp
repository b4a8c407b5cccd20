#include "counters/counters.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <type_traits>

namespace warpscope {
namespace {

/// Sets each count of a group to `combine(count, other)`. A group holds nothing but Counts, so it
/// is walked as an array of them, and no list of its members can fall out of date.
template <class Group, class Combine>
void combine_counts(Group& group, const Group& others, Combine combine) {
    static_assert(
        std::has_unique_object_representations_v<Group> && sizeof(Group) % sizeof(Count) == 0,
        "a group of counters holds only Counts");
    auto* const own = reinterpret_cast<std::byte*>(&group);
    const auto* const theirs = reinterpret_cast<const std::byte*>(&others);
    for (std::size_t at = 0; at < sizeof(Group); at += sizeof(Count)) {
        Count count = 0;
        Count other = 0;
        std::memcpy(&count, own + at, sizeof count);
        std::memcpy(&other, theirs + at, sizeof other);
        count = combine(count, other);
        std::memcpy(own + at, &count, sizeof count);
    }
}

void make_room(Counters& counters, const Counters& others) {
    counters.instructions.resize(
        std::max(counters.instructions.size(), others.instructions.size()));
}

/// All but the longest wait and the samples, which do not add.
template <class Combine>
void combine_all(Counters& counters, const Counters& others, Combine combine) {
    combine_counts<WorkCounters>(counters, others, combine);
    combine_counts<TimingCounters>(counters, others, combine);
    make_room(counters, others);
    for (std::size_t pc = 0; pc < others.instructions.size(); ++pc) {
        combine_counts(counters.instructions[pc], others.instructions[pc], combine);
    }
}

}  // namespace

void InstructionCounters::operator+=(const InstructionCounters& other) {
    combine_counts(*this, other, std::plus());
}

Count InstructionCounters::resident_cycles() const {
    return std::accumulate(stalls.begin(), stalls.end(), Count{0});
}

InstructionCounters Counters::total() const {
    InstructionCounters sum;
    for (const InstructionCounters& instruction : instructions) {
        sum += instruction;
    }
    return sum;
}

void Counters::operator+=(const Counters& other) {
    combine_all(*this, other, std::plus());
    for (const auto& [pc, sample] : other.samples) {
        samples[pc] += sample;
    }
    longest_wait = std::max(longest_wait, other.longest_wait);
}

Counters Counters::since(const Counters& earlier) const {
    Counters rest = *this;
    combine_all(rest, earlier,
                [](Count count, Count less) { return count - std::min(count, less); });
    return rest;
}

void Counters::add_timing(const Counters& other, double scale) {
    const auto add_scaled = [scale](Count sum, Count more) {
        return sum + static_cast<Count>(std::round(static_cast<double>(more) * scale));
    };
    combine_counts<TimingCounters>(*this, other, add_scaled);
    make_room(*this, other);
    for (std::size_t pc = 0; pc < other.instructions.size(); ++pc) {
        combine_counts(instructions[pc].stalls, other.instructions[pc].stalls, add_scaled);
    }
    longest_wait = std::max(longest_wait, other.longest_wait);
}

}  // namespace warpscope
