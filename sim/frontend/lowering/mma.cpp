#include "lowering/mma.h"

#include <algorithm>

#include "isa/fragments.h"
#include "lowering/forms.h"
#include "lowering/matrix.h"
#include "lowering/statement_reader.h"

namespace warpscope {
namespace {

constexpr std::array<FragmentShape, 11> kMmaShapes = {{
    {"m8n8k4", {8, 8, 4}, "f16 f64"},
    {"m8n8k16", {8, 8, 16}, "s8 u8"},
    {"m8n8k32", {8, 8, 32}, "s4 u4"},
    {"m8n8k128", {8, 8, 128}, "b1"},
    {"m16n8k4", {16, 8, 4}, "tf32 f64"},
    {"m16n8k8", {16, 8, 8}, "f16 bf16 tf32 f64"},
    {"m16n8k16", {16, 8, 16}, "f16 bf16 f64 s8 u8 e4m3 e5m2"},
    {"m16n8k32", {16, 8, 32}, "s8 u8 s4 u4 e4m3 e5m2"},
    {"m16n8k64", {16, 8, 64}, "s4 u4"},
    {"m16n8k128", {16, 8, 128}, "b1"},
    {"m16n8k256", {16, 8, 256}, "b1"},
}};

class FragmentReader : StatementReader {
public:
    using StatementReader::StatementReader;

    void append() {
        require(take("sync") && take("aligned"));
        if (statement_.opcode == "mma") {
            read_product();
        } else if (statement_.opcode == "movmatrix") {
            read_transposition();
        } else {
            read_access(statement_.opcode == "stmatrix");
        }
        context_.function.code.push_back(std::move(operation_));
    }

private:
    std::vector<ir::Value> fragment(std::size_t operand, unsigned registers, Type type,
                                    bool written) {
        return read_fragment(context_, frame_, statement_.operands[operand], registers, type,
                             written);
    }

    void read_types() {
        const std::vector<Type> types = take_types();
        std::vector<bool> by_rows;
        for (const std::string& word : statement_.modifiers) {
            if (word == "row" || word == "col") {
                by_rows.push_back(word == "row");
                take(word);
            }
        }
        const auto shape = std::ranges::find_if(
            kMmaShapes, [this](const FragmentShape& each) { return take(each.name); });
        require(shape != kMmaShapes.end() && types.size() == 4 && by_rows.size() == 2);
        const bool pairs_quads = shape->name == "m8n8k4" && types[1] == Type::F16;
        require(shape->takes(types[1]) && shape->takes(types[2]) &&
                can_multiply(types[1], types[2]) && accumulates(types[1], types[0]) &&
                accumulates(types[1], types[3]) && (pairs_quads || (by_rows[0] && !by_rows[1])));
        require(types[0] == types[3] || (pairs_quads && types[0] == Type::F32));
        Instruction& form = operation_.form;
        form.type = types[0];
        form.source_type = types[3];
        form.matrix = shape->sizes;
        form.matrix.a = types[1];
        form.matrix.b = types[2];
        form.matrix.a_by_rows = by_rows[0];
        form.matrix.b_by_rows = by_rows[1];
        form.matrix.layout = pairs_quads ? FragmentLayout::QuadPairs : FragmentLayout::Tiles;
    }

    void read_product() {
        Instruction& form = operation_.form;
        form = decode_modifiers(Opcode::MatrixProduct, statement_.modifiers);
        read_types();
        const MatrixShape& shape = form.matrix;
        form.mode = statement_.has("xor") ? Mode::Xor : Mode::None;
        if (shape.a == Type::B1) {
            require(take("xor") != take("and") && take("popc"));
        } else if (form.type == Type::S32) {
            take("satfinite");
        } else if (form.type == Type::F64 && form.rounding != Rounding::None) {
            require(take("rn") || take("rz") || take("rm") || take("rp"));
        }
        require_operands(4);
        const auto registers = [&](unsigned elements, Type type) {
            return shape.products() * elements / kWarpSize / elements_in_register(type);
        };
        const unsigned m = shape.m;
        const unsigned n = shape.n;
        for (std::size_t operand = 1;
             const auto& [elements, type] :
             {std::pair(m * shape.k, shape.a), std::pair(n * shape.k, shape.b),
              std::pair(m * n, form.source_type)}) {
            std::ranges::copy(fragment(operand++, registers(elements, type), type, false),
                              std::back_inserter(operation_.more_sources));
        }
        operation_.more_destinations = fragment(0, registers(m * n, form.type), form.type, true);
    }

    void read_access(bool stores) {
        const auto matrices = static_cast<std::uint8_t>(
            (take("x1") ? 1 : 0) + (take("x2") ? 2 : 0) + (take("x4") ? 4 : 0));
        const bool is_shared = take("shared") || take("shared::cta");
        const bool transposes = take("trans");
        require(std::has_single_bit(matrices) && take("m8n8") && take("b16"));
        require_operands(2);
        const AddressOperand address = frame_.address(statement_.operands[stores ? 0 : 1]);
        const Space space = address.space.value_or(is_shared ? Space::Shared : Space::Generic);
        require(address.parameter == nullptr && (space == Space::Shared || !address.space));
        operation_.form = {.opcode = stores ? Opcode::Store : Opcode::Load,
                           .type = Type::B32,
                           .space = space,
                           .vector = 4,
                           .matrices = matrices,
                           .transposes = transposes,
                           .offset = address.offset};
        operation_.sources[0] = address.base;
        std::ranges::copy(
            fragment(stores ? 1 : 0, matrices, Type::B32, !stores),
            stores ? operation_.sources.begin() + 1 : operation_.destinations.begin());
    }

    /// It goes through the same crossbar as a shuffle.
    void read_transposition() {
        require(take("m8n8") && take("trans") && take("b16"));
        require_operands(2);
        const ir::Builder builder(context_.function, operation_.source);
        operation_.form = {.opcode = Opcode::Shfl, .type = Type::B32, .transposes = true};
        operation_.sources = {frame_.source(statement_.operands[1], Type::B32), builder.constant(0),
                              builder.constant(0), builder.constant(kAllLanes)};
        operation_.destinations = {frame_.destination(statement_.operands[0], Type::B32)};
    }
};

}  // namespace

bool is_fragment_operation(const ptx::Statement& statement) {
    return statement.opcode == "mma" || statement.opcode == "ldmatrix" ||
           statement.opcode == "stmatrix" || statement.opcode == "movmatrix";
}

void append_fragment_operation(KernelContext context, Frame& frame, const ptx::Statement& statement,
                               ir::Operation operation) {
    FragmentReader(context, frame, statement, std::move(operation)).append();
}

}  // namespace warpscope
