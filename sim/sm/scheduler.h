// What a warp scheduler sees, and how one is added: a file in schedulers/ that defines a copyable
// class with `pick`, and a static RegisterScheduler for it.
#pragma once

#include <array>
#include <concepts>
#include <memory>
#include <string_view>
#include <vector>

#include "base/bits.h"
#include "base/types.h"
#include "config/gpu_config.h"

namespace warpscope {

/// What hardware could know about a warp.
struct WarpStatus {
    Cycle ready_since = 0;  ///< When its next instruction cleared the scoreboard.
    std::uint64_t age = 0;  ///< Its place in the order of arrival on the SM: lower is older.
    LaneMask active = 0;    ///< The lanes of its next instruction.
    std::uint32_t pending_accesses = 0;  ///< Memory instructions in flight.
};

struct SchedulerView {
    const std::array<WarpStatus, kMaxWarpsPerSm>& warps;  ///< By slot.
    Cycle now;

    /// The warp of `mask` for which `key(status)` is least.
    template <class Key>
    unsigned least(WarpMask mask, Key key) const {
        unsigned best = lowest_bit(mask);
        for (const unsigned slot : SetBits(mask & (mask - 1))) {
            best = key(warps[slot]) < key(warps[best]) ? slot : best;
        }
        return best;
    }
};

/// A scheduler's constructor may take this. Each launch makes new schedulers.
struct SchedulerSetup {
    const GpuConfig& config;
    std::uint64_t seed;  ///< From --seed, and different for every scheduler on the chip.
};

class WarpScheduler {
public:
    virtual ~WarpScheduler() = default;

    /// One of `ready`, which is not empty. The warp picked issues in this cycle.
    virtual unsigned pick(WarpMask ready, const SchedulerView& view) = 0;
    virtual void on_warp_start(unsigned slot) = 0;
    virtual void on_warp_finish(unsigned slot) = 0;
    /// Why it made its last pick, to follow "because". Empty if it does not say.
    virtual std::string_view reason() const = 0;
    virtual std::unique_ptr<WarpScheduler> clone() const = 0;
};

/// Gives a plain class the interface above. All but `pick` is optional.
template <class Policy>
class SchedulerFor final : public WarpScheduler {
public:
    explicit SchedulerFor(const Policy& policy) : policy_(policy) {}

    static std::unique_ptr<WarpScheduler> make([[maybe_unused]] const SchedulerSetup& setup) {
        if constexpr (std::constructible_from<Policy, const SchedulerSetup&>) {
            return std::make_unique<SchedulerFor>(Policy(setup));
        } else {
            return std::make_unique<SchedulerFor>(Policy());
        }
    }

    unsigned pick(WarpMask ready, const SchedulerView& view) override {
        return policy_.pick(ready, view);
    }

    void on_warp_start([[maybe_unused]] unsigned slot) override {
        if constexpr (requires { policy_.on_warp_start(slot); }) {
            policy_.on_warp_start(slot);
        }
    }

    void on_warp_finish([[maybe_unused]] unsigned slot) override {
        if constexpr (requires { policy_.on_warp_finish(slot); }) {
            policy_.on_warp_finish(slot);
        }
    }

    std::string_view reason() const override {
        if constexpr (requires { policy_.reason(); }) {
            return policy_.reason();
        } else {
            return {};
        }
    }

    std::unique_ptr<WarpScheduler> clone() const override {
        return std::make_unique<SchedulerFor>(policy_);
    }

private:
    Policy policy_;
};

struct SchedulerInfo {
    std::string_view name;
    std::string_view summary;
    std::unique_ptr<WarpScheduler> (*make)(const SchedulerSetup&);
};

void register_scheduler(const SchedulerInfo& scheduler);

/// Sorted by name.
const std::vector<SchedulerInfo>& list_schedulers();

/// Throws InputError for an unknown name.
const SchedulerInfo& find_scheduler(std::string_view name);

template <class Policy>
struct RegisterScheduler {
    RegisterScheduler(std::string_view name, std::string_view summary) {
        register_scheduler({name, summary, SchedulerFor<Policy>::make});
    }
};

/// Owns a scheduler, and copies it when a snapshot is taken.
class SchedulerHandle {
public:
    explicit SchedulerHandle(std::unique_ptr<WarpScheduler> scheduler)
        : scheduler_(std::move(scheduler)) {}
    SchedulerHandle(const SchedulerHandle& other) : scheduler_(other.scheduler_->clone()) {}
    SchedulerHandle(SchedulerHandle&&) = default;
    ~SchedulerHandle() = default;

    SchedulerHandle& operator=(SchedulerHandle other) {
        scheduler_.swap(other.scheduler_);
        return *this;
    }

    WarpScheduler* operator->() const { return scheduler_.get(); }

private:
    std::unique_ptr<WarpScheduler> scheduler_;
};

}  // namespace warpscope
