#include "gpu/streams.h"

#include <algorithm>
#include <cstdint>

namespace warpscope {

std::uint32_t Streams::stream_of(std::size_t command) const {
    return serial_ ? 0 : log_->stream_of(command);
}

void Streams::take_more() {
    for (; next_ < log_->size() && next_wait() == nullptr; ++next_) {
        streams_[stream_of(next_)].commands.push(next_);
    }
}

bool Streams::is_done(std::size_t command) const {
    if (command < log_->dropped()) {
        return true;
    }
    const auto stream = streams_.find(stream_of(command));
    return command < next_ &&
           (stream == streams_.end() || stream->second.commands.front() > command);
}

const WaitCommand* Streams::next_wait() const {
    return next_ == log_->size() ? nullptr : log_->find<WaitCommand>(next_);
}

bool Streams::pass_wait() {
    const WaitCommand* wait = next_wait();
    const bool is_over =
        wait != nullptr &&
        (wait->command && !serial_ ? is_done(*wait->command) && !streams_.contains(kHostStream)
                                   : streams_.empty());
    next_ += is_over ? 1 : 0;
    return is_over;
}

bool Streams::holds_anything_back(std::size_t command) const {
    const WaitCommand* wait = next_wait();
    return streams_.size() != 2 || streams_.begin()->second.commands.front() > command ||
           (wait != nullptr && wait->command.value_or(SIZE_MAX) <= command);
}

std::vector<std::size_t> Streams::ready() const {
    // The oldest command that is not done, of each kind of stream.
    std::size_t of_any = SIZE_MAX;
    std::size_t of_host = SIZE_MAX;
    std::size_t of_default = SIZE_MAX;
    std::size_t of_blocking = SIZE_MAX;
    for (const auto& [number, stream] : streams_) {
        const std::size_t first = stream.commands.front();
        of_any = std::min(of_any, first);
        if (!log_->is_non_blocking(number)) {
            std::size_t& oldest =
                number == kHostStream ? of_host : (number == 0 ? of_default : of_blocking);
            oldest = std::min(oldest, first);
        }
    }
    std::vector<std::size_t> commands;
    for (const auto& [number, stream] : streams_) {
        const std::size_t first = stream.commands.front();
        std::size_t last_allowed = of_host;
        if (log_->find<CopyCommand>(first) != nullptr ||
            log_->find<FreeCommand>(first) != nullptr) {
            last_allowed = of_any;
        } else if (number != kHostStream && !log_->is_non_blocking(number)) {
            last_allowed = std::min(of_host, number == 0 ? of_blocking : of_default);
        }
        if (!stream.started && first <= last_allowed) {
            commands.push_back(first);
        }
    }
    std::ranges::sort(commands);
    return commands;
}

void Streams::finish(std::size_t command) {
    const auto stream = streams_.find(stream_of(command));
    stream->second.commands.pop();
    stream->second.started = false;
    if (stream->second.commands.empty()) {
        streams_.erase(stream);
    }
}

}  // namespace warpscope
