// Where a kernel's variables and parameters live.
#pragma once

#include <map>

#include "lower/ir.h"
#include "ptx/syntax.h"

namespace warpscope {

Bytes bytes_of(const ptx::Declaration& declaration);
Space space_of(const ptx::Declaration& declaration);

/// The .global and .const variables that any kernel uses, added to a program as they are met.
class ModuleStorage {
public:
    ModuleStorage(const ptx::Module& module, Program& program)
        : module_(module), program_(program) {}

    std::uint32_t variable_index(const ptx::Declaration& variable, ptx::Place use);
    /// The index in the program's files of a file that .loc names, or 0 if there is none.
    std::uint32_t file_index(std::uint32_t number);

private:
    const ptx::Module& module_;
    Program& program_;
    std::map<const ptx::Declaration*, std::uint32_t> variables_;
    std::map<std::uint32_t, std::uint32_t> files_;
};

/// Lays out one kernel's parameters, shared memory and local memory. As with ptxas, a variable
/// that no instruction names takes no room.
class KernelStorage {
public:
    KernelStorage(const ptx::Module& module, const ptx::Function& function, ModuleStorage& globals,
                  Kernel& kernel);

    bool is_kernel_parameter(const ptx::Declaration& declaration) const;

    /// The variable's address within its own state space.
    Constant address_of(const ptx::Declaration& variable, ptx::Place use);

    /// Pads static shared memory to the start of the dynamic part.
    void finish();

private:
    std::uint32_t place(const ptx::Declaration& variable, std::uint32_t& used, Bytes limit);

    const ptx::Module& module_;
    ModuleStorage& globals_;
    Kernel& kernel_;
    std::map<const ptx::Declaration*, std::uint32_t> offsets_;
    std::uint32_t dynamic_alignment_ = 1;
};

}  // namespace warpscope
