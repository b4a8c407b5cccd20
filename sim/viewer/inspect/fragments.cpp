#include "viewer/inspect/fragments.h"

#include <fmt/core.h>

#include "functional/compute/values.h"
#include "gpu/timed_machine.h"
#include "isa/fragments.h"

namespace warpscope {
namespace {

/// A warp's registers on one side of an instruction.
struct WarpAt {
    const Core& core;
    Core::WarpSnapshot warp;
    Pc pc;
    bool is_after;

    std::uint64_t read(Operand operand, unsigned lane) {
        return Registers{warp.rows.data(), core.image().constants.data()}.read_lane(operand, lane);
    }

    std::string name_of(Operand operand) const {
        for (const NamedRegister& named : core.image().kernel.named_registers) {
            if (operand.kind == Operand::Kind::Register && named.place.rows != 0 &&
                named.place.index == operand.index &&
                std::ranges::binary_search(is_after ? named.writes : named.reads, pc)) {
                return named.name;
            }
        }
        return operand.kind == Operand::Kind::Constant ? "a constant" : "a register";
    }
};

/// Takes its registers from the front of `operands`.
FragmentReport read_fragment(const char* name, WarpAt& at, std::span<const Operand>& operands,
                             Type type, MatrixPlace size,
                             const std::function<MatrixPlace(unsigned, unsigned)>& place_of) {
    FragmentReport fragment = {name, std::string(kTypeTraits[type].name), bits_in(type),
                               size.column};
    fragment.elements.resize(std::size_t{size.row} * size.column);
    const unsigned each = elements_in_register(type);
    const unsigned count = size.row * size.column / kWarpSize;
    for (unsigned index = 0; index < count; ++index) {
        const Operand operand = operands[index / each];
        if (index % each == 0) {
            fragment.registers.push_back(at.name_of(operand));
        }
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            const std::uint64_t bits = at.read(operand, lane) >> index % each * bits_in(type);
            const MatrixPlace place = place_of(lane, index);
            fragment.elements[place.row * size.column + place.column] = {
                is_float(type) ? compute::decode_float(bits, type)
                               : static_cast<double>(compute::integer_value(bits, type)),
                static_cast<std::uint8_t>(lane), static_cast<std::uint8_t>(index)};
        }
    }
    operands = operands.subspan(count / each);
    return fragment;
}

ProductReport read_product(const Instruction& instruction, WarpAt& before, WarpAt& after) {
    const MatrixShape& shape = instruction.matrix;
    const OperandList& operands = before.core.image().kernel.operand_lists[instruction.target];
    std::span<const Operand> sources = operands.sources;
    std::span<const Operand> sums = operands.destinations;
    const unsigned products = shape.products();
    const auto product_of = [&](unsigned lane) { return quad_pair_of(lane) % products; };
    const auto in_a = [&](unsigned lane, unsigned index) {
        const FactorPlace place = factor_place(shape, shape.m, shape.a_by_rows, lane, index);
        return MatrixPlace{product_of(lane) * shape.m + place.line, place.k};
    };
    const auto in_b = [&](unsigned lane, unsigned index) {
        const FactorPlace place = factor_place(shape, shape.n, !shape.b_by_rows, lane, index);
        return MatrixPlace{product_of(lane) * shape.k + place.k, place.line};
    };
    const auto in_d = [&](unsigned lane, unsigned index) {
        return products == 1 ? accumulator_place(shape, lane, index)
                             : quad_pair_place(instruction.type, lane, index);
    };
    const char* remark = products != 1 ? " Each pair of quads makes a product of its own, and the "
                                         "four are drawn one below another."
                         : shape.layout == FragmentLayout::AsInMemory
                             ? " PTX leaves wmma's layout open. This is Warpscope's, and a card's "
                               "may differ."
                             : "";
    return {
        before.pc,
        fmt::format("D = A x B + C.{}", remark),
        {read_fragment("A", before, sources, shape.a, {products * shape.m, shape.k}, in_a),
         read_fragment("B", before, sources, shape.b, {products * shape.k, shape.n}, in_b),
         read_fragment("D", after, sums, instruction.type, {products * shape.m, shape.n}, in_d)}};
}

TileReport read_tile(const Instruction& instruction, WarpAt& before, const Traffic& traffic) {
    TileReport tile = {before.pc, "Each row is marked with the lane that gave its address."};
    for (unsigned lane = 0; lane < TileReport::kRows * instruction.matrices; ++lane) {
        tile.rows.push_back(static_cast<std::uint32_t>(before.read(instruction.sources[0], lane) +
                                                       static_cast<Address>(instruction.offset)));
    }
    tile.wavefronts = traffic.wavefronts;
    tile.conflicts = traffic.conflicts;
    return tile;
}

}  // namespace

/// A copy of the core takes the step, since other instructions may take effect in the same cycle.
ProductReport inspect_matrices(const Gpu& gpu, unsigned sm, unsigned slot, Pc pc) {
    const Sm& holder = *gpu.machine()->sm(sm);
    Core core = holder.core(slot);
    Counters counters = gpu.launch(holder.inspect().report(slot, gpu.now()).launch).counters;
    StepContext context(gpu.memory(), counters);
    context.now = gpu.now();
    while (core.warp(slot).stack.pc() != pc) {
        core.step(slot, context);
    }
    WarpAt before = {core, core.snapshot(slot), pc, false};
    core.step(slot, context);
    WarpAt after = {core, core.snapshot(slot), pc, true};
    const Instruction& instruction = core.image().kernel.code[pc];
    if (instruction.matrices != 0) {
        return {.tiles = {read_tile(instruction, before, context.traffic)}};
    }
    return read_product(instruction, before, after);
}

}  // namespace warpscope
