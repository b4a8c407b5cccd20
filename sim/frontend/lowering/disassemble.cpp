#include "lowering/disassemble.h"

#include <fmt/core.h>

#include <span>

namespace warpscope::ir {
namespace {

std::string name_of(const Function& function, Value value) {
    switch (value.kind) {
        case Value::Kind::Register:
            return (value.negated ? "!" : "") + function.registers[value.id].name;
        case Value::Kind::Constant: return function.constants[value.id].text;
        case Value::Kind::True: return value.negated ? "0" : "1";
        default: return "";
    }
}

void append(std::string& list, const std::string& item, std::string_view separator = ", ") {
    if (!item.empty() && !list.empty()) {
        list += separator;
    }
    list += item;
}

std::string address_text(const Function& function, Value base, std::int64_t offset) {
    return fmt::format("[{}{}]", name_of(function, base),
                       offset == 0 ? "" : fmt::format("{:+}", offset));
}

std::string list_of(const Function& function, std::span<const Value> values, bool braces,
                    std::string_view separator = ", ") {
    std::string list;
    for (const Value value : values) {
        append(list, name_of(function, value), separator);
    }
    return braces && !list.empty() ? "{" + list + "}" : list;
}

std::string results_of(const Function& function, const Operation& operation) {
    const Instruction& form = operation.form;
    const bool vector = form.vector > 1;
    if (!vector || (form.opcode != Opcode::Load && form.opcode != Opcode::Texture)) {
        return list_of(function, operation.destinations, vector && form.opcode != Opcode::Pack,
                       vector ? ", " : "|");
    }
    std::string list;
    for (const Value value : std::span(operation.destinations)
                                 .first(form.matrices != 0 ? form.matrices : form.vector)) {
        append(list, value.is_register() ? name_of(function, value) : "_");
    }
    return "{" + list + "}";
}

std::string halves_of(const Function& function, const Operation& operation) {
    constexpr std::array<const char*, 3> kSuffixes = {"", ".h0", ".h1"};
    std::string list;
    for (std::size_t i = 0; const Half half : operation.form.halves) {
        append(list,
               name_of(function, operation.sources[i++]) + kSuffixes[static_cast<unsigned>(half)]);
    }
    return operation.form.opcode == Opcode::Pack ? "{" + list + "}" : list;
}

/// All but a multicast's blocks.
std::string bulk_operands(const Function& function, const Operation& copy) {
    const auto place = [&](std::size_t source, const std::string& coordinates = "") {
        std::string inside = name_of(function, copy.sources[source]);
        append(inside, coordinates);
        return inside.empty() ? "" : "[" + inside + "]";
    };
    const std::string other =
        place(BulkOperands::kOther, list_of(function, copy.more_sources, true));
    const bool stores = copy.form.route == Route::Store;
    std::string list = stores ? other : place(BulkOperands::kShared);
    append(list, stores ? place(BulkOperands::kShared) : other);
    append(list, name_of(function, copy.sources[BulkOperands::kSize]));
    append(list, place(BulkOperands::kMbarrier));
    return list;
}

}  // namespace

std::string disassemble(const Function& function, const Operation& operation) {
    const Instruction& form = operation.form;
    const std::string& text = operation.source.text;
    const std::size_t space = text.find(' ');
    const bool vector = form.vector > 1;

    std::string operands = results_of(function, operation);
    append(operands, list_of(function, operation.more_destinations, true));
    std::span<const Value> listed = operation.more_sources;
    if (form.opcode == Opcode::WarpgroupProduct) {
        listed = listed.first(operation.sources[0].kind == Value::Kind::None ? 4 : 0);
    }
    append(operands, form.opcode == Opcode::BulkCopy ? bulk_operands(function, operation)
                                                     : list_of(function, listed, true));
    std::span<const Value> sources = operation.sources;
    if (form.opcode == Opcode::BulkCopy) {
        sources = sources.subspan(BulkOperands::kBlocks);
    } else if (form.opcode == Opcode::CopyAsync) {
        append(operands,
               address_text(function, sources[1], static_cast<std::int32_t>(form.target)));
        append(operands, address_text(function, sources[0], form.offset));
        append(operands, std::to_string(form.access_bytes()));
        sources = sources.subspan(2);
    } else if (form.opcode == Opcode::Sin || form.opcode == Opcode::Cos ||
               (form.opcode == Opcode::Shfl && form.transposes)) {
        sources = sources.first(1);
    } else if (form.matrix.passes != 1 ||
               (form.sequence != Sequence::None && form.opcode != Opcode::Step)) {
        sources = sources.first(2);
    } else if (form.accesses_memory()) {
        append(operands, address_text(function, sources[0], form.offset));
        sources = sources.subspan(1);
    }
    append(operands, form.halves == std::array<Half, 3>{}
                         ? list_of(function, sources, vector && form.opcode != Opcode::Unpack)
                         : halves_of(function, operation));
    append(operands, space == std::string::npos ? "" : text.substr(space + 1));
    for_each_target(operation, [&](Pc target) { append(operands, std::to_string(target)); });
    const bool has_count = form.opcode == Opcode::CopyWait || form.opcode == Opcode::GroupWait ||
                           form.mode == Mode::SetRegisters;
    append(operands, has_count && form.offset >= 0 ? std::to_string(form.offset) : "");

    std::string line = operation.unconditional() ? "" : "@" + name_of(function, operation.guard);
    append(line, text.substr(0, space), " ");
    append(line, operands, " ");
    return line;
}

}  // namespace warpscope::ir
