#include "cuda/compiler.h"

#include <algorithm>

#include "cuda/device/ptx_writer.h"
#include "cuda/front/front_end.h"
#include "cuda/host/assembly/assembler.h"
#include "cuda/preprocess/preprocessor.h"

namespace warpscope::cuda {
namespace {

/// The host finds kernels and variables by symbol, and a reading that skips device code would
/// number those of one name differently.
template <class Entity>
void adopt_symbols(std::deque<Entity>& host, const std::deque<Entity>& device) {
    std::map<std::pair<Position, std::string_view>, std::vector<std::string_view>> symbols;
    for (auto entity = device.rbegin(); entity != device.rend(); ++entity) {
        symbols[{entity->where, entity->source_name}].push_back(entity->name);
    }
    for (Entity& entity : host) {
        if (auto& same = symbols[{entity.where, entity.source_name}]; !same.empty()) {
            entity.name = same.back();
            same.pop_back();
        }
    }
}

}  // namespace

Compilation compile(std::string_view bytes, const std::string& path, const CompileOptions& options,
                    const FileReader& read_file) {
    return compile(bytes, path, options, read_file, {});
}

Compilation compile(std::string_view bytes, const std::string& path, const CompileOptions& options,
                    const FileReader& read_file, const Epilogue& epilogue) {
    const auto sources = std::make_shared<Sources>();
    sources->add({path, decode_source(bytes, path)});
    std::vector<Preprocessed> units = preprocess(*sources, options, options.device_code, read_file);
    const bool tests_side = std::ranges::any_of(units, &Preprocessed::mentions_architecture);
    ir::Module device = translate(*sources, std::move(units), options.device_code, epilogue);

    // As under nvcc, a program whose sides differ is read once for each.
    std::optional<ir::Module> host;
    if (options.host_code && (tests_side || (device.differs_on_host && device.main != ir::kNone))) {
        host = translate(*sources, preprocess(*sources, options, false, read_file), false);
        adopt_symbols(host->globals, device.globals);
        adopt_symbols(host->functions, device.functions);
    } else if (options.host_code && device.main != ir::kNone) {
        host = device;
    }

    const PtxText ptx = options.device_code ? write_ptx(device, *sources, options) : PtxText();
    Compilation compilation = {
        .ptx = ptx.text(), .arrays_by_line = ptx.arrays_by_line(), .sources = sources};
    for (const ir::Function& function : device.functions) {
        if (function.is_kernel && function.is_defined()) {
            compilation.kernels.push_back(
                {function.name, function.source_name, function.parameters});
        }
    }
    for (const ir::Global& global : device.globals) {
        if (global.space != ir::Space::Generic) {
            compilation.elements[global.name] = global.element;
        }
    }
    if (host && host->main != ir::kNone) {
        compilation.host = std::make_shared<Executable>(assemble(*host, *sources));
    }
    compilation.remarks = sources->remarks();
    std::ranges::stable_sort(compilation.remarks, {}, [](const Diagnostic& remark) {
        return std::tie(remark.where.file, remark.where.line);
    });
    return compilation;
}

}  // namespace warpscope::cuda
