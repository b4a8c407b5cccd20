// From what a user chose (an input, a GPU, settings) to something that can run.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/gpu.h"
#include "reports/choice.h"
#include "runtime/interpreted/host_program.h"
#include "support/paths.h"

namespace warpscope {

/// CUDA C that takes the place of a workload's source, and is not trusted with its other files.
struct Submission {
    std::string path;
    std::string bytes;
    FileReader read_header = {};
};

struct ExperimentRequest {
    std::string input;  ///< A built-in example's name, or a workload, a capture or CUDA C.
    std::string gpu = "rtx3090";        ///< A preset's name, or a file's path.
    std::vector<std::string> set = {};  ///< KEY=VALUE.
    RunOptions options = {};
    cuda::CompileOptions compile = {};
    std::string ptx = {};   ///< A file whose kernels a program launches in place of its own.
    HostOptions host = {};  ///< Its arguments are those after the program's name.
    std::optional<Submission> submission = {};
    std::string workload = {};  ///< The text of one that is in no file. The input only names it.
};

struct Experiment {
    std::shared_ptr<const CommandLog> log;
    RunOptions options;
    std::vector<Allocation> buffers;
    std::string workload_path;
    FileReader read_file;

    std::shared_ptr<const cuda::Compilation> compilation = {};  ///< Null if the source is PTX.
    double compile_seconds = 0;
    Module module = {};
    HostOptions host = {};
    std::map<std::string, std::string> held_files = {};  ///< Sources and PTX that are on no disk.
    std::map<std::string, Type> buffer_types = {};

    bool has_main() const { return compilation != nullptr && compilation->host != nullptr; }
    /// For a workload file. `Run` starts either kind.
    Gpu start() const { return {log, options}; }

    /// Throws InputError for an unknown name.
    const Allocation& buffer(std::string_view name) const;

    /// The text of a file that the program names, if it is there or beside the workload file.
    std::optional<std::string> source_text(const std::string& path) const;
};

/// CUDA C that has kernels and no main, so that something else must say how to launch them.
class NeedsLaunch : public InputError {
public:
    NeedsLaunch(const std::string& path, std::vector<cuda::KernelSignature> signatures);

    std::vector<cuda::KernelSignature> kernels;
};

/// These throw InputError. Without a reader, only built-in examples and presets can be named.
GpuConfig prepare_gpu(const std::string& gpu, const std::vector<std::string>& set,
                      const FileReader& read_file = {});
Experiment prepare_experiment(const ExperimentRequest& request, const FileReader& read_file = {});
/// The CUDA C that an input is or names, as saved. Its path is empty if there is none to be had.
cuda::SourceFile find_cuda_source(const std::string& input, const FileReader& read_file);

std::vector<Choice> example_choices();
std::vector<Choice> gpu_choices();
std::vector<Choice> scheduler_choices();

}  // namespace warpscope
