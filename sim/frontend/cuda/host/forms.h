// What a step can do. The interpreter has a case for each form in the table, and for each pair.
#pragma once

#include <bit>

#include "cuda/ir/ir.h"

namespace warpscope::cuda {

/// `a`, `b`, `c` and `result` are the step's registers.
enum class Shape : std::uint8_t {
    Compute,  ///< result = op(a, b, c)
    Rare,     ///< Likewise for a form outside the table, which the step's number holds.
    Chain,    ///< result = then(op(a, b), c)
    Load,     ///< result = *(a + index * scale + number). The index is b, or with Add b + c.
    Store,    ///< The other way.
    Branch,   ///< Goes `number` steps on if op(a, b), or with Copy if a.
    Skip,     ///< A Branch over one copy, which it makes itself with no branch of the host's.
    Jump,
    Call,  ///< Of a, with `c` of the routine's arguments from the `b`th.
    Return,
    Strip,     ///< Runs the turns that it can of the routine's loop `number`.
    NextTurn,  ///< Ends the steps of a strip's recurrence.
    Stop,
};

struct Form {
    Shape shape = Shape::Compute;
    ir::Op op = ir::Op::Copy;
    /// Of the operands, or of an address's index. Integers are I32 or I64.
    ir::Kind kind = ir::Kind::Void;
    bool is_signed = false;
    ir::Kind to = ir::Kind::Void;  ///< Of a conversion.
    std::uint8_t bytes = 0;        ///< Of an access or a Narrow.
    ir::Op then = ir::Op::Copy;
    /// A Chain's c is the left operand, or a Branch is taken when its test fails.
    bool is_reversed = false;

    bool operator==(const Form&) const = default;
    constexpr std::uint64_t key() const { return std::bit_cast<std::uint64_t>(*this); }
    constexpr bool is(ir::Op computed) const { return shape == Shape::Compute && op == computed; }
    constexpr bool jumps() const { return shape == Shape::Branch || shape == Shape::Jump; }
    constexpr bool can_divide_by_zero() const {
        return (is(ir::Op::Div) || is(ir::Op::Rem)) && !ir::is_real(kind);
    }

    /// How many of a, b and c it reads.
    constexpr unsigned operands() const {
        using enum ir::Op;
        switch (shape) {
            case Shape::Compute:
            case Shape::Branch:
            case Shape::Skip:
                if (op == Select || op == Fma) {
                    return 3;
                }
                return op == Copy || op == Convert || op == Narrow || op == Neg || op == Abs ||
                               op == Sqrt
                           ? 1
                           : 2;
            case Shape::Chain: return 3;
            case Shape::Load:
            case Shape::Store: return kind == ir::Kind::Void ? 1 : (op == Add ? 3 : 2);
            case Shape::Call: return 1;
            case Shape::Return: return kind == ir::Kind::Void ? 0 : 1;
            default: return 0;
        }
    }
};

/// The index of a form, or after those, of a pair.
using StepCode = std::uint16_t;

namespace form_table {

using ir::Kind;
using ir::Op;

template <class Item, std::size_t kRoom>
struct List {
    constexpr void add(Item item) { items[size++] = item; }
    constexpr const Item& operator[](std::size_t index) const { return items[index]; }

    std::array<Item, kRoom> items = {};
    std::size_t size = 0;
};
using Forms = List<Form, 256>;

constexpr void add_arithmetic(Forms& forms) {
    for (const Kind kind : {Kind::I32, Kind::I64}) {
        for (const Op op : {Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Shl, Op::Neg,
                            Op::Abs, Op::Equal, Op::NotEqual, Op::Offset}) {
            forms.add({.op = op, .kind = kind});
        }
        for (const Op op : {Op::Div, Op::Rem, Op::Shr, Op::Min, Op::Max, Op::Less, Op::LessEqual}) {
            forms.add({.op = op, .kind = kind});
            forms.add({.op = op, .kind = kind, .is_signed = true});
        }
    }
    for (const Kind kind : {Kind::F32, Kind::F64}) {
        for (const Op op : {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Min, Op::Max, Op::Neg, Op::Abs,
                            Op::Sqrt, Op::Equal, Op::NotEqual, Op::Less, Op::LessEqual}) {
            forms.add({.op = op, .kind = kind});
        }
    }
    forms.add({.op = Op::Copy});
    forms.add({.op = Op::Select});
}

constexpr void add_conversions(Forms& forms) {
    const auto add = [&](Kind from, Kind to, bool is_signed) {
        forms.add({.op = Op::Convert, .kind = from, .is_signed = is_signed, .to = to});
    };
    for (const Kind real : {Kind::F32, Kind::F64}) {
        add(real, real == Kind::F32 ? Kind::F64 : Kind::F32, false);
        add(Kind::I32, real, true);
        add(Kind::I64, real, true);
        add(Kind::I64, real, false);
        add(real, Kind::I32, true);
        add(real, Kind::I32, false);
        add(real, Kind::I64, true);
    }
    add(Kind::I32, Kind::I64, true);
    add(Kind::I64, Kind::I32, false);
    for (const bool is_signed : {false, true}) {
        forms.add({.op = Op::Narrow, .is_signed = is_signed, .bytes = 1});
        forms.add({.op = Op::Narrow, .is_signed = is_signed, .bytes = 2});
    }
}

constexpr void add_chains(Forms& forms) {
    for (const Op op : {Op::Add, Op::Mul, Op::And, Op::Shr}) {
        for (const Op then : {Op::Add, Op::And, Op::Or, Op::Xor}) {
            forms.add({.shape = Shape::Chain, .op = op, .kind = Kind::I32, .then = then});
        }
    }
    forms.add({.shape = Shape::Chain, .op = Op::Mul, .kind = Kind::I64, .then = Op::Add});
    for (const Kind kind : {Kind::F32, Kind::F64}) {
        for (const auto& [op, then] : {std::pair(Op::Mul, Op::Add), std::pair(Op::Mul, Op::Sub),
                                       std::pair(Op::Mul, Op::Mul), std::pair(Op::Add, Op::Add),
                                       std::pair(Op::Sub, Op::Add), std::pair(Op::Sub, Op::Mul)}) {
            for (const bool is_reversed : {false, true}) {
                forms.add({Shape::Chain, op, kind, false, Kind::Void, 0, then, is_reversed});
            }
        }
    }
}

constexpr void add_accesses(Forms& forms) {
    for (const auto& [op, index] :
         {std::pair(Op::Copy, Kind::Void), std::pair(Op::Copy, Kind::I32),
          std::pair(Op::Copy, Kind::I64), std::pair(Op::Add, Kind::I32)}) {
        for (std::uint8_t bytes = 1; bytes <= 8; bytes *= 2) {
            forms.add({.shape = Shape::Store, .op = op, .kind = index, .bytes = bytes});
            forms.add({.shape = Shape::Load, .op = op, .kind = index, .bytes = bytes});
            if (bytes < 4) {
                forms.add({Shape::Load, op, index, true, Kind::Void, bytes});
            }
        }
    }
}

/// A test of integers needs no reversing, since its opposite is a test too.
constexpr void add_control(Forms& forms) {
    for (const Kind kind : {Kind::I32, Kind::I64}) {
        for (const Op op : {Op::Equal, Op::NotEqual, Op::Less, Op::LessEqual}) {
            forms.add({Shape::Branch, op, kind});
            if (ir::kOpTraits[op].has(ir::OpTraits::kReadsSign)) {
                forms.add({Shape::Branch, op, kind, true});
            }
            if (kind == Kind::I32) {
                forms.add({Shape::Skip, op, kind, ir::kOpTraits[op].has(ir::OpTraits::kReadsSign)});
            }
        }
    }
    for (const bool is_reversed : {false, true}) {
        forms.add({.shape = Shape::Branch, .is_reversed = is_reversed});
        forms.add({.shape = Shape::Skip, .is_reversed = is_reversed});
        for (const Kind kind : {Kind::F32, Kind::F64}) {
            for (const Op op : {Op::Equal, Op::Less, Op::LessEqual}) {
                forms.add(
                    {.shape = Shape::Branch, .op = op, .kind = kind, .is_reversed = is_reversed});
            }
        }
    }
    forms.add({.shape = Shape::Return, .kind = Kind::I64});
    for (const Shape shape : {Shape::Rare, Shape::Jump, Shape::Call, Shape::Return, Shape::Strip,
                              Shape::NextTurn, Shape::Stop}) {
        forms.add({shape});
    }
}

constexpr Forms all_forms() {
    Forms forms;
    add_arithmetic(forms);
    add_conversions(forms);
    add_chains(forms);
    add_accesses(forms);
    add_control(forms);
    std::ranges::sort(std::span(forms.items).first(forms.size), {}, &Form::key);
    return forms;
}

}  // namespace form_table

inline constexpr form_table::Forms kForms = form_table::all_forms();

constexpr std::optional<StepCode> find_code(Form form) {
    const auto forms = std::span(kForms.items).first(kForms.size);
    const auto found = std::ranges::lower_bound(forms, form.key(), {}, &Form::key);
    return found != forms.end() && *found == form
               ? std::optional(static_cast<StepCode>(found - forms.begin()))
               : std::nullopt;
}

constexpr StepCode code_of(Form form) {
    return find_code(form).value();  // NOLINT(bugprone-unchecked-optional-access)
}

/// Two steps in a row, which take one dispatch. A jump may still go to the second.
struct StepPair {
    StepCode first = 0;
    StepCode second = 0;

    bool operator==(const StepPair&) const = default;
};

inline constexpr auto kStepPairs = [] {
    using ir::Kind;
    using ir::Op;
    form_table::List<StepPair, 128> pairs;
    const auto add = [&](std::initializer_list<Form> firsts, std::initializer_list<Form> seconds) {
        for (const Form first : firsts) {
            for (const Form second : seconds) {
                pairs.add({code_of(first), code_of(second)});
            }
        }
    };
    const Form copy = {};
    const Form add_int = {.op = Op::Add, .kind = Kind::I32};
    const Form add_long = {.op = Op::Add, .kind = Kind::I64};
    const Form load = {.shape = Shape::Load, .bytes = 4};
    const Form load_at_int = {.shape = Shape::Load, .kind = Kind::I32, .bytes = 4};
    const Form load_at_long = {.shape = Shape::Load, .kind = Kind::I64, .bytes = 4};
    const Form store = {.shape = Shape::Store, .bytes = 4};
    const Form store_at_int = {.shape = Shape::Store, .kind = Kind::I32, .bytes = 4};
    const Form store_at_long = {.shape = Shape::Store, .kind = Kind::I64, .bytes = 4};
    const Form if_less = {Shape::Branch, Op::Less, Kind::I32, true};
    const Form if_at_most = {Shape::Branch, Op::LessEqual, Kind::I32, true};
    add({copy, add_int, load, load_at_int, load_at_long, if_less, if_at_most},
        {if_less, if_at_most});
    add({add_int, load, load_at_int},
        {{Shape::Branch, Op::Equal, Kind::I32}, {Shape::Branch, Op::NotEqual, Kind::I32}});
    add({copy, add_long}, {{Shape::Branch, Op::Less, Kind::I64},
                           {Shape::Branch, Op::Less, Kind::I64, true},
                           {Shape::Branch, Op::NotEqual, Kind::I64}});
    add({copy, add_int, add_long}, {copy, add_int, add_long, load, {Shape::Jump}});
    add({load, store}, {copy, add_int, add_long, load, store});
    add({load_at_int, store_at_int}, {add_int, load_at_int, store_at_int});
    add({load_at_long, store_at_long}, {add_long, load_at_long, store_at_long});
    for (const Kind kind : {Kind::F32, Kind::F64}) {
        const Form multiply = {.op = Op::Mul, .kind = kind};
        const Form multiply_add = {
            .shape = Shape::Chain, .op = Op::Mul, .kind = kind, .then = Op::Add};
        const Form add_product = {Shape::Chain, Op::Mul, kind, false, Kind::Void, 0, Op::Add, true};
        add({multiply}, {multiply, multiply_add, add_product});
        add({multiply_add, add_product}, {add_int});
    }
    add({copy, add_int}, {{Shape::Call}, {.shape = Shape::Return, .kind = Kind::I64}});
    return pairs;
}();

constexpr Form first_form(StepCode code) {
    return kForms[code < kForms.size ? code : kStepPairs[code - kForms.size].first];
}

}  // namespace warpscope::cuda
