// What lies beyond the interpreter of host code.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "cuda/host/memory.h"
#include "cuda/ir/ir.h"

namespace warpscope::cuda {

using Words = std::span<const std::uint64_t>;
/// One of the library's functions that has no body.
using Service = std::function<std::uint64_t(Words)>;

/// The steps that a call of any service counts, and those that the maths counts besides.
inline constexpr std::uint32_t kServiceSteps = 8;
inline constexpr std::uint32_t kMathsSteps = 60;

struct Environment {
    /// `foreign` notes which pages have been touched, and those are multiples of this.
    static constexpr std::uint64_t kGrainBytes = 4096;

    std::map<std::string, Service, std::less<>> services;
    std::function<void(std::uint64_t kernel, Words arguments)> launch;
    /// Memory that is not one of the machine's objects. Null if there is none at that address.
    std::function<std::byte*(std::uint64_t address, std::uint64_t bytes, bool write)> foreign;
    /// The foreign buffer at that address, if `foreign` would allow such an access anywhere in it
    /// and would note only the pages. That must hold until the machine's `return_loans`.
    std::function<MemoryWindow(std::uint64_t address, bool write)> lend;
    /// The address of a __managed__ variable.
    std::function<std::uint64_t(const ir::Global&)> managed;
};

}  // namespace warpscope::cuda
