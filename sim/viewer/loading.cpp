#include "viewer/loading.h"

#include "config/settings.h"
#include "course/course.h"
#include "session/assignments.h"
#include "session/nvcc_flags.h"
#include "support/text.h"
#include "viewer/form_experiment.h"
#include "viewer/inspect/listing.h"
#include "viewer/opened_files.h"
#include "viewer/protocol/programs.h"

namespace warpscope {
namespace {

using namespace protocol;

std::vector<std::string> words_in_field(std::string_view text) {
    std::vector<std::string> words;
    for (const std::string_view word : split(text, ' ')) {
        if (!word.empty()) {
            words.emplace_back(word);
        }
    }
    return words;
}

ExperimentRequest to_request(const Load& request, const std::shared_ptr<OpenedFiles>& files) {
    const ProgramOptions& program = request.program;
    ExperimentRequest wanted = {request.input,
                                request.gpu,
                                {},
                                {.scheduler = request.scheduler,
                                 .functional = program.functional,
                                 .check = program.check,
                                 .sample = program.sample,
                                 .keep_launches = !program.functional && request.what_if.is_none(),
                                 .what_if = request.what_if,
                                 .forgive_reads = program.forgive_reads},
                                {.keep_branches = program.keep_branches}};
    wanted.set = assignments_of(request.settings);
    obey_nvcc_flags(words_in_field(program.compiler_flags), wanted.compile);
    wanted.host.arguments = words_in_field(program.arguments);
    wanted.host.input = program.standard_input;
    wanted.host.open = [files, words = wanted.host.arguments](const std::string& path) {
        return files->open(path, std::ranges::count(words, path) != 0);
    };
    return wanted;
}

/// The form is sent whatever fails, so that it can be mended.
Experiment prepare_with_form(const ExperimentRequest& wanted, LaunchForm form,
                             const FileReader& reader, const std::function<void(Reply)>& reply) {
    try {
        Experiment experiment = prepare_from_form(wanted, form, reader);
        reply(form);
        return experiment;
    } catch (const std::exception&) {
        reply(form);
        throw;
    }
}

Experiment prepare(const ExperimentRequest& wanted, const LaunchForm& typed,
                   const FileReader& reader, const std::function<void(Reply)>& reply) {
    try {
        Experiment experiment = prepare_experiment(wanted, reader);
        reply(LaunchForm());
        return experiment;
    } catch (const NeedsLaunch&) {
        return prepare_with_form(wanted, typed, reader, reply);
    }
}

/// The opened sources that are neither programs, nor included, nor other versions of one.
std::vector<std::string> sources_to_link(const std::map<std::string, std::string>& opened,
                                         const Sources& read) {
    std::vector<std::string> names;
    for (const auto& file : opened) {
        const std::string& name = file.first;
        const auto is_it = [&](const SourceFile& source) {
            return to_lower(file_name(source.name)) == to_lower(file_name(name));
        };
        if (is_cuda_source(name) && !has_extension(name, ".cuh") &&
            !name.starts_with(kLessonFolder) && name.find(kEarlier) == std::string::npos &&
            name.find(kEdited) == std::string::npos && !defines_main(file.second) &&
            std::ranges::none_of(read.files, is_it)) {
            names.push_back(name);
        }
    }
    return names;
}

/// A program is compiled alone unless it lacks a definition, so that it reads no file in vain.
Experiment prepare_linked(ExperimentRequest wanted, const Load& request, const Sources& read,
                          const FileReader& reader, const std::function<void(Reply)>& reply) {
    try {
        return prepare(wanted, request.program.form, reader, reply);
    } catch (const InputError& error) {
        wanted.compile.more_sources = sources_to_link(request.files, read);
        if (wanted.compile.more_sources.empty() ||
            std::string_view(error.what()).find(cuda::kNeverDefined) == std::string_view::npos) {
            throw;
        }
    }
    return prepare(wanted, request.program.form, reader, reply);
}

/// Adds each file of code or settings that is read to `sources`.
FileReader noting_sources(FileReader reader, const std::shared_ptr<Sources>& sources) {
    return [reader = std::move(reader), sources](const std::string& path) {
        std::string bytes = reader(path);
        const bool is_text =
            is_cuda_source(path) || std::ranges::any_of(std::array{".h", ".hpp", ".toml", ".ptx"},
                                                        [&](const char* extension) {
                                                            return has_extension(path, extension);
                                                        });
        if (is_text && bytes.size() <= kMaxShownSourceBytes &&
            std::ranges::count(sources->files, path, &SourceFile::name) == 0) {
            sources->files.push_back({path, decode_source(bytes, path)});
        }
        return bytes;
    };
}

}  // namespace

Experiment load_experiment(const Load& request, const FileReader& read_file,
                           const std::function<void(Reply)>& reply) {
    const auto opened = std::make_shared<OpenedFiles>(request.files, course_reader(request.course),
                                                      read_file, reply);
    const FileReader plain = std::bind_front(&OpenedFiles::read, opened);
    const auto sources = std::make_shared<Sources>(Sources{{}, read_file != nullptr});
    if (cuda::SourceFile main = find_cuda_source(request.input, plain);
        !main.path.empty() && main.text.size() <= kMaxShownSourceBytes) {
        sources->files.push_back({main.path, std::move(main.text)});
    }
    const FileReader reader = noting_sources(plain, sources);
    try {
        reply(Preset{list_settings(prepare_gpu(request.gpu, {}, plain))});
        Experiment experiment =
            prepare_linked(to_request(request, opened), request, *sources, reader, reply);
        for (const auto& [path, text] : experiment.held_files) {
            if (!has_extension(path, ".ptx") && text.size() <= kMaxShownSourceBytes) {
                std::vector<SourceFile>& files = sources->files;
                files.insert(has_extension(path, ".cu") ? files.begin() : files.end(),
                             {path, text});
            }
        }
        reply(*sources);
        return experiment;
    } catch (const InputError&) {
        reply(*sources);
        throw;
    }
}

}  // namespace warpscope
