// Which of the log's commands may start: each stream runs its own in order.
#pragma once

#include <map>
#include <vector>

#include "gpu/command_log.h"
#include "support/ring.h"

namespace warpscope {

/// Stream 0 is CUDA's default stream. Its commands and those of every stream that is not
/// non-blocking wait for each other, in the order of the log.
class Streams {
public:
    /// With `serial`, every command counts as stream 0. `log` must outlive this and its copies.
    Streams(const CommandLog& log, bool serial) : log_(&log), serial_(serial) { take_more(); }

    bool all_done() const { return streams_.empty() && next_ == log_->size(); }
    bool is_done(std::size_t command) const;
    /// Passes the host's wait, if that is what comes next and it is over.
    bool pass_wait();
    /// Queues the log's commands, up to the next wait.
    void take_more();

    /// The commands that wait for nothing earlier, as indices into the log, in order.
    std::vector<std::size_t> ready() const;
    /// False if nothing but the end of an earlier command can follow from the end of this one.
    bool holds_anything_back(std::size_t command) const;
    void start(std::size_t command) { streams_.at(stream_of(command)).started = true; }
    void finish(std::size_t command);

    void archive(auto& keep) { keep(next_, streams_); }

private:
    struct Stream {
        Ring<std::size_t> commands;
        bool started = false;  ///< The first of them.

        void archive(auto& keep) { keep(commands, started); }
    };

    std::uint32_t stream_of(std::size_t command) const;
    const WaitCommand* next_wait() const;

    const CommandLog* log_;
    bool serial_;
    std::size_t next_ = 0;
    std::map<std::uint32_t, Stream> streams_;  ///< None is empty.
};

}  // namespace warpscope
