// Pairs of PTX instructions that are one machine instruction.
#include <algorithm>
#include <optional>

#include "lowering/builder.h"
#include "lowering/passes.h"
#include "lowering/producers.h"

namespace warpscope::ir {
namespace {

bool is_whole(Type type) {
    return type == Type::U32 || type == Type::S32 || type == Type::U64 || type == Type::S64;
}

/// A sum of floats that leaves its rounding open, so that it may take a product in.
bool is_open_sum(const Operation& operation) {
    const Instruction& form = operation.form;
    return (form.opcode == Opcode::Add || form.opcode == Opcode::Sub) &&
           (form.type == Type::F32 || form.type == Type::F64 || is_half(form.type)) &&
           form.rounding == Rounding::None && form.source_type == Type::None;
}

/// With two sources, one result and no modifier that changes the arithmetic.
bool is_plain(const Operation& operation) {
    const Instruction& form = operation.form;
    return !form.saturate && !form.flush_to_zero && form.rounding == Rounding::None &&
           form.source_type == Type::None && operation.sources[2].kind == Value::Kind::None &&
           !operation.destinations[1].is_register();
}

class Fuser {
public:
    explicit Fuser(Function& function)
        : function_(function), uses_(count_uses(function)), producers_(function) {}

    void sweep(void (Fuser::*fuse)(Operation&)) {
        producers_.sweep([&](Operation& operation) { (this->*fuse)(operation); });
    }

    void fuse_offset(Operation& access) {
        constexpr std::int64_t kReach = 1 << 23;
        const Operation* sum =
            access.form.accesses_memory() ? producer_of(access.sources[0]) : nullptr;
        if (sum == nullptr || sum->form.opcode != Opcode::Add || !is_whole(sum->form.type)) {
            return;
        }
        for (std::size_t side = 0; side < 2; ++side) {
            const Value base = sum->sources[1 - side];
            const std::optional<std::int64_t> addend = immediate(sum->sources[side]);
            if (addend && *addend >= -kReach && *addend < kReach &&
                function_.rows(base) == function_.rows(access.sources[0])) {
                access.sources[0] = base;
                access.form.offset =
                    static_cast<std::int64_t>(static_cast<std::uint64_t>(access.form.offset) +
                                              static_cast<std::uint64_t>(*addend));
                return;
            }
        }
    }

    /// A sum of a sum, both with literals, as unrolling leaves them.
    void fuse_literals(Operation& sum) {
        const Operation* inner =
            sum.form.opcode == Opcode::Add && is_whole(sum.form.type) && is_plain(sum)
                ? producer_of(sum.sources[0])
                : nullptr;
        if (inner == nullptr || inner->form.opcode != Opcode::Add ||
            inner->form.type != sum.form.type) {
            return;
        }
        const std::optional<std::uint64_t> first = function_.immediate(inner->sources[1]);
        const std::optional<std::uint64_t> second = function_.immediate(sum.sources[1]);
        if (first && second) {
            const bool is_long = size_of(sum.form.type) == 8;
            sum.sources = {
                inner->sources[0],
                Builder(function_, {})
                    .constant((*first + *second) & (is_long ? ~0ULL : ~0U), is_long ? 2 : 1)};
        }
    }

    /// Any instruction can negate a predicate that it reads, and a comparison can join another.
    void fuse_predicates(Operation& operation) {
        const auto see_through_not = [this](Value& value) {
            const Operation* producer = function_.rows(value) == 0 ? producer_of(value) : nullptr;
            if (producer != nullptr && producer->form.opcode == Opcode::Not &&
                producer->sources[0].is_register()) {
                const bool negated = value.negated == producer->sources[0].negated;
                value = producer->sources[0];
                value.negated = negated;
            }
        };
        see_through_not(operation.guard);
        const Opcode opcode = operation.form.opcode;
        if (operation.form.type != Type::Pred ||
            (opcode != Opcode::And && opcode != Opcode::Or && opcode != Opcode::Xor)) {
            return;
        }
        for (std::size_t side = 2; side-- > 0;) {
            const Value joined = operation.sources[side];
            const Operation* test = producer_of(joined);
            if (test != nullptr && test->form.opcode == Opcode::Setp && !joined.negated &&
                uses_[joined.id] == 1) {
                operation.form = test->form;
                operation.form.combine = opcode == Opcode::And
                                             ? Combine::And
                                             : (opcode == Opcode::Or ? Combine::Or : Combine::Xor);
                operation.sources = {test->sources[0], test->sources[1],
                                     operation.sources[1 - side]};
                const std::string how =
                    "." + operation.source.text.substr(0, operation.source.text.find('.'));
                operation.source.text =
                    std::string(test->source.text).insert(test->source.text.rfind('.'), how);
                return;
            }
        }
    }

    /// A sign is a bit of the instruction that reads the float.
    void fuse_sign(Operation& fma) {
        for (std::size_t i = 0;
             i < 3 && fma.form.opcode == Opcode::Fma && fma.form.type == Type::F32 &&
             fma.form.mode == Mode::None && fma.form.rounding == Rounding::Rn &&
             !fma.form.saturate && !fma.form.flush_to_zero;
             ++i) {
            const Operation* sign = producer_of(fma.sources[i]);
            if (sign != nullptr && sign->form.opcode == Opcode::Neg &&
                sign->form.type == Type::F32) {
                fma.sources[i] = sign->sources[0];
                fma.form.mode = i == 2 ? Mode::ProductLessAddend : Mode::AddendLessProduct;
                fma.source.text = i == 2 ? "mul.sub.f32" : "neg.fma.rn.f32";
            }
        }
    }

    void fuse_product(Operation& sum) {
        if (is_open_sum(sum)) {
            drop_sign(sum);
            return fuse_real(sum, [this](Value product) { return uses_[product.id] == 1; });
        }
        if (sum.form.opcode != Opcode::Add || !is_whole(sum.form.type) || !is_plain(sum)) {
            return;
        }
        for (std::size_t side = 0; side < 2; ++side) {
            const Operation* product = producer_of(sum.sources[side]);
            if (product != nullptr && fuse_whole(sum, side, *product)) {
                return;
            }
        }
    }

    /// A product that only sums use goes into each of them.
    void fuse_shared_products() {
        std::vector<unsigned> in_sums(uses_.size());
        for (const Operation& sum : function_.code) {
            for_each_use(sum, [&](Value value) { in_sums[value.id] += is_open_sum(sum) ? 1 : 0; });
        }
        producers_.sweep([&](Operation& sum) {
            if (is_open_sum(sum)) {
                fuse_real(sum, [&](Value term) { return in_sums[term.id] == uses_[term.id]; });
                if (const Value addend = sum.sources[2]; addend.is_register()) {
                    in_sums[addend.id] = 0;
                }
            }
        });
    }

private:
    const Operation* producer_of(Value value) const {
        const Operation* producer = producers_.of(value);
        return producer != nullptr && is_plain(*producer) ? producer : nullptr;
    }

    std::optional<std::int64_t> immediate(Value value) const {
        const Constant* constant =
            value.kind == Value::Kind::Constant ? &function_.constants[value.id].constant : nullptr;
        if (constant == nullptr || constant->kind != Constant::Kind::Immediate) {
            return std::nullopt;
        }
        return constant->rows == 2 ? static_cast<std::int64_t>(constant->value)
                                   : static_cast<std::int32_t>(constant->value);
    }

    bool fuse_whole(Operation& sum, std::size_t side, const Operation& product) {
        const Instruction& form = product.form;
        const unsigned bytes = size_of(sum.form.type);
        const std::optional<std::int64_t> shift =
            form.opcode == Opcode::Shl ? immediate(product.sources[1]) : std::nullopt;
        const bool multiplies = form.opcode == Opcode::Mul && size_of(form.type) == 4 &&
                                form.mode == (bytes == 8 ? Mode::Wide : Mode::Lo);
        const bool shifts = shift && *shift >= 0 && *shift < 32 && size_of(form.type) == bytes;
        if (!multiplies && !shifts) {
            return false;
        }
        const Value factor =
            shifts ? Builder(function_, {}).constant(std::uint64_t{1} << *shift, bytes == 8 ? 2 : 1)
                   : product.sources[1];
        sum.sources = {product.sources[0], factor, sum.sources[1 - side]};
        sum.form = {.opcode = Opcode::Mad,
                    .type = shifts ? sum.form.type : form.type,
                    .mode = shifts ? Mode::Lo : form.mode};
        sum.source.text = shifts ? "mad.lo" + sum.source.text.substr(sum.source.text.rfind('.'))
                                 : "mad" + product.source.text.substr(3);
        return true;
    }

    /// A sum with a negated term is a difference. A double's NaN would keep the other sign.
    void drop_sign(Operation& sum) {
        Instruction& form = sum.form;
        for (std::size_t side = 0; side < 2 && form.opcode == Opcode::Add; ++side) {
            const Operation* sign = producer_of(sum.sources[side]);
            if (sign != nullptr && sign->form.opcode == Opcode::Neg &&
                sign->form.type == form.type && form.type != Type::F64 &&
                form.halves[side] == Half::Both && uses_[sum.sources[side].id] == 1) {
                form.opcode = Opcode::Sub;
                form.halves = {form.halves[1 - side], sign->form.halves[0]};
                sum.sources = {sum.sources[1 - side], sign->sources[0]};
                sum.source.text.replace(0, 3, "sub");
            }
        }
    }

    /// ptxas makes these one fma, which rounds once. nvcc leaves every `a * b - c` to it.
    template <class Wanted>
    void fuse_real(Operation& sum, Wanted is_wanted) {
        Instruction& form = sum.form;
        for (std::size_t side = 0; side < 2; ++side) {
            const Operation* product = producers_.of(sum.sources[side]);
            if (product == nullptr || product->form.opcode != Opcode::Mul ||
                product->form.type != form.type || product->form.rounding != Rounding::None ||
                product->form.saturate || product->form.flush_to_zero != form.flush_to_zero ||
                form.halves[side] != Half::Both || !is_wanted(sum.sources[side])) {
                continue;
            }
            const Mode difference = side == 0 ? Mode::ProductLessAddend : Mode::AddendLessProduct;
            sum.source.text = "mul." + sum.source.text;
            sum.sources = {product->sources[0], product->sources[1], sum.sources[1 - side]};
            form.mode = form.opcode == Opcode::Add ? Mode::None : difference;
            form.opcode = Opcode::Fma;
            form.halves = {product->form.halves[0], product->form.halves[1], form.halves[1 - side]};
            return;
        }
    }

    Function& function_;
    std::vector<unsigned> uses_;
    Producers producers_;
};

}  // namespace

void fuse_operations(Function& function) {
    Fuser fuser(function);
    fuser.sweep(&Fuser::fuse_literals);
    fuser.sweep(&Fuser::fuse_predicates);
    fuser.sweep(&Fuser::fuse_sign);
    fuser.sweep(&Fuser::fuse_offset);
    fuser.sweep(&Fuser::fuse_product);
    fuser.fuse_shared_products();
}

}  // namespace warpscope::ir
