// The saved form of an experiment, which links and the browser's storage hold. docs/sharing.md
// describes it. Every later release must open every earlier format.
#include <fmt/core.h>

#include "model/setup_json.h"
#include "model/workspace.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

constexpr int kFormat = 1;

struct Saved {
    std::vector<std::pair<std::string, protocol::Load>> runs;
    std::size_t focus = 0;
    Cycle cycle = 0;
    unsigned sm = 0;
    unsigned slot = 0;
    std::string view;
    std::string lesson;
    std::vector<unsigned> attempts = {};  ///< By run.
};

Saved read_saved(const std::string& text) {
    try {
        const Json json = Json::parse(text);
        if (json.at("format") != kFormat) {
            throw InputError({}, "a later release of Warpscope made it");
        }
        const auto number = [&](const char* key) {
            return json.at(key).is_number_unsigned()
                       ? json.at(key).get<std::uint64_t>()
                       : throw InputError({}, fmt::format("its {} is not a whole number", key));
        };
        Saved saved = {{},
                       static_cast<std::size_t>(number("focus")),
                       number("cycle"),
                       static_cast<unsigned>(number("sm")),
                       static_cast<unsigned>(number("slot")),
                       json.at("view"),
                       json.at("lesson")};
        for (const Json& run : json.at("runs")) {
            saved.runs.emplace_back(run.at("label"), read_setup(run));
            saved.attempts.push_back(run.value("attempt", 0U));
        }
        if (saved.focus >= saved.runs.size() || saved.runs.size() > Workspace::kMaxRuns) {
            throw InputError({}, "it does not have one to four runs");
        }
        return saved;
    } catch (const Json::exception&) {
        throw InputError({}, "it does not hold an experiment");
    }
}

}  // namespace

std::string Workspace::save(const FileFilter& includes) const {
    Json json;
    json["format"] = kFormat;
    for (std::size_t index = 0; index < runs_.size(); ++index) {
        const Run& run = runs_[index];
        Json own = setup_json(run.model.setup(), [&](const std::string& name) {
            return !includes || includes(index, name);
        });
        own["label"] = run.label;
        own["input"] = run.model.input_as_edited();
        if (run.is_attempt()) {
            own["attempt"] = run.attempt;
        }
        json["runs"].push_back(std::move(own));
    }
    json["focus"] = focus_;
    json["cycle"] = model().cursor();
    json["sm"] = model().sm();
    json["slot"] = model().slot();
    json["view"] = view_;
    json["lesson"] = lesson_;
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void Workspace::restore(const std::string& json, std::vector<Files> files) {
    Saved saved = read_saved(json);
    follow_exercise();
    is_own_work_ = false;
    homework_.graded_source.reset();
    resize(saved.runs.size());
    files.resize(runs_.size());
    for (std::size_t index = 0; index < runs_.size(); ++index) {
        runs_[index].label = saved.runs[index].first;
        saved.runs[index].second.files.merge(files[index]);
        runs_[index].model.clear_files();
        runs_[index].model.load(std::move(saved.runs[index].second));
        runs_[index].note_attempt(saved.attempts[index]);
    }
    focus_ = saved.focus;
    model().select_sm(saved.sm);
    model().select_slot(saved.slot);
    if (saved.cycle != 0) {
        model().seek(saved.cycle);
        model().forget_subject();
    }
    lesson_ = saved.lesson;
    shows_lessons = !lesson_.empty();
    seeks_lesson_event_ = false;
    prediction_.reset();
    show(saved.view);
}

}  // namespace warpscope::gui
