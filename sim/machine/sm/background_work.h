// The work that Hopper's warps start and do not do themselves: bulk copies, wgmma products and
// signals between blocks. It wakes the warps that wait for those.
#pragma once

#include "sm/bulk_copy_unit.h"
#include "sm/copy_groups.h"
#include "sm/product_queue.h"
#include "sm/sm_context.h"

namespace warpscope {

struct Datapath;
class WakeUpLogic;

class BackgroundWork {
public:
    /// `config` must outlive this and its copies.
    explicit BackgroundWork(const GpuConfig& config) : config_(&config), bulk_(config) {}

    const BulkCopyUnit& bulk() const { return bulk_; }
    const ProductQueue& products() const { return products_; }

    /// The first cycle in which `tick` may have anything to do.
    Cycle next_event() const { return next_event_; }
    /// A core may have mail, or a sleep that has begun or ended.
    void look_at_mail(Cycle now) { next_event_ = std::min(next_event_, now); }
    void tick(Datapath& datapath, WakeUpLogic& wake_up, SmContext& context);

    /// For an instruction with the trait kBackground, which has just taken effect.
    void issue(unsigned slot, Pc pc, Datapath& datapath, WakeUpLogic& wake_up, SmContext& context);
    void receive(const Packet& reply, Datapath& datapath, WakeUpLogic& wake_up, Cycle now);

    Bytes footprint() const { return bulk_.footprint() + stores_.size() * sizeof stores_[0]; }
    void archive(auto& keep) { keep(next_event_, bulk_, products_, stores_, awaiting_stores_); }

private:
    /// A warp's copies to global memory: until they have been read, and until written.
    using StoreGroups = std::array<CopyGroups, 2>;

    void start_copies(unsigned slot, Pc pc, Datapath& datapath, SmContext& context);
    void start_product(Pc pc, const Instruction& instruction, Datapath& datapath,
                       WakeUpLogic& wake_up, SmContext& context);
    /// When the warp can go on from a commit or a wait; kNever if that is not known yet.
    Cycle use_groups(unsigned slot, const Instruction& instruction, Cycle now);
    void finish_store(const BulkCopyUnit::Copy& copy, bool is_written, const Datapath& datapath,
                      WakeUpLogic& wake_up, Cycle at);
    Cycle latency_of(const Packet& reply) const;
    Cycle copy_latency() const {
        return config_->l1.latency_cycles + config_->bulk_copy.latency_cycles;
    }

    const GpuConfig* config_;
    Cycle next_event_ = kNever;
    BulkCopyUnit bulk_;
    ProductQueue products_;
    std::vector<StoreGroups> stores_;  ///< By slot, once any is used.
    WarpMask awaiting_stores_ = 0;
};

}  // namespace warpscope
