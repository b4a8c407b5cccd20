#include "lowering/forms.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "lowering/form_table.h"
#include "lowering/ir.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope {
namespace {

using enum Opcode;

// clang-format off
/// The rest of the PTX manual's opcodes.
constexpr std::string_view kOtherOpcodes =
    "alloca brkpt clusterlaunchcontrol istypep multimem "
    "stackrestore stacksave suq sured tcgen05 tensormap vabsdiff "
    "vabsdiff2 vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 vmad vmax vmax2 vmax4 vmin vmin2 vmin4 "
    "vset vset2 vset4 vshl vshr vsub vsub2 vsub4";

template <class Enum>
using Word = std::pair<std::string_view, Enum>;

constexpr Word<Space> kSpaces[] = {
    {"global", Space::Global}, {"shared", Space::Shared}, {"local", Space::Local},
    {"const", Space::Constant}, {"param", Space::Parameter},
};
constexpr Word<Rounding> kRoundings[] = {
    {"rn", Rounding::Rn}, {"rna", Rounding::Rna}, {"rz", Rounding::Rz}, {"rm", Rounding::Rm},
    {"rp", Rounding::Rp}, {"rni", Rounding::Rni}, {"rzi", Rounding::Rzi}, {"rmi", Rounding::Rmi},
    {"rpi", Rounding::Rpi},
};
constexpr Word<Compare> kCompares[] = {
    {"eq", Compare::Eq}, {"ne", Compare::Ne}, {"lt", Compare::Lt}, {"le", Compare::Le},
    {"gt", Compare::Gt}, {"ge", Compare::Ge}, {"equ", Compare::Equ}, {"neu", Compare::Neu},
    {"ltu", Compare::Ltu}, {"leu", Compare::Leu}, {"gtu", Compare::Gtu}, {"geu", Compare::Geu},
    {"num", Compare::Num}, {"nan", Compare::Nan}, {"lo", Compare::Lt}, {"ls", Compare::Le},
    {"hi", Compare::Gt}, {"hs", Compare::Ge},
};
constexpr Word<Combine> kCombines[] = {
    {"and", Combine::And}, {"or", Combine::Or}, {"xor", Combine::Xor},
};
constexpr Word<Mode> kModes[] = {
    {"lo", Mode::Lo}, {"hi", Mode::Hi}, {"wide", Mode::Wide}, {"approx", Mode::Approx},
    {"full", Mode::Full}, {"finite", Mode::Finite}, {"infinite", Mode::Infinite},
    {"number", Mode::Number}, {"notanumber", Mode::NotANumber}, {"normal", Mode::Normal},
    {"subnormal", Mode::Subnormal}, {"l.clamp", Mode::LeftClamp}, {"l.wrap", Mode::LeftWrap},
    {"r.clamp", Mode::RightClamp}, {"r.wrap", Mode::RightWrap}, {"shiftamt", Mode::ShiftAmount},
    {"up", Mode::Up}, {"down", Mode::Down}, {"bfly", Mode::Butterfly}, {"idx", Mode::Index},
    {"all", Mode::All}, {"any", Mode::Any}, {"uni", Mode::Uniform}, {"ballot", Mode::Ballot},
    {"add", Mode::Add}, {"min", Mode::Min}, {"max", Mode::Max}, {"inc", Mode::Inc},
    {"dec", Mode::Dec}, {"and", Mode::And}, {"or", Mode::Or}, {"xor", Mode::Xor},
    {"exch", Mode::Exch}, {"cas", Mode::Cas}, {"sync", Mode::Sync}, {"arrive", Mode::Arrive},
    {"popc", Mode::Popc}, {"clamp", Mode::Clamp}, {"wrap", Mode::Wrap}, {"f4e", Mode::Forward},
    {"b4e", Mode::Backward}, {"rc8", Mode::ReplicateByte}, {"ecl", Mode::ClampLeft},
    {"ecr", Mode::ClampRight}, {"rc16", Mode::ReplicateHalf}, {"r", Mode::Red}, {"g", Mode::Green},
    {"b", Mode::Blue}, {"a", Mode::Alpha}, {"width", Mode::Width}, {"height", Mode::Height},
    {"depth", Mode::Depth}, {"normalized_coords", Mode::NormalisedCoordinates},
};
constexpr Word<std::uint8_t> kDimensions[] = {{"1d", 1}, {"2d", 2}, {"3d", 3}, {"a1d", 1}, {"a2d", 2}};
// clang-format on

bool is_listed(std::string_view list, std::string_view word, char separator = ' ') {
    for (;;) {
        const std::size_t end = list.find(separator);
        if (list.substr(0, end) == word) {
            return true;
        }
        if (end == std::string_view::npos) {
            return false;
        }
        list.remove_prefix(end + 1);
    }
}

template <class Enum, std::size_t kCount>
void decode_into(Enum& field, const Word<Enum> (&words)[kCount], std::string_view word) {
    if (const auto found = std::ranges::find(words, word, &Word<Enum>::first);
        found != std::end(words)) {
        field = found->second;
    }
}

struct Group {
    std::string_view choices;
    bool optional = false;

    bool of_types() const { return type_named(choices.substr(0, choices.find('|'))) != Type::None; }
};

struct ParsedForm {
    const Form* form = nullptr;
    std::vector<Group> groups;
};

std::map<std::string_view, std::vector<ParsedForm>> parse_forms() {
    std::map<std::string_view, std::vector<ParsedForm>> by_opcode;
    for (const Form& form : forms()) {
        const std::vector<std::string_view> words = split(form.syntax, ' ');
        ParsedForm parsed = {&form, {}};
        for (std::size_t i = 1; i < words.size(); ++i) {
            const bool optional = words[i].starts_with('?');
            const std::string_view choices = words[i].substr(optional ? 1 : 0);
            const auto named = modifier_groups().find(choices);
            parsed.groups.push_back(
                {named == modifier_groups().end() ? choices : named->second, optional});
        }
        by_opcode[words[0]].push_back(parsed);
    }
    by_opcode["barrier"] = by_opcode["bar"];
    return by_opcode;
}

/// Modifiers may come in any order, except that a conversion's two types keep theirs.
bool accepts(const ParsedForm& form, const std::vector<std::string>& modifiers) {
    std::vector<Group> open = form.groups;
    for (const std::string& modifier : modifiers) {
        const auto offers_it = [&](const Group& group) {
            return is_listed(group.choices, modifier, '|');
        };
        const auto group = type_named(modifier) == Type::None
                               ? std::ranges::find_if(open, offers_it)
                               : std::ranges::find_if(open, &Group::of_types);
        if (group == open.end() || !offers_it(*group)) {
            return false;
        }
        open.erase(group);
    }
    return std::ranges::all_of(open, &Group::optional);
}

std::size_t operand_count(std::string_view letters) {
    return static_cast<std::size_t>(std::ranges::count_if(letters, [](char c) {
        return std::string_view("?_cCAK0").find(c) == std::string_view::npos;
    }));
}

void decode_modifier(Instruction& instruction, std::string_view word) {
    if (const Type type = type_named(word); type != Type::None) {
        (instruction.type == Type::None ? instruction.type : instruction.source_type) = type;
    }
    decode_into(instruction.space, kSpaces, word.substr(0, word.find(':')));
    decode_into(instruction.rounding, kRoundings, word);
    if (instruction.opcode == Setp || instruction.opcode == Set) {
        decode_into(instruction.compare, kCompares, word);
        decode_into(instruction.combine, kCombines, word);
    } else if (word != "sync" || instruction.opcode == Barrier) {
        decode_into(instruction.mode, kModes, word);
    }
    instruction.flush_to_zero |= word == "ftz";
    instruction.saturate |= word == "sat";
    instruction.ordered |= is_listed("volatile relaxed acquire", word);
    instruction.bypass_l1 |= instruction.ordered || word == "cg" || word == "cv";
    instruction.is_volatile |= word == "volatile";
    instruction.releases |= word == "release" || word == "acq_rel";
    if (word == "cta" || word == "sys") {
        instruction.scope = word == "cta" ? Scope::Block : Scope::System;
    }
    instruction.read_only |= word == "nc";
    instruction.relu |= word == "relu";
    instruction.finite |= word == "satfinite";
    instruction.absolute |= word == "abs";
    instruction.xor_sign |= word == "xorsign";
    instruction.propagate_nan |= word == "NaN";
    decode_into(instruction.dimensions, kDimensions, word);
    instruction.layered |= word == "a1d" || word == "a2d";
    if (word == "v2" || word == "v4") {
        instruction.vector = word == "v2" ? 2 : 4;
    }
}

Instruction decode(const Form& form, const ptx::Statement& statement) {
    Instruction instruction = decode_modifiers(form.opcode, statement.modifiers);
    instruction.mode = form.mode == Mode::None ? instruction.mode : form.mode;
    instruction.unsynchronised = form.operands.ends_with('A');
    instruction.suspends = statement.has("try_wait");
    if (form.opcode == Shf) {
        decode_into(instruction.mode, kModes,
                    std::string(statement.has("l") ? "l" : "r") +
                        (statement.has("wrap") ? ".wrap" : ".clamp"));
    } else if (form.opcode == CopyAsync) {
        instruction.space = Space::Global;
    } else if (form.opcode == SurfaceAddress) {
        instruction.source_type = Type::S32;
        instruction.mode = statement.has("trap")   ? Mode::None
                           : statement.has("zero") ? Mode::Zero
                                                   : Mode::Clamp;
    } else if (form.opcode == CopyWait) {
        instruction.offset = -1;
    } else if (form.mode == Mode::Proxy) {
        instruction = {.opcode = Fence, .mode = Mode::Proxy, .scope = Scope::Block};
    } else if (statement.has("pending_count")) {
        instruction.type = Type::B32;
    }
    return instruction;
}

}  // namespace

Instruction decode_modifiers(Opcode opcode, const std::vector<std::string>& modifiers) {
    Instruction instruction = {.opcode = opcode};
    for (const std::string& modifier : modifiers) {
        decode_modifier(instruction, modifier);
    }
    return instruction;
}

Type type_named(std::string_view name) {
    return kTypeTraits.named(name);
}

MatchedForm match_form(const ptx::Statement& statement, const SourceLocation& where) {
    static const std::map<std::string_view, std::vector<ParsedForm>> kByOpcode = parse_forms();
    const auto candidates = kByOpcode.find(statement.opcode);
    if (candidates == kByOpcode.end()) {
        if (is_listed(kOtherOpcodes, statement.opcode)) {
            throw ir::Unsupported(where, quote(statement.mnemonic()) + " is not supported");
        }
        std::vector<std::string> known;
        known.reserve(kByOpcode.size());
        for (const auto& entry : kByOpcode) {
            known.emplace_back(entry.first);
        }
        throw InputError(where, unknown_name("instruction", statement.opcode, known));
    }

    std::optional<std::size_t> wanted;
    for (const ParsedForm& parsed : candidates->second) {
        if (!accepts(parsed, statement.modifiers)) {
            continue;
        }
        const Form& form = *parsed.form;
        // A cache policy comes last, and has no effect.
        const std::size_t count =
            operand_count(form.operands) + (statement.has("L2::cache_hint") ? 1 : 0);
        if (form.operands == "*" || count == statement.operands.size()) {
            return {decode(form, statement), form.operands};
        }
        wanted = wanted.value_or(count);
    }
    if (wanted) {
        throw ir::Unsupported(where,
                              fmt::format("{} takes {}, not {}", quote(statement.mnemonic()),
                                          counted(*wanted, "operand"), statement.operands.size()));
    }
    throw ir::Unsupported(where, fmt::format("{} is not a supported form of {}",
                                             quote(statement.mnemonic()), statement.opcode));
}

}  // namespace warpscope
