#include "viewer/inspect/fragments.h"

#include <fmt/core.h>

#include "functional/compute/values.h"
#include "functional/matrix_product.h"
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

    Registers registers() { return {warp.rows.data(), core.image().constants.data()}; }
    std::uint64_t read(Operand operand, unsigned lane) {
        return registers().read_lane(operand, lane);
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
    ProductReport product = {before.pc, "D = A x B + C."};
    const bool is_of_warpgroup = instruction.opcode == Opcode::WarpgroupProduct;
    if (!is_of_warpgroup || !instruction.sources[0].present()) {
        product.fragments.push_back(
            read_fragment("A", before, sources, shape.a, {products * shape.m, shape.k}, in_a));
    }
    if (!is_of_warpgroup) {
        product.fragments.push_back(
            read_fragment("B", before, sources, shape.b, {products * shape.k, shape.n}, in_b));
    }
    product.fragments.push_back(
        read_fragment("D", after, sums, instruction.type, {products * shape.m, shape.n}, in_d));
    if (products != 1) {
        product.what +=
            " Each pair of quads makes a product of its own, and the four are drawn one below "
            "another.";
    } else if (shape.layout == FragmentLayout::AsInMemory) {
        product.what +=
            " PTX leaves wmma's layout open. This is Warpscope's, and a card's may differ.";
    }
    return product;
}

/// Up to 16 lines of a factor, from the start of `chunks`, which are as `factor_chunks` lists them.
TileReport read_factor_tile(Pc pc, bool is_a, MatrixDescriptor descriptor, bool along_k,
                            std::span<const std::uint32_t> chunks, unsigned first_line) {
    const auto count = static_cast<unsigned>(std::min<std::size_t>(chunks.size(), kWarpSize));
    const char* line = is_a ? "row" : "column";
    TileReport tile = {
        pc, fmt::format("{}'s {}s {} to {}, {}. Each box is 16 bytes, marked with its {}.",
                        is_a ? "A" : "B", line, first_line, first_line + count / 2 - 1,
                        descriptor.span() == kChunkBytes
                            ? "with no swizzle"
                            : fmt::format("swizzled over {} bytes", descriptor.span()),
                        along_k ? line : "k")};
    for (unsigned row = 0; row < count; ++row) {
        // Along k, a line's two chunks belong to two matrices.
        const unsigned own_line = row / 16 * 8 + row % 8;
        tile.rows.push_back(chunks[along_k ? 2 * own_line + row / 8 % 2 : row]);
        tile.marks.push_back(static_cast<std::uint8_t>(along_k ? first_line + own_line : row % 16));
    }
    return tile;
}

/// `warps` are those of the warpgroup, of which the product has the fragments of number `own`.
void add_factors(const Instruction& instruction, std::span<WarpAt> warps, unsigned own,
                 ProductReport& product) {
    const MatrixShape& shape = instruction.matrix;
    const unsigned top = own * shape.m;
    product.what = fmt::format(
        "This warp has rows {} to {} of its warpgroup's 64. D is as it will be when the product "
        "ends.",
        top, top + shape.m - 1);
    for (FragmentReport& fragment : product.fragments) {
        fragment.first_row = top;
    }
    std::vector<Registers> registers;
    for (WarpAt& warp : warps) {
        registers.push_back(warp.registers());
    }
    const std::vector<std::uint32_t> chunks = factor_chunks(instruction, registers);
    if (const Operand a = instruction.sources[0]; a.present()) {
        product.tiles.push_back(read_factor_tile(
            product.pc, true, MatrixDescriptor(warps[own].read(a, 0)), shape.a_by_rows,
            std::span(chunks).subspan(std::size_t{own} * kWarpSize), top));
    }
    product.tiles.push_back(read_factor_tile(
        product.pc, false, MatrixDescriptor(warps[0].read(instruction.sources[1], 0)),
        !shape.b_by_rows, std::span(chunks).last(std::size_t{2} * shape.n), 0));
}

TileReport read_tile(const Instruction& instruction, WarpAt& before, const Traffic& traffic) {
    TileReport tile = {before.pc, "Each row is marked with the lane that gave its address."};
    for (unsigned lane = 0; lane < TileReport::kRows * instruction.matrices; ++lane) {
        tile.rows.push_back(static_cast<std::uint32_t>(before.read(instruction.sources[0], lane) +
                                                       static_cast<Address>(instruction.offset)));
        tile.marks.push_back(static_cast<std::uint8_t>(lane));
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
    const Instruction& instruction = core.image().kernel.code[pc];
    const bool is_of_warpgroup = instruction.opcode == Opcode::WarpgroupProduct;
    const WarpMask members = is_of_warpgroup ? core.warpgroup_of(slot) : bit(slot);
    std::vector<WarpAt> before;
    for (const unsigned member : SetBits(members)) {
        while (core.warp(member).stack.pc() != pc) {
            core.step(member, context);
        }
        before.push_back({core, core.snapshot(member), pc, false});
    }
    // The others are waiting there already.
    for (const unsigned member : SetBits(members & ~core.at_barrier())) {
        core.step(member, context);
    }
    if (instruction.matrices != 0) {
        return {.tiles = {read_tile(instruction, before[0], context.traffic)}};
    }
    const auto own = static_cast<unsigned>(std::popcount(members & (bit(slot) - 1)));
    WarpAt after = {core, core.snapshot(slot), pc, true};
    ProductReport product = read_product(instruction, before[own], after);
    if (is_of_warpgroup) {
        add_factors(instruction, before, own, product);
    }
    return product;
}

}  // namespace warpscope
