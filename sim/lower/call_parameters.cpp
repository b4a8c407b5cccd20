#include "lower/call_parameters.h"

namespace warpscope {
namespace {

class ParameterAccess {
public:
    ParameterAccess(ir::Function& function, const ir::Operation& access, CallParameter& parameter)
        : function_(function), access_(access), parameter_(parameter), type_(access.form.type) {}

    void load(std::uint32_t offset, ir::Value result) {
        if (size_of(type_) == 8) {
            append("mov.b64", {.opcode = Opcode::Pack, .type = Type::B64, .vector = 2}, {result},
                   {word(offset), word(offset + 4)});
            return;
        }
        const Type extended = is_signed(type_) ? Type::S32 : Type::U32;
        const bool widens = function_.rows(result) == 2;
        const ir::Value narrow = widens ? function_.add_register("%param", 1) : result;
        if (size_of(type_) == 4) {
            append("mov.b32", {.opcode = Opcode::Mov, .type = Type::B32}, {narrow}, {word(offset)});
        } else {
            append(is_signed(type_) ? "bfe.s32" : "bfe.u32",
                   {.opcode = Opcode::Bfe, .type = extended}, {narrow},
                   {word(offset), bits(offset % 4), bits(size_of(type_))});
        }
        if (widens) {
            append(is_signed(type_) ? "cvt.s64.s32" : "cvt.s64.u32",
                   {.opcode = Opcode::Cvt, .type = Type::S64, .source_type = extended}, {result},
                   {narrow});
        }
    }

    void store(std::uint32_t offset, ir::Value value) {
        if (size_of(type_) == 8) {
            append("mov.b64", {.opcode = Opcode::Unpack, .type = Type::B64, .vector = 2},
                   {word(offset), word(offset + 4)}, {value});
        } else if (size_of(type_) == 4) {
            append("mov.b32", {.opcode = Opcode::Mov, .type = Type::B32}, {word(offset)}, {value});
        } else {
            append("bfi.b32", {.opcode = Opcode::Bfi, .type = Type::B32}, {word(offset)},
                   {value, word(offset), bits(offset % 4), bits(size_of(type_))});
        }
    }

private:
    ir::Value word(std::uint32_t offset) {
        const auto [entry, added] = parameter_.words.try_emplace(offset / 4);
        if (added) {
            entry->second =
                function_.add_register("%param" + std::to_string(function_.registers.size()), 1);
        }
        return entry->second;
    }

    ir::Value bits(std::uint64_t bytes) {
        return function_.add_constant({.value = 8 * bytes}, std::to_string(8 * bytes));
    }

    void append(const char* mnemonic, const Instruction& form,
                const std::array<ir::Value, 4>& destinations,
                const std::array<ir::Value, 5>& sources) {
        function_.code.push_back({form, access_.guard, destinations, sources, access_.source});
        function_.code.back().source.text = mnemonic;
    }

    ir::Function& function_;
    const ir::Operation& access_;
    CallParameter& parameter_;
    Type type_;
};

}  // namespace

void append_parameter_access(ir::Function& function, const ir::Operation& access,
                             CallParameter& parameter, const SourceLocation& where) {
    const Instruction& form = access.form;
    const unsigned size = size_of(form.type);
    if (form.opcode != Opcode::Load && form.opcode != Opcode::Store) {
        throw InputError(where, "a parameter can only be loaded or stored");
    }
    if (form.offset < 0 || form.offset % size != 0 ||
        static_cast<Bytes>(form.offset) + form.access_bytes() > parameter.bytes) {
        throw InputError(where, "this access is misaligned or lies outside its parameter");
    }
    ParameterAccess elements(function, access, parameter);
    for (unsigned i = 0; i < form.vector; ++i) {
        const std::uint32_t offset = static_cast<std::uint32_t>(form.offset) + i * size;
        if (form.opcode == Opcode::Load) {
            elements.load(offset, access.destinations[i]);
        } else {
            elements.store(offset, access.sources[1 + i]);
        }
    }
}

}  // namespace warpscope
