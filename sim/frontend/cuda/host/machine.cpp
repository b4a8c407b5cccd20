#include "cuda/host/machine.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "cuda/host/assembly/fusion.h"
#include "support/suggest.h"
#include "support/types.h"

namespace warpscope::cuda {
namespace {

constexpr std::size_t kStackBytes = std::size_t{32} << 20;
constexpr std::size_t kMostFrames = 200'000;
constexpr std::size_t kMostRegisters = std::size_t{16} << 20;
constexpr std::size_t kMostCallsListed = 8;

// A try at strips costs about as much as so many turns save. A loop that runs out of credit, which
// is in turns, does without them until the next run.
constexpr std::int64_t kTurnsToRepay = 17;
constexpr std::int64_t kFirstCredit = 3 * kTurnsToRepay;
constexpr std::int64_t kMostCredit = 1024;
constexpr std::uint32_t kNarrowestStrip = 32;

std::size_t bytes_on_stack(const ir::Slot& slot) {
    return round_up<std::size_t>(static_cast<std::size_t>(slot.bytes), 8);
}

}  // namespace

Machine::Machine(const Executable& executable, const Sources& sources,
                 const Environment& environment, Mode mode)
    : executable_(executable),
      sources_(sources),
      environment_(environment),
      mode_(mode),
      registers_(1),
      frames_(2, {.registers = registers_.data()}),
      top_(frames_.data()),
      base_(top_),
      strips_(memory_, environment, random_,
              [this](const Step* first, Word* words, std::uint32_t turns) {
                  last_turn_ = words + turns;
                  interpret(first, words);
              }) {}

void Machine::lay_out_globals() {
    for (const ir::Global& global : executable_.globals) {
        // A device variable has only a token here, which the runtime's calls take as its name.
        const bool is_token = global.space != ir::Space::Generic && !global.is_fixed;
        globals_.push_back(global.is_managed ? environment_.managed(global)
                                             : memory_.allocate(HostMemory::Kind::Global,
                                                                is_token ? 0 : global.bytes,
                                                                global.source_name, global.where));
        if (globals_.back() == 0) {
            throw HostFault{"there is no room for " + quote(global.source_name), {global.where}};
        }
    }
    for (std::size_t i = 0; i < globals_.size(); ++i) {
        const ir::Global& global = executable_.globals[i];
        std::byte* data = memory_.find<true>(globals_[i], global.bytes);
        if (data == nullptr) {
            continue;
        }
        std::ranges::copy(std::as_bytes(std::span(global.initial)), data);
        for (const auto& [offset, target] : global.relocations) {
            const std::uint64_t address =
                (target.to_function ? kFirstRoutine + target.index : globals_[target.index]) +
                target.addend;
            std::memcpy(data + offset, &address, sizeof address);
        }
        if (global.is_fixed) {
            memory_.protect(globals_[i]);
        }
    }
}

void Machine::load(const Routine& routine, LoadedRoutine& loaded) {
    loaded.source = &routine;
    if (routine.steps.empty()) {
        const auto found = environment_.services.find(routine.name);
        loaded.service =
            routine.is_library && found != environment_.services.end() ? &found->second : nullptr;
        return;
    }
    if (mode_ == Mode::Fast) {
        fuse_steps(routine, loaded);
    } else {
        loaded.steps = routine.steps;
        loaded.starts = loaded.places = routine.places;
    }
    for (StripLoop& loop : loaded.loops) {
        loop.credit = kFirstCredit;
        loop.width = kNarrowestStrip;
    }
    loaded.arguments = routine.arguments;
    loaded.parameters = static_cast<std::uint32_t>(routine.parameters.size());
    loaded.registers = routine.registers;
    loaded.entry_steps =
        static_cast<std::uint32_t>(std::min<std::size_t>(routine.steps.size(), 64));
    loaded.has_locals = !routine.locals.empty();
    loaded.constants = routine.constants;
    for (const Routine::Address& global : routine.globals) {
        loaded.constants[global.place - loaded.parameters] = globals_[global.index];
    }
}

void Machine::link(LoadedRoutine& routine) {
    for (Step& step : routine.steps) {
        if (const Form form = first_form(step.code); form.jumps()) {
            step.target = &step + step.number;
        } else if (form.shape == Shape::Call) {
            const std::uint32_t constant = step.a - routine.parameters;
            step.callee = constant < routine.constants.size()
                              ? callee_at(routine.constants[constant])
                              : nullptr;
        }
    }
}

void Machine::start(const std::vector<std::string>& arguments) {
    lay_out_globals();
    routines_.resize(executable_.routines.size());
    for (std::size_t i = 0; i < routines_.size(); ++i) {
        load(executable_.routines[i], routines_[i]);
    }
    for (LoadedRoutine& routine : routines_) {
        link(routine);
    }
    stack_ = memory_.find<true>(
        memory_.allocate(HostMemory::Kind::Global, kStackBytes, "the stack", {}), 0);
    const std::uint64_t list =
        memory_.allocate(HostMemory::Kind::Global, 8 * (arguments.size() + 1), "argv", {});
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::uint64_t address = memory_.allocate(
            HostMemory::Kind::Global, arguments[i].size() + 1, "an argument of the program", {});
        std::memcpy(memory_.find<true>(address, 0), arguments[i].data(), arguments[i].size());
        std::memcpy(memory_.find<true>(list + 8 * i, 8), &address, 8);
    }
    main_arguments_ = {arguments.size(), list, list + 8 * arguments.size()};
    enter_next_phase(0);
}

void Machine::begin(std::size_t routine, Words arguments) {
    LoadedRoutine& loaded = routines_[routine];
    prepare_frame(loaded);
    std::ranges::copy(arguments.first(std::min<std::size_t>(arguments.size(), loaded.parameters)),
                      enter(loaded));
    stop_at(loaded.steps.data());
}

void Machine::enter_next_phase(std::uint64_t result) {
    const std::size_t phase = phase_++;
    if (phase < executable_.initialisers.size()) {
        begin(executable_.initialisers[phase], {});
    } else if (phase == executable_.initialisers.size()) {
        begin(executable_.main, main_arguments_);
    } else {
        begin(executable_.exit, {&result, 1});
    }
}

void Machine::run(std::int64_t steps) {
    granted_ = steps_run() + static_cast<std::uint64_t>(steps);
    fuel_ = steps;
    for (StripLoop* loop : std::exchange(resting_, {})) {
        loop->entry->scale = 1;
        loop->latch->target = loop->entry;
        loop->credit = kFirstCredit;
    }
    for (paused_ = status_.has_value(); !paused_ && fuel_ >= 0;) {
        top_->is_stopped = false;
        interpret(top_->next, top_->registers);
    }
}

void Machine::run_strips(const Step* step) {
    StripLoop& loop = top_->routine->loops[static_cast<std::size_t>(step->number)];
    const std::uint64_t turns = strips_.run(*loop.strip, top_->registers, loop.width, fuel_);
    turns_in_strips_ += turns;
    loop.width = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
        std::max<std::uint64_t>(2 * turns, loop.width / 2), kNarrowestStrip, kStripTurns));
    loop.credit =
        std::min(loop.credit + static_cast<std::int64_t>(turns) - kTurnsToRepay, kMostCredit);
    if (loop.credit < 0) {
        loop.entry->scale = 0;
        loop.latch->target = loop.entry + 1;
        resting_.push_back(&loop);
    }
}

void Machine::grow_registers(std::size_t needed) {
    std::vector<Word> larger(needed + needed / 2);
    std::ranges::copy(registers_, larger.begin());
    for (Frame* frame = frames_.data(); frame <= top_; ++frame) {
        frame->registers = larger.data() + (frame->registers - registers_.data());
    }
    registers_ = std::move(larger);
}

void Machine::prepare_frame(LoadedRoutine& routine) {
    const auto depth = static_cast<std::size_t>(top_ - frames_.data());
    const std::size_t first = static_cast<std::size_t>(top_->registers - registers_.data()) +
                              (depth == 0 ? 0 : top_->routine->registers);
    if (depth == kMostFrames || first > kMostRegisters) {
        fail("the stack overflowed; does a function call itself without end?");
    }
    if (first + routine.registers >= registers_.size()) {
        grow_registers(first + routine.registers + 1);
    }
    if (depth + 2 == frames_.size()) {
        const std::ptrdiff_t base = base_ - frames_.data();
        frames_.emplace_back();
        top_ = &frames_[depth];
        base_ = frames_.data() + base;
    }
    top_[1] = {&routine, nullptr, &registers_[first]};
    top_[2].routine = nullptr;
    std::ranges::copy(routine.constants, &registers_[first + routine.parameters]);
}

void Machine::adopt_locals() {
    const Routine& routine = *top_[1].routine->source;
    std::uint64_t stack_end = stack_used_;
    for (const ir::Slot& slot : routine.slots) {
        stack_end += round_up<std::uint64_t>(slot.bytes, 8);
    }
    if (stack_end > kStackBytes) {
        fail("the local variables of " + quote(routine.name) +
             " overflow the stack's 32 MiB; use malloc for large arrays");
    }
    for (const Routine::Address& local : routine.locals) {
        const ir::Slot& slot = routine.slots[local.index];
        top_[1].registers[local.place] =
            memory_.adopt(HostMemory::Kind::Local, stack_ + stack_used_, slot.bytes, slot.name, {});
        stack_used_ += bytes_on_stack(slot);
    }
}

void Machine::release_locals() {
    const Routine& routine = *top_->routine->source;
    for (const Routine::Address& local : routine.locals) {
        memory_.release(top_->registers[local.place], {});
        stack_used_ -= bytes_on_stack(routine.slots[local.index]);
    }
}

void Machine::interrupt(std::uint64_t function, Words arguments) {
    const Routine* routine = routine_at(function);
    if (routine == nullptr || routine->steps.empty()) {
        fail("a stream's host function is not one that the program defines");
    }
    base_ = top_;
    begin(static_cast<std::size_t>(function - kFirstRoutine), arguments);
}

const Routine* Machine::routine_at(std::uint64_t address) const {
    return address - kFirstRoutine < executable_.routines.size()
               ? &executable_.routines[static_cast<std::size_t>(address - kFirstRoutine)]
               : nullptr;
}

const Step* Machine::call_outside(const Step* step) {
    Word* const registers = top_->registers;
    const Word address = registers[step->a];
    const Routine* callee = routine_at(address);
    if (callee == nullptr) {
        fail("this calls through a pointer that is null, or not to a function");
    }
    const auto gather = [&](std::span<Word> values) -> Words {
        for (std::size_t i = 0; i < std::min<std::size_t>(values.size(), step->c); ++i) {
            values[i] = registers[top_->routine->arguments[step->b + i]];
        }
        return values;
    };
    Word result = registers[step->result];
    if (callee->is_kernel) {
        std::vector<Word> values(callee->parameters.size());
        environment_.launch(address, gather(values));
    } else if (const Service* service =
                   routines_[static_cast<std::size_t>(address - kFirstRoutine)].service) {
        std::array<Word, 16> values = {};  // It may be called through a pointer of the wrong type.
        result = (*service)(gather(values));
    } else {
        fail(quote(callee->name) + " has no code that the host can run");
    }
    if (std::exchange(postponed_, false)) {
        return &kStopStep;
    }
    registers[step->result] = result;
    charge(kServiceSteps);
    return paused_ ? stop_at(step + 1) : step + 1;
}

const Step* Machine::leave_last(Word result) {
    if (is_interrupted()) {
        base_ = frames_.data();
        pause();
    } else {
        enter_next_phase(result);
    }
    return &kStopStep;
}

std::byte* Machine::reach_further(const Step* step, Word address, Word count, bool write) {
    constexpr Word kGrain = Environment::kGrainBytes;
    auto& loans = loans_[write ? 1 : 0];
    // Fibonacci hashing keeps apart the grains of buffers whose sizes are powers of two.
    MemoryWindow& loan =
        loans[static_cast<std::size_t>(address / kGrain * 0x9e37'79b9'7f4a'7c15 >> 32) %
              loans.size()];
    if (std::byte* found = loan.find(address, count)) {
        return found;
    }
    top_->next = step;
    const MemoryWindow buffer =
        mode_ == Mode::Fast ? environment_.lend(address, write) : MemoryWindow();
    if (buffer.find(address, count) != nullptr && address % kGrain + count <= kGrain) {
        const Word grain = address - address % kGrain;
        const Word first = std::max(grain, buffer.address);
        const Word size = std::min(grain + kGrain, buffer.address + buffer.bytes) - first;
        loan = {first, size, environment_.foreign(first, size, write)};
        has_loans_ = true;
        return loan.find(address, count);
    }
    return bytes(address, count, write).data();
}

void Machine::return_loans() {
    if (std::exchange(has_loans_, false)) {
        loans_ = {};
    }
}

std::span<std::byte> Machine::bytes(std::uint64_t address, std::uint64_t count, bool write) {
    if (count == 0) {
        return {};
    }
    std::byte* found =
        write ? memory_.find<true>(address, count) : memory_.find<false>(address, count);
    found = found != nullptr ? found : environment_.foreign(address, count, write);
    if (found != nullptr) {
        return {found, static_cast<std::size_t>(count)};
    }
    const ir::Global* global = global_at(address >> 32 << 32);
    if (global != nullptr && global->space != ir::Space::Generic && !global->is_fixed) {
        fail(quote(global->source_name) +
             " is in the device's memory, so the host must use cudaMemcpyToSymbol or "
             "cudaMemcpyFromSymbol");
    }
    fail(memory_.explain(address, count, write, sources_));
}

std::string Machine::text(std::uint64_t address) {
    std::string result;
    for (char c = 0; (c = static_cast<char>(bytes(address++, 1, false)[0])) != 0;) {
        result += c;
    }
    charge(result.size() / 4);
    return result;
}

const ir::Global* Machine::global_at(std::uint64_t address) const {
    const auto found = std::ranges::find(globals_, address);
    return found == globals_.end()
               ? nullptr
               : &executable_.globals[static_cast<std::size_t>(found - globals_.begin())];
}

Position Machine::place_of(const Frame& frame) {
    const LoadedRoutine& routine = *frame.routine;
    return (frame.is_stopped
                ? routine.starts
                : routine.places)[static_cast<std::size_t>(frame.next - routine.steps.data())];
}

std::vector<Position> Machine::calls() const {
    std::vector<Position> lines;
    for (const Frame* frame = top_; frame != frames_.data() && lines.size() < kMostCallsListed;
         --frame) {
        if (sources_.is_users(place_of(*frame))) {
            lines.push_back(place_of(*frame));
        }
    }
    return lines;
}

Position Machine::where() const {
    for (const Frame* frame = top_; frame != frames_.data(); --frame) {
        if (sources_.is_users(place_of(*frame))) {
            return place_of(*frame);
        }
    }
    return {};
}

void Machine::fail(std::string cause) const {
    throw HostFault{std::move(cause), calls()};
}

void Machine::fail_at(const Step* step, std::string cause) {
    top_->next = step;
    fail(std::move(cause));
}

}  // namespace warpscope::cuda
