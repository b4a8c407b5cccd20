// The tags of a data cache, under its replacement policy.
#pragma once

#include "memory/packet.h"
#include "memory/replacement_policy.h"
#include "memory/tag_array.h"

namespace warpscope {

/// `cause` is the request or reply that brings the access about, and `sm` is its SM.
class CacheTags : public TagArray {
public:
    /// Empties the cache, and gives it the setup's shape and a new policy.
    void reset(const PolicyInfo& policy, const ReplacementSetup& setup) {
        TagArray::reset(setup.sets, setup.ways);
        policy_ = setup.sets == 0 ? Handle() : Handle(policy, setup);
    }

    /// For a cache that has a policy, before the way is touched.
    void tell_of_hit(const Way& way, const Packet& cause, unsigned sm);

    bool has_policy() const { return static_cast<bool>(policy_); }
    /// Whether data that has come for a read is to go past the cache.
    bool declines(Line line, const Packet& cause, unsigned sm) {
        return policy_ && policy_declines(line, cause, sm);
    }

    /// Finds or makes the line's way and touches it. `evicted` gets the way that made room.
    Way& allocate(Line line, Way& evicted, const Packet& cause, unsigned sm) {
        if (policy_) [[unlikely]] {
            return allocate_by_policy(line, evicted, cause, sm);
        }
        return TagArray::allocate(line, evicted);
    }

    /// A policy is taken to keep a word for each line.
    std::size_t footprint() const { return TagArray::footprint() + (policy_ ? 4 * capacity() : 0); }

    /// When reading, it must have been reset to the shape that it had.
    void archive(Archive& keep) {
        TagArray::archive(keep);
        keep(policy_);
    }

private:
    using Handle = PolicyHandle<ReplacementPolicy>;

    CacheAccess describe(Line line, const Packet& cause, unsigned sm) const {
        return {line, set_number(line), cause.requester(sm),
                cause.writes() || cause.kind == Packet::Kind::Atomic, cause.is_prefetch()};
    }
    bool policy_declines(Line line, const Packet& cause, unsigned sm);
    Way& allocate_by_policy(Line line, Way& evicted, const Packet& cause, unsigned sm);

    Handle policy_;
};

}  // namespace warpscope
