#include "cuda/device/function_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "cuda/device/accumulators.h"
#include "cuda/device/driver_functions.h"
#include "cuda/device/registers.h"
#include "cuda/device/selection.h"
#include "cuda/optimise/aliasing.h"
#include "cuda/optimise/passes.h"
#include "support/text.h"

namespace warpscope::cuda {
namespace {

using namespace ir;

/// How a value of this kind is passed to a function.
std::string passed_type(Kind kind) {
    return bits_in(kind) == 64 ? "b64" : (kind == Kind::B16 ? "b16" : "b32");
}

std::string parameter_name(const Function& function, std::uint64_t index) {
    return fmt::format("{}_param_{}", symbol_of(function), index);
}

std::string directives_of(const LaunchBounds& bounds) {
    std::string text;
    if (bounds.max_threads != 0) {
        text += fmt::format("\n.maxntid {}, 1, 1", bounds.max_threads);
    }
    if (bounds.min_blocks != 0) {
        text += fmt::format("\n.minnctapersm {}", bounds.min_blocks);
    }
    text += bounds.needs_cluster ? "\n.explicitcluster" : "";
    if (const auto& [x, y, z] = bounds.cluster; x != 0) {
        text += fmt::format("\n.reqnctapercluster {}, {}, {}", x, y, z);
    } else if (bounds.max_cluster_blocks != 0) {
        text += fmt::format("\n.maxclusterrank {}", bounds.max_cluster_blocks);
    }
    return text;
}

class FunctionWriter {
public:
    FunctionWriter(const Module& module, Function& function, bool fast_math)
        : fast_math_(fast_math),
          module_(module),
          function_(function),
          registers_(function, leave_ssa(function, tie_accumulators(module, function))),
          graph_(function) {}

    PtxText run() {
        locate(function_.where);
        std::set<Value> needed;
        for (const Value value : function_.code()) {
            const Instruction& user = function_[value];
            if (user.op == Op::Result) {
                results_[{user.arguments[0], user.number}] = value;
            }
            for (std::size_t i = 0; i < user.arguments.size(); ++i) {
                const Value argument = user.arguments[i];
                const bool is_named =
                    i == 0 &&
                    ((user.is_access() && !symbol(argument).empty()) ||
                     (user.op == Op::Call && function_[argument].op == Op::FunctionAddress));
                if (function_[argument].op == Op::SlotAddress) {
                    slots_.insert(static_cast<std::size_t>(function_[argument].number));
                }
                if (function_[argument].is_leaf() && !is_named) {
                    needed.insert(argument);
                }
            }
        }
        for (const Value leaf : needed) {
            fetch(leaf);
        }
        for (const BlockId block : graph_.order()) {
            if (block != 0) {
                body_.append(fmt::format("$L{}:\n", graph_.rank(block)));
                body_.append(function_.blocks[block].unroll != 0 ? "\t.pragma \"nounroll\";\n"
                                                                 : "");
            }
            for (const Value value : function_.blocks[block].code) {
                write(value);
            }
        }
        std::string locals;
        for (const std::size_t slot : slots_) {
            locals += fmt::format("\t.local .align {} .b8 {}[{}];\n", function_.slots[slot].align,
                                  slot_name(slot),
                                  std::max<std::uint64_t>(function_.slots[slot].bytes, 1));
        }
        PtxText whole;
        whole.append(function_head(function_) + "\n{\n" + locals + registers_.declarations() +
                     "\n");
        whole.append(body_);
        whole.append("}\n");
        return whole;
    }

private:
    template <class... Parts>
    void line(fmt::format_string<Parts...> pattern, Parts&&... parts) {
        body_.append("\t" + fmt::format(pattern, std::forward<Parts>(parts)...) + ";\n");
    }

    void locate(Position where) {
        if (where.line == 0 || (where.line == where_.line && where.file == where_.file)) {
            return;
        }
        where_ = where;
        body_.append(fmt::format("\t.loc {} {} {}\n", where.file + 1, where.line, where.column));
    }

    std::string slot_name(std::size_t slot) const {
        std::string name = function_.slots[slot].name;
        std::erase_if(name, [](char c) {
            return c != '_' && (c < '0' || c > '9') && ((c | 0x20) < 'a' || (c | 0x20) > 'z');
        });
        if (name.empty() || name[0] <= '9') {
            name = "temporary";
        }
        return fmt::format("{}$local{}", name, slot);
    }

    /// The name of the variable whose address this is, if it is one.
    std::string symbol(Value value) const {
        const Instruction& leaf = function_[value];
        const auto index = static_cast<std::size_t>(leaf.number);
        if (leaf.op == Op::GlobalAddress) {
            return module_.globals[index].name;
        }
        if (leaf.op == Op::SlotAddress) {
            return slot_name(index);
        }
        return leaf.op == Op::Parameter && function_.is_kernel &&
                       function_.parameters[index].is_struct
                   ? parameter_name(function_, index)
                   : "";
    }

    void receive(Value value, const std::string& type, const std::string& from) {
        const bool is_bool = function_[value].kind == Kind::Bool;
        const std::string target = is_bool ? registers_.fresh(Kind::I32) : registers_.of(value);
        line("ld.param.{} {}, [{}]", type, target, from);
        if (is_bool) {
            line("setp.ne.u32 {}, {}, 0", registers_.of(value), target);
        }
    }

    void send(Value value, const std::string& to) {
        const Kind kind = function_[value].kind;
        const std::string source =
            kind == Kind::Bool ? registers_.fresh(Kind::I32) : in_register(value);
        if (kind == Kind::Bool) {
            line("selp.u32 {}, 1, 0, {}", source, in_register(value));
        }
        line("st.param.{} [{}], {}", passed_type(kind), to, source);
    }

    void fetch(Value value) {
        const Instruction& leaf = function_[value];
        const auto index = static_cast<std::size_t>(leaf.number);
        if (leaf.op == Op::FunctionAddress) {
            line("mov.u64 {}, {}", registers_.of(value),
                 has_device_code(module_.functions[index]) ? module_.functions[index].name : "0");
        } else if (const std::string name = symbol(value); !name.empty()) {
            line("mov.{} {}, {}", number_type(leaf.kind, false), registers_.of(value), name);
        } else if (leaf.op == Op::Parameter) {
            receive(value,
                    function_.is_kernel ? memory_type(leaf.kind, function_.parameters[index].bytes,
                                                      function_.parameters[index].is_signed &&
                                                          function_.parameters[index].bytes < 4)
                                        : passed_type(leaf.kind),
                    parameter_name(function_, index));
        }
    }

    std::string in_register(Value value) {
        if (function_[value].op != Op::Constant) {
            return registers_.of(value);
        }
        std::string name = registers_.fresh(function_[value].kind);
        line("mov.{} {}, {}", bits_type(function_[value].kind), name, registers_.of(value));
        return name;
    }

    void compute(Value value, const std::string& opcode, std::span<const Value> arguments,
                 const std::string& more = "") {
        std::string operands;
        for (const Value argument : arguments) {
            operands += ", " + (function_[argument].kind == Kind::Bool ? in_register(argument)
                                                                       : registers_.of(argument));
        }
        line("{} {}{}{}", opcode, registers_.of(value), operands, more);
    }

    /// With fast maths, floats too small to be normal count as zero.
    std::string flushed(Kind kind) const { return fast_math_ && kind == Kind::F32 ? "ftz." : ""; }

    void write_product(Value value, const Instruction& product) {
        const Instruction& factor = function_[product.arguments[1]];
        if (is_real(product.kind)) {
            compute(value, "mul." + flushed(product.kind) + bits_type(product.kind),
                    product.arguments);
        } else if (factor.kind != product.kind) {
            compute(value, "mul.wide." + number_type(Kind::I32, product.is_signed),
                    product.arguments);
        } else if (factor.op == Op::Constant && std::has_single_bit(factor.number)) {
            compute(value, "shl." + bits_type(product.kind), std::span(product.arguments).first(1),
                    fmt::format(", {}", std::countr_zero(factor.number)));
        } else {
            compute(value, "mul.lo." + number_type(product.kind, true), product.arguments);
        }
    }

    void write_conversion(Value value, const Instruction& conversion) {
        const Kind to = conversion.kind;
        const Kind from = function_[conversion.arguments[0]].kind;
        if (from == Kind::Bool) {
            const char* const one = to == Kind::F32 ? "0f3F800000, 0f00000000"
                                                    : "0d3FF0000000000000, 0d0000000000000000";
            return line("selp.{} {}, {}, {}", bits_type(to), registers_.of(value),
                        is_real(to) ? one : "1, 0", registers_.of(conversion.arguments[0]));
        }
        const char* rounding = is_real(to) && (from != Kind::F32) ? "rn." : "";
        rounding = is_real(from) && !is_real(to) ? "rzi." : rounding;
        compute(value,
                fmt::format(
                    "cvt.{}{}{}.{}", rounding, is_real(from) ? flushed(from) + flushed(to) : "",
                    number_type(to, conversion.is_signed), number_type(from, conversion.is_signed)),
                conversion.arguments);
    }

    void write_arithmetic(Value value, const Instruction& instruction) {
        static const std::unordered_map<Op, std::string> kNames = {
            {Op::Add, "add"},      {Op::Offset, "add"},        {Op::Sub, "sub"},
            {Op::Neg, "neg"},      {Op::Abs, "abs"},           {Op::MulHigh, "mul.hi"},
            {Op::Div, "div"},      {Op::Rem, "rem"},           {Op::Shr, "shr"},
            {Op::Min, "min"},      {Op::Max, "max"},           {Op::Sqrt, "sqrt"},
            {Op::Fma, "fma"},      {Op::Equal, "setp.eq"},     {Op::NotEqual, "setp.ne"},
            {Op::Less, "setp.lt"}, {Op::LessEqual, "setp.le"}, {Op::And, "and"},
            {Op::Or, "or"},        {Op::Xor, "xor"},           {Op::Shl, "shl"}};
        const Op op = instruction.op;
        const Kind kind = function_[instruction.arguments[0]].kind;
        std::string name = kNames.at(op);
        if (instruction.traits().has(OpTraits::kBitwise)) {
            return compute(value, name + "." + bits_type(kind), instruction.arguments);
        }
        if (op == Op::Fma && !is_real(kind)) {
            name = "mad.lo";
        }
        if (is_real(kind) && (op == Op::Div || op == Op::Sqrt || op == Op::Fma)) {
            name += op != Op::Fma && !flushed(kind).empty() ? ".approx" : ".rn";
        }
        if (is_real(kind) && op == Op::NotEqual) {
            name += "u";
        }
        const bool always_signed = op == Op::Add || op == Op::Offset || op == Op::Sub ||
                                   op == Op::Neg || op == Op::Abs || op == Op::Fma;
        compute(
            value,
            name + "." + flushed(kind) + number_type(kind, instruction.is_signed || always_signed),
            instruction.arguments);
    }

    void write_extraction(Value value, const Instruction& part) {
        const Kind whole = function_[part.arguments[0]].kind;
        if (bits_in(whole) != 2 * bits_in(part.kind)) {
            return compute(value, "bfe.u32", part.arguments,
                           fmt::format(", {}, {}", 8 * part.number, 8 * part.bytes));
        }
        const std::string word = in_register(part.arguments[0]);
        const std::string low = output(value, 0, part.kind);
        const std::string high = output(value, 1, part.kind);
        line("mov.{} {{{}, {}}}, {}", bits_type(whole), low, high, word);
    }

    void write_insertion(Value value, const Instruction& insertion) {
        const Values& parts = insertion.arguments;
        if (function_[parts[0]].kind == insertion.kind) {
            return compute(value, "bfi.b32", std::array{parts[1], parts[0]},
                           fmt::format(", {}, {}", 8 * insertion.number, 8 * insertion.bytes));
        }
        const std::string low = in_register(parts[0]);
        const std::string high = in_register(parts[1]);
        line("mov.{} {}, {{{}, {}}}", bits_type(insertion.kind), registers_.of(value), low, high);
    }

    std::string output(Value value, std::uint64_t number, Kind kind) {
        if (number == 0) {
            return registers_.of(value);
        }
        const auto result = results_.find({value, number});
        return result == results_.end() ? registers_.fresh(kind) : registers_.of(result->second);
    }

    void write_access(Value value, const Instruction& access) {
        const bool is_load = access.op == Op::Load;
        std::string data;
        for (unsigned lane = 0; lane < access.lanes; ++lane) {
            data += (lane == 0 ? "" : ", ") + (is_load ? output(value, lane, access.kind)
                                                       : in_register(access.arguments[lane + 1]));
        }
        data = access.lanes == 1 ? data : "{" + data + "}";
        const std::string base = symbol(access.arguments[0]).empty()
                                     ? in_register(access.arguments[0])
                                     : symbol(access.arguments[0]);
        const std::string address =
            access.number == 0 ? base : fmt::format("{}+{}", base, access.offset());
        const bool non_coherent = access.read_only && may_be_global(access.space);
        const bool shareable = may_be_global(access.space) || access.space == Space::Shared;
        const std::string form =
            fmt::format("{}{}{}.{}", access.is_volatile && shareable ? ".volatile" : "",
                        non_coherent ? ".global.nc" : space_suffix(access.space),
                        access.lanes == 1 ? "" : ".v" + std::to_string(access.lanes),
                        memory_type(is_load ? access.kind : function_[access.arguments[1]].kind,
                                    access.bytes, access.is_signed));
        is_load ? line("ld{} {}, [{}]", form, data, address)
                : line("st{} [{}], {}", form, address, data);
        name_array(access, access.arguments[0]);
    }

    /// Lets the simulator hold an access to its own array, and not just to its state space.
    void name_array(const Instruction& access, Value address) {
        const Value root =
            access.space == Space::Shared || (access.space == Space::Local && function_.is_kernel)
                ? root_of(function_, address)
                : kNone;
        if (root != kNone) {
            body_.note_array(symbol(root));
        }
    }

    void write_asm(Value value, const Instruction& instruction) {
        const AsmTemplate& form = module_.templates[static_cast<std::size_t>(instruction.number)];
        std::map<std::size_t, std::string> operands;
        for (std::size_t i = 0; i < form.outputs.size(); ++i) {
            operands[i] = output(value, i, form.outputs[i]);
        }
        for (std::size_t i = 0; i < form.operands.size(); ++i) {
            const Value argument = instruction.arguments[i];
            if (form.operands[i] >= form.outputs.size()) {
                operands[form.operands[i]] = in_register(argument);
            } else if (operands[form.operands[i]] != registers_.of(argument)) {
                line("mov.{} {}, {}", bits_type(function_[argument].kind),
                     operands[form.operands[i]], registers_.of(argument));
            }
        }
        std::string text;
        for (std::size_t at = 0; at < form.text.size(); ++at) {
            const std::string_view rest = std::string_view(form.text).substr(at + 1);
            const std::size_t digits =
                form.text[at] == '%' ? std::min(rest.find_first_not_of("0123456789"), rest.size())
                                     : 0;
            const bool names_space =
                form.text[at] == '%' && rest.starts_with("s.") && form.address_argument != kNone;
            if (digits != 0) {
                text += operands[parse_integer<std::size_t>(rest.substr(0, digits)).value_or(0)];
            } else {
                text +=
                    names_space ? space_suffix(instruction.space) : std::string(1, form.text[at]);
            }
            at += digits + (names_space || (form.text[at] == '%' && rest.starts_with('%')) ? 1 : 0);
        }
        body_.append("\t" + text + "\n");
        if (form.address_argument != kNone && text.starts_with("atom")) {
            name_array(instruction, instruction.arguments[form.address_argument]);
        }
    }

    void write_call(Value value, const Instruction& call) {
        const Instruction& callee = function_[call.arguments[0]];
        const bool is_direct = callee.op == Op::FunctionAddress;
        const std::string target =
            is_direct ? symbol_of(module_.functions[static_cast<std::size_t>(callee.number)])
                      : in_register(call.arguments[0]);
        std::string names;
        std::string types;
        body_.append("\t{\n");
        for (std::size_t i = 1; i < call.arguments.size(); ++i) {
            const std::string type = passed_type(function_[call.arguments[i]].kind);
            line(".param .{} $argument{}", type, i);
            send(call.arguments[i], fmt::format("$argument{}", i));
            names += fmt::format("{}$argument{}", i == 1 ? "" : ", ", i);
            types += fmt::format("{}.param .{} _", i == 1 ? "" : ", ", type);
        }
        const bool returns = call.kind != Kind::Void;
        if (returns) {
            line(".param .{} $result", passed_type(call.kind));
        }
        if (!is_direct) {
            line("$prototype{} : .callprototype {}_ ({})", value,
                 returns ? "(.param ." + passed_type(call.kind) + " _) " : "()", types);
        }
        line("call{} {}{}, ({}){}", is_direct ? ".uni" : "", returns ? "($result), " : "", target,
             names, is_direct ? "" : fmt::format(", $prototype{}", value));
        if (returns) {
            receive(value, passed_type(call.kind), "$result");
        }
        body_.append("\t}\n");
    }

    void write_jump(const Instruction& jump) {
        const std::uint32_t following = graph_.rank(jump.block) + 1;
        std::uint32_t last = graph_.rank(jump.blocks.back());
        if (jump.op == Op::Branch) {
            std::uint32_t taken = graph_.rank(jump.blocks[0]);
            const bool inverted = taken == following;
            if (inverted) {
                std::swap(taken, last);
            }
            line("@{}{} bra $L{}", inverted ? "!" : "", in_register(jump.arguments[0]), taken);
        }
        if (last != following) {
            line("bra.uni $L{}", last);
        }
    }

    void write(Value value) {
        const Instruction& instruction = function_[value];
        const Values& arguments = instruction.arguments;
        if (instruction.op == Op::Phi || instruction.op == Op::Result) {
            return;
        }
        locate(instruction.where);
        switch (instruction.op) {
            case Op::Mul: return write_product(value, instruction);
            case Op::Convert: return write_conversion(value, instruction);
            case Op::Extract: return write_extraction(value, instruction);
            case Op::Insert: return write_insertion(value, instruction);
            case Op::Copy:
                return line("mov.{} {}, {}", bits_type(instruction.kind), registers_.of(value),
                            registers_.of(arguments[0]));
            case Op::Bits: return compute(value, "mov." + passed_type(instruction.kind), arguments);
            case Op::Select:
                return compute(value, "selp." + bits_type(instruction.kind),
                               std::array{arguments[1], arguments[2], arguments[0]});
            case Op::ToSpace:
                return compute(value, fmt::format("cvta.to{}.u64", space_suffix(instruction.space)),
                               arguments);
            case Op::Narrow:
                if (instruction.is_signed) {
                    return compute(value, fmt::format("cvt.s32.s{}", 8 * instruction.bytes),
                                   arguments);
                }
                return compute(value, "and.b32", arguments,
                               instruction.bytes == 1 ? ", 255" : ", 65535");
            case Op::ToGeneric:
                if (instruction.space == Space::Shared) {
                    compute(value, "cvt.u64.u32", arguments);
                }
                return compute(
                    value, fmt::format("cvta{}.u64", space_suffix(instruction.space)),
                    std::array{instruction.space == Space::Shared ? value : arguments[0]});
            case Op::Load:
            case Op::Store: return write_access(value, instruction);
            case Op::Asm: return write_asm(value, instruction);
            case Op::Call: return write_call(value, instruction);
            case Op::Jump:
            case Op::Branch: return write_jump(instruction);
            case Op::Return:
                if (!arguments.empty()) {
                    send(arguments[0], "$returned");
                }
                return line("ret");
            default: return write_arithmetic(value, instruction);
        }
    }

    bool fast_math_;
    const Module& module_;
    Function& function_;
    Registers registers_;
    Graph graph_;
    std::map<std::pair<Value, std::uint64_t>, Value> results_;
    std::set<std::size_t> slots_;
    Position where_;
    PtxText body_;
};

}  // namespace

const char* space_suffix(Space space) {
    constexpr std::array<const char*, 6> kSuffixes = {"",       ".global", ".shared",
                                                      ".local", ".const",  ".param"};
    return kSuffixes[static_cast<std::size_t>(space)];
}

bool has_device_code(const Function& function) {
    return (function.is_defined() && (function.on_device || function.is_kernel)) ||
           symbol_of(function) != function.name;
}

std::string function_head(const Function& function) {
    if (!function.is_defined()) {
        return driver_declaration(function);
    }
    std::string head = function.is_kernel ? ".visible .entry " : ".func ";
    if (function.result != Kind::Void) {
        head += "(.param ." + passed_type(function.result) + " $returned) ";
    }
    head += function.name + "(";
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
        const ir::Parameter& parameter = function.parameters[i];
        head += i == 0 ? "\n\t.param " : ",\n\t.param ";
        if (function.is_kernel && parameter.is_struct) {
            head += fmt::format(".align {} .b8 {}[{}]", parameter.align,
                                parameter_name(function, i), parameter.bytes);
        } else {
            head += "." +
                    (function.is_kernel ? memory_type(parameter.kind, parameter.bytes, false)
                                        : passed_type(parameter.kind)) +
                    " " + parameter_name(function, i);
        }
    }
    return head + ")" + (function.is_kernel ? directives_of(function.bounds) : "");
}

PtxText write_function(const Module& module, Function& function, bool fast_math) {
    select_instructions(function);
    return FunctionWriter(module, function, fast_math).run();
}

}  // namespace warpscope::cuda
