#include "cli/output.h"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <cstdio>

#include "analysis/metrics.h"
#include "gpu/sampling_gain.h"
#include "support/os/host.h"
#include "support/os/signals.h"
#include "support/text.h"

namespace warpscope::cli {
namespace {

bool json_is_printed = false;

constexpr double kProgressSeconds = 0.1;
constexpr double kSecondsBeforeAdvice = 2;
constexpr double kLongRunSeconds = 10;
constexpr const char* kEraseLine = "\r\x1b[K";

std::size_t width_of(std::string_view text) {
    return utf8::utf8to32(utf8::replace_invalid(text)).size();
}

}  // namespace

void print_json(const Json& document) {
    json_is_printed = true;
    print_line(to_text(document));
}

void print_json(const ResultDocument& document, const Json& frame) {
    json_is_printed = true;
    document.write(frame,
                   [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); });
    print_line("");
}

bool has_printed_json() {
    return json_is_printed;
}

void print_line(std::string_view line) {
    std::fwrite(line.data(), 1, line.size(), stdout);
    std::fputc('\n', stdout);
}

std::string table_text(const Table& rows, std::string_view alignment, std::string_view indent) {
    std::string text;
    std::vector<std::size_t> widths(alignment.size());
    for (const std::vector<std::string>& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], width_of(row[column]));
        }
    }
    for (const std::vector<std::string>& row : rows) {
        std::string line(indent);
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - width_of(row[column]), ' ');
            line +=
                (alignment[column] == 'r' ? padding + row[column] : row[column] + padding) + "  ";
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

void print_table(const Table& rows, std::string_view alignment, std::string_view indent) {
    std::fputs(table_text(rows, alignment, indent).c_str(), stdout);
}

void ProgressLine::show(const std::string& text) {
    is_showing_ = true;
    next_seconds_ = stopwatch_.seconds() + kProgressSeconds;
    fmt::print(stderr, "{}{}, {:.0f} s", kEraseLine, text, stopwatch_.seconds());
    std::fflush(stderr);
}

void ProgressLine::erase() {
    if (std::exchange(is_showing_, false)) {
        std::fputs(kEraseLine, stderr);
    }
    std::fflush(stderr);
}

std::string speed_up(Cycle before, Cycle after) {
    return after == 0 ? "-" : fmt::format("{:.3f}", ratio(before, after));
}

void print_reasons(const Table& reasons) {
    if (!reasons.empty()) {
        print_line("\nWhat explains the differences");
        print_table(reasons, "ll", "  ");
    }
}

void print_diagnostics(std::span<const cuda::Diagnostic> diagnostics) {
    std::fflush(stdout);
    for (const cuda::Diagnostic& diagnostic : diagnostics) {
        fmt::print(stderr, "{}\n", diagnostic.text());
    }
}

void RunNotices::say_warnings(const Gpu& gpu, ProgressLine* line) {
    if (gpu.memory().warnings().size() <= warnings_said_) {
        return;
    }
    if (line != nullptr) {
        line->erase();
    }
    const std::vector<cuda::Diagnostic> all = kernel_warnings(gpu);
    print_diagnostics(std::span(all).subspan(std::exchange(warnings_said_, all.size())));
}

void RunNotices::say_if_looping(const Gpu& gpu, const HostProgram* host, ProgressLine* line) {
    const std::optional<LoopWatch::Place> place = watch_.look(gpu, host, stopwatch_.seconds());
    if (!place || !loops_said_.emplace(place->where.file, place->where.line).second) {
        return;
    }
    if (line != nullptr) {
        line->erase();
    }
    const cuda::Diagnostic note = {Severity::Note, place->where,
                                   place->message + ". The run goes on; Ctrl+C stops it"};
    print_diagnostics({&note, 1});
}

void RunNotices::suggest_sampling(const Gpu& gpu, ProgressLine& line) {
    const RunOptions& options = gpu.options();
    const Progress progress = gpu.progress();
    const double seconds = stopwatch_.seconds();
    const bool may_help = !options.functional && !options.sample && options.breakdown_cycles == 0;
    if (may_help && seconds >= kSecondsBeforeAdvice && !gpu.waits_for_host() &&
        seconds >= kLongRunSeconds * ratio(progress.finished_blocks, progress.total_blocks) &&
        !has_suggested_ && sampling_would_help(gpu)) {
        has_suggested_ = true;
        line.erase();
        fmt::print(stderr,
                   "warpscope: note: this looks like a long run. --sample times a part of large or "
                   "repeated launches, and gives an estimate sooner\n");
    }
}

void RunNotices::say_where_interrupted(const Gpu& gpu, const HostProgram* host) {
    if (const std::optional<LoopWatch::Place> place = watch_.locate(gpu, host)) {
        const cuda::Diagnostic note = {Severity::Note, place->where,
                                       "interrupted: " + place->message};
        print_diagnostics({&note, 1});
    }
}

void run_with_progress(Run& run, const std::string& label, bool echo,
                       const std::function<bool(ProgressLine&)>& go_on) {
    const Gpu& gpu = run.gpu;
    ProgressLine line;
    std::array<std::size_t, 3> shown = {};
    bool at_line_start = true;
    const auto pass_on = [&](std::string_view text, std::size_t& done, std::FILE* stream) {
        if (!echo || done == text.size()) {
            return;
        }
        line.erase();
        std::fwrite(&text[done], 1, text.size() - done, stream);
        std::fflush(stream);
        done = text.size();
        at_line_start = text.ends_with('\n');
    };
    RunNotices notices;
    std::optional<Signals> interrupt(std::in_place, std::vector{SIGINT});
    while (status_of(gpu, run.host.get()) == RunStatus::Running && (!go_on || go_on(line))) {
        run.run_slice();
        if (interrupt && Signals::take(SIGINT)) {
            line.erase();
            notices.say_where_interrupted(gpu, run.host.get());
            // It then does what it would have done: ends the process, or asks for a checkpoint.
            interrupt.reset();
            std::raise(SIGINT);
        }
        notices.say_if_looping(gpu, run.host.get(), &line);
        pass_on(output_of(gpu, run.host.get()), shown[0], stdout);
        if (echo) {
            notices.say_warnings(gpu, &line);
        }
        if (run.host && echo) {
            const HostResult& result = run.host->result();
            pass_on(result.errors, shown[1], stderr);
            if (shown[2] != result.warnings.size()) {
                line.erase();
            }
            print_diagnostics(std::span(result.warnings)
                                  .subspan(std::exchange(shown[2], result.warnings.size())));
        }
        if (at_line_start && line.is_due()) {
            notices.suggest_sampling(gpu, line);
            const Progress progress = gpu.progress();
            line.show(
                fmt::format("{}: {} of blocks{}", printable(file_name(label)),
                            percent(ratio(progress.finished_blocks, progress.total_blocks)),
                            gpu.options().functional ? "" : ", cycle " + with_commas(gpu.now())));
        }
    }
}

}  // namespace warpscope::cli
