// Carries out the plans for strips.
#pragma once

#include "cuda/host/environment.h"
#include "cuda/host/random.h"
#include "cuda/host/strip.h"
#include "cuda/host/strip_accesses.h"

namespace warpscope::cuda {

class StripRunner {
public:
    /// Runs a recurrence's steps for so many turns.
    using Interpreter = std::function<void(const Step* first, Word* words, std::uint32_t turns)>;

    StripRunner(const HostMemory& memory, const Environment& environment, RandomNumbers& random,
                Interpreter interpreter)
        : accesses_(memory, environment), random_(random), interpreter_(std::move(interpreter)) {}

    /// Runs strips, the first of `width` turns, until one is cut short, and returns their turns.
    /// Their steps are taken from `fuel`, but it never runs out.
    std::uint64_t run(const Strip& strip, Word* registers, std::uint32_t width, std::int64_t& fuel);

private:
    void try_strip(const Strip& strip, const Word* registers);
    void run_pass(const Strip& strip, const Pass& pass);
    bool is_reached(std::uint32_t mask);
    void limit(const Pass& pass);
    void recur(const Recurrence& recurrence);
    void call_maths(const Pass& pass);
    /// Returns the steps of its calls.
    std::uint32_t commit(const Strip& strip, Word* registers);

    StripAccesses accesses_;
    RandomNumbers& random_;
    Interpreter interpreter_;
    std::vector<Word> words_;
    std::uint32_t turns_ = 0;
    std::uint32_t fixed_words_ = 0;  ///< So many are filled in each column of an invariant.
    std::uint32_t last_mask_ = ir::kNone;
    bool is_last_mask_reached_ = false;
};

}  // namespace warpscope::cuda
