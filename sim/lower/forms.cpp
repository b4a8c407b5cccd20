#include "lower/forms.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/suggest.h"
#include "base/text.h"
#include "lower/ir.h"

namespace warpscope {
namespace {

using enum Opcode;

struct Form {
    /// The opcode, then groups of which one modifier each must appear, or may after '?'. A word in
    /// capitals stands for a group in kGroups.
    std::string_view syntax;
    Opcode opcode;
    std::string_view operands;
};

// clang-format off
const std::map<std::string_view, std::string_view> kGroups = {
    {"INT", "u16|u32|u64|s16|s32|s64"},
    {"ANYINT", "u8|u16|u32|u64|s8|s16|s32|s64"},
    {"BITS", "b16|b32|b64"},
    {"FLOAT", "f16|f32|f64"},
    {"VALUE", "b16|b32|b64|u16|u32|u64|s16|s32|s64|f32|f64"},
    {"DATA", "b8|b16|b32|b64|u8|u16|u32|u64|s8|s16|s32|s64|f32|f64"},
    {"ROUND", "rn|rz|rm|rp"},
    {"INTEGRAL", "rni|rzi|rmi|rpi"},
    {"ORDERED", "eq|ne|lt|le|gt|ge|lo|ls|hi|hs"},
    {"COMPARE", "eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan"},
    {"SEMANTICS", "weak|volatile|relaxed|acquire|release|acq_rel|sc"},
    {"SCOPE", "cta|gpu|sys"},
    {"CACHE", "ca|cg|cs|lu|cv|wb|wt"},
    {"EVICT", "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate"},
    {"PREFETCH", "L2::64B|L2::128B|L2::256B"},
    {"SHAREABLE", "global|shared|shared::cta"},
    {"SPACE", "global|shared|shared::cta|local|const|param|param::entry|param::func"},
    {"WORD", "u32|s32|u64|s64"},
};

const std::vector<Form> kForms = {
    {"mov pred", Mov, "Pp"}, {"mov VALUE", Mov, "*"},
    {"cvta ?to global|shared|shared::cta|local|const u64", Mov, "*"},
    {"cvt ?sat ANYINT ANYINT", Cvt, "DS"},
    {"cvt INTEGRAL ?ftz ?sat ANYINT FLOAT", Cvt, "DS"},
    {"cvt ROUND ?ftz ?sat FLOAT ANYINT", Cvt, "DS"},
    {"cvt ?rn|rz|rm|rp|rni|rzi|rmi|rpi ?ftz ?sat FLOAT FLOAT", Cvt, "DS"},

    {"add INT", Add, "daa"}, {"add sat s32", Add, "daa"},
    {"sub INT", Sub, "daa"}, {"sub sat s32", Sub, "daa"},
    {"mul lo|hi INT", Mul, "daa"}, {"mul wide u16|u32|s16|s32", Mul, "waa"},
    {"mad lo|hi INT", Mad, "daaa"}, {"mad wide u16|u32|s16|s32", Mad, "waax"},
    {"mul24 lo|hi u32|s32", Mul24, "daa"}, {"mad24 lo|hi u32|s32", Mad24, "daaa"},
    {"sad INT", Sad, "daaa"}, {"div INT", Div, "daa"}, {"rem INT", Rem, "daa"},
    {"abs s16|s32|s64", Abs, "da"}, {"neg s16|s32|s64", Neg, "da"},
    {"min INT", Min, "daa"}, {"max INT", Max, "daa"},
    {"add cc WORD", Add, "dCaa"}, {"addc WORD", Add, "daac"}, {"addc cc WORD", Add, "dCaac"},
    {"sub cc WORD", Sub, "dCaa"}, {"subc WORD", Sub, "daac"}, {"subc cc WORD", Sub, "dCaac"},
    {"mad lo|hi cc WORD", Mad, "dCaaa"}, {"madc lo|hi WORD", Mad, "daaac"},
    {"madc lo|hi cc WORD", Mad, "dCaaac"},

    {"add ?ROUND ?ftz ?sat f32", Add, "daa"}, {"add ?ROUND f64", Add, "daa"},
    {"sub ?ROUND ?ftz ?sat f32", Sub, "daa"}, {"sub ?ROUND f64", Sub, "daa"},
    {"mul ?ROUND ?ftz ?sat f32", Mul, "daa"}, {"mul ?ROUND f64", Mul, "daa"},
    {"fma ROUND ?ftz ?sat f32", Fma, "daaa"}, {"fma ROUND f64", Fma, "daaa"},
    {"mad ROUND ?ftz ?sat f32", Fma, "daaa"}, {"mad ROUND f64", Fma, "daaa"},
    {"div approx|full|rn|rz|rm|rp ?ftz f32", Div, "daa"}, {"div ROUND f64", Div, "daa"},
    {"rcp approx|rn|rz|rm|rp ?ftz f32|f64", Rcp, "da"},
    {"sqrt approx|rn|rz|rm|rp ?ftz f32", Sqrt, "da"}, {"sqrt ROUND f64", Sqrt, "da"},
    {"rsqrt approx ?ftz f32|f64", Rsqrt, "da"},
    {"sin approx ?ftz f32", Sin, "da"}, {"cos approx ?ftz f32", Cos, "da"},
    {"lg2 approx ?ftz f32", Lg2, "da"}, {"ex2 approx ?ftz f32", Ex2, "da"},
    {"tanh approx f32", Tanh, "da"},
    {"abs ?ftz f32", Abs, "da"}, {"abs f64", Abs, "da"},
    {"neg ?ftz f32", Neg, "da"}, {"neg f64", Neg, "da"},
    {"min ?ftz ?NaN f32", Min, "daa"}, {"min f64", Min, "daa"},
    {"max ?ftz ?NaN f32", Max, "daa"}, {"max f64", Max, "daa"},
    {"copysign f32|f64", Copysign, "daa"},
    {"testp finite|infinite|number|notanumber|normal|subnormal f32|f64", Testp, "Pa"},

    {"and pred", And, "Ppp"}, {"or pred", Or, "Ppp"}, {"xor pred", Xor, "Ppp"},
    {"not pred", Not, "Pp"},
    {"and BITS", And, "daa"}, {"or BITS", Or, "daa"}, {"xor BITS", Xor, "daa"},
    {"not BITS", Not, "da"}, {"cnot BITS", Cnot, "da"}, {"lop3 b32", Lop3, "daaau"},
    {"shl BITS", Shl, "dau"}, {"shr BITS", Shr, "dau"}, {"shr INT", Shr, "dau"},
    {"shf l|r clamp|wrap b32", Shf, "daau"}, {"prmt b32", Prmt, "daaa"},
    {"popc b32|b64", Popc, "na"}, {"clz b32|b64", Clz, "na"}, {"brev b32|b64", Brev, "da"},
    {"bfind ?shiftamt WORD", Bfind, "na"}, {"bfe WORD", Bfe, "dauu"}, {"bfi b32|b64", Bfi, "daauu"},

    {"setp ORDERED INT", Setp, "P?aa"}, {"setp ORDERED and|or|xor INT", Setp, "P?aap"},
    {"setp eq|ne BITS", Setp, "P?aa"}, {"setp eq|ne and|or|xor BITS", Setp, "P?aap"},
    {"setp COMPARE ?ftz f32|f64", Setp, "P?aa"},
    {"setp COMPARE and|or|xor ?ftz f32|f64", Setp, "P?aap"},
    {"selp VALUE", Selp, "daap"},

    {"shfl sync up|down|bfly|idx b32", Shfl, "d?auuu"},
    {"vote sync all|any|uni pred", Vote, "Ppu"}, {"vote sync ballot b32", Vote, "dpu"},
    {"activemask b32", Activemask, "d"},

    {"ld ?SEMANTICS ?SCOPE ?SPACE ?CACHE ?nc ?EVICT ?PREFETCH ?v2|v4 DATA", Load, "Vm"},
    {"ldu ?global ?v2|v4 DATA", Load, "Vm"},
    {"st ?SEMANTICS ?SCOPE ?global|shared|shared::cta|local|param|param::func ?CACHE ?EVICT "
     "?v2|v4 DATA", Store, "mv"},
    {"atom ?SEMANTICS ?SCOPE ?SHAREABLE add u32|s32|u64|f32|f64", Atomic, "dma"},
    {"atom ?SEMANTICS ?SCOPE ?SHAREABLE min|max WORD", Atomic, "dma"},
    {"atom ?SEMANTICS ?SCOPE ?SHAREABLE inc|dec u32", Atomic, "dma"},
    {"atom ?SEMANTICS ?SCOPE ?SHAREABLE and|or|xor|exch b32|b64", Atomic, "dma"},
    {"atom ?SEMANTICS ?SCOPE ?SHAREABLE cas BITS", Atomic, "dmaa"},
    {"red ?SEMANTICS ?SCOPE ?SHAREABLE add u32|s32|u64|f32|f64", Atomic, "ma"},
    {"red ?SEMANTICS ?SCOPE ?SHAREABLE min|max WORD", Atomic, "ma"},
    {"red ?SEMANTICS ?SCOPE ?SHAREABLE inc|dec u32", Atomic, "ma"},
    {"red ?SEMANTICS ?SCOPE ?SHAREABLE and|or|xor b32|b64", Atomic, "ma"},

    {"bra ?uni", Branch, "l"}, {"call ?uni", Branch, "*"},
    {"ret ?uni", Exit, ""}, {"exit", Exit, ""}, {"trap", Trap, ""},
    {"bar warp sync", WarpSync, "u"},
    {"bar ?cta sync ?aligned", Barrier, "u"}, {"bar ?cta sync|arrive ?aligned", Barrier, "uu"},
    {"bar ?cta red popc ?aligned u32", Barrier, "du_p"},
    {"bar ?cta red popc ?aligned u32", Barrier, "duup"},
    {"bar ?cta red and|or ?aligned pred", Barrier, "Pu_p"},
    {"bar ?cta red and|or ?aligned pred", Barrier, "Puup"},
    {"membar cta|gl|sys", Fence, ""}, {"fence ?SEMANTICS SCOPE", Fence, ""},
    {"nanosleep u32", Nop, "u"}, {"prefetch ?global|local L1|L2", Nop, "m"},
};

/// The rest of the PTX manual's opcodes.
constexpr std::string_view kOtherOpcodes =
    "alloca applypriority bmsk brkpt brx clusterlaunchcontrol cp createpolicy discard dp2a "
    "dp4a elect fns getctarank griddepcontrol isspacep istypep ldmatrix mapa match mbarrier "
    "mma movmatrix multimem pmevent prefetchu redux set setmaxnreg slct stackrestore stacksave "
    "stmatrix suld suq sured sust szext tcgen05 tensormap tex tld4 txq vabsdiff vabsdiff2 "
    "vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 vmad vmax vmax2 vmax4 vmin vmin2 vmin4 vset vset2 "
    "vset4 vshl vshr vsub vsub2 vsub4 wgmma wmma";

// These list the enumerators' names in order, from the second on.
constexpr std::string_view kTypes = "pred b8 u8 s8 b16 u16 s16 f16 b32 u32 s32 f32 b64 u64 s64 f64";
constexpr std::string_view kSpaces = "global shared local const param";
constexpr std::string_view kRoundings = "rn rz rm rp rni rzi rmi rpi";
constexpr std::string_view kCompares = "eq ne lt le gt ge equ neu ltu leu gtu geu num nan";
constexpr std::string_view kCombines = "and or xor";
constexpr std::string_view kModes =
    "lo hi wide approx full finite infinite number notanumber normal subnormal "
    "l.clamp l.wrap r.clamp r.wrap shiftamt NaN up down bfly idx all any uni ballot "
    "add min max inc dec and or xor exch cas sync arrive popc";
// clang-format on

/// The word's place in a list, from 1, or 0 if it is absent.
std::size_t position_in(std::string_view list, std::string_view word, char separator = ' ') {
    for (std::size_t position = 1;; ++position) {
        const std::size_t end = list.find(separator);
        if (list.substr(0, end) == word) {
            return position;
        }
        if (end == std::string_view::npos) {
            return 0;
        }
        list.remove_prefix(end + 1);
    }
}

template <class Enum>
void decode_into(Enum& field, std::string_view list, std::string_view word) {
    if (const std::size_t position = position_in(list, word); position != 0) {
        field = static_cast<Enum>(position);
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
    for (const Form& form : kForms) {
        const std::vector<std::string_view> words = split(form.syntax, ' ');
        ParsedForm parsed = {&form, {}};
        for (std::size_t i = 1; i < words.size(); ++i) {
            const bool optional = words[i].starts_with('?');
            const std::string_view choices = words[i].substr(optional ? 1 : 0);
            const auto named = kGroups.find(choices);
            parsed.groups.push_back({named == kGroups.end() ? choices : named->second, optional});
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
            return position_in(group.choices, modifier, '|') != 0;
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
    return static_cast<std::size_t>(std::ranges::count_if(
        letters, [](char c) { return c != '?' && c != '_' && c != 'c' && c != 'C'; }));
}

void decode_modifier(Instruction& instruction, std::string_view word) {
    decode_into(instruction.type == Type::None ? instruction.type : instruction.source_type, kTypes,
                word);
    decode_into(instruction.space, kSpaces, word.substr(0, word.find(':')));
    decode_into(instruction.rounding, kRoundings, word);
    if (instruction.opcode == Setp) {
        decode_into(instruction.compare, kCompares, word);
        decode_into(instruction.compare, "eq ne lo ls hi hs", word);
        decode_into(instruction.combine, kCombines, word);
    } else if (word != "sync" || instruction.opcode == Barrier) {
        decode_into(instruction.mode, kModes, word);
    }
    instruction.flush_to_zero |= word == "ftz";
    instruction.saturate |= word == "sat";
    instruction.bypass_l1 |= position_in("volatile relaxed acquire cg cv", word) != 0;
    if (word == "v2" || word == "v4") {
        instruction.vector = word == "v2" ? 2 : 4;
    }
}

Instruction decode(Opcode opcode, const std::vector<std::string>& modifiers) {
    Instruction instruction = {.opcode = opcode};
    for (const std::string& modifier : modifiers) {
        decode_modifier(instruction, modifier);
    }
    if (opcode == Shf) {
        const auto has = [&](std::string_view word) {
            return std::ranges::count(modifiers, word) > 0;
        };
        decode_into(instruction.mode, kModes,
                    std::string(has("l") ? "l" : "r") + (has("wrap") ? ".wrap" : ".clamp"));
    }
    return instruction;
}

}  // namespace

Type type_named(std::string_view name) {
    return static_cast<Type>(position_in(kTypes, name));
}

MatchedForm match_form(const ptx::Statement& statement, const SourceLocation& where) {
    static const std::map<std::string_view, std::vector<ParsedForm>> kByOpcode = parse_forms();
    const auto forms = kByOpcode.find(statement.opcode);
    if (forms == kByOpcode.end()) {
        if (position_in(kOtherOpcodes, statement.opcode) != 0) {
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
    for (const ParsedForm& parsed : forms->second) {
        if (!accepts(parsed, statement.modifiers)) {
            continue;
        }
        const Form& form = *parsed.form;
        if (form.operands == "*" || operand_count(form.operands) == statement.operands.size()) {
            return {decode(form.opcode, statement.modifiers), form.operands};
        }
        wanted = wanted.value_or(operand_count(form.operands));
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
