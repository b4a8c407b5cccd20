#include "lowering/limits.h"

#include <fmt/core.h>

#include <algorithm>

#include "lowering/ir.h"
#include "lowering/storage.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope {
namespace {

constexpr Bytes kMaxConstantBytes = 65536;
constexpr Bytes kMaxStaticSharedBytes = 49152;

struct Feature {
    std::string_view opcode;
    std::string_view modifier;  ///< Empty for any.
    std::uint32_t capability;
    std::string_view with = {};  ///< Another modifier that it must have.
};

/// From the PTX manual's notes on targets: those of CUDA's functions that have no substitute on an
/// older GPU. nvcc 13 writes nothing below sm_75, so other instructions run on every GPU.
constexpr Feature kFeatures[] = {
    {"atom", "f64", 60},
    {"red", "f64", 60},
    {"atom", "f16x2", 60},
    {"red", "f16x2", 60},
    {"dp4a", "", 61},
    {"dp2a", "", 61},
    {"atom", "f16", 70},
    {"red", "f16", 70},
    {"atom", "b16", 70},
    {"match", "", 70},
    {"nanosleep", "", 70},
    {"redux", "", 80},
    {"cp", "async", 80},
    {"mbarrier", "", 80},
    // clang-format off
    {"ldmatrix", "", 75}, {"movmatrix", "", 75}, {"stmatrix", "", 90},
    {"mma", "", 70}, {"mma", "m16n8k8", 75}, {"mma", "s32", 75}, {"mma", "bf16", 80},
    {"mma", "tf32", 80}, {"mma", "f64", 80}, {"mma", "and", 80}, {"mma", "m16n8k16", 80},
    {"mma", "m16n8k32", 80}, {"mma", "m16n8k64", 80}, {"mma", "m16n8k128", 80},
    {"mma", "m16n8k256", 80}, {"mma", "e4m3", 89}, {"mma", "e5m2", 89},
    {"mma", "f64", 90, "m16n8k4"}, {"mma", "f64", 90, "m16n8k8"}, {"mma", "f64", 90, "m16n8k16"},
    {"wmma", "s8", 72}, {"wmma", "u8", 72}, {"wmma", "s4", 75}, {"wmma", "u4", 75},
    {"wmma", "b1", 75}, {"wmma", "bf16", 80}, {"wmma", "tf32", 80}, {"wmma", "f64", 80},
    {"wmma", "and", 80},
    {"wgmma", "", 90}, {"cp", "bulk", 90}, {"mapa", "", 90}, {"getctarank", "", 90},
    {"barrier", "cluster", 90}, {"setmaxnreg", "", 90}, {"elect", "", 90},
    {"mbarrier", "try_wait", 90}, {"mbarrier", "expect_tx", 90}, {"mbarrier", "complete_tx", 90},
    // clang-format on
};

const char* preset_with(std::uint32_t capability) {
    return capability <= 86 ? "rtx3090" : (capability <= 89 ? "rtx4090" : "h100");
}

/// From the Programming Guide, on __global__ functions' parameters.
Bytes most_parameter_bytes(std::uint32_t capability) {
    return capability < 20 ? 256 : (capability < 70 ? 4096 : 32764);
}

}  // namespace

void check_constant_memory(const ptx::Module& module) {
    Bytes total = 0;
    for (const auto& [name, variable] : module.variables) {
        if (variable.space != ptx::StateSpace::Constant || variable.is_extern) {
            continue;
        }
        total += bytes_of(variable);
        if (total > kMaxConstantBytes) {
            throw InputError(
                module.where(variable.place),
                fmt::format("{} takes constant memory to {}, and the limit is {}", quote(name),
                            counted(total, "byte"), with_commas(kMaxConstantBytes)));
        }
    }
}

void check_kernel_storage(const ptx::Module& module, const ptx::Function& entry,
                          const Kernel& kernel, std::uint32_t capability) {
    const auto check = [&](Bytes bytes, Bytes limit, const char* what, const char* advice) {
        if (bytes > limit) {
            throw InputError(module.where(entry.place),
                             fmt::format("kernel {} has {} of {}, and the limit is {}; {}",
                                         quote(kernel.source_name), counted(bytes, "byte"), what,
                                         with_commas(limit), advice));
        }
    };
    check(kernel.parameter_bytes, most_parameter_bytes(capability), "parameters", "pass a pointer");
    if (!module.is_for_one_chip) {
        check(kernel.shared_bytes, kMaxStaticSharedBytes, "static shared memory",
              "more must be dynamic, and allowed by cudaFuncSetAttribute");
    }
}

void check_capability(const ptx::Module& module, const ptx::Statement& statement,
                      std::uint32_t capability) {
    const auto has = [&](std::string_view word) { return word.empty() || statement.has(word); };
    std::uint32_t needed = 0;
    for (const Feature& feature : kFeatures) {
        if (statement.opcode == feature.opcode && has(feature.modifier) && has(feature.with)) {
            needed = std::max(needed, feature.capability);
        }
    }
    if (statement.opcode == "wgmma" && capability > needed) {
        throw ir::Unsupported(module.where(statement.place),
                              quote(statement.mnemonic()) +
                                  " is Hopper's alone, at compute capability 9.0; h100 has it");
    }
    if (statement.opcode == "wgmma" && module.target == needed && !module.is_for_one_chip) {
        throw ir::Unsupported(module.where(statement.place),
                              quote(statement.mnemonic()) + " needs the target sm_90a, not sm_90");
    }
    if (capability < needed) {
        throw ir::Unsupported(
            module.where(statement.place),
            fmt::format("{} needs compute capability {}.{}, and this GPU has {}.{} "
                        "(chip.compute_capability); {} has it",
                        quote(statement.mnemonic()), needed / 10, needed % 10, capability / 10,
                        capability % 10, preset_with(needed)));
    }
}

}  // namespace warpscope
