#include "lower/storage.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/suggest.h"
#include "base/text.h"
#include "lower/forms.h"
#include "lower/literals.h"
#include "ptx/declaration_parser.h"

namespace warpscope {
namespace {

using ptx::StateSpace;

constexpr Bytes kMaxParameterBytes = 32764;         // CUDA's limit.
constexpr Bytes kMaxLocalBytes = Bytes{512} << 10;  // CUDA's limit.
constexpr Bytes kMaxSharedBytes = Bytes{16} << 20;  // The launch checks it against the GPU.

}  // namespace

Bytes bytes_of(const ptx::Declaration& declaration) {
    return declaration.elements * ptx::bytes_of_type(declaration.type).value_or(0);
}

Space space_of(const ptx::Declaration& declaration) {
    switch (declaration.space) {
        case StateSpace::Parameter: return Space::Parameter;
        case StateSpace::Shared: return Space::Shared;
        case StateSpace::Local: return Space::Local;
        case StateSpace::Constant: return Space::Constant;
        default: return Space::Global;
    }
}

std::uint32_t ModuleStorage::variable_index(const ptx::Declaration& variable, ptx::Place use) {
    if (const auto known = variables_.find(&variable); known != variables_.end()) {
        return known->second;
    }
    const auto refuse = [&](std::string_view reason) {
        return ir::Unsupported(module_.where(use),
                               fmt::format("{} {}", quote(variable.name), reason));
    };
    const Type type = type_named(variable.type);
    if (variable.is_extern) {
        throw refuse("is defined in another module, and modules cannot be linked");
    }
    if (type == Type::None) {
        throw refuse("has a type that is not supported");
    }
    Variable added = {variable.name, bytes_of(variable),
                      std::vector<std::byte>(variable.initial.size() * size_of(type))};
    for (std::size_t i = 0; i < variable.initial.size(); ++i) {
        if (variable.initial[i].kind == ptx::Operand::Kind::Name) {
            throw refuse("starts out holding an address, which is not supported");
        }
        const std::uint64_t bits = literal_bits(module_, variable.initial[i], type);
        std::memcpy(&added.initial[i * size_of(type)], &bits, size_of(type));
    }
    program_.variables.push_back(std::move(added));
    return variables_[&variable] = static_cast<std::uint32_t>(program_.variables.size() - 1);
}

std::uint32_t ModuleStorage::file_index(std::uint32_t number) {
    const auto path = module_.source_files.find(number);
    if (path == module_.source_files.end()) {
        return 0;
    }
    const auto [entry, added] = files_.try_emplace(number, program_.files.size());
    if (added) {
        program_.files.push_back(printable(path->second));
    }
    return entry->second;
}

KernelStorage::KernelStorage(const ptx::Module& module, const ptx::Function& function,
                             ModuleStorage& globals, Kernel& kernel)
    : module_(module), globals_(globals), kernel_(kernel) {
    for (const std::string& name : function.parameters) {
        const ptx::Declaration& parameter = function.scopes[0].declarations.at(name);
        const Type type = type_named(parameter.type);
        const bool scalar = parameter.elements == 1 && !parameter.is_array && type != Type::None;
        kernel.parameters.push_back({name, scalar ? type : Type::None,
                                     place(parameter, kernel.parameter_bytes, kMaxParameterBytes),
                                     static_cast<std::uint32_t>(bytes_of(parameter))});
    }
}

bool KernelStorage::is_kernel_parameter(const ptx::Declaration& declaration) const {
    return declaration.space == StateSpace::Parameter && offsets_.contains(&declaration);
}

std::uint32_t KernelStorage::place(const ptx::Declaration& variable, std::uint32_t& used,
                                   Bytes limit) {
    const auto [entry, added] = offsets_.try_emplace(&variable, round_up(used, variable.alignment));
    if (added) {
        const Bytes end = entry->second + bytes_of(variable);
        if (end > limit) {
            throw InputError(module_.where(variable.place),
                             fmt::format("{} takes its state space to {} bytes; the limit is {}",
                                         quote(variable.name), end, limit));
        }
        used = static_cast<std::uint32_t>(end);
    }
    return entry->second;
}

Constant KernelStorage::address_of(const ptx::Declaration& variable, ptx::Place use) {
    switch (variable.space) {
        case StateSpace::Shared:
            if (variable.elements == 0) {
                dynamic_alignment_ = std::max(dynamic_alignment_, variable.alignment);
                return {.kind = Constant::Kind::DynamicShared};
            }
            return {.value = place(variable, kernel_.shared_bytes, kMaxSharedBytes)};
        case StateSpace::Local:
            return {.value = place(variable, kernel_.local_bytes, kMaxLocalBytes)};
        case StateSpace::Parameter:
            if (!is_kernel_parameter(variable)) {
                throw ir::Unsupported(module_.where(use),
                                      "the address of a function's parameter is not supported");
            }
            return {.value = offsets_.at(&variable)};
        default:
            return {.kind = Constant::Kind::Variable,
                    .index = globals_.variable_index(variable, use)};
    }
}

void KernelStorage::finish() {
    kernel_.shared_bytes = round_up(kernel_.shared_bytes, dynamic_alignment_);
}

}  // namespace warpscope
