// A streaming multiprocessor: it holds the pipeline's stages, and ticks them in order.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "sm/datapath.h"
#include "sm/inspection.h"
#include "sm/issue_stage.h"
#include "sm/out_of_order_core.h"

namespace warpscope {

class alignas(64) Sm {
public:
    /// `config` must outlive the SM and its copies.
    Sm(const GpuConfig& config, unsigned index, const PolicyInfo& scheduler, std::uint64_t seed,
       bool check = false, std::string_view scheduler_argument = {});

    ResidentBlocks& blocks() { return datapath_.warps.blocks(); }
    const ResidentBlocks& blocks() const { return datapath_.warps.blocks(); }
    /// Returns the slots of its warps.
    WarpMask start_block(const SmLaunch& launch, std::uint64_t index, Cycle now,
                         Counters& counters);

    WarpSchedulers& schedulers() { return issue_.schedulers(); }
    void warm(const DecodedKernel& kernel) { datapath_.fetch.warm(kernel); }

    /// Simulates the cycles from `from` up to `end`, or up to a fault.
    void advance(Cycle from, Cycle end, Port& port, SmContext& context, bool tick_everything);

    WarpMask resident() const { return datapath_.warps.resident(); }
    const std::array<WarpStatus, kMaxWarpsPerSm>& warps() const {
        return datapath_.warps.statuses();
    }
    /// Whether it has a warp, or awaits a reply.
    bool is_busy() const {
        return resident() != 0 || load_store().requests().has_background() ||
               !datapath_.background.bulk().copies().empty();
    }
    /// Another SM's blocks have sent something to its own.
    void note_mail() { has_mail_ = true; }
    const std::optional<Fault>& fault() const { return fault_; }

    SmInspector inspect() const {
        return {*config_, datapath_, issue_, out_of_order_.reorder_buffer()};
    }
    const Core& core(unsigned slot) const { return datapath_.warps.core(slot); }
    const LoadStoreUnit& load_store() const { return datapath_.execute.load_store(); }
    void watch(const AccessName& access) { datapath_.execute.load_store().watch(access); }

    Bytes footprint() const { return sizeof *this + datapath_.footprint(); }
    /// `running` has the GPU's launches, by tag.
    void archive(Archive& keep, std::span<const SmLaunch> running);

private:
    void prefetch_turn(Cycle end, const Port& port, SmContext& context) const;
    Cycle next_event(Cycle from, Cycle end, Port& port, SmContext& context);
    void tick(Cycle now, Port& port, SmContext& context, bool tick_everything);
    void receive(Port& port, SmContext& context);
    void execute(Port& port, SmContext& context);
    void fetch(Cycle now, SmContext& context);
    void advance_out_of_order(Cycle from, Cycle end, Port& port, SmContext& context);

    const GpuConfig* config_;
    Datapath datapath_;
    IssueStage issue_;
    OutOfOrderCore out_of_order_;
    bool has_mail_ = false;
    std::optional<Fault> fault_;
};

}  // namespace warpscope
