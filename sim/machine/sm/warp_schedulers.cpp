#include "sm/warp_schedulers.h"

#include <stdexcept>

#include "support/random.h"

namespace warpscope {

void WarpSchedulers::restart(LoadStoreUnit& load_store) {
    objects_.clear();
    Random seeds(seed_);
    do {
        objects_.emplace_back(
            *policy_, SchedulerSetup{*config_, seeds.next(), load_store.l1().lines(), argument_});
        whole_sm_ = objects_[0]->serves_whole_sm() && config_->sm.reorder_entries == 0;
    } while (!whole_sm_ && objects_.size() < config_->sm.schedulers);
    is_default_ =
        dynamic_cast<const SchedulerFor<GreedyThenOldest>*>(objects_[0].operator->()) != nullptr;
    defaults_ = {};
    load_store.serve_scheduler(whole_sm_, whole_sm_ ? objects_[0]->replay_capacity() : 0);
    holds_ = {};
}

void WarpSchedulers::start_warp(unsigned slot, unsigned scheduler) {
    object_for(scheduler)->on_warp_start(slot);
    if (whole_sm_) {
        status_.by_age.push_back(slot);
    }
}

void WarpSchedulers::finish_warp(unsigned slot, unsigned scheduler) {
    std::erase(status_.by_age, slot);
    is_default_ ? defaults_[scheduler].on_warp_finish(slot)
                : object_for(scheduler)->on_warp_finish(slot);
}

void WarpSchedulers::refuse_pick() {
    throw std::logic_error("the scheduler picked a warp that is not ready");
}

SchedulerView WarpSchedulers::view(unsigned scheduler, const Datapath& datapath,
                                   WarpMask awaiting_memory, Cycle now) {
    status_.running = datapath.warps.running();
    status_.awaiting_memory = awaiting_memory;
    status_.at_memory =
        datapath.ready.wanting(datapath.execute.units().number_of(0, Unit::LoadStore));
    status_.at_load &= status_.at_memory;
    datapath.execute.load_store().describe(status_);
    return {datapath.warps.statuses(), now, scheduler, status_, &datapath.warps.ages()};
}

WarpMask WarpSchedulers::hold(const SchedulerView& view) {
    holds_ = objects_[0]->hold(view);
    return holds_.all | (holds_.loads & status_.at_load);
}

void WarpSchedulers::note_issue(unsigned slot, Pc pc, const WarpSlots& warps,
                                const Traffic& traffic) {
    const bool accesses = warps.decoded(slot, pc).unit == Unit::LoadStore;
    objects_[0]->on_issue({slot, warps[slot].marks(pc), count_bits(warps.statuses()[slot].active),
                           accesses ? unsigned{traffic.line_count} : 0});
}

void WarpSchedulers::take_cache_events(Datapath& datapath) {
    auto& events = datapath.execute.load_store().events();
    for (auto& [event, pc] : events) {
        if (event.kind != CacheEvent::Kind::Eviction) {
            event.code = datapath.warps[event.slot].marks(pc);
        }
        objects_[0]->on_cache(event);
    }
    events.clear();
}

void WarpSchedulers::archive(Archive& keep, LoadStoreUnit& load_store) {
    bool has_started = !objects_.empty();  // An SM may wait for its first block.
    keep(has_started);
    if (keep.is_reading() && has_started) {
        restart(load_store);
    }
    for (const SchedulerHandle& object : objects_) {
        object->archive(keep);
    }
    // The rest of the status is filled in for each view.
    keep(defaults_, holds_, status_.by_age, status_.at_load);
}

}  // namespace warpscope
