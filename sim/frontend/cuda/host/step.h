// One instruction of the interpreter, over a frame of 64-bit registers.
#pragma once

#include "cuda/host/forms.h"

namespace warpscope::cuda {

using Word = std::uint64_t;

struct LoadedRoutine;

/// `Shape` says what each kind makes of the fields.
struct Step {
    StepCode code = 0;
    std::uint32_t result = 0;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    std::uint32_t c = 0;
    std::uint32_t scale = 0;  ///< Of an access's index. For a jump back, the steps that it counts.
    union {
        std::int64_t number = 0;  ///< A displacement, an Offset's scale or a jump's distance.
        const Step* target;       ///< Of a jump, in place of its distance, once it is loaded.
        LoadedRoutine* callee;  ///< Of a loaded call. Null unless it is a constant, and has steps.
    };

    /// Not for one that starts a pair.
    Form form() const {
        return kForms[code].shape == Shape::Rare ? std::bit_cast<Form>(number) : kForms[code];
    }
    void set_form(Form form) {
        constexpr StepCode kRare = code_of({Shape::Rare});
        code = find_code(form).value_or(kRare);
        number = code == kRare ? std::bit_cast<std::int64_t>(form) : number;
    }
    std::uint32_t& operand(unsigned index) { return index == 0 ? a : (index == 1 ? b : c); }
};

/// Where a step goes once it has saved its place for the machine to take over.
inline constexpr Step kStopStep = {code_of({Shape::Stop})};

}  // namespace warpscope::cuda
