#include "lowering/translate.h"

#include <fmt/core.h>

#include <algorithm>

#include "lowering/hopper.h"
#include "lowering/limits.h"
#include "lowering/matrix.h"
#include "lowering/mma.h"
#include "lowering/operands.h"
#include "lowering/translator.h"
#include "lowering/wide_forms.h"
#include "ptx/parser.h"

namespace warpscope {

Translator::Translator(KernelContext context, ModuleContext& module)
    : context_(context),
      module_(module),
      code_(context.function.code),
      limit_(module.instructions + ptx::kMaxInstructions),
      stack_(context.function) {}

void Translator::translate_kernel(const ptx::Function& entry, std::uint32_t stack_bytes,
                                  Kernel& kernel) {
    Frame frame(context_, entry);
    translate_body(frame);
    bool falls_to_end =
        code_.empty() || code_.back().form.opcode != Opcode::Exit || !code_.back().unconditional();
    for (const ir::Operation& operation : code_) {
        ir::for_each_target(operation, [&](Pc target) { falls_to_end |= target == code_.size(); });
    }
    if (falls_to_end) {
        code_.push_back({.form = {.opcode = Opcode::Exit},
                         .source = {0, entry.end.line, entry.end.column, entry.end.line, "ret"}});
    }
    stack_.finish(context_.storage.frame_bytes(), stack_bytes, kernel);
}

InstructionSource Translator::source_of(const ptx::Statement& statement) {
    const ptx::SourcePosition& position = statement.position;
    const ptx::Place& place = statement.place;
    const std::uint32_t file = position.line == 0 ? 0 : module_.globals.file_index(position.file);
    return {file, file == 0 ? place.line : position.line,
            file == 0 ? place.column : position.column, place.line, statement.mnemonic()};
}

void Translator::translate_body(Frame& frame) {
    const std::vector<ptx::Statement>& statements = frame.function().statements;
    std::vector<Pc> starts;
    std::vector<Pc> branches;  // Their targets are still indices of statements.
    for (const ptx::Statement& statement : statements) {
        if (++module_.instructions > limit_ || code_.size() > 2 * ptx::kMaxInstructions) {
            throw ir::Unsupported(
                where(statement.place),
                fmt::format("with its calls inlined, the kernel has more than {} instructions",
                            ptx::kMaxInstructions));
        }
        starts.push_back(next_pc());
        frame.enter(statement.scope, source_of(statement));
        const bool falls_out =
            statement.opcode == "ret" && !active_.empty() && &statement == &statements.back();
        std::vector<ptx::Statement> parts = split_signalling_access(statement);
        parts = parts.empty() ? split_wide_form(frame, statement) : parts;
        if (!parts.empty()) {
            for (const ptx::Statement& part : parts) {
                translate_statement(frame, part, branches);
            }
        } else if (!falls_out) {
            translate_statement(frame, statement, branches);
        }
    }
    starts.push_back(next_pc());
    for (const Pc pc : branches) {
        code_[pc].stays_rolled =
            std::ranges::binary_search(frame.function().rolled, code_[pc].form.target);
        ir::for_each_target(code_[pc], [&](Pc& target) { target = starts[target]; });
    }
}

void Translator::translate_statement(Frame& frame, const ptx::Statement& statement,
                                     std::vector<Pc>& branches) {
    ir::Operation operation = {.source = source_of(statement)};
    if (!statement.guard.name.empty()) {
        operation.guard = frame.source(statement.guard, Type::Pred);
    }
    const auto check = [&] {
        if (module_.compute_capability != 0) {
            check_capability(module_.module, statement, module_.compute_capability);
        }
    };
    if (statement.opcode == "wmma" || is_fragment_operation(statement)) {
        statement.opcode == "wmma"
            ? append_matrix_operation(context_, frame, statement, operation)
            : append_fragment_operation(context_, frame, statement, std::move(operation));
        return check();
    }
    if (is_warpgroup_product(statement) || is_bulk_copy(statement)) {
        (is_bulk_copy(statement) ? append_bulk_copy : append_warpgroup_product)(
            context_, frame, statement, std::move(operation));
        return check();
    }
    const MatchedForm form = match_form(statement, where(statement.place));
    check();
    operation.form = form.instruction;
    if (statement.opcode == "ret" && !active_.empty()) {
        operation.form.opcode = Opcode::Branch;
        operation.form.target = static_cast<Pc>(frame.function().statements.size());
    }

    // The lanes that fail the guard of a call, a jump or a surface access branch round it.
    const ir::Builder builder(context_.function, operation.source);
    std::optional<Pc> skip;
    if (!operation.unconditional() &&
        (statement.opcode == "call" || operation.form.opcode == Opcode::Jump ||
         operation.form.opcode == Opcode::SurfaceAddress)) {
        operation.guard.negated = !operation.guard.negated;
        skip = builder.branch(std::exchange(operation.guard, ir::kTrue));
    }
    if (statement.opcode == "call") {
        translate_call(frame, statement, operation);
    } else {
        append_operation(context_, frame, statement, form.operands, operation);
        if (operation.form.transfers_control()) {
            branches.push_back(next_pc() - 1);
        }
    }
    if (skip) {
        builder.land(*skip);
    }
}

ir::Function translate(ModuleContext& module, const ptx::Function& entry, std::uint32_t stack_bytes,
                       Kernel& kernel) {
    ir::Function function;
    kernel.address = module.calls.address_of(entry);
    function.where = module.module.where(entry.place);
    KernelStorage storage(module.module, entry, module.globals, kernel);
    Translator({module.module, module.calls, storage, function}, module)
        .translate_kernel(entry, stack_bytes, kernel);
    storage.finish();
    for (const ir::Operation& operation : function.code) {
        kernel.calls_driver |= operation.form.opcode == Opcode::DriverCall;
        kernel.launches_kernels |= operation.form.mode == Mode::LaunchChild;
    }
    return function;
}

}  // namespace warpscope
