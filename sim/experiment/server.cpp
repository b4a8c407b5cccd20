#include "experiment/server.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "base/text.h"
#include "experiment/result_json.h"
#include "experiment/run.h"

namespace warpscope {
namespace {

using namespace protocol;

constexpr double kReportSeconds = 0.05;
/// A larger source file is not shown, since it would cross to the window with every kernel.
constexpr std::size_t kMaxShownSourceBytes = std::size_t{4} << 20;
constexpr std::size_t kMaxShownOutputBytes = 16384;

std::string start_of(std::string_view printed) {
    return std::string(printed.substr(0, kMaxShownOutputBytes)) +
           (printed.size() > kMaxShownOutputBytes ? "\n[The rest is in the JSON result.]" : "");
}

/// A browser gives dropped files no folders, so they are matched by name alone.
FileReader with_opened_files(std::map<std::string, std::string> files, FileReader fallback) {
    return [files = std::make_shared<decltype(files)>(std::move(files)),
            fallback = std::move(fallback)](const std::string& path) {
        if (const auto exact = files->find(path); exact != files->end()) {
            return exact->second;
        }
        for (const auto& [name, bytes] : *files) {
            if (to_lower(file_name(name)) == to_lower(file_name(path))) {
                return bytes;
            }
        }
        if (!fallback) {
            throw InputError({path}, "this file has not been opened; open or drop it too");
        }
        return fallback(path);
    };
}

unsigned warp_slots_used(const CommandLog& log) {
    unsigned alone = 0;
    std::map<std::uint32_t, unsigned> crowded;  // By stream.
    for (const Command& command : log.commands()) {
        if (const auto* launch = std::get_if<LaunchCommand>(&command)) {
            const std::uint64_t blocks = launch->image->request.grid.volume();
            const auto warps_on = [&](std::uint64_t sms) {
                const auto resident = std::min<std::uint64_t>(divide_up(blocks, sms),
                                                              launch->occupancy.blocks_per_sm);
                return static_cast<unsigned>(resident) * launch->image->warps_per_block;
            };
            alone = std::max(alone, warps_on(log.config().sm.count));
            // A launch that shares the GPU may crowd its blocks on to one SM.
            unsigned& stream = crowded[launch->image->request.stream];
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

std::string remarks_of(const Experiment& experiment, const HostProgram* host) {
    std::vector<cuda::Diagnostic> all =
        host != nullptr ? host->result().warnings : std::vector<cuda::Diagnostic>();
    if (experiment.compilation) {
        all.insert(all.end(), experiment.compilation->remarks.begin(),
                   experiment.compilation->remarks.end());
    }
    std::string text;
    for (cuda::Diagnostic& remark : all) {
        remark.source_line.clear();
        text += remark.text() + "\n\n";
    }
    return text;
}

Listing listing_of(const LaunchResult& launch, const Experiment& experiment) {
    Listing listing = {launch.kernel().sources, {}};
    for (const std::string& path : launch.program->files) {
        listing.files.push_back({std::string(file_name(path)), ""});
        // The first file is the PTX, whose lines the instructions repeat.
        const std::string text =
            listing.files.size() == 1 ? "" : experiment.source_text(path).value_or("");
        listing.files.back().text = text.size() <= kMaxShownSourceBytes ? text : "";
    }
    return listing;
}

}  // namespace

Server::Server(FileReader read_file) : read_file_(std::move(read_file)) {
    reply(Catalogue{example_choices(), gpu_choices(), scheduler_choices()});
}

void Server::reply(Reply body) {
    replies_.push_back(encode_reply({generation_, std::move(body)}));
}

void Server::receive(const Message& request) {
    auto [generation, body] = decode_request(request);
    if (auto* load = std::get_if<Load>(&body)) {
        generation_ = generation;
        load_ = std::move(*load);
        look_.reset();
        ranges_.clear();
    } else if (const auto* look = std::get_if<Look>(&body)) {
        look_ = *look;
    } else {
        ranges_.push_back(std::get<TimelineRange>(body));
    }
}

bool Server::has_work() const {
    return !replies_.empty() || load_ ||
           (run_ && (look_ || !ranges_.empty() || !run_->end_reported));
}

std::vector<Message> Server::work() {
    const auto fail = [this](std::string message) {
        run_.reset();
        reply(Failed{std::move(message)});
    };
    try {
        take_next_step();
    } catch (const InputError& error) {
        fail(error.what());
    } catch (const std::bad_alloc&) {
        fail(kOutOfMemory);
    } catch (const std::exception& error) {
        fail(std::string("internal error: ") + error.what());
    }
    return std::exchange(replies_, {});
}

void Server::take_next_step() {
    if (load_) {
        const Load request = std::move(*load_);
        load_.reset();
        load(request);
        return;
    }
    if (!run_) {
        return;
    }
    const auto known = [&run = *run_](Cycle cycle) {
        return run.end_reported || cycle < run.playback.frontier().now();
    };
    if (look_ && known(look_->cycle)) {
        look(*run_, *std::exchange(look_, std::nullopt));
    } else if (!ranges_.empty() && known(ranges_.front().end())) {
        reply(run_->playback.timeline(ranges_.front()));
        ranges_.pop_front();
    } else if (!run_->end_reported) {
        explore(*run_);
    }
}

Experiment Server::prepare(const Load& request, const FileReader& reader) {
    const ProgramOptions& program = request.program;
    ExperimentRequest wanted = {request.input,
                                request.gpu,
                                {},
                                {.scheduler = request.scheduler, .check = program.check},
                                {.keep_branches = program.keep_branches}};
    for (const auto& [key, value] : request.settings) {
        wanted.set.push_back(std::string(key).append("=").append(value));
    }
    for (const std::string_view word : split(program.arguments, ' ')) {
        if (!word.empty()) {
            wanted.host.arguments.emplace_back(word);
        }
    }
    // The program gets the files that were opened or that it is told of, and not the whole disk.
    wanted.host.open = [reader, files = request.files, words = wanted.host.arguments](
                           const std::string& path) -> std::optional<std::string> {
        const auto opened = std::ranges::find(
            files, file_name(path), [](const auto& file) { return file_name(file.first); });
        try {
            if (opened == files.end() && std::ranges::count(words, path) != 0) {
                return reader(path);
            }
        } catch (const InputError&) {
            return std::nullopt;
        }
        return opened == files.end() ? std::nullopt : std::optional(opened->second);
    };
    try {
        Experiment experiment = prepare_experiment(wanted, reader);
        reply(LaunchForm());
        return experiment;
    } catch (const NeedsLaunch& needs) {
        if (needs.kernels.empty()) {
            throw;
        }
        const LaunchForm form = fill_in(program.form, needs.kernels);
        reply(form);
        const std::string workload = workload_for(form, needs.kernels, request.input);
        wanted.input = "launch.form";
        return prepare_experiment(wanted, with_opened_files({{wanted.input, workload}}, reader));
    }
}

void Server::load(const Load& request) {
    run_.reset();
    const FileReader reader = with_opened_files(request.files, read_file_);
    cuda::SourceFile source = find_cuda_source(request.input, reader);
    reply(source.text.size() <= kMaxShownSourceBytes
              ? SourceFile{source.path, std::move(source.text)}
              : SourceFile());
    reply(Preset{list_settings(prepare_gpu(request.gpu, {}, reader))});
    const Experiment experiment = prepare(request, reader);
    const Run start(experiment);
    report_size(run_.emplace(Open{experiment, start.host, Playback(start.gpu)}));
}

void Server::report_size(Open& run) {
    const CommandLog& log = run.playback.frontier().log();
    const unsigned slots = std::max(warp_slots_used(log), 1U);
    if (std::exchange(run.warp_slots, slots) != slots) {
        reply(Loaded{log.config().sm.count, slots, log.config().chip.launch_latency_cycles});
    }
}

void Server::look(Open& run, const Look& request) {
    run.playback.seek(request.cycle);
    const Gpu& cursor = run.playback.cursor();
    const Gpu& frontier = run.playback.frontier();
    View view = {.cycle = cursor.now(),
                 .sm = request.sm,
                 .warps = cursor.warps(request.sm),
                 .slot = request.slot};
    if (cursor.launch_count() == 0) {
        view.so_far.title = "No launch has begun";
        return reply(std::move(view));
    }
    const auto selected = std::ranges::find(view.warps, request.slot, &WarpReport::slot);
    view.launch = selected != view.warps.end()
                      ? selected->launch
                      : static_cast<std::uint32_t>(cursor.launch_count() - 1);
    const LaunchResult launch = cursor.launch(view.launch);
    if (std::exchange(run.listed, &launch.kernel()) != &launch.kernel()) {
        reply(listing_of(launch, run.experiment));
    }
    const LaunchResult whole = frontier.launch(view.launch);
    view.launch_start = launch.start_cycle;
    view.launch_end = whole.start_cycle + whole.cycles;
    view.so_far = summarise(launch, cursor.config(), false);
    view.whole = whole.finished ? summarise(whole, cursor.config(), false) : Summary{};
    reply(std::move(view));
}

void Server::explore(Open& run) {
    run.playback.explore();
    const Gpu& gpu = run.playback.frontier();
    const HostProgram* host = run.host.get();
    serve_host(gpu, run.host.get());
    const RunStatus status = status_of(gpu, host);
    const double seconds = run.stopwatch.seconds();
    if (status == RunStatus::Running && seconds < run.next_report_seconds) {
        return;
    }
    run.next_report_seconds = seconds + kReportSeconds;
    run.end_reported = status != RunStatus::Running;
    if (host != nullptr) {
        report_size(run);
    }
    const Progress progress = gpu.progress();
    Explored explored = {gpu.now(), ratio(progress.finished_blocks, progress.total_blocks), status};
    explored.printed =
        start_of(output_of(gpu, host)) + (host != nullptr ? start_of(host->result().errors) : "");
    explored.remarks = remarks_of(run.experiment, host);
    if (status == RunStatus::Faulted) {
        explored.fault = fault_of(gpu, host).text();
    } else if (status == RunStatus::Finished) {
        explored.result =
            to_text(result_json(gpu, {seconds, peak_host_bytes()}, run.experiment, host));
    }
    reply(std::move(explored));
}

}  // namespace warpscope
