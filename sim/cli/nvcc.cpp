// warpscope run --nvcc: builds CUDA C with nvcc, and runs the program as exec does.
#include "cli/commands.h"

#ifdef WARPSCOPE_DROP_IN

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "cli/explain.h"
#include "cuda/way_round.h"
#include "support/os/host.h"
#include "support/os/processes.h"
#include "support/os/signals.h"

namespace warpscope::cli {
namespace {

/// CUDA 13 compiles for nothing older. Its PTX runs on every simulated GPU.
constexpr unsigned kOldestOfNvcc = 75;
constexpr int kBuildPollMilliseconds = 10;

class BuildFolder {
public:
    BuildFolder() {
        std::error_code error;
        const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
        path_ = (error ? "/tmp" : parent.string()) + "/warpscope-XXXXXX";
        if (mkdtemp(path_.data()) == nullptr) {
            throw InputError({path_}, "cannot make this folder: " + reason_for(errno));
        }
    }
    BuildFolder(const BuildFolder&) = delete;
    BuildFolder& operator=(const BuildFolder&) = delete;
    ~BuildFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::string& path() const { return path_; }

private:
    std::string path_;
};

/// nvcc would take a comma to start another item.
std::string with_commas_escaped(std::string_view value) {
    std::string escaped;
    for (const char letter : value) {
        escaped += letter == ',' ? std::string("\\,") : std::string(1, letter);
    }
    return escaped;
}

/// The architecture and the runtime are chosen here. A library that needs the driver is left out,
/// so that a program that never calls it still runs.
bool is_passed_on(const GivenFlag& given) {
    constexpr std::array<std::string_view, 4> kChosenHere = {"-arch", "-gencode", "-code",
                                                             "-cudart"};
    return std::ranges::count(kChosenHere, given.flag->short_name) == 0 &&
           (given.flag->short_name != "-l" || !cuda::needs_driver("lib" + given.value));
}

/// Only PTX is of use, and nvcc is quicker without machine code.
std::string architecture_flag(const ExperimentRequest& request) {
    const GpuConfig config = prepare_gpu(request.gpu, request.set, read_host_file);
    const unsigned capability = capability_for(config, request.compile);
    if (is_for_sm_90a(config, request.compile)) {
        return "-gencode=arch=compute_90a,code=compute_90a";  // -arch would add compute_90.
    }
    return fmt::format("-arch=compute_{}",
                       request.compile.capabilities.empty()
                           ? std::max(named_capability(capability), kOldestOfNvcc)
                           : capability);
}

std::vector<std::string> nvcc_command(const Arguments& arguments, const std::string& program) {
    const ExperimentRequest& request = arguments.request;
    std::vector<std::string> words = {"nvcc", "-cudart=shared", "-lineinfo",
                                      "-o",   program,          architecture_flag(request)};
    for (const GivenFlag& given : arguments.compiler_flags) {
        const std::string_view name = given.flag->short_name;
        if (is_passed_on(given)) {
            words.emplace_back(name);
            if (!given.flag->value.empty()) {
                words.push_back(name == "-D" ? with_commas_escaped(given.value) : given.value);
            }
        }
    }
    std::vector<std::string> sources = {request.input};
    std::ranges::copy(request.compile.more_sources, std::back_inserter(sources));
    for (const std::string& source : sources) {
        read_host_file(source);  // For our own words if it is not there.
        words.push_back(source.starts_with('-') ? "./" + source : source);
    }
    return words;
}

/// From what the linker and the preprocessor said.
std::string cause_of_failure(std::string_view said, int status) {
    for (const std::string_view before : {"undefined reference to `", "fatal error: "}) {
        for (std::size_t at = 0; (at = said.find(before, at)) != said.npos;) {
            at += before.size();
            const std::string name(said.substr(at, said.find_first_of("':(\n", at) - at));
            if (cuda::needs_driver(name)) {
                return fmt::format(
                    "it uses '{}', whose library needs NVIDIA's driver and a real GPU, so a build "
                    "by "
                    "nvcc cannot run here. Without --nvcc, the common calls of cuBLAS and cuRAND "
                    "are built in",
                    name);
            }
            if (name == "main") {
                return "it has no main. Compile its kernels with 'nvcc -ptx -lineinfo', and give a "
                       "workload file that names the PTX as its source";
            }
        }
    }
    return fmt::format("nvcc could not build it, and ended with status {}", status);
}

/// Returns the signal that stopped it, or 0. All that nvcc says goes to standard error.
int build_with_nvcc(const Arguments& arguments, const BuildFolder& folder,
                    const std::string& program) {
    const std::string log = folder.path() + "/nvcc.log";
    const Signals signals({SIGTERM, SIGINT, SIGHUP});
    Child nvcc(nvcc_command(arguments, program), [&] {
        setenv("TMPDIR", folder.path().c_str(), 1);
        setenv("LC_ALL", "C", 1);  // Its messages are read here.
        const int output = open(log.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
    });
    while (!nvcc.poll()) {
        nvcc.send(Signals::stop_request());
        Signals::sleep(kBuildPollMilliseconds);
    }
    if (Signals::stop_request() != 0) {
        return Signals::stop_request();
    }
    const std::string said = read_host_file(log);
    if (nvcc.wait() != 0 || !arguments.quiet) {
        fmt::print(stderr, "{}", said);
    }
    if (nvcc.wait() != 0) {
        throw InputError({arguments.request.input}, cause_of_failure(said, nvcc.wait()));
    }
    return 0;
}

}  // namespace

int run_with_nvcc(const Arguments& arguments) {
    const ExperimentRequest& request = arguments.request;
    if (!is_cuda_source(request.input)) {
        throw InputError({request.input}, "--nvcc is for a file of CUDA C with a main");
    }
    if (find_program("nvcc").empty()) {
        throw InputError({},
                         "--nvcc needs CUDA 13's nvcc, and there is none on the PATH. It comes "
                         "with the CUDA Toolkit, and needs no GPU");
    }
    check_explainable(arguments);
    if (const std::string& path = arguments.standard_input;
        !path.empty() && std::freopen(path.c_str(), "rb", stdin) == nullptr) {
        throw InputError({path}, "cannot read it: " + reason_for(errno));
    }
    const BuildFolder folder;
    const std::string_view name = file_name(request.input);
    Arguments built = arguments;
    built.program = {fmt::format("{}/{}.out", folder.path(), name.substr(0, name.rfind('.')))};
    std::ranges::copy(request.host.arguments, std::back_inserter(built.program));
    const int stop = build_with_nvcc(arguments, folder, built.program[0]);
    return stop != 0 ? Signals::exit_status(stop) : execute(built);
}

}  // namespace warpscope::cli

#else

int warpscope::cli::run_with_nvcc(const Arguments& /*arguments*/) {
    throw InputError({}, "--nvcc needs the native build, on Linux");
}

#endif
