#include "gpu/ideal_launch.h"

#include <algorithm>

#include "gpu/launch_limits.h"

namespace warpscope {
namespace {

using Change = WhatIf::Change;

/// Only those that do nothing to other warps, and send nothing out of the SM.
bool can_be_waived(const LaunchImage& image, Pc pc) {
    const Instruction& instruction = image.kernel.code[pc];
    const bool is_access =
        instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store;
    return image.operations[pc].compute != nullptr ||
           (instruction.opcode == Opcode::Branch && !instruction.polls) ||
           (is_access && (instruction.space == Space::Shared || instruction.space == Space::Local));
}

void change_instruction(const LaunchImage& image, Pc pc, bool for_local_array,
                        const GpuConfig& config, DecodedKernel& decoded) {
    const Instruction& instruction = image.kernel.code[pc];
    const Unit unit = decoded.instructions[pc].unit;
    const Change change = image.change;
    Waiver waiver = Waiver::Never;
    if (change == Change::Regrouped) {
        waiver = Waiver::OffItsPath;
    } else if ((change == Change::NoSpills && instruction.spills) ||
               (change == Change::NoLocalArrays && for_local_array)) {
        waiver = Waiver::Always;
    } else if (change == Change::InRegisters && instruction.opcode == Opcode::Load &&
               stores_after(image.kernel, pc) > 1 &&
               std::ranges::count(image.kernel.code, Opcode::Atomic, &Instruction::opcode) == 0) {
        // The compiler would start all rounds' loads together, so only the last round's are
        // awaited. Without atomics, a load has its value as it issues.
        decoded.forget_results(pc);
    } else if (change == Change::Floats && unit == Unit::Fp64) {
        const bool converts = instruction.opcode == Opcode::Cvt;
        if (converts && holds_floats(instruction.type) && holds_floats(instruction.source_type)) {
            waiver = Waiver::Always;
        }
        decoded.move(config, instruction, pc, converts ? Unit::Sfu : Unit::Fp32);
    } else if (change == Change::NoDivision && instruction.opcode == Opcode::Step &&
               instruction.sequence == Sequence::IntegerDivision) {
        waiver = Waiver::Always;
        decoded.move(config, instruction, pc, Unit::Integer);
    } else if (change == Change::NoDivision && unit == Unit::Divide &&
               !holds_floats(instruction.type)) {
        decoded.move(config, instruction, pc, Unit::Integer);
    }
    if (waiver != Waiver::Never && can_be_waived(image, pc)) {
        decoded.waivers.resize(decoded.instructions.size());
        decoded.waivers[pc] = waiver;
    }
}

/// Whether it is read in the straight code that follows, and only for the sake of `chosen`
/// addresses.
bool serves_only(const std::vector<bool>& chosen, const Kernel& kernel, Pc pc) {
    const Operand result = kernel.code[pc].destinations[0];
    const auto is_it = [&](const Operand& operand) {
        return operand.kind == Operand::Kind::Register && operand.index == result.index;
    };
    bool serves = false;
    for (Pc next = pc + 1; next < kernel.code.size(); ++next) {
        const Instruction& user = kernel.code[next];
        const auto reads = std::ranges::count_if(user.sources, is_it);
        if (reads != 0 &&
            (!chosen[next] || (user.accesses_memory() && (reads > 1 || !is_it(user.sources[0]))))) {
            return false;
        }
        serves = serves || reads != 0;
        if (user.transfers_control() || std::ranges::any_of(user.destinations, is_it)) {
            break;
        }
    }
    return serves;
}

LaunchRequest reshaped(LaunchRequest request, const WhatIf& what_if, const GpuConfig& config) {
    const std::uint64_t factor = std::max(what_if.amount, 1U);
    std::uint64_t blocks = request.grid.x;
    std::uint64_t threads = request.block.x;
    if (what_if.change == Change::LargerBlocks) {
        blocks = divide_up(blocks, factor);
        threads *= factor;
    } else if (what_if.change == Change::MoreBlocks || what_if.change == Change::SmallerBlocks) {
        blocks *= factor;
        threads /= what_if.change == Change::SmallerBlocks ? factor : 1;
    }
    if (blocks <= largest_grid(config).x && threads != 0 && threads <= largest_block(config).x) {
        request.grid.x = static_cast<std::uint32_t>(blocks);
        request.block.x = static_cast<std::uint32_t>(threads);
    }
    return request;
}

/// The blocks share out the registers and the shared memory that the real ones took.
void crowd(Occupancy& occupancy, unsigned blocks, unsigned warps, const GpuConfig& config) {
    const unsigned before = occupancy.blocks_per_sm;
    blocks = std::clamp(blocks, before, config.sm.warp_slots() / warps);
    occupancy.blocks_per_sm = blocks;
    occupancy.theoretical = static_cast<double>(blocks * warps) / config.sm.warp_slots();
    occupancy.registers_per_block = occupancy.registers_per_block * before / blocks;
    occupancy.shared_bytes_per_block = occupancy.shared_bytes_per_block * before / blocks;
}

}  // namespace

bool has_other_threads(const WhatIf& what_if) {
    return what_if.change == Change::MoreBlocks || what_if.change == Change::SmallerBlocks ||
           what_if.change == Change::LargerBlocks || what_if.change == Change::OneLaunch;
}

std::uint32_t unspilled_registers(const Kernel& kernel, std::uint32_t registers,
                                  const GpuConfig& config) {
    return std::min(registers + kernel.spill_bytes / 4, config.sm.max_registers_per_thread);
}

unsigned stores_after(const Kernel& kernel, Pc pc) {
    unsigned stores = 0;
    for (; pc < kernel.code.size() && !kernel.code[pc].transfers_control(); ++pc) {
        stores += kernel.code[pc].opcode == Opcode::Store ? 1 : 0;
    }
    return stores;
}

std::vector<bool> local_array_code(const Kernel& kernel) {
    std::vector<bool> chosen(kernel.code.size());
    for (auto pc = static_cast<Pc>(kernel.local_bytes == 0 ? 0 : chosen.size()); pc-- > 0;) {
        const Instruction& instruction = kernel.code[pc];
        chosen[pc] = instruction.accesses_memory()
                         ? instruction.space == Space::Local && !instruction.spills
                         : instruction.destinations[0].kind == Operand::Kind::Register &&
                               serves_only(chosen, kernel, pc);
    }
    return chosen;
}

LaunchCommand ideal_launch(const LaunchCommand& launch, const WhatIf& what_if,
                           const GpuConfig& config) {
    const LaunchImage& real = *launch.image;
    const Kernel& kernel = real.kernel;
    LaunchCommand ideal = launch;
    LaunchRequest request = reshaped(real.request, what_if, config);
    const std::uint32_t registers = launch.occupancy.registers;
    ideal.occupancy = compute_occupancy(
        config, {static_cast<std::uint32_t>(request.block.volume()),
                 what_if.change == Change::NoSpills ? unspilled_registers(kernel, registers, config)
                                                    : registers,
                 real.shared_bytes, request.carve_out_percent});
    if (ideal.occupancy.blocks_per_sm == 0 || request.grid.x % real.cluster.x != 0) {
        request = real.request;
        ideal.occupancy = launch.occupancy;
    }
    if (what_if.change == Change::MoreResident) {
        crowd(ideal.occupancy, what_if.amount, real.warps_per_block, config);
    }

    const auto image =
        std::make_shared<LaunchImage>(real.program, request, real.variables, real.number);
    const auto decoded =
        std::make_shared<DecodedKernel>(config, kernel, launch.decoded->first_line);
    const std::vector<bool> for_local_arrays = local_array_code(kernel);
    image->bind(real.from_memory);
    image->compact_by(decoded->compaction);
    image->change = what_if.change;
    image->repeats = what_if.change == Change::OneLaunch ? std::max(what_if.amount, 1U) : 1;
    for (Pc pc = 0; pc < kernel.code.size(); ++pc) {
        image->changed.push_back(
            std::ranges::binary_search(what_if.places, kernel.sources[pc].line));
        if (image->changed.back()) {
            change_instruction(*image, pc, for_local_arrays[pc], config, *decoded);
        }
    }
    ideal.image = image;
    ideal.decoded = decoded;
    return ideal;
}

}  // namespace warpscope
