#include "lower/translate.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/suggest.h"
#include "base/text.h"
#include "lower/operands.h"
#include "ptx/parser.h"

namespace warpscope {
namespace {

using Kind = ptx::Operand::Kind;

constexpr unsigned kMaxCallDepth = 64;

class Translator {
public:
    Translator(KernelContext context, ModuleStorage& globals, std::size_t& instructions)
        : context_(context),
          globals_(globals),
          code_(context.function.code),
          instructions_(instructions),
          limit_(instructions + ptx::kMaxInstructions) {}

    void translate_kernel(const ptx::Function& entry) {
        Frame frame(context_, entry, nullptr);
        translate_body(frame);
        const auto falls_to_end = [this](const ir::Operation& operation) {
            return operation.form.target == code_.size();
        };
        if (code_.empty() || code_.back().form.opcode != Opcode::Exit ||
            !code_.back().unconditional() || std::ranges::any_of(code_, falls_to_end)) {
            code_.push_back(
                {.form = {.opcode = Opcode::Exit},
                 .source = {0, entry.end.line, entry.end.column, entry.end.line, "ret"}});
        }
    }

private:
    SourceLocation where(ptx::Place place) const { return context_.module.where(place); }
    Pc next_pc() const { return static_cast<Pc>(code_.size()); }

    InstructionSource source_of(const ptx::Statement& statement) {
        const ptx::SourcePosition& position = statement.position;
        const ptx::Place& place = statement.place;
        const std::uint32_t file = position.line == 0 ? 0 : globals_.file_index(position.file);
        return {file, file == 0 ? place.line : position.line,
                file == 0 ? place.column : position.column, place.line, statement.mnemonic()};
    }

    void translate_body(Frame& frame) {
        const std::vector<ptx::Statement>& statements = frame.function().statements;
        std::vector<Pc> starts;
        std::vector<Pc> branches;  // Their targets are still indices of statements.
        for (const ptx::Statement& statement : statements) {
            if (++instructions_ > limit_) {
                throw ir::Unsupported(where(statement.place),
                                      fmt::format("with its calls inlined, the kernel has more "
                                                  "than {} instructions",
                                                  ptx::kMaxInstructions));
            }
            starts.push_back(next_pc());
            frame.enter(statement);
            const MatchedForm form = match_form(statement, where(statement.place));
            ir::Operation operation = {.form = form.instruction, .source = source_of(statement)};
            if (!statement.guard.name.empty()) {
                operation.guard = frame.source(statement.guard, Type::Pred);
            }
            if (statement.opcode == "call") {
                inline_call(frame, statement, operation);
                continue;
            }
            if (statement.opcode == "ret" && frame.caller() != nullptr) {
                if (&statement == &statements.back()) {
                    continue;
                }
                operation.form.opcode = Opcode::Branch;
                operation.form.target = static_cast<Pc>(statements.size());
            }
            append_operation(context_, frame, statement, form.operands, operation);
            if (operation.form.opcode == Opcode::Branch) {
                branches.push_back(next_pc() - 1);
            }
        }
        starts.push_back(next_pc());
        for (const Pc pc : branches) {
            code_[pc].form.target = starts[code_[pc].form.target];
        }
    }

    const ptx::Function& callee_of(const Frame& frame, const ptx::Operand& name) const {
        const auto refuse = [&](const std::string& cause) {
            return ir::Unsupported(where(name.place), cause);
        };
        if (frame.find(name.name) != nullptr) {
            throw refuse("calls through a pointer are not supported");
        }
        const ptx::Function* callee = nullptr;
        for (const ptx::Function& function : context_.module.functions) {
            if (function.name == name.name && (callee == nullptr || function.has_body)) {
                callee = &function;
            }
        }
        if (callee == nullptr || callee->is_kernel) {
            throw InputError(where(name.place), quote(name.name) + " is not a declared function");
        }
        if (!callee->has_body) {
            throw refuse("the external function " + quote(name.name) + " is not supported");
        }
        unsigned depth = 0;
        for (const Frame* outer = &frame; outer != nullptr; outer = outer->caller()) {
            if (&outer->function() == callee) {
                throw refuse(quote(name.name) + " is recursive, which is not supported");
            }
            if (++depth > kMaxCallDepth) {
                throw refuse(fmt::format("calls nest at most {} deep", kMaxCallDepth));
            }
        }
        return *callee;
    }

    void bind(Frame& callee, const std::vector<std::string>& names, Frame& caller,
              const std::vector<ptx::Operand>& arguments, ptx::Place place) const {
        if (names.size() != arguments.size()) {
            throw InputError(where(place), fmt::format("{} needs a list of {} here",
                                                       quote(callee.function().name),
                                                       counted(names.size(), "parameter")));
        }
        for (std::size_t i = 0; i < names.size(); ++i) {
            callee.bind(names[i], caller, arguments[i]);
        }
    }

    /// call (results), name, (arguments), where either list may be absent.
    void inline_call(Frame& frame, const ptx::Statement& statement, ir::Operation skip) {
        auto operand = statement.operands.begin();
        const auto end = statement.operands.end();
        const auto take_list = [&] {
            const bool present = operand != end && operand->kind == Kind::List;
            return present ? operand++->elements : std::vector<ptx::Operand>{};
        };
        const std::vector<ptx::Operand> results = take_list();
        if (operand == end || operand->kind != Kind::Name) {
            throw InputError(where(statement.place), "a call needs the name of a function");
        }
        Frame callee(context_, callee_of(frame, *operand++), &frame);
        bind(callee, callee.function().results, frame, results, statement.place);
        bind(callee, callee.function().parameters, frame, take_list(), statement.place);

        const Pc start = next_pc();
        const bool guarded = !skip.unconditional();
        if (guarded) {
            skip.guard.negated = !skip.guard.negated;
            skip.source.text = "bra";
            code_.push_back(skip);
        }
        translate_body(callee);
        if (guarded) {
            code_[start].form.target = next_pc();
        }
    }

    KernelContext context_;
    ModuleStorage& globals_;
    std::vector<ir::Operation>& code_;
    std::size_t& instructions_;
    std::size_t limit_;
};

}  // namespace

ir::Function translate(const ptx::Module& module, const ptx::Function& entry,
                       ModuleStorage& globals, Kernel& kernel, std::size_t& instructions) {
    ir::Function function;
    function.where = module.where(entry.place);
    KernelStorage storage(module, entry, globals, kernel);
    Translator({module, storage, function}, globals, instructions).translate_kernel(entry);
    storage.finish();
    return function;
}

}  // namespace warpscope
