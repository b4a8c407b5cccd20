// warpscope exec: a program built by nvcc, on the simulated GPU.
#include "cli/commands.h"

#ifdef WARPSCOPE_DROP_IN

#include <fmt/core.h>
#include <sys/mman.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "analysis/error_json.h"
#include "cli/counters_file.h"
#include "cli/explain.h"
#include "cli/output.h"
#include "cli/output_paths.h"
#include "cli/report.h"
#include "runtime/native/server/server.h"
#include "session/capture/capture.h"
#include "support/os/file_identity.h"
#include "support/os/file_watch.h"
#include "support/os/signals.h"

namespace warpscope::cli {
namespace {

constexpr std::size_t kMostWarnings = 20;
/// For the work that a program leaves behind without waiting for it. They take about a second.
constexpr int kLastSlices = 100;

struct Interrupted {};

void throw_if_interrupted() {
    if (Signals::stop_request() != 0) {
        throw Interrupted();
    }
}

/// Others may look at an earlier report or capture while the program runs.
bool is_earlier_output(const std::string& path) {
    std::string start(kCaptureMagic.size(), ' ');
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored)) {
        std::ifstream(path).read(start.data(), static_cast<std::streamsize>(start.size()));
    }
    return start == kCaptureMagic || start.starts_with("{\n  \"format\": ") ||
           start.starts_with("<!doctype html") || CountersCsv::kHeading.starts_with(start);
}

/// Which files a native program uses shows only as it runs. Says why if it must not be written.
bool is_untouched(const std::optional<FileWatch>& watch) {
    const bool was_used = watch && watch->was_used() && standard_stream_at(watch->path()) == 0;
    if (was_used) {
        fmt::print(stderr, "{}\n",
                   format_error({watch->path()},
                                "it was read or written while the program ran, so "
                                "it is kept; name another file for the output"));
    }
    return !was_used;
}

class Execution : private native::Simulator {
public:
    Execution(const Arguments& arguments, const GpuConfig& config, CaptureWriter* capture)
        : Simulator(config, arguments.request.options,
                    arguments.nvcc ? arguments.request.input : arguments.program[0],
                    arguments.request.compile.register_cap),
          arguments_(arguments),
          capture_(capture),
          experiment_{log(), gpu().options(), {}, "", read_host_file} {}

    /// Returns the program's exit status.
    int run_program() {
        // With --json, what the program prints goes into the document.
        const std::optional<int> output =
            arguments_.json ? std::optional(memfd_create("output", MFD_CLOEXEC)) : std::nullopt;
        native::Server server(arguments_.program, *this, output);
        status_ = server.serve();
        if (!server.was_called()) {
            warn(arguments_.nvcc ? "it made no CUDA call"
                                 : "it made no CUDA call. If it starts another program, that one "
                                   "must be linked with "
                                   "nvcc -cudart shared");
        }
        log()->set_open(false);
        run_what_is_left();
        const std::string last_words(runtime().take_printed(gpu()));
        if (output) {
            printed_ = read_host_file(fmt::format("/proc/self/fd/{}", *output)) + last_words;
        } else {
            fmt::print("{}", last_words);
            std::fflush(stdout);
        }
        attend();
        return has_faulted_ ? kExitFault : status_;
    }

    void save_counters(const CountersFile& file) const {
        if (file.is_wanted() && !has_faulted_) {
            file.save(Simulator::gpu());
        }
    }

    /// To each path that is not empty.
    void report(const std::string& path, const std::string& html) const {
        const Gpu& gpu = Simulator::gpu();
        if (has_faulted_ && arguments_.json) {
            Json document = error_document(error_json(gpu.fault()));
            document["stdout"] = printed_;
            print_json(document);
        }
        if (has_faulted_) {
            return;
        }
        note_if_nothing_timed(gpu);
        const Explanation explanation = explain(arguments_, gpu, experiment_, throw_if_interrupted);
        const auto content = [&] { return ReportContent(gpu, program(), explanation.verdict); };
        if (!html.empty()) {
            replace_host_file(html, report_html(content(), experiment_));
        }
        if (path.empty() && !arguments_.json) {
            if (!arguments_.quiet && gpu.launch_count() != 0) {
                fmt::print(arguments_.nvcc ? stdout : stderr, "\n{}",
                           report_text(content(), experiment_, stopwatch_.seconds()));
            }
            return;
        }
        const ResultDocument document(gpu, &experiment_, explanation,
                                      ResultDocument::Launches::Finished);
        Json json = document.frame({stopwatch_.seconds(), peak_host_bytes()});
        json["exit_status"] = status_;
        json["diagnostics"] = Json::array();
        for (const std::string& text : warnings_) {
            json["diagnostics"].push_back(
                {{"level", "warning"}, {"file", program()}, {"line", 0}, {"message", text}});
        }
        for (const auto& [where, message] : gpu.memory().warnings()) {
            json["diagnostics"].push_back({{"level", "warning"},
                                           {"file", where.file},
                                           {"line", where.line},
                                           {"message", message}});
        }
        if (arguments_.json) {
            json["stdout"] = printed_;
            print_json(document, json);
        }
        if (!path.empty()) {
            ReplacingFile file(path);
            document.write(json, [&](std::string_view text) { file.write(text); });
            file.write("\n");
            file.commit();
        }
    }

private:
    void run_what_is_left() {
        // Only that work can show whether the program's last accesses raced with it.
        const bool is_needed = log()->host_trace && log()->host_trace->has_open_accesses;
        int slices = 0;
        if (was_abandoned) {
            before_running();
        } else if (run([&] { return is_needed || ++slices < kLastSlices; })) {
            return;
        }
        warn(fmt::format(
            "it ended while the GPU was still busy, and the unfinished work is dropped{}",
            was_abandoned ? "" : ". cudaDeviceSynchronize() waits for it"));
    }

    void note_module(const Module& module, std::string ptx) override {
        if (capture_ != nullptr) {
            capture_->add_module(module, ptx, experiment_);
        }
        experiment_.held_files[module.program->files[0]] = std::move(ptx);
    }

    void before_running() override {
        if (capture_ != nullptr) {
            capture_->add_commands(*log());
        }
    }

    void between_slices() override {
        if (Signals::stop_request() == SIGINT) {
            progress_.reset();
            notices_.say_where_interrupted(gpu(), nullptr);
        }
        throw_if_interrupted();
        notices_.say_warnings(gpu(), progress_ ? &*progress_ : nullptr);
        notices_.say_if_looping(gpu(), nullptr, progress_ ? &*progress_ : nullptr);
        if (!progress_) {
            progress_.emplace();
        } else if (progress_->is_due()) {
            notices_.suggest_sampling(gpu(), *progress_);
            progress_->show(fmt::format("{}: launch {}, cycle {}", printable(file_name(program())),
                                        gpu().launch_count(), with_commas(gpu().now())));
        }
    }

    /// The program may print as soon as it has its answer.
    void attend() override {
        progress_.reset();
        throw_if_interrupted();
        if (gpu().status() == RunStatus::Faulted && !std::exchange(has_faulted_, true)) {
            fmt::print(stderr, "{}\n", gpu().fault().text());
        }
    }

    void warn(const std::string& text) override {
        if (warnings_.size() < kMostWarnings && std::ranges::count(warnings_, text) == 0) {
            warnings_.push_back(text);
            progress_.reset();
            fmt::print(stderr, "{}: warning: {}\n", printable(program()), printable(text));
        }
    }

    const Arguments& arguments_;
    CaptureWriter* capture_;
    Experiment experiment_;
    Stopwatch stopwatch_;
    std::optional<ProgressLine> progress_;
    RunNotices notices_;
    std::vector<std::string> warnings_;
    std::string printed_;
    int status_ = 0;
    bool has_faulted_ = false;
};

}  // namespace

int execute(const Arguments& arguments) {
    check_explainable(arguments);
    FileDigests files;
    const GpuConfig config =
        prepare_gpu(arguments.request.gpu, arguments.request.set, noting_reader(files));
    OutputPaths paths(arguments);
    paths.protect(files);
    for (const std::string& path : paths_in(std::span(arguments.program).subspan(1))) {
        paths.protect(path);
    }
    std::optional<FileWatch> capture_watch;
    std::optional<FileWatch> report_watch;
    if (!arguments.capture.empty()) {
        paths.claim(arguments.capture, "--capture");
        CaptureWriter::check_name(arguments.capture);
        capture_watch.emplace(arguments.capture, !is_earlier_output(arguments.capture));
    }
    if (!arguments.report.empty()) {
        paths.claim(arguments.report, "--report");
        report_watch.emplace(arguments.report, !is_earlier_output(arguments.report));
    }
    std::optional<FileWatch> html_watch;
    if (!arguments.html.empty()) {
        paths.claim(arguments.html, "--html");
        html_watch.emplace(arguments.html, !is_earlier_output(arguments.html));
    }
    const CountersFile counters(arguments);
    std::optional<FileWatch> counters_watch;
    if (const std::string& path = arguments.counters.path; counters.is_wanted()) {
        paths.claim(path, "--counters");
        counters_watch.emplace(path, !is_earlier_output(path));
    }
    const Signals signals({SIGTERM, SIGINT, SIGHUP});
    paths.prepare();
    std::optional<CaptureWriter> capture;
    if (!arguments.capture.empty()) {
        capture.emplace(arguments.capture);
    }
    try {
        Execution execution(arguments, config, capture ? &*capture : nullptr);
        const int status = execution.run_program();
        const bool may_capture = is_untouched(capture_watch);
        const bool may_report = is_untouched(report_watch);
        const bool may_write_html = is_untouched(html_watch);
        const bool may_count = is_untouched(counters_watch);
        if (capture && may_capture) {
            capture->finish();
        }
        execution.report(may_report ? arguments.report : "", may_write_html ? arguments.html : "");
        if (may_count) {
            execution.save_counters(counters);
        }
        return may_capture && may_report && may_write_html && may_count ? status : kExitBadInput;
    } catch (const Interrupted&) {
        return Signals::exit_status(Signals::stop_request());
    }
}

}  // namespace warpscope::cli

#else

int warpscope::cli::execute(const Arguments& /*arguments*/) {
    throw InputError({}, "exec needs the native build, on Linux");
}

#endif
