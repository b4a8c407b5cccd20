#include "python/native/compiled.h"

#include <nlohmann/json.hpp>

#include "ptx/demangle.h"
#include "python/native/layouts.h"
#include "session/cuda_source.h"
#include "session/ptx_file.h"

namespace warpscope::python {
namespace {

/// PTX says no more of a parameter than this, and compilers give integers either sign.
const char* kind_of(Type type) {
    const bool is_bits = type == Type::None || type == Type::B8 || type == Type::B16 ||
                         type == Type::B32 || type == Type::B64;
    if (is_bits) {
        return "bits";
    }
    return is_float(type) ? "real" : "integer";
}

Json kernel_json(const Kernel& kernel) {
    Json json = {{"symbol", kernel.name},
                 {"name", kernel.source_name},
                 {"parameter_bytes", kernel.parameter_bytes},
                 {"registers", kernel.registers},
                 {"shared_bytes", kernel.shared_bytes},
                 {"parameters", Json::array()}};
    for (const Parameter& parameter : kernel.parameters) {
        json["parameters"].push_back({parameter.offset, parameter.bytes, kind_of(parameter.type)});
    }
    return json;
}

}  // namespace

Compiled::Compiled(const std::string& path, const nb::dict& options) : request(options) {
    const NativeWork work;
    config = prepare_gpu(request.experiment.gpu, request.experiment.set, request.read_file);
    cuda::CompileOptions flags = request.experiment.compile;
    flags.host_code = false;
    Json json = {{"kernels", Json::array()},
                 {"variables", Json::array()},
                 {"remarks", Json::array()},
                 {"layouts", nullptr}};
    if (has_extension(path, ".ptx")) {
        LowerOptions lowering = lower_options(config);
        lowering.register_cap = flags.register_cap;
        ptx = decode_text(request.read_file(path), path);
        program = std::make_shared<Program>(lower_ptx_file(ptx, path, lowering));
    } else {
        const CompiledSource source =
            compile_for(config, request.read_file(path), path, flags, request.read_file,
                        [&](cuda::Unit& unit) { json["layouts"] = layouts_of(unit); });
        compilation = source.compilation;
        program = source.program;
        ptx = compilation->ptx;
        for (const cuda::Diagnostic& remark : compilation->remarks) {
            json["remarks"].push_back(remark.text());
        }
    }
    for (const Kernel& kernel : program->kernels) {
        json["kernels"].push_back(kernel_json(kernel));
    }
    for (const Variable& variable : program->variables) {
        json["variables"].push_back(
            {variable.name, ptx::source_name_of(variable.name), variable.bytes});
    }
    json["files"] = program->files;
    description = to_text(json);
}

}  // namespace warpscope::python
