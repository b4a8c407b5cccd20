#include "model/project.h"

#include "support/paths.h"
#include "support/text.h"

namespace warpscope::gui {

bool has_own_program(const Workspace& workspace) {
    return std::ranges::any_of(workspace.runs(), [](const Workspace::Run& run) {
        return !program_among(run.model.setup().files).empty();
    });
}

bool runs_own_code(const Workspace& workspace) {
    return std::ranges::any_of(workspace.runs(), [](const Workspace::Run& run) {
        const Model& model = run.model;
        const std::string& input = model.input_as_edited();
        return (names_a_file(input) && model.setup().files.contains(input)) ||
               model.own_name(model.sources()[0]).starts_with(kLessonFolder);
    });
}

bool is_another_program(const Workspace& workspace, const Files& files) {
    const Model& model = workspace.model();
    const std::string program = program_among(files);
    const bool is_here = std::ranges::includes(model.setup().files, files);
    const bool has_table = std::ranges::any_of(
        files, [](const auto& file) { return SweepTable::is_one(file.second); });
    return !program.empty() && !model.lacks(program) && !is_here && !has_table &&
           has_own_program(workspace) && !workspace.is_submission(files);
}

void clear_project(Workspace& workspace) {
    workspace.keep_one_run();
    workspace.model().clear_files();
}

bool show_file(Workspace& workspace, std::size_t run, const std::string& name) {
    if (run != workspace.focus()) {
        workspace.set_focus(run);
    }
    Model& model = workspace.model();
    for (const SourceFile& source : model.sources()) {
        if (model.own_name(source) == name) {
            model.show_source(source.name);
            workspace.show("source");
            return true;
        }
    }
    protocol::Load setup = model.setup();
    setup.input = program_among({{name, setup.files.at(name)}});
    if (setup.input.empty()) {
        return false;
    }
    model.load(std::move(setup));
    return true;
}

}  // namespace warpscope::gui
