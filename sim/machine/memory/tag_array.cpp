#include "memory/tag_array.h"

namespace warpscope {

void TagArray::reset(std::uint32_t sets, std::uint32_t ways) {
    constexpr ByteVector kFirstAges = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    sets_ = Divisor(std::max(sets, 1U));
    set_mask_ = std::has_single_bit(sets) ? sets - 1 : 0;
    ways_ = ways;
    groups_per_set_ = divide_up(ways, kVectorBytes);
    fold_ = 32U - static_cast<unsigned>(std::countl_zero(std::max(sets - 1, 1U)));
    groups_.resize(std::size_t{sets} * groups_per_set_);
    entries_.resize(std::size_t{sets} * ways);
    for (std::size_t set = 0; set < sets; ++set) {
        for (unsigned group = 0; group < groups_per_set_; ++group) {
            groups_[set * groups_per_set_ + group] = {
                .ages = kFirstAges + static_cast<std::int8_t>(group * kVectorBytes)};
        }
        for (unsigned place = 0; place < ways; ++place) {
            entries_[set * ways + place] = {.place = static_cast<std::uint8_t>(place)};
        }
    }
}

void TagArray::invalidate(Way& way) {
    const Set set = set_of(way.line);
    const std::int8_t age = age_of(set.groups, way.place);
    const auto oldest = static_cast<std::int8_t>(ways_ - 1);
    for_each_group([&](unsigned group) {
        ByteVector& ages = set.groups[group].ages;
        ages += (ages > age) & (ages <= oldest);
    });
    Group& own = set.groups[way.place / kVectorBytes];
    own.ages[way.place % kVectorBytes] = oldest;
    own.hints[way.place % kVectorBytes] = 0;
    way = {.place = way.place};
}

std::array<std::uint8_t, 64> TagArray::places_by_use(Line line) {
    const Set set = set_of(line);
    std::array<std::uint8_t, 64> places = {};
    for (unsigned place = 0; place < ways_; ++place) {
        places[static_cast<std::uint8_t>(age_of(set.groups, place))] =
            static_cast<std::uint8_t>(place);
    }
    return places;
}

std::vector<TagArray::Way> TagArray::lines() const {
    std::vector<Way> ordered(capacity());
    for (std::size_t set = 0; set * ways_ < ordered.size(); ++set) {
        const Group* const groups = &groups_[set * groups_per_set_];
        for (unsigned place = 0; place < ways_; ++place) {
            const auto age = static_cast<std::uint8_t>(age_of(groups, place));
            ordered[set * ways_ + age] = entries_[set * ways_ + place];
        }
    }
    return ordered;
}

}  // namespace warpscope
