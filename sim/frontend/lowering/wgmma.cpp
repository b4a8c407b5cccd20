// wgmma.mma_async. Its shape is that of one warp's quarter: 16 of the 64 rows.
#include "isa/fragments.h"
#include "lowering/hopper.h"
#include "lowering/matrix.h"
#include "lowering/statement_reader.h"

namespace warpscope {
namespace {

class WarpgroupReader : StatementReader {
public:
    using StatementReader::StatementReader;

    void append() {
        require(take("mma_async") && take("sync") && take("aligned"));
        read_shape();
        Instruction& form = operation_.form;
        MatrixShape& shape = form.matrix;
        const std::vector<ptx::Operand>& operands = statement_.operands;
        const bool a_in_registers =
            operands.size() > 1 && operands[1].kind == ptx::Operand::Kind::Vector;
        const bool has_signs = is_float(shape.a);
        const bool may_transpose = bits_in(shape.a) == 16;
        require_operands(4 + (has_signs ? 2 : 0) + (may_transpose ? (a_in_registers ? 1 : 2) : 0));

        if (a_in_registers) {
            operation_.more_sources =
                read_fragment(context_, frame_, operands[1], 4, shape.a, false);
        } else {
            operation_.sources[0] = frame_.source(operands[1], Type::U64);
        }
        operation_.sources[1] = frame_.source(operands[2], Type::U64);
        operation_.sources[2] = keeps_sums(operands[3]);
        if (has_signs && is_set(operands[4], 1, -1) != is_set(operands[5], 1, -1)) {
            form.mode = Mode::AddendLessProduct;
        }
        shape.a_by_rows = !may_transpose || a_in_registers || !is_set(operands[6], 0, 1);
        shape.b_by_rows = may_transpose && is_set(operands.back(), 0, 1);

        const unsigned registers = accumulator_elements(shape) / elements_in_register(form.type);
        operation_.more_destinations =
            read_fragment(context_, frame_, operands[0], registers, form.type, true);
        if (operation_.sources[2].is_register() || !operation_.sources[2].negated) {
            std::ranges::copy(
                read_fragment(context_, frame_, operands[0], registers, form.type, false),
                std::back_inserter(operation_.more_sources));
        }
        context_.function.code.push_back(std::move(operation_));
    }

private:
    void read_shape() {
        const std::vector<Type> types = take_types();
        require(types.size() == 3 &&
                FragmentShape{"", {}, "f16 bf16 tf32 e4m3 e5m2 s8 u8 b1"}.takes(types[1]) &&
                can_multiply(types[1], types[2]) && accumulates(types[1], types[0]));
        const auto k = static_cast<std::uint16_t>(8 * kWarpgroupLineBytes / bits_in(types[1]));
        std::uint16_t n = 256;
        while (n != 0 && !take(fmt::format("m64n{}k{}", n, k))) {
            n -= 8;
        }
        require(n != 0 && (is_float(types[1]) || n < 32 || n % 16 == 0));
        require(types[1] != Type::B1 || (take("and") && take("popc")));
        operation_.form = {.opcode = Opcode::WarpgroupProduct,
                           .type = types[0],
                           .source_type = types[0],
                           .finite = types[0] == Type::S32 && take("satfinite"),
                           .matrix = {16, n, k, types[1], types[2]}};
        operation_.form.matrix.layout = FragmentLayout::Tiles;
    }

    ir::Value keeps_sums(const ptx::Operand& operand) {
        return operand.kind == ptx::Operand::Kind::Integer
                   ? ir::Value{.kind = ir::Value::Kind::True, .negated = !is_set(operand, 0, 1)}
                   : frame_.source(operand, Type::Pred);
    }

    bool is_set(const ptx::Operand& operand, int usual, int other) const {
        const auto value = static_cast<std::int32_t>(operand.bits);
        if (operand.kind != ptx::Operand::Kind::Integer || (value != usual && value != other)) {
            fail(operand.place, fmt::format("expected {} or {} here", usual, other));
        }
        return value == other;
    }
};

}  // namespace

void append_warpgroup_product(KernelContext context, Frame& frame, const ptx::Statement& statement,
                              ir::Operation operation) {
    WarpgroupReader(context, frame, statement, std::move(operation)).append();
}

}  // namespace warpscope
