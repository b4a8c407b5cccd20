// A PTX module after lowering: machine code for each kernel, and what a launch must supply.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "isa/instruction.h"
#include "support/error.h"

namespace warpscope {

/// An operand that is the same in every lane, filled in at launch like a constant-bank operand.
struct Constant {
    enum class Kind : std::uint8_t {
        Immediate,      ///< `value` itself.
        Parameter,      ///< The parameter bytes at offset `value`.
        BlockDim,       ///< Axis `index` of the block's size.
        GridDim,        ///< Axis `index` of the grid's size.
        Variable,       ///< `value` plus the address of the program's variable `index`.
        DynamicShared,  ///< `value` plus the offset of dynamic shared memory.
        Memory,         ///< What the constant variable `index` holds at offset `value`.
    };

    Kind kind = Kind::Immediate;
    std::uint8_t rows = 1;
    std::uint32_t index = 0;
    std::uint64_t value = 0;

    auto operator<=>(const Constant&) const = default;
};

struct Parameter {
    std::string name;
    Type type = Type::None;  ///< None for a struct passed by value.
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0;
};

/// A variable in shared or local memory.
struct Array {
    std::string name;
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0;  ///< 0 if the launch gives its size.
};

/// Where a machine instruction came from.
struct InstructionSource {
    std::uint32_t file = 0;  ///< An index into `Program::files`.
    std::uint32_t line = 0;  ///< From .loc; without line information, the PTX file's own line.
    std::uint32_t column = 0;
    std::uint32_t ptx_line = 0;
    std::string text;  ///< The instruction as it runs, in PTX's syntax.
    /// The array of its space that an access must stay within, if the PTX says.
    std::optional<std::uint32_t> array = {};

    /// One of the accesses that lowering joined into this one.
    struct Part {
        std::uint32_t first_byte, bytes, file, line, column, ptx_line;
    };
    std::vector<Part> parts = {};

    /// The access of the PTX that touches `address`, of this one's `bytes`.
    Part part_at(std::uint64_t address, std::uint32_t bytes) const {
        for (const Part& part : parts) {
            if (address % bytes - part.first_byte < part.bytes) {
                return part;
            }
        }
        return {0, bytes, file, line, column, ptx_line};
    }
};

/// The operands of an instruction that has more than its record holds.
struct OperandList {
    std::vector<Operand> destinations;
    std::vector<Operand> sources;
};

/// A register of the PTX, for a person to look at. Those that are never live together share a
/// place.
struct NamedRegister {
    std::string name;
    Operand place;
    bool floating = false;
    std::vector<Pc> reads = {};
    std::vector<Pc> writes = {};
};

struct Kernel {
    std::string name;         ///< As in the PTX.
    std::string source_name;  ///< Demangled, without the parameter list.
    Address address = 0;      ///< By which another kernel launches it.
    std::vector<Parameter> parameters;
    std::uint32_t parameter_bytes = 0;

    std::vector<Instruction> code;           ///< Execution cannot run off its end.
    std::vector<InstructionSource> sources;  ///< One for each instruction.
    std::vector<Constant> constants;         ///< Their rows lie one after another.
    std::vector<std::vector<Pc>> jump_tables;
    std::vector<OperandList> operand_lists;
    std::vector<NamedRegister> named_registers;
    std::vector<Array> shared_arrays;
    std::vector<Array> local_arrays;
    /// Set if the kernel is valid PTX that Warpscope cannot run. It then has no code.
    std::optional<InputError> unsupported;

    std::uint32_t register_rows = 0;  ///< Rows that a warp needs in the simulator.
    std::uint32_t predicates = 1;     ///< Including predicate 0.
    std::uint32_t registers = 0;     ///< Per thread, by liveness: the figure that limits occupancy.
    std::uint32_t shared_bytes = 0;  ///< Static, padded to where dynamic shared memory starts.
    std::uint32_t local_bytes = 0;   ///< Per thread.
    std::uint32_t spill_bytes = 0;   ///< The part of that which holds spilled registers.
    std::uint32_t max_threads = 0;   ///< Per block, from .maxntid or .reqntid; 0 for no limit.
    std::optional<Dim3> required_block;    ///< From .reqntid.
    std::optional<Dim3> required_cluster;  ///< From .reqnctapercluster.
    bool needs_cluster = false;            ///< From .explicitcluster.
    std::uint32_t max_cluster_blocks = 0;  ///< From .maxclusterrank; 0 for no limit.
    bool calls_driver = false;             ///< It then needs the heap.
    bool launches_kernels = false;
};

/// Part of a variable's initial value that is the address of another.
struct Relocation {
    Bytes offset = 0;
    std::uint32_t variable = 0;
    std::uint64_t addend = 0;
    std::uint8_t first_byte = 0;  ///< Of the address.
    std::uint8_t bytes = 8;
};

/// A module's .global or .const variable.
struct Variable {
    std::string name;
    Bytes bytes = 0;
    std::vector<std::byte> initial;  ///< Zeros follow it.
    std::vector<Relocation> relocations = {};
    bool is_managed = false;
};

struct Program {
    std::vector<std::string> files;  ///< The PTX file comes first.
    std::vector<Kernel> kernels;
    std::vector<Variable> variables;
    std::uint32_t target = 0;  ///< 75 for sm_75.

    SourceLocation where(const InstructionSource& source) const {
        return {files[source.file], source.line, source.column};
    }
};

}  // namespace warpscope
