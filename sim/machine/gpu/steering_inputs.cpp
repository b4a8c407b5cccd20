#include "gpu/steering_inputs.h"

#include <algorithm>

#include "functional/branch_flow.h"

namespace warpscope {
namespace {

constexpr std::byte kWholeByte{0xff};

bool brings_data(const Instruction& instruction) {
    return instruction.traits().latency == OpcodeTraits::Latency::Queued &&
           instruction.opcode != Opcode::Store && instruction.space != Space::Local &&
           instruction.space != Space::Parameter;
}

/// Otherwise than as operands, so that it is not known which.
bool may_read_any_parameter(const Instruction& instruction) {
    return instruction.space == Space::Parameter || instruction.opcode == Opcode::BulkCopy;
}

std::vector<bool> rows_where(const Kernel& kernel, auto is_chosen) {
    std::vector<bool> rows;
    for (const Constant& constant : kernel.constants) {
        rows.resize(rows.size() + constant.rows, is_chosen(constant));
    }
    return rows;
}

}  // namespace

SteeringInputs find_steering_inputs(const Kernel& kernel) {
    const auto is_in_memory = [](const Constant& each) {
        return each.kind == Constant::Kind::Memory;
    };
    SteeringInputs inputs = {std::vector<std::byte>(kernel.parameter_bytes),
                             steers_kernel(kernel, brings_data, rows_where(kernel, is_in_memory))};
    if (std::ranges::any_of(kernel.code, may_read_any_parameter)) {
        std::ranges::fill(inputs.parameters, kWholeByte);
        return inputs;
    }
    const auto none = [](const Instruction&) { return false; };
    for (const Constant& constant : kernel.constants) {
        const auto is_this = [&](const Constant& each) { return each == constant; };
        if (constant.kind == Constant::Kind::Parameter &&
            steers_kernel(kernel, none, rows_where(kernel, is_this))) {
            const auto first = static_cast<std::size_t>(constant.value);
            const std::size_t end =
                std::min(first + sizeof(std::uint32_t) * constant.rows, inputs.parameters.size());
            for (std::size_t at = first; at < end; ++at) {
                inputs.parameters[at] = kWholeByte;
            }
        }
    }
    return inputs;
}

}  // namespace warpscope
