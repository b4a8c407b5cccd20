#include "cuda/preprocess/preprocessor.h"

#include <map>
#include <set>

#include "cuda/limits.h"
#include "cuda/preprocess/condition.h"
#include "cuda/preprocess/headers.h"
#include "cuda/preprocess/literals.h"
#include "cuda/preprocess/macros.h"
#include "cuda/way_round.h"
#include "support/advice.h"
#include "support/suggest.h"

namespace warpscope::cuda {
namespace {

using Line = std::span<const Token>;

std::string spelled(Line tokens) {
    std::string text;
    for (const Token& token : tokens) {
        text += (token.after_space && !text.empty() ? " " : "") + std::string(token.text);
    }
    return text;
}

/// Alternative spellings, so that the parser knows one of each.
void normalise(Token& token) {
    static const std::map<std::string_view, std::string_view> kSymbols = {
        {"and", "&&"},   {"or", "||"},   {"not", "!"},   {"xor", "^"},
        {"bitand", "&"}, {"bitor", "|"}, {"compl", "~"}, {"not_eq", "!="}};
    if (const auto found = token.is_name() ? kSymbols.find(token.text) : kSymbols.end();
        found != kSymbols.end()) {
        token.text = found->second;
        token.kind = Token::Kind::Symbol;
    }
}

std::uint16_t file_number(Sources& sources, SourceFile file) {
    for (std::size_t i = 0; i < sources.files().size(); ++i) {
        if (sources.files()[i].path == file.path && sources.files()[i].text == file.text) {
            return static_cast<std::uint16_t>(i);
        }
    }
    return sources.add(std::move(file));
}

/// As nvcc tells by the extension, unless it is given "-x cu" for a file with kernels.
bool is_host_source(const SourceFile& file, std::initializer_list<std::string_view> extensions) {
    const auto has = [&](std::string_view text) { return file.text.find(text) != file.text.npos; };
    return std::ranges::any_of(extensions,
                               [&](std::string_view end) { return file.path.ends_with(end); }) &&
           !has("__global__") && !has("<<<");
}

class Preprocessor {
public:
    Preprocessor(Sources& sources, const CompileOptions& options, const FileReader& read_file)
        : sources_(sources), options_(options), read_file_(read_file), macros_(sources) {}

    Preprocessed run(std::uint16_t source, bool for_device) {
        const SourceFile& file = sources_.files()[source];
        result_ = {source, is_host_source(file, {".c"})};
        const bool is_cuda = !is_host_source(file, {".c", ".cc", ".cpp", ".cxx"});
        result_.has_global_maths = result_.has_global_abs = is_cuda;
        open(source, {});
        open(file_number(sources_, {"<command line>", command_line(is_cuda)}), {});
        open(file_number(sources_,
                         find_header({options_.prelude}, {.is_library = true}, options_, read_file_)
                             .value()),
             {});
        open(file_number(sources_, {"<target>", target(is_cuda && for_device)}), {});
        Macros::Input input = {{}, [this] { return next_in_files(); }};
        do {
            Token token = macros_.next(input);
            if (token.is("_Pragma")) {
                pragma_operator(input, token);
            } else {
                put(token);
            }
        } while (result_.tokens.empty() || result_.tokens.back().kind != Token::Kind::End);
        sources_.throw_if_failed();
        return std::move(result_);
    }

    std::vector<Token> read_more(std::uint16_t file) {
        const std::vector<Token> written = lex(sources_, sources_.files()[file].text, file);
        result_.tokens.clear();
        for (const Token& token : macros_.expand(Line(written).first(written.size() - 1))) {
            put(token);
        }
        put(written.back());
        sources_.throw_if_failed();
        return result_.tokens;
    }

private:
    struct OpenFile {
        std::vector<Token> tokens;
        std::size_t next = 0;
        std::size_t outer_groups = 0;
    };
    struct Group {
        Position where;
        bool active = false;
        bool done = false;  ///< No later branch may be taken.
        bool in_else = false;
    };

    /// These come before the library, and the user's own macros after it.
    std::string target(bool for_device) const {
        std::string text = options_.fast_math ? "#define __USE_FAST_MATH__ 1\n" : "";
        if (for_device) {
            text += "#define __CUDA_ARCH__ " + std::to_string(options_.architecture) + "\n";
        }
        if (for_device && options_.is_sm_90a) {
            text +=
                "#define __CUDA_ARCH_FEAT_SM90_ALL 1\n#define __CUDA_ARCH_SPECIFIC__ 900\n"
                "#define __CUDA_ARCH_FAMILY_SPECIFIC__ 900\n";
        }
        return text;
    }

    std::string command_line(bool is_cuda) const {
        std::string text = is_cuda ? "" : "#undef __CUDACC__\n";
        for (std::string define : options_.defines) {
            std::ranges::replace(define, '\n', ' ');
            const std::size_t equals = define.find('=');
            text += "#define " +
                    (equals == std::string::npos ? define + " 1" : define.replace(equals, 1, " ")) +
                    "\n";
        }
        return text;
    }

    void open(std::uint16_t number, Position at) {
        const SourceFile& file = sources_.files()[number];
        if (read_once_.contains(number)) {
            return;
        }
        if (file.is_library && file.path != "<c/assert.cuh>" && !file.path.ends_with(".inc.cuh>")) {
            read_once_.insert(number);
        }
        bytes_ += file.text.size();
        if (files_.size() > kMaxIncludeDepth) {
            sources_.stop(
                at, "includes nest more than 64 deep, the limit; does a header include itself?");
        }
        if (++includes_ > kMaxIncludes || bytes_ > kMaxSourceBytes) {
            sources_.stop(at, "a program has at most 16 MiB of source in 4,096 includes");
        }
        files_.push_back({lex(sources_, file.text, number), 0, groups_.size()});
        if (!file.is_library && !file.path.starts_with('<') &&
            file.text.find("__CUDA_ARCH_") != std::string::npos) {
            result_.mentions_architecture = true;
        }
    }

    void put(Token token) {
        normalise(token);
        if (token.kind == Token::Kind::Invalid) {
            sources_.report({token.where, invalid_token_cause(token)});
        }
        if (token.is(">>")) {
            token.text = ">";
            result_.tokens.push_back(token);
            token.after_space = false;
        }
        result_.tokens.push_back(token);
        if (result_.tokens.size() > kMaxTokens) {
            sources_.stop(token.where, "a program has at most 4,000,000 tokens");
        }
    }

    bool active() const { return groups_.empty() || groups_.back().active; }

    Token next_in_files() {
        for (;;) {
            if (!pragma_tokens_.empty()) {
                const Token token = pragma_tokens_.front();
                pragma_tokens_.pop_front();
                return token;
            }
            OpenFile& file = files_.back();
            const Token& token = file.tokens[file.next];
            if (token.kind == Token::Kind::End) {
                if (groups_.size() > file.outer_groups) {
                    sources_.stop(groups_.back().where, "this #if has no #endif");
                }
                if (files_.size() == 1) {
                    return token;
                }
                files_.pop_back();
                continue;
            }
            const std::size_t first = ++file.next;
            if (token.starts_line && !groups_.empty() && sources_.is_users(token.where)) {
                sources_.note_line(token.where, active());
            }
            if (token.starts_line && token.is("#")) {
                while (!file.tokens[file.next].starts_line) {
                    ++file.next;
                }
                try_directive(Line(file.tokens).subspan(first, file.next - first));
            } else if (active()) {
                return token;
            }
        }
    }

    void try_directive(Line line) {
        try {
            if (!line.empty() && !conditional(line[0], line.subspan(1)) && active()) {
                directive(line[0], line.subspan(1));
            }
        } catch (const Failure& failure) {
            sources_.report(failure);
        }
    }

    bool conditional(const Token& name, Line rest) {
        if (name.is("if") || name.is("ifdef") || name.is("ifndef")) {
            groups_.push_back({name.where, false, !active()});
        } else if (!name.is("elif") && !name.is("else") && !name.is("endif")) {
            return false;
        } else if (groups_.size() == files_.back().outer_groups) {
            fail(name.where, "this #" + std::string(name.text) + " has no #if");
        } else if (name.is("endif")) {
            groups_.pop_back();
            return true;
        }
        Group& group = groups_.back();
        if (std::exchange(group.in_else, name.is("else"))) {
            fail(name.where, "only #endif can follow #else");
        }
        group.active = !group.done && (name.is("else") || holds(name, rest));
        group.done = group.done || group.active;
        return true;
    }

    bool holds(const Token& name, Line rest) {
        if (rest.empty()) {
            fail(name.where, "#" + std::string(name.text) + " needs a condition");
        }
        if (name.text.ends_with("def")) {
            return macros_.is_defined(rest[0].text) == name.is("ifdef");
        }
        std::vector<Token> tokens = macros_.expand(answer_queries(rest));
        std::ranges::for_each(tokens, normalise);
        return evaluate_condition(answer_queries(tokens), name.where);
    }

    /// Replaces `defined` and the `__has_...` operators by 0 or 1.
    std::vector<Token> answer_queries(Line line) const {
        std::vector<Token> tokens;
        for (std::size_t i = 0; i < line.size(); ++i) {
            const Token& query = line[i];
            tokens.push_back(query);
            if ((!query.is("defined") && !query.text.starts_with("__has_")) ||
                i + 1 == line.size()) {
                continue;
            }
            Line operand = line.subspan(++i, 1);
            if (line[i].is("(")) {
                const std::size_t first = i + 1;
                while (i < line.size() && !line[i].is(")")) {
                    ++i;
                }
                if (i == line.size() || i == first) {
                    fail(query.where, quote(query.text) + " needs a name in brackets");
                }
                operand = line.subspan(first, i - first);
            }
            const bool yes = query.is("defined") ? macros_.is_defined(operand[0].text)
                                                 : query.is("__has_include") && offers(operand);
            tokens.back() = {yes ? "1" : "0", query.where, Token::Kind::Number};
        }
        return tokens;
    }

    /// A program that asks has a way to do without a library, which beats a refusal of its calls.
    bool offers(Line operand) const {
        const std::optional<SourceFile> file = find(operand);
        return file && file->path != "<toolkit/others.cuh>";
    }

    std::optional<SourceFile> find(Line operand) const {
        const std::string text = spelled(operand);
        const std::size_t end = text.find(text[0] == '<' ? '>' : '"', 1);
        if ((text[0] != '<' && text[0] != '"') || end == std::string::npos) {
            fail(operand[0].where, operand[0].kind == Token::Kind::Invalid
                                       ? invalid_token_cause(operand[0])
                                       : "#include needs \"file\" or <file>");
        }
        return find_header({std::string(trim(text.substr(1, end - 1))), text[0] == '"'},
                           sources_.files()[operand[0].where.file], options_, read_file_);
    }

    void include(Line written) {
        const std::vector<Token> operand = written[0].is_name()
                                               ? macros_.expand(written)
                                               : std::vector(written.begin(), written.end());
        if (operand.empty()) {
            fail(written[0].where, "#include needs \"file\" or <file>");
        }
        std::optional<SourceFile> file = find(operand);
        if (!file) {
            sources_.stop(written[0].where, "the header " + spelled(operand) +
                                                " is not built in, and " + advice::kHeaderFolders +
                                                ". Outside libraries are not supported" +
                                                way_round(spelled(operand)));
        }
        const std::string name = spelled(operand);
        const auto is_named = [&](std::string_view header) {
            return name.substr(1, name.size() - 2) == header;
        };
        result_.has_global_maths = result_.has_global_maths || is_named("math.h");
        result_.has_global_abs =
            result_.has_global_abs || is_named("math.h") || is_named("stdlib.h");
        open(file_number(sources_, std::move(*file)), written[0].where);
    }

    void directive(const Token& name, Line rest) {
        if (name.is("error")) {
            sources_.stop(name.where, "#error " + spelled(rest));
        }
        if (name.is("warning")) {
            sources_.remark(Diagnostic::Level::Warning, name.where, spelled(rest));
        } else if (name.is("pragma")) {
            pragma(rest, name.where);
        } else if (name.is("line")) {
            macros_.renumber(name.where, macros_.expand(rest));
        } else if (name.kind == Token::Kind::Number) {
            macros_.renumber(name.where, Line(&name, rest.size() + 1));
        } else if (!name.is("define") && !name.is("undef") && !name.is("include")) {
            fail(name.where, unknown_name("directive", name.text,
                                          {"define", "undef", "include", "if", "ifdef", "ifndef",
                                           "elif", "else", "endif", "pragma", "error"}));
        } else if (rest.empty()) {
            fail(name.where, "#" + std::string(name.text) + " needs a name");
        } else if (name.is("define")) {
            macros_.define(rest);
        } else if (name.is("undef")) {
            macros_.undefine(rest[0].text);
        } else {
            include(rest);
        }
    }

    void pragma(Line line, Position at) {
        if (!line.empty() && line[0].is("once")) {
            read_once_.insert(at.file);
        }
        if (line.size() == 4 && line[2].kind == Token::Kind::String) {
            if (line[0].is("push_macro")) {
                macros_.push(sources_.keep(read_quoted(line[2])));
            } else if (line[0].is("pop_macro")) {
                macros_.pop(sources_.keep(read_quoted(line[2])));
            }
        }
        if (line.size() > 1 && line[0].is("omp") && line[1].is("parallel")) {
            sources_.remark(Diagnostic::Level::Warning, at,
                            "OpenMP's regions run on one thread here");
        }
        if (line.empty() || (!line[0].is("unroll") && !line[0].is("pack"))) {
            return;
        }
        std::vector<Token> tokens = {
            {line[0].is("pack") ? "__pragma_pack" : "__pragma_unroll", at, Token::Kind::Name},
            {"(", at, Token::Kind::Symbol}};
        tokens.insert(tokens.end(), line.begin() + 1, line.end());
        tokens.push_back({")", at, Token::Kind::Symbol});
        for (Token& token : tokens) {
            token.where = at;
        }
        pragma_tokens_.assign(tokens.begin(), tokens.end());
    }

    void pragma_operator(Macros::Input& input, const Token& name) {
        const Token open = macros_.next(input);
        const Token text = macros_.next(input);
        if (!open.is("(") || text.kind != Token::Kind::String || !macros_.next(input).is(")")) {
            sources_.stop(name.where, "_Pragma needs a string in brackets");
        }
        const std::vector<Token> line = lex(sources_, read_quoted(text), name.where.file);
        pragma(Line(line).first(line.size() - 1), name.where);
        input.pending.insert(input.pending.end(), pragma_tokens_.rbegin(), pragma_tokens_.rend());
        pragma_tokens_.clear();
    }

    Sources& sources_;
    const CompileOptions& options_;
    const FileReader& read_file_;
    Macros macros_;
    std::deque<OpenFile> files_;
    std::vector<Group> groups_;
    std::set<std::uint16_t> read_once_;
    std::deque<Token> pragma_tokens_;
    std::size_t bytes_ = 0;
    std::size_t includes_ = 0;
    Preprocessed result_;
};

}  // namespace

std::vector<Preprocessed> preprocess(Sources& sources, const CompileOptions& options,
                                     bool for_device, const FileReader& read_file) {
    std::vector<std::uint16_t> files = {0};
    for (const std::string& path : options.more_sources) {
        const std::uint16_t file =
            file_number(sources, {path, decode_source(read_file(path), path)});
        if (std::ranges::count(files, file) == 0) {
            files.push_back(file);
        }
    }
    std::vector<Preprocessed> units;
    units.reserve(files.size());
    for (const std::uint16_t file : files) {
        const auto preprocessor = std::make_shared<Preprocessor>(sources, options, read_file);
        units.push_back(preprocessor->run(file, for_device));
        units.back().read_more = std::bind_front(&Preprocessor::read_more, preprocessor);
    }
    return units;
}

}  // namespace warpscope::cuda
