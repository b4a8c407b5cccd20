#include "app/app.h"

#include <imgui_internal.h>

#include <numeric>

#include "app/toolbar.h"
#include "support/suggest.h"
#include "support/text.h"
#include "widgets/text_audit.h"

namespace warpscope::gui {
namespace {

/// A layout has no more columns than there is this much room for.
constexpr float kColumnEms = 24;
constexpr float kLessonEms = 21;
constexpr float kLeastHeightEms = 24;
constexpr float kGap = 7;

Layout::Column column_of(float weight, const std::vector<std::pair<float, std::string>>& panels) {
    Layout::Column column = {weight};
    for (const auto& [height, key] : panels) {
        column.cells.push_back({height, {key}});
    }
    return column;
}

bool user_has_acted() {
    const ImGuiContext& context = *ImGui::GetCurrentContext();
    return ImGui::IsMouseReleased(ImGuiMouseButton_Left) ||
           std::ranges::any_of(context.InputEventsTrail, [](const ImGuiInputEvent& event) {
               return event.Type == ImGuiInputEventType_Key && event.Key.Down &&
                      (ImGui::IsNamedKey(event.Key.Key) && !ImGui::IsModKey(event.Key.Key));
           });
}

}  // namespace

const Panel* App::find(std::string_view key) const {
    const auto found = std::ranges::find(panels_, key, &Panel::key);
    return found == panels_.end() ? nullptr : &*found;
}

void App::bring_forward(const std::string& panel) {
    std::erase(recent_, panel);
    recent_.insert(recent_.begin(), panel);
}

std::string App::front_of(const std::vector<std::string>& keys) const {
    const auto chosen = std::ranges::find_first_of(recent_, keys);
    return chosen == recent_.end() ? keys[0] : *chosen;
}

void App::follow_view() {
    Workspace& workspace = ui_.workspace;
    const std::string view = to_lower(workspace.view());
    const std::string panel = view.substr(view.find('/') + 1);
    const Layout* named = layout_for(view.substr(0, view.find('/')));
    if (named != nullptr && view != panel && !named->has(panel) && find(panel) != nullptr) {
        named = layout_for(panel);
    }
    if (view == "lessons" || view == "exercises") {
        workspace.shows_lessons = true;
        workspace.lists_exercises = view == "exercises";
    } else if (named == nullptr) {
        std::vector<std::string> names;
        std::ranges::transform(layouts(), std::back_inserter(names), &Layout::key);
        std::ranges::transform(panels_, std::back_inserter(names), &Panel::key);
        std::erase(names, "welcome");
        ui_.platform.said = unknown_name("view", view, names);
    } else if (view != panel || !layout_->has(panel) || workspace.lesson() != nullptr) {
        layout_ = named;
    }
    use_ = (layout_->uses & use_) != 0 ? use_ : static_cast<Use>(layout_->uses);
    if (layout_->uses == use_) {
        last_layouts_[use_] = layout_->key;
    }
    alone_ = ui_.platform.embedded && find(view) != nullptr;
    // A layout that is chosen as a whole opens on its own first tabs.
    if (find(panel) == nullptr || workspace.lesson() != lesson_) {
        recent_.assign(had_form_ && layout_->key == "code" ? 1 : 0, "launch");
    }
    named_panel_ = find(panel) != nullptr ? panel : "";
    bring_forward(find(panel) != nullptr ? panel : layout_->lead);
    workspace.note_view(find(panel) != nullptr && !alone_ && layout_->has(panel)
                            ? layout_->key + "/" + panel
                            : (named != nullptr || alone_ ? view : layout_->key));
}

void App::follow_workspace() {
    Workspace& workspace = ui_.workspace;
    if (std::exchange(view_version_, workspace.view_version()) != workspace.view_version()) {
        follow_view();
    }
    if (const std::string panel = std::exchange(workspace.suggested_panel, "");
        !is_single_ && layout_->has(panel)) {
        bring_forward(panel);
    }
    workspace.marks_findings = (layout_->key == "code" || layout_->key == "overview") &&
                               !workspace.awaits_prediction() && !alone_;
    // The form and the lessons come forward when they first appear.
    if (const bool has_form = !ui_.model().setup().program.form.kernels.empty();
        std::exchange(had_form_, has_form) != has_form && has_form && !ui_.platform.embedded &&
        !is_single_) {
        bring_forward("launch");
    } else if (!has_form && ui_.model().loaded() && layout_->key == "code" &&
               std::exchange(form_was_shown_, false)) {
        std::erase(recent_, "launch");
    }
    form_was_shown_ = form_was_shown_ || had_form_;
    if (std::exchange(had_lessons_, workspace.shows_lessons) != workspace.shows_lessons &&
        had_lessons_) {
        bring_forward("lessons");
    }
    // With room for one panel, a lesson opens on its text and not on its view.
    if (std::exchange(lesson_, workspace.lesson()) != workspace.lesson() &&
        workspace.shows_lessons) {
        bring_forward("lessons");
    }
}

/// A panel that stands alone decides for itself.
bool App::plays() const {
    return layout_->plays || alone_ || (is_single_ && ui_.model().subject() != Subject::None);
}

void App::draw_uses() {
    Workspace& workspace = ui_.workspace;
    for (const auto& [use, name, label, help] :
         {std::tuple(kWatch, "use/watch", "Watch", "See the machine at work, cycle by cycle"),
          {kTune, "use/tune", "Make it faster", "Edit or paste CUDA, and see why it is slow"}}) {
        if (tab(label, name, is_in_use(use), help)) {
            // A student may want any view of an exercise's kernel.
            if (workspace.exercise() == nullptr) {
                workspace.close_lesson();
                workspace.shows_lessons = false;
            }
            use_ = use;
            workspace.show(last_layouts_[use]);
        }
        ImGui::SameLine(0, 2);
    }
    if (tab("Lessons", "lessons_toggle", workspace.shows_lessons,
            "Short experiments, each with a prediction to make")) {
        workspace.shows_lessons = !workspace.shows_lessons || is_single_;
        bring_forward("lessons");
    }
}

void App::draw_first_row(bool wide) {
    const Platform& platform = ui_.platform;
    if (platform.embedded && !wide) {
        return draw_primary_button(ui_, plays());
    }
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + platform.taken_left);
    ImGui::BeginChild("first row", {ImGui::GetContentRegionAvail().x - platform.taken_right, 0},
                      ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_AlwaysAutoResize,
                      ImGuiWindowFlags_NoScrollbar);
    if (!platform.embedded) {
        draw_uses();
        same_line_if_room(ems(wide ? 9 : 4.5F));
    }
    if (!wide) {
        draw_primary_button(ui_, plays());
        draw_more(ui_, "…");
        same_line_if_room(ems(9));
    }
    draw_choices(ui_, plays());
    if (wide) {
        same_line_if_room(ems(4.5F));
        draw_primary_button(ui_, plays());
    }
    if (wide && !platform.embedded) {
        draw_more(ui_, "More…");
    }
    ImGui::EndChild();
}

void App::draw_layout_tabs() {
    bool is_first = true;
    for (const char* key : {"overview", "sm", "gpu", "memory", "divergence", "code", "instructions",
                            "analysis", "comparison"}) {
        const Layout& layout = *layout_for(key);
        if ((layout.uses & use_) == 0) {
            continue;
        }
        if (!std::exchange(is_first, false)) {
            ImGui::SameLine(0, 2);
        }
        if (tab(layout.title, "layout/" + layout.key, &layout == layout_, layout.hint)) {
            ui_.workspace.show(layout.key);
        }
    }
}

void App::draw_second_row(bool wide) {
    const bool has_tabs = wide && !ui_.platform.embedded;
    if (has_tabs) {
        draw_layout_tabs();
    }
    if (plays()) {
        if (has_tabs) {
            ImGui::SameLine();
            ImGui::Dummy({ems(0.3F), 0});
        }
        draw_transport(ui_, has_tabs || (ui_.platform.embedded && !wide));
    }
}

void App::draw_tabs(const std::vector<std::string>& keys, const std::string& front) {
    std::vector<Choice> titles;
    float width = 0;
    for (const std::string& key : keys) {
        titles.push_back({find(key)->title, ""});
        width += button_width(titles.back().name) + 2;
    }
    const auto show = [&](const std::string& key) {
        ui_.workspace.show(alone_ || !layout_->has(key) ? key : layout_->key + "/" + key);
    };
    if (keys.size() == 1) {
        // A panel's own controls may follow on this line.
        ImGui::AlignTextToFramePadding();
        heading(titles[0].name);
    } else if (width > ImGui::GetContentRegionAvail().x) {
        if (const auto title = choose("View", "view", find(front)->title, titles, ems(12))) {
            show(std::ranges::find(panels_, *title, &Panel::title)->key);
        }
    } else {
        for (const std::string& key : keys) {
            if (&key != keys.data()) {
                ImGui::SameLine(0, 2);
            }
            if (tab(find(key)->title, "tab/" + key, key == front)) {
                show(key);
            }
        }
    }
}

void App::draw_cell(const std::vector<std::string>& keys, const Box& box) {
    const std::string front = front_of(keys);
    ImGui::SetCursorScreenPos({std::round(box.x), std::round(box.y)});
    ImGui::PushStyleColor(ImGuiCol_ChildBg, theme().panel);
    ImGui::BeginChild(
        ("cell/" + keys[0]).c_str(),
        {std::max(std::round(box.width), 1.0F), std::max(std::round(box.height), 1.0F)},
        ImGuiChildFlags_AlwaysUseWindowPadding,
        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleColor();
    const Panel& panel = *find(front);
    draw_tabs(keys, front);
    probe_area("panel/" + front, box.at(0, 0), box.at(1, 1));
    note_panel(panel, box);
    draw_panel(panel, ui_);
    ImGui::EndChild();
}

void App::note_panel(const Panel& panel, const Box& box) {
    const bool is_named =
        panel.key == named_panel_ || (named_panel_.empty() && panel.key == layout_->lead);
    const float claim = is_named ? FLT_MAX : box.width * box.height;
    if (panel.subject != Subject::None && claim > leader_.first) {
        leader_ = {claim, panel.subject};
    }
}

std::vector<Box> App::split(const Box& box, std::vector<float> weights, bool across,
                            const std::string& id) {
    std::vector<float>& kept = dragged_[id];
    kept = kept.size() == weights.size() ? kept : std::move(weights);
    const float length =
        (across ? box.width : box.height) - kGap * static_cast<float>(kept.size() - 1);
    const float pixels = length / std::accumulate(kept.begin(), kept.end(), 0.0F);
    std::vector<Box> parts;
    Box rest = box;
    for (std::size_t index = 0; index < kept.size(); ++index) {
        parts.push_back(across ? rest.take_left(kept[index] * pixels)
                               : rest.take_top(kept[index] * pixels));
        const Box gap = across ? rest.take_left(kGap) : rest.take_top(kGap);
        if (index + 1 == kept.size()) {
            break;
        }
        ImGui::SetCursorScreenPos(gap.at(0, 0));
        ImGui::InvisibleButton((id + std::to_string(index)).c_str(),
                               {std::max(gap.width, 1.0F), std::max(gap.height, 1.0F)});
        if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
            ImGui::SetMouseCursor(across ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
        }
        const ImVec2 delta = ImGui::GetIO().MouseDelta;
        const float moved = ImGui::IsItemActive() ? (across ? delta.x : delta.y) / pixels : 0;
        if (std::min(kept[index] + moved, kept[index + 1] - moved) * pixels > ems(6)) {
            kept[index] += moved;
            kept[index + 1] -= moved;
        }
    }
    return parts;
}

void App::draw_column(const Layout::Column& column, const Box& box, const std::string& id) {
    std::vector<float> weights;
    std::ranges::transform(column.cells, std::back_inserter(weights), &Layout::Cell::weight);
    const std::vector<Box> parts = split(box, weights, false, id);
    for (std::size_t index = 0; index < parts.size(); ++index) {
        draw_cell(column.cells[index].panels, parts[index]);
    }
}

Layout App::present_layout() const {
    const Workspace& workspace = ui_.workspace;
    Layout layout = *layout_;
    if (workspace.is_first_screen()) {
        layout.columns = {column_of(30, {{62, "source"}, {38, "welcome"}}),
                          column_of(70, {{40, "timeline"}, {60, "pipeline"}})};
    } else if (workspace.awaits_prediction() && workspace.lesson()->conceals_view) {
        layout.key = "concealed";
        layout.columns = {column_of(1, {{1, "source"}})};
    } else if (had_form_ && layout.key == "code") {
        layout.key = "form";
        layout.columns[0].cells[1].weight *= 1.6F;
        layout.columns[1].cells[1].weight *= 2;
    }
    return layout;
}

void App::draw_panels(Box area) {
    const Workspace& workspace = ui_.workspace;
    const bool beside = workspace.shows_lessons && area.width >= ems(kLessonEms + kColumnEms);
    if (beside) {
        draw_cell({"lessons"}, area.take_left(std::max(ems(kLessonEms), area.width / 4.5F)));
        area.take_left(kGap);
    }
    const auto columns = static_cast<std::size_t>(area.width / ems(kColumnEms));
    const Layout layout = present_layout().folded(columns);
    is_single_ = alone_ || columns < 2 || area.height < ems(kLeastHeightEms);
    if (is_single_ && workspace.is_first_screen()) {
        return draw_column(column_of(1, {{55, "timeline"}, {45, "welcome"}}), area, "first");
    }
    if (is_single_) {
        std::vector<std::string> all;
        for (const Panel& panel : panels_) {
            const bool is_lesson = panel.key == "lessons";
            if (is_lesson ? !beside
                          : panel.key != "welcome" &&
                                (layout.key != "concealed" || layout.has(panel.key))) {
                all.push_back(panel.key);
            }
        }
        return draw_cell(all, area);
    }
    std::vector<float> weights;
    std::ranges::transform(layout.columns, std::back_inserter(weights), &Layout::Column::weight);
    const std::vector<Box> parts = split(area, weights, true, layout.key);
    for (std::size_t index = 0; index < parts.size(); ++index) {
        draw_column(layout.columns[index], parts[index], layout.key + "/" + std::to_string(index));
    }
}

void App::draw_foot() {
    ImGui::BeginGroup();
    notices_.draw(ui_);
    // The memory layout's hint is for the panel that Fragments covers.
    const bool has_hint =
        !is_single_ && !ui_.workspace.shows_lessons && leader_.second != Subject::Matrices;
    draw_status_line(ui_, has_hint ? layout_->hint : "");
    ImGui::EndGroup();
    foot_height_ = ImGui::GetItemRectSize().y;
}

void App::draw_body() {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const bool has_foot = !ui_.workspace.is_first_screen();
    const float height = std::max(room.y - (has_foot ? foot_height_ + kGap : 0), ems(4));
    leader_ = {0, Subject::None};
    draw_panels({corner.x, corner.y, room.x, height});
    if (ui_.workspace.marks_findings && ui_.model().setup().what_if.is_none()) {
        ui_.model().explain();
    }
    ui_.model().watch(leader_.second);
    if (has_foot) {
        ImGui::SetCursorScreenPos({corner.x, corner.y + height + kGap});
        draw_foot();
    }
}

void App::draw() {
    begin_probing();
    begin_text_audit();
    const bool has_acted = has_activations() || user_has_acted();
    handle_shortcuts(ui_);
    follow_workspace();
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(size);
    ImGui::Begin("Warpscope", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
    const bool wide = size.x >= ems(2 * kColumnEms);
    draw_first_row(wide);
    if (!ui_.workspace.is_first_screen()) {
        draw_second_row(wide);
    }
    draw_runs(ui_);
    draw_message(ui_);
    draw_body();
    ImGui::End();
    if (has_acted) {
        ui_.workspace.leave_first_screen();
    }
    for (Workspace::Run& run : ui_.workspace.runs()) {
        for (const protocol::Exported& file : run.model.take_exports()) {
            ui_.platform.said = ui_.platform.save(file.name, file.bytes);
        }
    }
    // The page reads its address from the view, so one that a click has named is settled now.
    if (view_version_ != ui_.workspace.view_version()) {
        follow_workspace();
    }
    ui_.workspace.end_frame();
}

}  // namespace warpscope::gui
