// What printf and assert do.
#include <fmt/core.h>

#include "functional/core.h"
#include "functional/diagnosis.h"
#include "functional/print_format.h"
#include "support/bits.h"
#include "support/suggest.h"

namespace warpscope {

std::byte Core::read_byte(unsigned slot, unsigned lane, Address address,
                          const DeviceMemory& memory) {
    const std::size_t local_bytes = image_->kernel.local_bytes;
    if (address - kLocalWindow < local_bytes) {
        return local_[(std::size_t{home_of(slot, lane)} * kWarpSize + lane) * local_bytes +
                      static_cast<std::size_t>(address - kLocalWindow)];
    }
    if (address - kSharedWindow < image_->shared_bytes) {
        return shared_of(slot)[address - kSharedWindow];
    }
    const Allocation* buffer = memory.owner_of(address);
    if (buffer == nullptr || address - buffer->address >= buffer->bytes) {
        throw KernelFault(
            fault_in_lane(*this, slot, lane,
                          fmt::format("printf or assert reads address {:#x}, which is out of "
                                      "bounds; check the format against its arguments",
                                      address)));
    }
    return log_.read(memory, line_of(address))[address % kLineBytes];
}

std::string Core::printed_by(Cycle cycle) const {
    std::string all;
    for (const auto& [at, text] : printed_) {
        all += at <= cycle ? text : "";
    }
    return all;
}

void Core::call_system(const Instruction& instruction, unsigned slot, LaneMask lanes,
                       const StepContext& context) {
    const Registers registers = registers_of(slot);
    for (const unsigned lane : SetBits(lanes)) {
        const ByteReader read = [&](Address address) {
            return read_byte(slot, lane, address, context.memory);
        };
        const auto argument = [&](std::size_t i) {
            return registers.read_lane(instruction.sources[i], lane);
        };
        if (instruction.opcode == Opcode::Assert) {
            Fault fault = fault_in_lane(*this, slot, lane,
                                        "assertion failed: " + read_string(read, argument(0)));
            // Our library's own checks give no line, and keep that of the user's call.
            if (const auto line = static_cast<std::uint32_t>(argument(2)); line != 0) {
                fault.where = {printable(read_string(read, argument(1))), line};
            }
            fault.kind = Fault::Kind::Assertion;
            throw KernelFault(std::move(fault));
        }
        // CUDA returns the number of arguments, or -1 for a null format.
        std::uint32_t result = ~0U;
        if (argument(0) != 0) {
            const Printed printed = format_print(read, argument(0), argument(1));
            printed_.emplace_back(context.now, printed.text);
            result = printed.arguments;
            if (!printed.warning.empty() && !has_warned(warps_[slot].stack.pc())) {
                warn(slot, lane, printed.warning);
            }
        }
        if (instruction.destinations[0].present()) {
            registers.write_lane(instruction.destinations[0], lane, result);
        }
    }
}

}  // namespace warpscope
