#include "lower/operands.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/suggest.h"
#include "lower/call_parameters.h"

namespace warpscope {
namespace {

using Kind = ptx::Operand::Kind;

// clang-format off
/// In the order of Special's enumerators.
constexpr std::array<std::string_view, 26> kSpecials = {
    "", "%tid.x", "%tid.y", "%tid.z", "%ntid.x", "%ntid.y", "%ntid.z",
    "%ctaid.x", "%ctaid.y", "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z",
    "%laneid", "%warpid", "%nwarpid", "%smid", "%nsmid", "%lanemask_eq", "%lanemask_le",
    "%lanemask_lt", "%lanemask_ge", "%lanemask_gt", "%clock", "%clock64", "%dynamic_smem_size"};

constexpr std::array<std::string_view, 10> kOtherSpecials = {
    "%envreg", "%globaltimer", "%gridid", "%pm", "%clock_hi", "%total_smem", "%cluster", "%ncluster",
    "%aggr_smem", "%reserved_smem"};
// clang-format on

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
        if (letters != "*") {
            read_by_letters(letters);
        } else if (statement_.operands.size() != 2) {
            fail(statement_.place, quote(statement_.mnemonic()) + " takes 2 operands");
        } else if (statement_.opcode == "cvta") {
            read_address_conversion();
        } else {
            read_move();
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
    SourceLocation where() const { return context_.module.where(statement_.place); }

    [[noreturn]] void fail(ptx::Place place, std::string cause) const {
        throw InputError(context_.module.where(place), std::move(cause));
    }

    void add_destination(const ptx::Operand& operand, Type type, Fit fit = Fit::Exact) {
        operation_.destinations.at(destinations_++) = frame_.destination(operand, type, fit);
    }

    /// A special register is read into a temporary first.
    void add_source(const ptx::Operand& operand, Type type, Fit fit = Fit::Exact) {
        ir::Value& source = operation_.sources.at(sources_++);
        const Special special = special_of(operand, type);
        if (special == Special::None) {
            source = frame_.source(operand, type, fit);
            return;
        }
        const bool wide = special == Special::Clock64;
        source = context_.function.add_register(operand.name, wide ? 2 : 1);
        ir::Operation read = {.form = {.opcode = Opcode::ReadSpecial, .special = special},
                              .destinations = {source},
                              .source = operation_.source};
        read.source.text = (wide ? "mov.u64 " : "mov.u32 ") + operand.name;
        context_.function.code.push_back(read);
    }

    Special special_of(const ptx::Operand& operand, Type type) const {
        if (operand.kind != Kind::Name || frame_.find(operand.name) != nullptr) {
            return Special::None;
        }
        const auto found = std::ranges::find(kSpecials, operand.name);
        if (found == kSpecials.end()) {
            if (std::ranges::any_of(kOtherSpecials,
                                    [&](auto p) { return operand.name.starts_with(p); })) {
                throw ir::Unsupported(where(), quote(operand.name) + " is not supported");
            }
            return Special::None;
        }
        const auto special = static_cast<Special>(found - kSpecials.begin());
        if (type == Type::Pred || operand.bits != 0 ||
            (special == Special::Clock64) != (size_of(type) == 8)) {
            fail(operand.place, quote(operand.name) + " does not have this operand's size");
        }
        return special;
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
        if (read_only || (form_.opcode == Opcode::Atomic && !shareable)) {
            fail(operand.place, quote(statement_.mnemonic()) + " cannot be used on this variable");
        }
        form_.offset = address.offset;
        parameter_ = address.parameter;
        operation_.sources.at(sources_++) = address.base;
    }

    void read_by_letters(std::string_view letters) {
        auto operand = statement_.operands.begin();
        for (std::size_t i = 0; i < letters.size(); ++i) {
            if (letters[i] == '_') {
                ++sources_;
            } else if (letters[i] == 'c') {
                operation_.sources.at(sources_++) = frame_.carry_flag();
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
            case 'm': return read_address(operand);
            case 'l': form_.target = frame_.label(operand); return;
            default: return read_elements(operand, letter == 'V', type, Fit::OrWider);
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
        form_.special = special_of(from, form_.type);
        if (form_.special != Special::None) {
            form_.opcode = Opcode::ReadSpecial;
            operation_.source.text += " " + from.name;
        } else if (from.kind == Kind::Vector) {
            read_parts(from, false);
        } else {
            add_source(from, form_.type);
        }
    }

    /// Global addresses are generic already. The other spaces are windows at fixed addresses.
    void read_address_conversion() {
        read_by_letters("da");
        if (form_.space == Space::Shared || form_.space == Space::Local) {
            form_.opcode =
                std::ranges::count(statement_.modifiers, "to") > 0 ? Opcode::Sub : Opcode::Add;
            const Address window = form_.space == Space::Shared ? kSharedWindow : kLocalWindow;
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
