// Text for a terminal: aligned tables, and a line of progress.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/result_json.h"
#include "session/loop_watch.h"
#include "session/run.h"
#include "support/os/host.h"

namespace warpscope::cli {

using Table = std::vector<std::vector<std::string>>;

void print_line(std::string_view line);
/// A command prints one document at most, even if it fails afterwards.
void print_json(const Json& document);
void print_json(const ResultDocument& document, const Json& frame);
bool has_printed_json();

/// `alignment` has an 'l' or an 'r' for each column.
std::string table_text(const Table& rows, std::string_view alignment, std::string_view indent = "");
void print_table(const Table& rows, std::string_view alignment, std::string_view indent = "");

/// For a table of runs: one time against another, and rows of a run and what explains its time.
std::string speed_up(Cycle before, Cycle after);
void print_reasons(const Table& reasons);

void print_diagnostics(std::span<const cuda::Diagnostic> diagnostics);

/// One line on a terminal, which appears once the work has gone on for a while.
class ProgressLine {
public:
    ProgressLine() = default;
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { erase(); }

    bool is_due() const { return on_terminal_ && stopwatch_.seconds() >= next_seconds_; }
    /// Adds the time taken.
    void show(const std::string& text);
    void erase();

private:
    bool on_terminal_ = errors_go_to_terminal();
    bool is_showing_ = false;
    Stopwatch stopwatch_;
    double next_seconds_ = 0.5;
};

/// Says on standard error what the kernels warn of, and where a run that has gone quiet is looping.
class RunNotices {
public:
    /// Each is said once. `host` and `line` may be null.
    void say_warnings(const Gpu& gpu, ProgressLine* line);
    void say_if_looping(const Gpu& gpu, const HostProgram* host, ProgressLine* line);
    /// On a terminal, for an exact run that looks like being long.
    void suggest_sampling(const Gpu& gpu, ProgressLine& line);
    void say_where_interrupted(const Gpu& gpu, const HostProgram* host);

private:
    Stopwatch stopwatch_;
    LoopWatch watch_;
    std::size_t warnings_said_ = 0;
    bool has_suggested_ = false;
    std::set<std::pair<std::string, std::uint32_t>> loops_said_;
};

/// A long run shows its progress. With `echo`, what it prints is passed on as it comes. `go_on` is
/// asked between slices of work.
void run_with_progress(Run& run, const std::string& label, bool echo,
                       const std::function<bool(ProgressLine&)>& go_on = {});

}  // namespace warpscope::cli
