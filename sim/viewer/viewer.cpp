#include "viewer/viewer.h"

#include "analysis/findings.h"
#include "analysis/summary.h"
#include "gpu/timed_machine.h"
#include "viewer/inspect/access.h"
#include "viewer/inspect/analysis.h"
#include "viewer/inspect/chip.h"
#include "viewer/inspect/fragments.h"
#include "viewer/inspect/listing.h"
#include "viewer/inspect/liveliness.h"
#include "viewer/inspect/places.h"
#include "viewer/inspect/values.h"

namespace warpscope {

using namespace protocol;

namespace {

const WarpReport* selected_warp(const View& view) {
    const auto warp = std::ranges::find(view.warps, view.look.slot, &WarpReport::slot);
    return warp == view.warps.end() ? nullptr : &*warp;
}

AccessName access_at(const View& view) {
    const WarpReport* warp = selected_warp(view);
    return view.look.followed.issued != kNever || warp == nullptr
               ? view.look.followed
               : AccessName{warp->slot, warp->last_access.pc, warp->last_access.cycle};
}

/// Before the first launch, that is the one to show.
std::uint32_t launch_at(const View& view, const Gpu& cursor, const Gpu& frontier) {
    if (const std::uint32_t chosen = view.look.launch; chosen < frontier.launch_count()) {
        const LaunchOutline launch = frontier.launch_as_begun(chosen);
        if (frontier.machine() == nullptr ||
            (view.cycle >= launch.start_cycle &&
             (!launch.finished || view.cycle <= launch.start_cycle + launch.cycles))) {
            return chosen;
        }
    }
    const WarpReport* warp = selected_warp(view);
    return warp != nullptr
               ? warp->launch
               : static_cast<std::uint32_t>(std::max<std::size_t>(cursor.launch_count(), 1) - 1);
}

View::Sample sample_at(const Gpu& cursor, std::uint32_t index, const Playback& playback) {
    if (!cursor.options().sample || cursor.launch_as_begun(index).finished) {
        return View::Sample::None;
    }
    if (is_in_untimed_span(cursor)) {
        return View::Sample::Untimed;
    }
    const LaunchOutline whole = playback.frontier().launch_as_begun(index);
    if (playback.overview().totals().may_be_past_break(whole, cursor.now())) {
        return View::Sample::Uncounted;
    }
    return whole.is_estimate() ? View::Sample::Counted : View::Sample::None;
}

void keep_only_time(Summary& summary) {
    std::erase_if(summary.rows, [](const SummaryRow& row) {
        return row.label != "Cycles" && row.label != "Microseconds";
    });
    summary.stall_shares = {};
}

}  // namespace

void Viewer::add_product(View& view, const WarpReport& warp, const Playback& playback) {
    const auto replay = [&](Replayed& kept, LastAccess last) -> const ProductReport& {
        const AccessName name = {warp.slot, last.pc, last.cycle};
        if (kept.sm != view.look.sm || kept.name != name) {
            kept = {view.look.sm, name,
                    last.cycle == kNever ? ProductReport()
                                         : inspect_matrices(playback.at(last.cycle), view.look.sm,
                                                            warp.slot, last.pc)};
        }
        return kept.report;
    };
    view.product = replay(product_, warp.last_product);
    for (const TileReport& tile : replay(tile_, warp.last_tile).tiles) {
        view.product.tiles.push_back(tile);
    }
}

void Viewer::add_details(View& view, const Gpu& gpu, const Playback& playback) {
    const Look& look = view.look;
    const auto wants = [&](unsigned details) { return (look.details & details) != 0; };
    const TimedMachine* machine = gpu.machine();
    if (machine == nullptr) {
        return;
    }
    const unsigned channels = gpu.config().dram.channels;
    const Partition& partition = machine->partition(look.slice % channels);
    const Sm* sm = machine->sm(look.sm);
    view.in_flight = sm == nullptr ? InFlight() : sm->inspect().in_flight(gpu.now());
    view.extents = wants(kCaches | kPipeline) ? extents_of(gpu.memory()) : view.extents;
    view.chip = wants(kChip) ? inspect_chip(gpu) : view.chip;
    view.dram = wants(kDram) ? partition.report(gpu.now()) : view.dram;
    view.registers =
        wants(kRegisters) ? inspect_registers(gpu, look.sm, look.slot) : view.registers;
    if (wants(kCaches)) {
        view.caches = {
            sm == nullptr ? CacheReport() : sm->load_store().l1().report(),
            partition.slice(look.slice / channels % gpu.config().l2.slices_per_channel).report()};
    }
    if (wants(kPipeline) && sm != nullptr) {
        view.pipeline = sm->inspect().pipeline(gpu.now());
    }
    if (const AccessName name = access_at(view); wants(kAccess) && name.issued != kNever) {
        if (access_.kind == AccessReport::Kind::None || access_sm_ != look.sm ||
            AccessName{access_.slot, access_.pc, access_.issued} != name) {
            access_ = follow_access(playback.at(name.issued), look.sm, name.slot, name.pc);
            access_sm_ = look.sm;
        }
        view.access = access_;
    }
    if (const WarpReport* warp = selected_warp(view); wants(kFragments) && warp != nullptr) {
        add_product(view, *warp, playback);
    }
}

void Viewer::look(const Look& look, Playback& playback, const Experiment& experiment,
                  const std::function<void(Reply)>& reply) {
    playback.seek(look.cycle);
    const bool functional = experiment.options.functional;
    const Gpu& frontier = playback.frontier();
    const Gpu& cursor = functional ? frontier : playback.cursor();
    View view = {.look = look,
                 .cycle = cursor.now(),
                 .is_lively = is_lively(cursor, look.subject, look.sm, bit(look.slot), look.slice),
                 .warps = cursor.warps(look.sm)};
    add_details(view, cursor, playback);
    if ((look.details & kMemory) != 0) {
        view.memory = inspect_memory(cursor, look, experiment);
    }
    if (frontier.launch_count() == 0) {
        view.so_far.title = "No launch has begun";
        return reply(std::move(view));
    }
    view.launch = launch_at(view, cursor, frontier);
    const LaunchResult whole = frontier.launch(view.launch);
    if (std::exchange(listed_, &whole.kernel()) != &whole.kernel()) {
        reply(listing_of(whole, experiment));
    }
    // A launch that is still being simulated is analysed again each time that it has doubled.
    const auto state = std::tuple(std::size_t{view.launch}, whole.finished,
                                  static_cast<int>(std::bit_width(whole.cycles)));
    if (std::exchange(analysed_, state) != state) {
        reply(analyse(whole, cursor.config()));
    }
    view.launch_start = whole.start_cycle;
    view.launch_latency = whole.latency;
    view.launch_end = whole.start_cycle + whole.cycles;
    view.whole = whole.finished ? summarise(whole, cursor.config(), functional) : Summary();
    if (whole.finished) {
        view.whole.findings = find_findings(whole, frontier, &experiment);
    }
    if (view.launch < cursor.launch_count()) {
        view.so_far = summarise(cursor.launch(view.launch), cursor.config(), functional);
        view.sample = sample_at(cursor, view.launch, playback);
        if (view.sample >= View::Sample::Uncounted) {
            keep_only_time(view.so_far);
        }
    }
    reply(std::move(view));
}

}  // namespace warpscope
