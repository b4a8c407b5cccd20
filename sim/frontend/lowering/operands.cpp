#include "lowering/operands.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "lowering/call_parameters.h"
#include "lowering/special_registers.h"
#include "support/suggest.h"

namespace warpscope {
namespace {

using Kind = ptx::Operand::Kind;

Type bits_of_size(unsigned bytes) {
    return type_named("b" + std::to_string(8 * bytes));
}

class OperandReader {
public:
    OperandReader(KernelContext context, Frame& frame, const ptx::Statement& statement,
                  ir::Operation operation)
        : context_(context),
          frame_(frame),
          statement_(statement),
          operation_(std::move(operation)),
          form_(operation_.form) {}

    void append(std::string_view letters) {
        if (form_.opcode == Opcode::SurfaceAddress) {
            split_surface_access(letters == "Vt");
        } else if (letters != "*") {
            read_by_letters(letters);
            if (form_.mode == Mode::SetRegisters &&
                (form_.offset < 24 || form_.offset > 256 || form_.offset % 8 != 0)) {
                fail(statement_.place, "setmaxnreg takes a multiple of 8 from 24 to 256");
            }
        } else if (statement_.operands.size() != 2) {
            fail(statement_.place, quote(statement_.mnemonic()) + " takes 2 operands");
        } else if (statement_.opcode == "cvta") {
            read_address_conversion();
        } else if (form_.vector > 1) {
            return append_vector_move();
        } else {
            read_move();
        }
        if (form_.opcode == Opcode::Isspacep &&
            (form_.space == Space::Constant || form_.space == Space::Global)) {
            tell_constant_from_global();
        }
        if (form_.accesses_memory() && form_.space == Space::Parameter && parameter_ == nullptr &&
            frame_.has_parameters_in_memory()) {
            form_.space = Space::Local;
        }
        if (form_.access_bytes() > 16 && form_.accesses_memory()) {
            throw ir::Unsupported(where(), "accesses of more than 128 bits are not supported");
        }
        if (form_.opcode == Opcode::Store && form_.space == Space::Parameter &&
            parameter_ == nullptr) {
            fail(statement_.place, "a kernel's parameters cannot be written");
        }
        if (parameter_ != nullptr && form_.accesses_memory()) {
            append_parameter_access(context_.function, operation_, *parameter_, where());
        } else {
            context_.function.code.push_back(operation_);
        }
    }

private:
    ir::Builder builder() const { return {context_.function, operation_.source, operation_.guard}; }
    SourceLocation where() const { return context_.module.where(statement_.place); }

    [[noreturn]] void fail(ptx::Place place, std::string cause) const {
        throw InputError(context_.module.where(place), std::move(cause));
    }

    void add_destination(const ptx::Operand& operand, Type type, Fit fit = Fit::Exact) {
        operation_.destinations.at(destinations_++) = frame_.destination(operand, type, fit);
    }

    /// A special register is read into a temporary first.
    ir::Value source(const ptx::Operand& operand, Type type, Fit fit = Fit::Exact) {
        const std::optional<SpecialRegister> special = special_of(operand, type);
        if (!special) {
            return frame_.source(operand, type, fit);
        }
        if (special->special == Special::None) {
            return frame_.source(
                {.kind = Kind::Integer, .place = operand.place, .bits = special->constant}, type);
        }
        const auto rows = static_cast<std::uint8_t>(special->bytes / 4);
        ir::Value value = builder().compute(
            std::array{"mov.pred ", "mov.u32 ", "mov.u64 "}[rows] + operand.name,
            {.opcode = Opcode::ReadSpecial, .special = special->special}, rows, {});
        value.negated = operand.negated;
        return value;
    }

    void add_source(ir::Value value) { operation_.sources.at(sources_++) = value; }
    void add_source(const ptx::Operand& operand, Type type, Fit fit = Fit::Exact) {
        add_source(source(operand, type, fit));
    }

    std::optional<SpecialRegister> special_of(const ptx::Operand& operand, Type type) const {
        if (operand.kind != Kind::Name || frame_.find(operand.name) != nullptr) {
            return std::nullopt;
        }
        const std::optional<SpecialRegister> found = find_special_register(operand.name);
        if (found && !found->supported) {
            throw ir::Unsupported(where(), quote(operand.name) + " is not supported");
        }
        // Old code reads the low part of some.
        if (found && (operand.bits != 0 || size_of(type) > found->bytes ||
                      (type == Type::Pred) != (found->bytes == 0))) {
            fail(operand.place, quote(operand.name) + " does not have this operand's size");
        }
        return found;
    }

    std::vector<ptx::Operand> elements_of(const ptx::Operand& operand) const {
        std::vector<ptx::Operand> elements =
            operand.kind == Kind::Vector ? operand.elements : std::vector{operand};
        if (elements.size() != form_.vector) {
            fail(operand.place,
                 fmt::format("expected {} here, not {}",
                             form_.vector == 1 ? "one operand"
                                               : fmt::format("{} operands in braces", form_.vector),
                             elements.size()));
        }
        return elements;
    }

    void read_address(const ptx::Operand& operand) {
        const AddressOperand address = frame_.address(operand);
        if (address.space && form_.space != Space::Generic && form_.space != address.space) {
            fail(operand.place, "this variable is not in the instruction's state space");
        }
        form_.space = address.space.value_or(form_.space);
        const bool read_only = form_.space == Space::Constant && form_.opcode != Opcode::Load;
        const bool shareable = form_.space != Space::Local && form_.space != Space::Parameter;
        if (read_only || (form_.traits().has(OpcodeTraits::kShareable) && !shareable)) {
            fail(operand.place, quote(statement_.mnemonic()) + " cannot be used on this variable");
        }
        form_.offset = address.offset;
        parameter_ = address.parameter;
        // The shared address of cp.async comes first in PTX, and second here.
        operation_.sources[0] = address.base;
        ++sources_;
    }

    void read_by_letters(std::string_view letters) {
        auto operand = statement_.operands.begin();
        for (std::size_t i = 0; i < letters.size(); ++i) {
            if (letters[i] == '_') {
                ++sources_;
            } else if (letters[i] == 'c') {
                add_source(frame_.carry_flag());
            } else if (letters[i] == 'A' || letters[i] == 'K') {
                add_source(builder().constant(letters[i] == 'A' ? kAllLanes : kMbarrierCountMask));
            } else if (letters[i] == '0') {
                add_source(builder().constant(0, 2));
            } else if (letters[i] == 'C') {
                operation_.destinations.at(destinations_++) = frame_.carry_flag();
            } else if (letters.substr(i + 1).starts_with('?') && operand->kind == Kind::Pair) {
                read(letters[i], operand->elements[0]);
                read('P', operand++->elements[1]);
            } else if (letters[i] != '?') {
                read(letters[i], *operand++);
            }
        }
    }

    void read(char letter, const ptx::Operand& operand) {
        const Type type = form_.type;
        switch (letter) {
            case 'd': return add_destination(operand, type);
            case 'w': return add_destination(operand, bits_of_size(2 * size_of(type)));
            case 'n': return add_destination(operand, Type::U32);
            case 'P': return add_destination(operand, Type::Pred);
            case 'D': return add_destination(operand, type, Fit::OrWider);
            case 'a': return add_source(operand, type);
            case 'x': return add_source(operand, bits_of_size(2 * size_of(type)));
            case 'u': return add_source(operand, Type::U32);
            case 'p': return add_source(operand, Type::Pred);
            case 'S': return add_source(operand, form_.source_type, Fit::OrWider);
            case 'U': return add_source(operand, Type::U64);
            case 'm': return read_address(operand);
            case 't': return read_texture(operand);
            case 'o': return read_coordinates(operand, 3, Type::S32);
            case 's': return read_copy_destination(operand);
            case 'z': return read_copy_size(operand);
            case 'y': return add_source(operand, is_predicate(operand) ? Type::Pred : Type::U32);
            case 'i': form_.offset = number(operand, 65535); return;
            case 'j': operation_.targets = frame_.branch_targets(operand); return;
            case '-': return;
            case 'l': form_.target = frame_.label(operand); return;
            default: return read_elements(operand, letter == 'V', type, Fit::OrWider);
        }
    }

    std::uint32_t number(const ptx::Operand& operand, std::uint32_t most) const {
        if (operand.kind != Kind::Integer || operand.bits > most) {
            fail(operand.place, fmt::format("expected a number from 0 to {} here", most));
        }
        return static_cast<std::uint32_t>(operand.bits);
    }

    bool is_predicate(const ptx::Operand& operand) const {
        const ptx::Declaration* declaration = frame_.find(operand.name);
        return declaration != nullptr && declaration->type == "pred";
    }

    void read_copy_destination(const ptx::Operand& operand) {
        const AddressOperand address = frame_.address(operand);
        if (address.space.value_or(Space::Shared) != Space::Shared) {
            fail(operand.place, "cp.async copies to shared memory");
        }
        operation_.sources[1] = address.base;
        form_.target = static_cast<Pc>(address.offset);
        ++sources_;
    }

    void read_copy_size(const ptx::Operand& operand) {
        const std::uint32_t bytes = number(operand, 16);
        if (bytes != 4 && bytes != 8 && bytes != 16) {
            fail(operand.place, "cp.async copies 4, 8 or 16 bytes");
        }
        if (context_.function.rows(operation_.sources[0]) != 2) {
            fail(statement_.place, "a global address needs 64 bits");
        }
        form_.type = Type::B32;
        form_.vector = static_cast<std::uint8_t>(bytes / 4);
    }

    void read_texture(const ptx::Operand& operand) {
        if (operand.kind != Kind::Address ||
            operand.elements.size() != (form_.dimensions == 0 ? 1U : 2U)) {
            throw ir::Unsupported(
                where(),
                "a texture is given as [object, {coordinates}], with no sampler of its own");
        }
        add_source(operand.elements[0], Type::U64);
        if (form_.dimensions != 0) {
            read_coordinates(frame_.expanded(operand.elements[1]), 1, form_.source_type);
        }
    }

    /// A layer comes first, and any beyond the texture's dimensions are padding.
    void read_coordinates(const ptx::Operand& operand, std::size_t first, Type type) {
        const std::vector<ptx::Operand> elements =
            operand.kind == Kind::Vector ? operand.elements : std::vector{operand};
        const std::size_t layers = form_.layered ? 1 : 0;
        if (elements.size() < layers + form_.dimensions) {
            fail(operand.place, fmt::format("expected {} coordinates in braces here",
                                            layers + form_.dimensions == 2 ? "two" : "three"));
        }
        for (std::size_t axis = 0; axis < form_.dimensions; ++axis) {
            operation_.sources.at(first + axis) = source(elements[layers + axis], type);
        }
        if (form_.layered) {
            operation_.sources[3] = source(elements[0], Type::U32);
        }
    }

    /// Appends the operation that finds the address, and leaves a global load or store to follow.
    void split_surface_access(bool loads) {
        const ir::Builder unguarded = builder();
        const ir::Value address = unguarded.temporary(2);
        const ir::Value inside = unguarded.temporary(0);
        read_texture(statement_.operands[loads ? 1 : 0]);
        Instruction locate = form_;
        locate.offset = form_.access_bytes();
        locate.vector = 1;
        unguarded.append(statement_.mnemonic() + ".address", locate, {address, inside},
                         operation_.sources);

        const bool may_miss = form_.mode == Mode::Zero;
        form_ = {.opcode = loads ? Opcode::Load : Opcode::Store,
                 .type = form_.type,
                 .space = Space::Global,
                 .vector = form_.vector};
        operation_.sources = {address};
        sources_ = 1;
        read_elements(statement_.operands[loads ? 0 : 1], loads, form_.type, Fit::OrWider);
        for (const ir::Value result : operation_.destinations) {
            if (may_miss && result.is_register()) {
                unguarded.move(result, unguarded.constant(0, context_.function.rows(result)));
            }
        }
        operation_.guard = may_miss ? inside : ir::kTrue;
    }

    /// All the parts are read before any is written.
    void append_vector_move() {
        std::vector<ir::Value> parts;
        for (const ptx::Operand& element : elements_of(statement_.operands[1])) {
            parts.push_back(builder().temporary(size_of(form_.type) == 8 ? 2 : 1));
            builder().move(parts.back(), source(element, form_.type));
        }
        auto part = parts.begin();
        for (const ptx::Operand& element : elements_of(statement_.operands[0])) {
            builder().move(frame_.destination(element, form_.type), *part++);
        }
    }

    void read_elements(const ptx::Operand& operand, bool written, Type type, Fit fit) {
        for (const ptx::Operand& element : elements_of(operand)) {
            if (written) {
                add_destination(element, type, fit);
            } else {
                add_source(element, type, fit);
            }
        }
    }

    /// `parts` is the vector of a mov that packs or unpacks.
    void read_parts(const ptx::Operand& parts, bool written) {
        const std::size_t count = parts.elements.size();
        if ((count != 2 && count != 4) || count > size_of(form_.type)) {
            fail(parts.place, "a value splits into two or four parts of at least a byte each");
        }
        form_.opcode = written ? Opcode::Unpack : Opcode::Pack;
        form_.vector = static_cast<std::uint8_t>(count);
        read_elements(parts, written, bits_of_size(size_of(form_.type) / form_.vector), Fit::Exact);
    }

    void read_move() {
        const ptx::Operand& to = statement_.operands[0];
        const ptx::Operand& from = statement_.operands[1];
        if (to.kind == Kind::Vector) {
            read_parts(to, true);
            add_source(from, form_.type);
            return;
        }
        add_destination(to, form_.type);
        form_.special = special_of(from, form_.type).value_or(SpecialRegister{}).special;
        if (form_.special != Special::None) {
            form_.opcode = Opcode::ReadSpecial;
            operation_.source.text += " " + from.name;
        } else if (from.kind == Kind::Vector) {
            read_parts(from, false);
        } else {
            add_source(from, form_.type);
        }
    }

    /// Constant memory has no window, so isspacep compares the address with each variable's.
    void tell_constant_from_global() {
        const ir::Value address = operation_.sources[0];
        ir::Value inside = {.kind = ir::Value::Kind::True, .negated = true};
        for (const auto& [name, variable] : context_.module.variables) {
            if (variable.space != ptx::StateSpace::Constant || variable.is_extern) {
                continue;
            }
            Constant start = context_.storage.address_of(variable, statement_.place);
            start.rows = 2;
            const ir::Value offset =
                builder().compute("sub.u64", {.opcode = Opcode::Sub, .type = Type::U64}, 2,
                                  {address, context_.function.add_constant(start, name)});
            inside =
                builder().compute("setp.lt.or.u64",
                                  {.opcode = Opcode::Setp,
                                   .type = Type::U64,
                                   .compare = Compare::Lt,
                                   .combine = Combine::Or},
                                  0, {offset, builder().constant(bytes_of(variable), 2), inside});
        }
        if (!inside.is_register()) {
            return;
        }
        inside.negated = form_.space == Space::Global;
        const ir::Value in_window = builder().compute(
            "isspacep.global", {.opcode = Opcode::Isspacep, .space = Space::Global}, 0, {address});
        form_ = {.opcode = Opcode::And, .type = Type::Pred};
        operation_.sources = {in_window, inside};
        operation_.source.text = "and.pred";
    }

    /// Global addresses are generic already. The other spaces are windows at fixed addresses.
    void read_address_conversion() {
        read_by_letters("da");
        if (form_.space == Space::Parameter && frame_.has_parameters_in_memory()) {
            form_.space = Space::Local;
        }
        if (form_.space != Space::Global && form_.space != Space::Constant) {
            form_.opcode = statement_.has("to") ? Opcode::Sub : Opcode::Add;
            const Address own = form_.space == Space::Local ? kLocalWindow : kParameterWindow;
            const Address window = form_.space == Space::Shared ? kSharedWindow : own;
            operation_.sources[1] =
                context_.function.add_constant({.rows = 2, .value = window}, "");
        }
    }

    KernelContext context_;
    Frame& frame_;
    const ptx::Statement& statement_;
    ir::Operation operation_;
    Instruction& form_;
    std::size_t destinations_ = 0;
    std::size_t sources_ = 0;
    CallParameter* parameter_ = nullptr;
};

}  // namespace

void append_operation(KernelContext context, Frame& frame, const ptx::Statement& statement,
                      std::string_view letters, ir::Operation operation) {
    OperandReader(context, frame, statement, std::move(operation)).append(letters);
}

}  // namespace warpscope
