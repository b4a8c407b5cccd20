// The saved form of an experiment, which links and the browser's storage hold. docs/sharing.md
// describes it. Every later release must open every earlier format.
#include <fmt/core.h>
#include <utf8.h>

#include <nlohmann/json.hpp>

#include "model/workspace.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

using Json = nlohmann::json;

constexpr int kFormat = 1;

/// A file need not be UTF-8, so each byte is stored as the character of that number.
std::string widen(std::string_view bytes) {
    std::string text;
    for (const unsigned char byte : bytes) {
        utf8::append(byte, text);
    }
    return text;
}

std::string narrow(std::string_view text) {
    std::string bytes;
    for (const char32_t code : utf8::utf8to32(utf8::replace_invalid(text))) {
        if (code > 0xff) {
            throw InputError({}, "a file in it holds something that is not a byte");
        }
        bytes += static_cast<char>(code);
    }
    return bytes;
}

Json form_json(const LaunchForm& form) {
    Json json;
    json["kernel"] = form.kernel;
    json["grid"] = form.grid;
    json["block"] = form.block;
    json["shared_bytes"] = form.shared_bytes;
    json["arguments"] = Json::array();
    for (const LaunchForm::Argument& argument : form.arguments) {
        json["arguments"].push_back(
            std::array{argument.name, argument.type, argument.value, argument.contents});
    }
    return json;
}

LaunchForm read_form(const Json& json) {
    LaunchForm form = {
        {}, json.at("kernel"), json.at("grid"), json.at("block"), json.at("shared_bytes")};
    for (const Json& argument : json.at("arguments")) {
        form.arguments.push_back({argument.at(0), argument.at(1), argument.at(2), argument.at(3)});
    }
    return form;
}

Json what_if_json(const WhatIf& what_if) {
    Json json;
    json["change"] = WhatIf::kKeys[static_cast<std::size_t>(what_if.change)];
    json["kernel"] = what_if.kernel;
    json["places"] = what_if.places;
    json["amount"] = what_if.amount;
    return json;
}

WhatIf read_what_if(const Json& json) {
    const auto key = static_cast<std::size_t>(
        std::ranges::find(WhatIf::kKeys, json.at("change").get<std::string>()) -
        WhatIf::kKeys.begin());
    if (key == WhatIf::kKeys.size()) {
        throw InputError({}, "a later release of Warpscope made it");
    }
    WhatIf what_if = {static_cast<WhatIf::Change>(key), json.at("places"), json.at("amount"),
                      json.at("kernel")};
    std::ranges::sort(what_if.places);
    return what_if;
}

Json run_json(const Workspace::Run& run, const std::function<bool(const std::string&)>& includes) {
    const protocol::Load& setup = run.model.setup();
    Json json;
    json["label"] = run.label;
    json["input"] = run.model.input_as_edited();
    json["gpu"] = setup.gpu;
    json["scheduler"] = setup.scheduler;
    json["set"] = setup.settings;
    json["files"] = Json::object();
    for (const auto& [name, bytes] : setup.files) {
        if (includes(name)) {
            json["files"][name] = widen(bytes);
        }
    }
    json["keep_branches"] = setup.program.keep_branches;
    json["check"] = setup.program.check;
    json["functional"] = setup.program.functional;
    if (setup.program.sample) {
        json["sample"] = true;
    }
    if (!setup.program.standard_input.empty()) {
        json["stdin"] = setup.program.standard_input;
    }
    if (!setup.what_if.is_none()) {
        json["what_if"] = what_if_json(setup.what_if);
    }
    json["arguments"] = setup.program.arguments;
    if (!setup.program.form.kernel.empty()) {
        json["form"] = form_json(setup.program.form);
    }
    return json;
}

protocol::Load read_setup(const Json& json) {
    protocol::Load setup = {
        json.at("input"),
        json.at("gpu"),
        json.at("scheduler"),
        json.at("set"),
        json.at("files"),
        {json.at("keep_branches"), json.at("check"), json.at("arguments"),
         json.contains("form") ? read_form(json.at("form")) : LaunchForm(), json.at("functional"),
         json.value("sample", false), json.value("stdin", "")}};
    if (json.contains("what_if")) {
        setup.what_if = read_what_if(json.at("what_if"));
    }
    for (auto& file : setup.files) {
        file.second = narrow(file.second);
    }
    return setup;
}

struct Saved {
    std::vector<std::pair<std::string, protocol::Load>> runs;
    std::size_t focus = 0;
    Cycle cycle = 0;
    unsigned sm = 0;
    unsigned slot = 0;
    std::string view;
    std::string lesson;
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
        json["runs"].push_back(run_json(runs_[index], [&](const std::string& name) {
            return !includes || includes(index, name);
        }));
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
    resize(saved.runs.size());
    files.resize(runs_.size());
    for (std::size_t index = 0; index < runs_.size(); ++index) {
        runs_[index].label = saved.runs[index].first;
        saved.runs[index].second.files.merge(files[index]);
        runs_[index].model.clear_files();
        runs_[index].model.load(std::move(saved.runs[index].second));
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
