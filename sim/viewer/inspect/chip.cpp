#include "viewer/inspect/chip.h"

#include "gpu/timed_machine.h"
#include "memory/clusters.h"
#include "memory/request_list.h"

namespace warpscope {
namespace {

constexpr std::size_t kMaxTravelling = 1500;

ChipReport::SmLoad load_of(const Gpu& gpu, unsigned index) {
    const Clusters clusters(gpu.config());
    ChipReport::SmLoad load = {.gpc = clusters.gpc_of(index), .tpc = clusters.tpc_of(index)};
    for (const WarpState state : gpu.last_states(index)) {
        load.warps.push_back(state.stall);
    }
    for (const WarpReport& warp : gpu.warps(index)) {
        const auto is_its = [&](const ChipReport::Block& block) {
            return block.id == warp.block && block.launch == warp.launch;
        };
        if (std::ranges::none_of(load.blocks, is_its)) {
            load.blocks.push_back({warp.block, warp.launch, gpu.now() - warp.arrived, warp.slot});
        }
    }
    return load;
}

ChipReport::ChannelLoad load_of(const ChannelReport& channel) {
    ChipReport::ChannelLoad load;
    for (unsigned index = 0; index < channel.banks.size(); ++index) {
        const BankReport& bank = channel.banks[index];
        load.queued += static_cast<unsigned>(bank.queue.size());
        load.open_banks |= bank.open_row != kClosedRow ? bit(index) : 0;
        load.wanted_banks |= bank.queue.empty() ? 0 : bit(index);
    }
    return load;
}

Progress progress_of_present_launches(const Gpu& gpu) {
    Progress progress;
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        if (!gpu.launch_as_begun(index).finished ||
            (index + 1 == gpu.launch_count() && progress.total_blocks == 0)) {
            const LaunchResult launch = gpu.launch(index);
            progress.finished_blocks += launch.counters.finished_blocks;
            progress.total_blocks += launch.grid.volume();
        }
    }
    return progress;
}

}  // namespace

ChipReport inspect_chip(const Gpu& gpu) {
    const TimedMachine* machine = gpu.machine();
    if (machine == nullptr) {
        return {};
    }
    const GpuConfig& config = gpu.config();
    ChipReport chip = {.slices = std::vector<unsigned>(AddressMap(config).slices()),
                       .progress = progress_of_present_launches(gpu)};
    for (unsigned sm = 0; sm < config.sm.count; ++sm) {
        chip.sms.push_back(load_of(gpu, sm));
    }
    for (unsigned channel = 0; channel < config.dram.channels; ++channel) {
        chip.channels.push_back(load_of(machine->partition(channel).report(gpu.now())));
    }
    RequestList list;
    machine->list_in_flight(list);
    std::vector<InFlightRequest> travelling;
    for (const InFlightRequest& request : list.requests) {
        if (request.hop == Hop::Crossbar || request.hop == Hop::CrossbarBack) {
            travelling.push_back(request);
        } else if (request.hop >= Hop::SliceQueue && request.hop <= Hop::L2) {
            ++chip.slices[request.slice];
        }
    }
    // Sampling by line keeps a request shown for the whole of its crossing.
    const std::size_t stride = std::bit_ceil(travelling.size() / kMaxTravelling + 1);
    std::ranges::copy_if(
        travelling, std::back_inserter(chip.travelling),
        [&](const InFlightRequest& seen) { return (seen.line * 0x9e3779b1U >> 16) % stride == 0; });
    chip.travelling_in_all = static_cast<unsigned>(travelling.size());
    return chip;
}

}  // namespace warpscope
