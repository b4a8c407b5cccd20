#include "gpu/race_check.h"

#include <algorithm>

#include "sm/resident_blocks.h"
#include "support/archive.h"

namespace warpscope {

std::optional<Step> RaceCheck::step_of(std::size_t command) const {
    const auto after = std::ranges::upper_bound(issued_, command, {}, &Issued::position);
    if (after == issued_.begin() || (after - 1)->position != command || (after - 1)->is_host) {
        return std::nullopt;
    }
    return static_cast<Step>(after - 1 - issued_.begin());
}

void RaceCheck::await_command(std::size_t command, Clock& clock) const {
    if (const std::optional<Step> step = step_of(command);
        step && clock.at(issued_[*step].stream) <= *step) {
        clock.join(issued_[*step].before);
        clock.raise(issued_[*step].stream, *step + 1);
    }
}

void RaceCheck::await_all(Clock& clock) const {
    for (const auto& last : last_steps_) {
        await_command(issued_[last.second].position, clock);
    }
}

/// What a command put in that stream now would follow. The default stream and the blocking ones
/// wait for each other.
void RaceCheck::await_turn(std::uint32_t stream, Clock& clock) const {
    for (const auto& [other, step] : last_steps_) {
        if (other == stream || (stream == 0 && !log_->is_non_blocking(other)) ||
            (other == 0 && !log_->is_non_blocking(stream))) {
            await_command(issued_[step].position, clock);
        }
    }
}

void RaceCheck::read_note(std::size_t index, DeviceMemory& memory) {
    const HostNote& note = log_->host_trace->notes[index];
    const auto stream = static_cast<std::uint32_t>(note.subject);
    if (note.kind == HostNote::Kind::Call) {
        call_ = index;
    } else if (note.kind == HostNote::Kind::AwaitCommand) {
        await_command(static_cast<std::size_t>(note.subject), host_);
    } else if (note.kind == HostNote::Kind::AwaitStream && stream != 0) {
        if (const auto last = last_steps_.find(stream); last != last_steps_.end()) {
            await_command(issued_[last->second].position, host_);
        }
    } else if (note.kind == HostNote::Kind::AwaitStream || note.kind == HostNote::Kind::AwaitTurn) {
        await_turn(stream, host_);
    } else if (note.kind == HostNote::Kind::AwaitDevice) {
        await_all(host_);
    } else {
        const auto step = static_cast<Step>(issued_.size());
        issued_.push_back({note.position, index, kHostStream, true, true, host_});
        hear_host(step, note, memory);
        host_ = issued_[step].before;
        host_.raise(kHostStream, step + 1);
    }
}

/// A native program's accesses are not all seen, so it may have read any flag within its reach.
void RaceCheck::hear_host(Step step, const HostNote& note, DeviceMemory& memory) {
    RaceDetector& races = memory.races();
    const bool writes = note.kind == HostNote::Kind::Write;
    if (races.has_flags()) {
        for (const Allocation* buffer : memory.buffers()) {
            const Bytes first = physical_of(buffer->address);
            races.listen(first, first + (buffer->is_mapped ? buffer->bytes : 0),
                         issued_[step].before);
        }
        for (const auto& [first, end] : note.stretches) {
            races.listen(first, writes ? first : end, issued_[step].before);
        }
    }
    for (const auto& [first, end] : note.stretches) {
        races.hear(origin_of(step), first, end, {.writes = writes}, true);
    }
}

/// Without a trace, each wait and each setting up of memory is taken to order everything.
void RaceCheck::read_command(std::size_t index) {
    const auto* launch = log_->find<QueuedLaunch>(index);
    const auto* mark = log_->find<MarkCommand>(index);
    // Those of no stream only keep the simulator's books.
    if (log_->stream_of(index) == kHostStream) {
        if (!log_->host_trace && (log_->find<WaitCommand>(index) != nullptr ||
                                  log_->find<CopyCommand>(index) != nullptr)) {
            await_all(host_);
        }
        return;
    }
    const bool touches_nothing = mark != nullptr || log_->find<MigrateCommand>(index) != nullptr;
    Issued issued = {index, call_, log_->stream_of(index), false, touches_nothing, host_};
    await_turn(issued.stream, issued.before);
    if (mark != nullptr && mark->after) {
        await_command(*mark->after, issued.before);
    }
    issued.image = launch != nullptr ? launch->prepared().image : nullptr;
    last_steps_[issued.stream] = static_cast<Step>(issued_.size());
    issued_.push_back(std::move(issued));
}

void RaceCheck::read_batch(DeviceMemory& memory) {
    for (;; ++next_command_) {
        const HostTrace* trace = log_->host_trace.get();
        while (trace != nullptr && next_note_ < trace->notes.size() &&
               trace->notes[next_note_].position <= next_command_) {
            read_note(next_note_++, memory);
        }
        if (next_command_ == log_->size() || log_->find<WaitCommand>(next_command_) != nullptr) {
            return;
        }
        read_command(next_command_);
    }
}

void RaceCheck::end_batch(const Streams& streams, DeviceMemory& memory) {
    read_batch(memory);
    if (next_command_ < log_->size()) {
        read_command(next_command_++);
    }
    const auto is_over = [&](const auto& last) {
        return host_.at(last.first) > last.second && streams.is_done(issued_[last.second].position);
    };
    if (!issued_.empty() && std::ranges::all_of(last_steps_, is_over) && !memory.races().race() &&
        !memory.races().unwritten_read()) {
        memory.races().forget();
        issued_.clear();
        last_steps_.clear();
        host_ = {};
    }
}

void RaceCheck::hear_rows(Step step, Address start, Bytes bytes, Bytes rows, Bytes pitch,
                          StretchTouch touch, DeviceMemory& memory) const {
    const bool is_dense = pitch == bytes;
    for (Bytes row = 0; start != 0 && bytes != 0 && row < (is_dense ? 1 : rows); ++row) {
        const Bytes first = physical_of(start) + row * pitch;
        memory.races().hear(origin_of(step), first, first + (is_dense ? rows * bytes : bytes),
                            touch, false);
    }
}

void RaceCheck::note_ready(std::size_t command, DeviceMemory& memory) {
    read_batch(memory);
    const std::optional<Step> step = step_of(command);
    if (!step || issued_[*step].image || log_->find<HostCallCommand>(command) != nullptr ||
        std::exchange(issued_[*step].is_heard, true)) {
        return;
    }
    if (const auto* copy = log_->find<TransferCommand>(command)) {
        const Bytes bytes = copy->bytes / copy->rows;
        hear_rows(*step, copy->buffer.address + copy->offset, bytes, copy->rows, copy->pitch,
                  {.writes = copy->to_device}, memory);
        hear_rows(*step, copy->pinned, bytes, copy->rows, copy->pinned_pitch,
                  {.writes = !copy->to_device}, memory);
    } else if (const auto* fill = log_->find<FillCommand>(command)) {
        const auto value =
            static_cast<std::int16_t>(fill->source == 0 ? std::to_integer<int>(fill->value) : -1);
        hear_rows(*step, fill->source, fill->bytes, fill->rows, fill->source_pitch, {}, memory);
        hear_rows(*step, fill->destination, fill->bytes, fill->rows, fill->pitch,
                  {.writes = true, .fill = value}, memory);
    }
}

std::span<const HostNote> RaceCheck::accesses_of_function(std::size_t command) const {
    const HostTrace* trace = log_->host_trace.get();
    return trace != nullptr && trace->functions.contains(command) ? trace->functions.at(command)
                                                                  : std::span<const HostNote>();
}

void RaceCheck::note_function(std::size_t command, DeviceMemory& memory) {
    const Step step = step_of(command).value();
    issued_[step].is_heard = true;
    for (const HostNote& note : accesses_of_function(command)) {
        hear_host(step, note, memory);
    }
}

void RaceCheck::begin_launch(std::size_t command, DeviceMemory& memory) {
    const Step step = step_of(command).value();
    issued_[step].is_heard = true;
    const LaunchImage& image = *issued_[step].image;
    std::shared_ptr<KernelRoles>& roles = roles_[&image.kernel];
    if (!roles) {
        roles = std::make_shared<KernelRoles>(image.kernel);
    }
    memory.races().begin_launch(origin_of(step), image, roles,
                                !core_place(log_->config(), 0, true).independent_threads, memory);
}

std::optional<Fault> RaceCheck::finding(const DeviceMemory& memory, bool is_idle,
                                        bool is_over) const {
    const std::optional<Race>& race = memory.races().race();
    const std::optional<Race>& read = memory.races().unwritten_read();
    if (!read) {
        return race ? std::optional(describe(*race, memory)) : std::nullopt;
    }
    const auto is_that_read = [&](const RaceSide& side) {
        return side.step == read->side.step && line_of_side(side, 0) == line_of_side(read->side, 0);
    };
    if (race && (race->side.step != race->other.step || is_that_read(race->side) ||
                 is_that_read(race->other))) {
        return describe(*race, memory);
    }
    const auto may_race = [&](const Issued& other) {
        return !other.is_heard &&
               other.before.at(issued_[read->side.step].stream) <= read->side.step;
    };
    if (race || is_over || (is_idle && std::ranges::none_of(issued_, may_race))) {
        return describe_unwritten(*read, memory);
    }
    return std::nullopt;
}

void RaceCheck::archive(Archive& keep) {
    keep(next_command_, next_note_, call_, issued_, host_, last_steps_);
    for (Issued& issued : issued_) {
        const auto* launch = issued.is_host ? nullptr : log_->find<QueuedLaunch>(issued.position);
        issued.image = launch != nullptr ? launch->prepared().image : nullptr;
    }
}

}  // namespace warpscope
