// A race in words: the place, both sides, and what would put them in order.
#include <fmt/core.h>

#include "functional/diagnosis.h"
#include "gpu/race_check.h"
#include "support/suggest.h"

namespace warpscope {
namespace {

std::string place_in_buffer(Bytes physical, const DeviceMemory& memory) {
    for (const Allocation* buffer : memory.buffers()) {
        if (const Bytes offset = physical - physical_of(buffer->address); offset < buffer->bytes) {
            return fmt::format("offset {} of buffer {}", offset, quote(buffer->name));
        }
    }
    return "a buffer that has been freed";
}

std::string stream_in_words(std::uint32_t stream) {
    return stream == 0 ? "the default stream" : fmt::format("stream {}", stream);
}

/// The start of the narrower side's element, in a race on shared memory.
std::uint32_t element_of(const Race& race, const Kernel& kernel) {
    const auto bytes = [&](const RaceSide& side) {
        return kernel.sources[side.pc]
            .part_at(race.place, std::max(1U, kernel.code[side.pc].access_bytes()))
            .bytes;
    };
    return static_cast<std::uint32_t>(race.place -
                                      race.place % std::min(bytes(race.side), bytes(race.other)));
}

bool is_thread(const RaceSide& side) {
    return side.pc != kNoPc;
}

/// Null unless the access is one that a thread only started.
const char* agent_of(const LaunchImage& image, const RaceSide& side) {
    const Instruction& instruction = image.kernel.code[side.pc];
    if (!instruction.traits().has(OpcodeTraits::kBackground)) {
        return nullptr;
    }
    return instruction.opcode == Opcode::BulkCopy ? "a bulk copy" : "a wgmma";
}

}  // namespace

bool RaceCheck::is_function(const RaceSide& side) const {
    const Issued& issued = issued_[side.step];
    return !issued.is_host && !accesses_of_function(issued.position).empty();
}

/// That of the host's access, or of the call that made the command. Null without a trace.
const HostNote* RaceCheck::note_of(const RaceSide& side, Bytes place) const {
    constexpr Bytes kWidestElement = 16;
    const Issued& issued = issued_[side.step];
    if (is_function(side)) {
        for (const HostNote& note : accesses_of_function(issued.position)) {
            if ((note.kind == HostNote::Kind::Write) == side.writes &&
                note.overlaps(place, place + kWidestElement)) {
                return &note;
            }
        }
    }
    return issued.note == kNone ? nullptr : &log_->host_trace->notes[issued.note];
}

std::string RaceCheck::verb_of(const RaceSide& side) const {
    if (is_thread(side) &&
        issued_[side.step].image->kernel.code[side.pc].opcode == Opcode::Atomic) {
        return "atomically updates";
    }
    return side.writes ? "writes" : "reads";
}

/// It leaves out what it has in common with the side named before it.
std::string RaceCheck::name_of(const RaceSide& side, const RaceSide& beside) const {
    const Issued& issued = issued_[side.step];
    if (issued.is_host) {
        return "the host";
    }
    if (is_function(side)) {
        return "a host function in " + stream_in_words(issued.stream);
    }
    if (!is_thread(side)) {
        const HostNote* call = note_of(side, 0);
        return fmt::format("{} in {}", call == nullptr ? "a copy or fill" : call->name,
                           stream_in_words(issued.stream));
    }
    const LaunchRequest& request = issued.image->request;
    const bool is_known = side.thread != RaceSide::kSomeThread;
    std::string name =
        is_known ? "thread " + coordinates(request.block.at(side.thread)) : "a thread";
    if (const char* agent = agent_of(*issued.image, side)) {
        name = fmt::format("{} of warp {}", agent, side.thread / kWarpSize);
        name = is_known ? name : agent;
    }
    if (is_known && (side.step != beside.step || side.block != beside.block)) {
        name += " of block " + coordinates(issued.image->block_at(side.block));
    }
    if (side.step != beside.step) {
        name += fmt::format(" of kernel {} in {}", quote(issued.image->kernel.source_name),
                            stream_in_words(issued.stream));
    }
    return name;
}

/// Empty if it has none, as a native program's calls do not.
std::string RaceCheck::line_of_side(const RaceSide& side, Bytes place) const {
    if (is_thread(side)) {
        return " at " + place_of(*issued_[side.step].image, side.pc, place);
    }
    const HostNote* note = note_of(side, place);
    return note == nullptr || note->where.line == 0
               ? ""
               : fmt::format(" at {}:{}", file_name(note->where.file), note->where.line);
}

std::string RaceCheck::cure_for(const Race& race) const {
    if (issued_[race.side.step].is_host || issued_[race.other.step].is_host) {
        return "and the host has not waited for it";
    }
    if (race.side.step != race.other.step) {
        return "and neither stream waits for the other";
    }
    const LaunchImage& image = *issued_[race.side.step].image;
    const bool in_one_cluster =
        race.side.block / image.cluster_blocks == race.other.block / image.cluster_blocks;
    if (in_one_cluster &&
        (agent_of(image, race.side) != nullptr || agent_of(image, race.other) != nullptr)) {
        return "with no wait and barrier between them";
    }
    if (race.side.block != race.other.block && in_one_cluster) {
        return "with no cluster.sync() between them";
    }
    if (race.side.block != race.other.block) {
        return "with no __threadfence() and flag between them";
    }
    return race.side.thread / kWarpSize == race.other.thread / kWarpSize
               ? "with no __syncwarp() or __syncthreads() between them"
               : "with no __syncthreads() between them";
}

Fault RaceCheck::fault_at(const RaceSide& side, Bytes place, const std::string& cause) const {
    const Issued& issued = issued_[side.step];
    if (is_thread(side)) {
        const LaunchImage& image = *issued.image;
        if (side.thread == RaceSide::kSomeThread) {
            return {location_of(image, side.pc, place), cause, {}};
        }
        if (agent_of(image, side) != nullptr) {
            return {location_of(image, side.pc, place),
                    fmt::format("kernel {}, block {}: {}", quote(image.kernel.source_name),
                                coordinates(image.block_at(side.block)), cause),
                    {}};
        }
        return fault_in_thread(image, image.block_at(side.block), side.thread, side.pc, cause,
                               place);
    }
    const HostNote* note = note_of(side, place);
    Fault fault = {note == nullptr ? SourceLocation() : note->where, cause, {}};
    if (note != nullptr && issued.is_host && note->where.line == 0) {
        fault.notes.push_back("the host's last call before that was " + note->name);
    }
    return fault;
}

/// The fault lies with the side that the host issued later, which is the one that failed to wait.
Fault RaceCheck::describe(const Race& race, const DeviceMemory& memory) const {
    const bool is_reversed = race.side.step < race.other.step;
    const RaceSide& side = is_reversed ? race.other : race.side;
    const RaceSide& other = is_reversed ? race.side : race.other;
    const std::string place =
        race.is_shared ? place_in(issued_[side.step].image->kernel.shared_arrays,
                                  element_of(race, issued_[side.step].image->kernel), "shared")
                       : place_in_buffer(race.place, memory);
    const bool is_this_thread = is_thread(side) && side.thread != RaceSide::kSomeThread &&
                                agent_of(*issued_[side.step].image, side) == nullptr;
    std::string first = is_this_thread ? "this thread" : name_of(side, other);
    if (is_this_thread && side.step != other.step) {
        first += ", in " + stream_in_words(issued_[side.step].stream) + ",";
    }
    Fault fault = fault_at(side, race.place,
                           fmt::format("race at {}: {} {} it, and {} {} it{}, {}", place, first,
                                       verb_of(side), name_of(other, side), verb_of(other),
                                       line_of_side(other, race.place), cure_for(race)));
    for (const RaceSide* each : {&side, &other}) {
        const Issued& issued = issued_[each->step];
        if (const std::string line = line_of_side({each->step}, race.place);
            is_thread(*each) && side.step != other.step && !line.empty()) {
            fault.notes.push_back(fmt::format("{} in {} was launched{}",
                                              quote(issued.image->kernel.source_name),
                                              stream_in_words(issued.stream), line));
        }
    }
    return fault;
}

Fault RaceCheck::describe_unwritten(const Race& read, const DeviceMemory& memory) const {
    return fault_at(read.side, read.place,
                    "uninitialised read at " + place_in_buffer(read.place, memory) +
                        ", which no copy, cudaMemset or kernel has written");
}

}  // namespace warpscope
