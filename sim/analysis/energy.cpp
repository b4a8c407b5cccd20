#include "analysis/energy.h"

#include <algorithm>
#include <numeric>

#include "analysis/overlap.h"
#include "isa/fragments.h"
#include "reports/ratio.h"
#include "sm/issue_info.h"
#include "sm/steering.h"

namespace warpscope {
namespace {

constexpr double kJoulesInPicojoule = 1e-12;
/// An assumption: a card divides with one approximation and about this many multiply-adds.
constexpr double kStepsOfDivision = 8;
/// A multiply-add of doubles in a tensor unit, against one in an FP64 unit, on an A100.
constexpr double kTensorShareOfDouble = 0.64;

/// The 32-bit registers that a lane reads, each once, and those that it writes.
unsigned registers_moved(const Kernel& kernel, const Instruction& instruction) {
    const auto rows_in = [](std::span<const Operand> operands) {
        unsigned rows = 0;
        for (auto operand = operands.begin(); operand != operands.end(); ++operand) {
            const auto is_same = [&](Operand other) {
                return other.kind == Operand::Kind::Register && other.index == operand->index;
            };
            const bool is_new =
                is_same(*operand) && std::none_of(operands.begin(), operand, is_same);
            rows += is_new ? operand->rows : 0;
        }
        return rows;
    };
    unsigned rows = rows_in(instruction.sources) + rows_in(instruction.destinations);
    if (instruction.has_operand_list()) {
        const OperandList& more = kernel.operand_lists[instruction.target];
        rows += rows_in(more.sources) + rows_in(more.destinations);
    }
    return rows;
}

/// Adds up a launch's events, in picojoules.
class EnergyMeter {
public:
    explicit EnergyMeter(const GpuConfig& config) : config_(config), costs_(config.energy) {}

    void add_instruction(const Kernel& kernel, const Instruction& instruction, Unit unit,
                         const InstructionCounters& counted) {
        // A lane that is inactive, or fails the guard, switches nothing.
        const double full_warps = ratio(counted.thread_instructions, Count{kWarpSize});
        const double issued = real(counted.warp_instructions);
        sum_[Component::Issue] += issued * costs_.issue_pj;
        sum_[Component::Registers] +=
            full_warps * registers_moved(kernel, instruction) * costs_.register_pj;
        if (instruction.multiplies_matrices()) {
            return add_product(instruction, full_warps);
        }
        switch (unit) {
            case Unit::Integer: sum_[Component::Integer] += full_warps * costs_.integer_pj; break;
            case Unit::Multiply: sum_[Component::Integer] += full_warps * costs_.fp32_pj; break;
            case Unit::Fp32: sum_[Component::Fp32] += full_warps * costs_.fp32_pj; break;
            case Unit::Fp64: sum_[Component::Fp64] += full_warps * costs_.fp64_pj; break;
            case Unit::Sfu: sum_[Component::Sfu] += full_warps * costs_.sfu_pj; break;
            case Unit::Divide: sum_[Component::Sfu] += full_warps * division(instruction); break;
            case Unit::Branch: sum_[Component::Issue] += issued * costs_.branch_pj; break;
            case Unit::LoadStore:
            case Unit::Texture: add_access(instruction, counted); break;
            case Unit::Tensor: break;
        }
    }

    /// What lies beyond the instructions' own counters.
    void add_traffic(const Counters& counters) {
        const Count sectors = counters.l2.accesses() + counters.l2.bypasses;
        const DramCounters& dram = counters.dram;
        sum_[Component::L1] += real(counters.constant.accesses()) * costs_.constant_pj;
        sum_[Component::Interconnect] +=
            real(counters.requests.packets + sectors) * costs_.interconnect_pj;
        sum_[Component::L2] += real(sectors) * costs_.l2_sector_pj;
        sum_[Component::Dram] +=
            real(dram.requests()) * costs_.dram_request_pj +
            real(dram.row_misses + dram.row_conflicts) * costs_.dram_activation_pj +
            ratio(dram.read_bytes + dram.write_bytes, Count{kSectorBytes}) * costs_.dram_sector_pj;
    }

    Energy in_joules() const {
        Energy energy = sum_;
        for (std::size_t part = 0; part < kComponents.size(); ++part) {
            const bool is_on_chip = static_cast<Component>(part) != Component::Dram;
            energy.by_component[part] *=
                kJoulesInPicojoule * (is_on_chip ? costs_.chip_percent / 100.0 : 1);
        }
        return energy;
    }

private:
    /// Each step is an instruction that reads three operands and writes one.
    double division(const Instruction& instruction) const {
        const bool doubles = instruction.type == Type::F64;
        const double step = costs_.issue_pj + (doubles ? costs_.fp64_pj + 8.0 * costs_.register_pj
                                                       : costs_.fp32_pj + 4.0 * costs_.register_pj);
        return costs_.sfu_pj + kStepsOfDivision * step;
    }

    void add_product(const Instruction& instruction, double full_warps) {
        const MatrixShape& shape = instruction.matrix;
        const double each = shape.a == Type::F64
                                ? kTensorShareOfDouble * costs_.fp64_pj / kWarpSize
                                : costs_.tensor_fj / 1000.0 * bits_in(shape.a) / 16;
        sum_[Component::Tensor] += full_warps * shape.multiply_adds() * each;
        if (instruction.opcode == Opcode::WarpgroupProduct) {
            const double wavefronts = ratio(Count{warpgroup_times(config_, instruction).in_banks},
                                            Count{config_.shared.wavefront_cycles});
            sum_[Component::Shared] +=
                full_warps / kWarpsInWarpgroup * wavefronts * costs_.shared_wavefront_pj;
        }
    }

    void add_access(const Instruction& instruction, const InstructionCounters& counted) {
        if (instruction.opcode == Opcode::Texture) {
            sum_[Component::L1] +=
                ratio(counted.thread_instructions, Count{kWarpSize}) * costs_.texture_pj;
            return;
        }
        const Count shuffles = instruction.opcode == Opcode::Shfl ? counted.warp_instructions : 0;
        const SharedCounters& shared = counted.shared;
        Count requests = 0;
        Count sectors = 0;
        for (const AccessCounters* access : {&counted.global, &counted.local}) {
            requests += access->load_requests + access->store_requests + access->atomic_requests;
            sectors += access->load_sectors + access->store_sectors;
        }
        // An atomic's sectors cross both ways.
        sum_[Component::Interconnect] +=
            real(counted.global.atomic_sectors) * costs_.interconnect_pj;
        if (instruction.opcode == Opcode::BulkCopy) {
            // It counts a request for each line, which passes through the banks and not the L1.
            sum_[Component::Shared] += real(requests) * costs_.shared_wavefront_pj;
            return;
        }
        sum_[Component::L1] +=
            real(requests) * costs_.l1_request_pj + real(sectors) * costs_.l1_sector_pj;
        sum_[Component::Shared] += real(shared.requests + shuffles) * costs_.shared_request_pj +
                                   real(shared.wavefronts - shared.bank_conflicts + shuffles) *
                                       costs_.shared_wavefront_pj +
                                   real(shared.bank_conflicts) * costs_.shared_conflict_pj;
    }

    const GpuConfig& config_;
    const EnergyConfig& costs_;
    Energy sum_;
};

Energy dynamic_energy(const LaunchResult& launch, const GpuConfig& config,
                      const std::vector<Unit>& units) {
    const Kernel& kernel = launch.kernel();
    EnergyMeter meter(config);
    for (Pc pc = 0; pc < launch.counters.instructions.size(); ++pc) {
        if (launch.counters.instructions[pc].warp_instructions != 0) {
            meter.add_instruction(kernel, kernel.code[pc], units[pc],
                                  launch.counters.instructions[pc]);
        }
    }
    meter.add_traffic(launch.counters);
    return meter.in_joules();
}

Energy lasting(Cycle cycles, Energy energy, const GpuConfig& config) {
    const Count milliwatts = config.energy.board_mw + Count{config.sm.count} * config.energy.sm_mw;
    energy.seconds = real(cycles) / (config.chip.clock_mhz * 1e6);
    energy[Component::Static] = real(milliwatts) / 1000 * energy.seconds;
    return energy;
}

}  // namespace

double Energy::joules() const {
    return std::accumulate(by_component.begin(), by_component.end(), 0.0);
}

bool has_energy_table(const GpuConfig& config) {
    const EnergyConfig& own = config.energy;
    return own != EnergyConfig{.chip_percent = own.chip_percent, .limit_mw = own.limit_mw};
}

std::optional<Energy> energy_of(const LaunchResult& launch, const GpuConfig& config) {
    if (!launch.timed || !has_energy_table(config)) {
        return std::nullopt;
    }
    return lasting(launch.cycles, dynamic_energy(launch, config, steer(config, launch.kernel())),
                   config);
}

/// Launches that overlap share the static power.
std::optional<Energy> energy_of(const Gpu& gpu) {
    if (!has_energy_table(gpu.config())) {
        return std::nullopt;
    }
    Energy sum;
    Overlap time;
    std::map<const Kernel*, std::vector<Unit>> steered;
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        const LaunchResult launch = gpu.launch(index);
        if (launch.finished && launch.timed) {
            std::vector<Unit>& units = steered[launch.code];
            if (units.empty()) {
                units = steer(gpu.config(), launch.kernel());
            }
            std::ranges::transform(sum.by_component,
                                   dynamic_energy(launch, gpu.config(), units).by_component,
                                   sum.by_component.begin(), std::plus());
            time.add(launch.start_cycle, launch.cycles);
        }
    }
    const Cycle cycles = time.covered();
    return cycles == 0 ? std::nullopt : std::optional(lasting(cycles, sum, gpu.config()));
}

std::string joules_text(double joules) {
    for (const char* unit : {" J", " mJ", " uJ", " nJ"}) {
        if (joules >= 0.9995) {
            return significant(joules) + unit;
        }
        joules *= 1000;
    }
    return significant(joules) + " pJ";
}

}  // namespace warpscope
