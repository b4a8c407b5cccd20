#include "analysis/exports.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/history.h"
#include "support/text.h"

namespace warpscope {
namespace {

constexpr Cycle kMostTraced = 200'000;

std::string json_text(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

class Trace {
public:
    enum Process : std::uint8_t { kStreams = 1, kWarps };

    explicit Trace(unsigned clock_mhz) : clock_mhz_(clock_mhz) {}

    void name_process(Process process, const std::string& name) {
        add(fmt::format(R"("ph":"M","name":"process_name","pid":{},"args":{{"name":{}}})",
                        int{process}, json_text(name)));
    }

    /// Perfetto gives thread 0 a meaning of its own, so tracks count from 1.
    void name_track(Process process, unsigned track, const std::string& name) {
        add(fmt::format(R"("ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{}}})",
                        int{process}, thread(process, track), json_text(name)));
    }

    void slice(Process process, unsigned track, const std::string& name, Cycle start, Cycle end,
               const std::string& more = "") {
        add(fmt::format(
            R"("ph":"X","name":{},"pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},)"
            R"("args":{{"cycle":{},"cycles":{}{}}})",
            json_text(name), int{process}, thread(process, track), ratio(nanoseconds(start), 1000),
            ratio(nanoseconds(end) - nanoseconds(start), 1000), start, end - start, more));
    }

    Count events() const { return events_; }
    std::string finish() && { return std::move(text_) + "\n]}\n"; }

private:
    static Count thread(Process process, unsigned track) { return Count{track} * 2 + process + 2; }
    /// Both ends are rounded alike, so that neighbours never overlap.
    Count nanoseconds(Cycle cycle) const { return cycle * 1000 / clock_mhz_; }

    void add(const std::string& fields) {
        text_ += (events_++ == 0 ? "\n{" : ",\n{") + fields + "}";
    }

    unsigned clock_mhz_;
    Count events_ = 0;
    std::string text_ = R"({"displayTimeUnit":"ns","traceEvents":[)";
};

void trace_warps(Trace& trace, Gpu& gpu, unsigned sm) {
    const unsigned slots = gpu.config().sm.warp_slots();
    std::vector<WarpState> open(slots);
    std::vector<Cycle> since(slots);
    const auto close = [&](unsigned slot, Cycle end) {
        const WarpState state = open[slot];
        if (state.stall != Stall::Vacant) {
            const InstructionSource& source =
                gpu.launch_as_begun(state.launch).kernel().sources[state.pc];
            trace.slice(
                Trace::kWarps, slot, std::string(info(state.stall).label), since[slot], end,
                fmt::format(R"(,"line":{},"instruction":{})", source.line, json_text(source.text)));
        }
        since[slot] = end;
    };
    trace.name_process(Trace::kWarps, fmt::format("SM {}", sm));
    for (unsigned slot = 0; slot < slots; ++slot) {
        trace.name_track(Trace::kWarps, slot, fmt::format("w{:02}", slot));
    }
    for (Cycle busy = 0; busy < kMostTraced && trace.events() < kMostTraced && gpu.step();) {
        const std::vector<WarpState> states = gpu.last_states(sm);
        bool any = false;
        for (unsigned slot = 0; slot < slots; ++slot) {
            any = any || states[slot].stall != Stall::Vacant;
            if (states[slot].stall != open[slot].stall || states[slot].pc != open[slot].pc) {
                close(slot, gpu.now() - 1);
                open[slot] = states[slot];
            }
        }
        busy += any ? 1 : 0;
    }
    for (unsigned slot = 0; slot < slots; ++slot) {
        close(slot, gpu.now());
    }
}

}  // namespace

std::string csv_cell(std::string_view text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
    for (const char letter : text) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return cell + '"';
}

std::string lines_csv(const Gpu& gpu) {
    std::string csv =
        "launch,kernel,file,line,warp_instructions,thread_instructions,branches,divergent_branches,"
        "load_requests,load_sectors,store_requests,store_sectors,bank_conflicts";
    for (const StallInfo& stall : kStalls) {
        csv += fmt::format(",{}_cycles", stall.key);
    }
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        const LaunchResult launch = gpu.launch(index);
        for (const LineCounters& line : LaunchMetrics(launch, gpu.config()).lines) {
            const InstructionCounters& c = line.counters;
            csv += fmt::format("\r\n{},{},{},{},{},{},{},{},{},{},{},{},{}", index + 1,
                               csv_cell(launch.kernel().source_name), csv_cell(line.file),
                               line.line, c.warp_instructions, c.thread_instructions, c.branches,
                               c.divergent_branches, c.global.load_requests, c.global.load_sectors,
                               c.global.store_requests, c.global.store_sectors,
                               c.shared.bank_conflicts);
            for (const Count cycles : c.stalls) {
                csv += fmt::format(",{}", cycles);
            }
        }
    }
    return csv + "\r\n";
}

std::string perfetto_trace(const Gpu& ended, Gpu replay, unsigned sm) {
    constexpr std::array<const char*, 3> kPrefixes = {"", "to the device: ", "to the host: "};
    Trace trace(ended.config().chip.clock_mhz);
    trace.name_process(Trace::kStreams, ended.is_estimate() ? "Streams, estimated" : "Streams");
    std::map<std::uint32_t, bool> named;
    for (const StreamSpan& span : spans_of(ended, kMostTraced / 4)) {
        if (!std::exchange(named[span.stream], true)) {
            trace.name_track(Trace::kStreams, span.stream, fmt::format("Stream {}", span.stream));
        }
        trace.slice(Trace::kStreams, span.stream,
                    kPrefixes[static_cast<std::size_t>(span.kind)] + span.name, span.start,
                    span.start + span.cycles);
    }
    if (!ended.options().functional) {
        trace_warps(trace, replay, sm);
    }
    return std::move(trace).finish();
}

}  // namespace warpscope
