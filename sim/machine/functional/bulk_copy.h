// One thread's cp.async.bulk. Like cp.async it moves its bytes as it issues, and only its signal
// waits for the timing model.
#pragma once

#include "functional/core.h"
#include "isa/tensor_map.h"

namespace warpscope {

class BulkCopy {
public:
    BulkCopy(Core& core, unsigned slot, unsigned lane, const Instruction& instruction,
             StepContext& context)
        : core_(core),
          slot_(slot),
          lane_(lane),
          instruction_(instruction),
          registers_(core.registers_of(slot)),
          context_(context),
          type_(instruction.type) {}

    /// Those of `lanes` that each start a copy.
    static LaneMask issuing(Core& core, unsigned slot, const Instruction& instruction,
                            LaneMask lanes);
    /// Throws KernelFault.
    void execute();

private:
    std::uint64_t operand(std::size_t source) const {
        return registers_.read_lane(instruction_.sources[source], lane_);
    }
    std::uint32_t word(std::size_t source) const {
        return static_cast<std::uint32_t>(operand(source));
    }

    TensorMap read_map() const;
    void cut_box(const TensorMap& map);
    void cut_stretch();
    /// Adds the pieces of `bytes` from `address`, which go `offset` into the tile.
    void add_row(Address address, Bytes bytes, std::uint32_t offset);

    std::vector<std::byte> gather() const;
    void send(std::vector<std::byte> bytes);
    void scatter();
    void count();

    void require_multiple(const char* what, std::uint64_t value, unsigned unit) const;
    [[noreturn]] void refuse(const std::string& cause, Fault::Kind kind = Fault::Kind::Other) const;

    Core& core_;
    unsigned slot_;
    unsigned lane_;
    const Instruction& instruction_;
    Registers registers_;
    StepContext& context_;

    Type type_;
    std::uint32_t span_ = kChunkBytes;
    bool fills_with_nan_ = false;
    bool flushes_to_zero_ = false;
    Core::SharedPlace tile_ = {};
    BulkTraffic traffic_;
    std::vector<BulkPiece> pieces_;
};

}  // namespace warpscope
