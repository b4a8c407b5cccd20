// CUDA C or PTX that has been compiled once for a GPU, to be launched many times.
#pragma once

#include "python/native/request.h"

namespace warpscope::python {

struct Compiled {
    /// The path's extension says which it is. Throws InputError.
    Compiled(const std::string& path, const nb::dict& options);

    Request request;
    GpuConfig config;
    std::shared_ptr<const cuda::Compilation> compilation;  ///< Null if the source is PTX.
    std::shared_ptr<const Program> program;
    std::string ptx;
    /// Its kernels, variables, files and remarks, as JSON for warpscope/_module.py.
    std::string description;
};

}  // namespace warpscope::python
