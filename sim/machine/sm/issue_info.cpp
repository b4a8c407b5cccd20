#include "sm/issue_info.h"

#include <algorithm>
#include <utility>

#include "functional/operation.h"
#include "isa/fragments.h"
#include "sm/steering.h"

namespace warpscope {
namespace {

/// A tensor unit's times are for 4,096 products of halves. Narrower types go faster in proportion.
unsigned tensor_interval(const UnitsConfig& units, const MatrixShape& shape) {
    if (shape.a == Type::F64) {
        return divide_up(100 * units.fp64.interval_cycles * shape.multiply_adds(),
                         kWarpSize * units.tensor_double_percent);
    }
    const unsigned work = shape.passes * shape.multiply_adds() * bits_in(shape.a) / 256;
    return divide_up(100 * units.tensor.interval_cycles * work, 256 * units.mma_percent);
}

unsigned rate_percent(const UnitsConfig& units, const Instruction& instruction, Unit unit) {
    const Type type = instruction.type;
    if (unit == Unit::Fp32 && is_half(type)) {
        const bool is_brain = type == Type::Bf16 || type == Type::Bf16x2;
        return is_brain ? std::min(units.half_percent, 100U) : units.half_percent;
    }
    if (unit == Unit::Tensor && type == Type::F32) {
        return units.single_sum_percent;
    }
    return 100;
}

void set_times(const GpuConfig& config, const Instruction& instruction, IssueInfo& info) {
    const UnitConfig& unit = config_of(config, info.unit);
    const OpcodeTraits::Latency latency = instruction.traits().latency;
    const bool is_tiled = latency == OpcodeTraits::Latency::Tiled && instruction.matrix.passes != 0;
    const unsigned usual =
        is_tiled ? tensor_interval(config.unit, instruction.matrix) : unit.interval_cycles;
    const unsigned interval =
        divide_up(100 * usual, rate_percent(config.unit, instruction, info.unit));
    // A result cannot be complete before the warp's last lanes have entered the unit.
    const unsigned passes = kWarpSize / config.sm.simd_width;
    const bool is_whole = !holds_floats(instruction.type);
    const bool gives_high_half = config.unit.multiplier != Multiplier::Integer &&
                                 (instruction.mode == Mode::Hi || instruction.mode == Mode::Wide);
    const bool twice = gives_high_half ||
                       (latency == OpcodeTraits::Latency::Wordwise && is_whole &&
                        instruction.sequence == Sequence::None && size_of(instruction.type) == 8);
    info.interval = static_cast<std::uint16_t>(std::max(interval, passes) * (twice ? 2 : 1));
    info.latency = static_cast<std::uint16_t>(std::max(unit.latency_cycles, passes));
    if (instruction.traits().has(OpcodeTraits::kBackground)) {
        info.latency = 1;
    } else if (instruction.mode == Mode::Proxy) {
        info.latency += config.unit.barrier_cycles;
    } else if (is_tiled) {
        info.latency = std::max(info.latency, static_cast<std::uint16_t>(info.interval + 2));
    }
}

/// The high half of a 64-bit operand follows its low half, and takes no turn of its own.
void set_reads(const RegisterFileConfig& file, const Instruction& instruction, IssueInfo& info) {
    std::vector<std::uint16_t> rows;
    bool conflicts = false;
    for (const bool is_reused : {false, true}) {
        for (unsigned i = 0; const Operand source : instruction.sources) {
            if (((instruction.reused >> i++ & 1) != 0) != is_reused ||
                source.kind != Operand::Kind::Register ||
                std::ranges::count(rows, source.index) != 0) {
                continue;
            }
            const auto bank = static_cast<std::uint8_t>(source.index % file.banks);
            const auto earlier =
                std::ranges::count(std::span(info.read_banks).first(rows.size()), bank);
            conflicts = conflicts || static_cast<std::uint32_t>(earlier) >= file.reads_per_bank;
            info.read_banks[rows.size()] = bank;
            rows.push_back(source.index);
        }
        info.read_count[is_reused ? 0 : 1] = static_cast<std::uint8_t>(rows.size());
        info.conflicts[is_reused ? 0 : 1] = conflicts;
    }
}

/// Appends the instruction's scoreboard entries to `entries`.
void list_operands(const Kernel& kernel, const Instruction& instruction, IssueInfo& info,
                   std::vector<std::uint16_t>& entries) {
    const auto add_entry = [&](std::uint32_t entry) {
        if (std::count(entries.end() - info.operand_count, entries.end(), entry) == 0) {
            entries.push_back(static_cast<std::uint16_t>(entry));
            ++info.operand_count;
        }
    };
    const auto add = [&](std::span<const Operand> operands) {
        for (const Operand operand : operands) {
            if (operand.kind == Operand::Kind::Predicate && operand.index != kAlways.index) {
                add_entry(kernel.register_rows + operand.index);
            }
            for (unsigned row = 0; operand.kind == Operand::Kind::Register && row < operand.rows;
                 ++row) {
                add_entry(operand.index + row);
            }
        }
    };
    const OperandList none;
    const OperandList& more =
        instruction.has_operand_list() ? kernel.operand_lists[instruction.target] : none;
    add(instruction.destinations);
    add(more.destinations);
    info.written_count = info.operand_count;
    add({&instruction.guard, 1});
    add(instruction.sources);
    add(more.sources);

    auto row = info.first_rows.begin();
    for (const std::uint16_t entry : std::span(entries).last(info.operand_count)) {
        if (entry < kernel.register_rows && row != info.first_rows.end()) {
            std::fill(row++, info.first_rows.end(), entry);
        }
    }
}

void pad_operands(std::uint32_t entries, IssueInfo& info) {
    const auto pad = [](auto& first, std::span<const std::uint16_t> all, std::uint32_t spare) {
        for (std::size_t i = 0; i < first.size(); ++i) {
            first[i] = i < all.size() ? all[i] : static_cast<std::uint16_t>(spare);
        }
    };
    pad(info.first_touched, info.touched(), entries);
    pad(info.first_written, info.written(), entries + 1);
}

/// A predicate takes longer to reach the issue stage, where guards are read, than other operands.
void delay_guards(const Kernel& kernel, unsigned cycles, std::vector<IssueInfo>& infos) {
    std::vector<bool> will_guard(kernel.predicates);
    for (std::size_t pc = kernel.code.size(); pc-- > 0;) {
        for (const Operand result : kernel.code[pc].destinations) {
            if (result.kind == Operand::Kind::Predicate && will_guard[result.index]) {
                infos[pc].latency = std::max(infos[pc].latency, static_cast<std::uint16_t>(cycles));
                will_guard[result.index] = false;
            }
        }
        will_guard[kernel.code[pc].guard.index] = true;
    }
}

}  // namespace

WarpgroupTimes warpgroup_times(const GpuConfig& config, const Instruction& instruction) {
    const UnitsConfig& units = config.unit;
    const MatrixShape& shape = instruction.matrix;
    const unsigned in_units = divide_up(kWarpsInWarpgroup * units.tensor.interval_cycles * shape.n,
                                        16 * units.tensor.count);
    const unsigned lines =
        shape.n + (instruction.sources[0].present() ? kWarpsInWarpgroup * shape.m : 0);
    const unsigned in_banks = divide_up(lines * kWarpgroupLineBytes, 4 * config.shared.banks) *
                              config.shared.wavefront_cycles;
    return {std::max({in_units, in_banks, units.warpgroup_least_cycles}), in_units, in_banks};
}

const UnitConfig& config_of(const GpuConfig& config, Unit unit) {
    switch (unit) {
        case Unit::Integer:
        case Unit::Multiply: return config.unit.integer;
        case Unit::Fp32: return config.unit.fp32;
        case Unit::Fp64: return config.unit.fp64;
        case Unit::Sfu: return config.unit.sfu;
        case Unit::Divide: return config.unit.divide;
        case Unit::Tensor: return config.unit.tensor;
        default: return config.unit.branch;
    }
}

DecodedKernel::DecodedKernel(const GpuConfig& config, const Kernel& kernel, Line code_line)
    : instructions(kernel.code.size()),
      marks(mark_code(kernel, code_line * (kLineBytes / config.icache.instruction_bytes))),
      scoreboard_entries(kernel.register_rows + kernel.predicates),
      first_line(code_line),
      end_line(code_line +
               divide_up(static_cast<Line>(kernel.code.size()) * config.icache.instruction_bytes,
                         kLineBytes)) {
    if (config.sm.reconvergence == Reconvergence::Compaction) {
        compaction = std::make_shared<CompactionPlan>(kernel);
    }
    const std::vector<Unit> steered = steer(config, kernel);
    for (std::size_t pc = 0; pc < kernel.code.size(); ++pc) {
        const Instruction& instruction = kernel.code[pc];
        IssueInfo& info = instructions[pc];
        info.unit = steered[pc];
        info.shuffles = instruction.opcode == Opcode::Shfl && is_queued(info.unit);
        info.may_signal = instruction.opcode == Opcode::Mbarrier;
        info.commits_copies = instruction.opcode == Opcode::CopyCommit;
        info.moves_tile = instruction.matrices != 0;
        info.is_branch = instruction.opcode == Opcode::Branch;
        info.address = static_cast<std::uint16_t>(marks[pc].address);
        units |= 1U << static_cast<unsigned>(info.unit);
        if (!is_queued(info.unit)) {
            set_times(config, instruction, info);
            set_reads(config.register_file, instruction, info);
        }
        list_operands(kernel, instruction, info, operands);
    }

    delay_guards(kernel, config.unit.guard_cycles, instructions);

    const std::uint16_t* end = operands.data() + operands.size();
    const Pc per_line = kLineBytes / config.icache.instruction_bytes;
    auto run_end = static_cast<Pc>(instructions.size());
    for (Pc pc = run_end; pc-- > 0;) {
        IssueInfo& info = instructions[pc];
        info.stops_fetch = info.unit == Unit::Branch ||
                           kernel.code[pc].opcode == Opcode::BulkCopy ||
                           pc + 1 == instructions.size();
        info.is_plain = !info.stops_fetch && !is_queued(info.unit) && info.unit != Unit::Tensor &&
                        plain_compute_handler(kernel.code[pc]) != nullptr;
        info.run_end = run_end = info.stops_fetch ? pc + 1 : run_end;
        info.fetch_end = std::min(run_end, (pc / per_line + 1) * per_line);
        info.line = first_line + pc / per_line;
        info.operands = end -= info.operand_count;
        pad_operands(scoreboard_entries, info);
    }
}

void DecodedKernel::forget_results(Pc pc) {
    IssueInfo& info = instructions[pc];
    info.operands += info.written_count;
    info.operand_count -= std::exchange(info.written_count, 0);
    pad_operands(scoreboard_entries, info);
}

void DecodedKernel::move(const GpuConfig& config, const Instruction& instruction, Pc pc,
                         Unit unit) {
    instructions[pc].unit = unit;
    units |= 1U << static_cast<unsigned>(unit);
    set_times(config, instruction, instructions[pc]);
}

}  // namespace warpscope
