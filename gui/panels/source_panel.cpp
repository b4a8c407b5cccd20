#include "panels/source_panel.h"

#include "host/host.h"
#include "widgets/widgets.h"

namespace warpscope::gui {
namespace {

int grow(ImGuiInputTextCallbackData* data) {
    auto& text = *static_cast<std::string*>(data->UserData);
    text.resize(static_cast<std::size_t>(data->BufTextLen));
    data->Buf = text.data();
    return 0;
}

void save(Model& model) {
    try {
        write_host_file(model.source().name, std::as_bytes(std::span(model.source().text)));
        model.note_saved();
    } catch (const InputError& error) {
        model.fail(error.what());
    }
}

}  // namespace

void SourcePanel::draw(Model& model) {
    if (model.source().name.empty()) {
        return wrapped_text("This workload's source is not CUDA C.", kMuted);
    }
    if (std::exchange(version_, model.source_version()) != model.source_version()) {
        text_ = model.source().text;
    }
    if (button("Run", "run_source", "Compile and run this text")) {
        model.run_source();
    }
    ImGui::SameLine();
    ImGui::BeginDisabled(!model.setup().files.contains(model.source().name));
    if (button("Save", "save_source", "Write this text to the file named here")) {
        save(model);
    }
    ImGui::EndDisabled();
    ImGui::SameLine();
    text(model.source().name, kMuted);
    ImGui::PushID(
        static_cast<int>(version_));  // Or the field would keep its own copy of the old text.
    if (ImGui::InputTextMultiline(
            "##source", text_.data(), text_.capacity() + 1, {-1, -1},
            ImGuiInputTextFlags_CallbackResize | ImGuiInputTextFlags_AllowTabInput, grow, &text_)) {
        model.edit(text_);
    }
    probe("source", text_);
    ImGui::PopID();
}

}  // namespace warpscope::gui
