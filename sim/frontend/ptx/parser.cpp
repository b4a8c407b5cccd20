#include "ptx/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

#include "ptx/declaration_parser.h"
#include "ptx/operand_parser.h"
#include "support/suggest.h"

namespace warpscope::ptx {
namespace {

constexpr unsigned kMaxScopeDepth = 128;
constexpr std::uint32_t kMaxBranchTargets = 4096;

using Declarations = std::map<std::string, Declaration, std::less<>>;

/// nvcc escapes backslashes, and writes bytes beyond ASCII in octal.
std::string unescape(std::string_view quoted) {
    std::string text;
    for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
        if (quoted[at] != '\\') {
            text += quoted[at];
            continue;
        }
        unsigned code = 0;
        unsigned digits = 0;
        for (; digits < 3 && quoted[at + 1] >= '0' && quoted[at + 1] <= '7'; ++digits) {
            code = code * 8 + static_cast<unsigned>(quoted[++at] - '0');
        }
        text += digits > 0 ? static_cast<char>(code) : quoted[++at];
    }
    return text;
}

class Parser {
public:
    Parser(std::string_view text, const std::string& file) : lexer_(text, file) {
        module_.file = file;
    }

    Module parse() && {
        if (!lexer_.at(".version")) {
            lexer_.fail_expecting("'.version', with which PTX begins");
        }
        while (!lexer_.at(Token::Kind::End)) {
            parse_top_level();
        }
        return std::move(module_);
    }

private:
    void parse_top_level() {
        const Place place = lexer_.peek().place;
        if (lexer_.accept(".version")) {
            lexer_.expect(Token::Kind::Number, "a version");
        } else if (lexer_.accept(".target")) {
            if (const std::string_view name = lexer_.peek().text; name.starts_with("sm_")) {
                std::from_chars(name.data() + 3, name.data() + name.size(), module_.target);
                module_.is_for_one_chip = name.ends_with('a');
            }
            parse_words("a target");
        } else if (lexer_.accept(".address_size")) {
            if (number("an address size") != 64) {
                lexer_.fail(place, "only 64-bit addresses are supported");
            }
        } else if (lexer_.accept(".file")) {
            parse_file();
        } else if (lexer_.accept(".section")) {
            skip_section();
        } else if (lexer_.accept(".alias")) {
            const std::string alias(lexer_.expect(Token::Kind::Word, "a name").text);
            lexer_.expect(",");
            module_.aliases[alias] = lexer_.expect(Token::Kind::Word, "a function").text;
            lexer_.expect(";");
        } else if (lexer_.accept(".pragma")) {
            skip_past(";");
        } else {
            parse_definition();
        }
    }

    void parse_definition() {
        const bool is_extern = lexer_.accept(".extern");
        while (lexer_.accept(".visible") || lexer_.accept(".weak") || lexer_.accept(".common")) {
        }
        if (lexer_.at(".entry") || lexer_.at(".func")) {
            parse_function();
            return;
        }
        const std::optional<StateSpace> space = state_space_of(lexer_.peek().text);
        if (!space || space == StateSpace::Register || space == StateSpace::Parameter) {
            lexer_.fail_expecting("a kernel, a function or a variable");
        }
        parse_declarations(module_.variables, is_extern);
    }

    std::uint32_t number(std::string_view what, std::uint32_t max = ~std::uint32_t{0}) {
        return static_cast<std::uint32_t>(parse_count(lexer_, what, max));
    }

    void parse_words(std::string_view what) {
        do {
            lexer_.expect(Token::Kind::Word, what);
        } while (lexer_.accept(","));
    }

    void parse_file() {
        const std::uint32_t index = number("a file's number");
        module_.source_files[index] = unescape(lexer_.expect(Token::Kind::String, "a path").text);
        while (lexer_.accept(",")) {
            lexer_.expect(Token::Kind::Number, "a time stamp or a size");
        }
    }

    void skip_past(std::string_view text) {
        while (!lexer_.at(text) && !lexer_.at(Token::Kind::End)) {
            lexer_.next();
        }
        lexer_.expect(text);
    }

    void skip_section() {
        lexer_.expect(Token::Kind::Directive, "a section's name");
        lexer_.expect("{");
        skip_past("}");
    }

    void declare(Declarations& declarations, const Declaration& declaration) {
        const auto [earlier, added] = declarations.try_emplace(declaration.name, declaration);
        if (!added && earlier->second.is_extern) {
            earlier->second = declaration;
        } else if (!added && !declaration.is_extern) {
            lexer_.fail(declaration.place,
                        fmt::format("{} is already declared on line {}", quote(declaration.name),
                                    earlier->second.place.line));
        }
    }

    void parse_declarations(Declarations& declarations, bool is_extern) {
        Declaration attributes = parse_attributes(lexer_);
        attributes.is_extern = is_extern;
        do {
            declare(declarations, parse_declarator(lexer_, attributes));
        } while (lexer_.accept(","));
        lexer_.expect(";");
    }

    std::vector<std::string> parse_parameters(Function& function) {
        std::vector<std::string> names;
        if (!lexer_.accept("(") || lexer_.accept(")")) {
            return names;
        }
        do {
            if (!lexer_.at(".param") && (function.is_kernel || !lexer_.at(".reg"))) {
                lexer_.fail_expecting("'.param'");
            }
            const Declaration parameter = parse_declarator(lexer_, parse_attributes(lexer_));
            declare(function.scopes[0].declarations, parameter);
            names.push_back(parameter.name);
        } while (lexer_.accept(","));
        lexer_.expect(")");
        return names;
    }

    Dim3 parse_shape(const char* what) {
        const auto size = [&] { return number(what, 65536); };
        return {size(), lexer_.accept(",") ? size() : 1, lexer_.accept(",") ? size() : 1};
    }

    void parse_tuning(Function& function) {
        while (lexer_.at(Token::Kind::Directive)) {
            if (lexer_.at(".maxntid") || lexer_.at(".reqntid")) {
                const bool is_exact = lexer_.next().text == ".reqntid";
                const Dim3 block = parse_shape("a block's size");
                function.max_threads =
                    static_cast<std::uint32_t>(std::min<std::uint64_t>(block.volume(), 65536));
                function.required_block = is_exact ? std::optional(block) : std::nullopt;
            } else if (lexer_.accept(".reqnctapercluster")) {
                function.required_cluster = parse_shape("a cluster's size");
            } else if (lexer_.accept(".explicitcluster")) {
                function.needs_cluster = true;
            } else if (lexer_.accept(".maxclusterrank")) {
                function.max_cluster_blocks = number("a number of blocks", 4096);
            } else if (lexer_.accept(".maxnreg")) {
                function.max_registers = number("a number of registers");
            } else if (lexer_.accept(".minnctapersm") || lexer_.accept(".maxnctapersm")) {
                function.min_blocks = number("a number of blocks", 4096);
            } else if (lexer_.accept(".pragma")) {
                skip_past(";");
            } else if (!lexer_.accept(".noreturn")) {
                lexer_.fail(lexer_.peek().place,
                            quote(lexer_.peek().text) + " is not supported before a body");
            }
        }
    }

    void parse_function() {
        Function function;
        function.is_kernel = lexer_.next().text == ".entry";
        function.scopes.emplace_back();
        if (!function.is_kernel) {
            function.results = parse_parameters(function);
        }
        const Token name = lexer_.expect(Token::Kind::Word, "a name");
        function.name = name.text;
        function.place = name.place;
        function.parameters = parse_parameters(function);
        parse_tuning(function);
        if (!lexer_.accept(";")) {
            lexer_.expect("{");
            if (!defined_.insert(function.name).second) {
                lexer_.fail(name.place, quote(name.text) + " is defined twice");
            }
            function.has_body = true;
            position_ = {};
            call_sites_.clear();
            parse_block(function, 0, 0);
        }
        module_.functions.push_back(std::move(function));
    }

    /// The opening brace has been read.
    void parse_block(Function& function, std::uint32_t scope, unsigned depth) {
        while (!lexer_.at("}")) {
            const Place place = lexer_.peek().place;
            if (lexer_.accept("{")) {
                if (depth >= kMaxScopeDepth) {
                    lexer_.fail(place, fmt::format("braces nest at most {} deep", kMaxScopeDepth));
                }
                function.scopes.push_back({.parent = scope});
                parse_block(function, static_cast<std::uint32_t>(function.scopes.size() - 1),
                            depth + 1);
            } else if (lexer_.accept(".loc")) {
                parse_loc();
            } else if (lexer_.accept(".pragma")) {
                if (lexer_.peek().text.find("nounroll") != std::string_view::npos) {
                    function.rolled.push_back(
                        static_cast<std::uint32_t>(function.statements.size()));
                }
                skip_past(";");
            } else if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
                skip_past(";");
            } else if (lexer_.at(".extern") || state_space_of(lexer_.peek().text)) {
                parse_declarations(function.scopes[scope].declarations, lexer_.accept(".extern"));
            } else if (lexer_.at(Token::Kind::End)) {
                lexer_.fail_expecting("the '}' that closes " + quote(function.name));
            } else {
                parse_statement(function, scope);
            }
        }
        function.end = lexer_.next().place;
    }

    SourcePosition parse_position() {
        return {number("a file's number"), number("a line"), number("a column")};
    }

    /// Code inlined from another file, which is nearly always a CUDA header, is charged to the
    /// line that called it.
    void parse_loc() {
        const SourcePosition written = parse_position();
        SourcePosition charged = written;
        while (lexer_.accept(",")) {
            if (lexer_.accept("function_name")) {
                parse_operand(lexer_);
                continue;
            }
            lexer_.expect("inlined_at");
            SourcePosition site = parse_position();
            if (const auto outer = call_sites_.find(site); outer != call_sites_.end()) {
                site = outer->second;
            }
            charged = site.file == written.file ? written : site;
        }
        call_sites_[written] = charged;
        if (charged.line != 0) {
            position_ = charged;
        }
    }

    std::vector<Operand> parse_branch_targets() {
        std::vector<Operand> labels;
        do {
            const Token label = lexer_.expect(Token::Kind::Word, "a label");
            const bool numbered = lexer_.accept("<");
            const std::uint32_t count =
                numbered ? number("a number of labels", kMaxBranchTargets) : 1;
            for (std::uint32_t i = 0; i < count; ++i) {
                labels.push_back(
                    {.place = label.place,
                     .name = std::string(label.text) + (numbered ? std::to_string(i) : "")});
            }
            if (labels.size() > kMaxBranchTargets) {
                lexer_.fail(label.place,
                            fmt::format("a branch has at most {} targets", kMaxBranchTargets));
            }
            if (numbered) {
                lexer_.expect(">");
            }
        } while (lexer_.accept(","));
        lexer_.expect(";");
        return labels;
    }

    void parse_statement(Function& function, std::uint32_t scope) {
        Statement statement = {.scope = scope, .position = position_};
        if (lexer_.accept("@")) {
            statement.guard.negated = lexer_.accept("!");
            statement.guard.place = lexer_.peek().place;
            statement.guard.name = lexer_.expect(Token::Kind::Word, "a predicate").text;
        }
        const Token word = lexer_.expect(Token::Kind::Word, "an instruction");
        if (statement.guard.name.empty() && lexer_.accept(":")) {
            const auto index = static_cast<std::uint32_t>(function.statements.size());
            if (!function.scopes[scope].labels.emplace(word.text, index).second) {
                lexer_.fail(word.place, "the label " + quote(word.text) + " is defined twice");
            }
            if (lexer_.accept(".branchtargets")) {
                function.scopes[scope].branch_targets.emplace(word.text, parse_branch_targets());
            }
            return;
        }
        if (++instructions_ > kMaxInstructions) {
            lexer_.fail(word.place,
                        fmt::format("a module has at most {} instructions", kMaxInstructions));
        }
        statement.place = word.place;
        statement.opcode = word.text;
        while (lexer_.at(Token::Kind::Directive)) {
            statement.modifiers.emplace_back(lexer_.next().text.substr(1));
        }
        if (!lexer_.at(";") && !lexer_.at("}")) {
            do {
                statement.operands.push_back(statement.opcode == "call" && lexer_.at("(")
                                                 ? parse_list(lexer_)
                                                 : parse_operand(lexer_));
            } while (lexer_.accept(","));
        }
        lexer_.expect(";");
        function.statements.push_back(std::move(statement));
    }

    Lexer lexer_;
    Module module_;
    std::set<std::string> defined_;
    std::size_t instructions_ = 0;
    SourcePosition position_;
    std::map<SourcePosition, SourcePosition> call_sites_;
};

}  // namespace

Module parse(std::string_view text, const std::string& file) {
    return Parser(text, file).parse();
}

}  // namespace warpscope::ptx
