#include "viewer/inspect/element_types.h"

#include <cstring>

#include "session/workload/element.h"

namespace warpscope {
namespace {

std::string element_passed(const Allocation& buffer, const QueuedLaunch& launch,
                           const cuda::Compilation& compilation) {
    const Kernel& kernel = launch.site->kernel();
    const auto signature =
        std::ranges::find(compilation.kernels, kernel.name, &cuda::KernelSignature::symbol);
    if (signature == compilation.kernels.end() ||
        signature->parameters.size() != kernel.parameters.size()) {
        return "";
    }
    const std::span<const std::byte> passed = launch.parameters;
    for (std::size_t index = 0; index < signature->parameters.size(); ++index) {
        for (const cuda::ir::Pointer& pointer : signature->parameters[index].pointers) {
            const std::uint64_t at = kernel.parameters[index].offset + pointer.offset;
            Address address = 0;
            if (at + sizeof address <= passed.size()) {
                std::memcpy(&address, &passed[static_cast<std::size_t>(at)], sizeof address);
            }
            if (buffer.holds(address, 1) && !pointer.element.empty()) {
                return pointer.element;
            }
        }
    }
    return "";
}

std::string element_declared(const std::string& symbol, const cuda::Compilation& compilation) {
    const auto found = compilation.elements.find(symbol);
    return found == compilation.elements.end() ? "" : found->second;
}

}  // namespace

std::string element_type_of(const Allocation& buffer, const Gpu& cursor,
                            const Experiment& experiment) {
    const auto is_it = [&](const Allocation& other) { return other.address == buffer.address; };
    if (std::ranges::any_of(experiment.buffers, is_it)) {
        return element_type_name(experiment.buffer_types.at(buffer.name));
    }
    if (!experiment.compilation) {
        return "";
    }
    if (std::ranges::count(experiment.module.variables, buffer.address) != 0) {
        return element_declared(buffer.name, *experiment.compilation);
    }
    // The latest launch that has begun and was given it, or else the first to come.
    std::string element;
    for (std::size_t index = 0; index < cursor.log().size(); ++index) {
        if (const auto* launch = cursor.log().find<QueuedLaunch>(index)) {
            if (!element.empty() && launch->number >= cursor.launch_count()) {
                break;
            }
            const std::string passed = element_passed(buffer, *launch, *experiment.compilation);
            element = passed.empty() ? element : passed;
        }
    }
    return element;
}

std::string element_type_of(const Array& array, const Kernel& kernel,
                            const Experiment& experiment) {
    if (!experiment.compilation) {
        return "";
    }
    // Its name has lost what keeps it apart from its namesakes, but the accesses to it have not.
    const cuda::Compilation& compilation = *experiment.compilation;
    for (Pc pc = 0; pc < kernel.code.size(); ++pc) {
        const InstructionSource& source = kernel.sources[pc];
        const auto symbol = compilation.arrays_by_line.find(source.ptx_line);
        if (kernel.code[pc].space == Space::Shared && source.array &&
            &kernel.shared_arrays[*source.array] == &array &&
            symbol != compilation.arrays_by_line.end()) {
            return element_declared(symbol->second, compilation);
        }
    }
    std::optional<std::string> agreed;
    for (const auto& [symbol, element] : compilation.elements) {
        if (symbol.substr(0, symbol.find('$', 1)) == array.name) {
            agreed = agreed.value_or(element) == element ? element : "";
        }
    }
    return agreed.value_or("");
}

}  // namespace warpscope
