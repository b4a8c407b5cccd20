#include "cuda/host/assembly/selection.h"

namespace warpscope::cuda {
namespace {

using namespace ir;

Form arithmetic_form(Op op, Kind kind, bool is_signed) {
    if (is_real(kind)) {
        return {.op = op, .kind = kind};
    }
    return {.op = op,
            .kind = bits_in(kind) == 64 ? Kind::I64 : Kind::I32,
            .is_signed = is_signed && kOpTraits[op].has(OpTraits::kReadsSign)};
}

/// A register holds an integer extended with zeros, so only a signed one's width matters.
Form conversion_form(Kind from, Kind to, bool is_signed) {
    if (is_real(from)) {
        return {.op = Op::Convert, .kind = from, .is_signed = is_signed && !is_real(to), .to = to};
    }
    if (is_signed && from != Kind::Bool && (from != Kind::I64 || is_real(to))) {
        return {.op = Op::Convert, .kind = from, .is_signed = true, .to = to};
    }
    return to == Kind::I64 ? Form() : Form{.op = Op::Convert, .kind = Kind::I64, .to = to};
}

}  // namespace

Form select_form(const Function& function, const Instruction& instruction) {
    const auto kind_of = [&](std::size_t index) {
        return function[instruction.arguments[index]].kind;
    };
    const bool extends_sign = instruction.is_signed && instruction.bytes < 4;
    switch (instruction.op) {
        case Op::Load:
            return {.shape = Shape::Load, .is_signed = extends_sign, .bytes = instruction.bytes};
        case Op::Store: return {.shape = Shape::Store, .bytes = instruction.bytes};
        case Op::Narrow:
            return instruction.bytes == 4 ? conversion_form(Kind::I64, Kind::I32, false)
                                          : Form{.op = Op::Narrow,
                                                 .is_signed = extends_sign,
                                                 .bytes = instruction.bytes};
        case Op::Copy:
        case Op::Bits: return {};
        case Op::Offset:
            if (kind_of(1) == Kind::I32) {
                return {.op = Op::Offset, .kind = Kind::I32};
            }
            return {.op = instruction.number == 1 ? Op::Add : Op::Offset, .kind = Kind::I64};
        case Op::Convert:
            return conversion_form(kind_of(0), instruction.kind, instruction.is_signed);
        case Op::Select: return {.op = Op::Select};
        case Op::Call: return {Shape::Call};
        case Op::Return:
            return {.shape = Shape::Return,
                    .kind = instruction.arguments.empty() ? Kind::Void : Kind::I64};
        default: return arithmetic_form(instruction.op, kind_of(0), instruction.is_signed);
    }
}

BranchTest select_test(const Function& function, const Instruction& branch, unsigned way) {
    const Values& operands = branch.arguments;
    if (operands.size() == 1) {
        return {{.shape = Shape::Branch, .is_reversed = way != 0}, operands[0], operands[0]};
    }
    Form form = arithmetic_form(static_cast<Op>(branch.number), function[operands[0]].kind,
                                branch.is_signed);
    form.shape = Shape::Branch;
    if (is_real(form.kind)) {
        form.is_reversed = (way != 0) != (form.op == Op::NotEqual);
        form.op = form.op == Op::NotEqual ? Op::Equal : form.op;
    } else if (way != 0) {
        const bool is_order = form.op == Op::Less || form.op == Op::LessEqual;
        form.op = is_order ? (form.op == Op::Less ? Op::LessEqual : Op::Less)
                           : (form.op == Op::Equal ? Op::NotEqual : Op::Equal);
        return {form, operands[1], operands[0]};
    }
    return {form, operands[0], operands[1]};
}

}  // namespace warpscope::cuda
