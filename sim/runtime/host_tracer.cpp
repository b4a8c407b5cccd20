#include "runtime/host_tracer.h"

namespace warpscope::runtime {

void HostTracer::start() {
    log_.host_trace = std::make_shared<HostTrace>();
    trace_ = log_.host_trace.get();
}

void HostTracer::begin_call(std::string_view name) {
    if (is_on()) {
        call_ = name;
        is_call_noted_ = false;
    }
}

void HostTracer::note_command(const Host& host) {
    if (is_on() && !std::exchange(is_call_noted_, true)) {
        trace_->notes.push_back({HostNote::Kind::Call, log_.size() - 1, 0, call_, host.where()});
    }
}

void HostTracer::note_exposure() {
    if (is_on()) {
        trace_->has_open_accesses = trace_->has_open_accesses && !exposed_.empty();
        exposed_[log_.stream_of(log_.size() - 1)] = log_.size() - 1;
    }
}

void HostTracer::add_wait(HostNote::Kind kind, std::uint64_t subject) {
    trace_->notes.push_back({kind, log_.size(), subject});
    open_.clear();
}

void HostTracer::close_exposure(std::uint32_t stream, std::size_t last) {
    std::erase_if(exposed_, [&](const auto& entry) {
        return entry.second <= last &&
               (entry.first == stream || (stream == 0 && !log_.is_non_blocking(entry.first)));
    });
}

void HostTracer::await_command(std::size_t command) {
    if (is_on()) {
        add_wait(HostNote::Kind::AwaitCommand, command);
        close_exposure(log_.stream_of(command), command);
    }
}

void HostTracer::await_stream(std::uint32_t stream) {
    if (is_on()) {
        add_wait(HostNote::Kind::AwaitStream, stream);
        close_exposure(stream, SIZE_MAX);
    }
}

void HostTracer::await_turn(std::uint32_t stream) {
    if (is_on()) {
        add_wait(HostNote::Kind::AwaitTurn, stream);
        close_exposure(stream, SIZE_MAX);
    }
}

void HostTracer::await_device() {
    if (is_on()) {
        add_wait(HostNote::Kind::AwaitDevice, 0);
        exposed_.clear();
    }
}

/// A function can tell the program that it has begun through plain memory, which is not watched. So
/// it is taken to have done so.
void HostTracer::begin_function(std::size_t command) {
    if (is_on()) {
        await_command(command);
        function_ = command;
        open_in_function_.clear();
    }
}

void HostTracer::end_function() {
    function_.reset();
}

void HostTracer::note_access(const HostAccess& access,
                             const std::function<SourceLocation()>& where) {
    if (access.is_in_function ? !function_ : exposed_.empty()) {
        return;
    }
    const std::size_t position = log_.size();
    std::vector<HostNote>& notes =
        access.is_in_function ? trace_->functions[*function_] : trace_->notes;
    OpenNotes& open = access.is_in_function ? open_in_function_ : open_;
    if (!open.empty() && notes[open.begin()->second].position != position) {
        open.clear();
    }
    const auto [entry, is_new] = open.try_emplace({access.line, access.writes}, notes.size());
    if (is_new) {
        notes.push_back({access.writes ? HostNote::Kind::Write : HostNote::Kind::Read, position, 0,
                         call_, where()});
    }
    const Bytes first = physical_of(access.address);
    notes[entry->second].add_stretch(first, first + access.bytes);
    trace_->has_open_accesses = true;
}

}  // namespace warpscope::runtime
