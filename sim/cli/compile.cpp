// warpscope compile: CUDA C to PTX.
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_paths.h"
#include "session/cuda_source.h"
#include "session/ptx_file.h"
#include "support/os/host.h"

namespace warpscope::cli {

int compile(const Arguments& arguments) {
    const ExperimentRequest& request = arguments.request;
    cuda::CompileOptions options = request.compile;
    options.host_code = false;
    FileDigests files;
    const FileReader read_file = noting_reader(files);
    const GpuConfig config = prepare_gpu(request.gpu, request.set, read_file);
    const CompiledSource source =
        compile_for(config, read_file(request.input), request.input, options, read_file);
    print_diagnostics(source.compilation->remarks);
    const std::string ptx = ptx_file_of(*source.compilation);
    const bool is_saved = !arguments.output.empty() && arguments.output != "-";
    if (is_saved) {
        OutputPaths paths(arguments);
        paths.protect(files);
        paths.claim(arguments.output, "the output", true);
        paths.prepare();
        replace_host_file(arguments.output, ptx);
    }
    if (arguments.json) {
        print_json({{"format", 1}, {"ptx", ptx}});
    } else if (!is_saved) {
        std::fwrite(ptx.data(), 1, ptx.size(), stdout);
    }
    return 0;
}

}  // namespace warpscope::cli
