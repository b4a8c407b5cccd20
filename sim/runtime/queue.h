// The host's view of the streams: what it has put in each, and what it waits for. The GPU runs only
// while the host waits.
#pragma once

#include <functional>

#include "gpu/gpu.h"
#include "runtime/host_tracer.h"

namespace warpscope::runtime {

/// The GPU is told of the host's own time only in steps of this or more while it has work. That is
/// about what a call into the driver takes, and it keeps `run` and `exec` to the same cycles.
inline constexpr std::uint64_t kHostStepNanoseconds = 5000;

/// Thrown by a call that cannot begin until the GPU has run. The call is then made again.
struct Postponed {};

class Queue {
public:
    /// Opens the log, and starts by waiting for what is in it.
    explicit Queue(CommandLog& log);

    /// Who makes the call in hand, and whether stream 0 then means that thread's own.
    void set_caller(Host& host, bool per_thread);
    Host& caller() const { return *host_; }

    /// Returns the handle.
    Word create_stream(unsigned flags);
    void destroy_stream(Word handle);
    void destroy_streams() { flags_ = {{0, 0}}, by_thread_.clear(); }
    /// The log's number for a cudaStream_t. Throws Refusal.
    std::uint32_t stream(Word handle);
    unsigned flags(std::uint32_t stream) const { return flags_.at(stream); }

    std::size_t next_command() const { return log_.size(); }
    /// Says that the log's last command is in this stream.
    void note_added(std::uint32_t stream);
    /// Is called with what the log's last command delivers, after the wait in which it ends.
    void on_delivery(std::function<void(const Delivery&)> take);
    void ignore_delivery(std::size_t command) { awaited_.erase(command); }
    bool is_busy() const { return !pending_.empty(); }
    /// Whether a kernel in flight may be exchanging flags with the host, through memory they share.
    bool may_signal() const { return may_signal_; }
    void note_signalling_launch() { may_signal_ = true; }

    /// Before a command: tells the GPU how late the host has come. It may throw Postponed.
    void report_host_time();
    /// Holds up the host while this much moves at `percent` of the link's bandwidth.
    void spend_on_link(Bytes bytes, std::uint32_t percent) {
        host_->nanoseconds_in_calls +=
            bytes * 100'000 / (Bytes{log_.config().link.megabytes_per_second} * percent);
    }
    /// Lets the GPU catch up with the host's clock, and waits for nothing else.
    void poll();
    /// What `is_done` says once the GPU has caught up. It may throw Postponed.
    bool query(const std::function<bool()>& is_done);
    bool is_stream_done(std::uint32_t stream) const { return !last_awaited(stream); }

    void add_function(const HostFunction& function, std::uint32_t stream);
    /// Those that have not begun, by their commands.
    std::map<std::size_t, HostFunction>& functions() { return functions_; }

    // These hold back the call's return. They do nothing if the work is done.
    void wait_for(std::size_t command);
    void wait_for_stream(std::uint32_t stream);
    void wait_for_device();

    // These throw Postponed unless the work is done. They are waits that the program can count on,
    // and tell the tracer so.
    void require_idle();
    /// All that a command put in the stream now would have to follow.
    void require_turn(std::uint32_t stream);

    void postpone_if_waiting() const;

    bool is_waiting() const { return is_waiting_; }
    /// The GPU must have reached the log's last wait or a host function, or have faulted.
    void resume();
    void attach(const Gpu& gpu) { gpu_ = &gpu; }
    const Gpu& gpu() const { return *gpu_; }
    HostTracer& tracer() { return tracer_; }

private:
    /// The latest of the pending commands that synchronising with the stream waits for.
    std::optional<std::size_t> last_awaited(std::uint32_t stream) const;
    std::uint64_t unreported_time() const { return host_->clock() - reported_; }
    void catch_up_clock();

    CommandLog& log_;
    HostTracer tracer_;
    const Gpu* gpu_ = nullptr;
    std::map<std::uint32_t, unsigned> flags_ = {{0, 0}};  ///< Of the streams that exist.
    std::map<std::uint32_t, std::size_t> pending_;        ///< Each busy stream's last command.
    std::map<std::size_t, std::function<void(const Delivery&)>> awaited_;
    std::map<std::size_t, HostFunction> functions_;
    std::map<std::pair<const Host*, Word>, std::uint32_t> by_thread_;  ///< Their default streams.
    Host* host_ = nullptr;
    bool is_per_thread_ = false;
    std::uint64_t reported_ = 0;  ///< The host's clock, as far as the log has it.
    bool may_signal_ = false;
    bool has_work_ = false;    ///< Something that takes time is pending.
    bool has_polled_ = false;  ///< For the query in hand.
    std::uint32_t streams_made_ = 0;
    std::size_t idle_at_ = SIZE_MAX;  ///< The log's length after the last wait for everything.
    bool is_waiting_ = false;
};

}  // namespace warpscope::runtime
