#include "viewer/inspect/search.h"

#include "gpu/timed_machine.h"
#include "support/text.h"
#include "viewer/inspect/liveliness.h"

namespace warpscope {
namespace {

constexpr Cycle kLongestStride = 4096;

/// The first cycle from this one on at which a launch is under way, as far as the run has got.
Cycle next_launch_cycle(const Gpu& frontier, Cycle cycle) {
    for (std::size_t index = 0; index < frontier.launch_count(); ++index) {
        const LaunchOutline launch = frontier.launch_as_begun(index);
        if (!launch.finished || launch.start_cycle + launch.cycles > cycle) {
            return std::max(launch.start_cycle, cycle);
        }
    }
    return std::max(frontier.now(), cycle);
}

}  // namespace

/// A line is reached at the first of a run of its instructions.
std::uint32_t Search::line_reached(const WarpEvent& event) const {
    if (request_.lines.empty() || (event.flags & WarpEvent::kIssued) == 0) {
        return 0;
    }
    const LaunchOutline launch = gpu_.value().launch_as_begun(event.launch);
    const std::vector<InstructionSource>& sources = launch.kernel().sources;
    for (Pc pc = event.first; pc <= event.last; ++pc) {
        const auto is_here = [&](const Breakpoint& wanted) {
            return wanted.line == sources[pc].line &&
                   wanted.file ==
                       file_name(
                           gpu_.value().launch(event.launch).program->files[sources[pc].file]);
        };
        if ((pc == 0 || sources[pc - 1].line != sources[pc].line) &&
            std::ranges::any_of(request_.lines, is_here)) {
            return sources[pc].line;
        }
    }
    return 0;
}

Found Search::scan(const Playback& playback, Cycle begin, Cycle end, bool first) {
    if (!gpu_ || gpu_->now() != begin) {
        gpu_ = playback.at(begin);
    }
    Gpu& gpu = gpu_.value();
    Found found = {request_.ticket};
    while (gpu.now() < end && !(first && found.is_hit()) && gpu.step()) {
        const Sm* sm = gpu.machine()->sm(request_.sm);
        for (const WarpEvent& event :
             sm == nullptr ? std::vector<WarpEvent>() : sm->inspect().last_events(gpu.now())) {
            const Found here = {request_.ticket, gpu.now(), event.slot,
                                event.flags & request_.events, line_reached(event)};
            if ((request_.slots & bit(event.slot)) != 0 && here.is_hit()) {
                found = here;
                break;
            }
        }
        for (unsigned turn = 0; turn < request_.channels && !found.is_hit(); ++turn) {
            const unsigned slice =
                turn == 0 ? request_.slice : (request_.slice + turn) % request_.channels;
            if (is_lively(gpu, request_.subject, request_.sm, request_.slots, slice)) {
                found = {.ticket = request_.ticket,
                         .cycle = gpu.now(),
                         .is_lively = true,
                         .slice = slice};
            }
        }
    }
    return found;
}

std::optional<Found> Search::advance(const Playback& playback, bool run_ended) {
    const Cycle reached = playback.frontier().now();
    const Cycle stride = std::exchange(stride_, std::min(2 * stride_, kLongestStride));
    at_ = std::min(at_, reached);
    const bool forwards = request_.until >= request_.from;
    const Cycle last =
        forwards ? std::min(request_.until, run_ended ? reached : kNever) : request_.until;
    // No warp does anything during a copy.
    at_ =
        forwards ? std::max(at_, std::min(next_launch_cycle(playback.frontier(), at_), last)) : at_;
    const Cycle next = forwards ? std::min({at_ + stride, last, reached})
                                : at_ - std::min(stride, at_ - std::min(at_, last));
    // The event just before the cursor is the one that it already stands on.
    const Found found = forwards
                            ? scan(playback, at_, next, true)
                            : scan(playback, next, at_ - (at_ == request_.from ? 1 : 0), false);
    at_ = next;
    if (found.is_hit()) {
        return found;
    }
    return (forwards ? next >= last : next <= last) ? std::optional(Found{request_.ticket, next})
                                                    : std::nullopt;
}

}  // namespace warpscope
