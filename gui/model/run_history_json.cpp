// The history of runs, as the page stores it with a project.
#include "model/run_history.h"
#include "model/setup_json.h"

namespace warpscope::gui {
namespace {

Json attempt_json(const Attempt& attempt) {
    Json json;
    json["number"] = attempt.number;
    json["parent"] = attempt.parent;
    json["sequence"] = attempt.sequence;
    json["setup"] = setup_json(attempt.setup, {});
    for (const SourceFile& file : attempt.originals) {
        json["sources"].push_back(Json::array({file.name, widen(file.text)}));
    }
    json["outcome"] = static_cast<unsigned>(attempt.outcome);
    json["kernel_cycles"] = attempt.kernel_cycles;
    json["microseconds"] = attempt.microseconds;
    json["has_main"] = attempt.has_main;
    json["estimated"] = attempt.is_estimate;
    json["has_fault"] = attempt.has_fault;
    return json;
}

Attempt read_attempt(const Json& json) {
    const unsigned outcome = std::min(json.at("outcome").get<unsigned>(),
                                      static_cast<unsigned>(Attempt::Outcome::Finished));
    Attempt attempt = {json.at("number"),
                       json.at("parent"),
                       json.at("sequence"),
                       read_setup(json.at("setup")),
                       {},
                       static_cast<Attempt::Outcome>(outcome),
                       json.at("kernel_cycles"),
                       json.at("microseconds"),
                       json.at("has_main"),
                       json.at("estimated"),
                       json.at("has_fault")};
    for (const Json& file : json.at("sources")) {
        attempt.originals.push_back({file.at(0), narrow(file.at(1).get<std::string>())});
    }
    return attempt;
}

}  // namespace

const std::string& RunHistory::save() const {
    if (!saved_) {
        Json json;
        for (const Attempt& attempt : attempts_) {
            json.push_back(attempt_json(attempt));
        }
        saved_ = attempts_.empty() ? "" : json.dump(-1, ' ', false, Json::error_handler_t::replace);
    }
    return *saved_;
}

void RunHistory::restore(const std::string& json) {
    attempts_.clear();
    saved_.reset();
    try {
        for (const Json& attempt : json.empty() ? Json::array() : Json::parse(json)) {
            append(read_attempt(attempt));
        }
    } catch (const std::exception&) {
        attempts_.clear();
    }
}

}  // namespace warpscope::gui
