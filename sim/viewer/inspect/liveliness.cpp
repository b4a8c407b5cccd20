#include "viewer/inspect/liveliness.h"

#include "gpu/timed_machine.h"

namespace warpscope {
namespace {

bool has_event(const Sm& sm, Cycle now, WarpMask slots, unsigned flag) {
    return std::ranges::any_of(sm.inspect().last_events(now), [&](const WarpEvent& event) {
        return (slots & bit(event.slot)) != 0 && (event.flags & flag) != 0;
    });
}

bool moves_in_pipeline(WarpState state) {
    return state.stall == Stall::Issued || state.stall == Stall::Dependency ||
           state.stall == Stall::UnitBusy || state.stall == Stall::Branch;
}

bool is_working(const ChannelReport& channel, const DramTiming& timing) {
    return std::ranges::any_of(channel.banks, [&](const BankReport& bank) {
        const auto is_recent = [&](DramCommand command) {
            const DramClock at = bank.last[static_cast<std::size_t>(command)];
            return at != kNever && channel.now < at + timing.ras;
        };
        return !bank.queue.empty() || is_recent(DramCommand::Read) || is_recent(DramCommand::Write);
    });
}

}  // namespace

bool is_lively(const Gpu& gpu, Subject subject, unsigned sm, WarpMask slots, unsigned slice) {
    const TimedMachine* machine = gpu.machine();
    if (machine == nullptr || subject == Subject::None) {
        return false;
    }
    const GpuConfig& config = gpu.config();
    const auto has_warps = [&](unsigned index) {
        return machine->sm(index) != nullptr && machine->sm(index)->resident() != 0;
    };
    if (subject == Subject::Chip) {
        for (unsigned index = 0; index < config.sm.count; ++index) {
            if (has_warps(index)) {
                return true;
            }
        }
        return false;
    }
    if (subject == Subject::Dram) {
        return is_working(machine->partition(slice % config.dram.channels).report(gpu.now()),
                          config.dram.timing);
    }
    if (!has_warps(sm)) {
        return false;
    }
    switch (subject) {
        case Subject::Pipeline: return std::ranges::any_of(gpu.last_states(sm), moves_in_pipeline);
        case Subject::Warp:
        case Subject::Branches:
            return has_event(*machine->sm(sm), gpu.now(), slots, WarpEvent::kIssued);
        case Subject::Access:
            return has_event(*machine->sm(sm), gpu.now(), slots, WarpEvent::kAccess);
        case Subject::Matrices:
            return has_event(*machine->sm(sm), gpu.now(), slots,
                             WarpEvent::kProduct | WarpEvent::kTile);
        default: return true;
    }
}

}  // namespace warpscope
