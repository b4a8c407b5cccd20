// The interpreter of host code. The program reaches nothing but its own objects and its services.
#pragma once

#include <optional>

#include "cuda/host/loaded_routine.h"
#include "cuda/host/strip_runner.h"

namespace warpscope::cuda {

/// Stops the program. `calls` holds the user's lines that were running, innermost first.
struct HostFault {
    std::string cause;
    std::vector<Position> calls;
};

class Machine {
public:
    /// Both give the same results, and stop at the same places after the same counts of steps.
    enum class Mode : std::uint8_t {
        Fast,
        Plain,  ///< With no fused steps, strips or loans.
    };

    /// The first three must outlive it.
    Machine(const Executable& executable, const Sources& sources, const Environment& environment,
            Mode mode = Mode::Fast);
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;

    /// Lays out the globals, and makes ready to call main. This and `run` throw HostFault.
    void start(const std::vector<std::string>& arguments);
    /// Runs for about this many steps, or until a service pauses or ends the program.
    void run(std::int64_t steps);
    void pause() { paused_ = true; }
    /// Pauses, to make the call in hand again when it next runs.
    void postpone() { postponed_ = paused_ = true; }
    /// Between runs: calls a function as another thread would, and pauses when that returns.
    void interrupt(std::uint64_t function, Words arguments);
    bool is_interrupted() const { return base_ != frames_.data(); }
    void finish(int status) { status_ = status, pause(); }
    std::optional<int> status() const { return status_; }
    /// An estimate from the lengths of the loops and functions that have run.
    std::uint64_t steps_run() const { return granted_ - static_cast<std::uint64_t>(fuel_); }
    std::uint64_t turns_in_strips() const { return turns_in_strips_; }
    void charge(std::uint64_t steps) { fuel_ -= static_cast<std::int64_t>(steps); }

    // For services.
    HostMemory& memory() { return memory_; }
    RandomNumbers& random() { return random_; }
    /// Before anything that may change what the environment would lend, or its notes of pages.
    void return_loans();
    std::span<std::byte> bytes(std::uint64_t address, std::uint64_t count, bool write);
    std::string text(std::uint64_t address);
    /// The global whose address this is, or null.
    const ir::Global* global_at(std::uint64_t address) const;
    const Routine* routine_at(std::uint64_t address) const;
    /// The innermost line of the user's that is running.
    Position where() const;
    [[noreturn]] void fail(std::string cause) const;

    /// For a step's own access.
    template <bool kWrite>
    [[gnu::always_inline]] std::byte* reach(const Step* step, Word address, Word count) {
        if (std::byte* found = memory_.find<kWrite>(address, count)) [[likely]] {
            return found;
        }
        return reach_further(step, address, count, kWrite);
    }

private:
    struct Frame {
        LoadedRoutine* routine = nullptr;
        const Step* next = nullptr;  ///< In a caller, its call.
        Word* registers = nullptr;
        bool is_stopped = false;  ///< `next` has not begun.
    };

    // The inner loop.
    void interpret(const Step* step, Word* r);
    template <StepCode kCode>
    const Step* perform(const Step* step, Word*& r);
    template <StepCode kCode>
    const Step* perform_one_or_two(const Step* step, Word*& r);
    const Step* jump(const Step* step);
    const Step* stop_at(const Step* next);
    /// Null unless it is a routine with steps.
    LoadedRoutine* callee_at(Word address) {
        const auto index = static_cast<std::size_t>(address - kFirstRoutine);
        return address - kFirstRoutine < routines_.size() && routines_[index].entry_steps != 0
                   ? &routines_[index]
                   : nullptr;
    }
    const Step* call(const Step* step, Word*& r);
    const Step* leave(Word result, Word*& r);
    /// Into a frame that is prepared. Returns its registers, whose parameters are still to be set.
    [[gnu::always_inline]] Word* enter(const LoadedRoutine& routine) {
        if (routine.has_locals) [[unlikely]] {
            adopt_locals();
        }
        fuel_ -= routine.entry_steps;
        return (++top_)->registers;
    }

    // What it seldom needs.
    const Step* call_outside(const Step* step);
    /// The one above the top. Steps never write the constants, so it serves for any number of calls
    /// until the frame below is prepared anew.
    void prepare_frame(LoadedRoutine& routine);
    void grow_registers(std::size_t needed);
    void adopt_locals();
    void release_locals();
    const Step* leave_last(Word result);
    void run_strips(const Step* step);
    std::byte* reach_further(const Step* step, Word address, Word count, bool write);
    [[noreturn]] void fail_at(const Step* step, std::string cause);

    void lay_out_globals();
    void load(const Routine& routine, LoadedRoutine& loaded);
    void link(LoadedRoutine& routine);
    void begin(std::size_t routine, Words arguments);
    void enter_next_phase(std::uint64_t result);
    static Position place_of(const Frame& frame);
    std::vector<Position> calls() const;

    const Executable& executable_;
    const Sources& sources_;
    const Environment& environment_;
    Mode mode_;
    HostMemory memory_;
    RandomNumbers random_;
    std::vector<std::uint64_t> globals_;
    std::vector<LoadedRoutine> routines_;

    std::vector<Word> registers_;
    std::vector<Frame> frames_;  ///< The first is of no routine, and one lies above the top.
    Frame* top_ = nullptr;
    Frame* base_ = nullptr;  ///< The first, or the one that has been interrupted.
    std::byte* stack_ = nullptr;
    std::size_t stack_used_ = 0;

    StripRunner strips_;
    const Word* last_turn_ = nullptr;  ///< The end of a recurrence's.
    std::vector<StripLoop*> resting_;  ///< Those whose strips have not paid in this run.
    std::uint64_t turns_in_strips_ = 0;
    /// Grains of foreign memory that have been noted as read, and as written.
    std::array<std::array<MemoryWindow, 32>, 2> loans_ = {};
    bool has_loans_ = false;

    std::array<std::uint64_t, 3> main_arguments_ = {};
    std::size_t phase_ = 0;  ///< The initialisers, then main, then exit.
    std::uint64_t granted_ = 0;
    std::int64_t fuel_ = 0;
    bool paused_ = false;
    bool postponed_ = false;
    std::optional<int> status_;
};

}  // namespace warpscope::cuda
