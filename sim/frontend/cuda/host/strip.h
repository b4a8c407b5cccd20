// The plan for running a loop a strip of turns at a time. Each value has a column, with a word for
// each turn, and each pass does one operation for the whole strip.
//
// The passes change nothing outside the columns. Any of them may cut the strip short, before a turn
// that would leave the loop, fault, call a function or read what the strip writes. What is left
// then takes effect, and the next turn runs as ordinary steps. So a strip never has to report
// anything.
#pragma once

#include "cuda/host/step.h"

namespace warpscope::cuda {

inline constexpr std::uint32_t kStripTurns = 128;
/// The first two turns give each even value its pace.
inline constexpr std::uint32_t kFewestStripTurns = 2;
/// A value that is carried to the next turn needs one word more.
inline constexpr std::uint32_t kColumnWords = kStripTurns + 4;

/// In a plan, a step's registers are the first words of columns.
struct Pass {
    enum class Role : std::uint8_t {
        Compute,
        Spread,  ///< Fills a's column, in which the first two words set the pace.
        /// Cuts where a, which goes at an even pace, would wrap or fail the form's test against b.
        /// If that is reversed, a is its right operand.
        Limit,
        Guard,  ///< Cuts where a is set.
        Recur,  ///< Runs recurrence `number`.
        Load,
        Store,   ///< Of b, at a.
        Update,  ///< Adds b to what is at a.
        Cell,    ///< Reads a place that stays at a, whose value the turns then carry in `result`.
        Maths,   ///< The library's function `number`, of a and b. `scale` is 1 for a float.
        Draw,    ///< The turn's `number`th call of rand.
    };

    Role role = Role::Compute;
    Form form = {};
    Step step = {};
    std::uint32_t mask = ir::kNone;  ///< The column that says which turns reach it, unless all do.
    /// If not 0, only so many words are made: the rest would follow from them.
    std::uint32_t words = 0;
    /// An access's a goes at an even pace. For a Spread or a division, a or b never changes.
    bool is_even = false;
    std::uint32_t access = 0;  ///< Its place among the turn's.
};

/// Values that depend on their own last turn, and so are computed turn by turn.
struct Recurrence {
    std::vector<Step> operations;
    std::vector<Step> carries;  ///< Each copies a turn's `a` to the next turn's start.
    std::vector<Step> steps;    ///< Both, and a NextTurn.
};

struct Strip {
    /// A register that the loop reads.
    struct Input {
        enum class Pace : std::uint8_t { Fixed, Even, Uneven };

        std::uint32_t place = 0;  ///< None for a zero.
        std::uint32_t column = 0;
        Pace pace = Pace::Fixed;
        Word mask = ~Word{0};
    };

    std::uint32_t header = 0;  ///< The loop's first step.
    std::uint32_t latch = 0;   ///< Its jump back.
    std::vector<Input> inputs;
    std::vector<Pass> passes;
    std::vector<Recurrence> recurrences;
    std::uint32_t words = 0;       ///< In all columns.
    std::uint32_t turn_steps = 0;  ///< What the jumps back in a turn count.
    std::uint32_t accesses = 0;
    std::uint32_t draws = 0;
    std::uint32_t maths_calls = 0;
};

}  // namespace warpscope::cuda
