// A PTX module as written: declarations and instructions, with no meaning attached yet.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"
#include "support/types.h"

namespace warpscope::ptx {

struct Place {
    std::uint32_t line = 0;
    std::uint32_t column = 0;
};

struct Operand {
    enum class Kind : std::uint8_t {
        Name,     ///< A register, variable or label, plus `bits` as a byte offset.
        Integer,  ///< `bits`, in two's complement.
        Float32,  ///< `bits` of a float.
        Float64,  ///< `bits` of a double.
        Address,  ///< [elements]
        Vector,   ///< {elements}
        List,     ///< (elements)
        Pair,     ///< Two destinations, as in p|q.
    };

    Kind kind = Kind::Name;
    Place place;
    std::string name = {};
    std::uint64_t bits = 0;
    bool negated = false;
    std::vector<Operand> elements = {};
};

/// A position in the CUDA source, from .loc. Line 0 means that there is none.
struct SourcePosition {
    std::uint32_t file = 0;
    std::uint32_t line = 0;
    std::uint32_t column = 0;

    auto operator<=>(const SourcePosition&) const = default;
};

struct Statement {
    Place place;
    std::uint32_t scope = 0;
    SourcePosition position;
    Operand guard;  ///< Nameless if there is none.
    std::string opcode;
    std::vector<std::string> modifiers;  ///< Without their dots.
    std::vector<Operand> operands;

    bool has(std::string_view modifier) const {
        return std::ranges::find(modifiers, modifier) != modifiers.end();
    }

    /// Such as "ld.global.f32".
    std::string mnemonic() const {
        std::string text = opcode;
        for (const std::string& modifier : modifiers) {
            text += "." + modifier;
        }
        return text;
    }
};

enum class StateSpace : std::uint8_t { Register, Parameter, Shared, Local, Global, Constant };

struct Declaration {
    Place place;
    StateSpace space = StateSpace::Register;
    std::string name;
    std::string type;  ///< Such as "f32".
    std::uint32_t alignment = 0;
    std::uint32_t vector = 1;
    std::uint32_t range = 0;     ///< The N of %r<N>.
    std::uint64_t elements = 1;  ///< All dimensions and `vector` together; 0 for [].
    bool is_array = false;
    bool is_extern = false;
    bool is_managed = false;
    /// Flattened, with gaps filled by zeros. A List is the byte of an address that its `bits` mask.
    std::vector<Operand> initial;
};

/// What one pair of braces declares.
struct Scope {
    std::uint32_t parent = 0;  ///< Scope 0 is its own parent.
    std::map<std::string, Declaration, std::less<>> declarations;
    std::map<std::string, std::uint32_t, std::less<>> labels;  ///< To the index of a statement.
    std::map<std::string, std::vector<Operand>, std::less<>> branch_targets;
};

struct Function {
    Place place;
    Place end;
    std::string name;
    bool is_kernel = false;
    bool has_body = false;
    std::vector<std::string> results;  ///< Names in scope 0.
    std::vector<std::string> parameters;
    std::vector<Scope> scopes;
    std::vector<Statement> statements;
    std::vector<std::uint32_t> rolled;  ///< The statements that follow the pragma "nounroll".
    std::uint32_t max_threads = 0;
    std::optional<Dim3> required_block;
    std::optional<Dim3> required_cluster;
    bool needs_cluster = false;
    std::uint32_t max_cluster_blocks = 0;
    std::uint32_t max_registers = 0;
    std::uint32_t min_blocks = 0;
};

struct Module {
    std::string file;
    std::uint32_t target = 0;      ///< 75 for sm_75.
    bool is_for_one_chip = false;  ///< As with sm_90a.
    std::map<std::uint32_t, std::string> source_files;
    std::map<std::string, Declaration, std::less<>> variables;
    std::vector<Function> functions;
    std::map<std::string, std::string, std::less<>> aliases;  ///< Of functions.

    SourceLocation where(Place place) const { return {file, place.line, place.column}; }
};

}  // namespace warpscope::ptx
