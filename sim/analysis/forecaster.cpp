#include "analysis/forecaster.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/findings.h"
#include "analysis/overlap.h"
#include "reports/ratio.h"

namespace warpscope {
namespace {

/// The copies' share of the run cannot be told while more than this part of it is projected.
constexpr double kMostProjected = 0.2;
/// A trial may be out by this share of a launch's work.
constexpr double kTrialError = 0.2;

bool is_foreseeable(const Gpu& gpu) {
    return !gpu.options().functional && gpu.options().what_if.is_none();
}

std::string_view arguments_of(const QueuedLaunch& launch) {
    return {reinterpret_cast<const char*>(launch.parameters.data()), launch.parameters.size()};
}

/// By the launch's number.
std::vector<std::string_view> arguments_in(const CommandLog& commands) {
    std::vector<std::string_view> all;
    for (std::size_t index = 0; index < commands.size(); ++index) {
        if (const auto* launch = commands.find<QueuedLaunch>(index)) {
            all.resize(std::max(all.size(), std::size_t{launch->number} + 1));
            all[launch->number] = arguments_of(*launch);
        }
    }
    return all;
}

/// A launch is taken to be like those of its kernel, shape and arguments, or else like the latest
/// of its kernel and shape.
class LikeLaunches {
public:
    /// The first to end may be a warm-up, so it stands for no launch with other arguments.
    void add(const LaunchOutline& launch, std::string_view arguments, bool is_projected) {
        Shape& shape = shape_of(launch);
        if (is_projected || !shape.by_arguments.empty()) {
            shape.latest = launch.busy_cycles();
        }
        Series& series = shape.by_arguments[arguments];
        ++series.launches;
        series.busy_cycles += launch.busy_cycles();
    }

    /// It has taken much longer than the latest, which is then no guide.
    void note_overrun(const LaunchOutline& launch) { shape_of(launch).latest.reset(); }

    /// Without the latency.
    std::optional<Cycle> busy_cycles(const Kernel& kernel, Dim3 grid, Dim3 block,
                                     std::string_view arguments) const {
        const auto shape = shapes_.find({&kernel, grid.volume(), block.volume()});
        if (shape == shapes_.end()) {
            return std::nullopt;
        }
        const auto same = shape->second.by_arguments.find(arguments);
        return same == shape->second.by_arguments.end()
                   ? shape->second.latest
                   : std::optional(same->second.busy_cycles / same->second.launches);
    }

private:
    struct Series {
        Count launches = 0;
        Cycle busy_cycles = 0;
    };
    struct Shape {
        std::map<std::string_view, Series> by_arguments;
        std::optional<Cycle> latest;
    };

    Shape& shape_of(const LaunchOutline& launch) {
        return shapes_[{&launch.kernel(), launch.grid.volume(), launch.block.volume()}];
    }

    std::map<std::tuple<const Kernel*, Count, Count>, Shape> shapes_;
};

/// Such a launch is better known from the earlier one, which ran in full.
bool repeats_the_last(const Gpu& gpu, const Projection::Outcome& outcome) {
    if (outcome.forecast.index == 0) {
        return false;
    }
    const LaunchResult last = gpu.launch(outcome.forecast.index - 1);
    const LaunchResult& launch = outcome.launch;
    const double work =
        ratio(launch.counters.total().warp_instructions, last.counters.total().warp_instructions);
    return last.finished && &last.kernel() == &launch.kernel() && last.grid == launch.grid &&
           last.block == launch.block && last.parameters == launch.parameters &&
           std::fabs(work - 1) <= kTrialError;
}

/// Those that have yet to begin. Launches in several streams may overlap, so they get no time.
void add_waiting_launches(const Gpu& gpu, const LikeLaunches& like, Count begun,
                          Forecast& forecast) {
    std::set<std::uint32_t> streams;
    Count covered = 0;
    Cycle cycles = 0;
    for (std::size_t index = 0; index < gpu.log().size(); ++index) {
        const auto* launch = gpu.log().find<QueuedLaunch>(index);
        if (launch == nullptr) {
            continue;
        }
        const LaunchRequest& request = launch->site->request;
        streams.insert(request.stream);
        if (launch->number < begun) {
            continue;
        }
        ++forecast.made_launches;
        if (const auto busy = like.busy_cycles(launch->site->kernel(), request.grid, request.block,
                                               arguments_of(*launch))) {
            ++covered;
            cycles += *busy + gpu.config().chip.queued_latency(request.is_in_graph);
        }
    }
    if (streams.size() == 1) {
        forecast.covered_launches += covered;
        forecast.kernel_cycles += cycles;
        forecast.end += cycles;
    }
}

/// `projected` may be null. Returns false if a launch of which nothing can be told has already
/// taken longer than all the others, which then say little of the run.
bool add_launches(const Gpu& gpu, const LaunchResult* projected,
                  const std::set<const Kernel*>& changing, Forecast& forecast) {
    LikeLaunches like;
    Overlap time;
    Count by_host = 0;
    Cycle unknown = 0;
    const std::vector<std::string_view> arguments = arguments_in(gpu.log());
    forecast.end = gpu.now();
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        const LaunchOutline begun = gpu.launch_as_begun(index);
        const LaunchOutline& launch =
            projected != nullptr && index == forecast.launch.index ? *projected : begun;
        by_host += begun.number < kFirstChildNumber ? 1 : 0;
        forecast.ended_launches += begun.finished ? 1 : 0;
        const std::string_view own = begun.number < arguments.size() ? arguments[begun.number] : "";
        const std::optional<Cycle> usual =
            like.busy_cycles(launch.kernel(), launch.grid, launch.block, own);
        if (launch.finished) {
            if (!changing.contains(&launch.kernel())) {
                like.add(launch, own, !begun.finished);
            }
            time.add(launch.start_cycle, launch.cycles);
            forecast.end = std::max(forecast.end, launch.start_cycle + launch.cycles);
            ++forecast.covered_launches;
        } else if (usual && gpu.now() - launch.start_cycle <= launch.latency + 2 * *usual) {
            time.add(launch.start_cycle,
                     std::max(launch.latency + *usual, gpu.now() - launch.start_cycle));
            forecast.end = std::max(forecast.end, launch.start_cycle + launch.latency + *usual);
            ++forecast.covered_launches;
        } else {
            like.note_overrun(launch);
            unknown = std::max(unknown, gpu.now() - launch.start_cycle);
        }
    }
    forecast.made_launches = gpu.launch_count();
    forecast.kernel_cycles = time.covered();
    add_waiting_launches(gpu, like, by_host, forecast);
    return unknown <= forecast.kernel_cycles;
}

}  // namespace

const QueuedLaunch* Forecaster::command_of(const LaunchOutline& launch, const Gpu& gpu) {
    const CommandLog& commands = gpu.log();
    for (std::size_t step = 0; launch.number < kFirstChildNumber && step < commands.size();
         ++step) {
        const auto* command = commands.find<QueuedLaunch>(next_command_);
        if (command != nullptr && command->number == launch.number) {
            return command;
        }
        next_command_ = (next_command_ + 1) % commands.size();
    }
    return nullptr;
}

void Forecaster::observe(const Gpu& gpu) {
    // A sampled launch is an estimate already, and its clock does not follow its work.
    if (!is_foreseeable(gpu) || gpu.options().sample) {
        return;
    }
    if (projection_ && gpu.launch_as_begun(projection_->index()).finished) {
        projection_.reset();
    }
    for (; !projection_ && next_launch_ < gpu.launch_count(); ++next_launch_) {
        const LaunchOutline launch = gpu.launch_as_begun(next_launch_);
        if (launch.finished) {
            continue;
        }
        if (const QueuedLaunch* command = command_of(launch, gpu)) {
            projection_ = std::make_unique<Projection>(gpu, next_launch_, command->prepared());
        }
    }
    if (projection_) {
        projection_->observe(gpu);
    }
}

Forecast Forecaster::forecast(const Gpu& gpu, const Experiment* experiment) {
    if (!is_foreseeable(gpu)) {
        return {};
    }
    std::optional<Projection::Outcome> outcome =
        projection_ ? projection_->project(gpu) : std::nullopt;
    if (projection_ && projection_->trial().changes_its_own_work()) {
        changing_.insert(gpu.launch_as_begun(projection_->index()).code);
    }
    if (outcome && !changing_.contains(outcome->launch.code) && repeats_the_last(gpu, *outcome)) {
        outcome.reset();
    }
    const LaunchResult* projected = outcome ? &outcome->launch : nullptr;
    Forecast forecast = {.launch = outcome ? outcome->forecast : Forecast::Launch(),
                         .may_launch_more = gpu.log().is_open()};
    if (!add_launches(gpu, projected, changing_, forecast)) {
        return {};
    }

    Suspects suspects(gpu, experiment, projected);
    if (real(forecast.launch.cycles_left) > kMostProjected * real(gpu.now())) {
        std::erase_if(suspects.causes, [](const Cause& cause) { return cause.kernel == nullptr; });
    }
    forecast.findings = suspects.findings(gpu);
    return forecast;
}

}  // namespace warpscope
