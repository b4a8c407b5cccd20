#include "gpu/streams.h"

#include <algorithm>

namespace warpscope {

std::uint32_t Streams::stream_of(std::size_t command) const {
    if (serial_) {
        return 0;
    }
    if (const auto* launch = std::get_if<LaunchCommand>(&(*commands_)[command])) {
        return launch->image->request.stream;
    }
    const auto* transfer = std::get_if<TransferCommand>(&(*commands_)[command]);
    return transfer == nullptr ? 0 : transfer->stream;
}

void Streams::take_more() {
    while (next_ < commands_->size() && !streams_.contains(0) &&
           (stream_of(next_) != 0 || streams_.empty())) {
        streams_[stream_of(next_)].commands.push(next_);
        ++next_;
    }
}

std::vector<std::size_t> Streams::ready() const {
    std::vector<std::size_t> commands;
    for (const auto& entry : streams_) {
        if (!entry.second.started) {
            commands.push_back(entry.second.commands.front());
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
    take_more();
}

}  // namespace warpscope
