#include "cuda/device/ptx_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "cuda/device/function_writer.h"
#include "cuda/optimise/pipeline.h"
#include "cuda/preprocess/literals.h"
#include "support/suggest.h"
#include "support/text.h"
#include "support/types.h"

namespace warpscope::cuda {
namespace {

using namespace ir;

class GlobalWriter {
public:
    GlobalWriter(const Module& module, std::string& text)
        : module_(module), text_(text), written_(module.globals.size()) {}

    /// PTX wants what an initial value points to declared before it.
    void write(std::uint32_t index, unsigned depth = 0) {
        if (written_[index]) {
            return;
        }
        written_[index] = true;
        const Global& global = module_.globals[index];
        for (const auto& entry : global.relocations) {
            if (!entry.second.to_function && depth < 64) {
                write(entry.second.index, depth + 1);
            }
        }
        const std::string space = space_suffix(device_space(global.space));
        if (!global.is_defined) {
            text_ += fmt::format(".extern {} .align {} .b8 {}[];\n", space,
                                 std::max(global.align, 16U), global.name);
            return;
        }
        const unsigned width = global.relocations.empty() ? 1 : 8;
        text_ += fmt::format(
            "{} {}.align {} .{} {}[{}]", space, global.is_managed ? ".attribute(.managed) " : "",
            global.align, width == 1 ? "b8" : "u64", global.name,
            divide_up<std::uint64_t>(std::max<std::uint64_t>(global.bytes, 1), width));
        const std::uint64_t used = std::max<std::uint64_t>(
            global.initial.size(), width == 1 ? 0 : global.relocations.rbegin()->first + 8);
        for (std::size_t at = 0; at < used; at += width) {
            text_ += (at == 0 ? " = {" : ", ") + element(global, at, width);
        }
        text_ += used == 0 ? ";\n" : "};\n";
    }

private:
    std::string element(const Global& global, std::size_t at, unsigned width) const {
        if (const auto found = global.relocations.find(at); found != global.relocations.end()) {
            const Relocation& target = found->second;
            if (!target.to_function) {
                return fmt::format("generic({})+{}", module_.globals[target.index].name,
                                   target.addend);
            }
            return has_device_code(module_.functions[target.index])
                       ? module_.functions[target.index].name
                       : "0";
        }
        std::uint64_t bits = 0;
        if (at < global.initial.size()) {
            std::memcpy(&bits, &global.initial[at],
                        std::min<std::size_t>(width, global.initial.size() - at));
        }
        return std::to_string(bits);
    }

    const Module& module_;
    std::string& text_;
    std::vector<bool> written_;
};

/// ptxas gives each source 64 KiB. With several, a file's own variables are all that is sure to
/// share them.
void check_constant_variables(const Module& module, Sources& sources, bool by_file) {
    constexpr std::uint64_t kLimit = 65536;
    std::map<unsigned, std::uint64_t> used;
    for (const Global& global : module.globals) {
        if (global.space != Space::Constant || !global.is_defined) {
            continue;
        }
        std::uint64_t& bytes = used[by_file ? global.where.file : 0];
        bytes += global.bytes;
        if (bytes > kLimit) {
            sources.stop(global.where,
                         fmt::format("{} takes constant memory to {}, and the limit is {}",
                                     quote(global.source_name), counted(bytes, "byte"),
                                     with_commas(kLimit)));
        }
    }
}

constexpr unsigned kHopper = 900;

std::string header_for(const CompileOptions& options) {
    const char* target = options.is_sm_90a ? "9.0\n.target sm_90a" : "9.0\n.target sm_90";
    return fmt::format("// Compiled by Warpscope\n.version {}\n.address_size 64\n\n",
                       options.architecture >= kHopper ? target : "8.0\n.target sm_80");
}

/// As in nvcc, a bound on clusters means nothing where there are none.
void settle_clusters(Function& kernel, Sources& sources, const CompileOptions& options) {
    LaunchBounds& bounds = kernel.bounds;
    if (options.architecture < kHopper) {
        bounds.max_cluster_blocks = 0;
        if (bounds.needs_cluster) {
            sources.stop(kernel.where,
                         "__cluster_dims__ needs compute capability 9.0, which h100 has");
        }
    }
    const auto& [x, y, z] = bounds.cluster;
    if (bounds.max_cluster_blocks != 0 && std::uint64_t{x} * y * z > bounds.max_cluster_blocks) {
        sources.stop(kernel.where,
                     "__cluster_dims__ has more blocks than __launch_bounds__ allows");
    }
}

}  // namespace

PtxText write_ptx(Module& module, Sources& sources, const CompileOptions& options) {
    check_constant_variables(module, sources, !options.more_sources.empty());
    Reached roots;
    for (std::uint32_t i = 0; i < module.functions.size(); ++i) {
        if (module.functions[i].is_kernel && module.functions[i].is_defined()) {
            settle_clusters(module.functions[i], sources, options);
            roots.functions.push_back(i);
        }
    }
    for (std::uint32_t i = 0; i < module.globals.size(); ++i) {
        if (const Global& global = module.globals[i];
            global.is_defined &&
            (global.space == Space::Global || global.space == Space::Constant)) {
            roots.globals.push_back(i);
        }
    }
    const Reached reached = optimise({.module = module,
                                      .sources = sources,
                                      .on_device = true,
                                      .keep_branches = options.keep_branches || !options.optimise,
                                      .keep_accesses = !options.optimise},
                                     roots);

    std::string text = header_for(options);
    for (const std::uint32_t index : reached.functions) {
        if (const Function& function = module.functions[index];
            !function.is_kernel && has_device_code(function)) {
            text += function_head(function) + ";\n";
        }
    }
    GlobalWriter globals(module, text);
    for (const std::uint32_t index : reached.globals) {
        globals.write(index);
    }
    PtxText ptx;
    ptx.append(text);
    for (const std::uint32_t index : reached.functions) {
        if (Function& function = module.functions[index];
            function.is_defined() && has_device_code(function)) {
            ptx.append("\n");
            ptx.append(write_function(module, function, options.fast_math));
        }
    }
    ptx.append("\n");
    for (std::size_t i = 0; i < sources.files().size(); ++i) {
        if (ptx.text().find(fmt::format("\t.loc {} ", i + 1)) != std::string::npos) {
            ptx.append(
                fmt::format(".file {} {}\n", i + 1, string_literal(sources.files()[i].path)));
        }
    }
    return ptx;
}

}  // namespace warpscope::cuda
