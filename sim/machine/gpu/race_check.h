// Puts the log's commands and the host's accesses in the order that CUDA promises, whatever order
// they run in here. It tells the race detector of each, and words what that finds.
#pragma once

#include <optional>
#include <span>

#include "functional/fault.h"
#include "functional/races/detector.h"
#include "gpu/host_trace.h"
#include "gpu/streams.h"

namespace warpscope {

class RaceCheck {
public:
    /// `log` must outlive this and its copies.
    explicit RaceCheck(const CommandLog& log) : log_(&log) {}

    /// All that the command follows is done. A launch may still have to wait for room.
    void note_ready(std::size_t command, DeviceMemory& memory);
    void begin_launch(std::size_t command, DeviceMemory& memory);
    /// The host has run the function of that command.
    void note_function(std::size_t command, DeviceMemory& memory);
    /// The host's wait is over, or the log has ended.
    void end_batch(const Streams& streams, DeviceMemory& memory);

    /// A read of what nothing has written is held back while a write that races with it may yet
    /// come, since that says more. It is not if the run `is_over`.
    std::optional<Fault> finding(const DeviceMemory& memory, bool is_idle, bool is_over) const;

    void archive(Archive& keep);

private:
    static constexpr std::size_t kNone = ~std::size_t{0};

    /// A command in a stream, or the accesses of one line of the host's.
    struct Issued {
        std::size_t position = 0;  ///< In the log. The host's accesses come before that command.
        std::size_t note = kNone;  ///< Those accesses, or the call that made the command.
        std::uint32_t stream = 0;
        bool is_host = false;
        bool is_heard = false;
        Clock before;
        std::shared_ptr<const LaunchImage> image = {};

        void archive(auto& keep) { keep(position, note, stream, is_host, is_heard, before); }
    };

    /// Takes the commands up to the next wait.
    void read_batch(DeviceMemory& memory);
    void read_note(std::size_t index, DeviceMemory& memory);
    void read_command(std::size_t index);
    void await_turn(std::uint32_t stream, Clock& clock) const;
    void await_all(Clock& clock) const;
    void await_command(std::size_t command, Clock& clock) const;
    std::optional<Step> step_of(std::size_t command) const;
    RaceDetector::Origin origin_of(Step step) const {
        return {step, issued_[step].stream, issued_[step].before};
    }
    /// What the flags that it reads tell is added to what the step follows.
    void hear_host(Step step, const HostNote& note, DeviceMemory& memory);
    std::span<const HostNote> accesses_of_function(std::size_t command) const;
    void hear_rows(Step step, Address start, Bytes bytes, Bytes rows, Bytes pitch,
                   StretchTouch touch, DeviceMemory& memory) const;

    // Wording.
    const HostNote* note_of(const RaceSide& side, Bytes place) const;
    bool is_function(const RaceSide& side) const;
    Fault fault_at(const RaceSide& side, Bytes place, const std::string& cause) const;
    Fault describe(const Race& race, const DeviceMemory& memory) const;
    Fault describe_unwritten(const Race& read, const DeviceMemory& memory) const;
    std::string name_of(const RaceSide& side, const RaceSide& beside) const;
    std::string verb_of(const RaceSide& side) const;
    std::string line_of_side(const RaceSide& side, Bytes place) const;
    std::string cure_for(const Race& race) const;

    const CommandLog* log_;
    std::size_t next_command_ = 0;
    std::size_t next_note_ = 0;
    std::size_t call_ = kNone;
    std::vector<Issued> issued_;  ///< By step, since the host last waited for everything.
    Clock host_;
    std::map<std::uint32_t, Step> last_steps_;  ///< By stream.
    std::map<const Kernel*, std::shared_ptr<KernelRoles>> roles_;
};

}  // namespace warpscope
