// The editor's buttons and files. In the page, it leaves a space for an editor of the browser's.
#include <memory>

#include "panels/panels.h"
#include "support/os/host.h"
#include "support/text.h"
#include "widgets/text_editor.h"

namespace warpscope::gui {
namespace {

void save(const Ui& ui) {
    const std::string name = ui.model().own_name(ui.model().source());
    const std::string& bytes = ui.model().setup().files.at(name);
    // A name that was made up here must not replace a file that happens to have it.
    if (name.starts_with(kLessonFolder) ||
        (!ui.model().came_from_disk(name) && host_file_exists(name))) {
        ui.platform.said = ui.platform.save(std::string(file_name(name)), bytes);
        return;
    }
    try {
        write_host_file(name, std::as_bytes(std::span(bytes)));
        ui.model().note_saved();
    } catch (const InputError& error) {
        ui.platform.said = error.what();
    }
}

class SourcePanel {
public:
    void draw(const Ui& ui) {
        if (ui.platform.is_desktop()) {
            draw_editor(ui);
        } else {
            ImGui::Dummy({ImGui::GetContentRegionAvail().x, Canvas::remaining(ems(3))});
            probe("editor");
        }
    }

    void draw_controls(const Ui& ui) {
        Model& model = ui.model();
        if (ui.workspace.is_first_screen()) {
            return;
        }
        if (ui.platform.is_desktop()) {
            ImGui::BeginDisabled(model.own_name(model.source()).empty());
            if (next_button("Save", "save_source", "Write this text to its file")) {
                save(ui);
            }
            ImGui::EndDisabled();
        }
        std::vector<Choice> files;
        for (const SourceFile& file : model.sources()) {
            files.push_back({file.name, ""});
        }
        if (files.size() > 1) {
            same_line_if_room(width_of(file_name(model.source().name)) + ems(2));
            if (const auto file = choose("##File", "file", model.source().name, files, ems(7))) {
                model.show_source(*file);
            }
        }
        // An exercise's tests would not see it.
        if (!ui.workspace.does_homework()) {
            menu("New…", "new_file", "Add a file, such as a header", [&] {
                ImGui::SetNextItemWidth(ems(14));
                return live_text("file_name", "Its name, then Enter", new_name_) &&
                       model.add_source(std::string(trim(new_name_)));
            });
        }
        std::vector<Choice> heats;
        heats.reserve(kHeats.size());
        for (const HeatInfo& heat : kHeats) {
            heats.push_back({heat.name, heat.meaning});
        }
        same_line_if_room(ems(8.3F));
        if (const auto heat =
                choose("Heat", "heat", heats[static_cast<std::size_t>(ui.workspace.heat)].name,
                       heats, ems(5))) {
            ui.workspace.heat = static_cast<HeatKind>(
                std::ranges::find(heats, *heat, &Choice::name) - heats.begin());
        }
    }

private:
    void draw_editor(const Ui& ui) {
        Model& model = ui.model();
        if (const std::pair version(&model, model.source_version());
            std::exchange(version_, version) != version || editor_.text() != model.source().text) {
            editor_.replace(model.source().text);
        }
        if (std::exchange(line_version_, ui.workspace.line_version()) !=
            ui.workspace.line_version()) {
            editor_.scroll_to(ui.workspace.line().line);
        }
        note_characters(editor_.text());
        const EditorEvents events = editor_.draw(marks_of(ui.workspace));
        if (events.edited) {
            model.edit(editor_.text());
        }
        if (events.caret_line != 0) {
            ui.workspace.select_line({model.source().name, events.caret_line}, false);
        }
        if (events.clicked_line != 0) {
            ui.workspace.toggle_breakpoint(events.clicked_line);
        }
    }

    TextEditor editor_;
    std::pair<Model*, unsigned> version_;
    unsigned line_version_ = 0;
    std::string new_name_;
};

}  // namespace

Panel source_panel() {
    const auto panel = std::make_shared<SourcePanel>();
    return {"source",
            "Source",
            Panel::Needs::Nothing,
            std::bind_front(&SourcePanel::draw, panel),
            Subject::None,
            std::bind_front(&SourcePanel::draw_controls, panel)};
}

}  // namespace warpscope::gui
