#include "experiment/experiment.h"

#include <algorithm>

#include "base/embedded.h"
#include "base/suggest.h"
#include "base/text.h"
#include "config/presets.h"
#include "config/settings.h"
#include "experiment/workload/workload_file.h"
#include "lower/lower.h"
#include "sm/scheduler.h"

namespace warpscope {
namespace {

constexpr const char* kCompileFirst =
    "Warpscope does not compile CUDA C yet. Run 'nvcc -ptx -lineinfo' on it, and name the PTX as "
    "the source of a workload file";

std::string read_example_file(const std::string& path) {
    const EmbeddedFile* file = find_embedded("examples/" + path);
    if (file == nullptr) {
        throw InputError({path}, "there is no such file among the examples");
    }
    return std::string(file->text);
}

FileReader or_refuse(const FileReader& read_file) {
    return read_file ? read_file : [](const std::string& path) -> std::string {
        throw InputError({path}, "files cannot be read here");
    };
}

Module load_source(const WorkloadFile& file, CommandLog& log) {
    const toml::node& node = file.required(file.root(), "source", "a workload");
    if (has_extension(file.string(node, "source"), ".cu")) {
        file.fail(node, kCompileFirst);
    }
    const NamedFile source = file.open(node, "source");
    const LowerOptions options = lower_options(log.config());
    return log.load(std::make_shared<Program>(
                        lower_ptx(decode_text(source.bytes, source.path), source.path, options)),
                    file.where(node));
}

void locate_input(const std::string& input, const FileReader& read_file, Experiment& experiment) {
    if (has_extension(input, ".cu")) {
        throw InputError({input}, kCompileFirst);
    }
    if (has_extension(input, ".ptx")) {
        throw InputError({input},
                         "PTX does not say how to launch its kernels. Give a workload file "
                         "(.toml) that names it as its source");
    }
    if (names_a_file(input)) {
        experiment.workload_path = input;
        experiment.read_file = or_refuse(read_file);
        return;
    }
    experiment.workload_path = to_lower(input) + ".toml";
    experiment.read_file = read_example_file;
    if (find_embedded("examples/" + experiment.workload_path) == nullptr) {
        throw InputError({}, unknown_name("example", input, embedded_toml_names("examples/")));
    }
}

}  // namespace

const Allocation& Experiment::buffer(std::string_view name) const {
    std::vector<std::string> names;
    for (const Allocation& candidate : buffers) {
        if (candidate.name == name) {
            return candidate;
        }
        names.push_back(candidate.name);
    }
    throw InputError({workload_path}, unknown_name("buffer", name, names));
}

std::optional<std::string> Experiment::source_text(const std::string& path) const {
    for (const std::string& place :
         {path_beside(workload_path, std::string(file_name(path))), path}) {
        try {
            return decode_text(read_file(place), place);
        } catch (const InputError&) {
            continue;  // PTX often comes without its source.
        }
    }
    return std::nullopt;
}

GpuConfig prepare_gpu(const std::string& gpu, const std::vector<std::string>& set,
                      const FileReader& read_file) {
    GpuConfig config = names_a_file(gpu) ? parse_preset(or_refuse(read_file)(gpu), gpu, read_file)
                                         : load_preset(gpu);
    std::vector<Assignment> assignments(set.size());
    std::ranges::transform(set, assignments.begin(), parse_assignment);
    apply_settings(config, assignments);
    validate(config, assignments);
    return config;
}

Experiment prepare_experiment(const ExperimentRequest& request, const FileReader& read_file) {
    Experiment experiment;
    experiment.options = request.options;
    experiment.options.scheduler = find_scheduler(request.options.scheduler).name;
    const auto log = std::make_shared<CommandLog>(prepare_gpu(request.gpu, request.set, read_file));
    experiment.log = log;
    locate_input(request.input, read_file, experiment);

    const WorkloadFile file(experiment.workload_path, experiment.read_file);
    file.check_format();
    file.refuse_other_keys(
        file.root(), {"source", "buffers", "textures", "launch", "copy", "summary", "format"});
    const Module module = load_source(file, *log);
    Resources resources = add_buffers(file, *log);
    add_textures(file, resources, *log);
    add_commands(file, module, resources, *log);
    for (const WorkloadBuffer& buffer : resources.buffers) {
        experiment.buffers.push_back(buffer.allocation);
    }
    return experiment;
}

std::vector<Choice> example_choices() {
    std::vector<Choice> choices;
    for (const std::string& name : embedded_toml_names("examples/")) {
        const TomlFile file(read_example_file(name + ".toml"), name);
        choices.push_back(
            {name, file.string(file.required(file.root(), "summary", "an example"), "summary")});
    }
    return choices;
}

std::vector<Choice> gpu_choices() {
    std::vector<Choice> choices;
    for (const std::string& name : preset_names()) {
        choices.push_back({name, load_preset(name).summary});
    }
    return choices;
}

std::vector<Choice> scheduler_choices() {
    std::vector<Choice> choices;
    for (const SchedulerInfo& scheduler : list_schedulers()) {
        choices.push_back({std::string(scheduler.name), std::string(scheduler.summary)});
    }
    return choices;
}

}  // namespace warpscope
