#include "viewer/server.h"

#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "analysis/exports.h"
#include "analysis/history.h"
#include "analysis/result_json.h"
#include "course/course.h"
#include "session/run.h"
#include "studies/scheduling/recorded.h"
#include "support/text.h"
#include "viewer/inspect/output.h"
#include "viewer/loading.h"
#include "viewer/wording.h"

namespace warpscope {
namespace {

using namespace protocol;

constexpr double kReportSeconds = 0.05;
constexpr double kHistorySeconds = 0.5;
/// Figures that changed more often could not be read.
constexpr double kForecastSeconds = 1;
/// Until there is one to give.
constexpr double kForecastRetrySeconds = 0.25;
/// The run gets at least so many times the time that its forecasts take.
constexpr double kForecastRest = 10;
constexpr double kExperimentSeconds = 0.002;
constexpr std::size_t kMaxShownOutputBytes = 16384;

std::string start_of(std::string_view printed) {
    return std::string(printed.substr(0, kMaxShownOutputBytes)) +
           (printed.size() > kMaxShownOutputBytes ? "\n[The rest is in the JSON result.]" : "");
}

unsigned warp_slots_used(const CommandLog& log) {
    unsigned alone = 0;
    std::map<std::uint32_t, unsigned> crowded;  // By stream.
    for (std::size_t index = 0; index < log.size(); ++index) {
        if (const auto* queued = log.find<QueuedLaunch>(index)) {
            const LaunchSite* launch = queued->site.get();
            const std::uint64_t blocks = launch->request.grid.volume();
            const auto warps_on = [&](std::uint64_t sms) {
                const auto resident = std::min<std::uint64_t>(divide_up(blocks, sms),
                                                              launch->occupancy.blocks_per_sm);
                return static_cast<unsigned>(
                    resident * divide_up<Count>(launch->request.block.volume(), kWarpSize));
            };
            alone = std::max(alone, warps_on(log.config().sm.count));
            // A launch that shares the GPU may crowd its blocks on to one SM.
            unsigned& stream = crowded[launch->request.stream];
            stream = std::max(stream, warps_on(1));
        }
    }
    crowded.erase(0);
    unsigned together = 0;
    for (const auto& [stream, warps] : crowded) {
        together = std::min(together + warps, log.config().sm.warp_slots());
    }
    return crowded.size() > 1 ? std::max(alone, together) : alone;
}

unsigned kinds_in_flight(const CommandLog& log) {
    unsigned kinds = 0;
    std::set<const Kernel*> seen;
    for (std::size_t index = 0; index < log.size(); ++index) {
        const auto* launch = log.find<QueuedLaunch>(index);
        if (launch == nullptr || !seen.insert(&launch->site->kernel()).second) {
            continue;
        }
        for (const Instruction& instruction : launch->site->kernel().code) {
            kinds |= instruction.opcode == Opcode::CopyAsync ? InFlight::kCopies : 0;
            kinds |= instruction.opcode == Opcode::BulkCopy ? InFlight::kBulkCopies : 0;
            kinds |= instruction.opcode == Opcode::WarpgroupProduct ? InFlight::kProducts : 0;
        }
    }
    return kinds;
}

void add_remarks(const Experiment& experiment, const Gpu& gpu, const HostProgram* host,
                 Explored& explored) {
    std::vector<cuda::Diagnostic> all =
        host != nullptr ? host->result().warnings : std::vector<cuda::Diagnostic>();
    for (cuda::Diagnostic& warning : kernel_warnings(gpu)) {
        all.push_back(std::move(warning));
    }
    if (experiment.compilation) {
        all.insert(all.end(), experiment.compilation->remarks.begin(),
                   experiment.compilation->remarks.end());
    }
    for (cuda::Diagnostic& remark : all) {
        remark.source_line.clear();
        explored.remarks += remark.text() + "\n\n";
        explored.problems.push_back({remark.level, remark.where, remark.message});
    }
}

Failed failure_of(const InputError& error) {
    Failed failed = {error.what()};
    if (const auto* compiler = dynamic_cast<const cuda::CompileError*>(&error)) {
        for (const cuda::Diagnostic& each : compiler->errors()) {
            failed.problems.push_back({each.level, each.where, each.message});
        }
    } else {
        failed.problems.push_back({.where = error.where(), .message = error.cause()});
    }
    return failed;
}

Exported export_run(const Export& request, const Playback& playback) {
    if (request.format == Export::Format::Csv) {
        return {"warpscope-lines.csv", lines_csv(playback.frontier())};
    }
    return {"warpscope-trace.json",
            perfetto_trace(playback.frontier(), playback.at(request.from), request.sm)};
}

}  // namespace

Server::Server(FileReader read_file) : read_file_(std::move(read_file)) {
    reply(Catalogue{example_choices(), gpu_choices(), scheduler_choices(),
                    built_in_course().lessons, study::read_recorded()});
}

void Server::reply(Reply body) {
    replies_.push_back(encode_reply({generation_, with_window_terms(std::move(body))}));
}

void Server::receive(const Message& request) {
    auto [generation, body] = decode_request(request);
    generation_ = generation;
    std::visit([this](auto& asked) { take(std::move(asked)); }, body);
}

void Server::take(Load request) {
    load_ = std::move(request);
    asked_ = {};
}

void Server::take(const ReadCourse& request) {
    try {
        reply(CourseRead{read_course(request.files, std::string(kCourseFolder))});
    } catch (const InputError& error) {
        reply(CourseRead{{}, error.what()});
    }
}

void Server::grade() {
    if (std::optional<Submit> request = std::exchange(submitted_, std::nullopt)) {
        grader_.reset();
        exercise_ = std::make_unique<Exercise>(request->exercise,
                                               course_reader(std::move(request->course)));
        exercise_->drop_hidden();
        reply(Graded{
            grader_.emplace(*exercise_, NamedFile{exercise_->starter, request->source}).grade()});
    } else if (grader_ && grader_->advance()) {
        const Grade& grade = grader_->grade();
        const std::string name(file_name(exercise_->starter));
        reply(Graded{grade, grade.has_ended() ? to_text(grade_json(name, grade)) : ""});
        if (grade.has_ended()) {
            grader_.reset();
        }
    }
}

bool Server::has_work() const {
    const bool asked =
        asked_.look || asked_.timeline || asked_.search || asked_.output || !asked_.exports.empty();
    return !replies_.empty() || load_ || submitted_ || grader_ ||
           (run_ && (asked || !run_->end_reported || !run_->playback.is_paved() || run_->check ||
                     run_->explainer || (asked_.explain && run_->may_explain)));
}

std::vector<Message> Server::work() {
    const auto fail = [this](Failed failure) {
        run_.reset();
        grader_.reset();
        reply(std::move(failure));
    };
    try {
        take_next_step();
    } catch (const InputError& error) {
        fail(failure_of(error));
    } catch (const std::bad_alloc&) {
        fail({kOutOfMemory});
    } catch (const std::exception& error) {
        fail({std::string("internal error: ") + error.what()});
    }
    return std::exchange(replies_, {});
}

void Server::take_next_step() {
    if (load_) {
        const Load request = std::move(*load_);
        load_.reset();
        load(request);
    } else if (submitted_ || grader_) {
        grade();
    } else if (run_ && !answer(*run_)) {
        if (!run_->playback.is_paved()) {
            run_->playback.pave();
        } else if (!run_->end_reported) {
            explore(*run_);
        } else if (run_->check) {
            continue_checks(*run_->check);
        } else {
            continue_experiments(*run_);
        }
    }
}

void Server::load(const Load& request) {
    run_.reset();
    const Experiment experiment =
        load_experiment(request, read_file_, [this](Reply body) { reply(std::move(body)); });
    const Run start(experiment);
    report_size(
        run_.emplace(Open{experiment, start.host, Playback(start.gpu, request.snapshot_bytes)}));
}

/// Returns false if nothing that was asked can be answered before the run has got further.
bool Server::answer(Open& run) {
    const auto known = [&run](Cycle cycle) {
        return run.end_reported || cycle < run.playback.frontier().now();
    };
    if (asked_.cancel && !run.end_reported) {
        return false;
    }
    if (asked_.look && (known(asked_.look->cycle) || run.experiment.options.functional)) {
        run.viewer.look(*std::exchange(asked_.look, std::nullopt), run.playback, run.experiment,
                        [this](Reply body) { reply(std::move(body)); });
    } else if (asked_.search && known(asked_.search->needs())) {
        if (const std::optional<Found> found =
                asked_.search->advance(run.playback, run.end_reported)) {
            asked_.search.reset();
            reply(*found);
        }
    } else if (!asked_.exports.empty()) {
        reply(export_run(asked_.exports.front(), run.playback));
        asked_.exports.pop_front();
    } else if (asked_.output && run.end_reported) {
        reply(inspect_output(*std::exchange(asked_.output, std::nullopt), run.playback,
                             run.experiment));
    } else if (asked_.timeline && known(asked_.timeline->range.end())) {
        if (run.playback.fill(*asked_.timeline)) {
            reply(*std::exchange(asked_.timeline, std::nullopt));
        }
    } else {
        return false;
    }
    return true;
}

void Server::report_size(Open& run) {
    const CommandLog& log = run.playback.frontier().log();
    const GpuConfig& config = log.config();
    const unsigned slots = std::max(warp_slots_used(log), 1U);
    const unsigned in_flight = kinds_in_flight(log);
    if (const std::pair rows(slots, in_flight); std::exchange(run.rows, rows) != rows) {
        reply(Loaded{
            {config.chip, config.sm, config.shared, config.dram,
             config.dram.channels * config.l2.slices_per_channel, config.register_file.banks},
            slots,
            run.host != nullptr,
            in_flight});
    }
}

void Server::explore(Open& run) {
    run.playback.explore();
    const Gpu& gpu = run.playback.frontier();
    const HostProgram* host = run.host.get();
    serve_host(gpu, run.host.get());
    const RunStatus status = status_of(gpu, host);
    const double seconds = run.stopwatch.seconds();
    run.end_reported = status != RunStatus::Running || asked_.cancel;
    if (status == RunStatus::Running) {
        foresee(run);
    }
    if (!run.end_reported && seconds < run.next_report_seconds) {
        return;
    }
    run.next_report_seconds = seconds + kReportSeconds;
    if (host != nullptr) {
        report_size(run);
    }
    if (run.end_reported || seconds >= run.next_history_seconds) {
        run.next_history_seconds = seconds + kHistorySeconds;
        reply(history_of(gpu, run.playback.overview(), status == RunStatus::Finished));
    }
    const Progress progress = gpu.progress();
    Explored explored = {gpu.now(), ratio(progress.finished_blocks, progress.total_blocks),
                         status,    status == RunStatus::Running && asked_.cancel,
                         seconds,   gpu.is_estimate()};
    explored.printed =
        start_of(output_of(gpu, host)) + (host != nullptr ? start_of(host->result().errors) : "");
    add_remarks(run.experiment, gpu, host, explored);
    if (status == RunStatus::Running) {
        if (const std::optional<LoopWatch::Place> place =
                asked_.cancel ? run.loops.locate(gpu, host, run.is_on_course)
                              : run.loops.look(gpu, host, seconds);
            place && (asked_.cancel || !run.is_on_course)) {
            explored.looping = {Severity::Note, place->where, place->message};
        }
    }
    if (status == RunStatus::Faulted) {
        const Fault& fault = fault_of(gpu, host);
        explored.fault = fault.text();
        explored.problems.push_back({.where = fault.where, .message = fault.cause});
    } else if (status == RunStatus::Finished) {
        const Explanation estimates = estimate(gpu, &run.experiment);
        explored.result = to_text(
            result_json(gpu, {seconds, peak_host_bytes()}, run.experiment, host, &estimates));
        run.may_explain = gpu.options().keep_launches;
        reply(estimates.verdict);
    }
    explored.unsound = status == RunStatus::Running ? "" : failure_of(gpu, host);
    reply(std::move(explored));
    if (run.end_reported) {
        begin_checks(run);
    }
}

void Server::foresee(Open& run) {
    const Gpu& gpu = run.playback.frontier();
    run.forecaster.observe(gpu);
    const double began = run.stopwatch.seconds();
    if (began < run.next_forecast_seconds && !asked_.cancel) {
        return;
    }
    Forecast forecast = run.forecaster.forecast(gpu, &run.experiment);
    const double ended = run.stopwatch.seconds();
    run.next_forecast_seconds =
        ended + (forecast.is_empty() ? std::max(kForecastRetrySeconds, ended - began)
                                     : std::max(kForecastSeconds, kForecastRest * (ended - began)));
    run.is_on_course = forecast.launch.is_on_course;
    reply(std::move(forecast));
}

void Server::begin_checks(Open& run) {
    const Gpu& gpu = run.playback.frontier();
    if (run.experiment.options.check && status_of(gpu, run.host.get()) != RunStatus::Running) {
        return reply(outcome_of_checks(gpu, run.host.get()));
    }
    run.check.emplace(run.experiment);
    reply(Checked{Checked::State::Running});
}

void Server::continue_checks(BackgroundCheck& check) {
    if (std::optional<Checked> outcome =
            asked_.cancel ? Checked{Checked::State::Incomplete, "They were cancelled."}
                          : check.advance()) {
        run_->check.reset();
        reply(std::move(*outcome));
    }
}

/// If they are cancelled or run out of memory, the run stays, with the gains known so far.
void Server::continue_experiments(Open& run) {
    const bool begins = asked_.explain && std::exchange(run.may_explain, false);
    if (begins) {
        run.explainer = std::make_unique<Explainer>(run.playback.frontier(), &run.experiment);
    }
    if (!run.explainer) {
        return;
    }
    bool gives_up = asked_.cancel;
    try {
        if (!begins && !gives_up && run.explainer->advance(kExperimentSeconds).empty()) {
            return;
        }
    } catch (const std::bad_alloc&) {
        gives_up = true;
    }
    Verdict verdict = run.explainer->explanation().verdict;
    if (gives_up || run.explainer->is_done()) {
        verdict.experiments_left = 0;
        run.explainer.reset();
    }
    reply(std::move(verdict));
}

}  // namespace warpscope
