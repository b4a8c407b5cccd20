#include "memory/cache_tags.h"

namespace warpscope {

[[gnu::noinline]] void CacheTags::tell_of_hit(const Way& way, const Packet& cause, unsigned sm) {
    policy_->on_hit(describe(way.line, cause, sm), way.place);
}

[[gnu::noinline]] bool CacheTags::policy_declines(Line line, const Packet& cause, unsigned sm) {
    return find(line) == nullptr && policy_->bypass(describe(line, cause, sm));
}

[[gnu::noinline]] TagArray::Way& CacheTags::allocate_by_policy(Line line, Way& evicted,
                                                               const Packet& cause, unsigned sm) {
    const CacheAccess access = describe(line, cause, sm);
    if (Way* const way = find(access.line)) {
        if (access.writes) {
            policy_->on_hit(access, way->place);
        }
        return touch(*way);
    }
    const auto by_use = places_by_use(access.line);
    unsigned place = by_use[ways() - 1];
    if (!way_at(access.line, place).is_vacant()) {
        place = policy_->victim(access, std::span(by_use).first(ways()));
    }
    if (place >= ways()) {
        policy_.refuse("chose a way that the set does not have");
    }
    evicted = way_at(access.line, place);
    policy_->on_fill(access, place);
    return replace(way_at(access.line, place), access.line);
}

}  // namespace warpscope
