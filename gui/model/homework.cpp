#include "model/homework.h"

#include "model/setup_json.h"

namespace warpscope::gui {

const Homework::Work* Homework::find(const std::string& key) const {
    const auto found = works_.find(key);
    return found == works_.end() ? nullptr : &found->second;
}

void Homework::note_source(const std::string& key, const std::string& source, bool is_typed) {
    constexpr std::size_t kMaxEarlier = 10;
    Work& work = works_[key];
    if (work.source == source) {
        return;
    }
    std::string before = std::exchange(work.source, source);
    changed_.insert(key);
    if (!is_typed && !before.empty()) {
        std::erase(work.earlier, source);
        std::erase(work.earlier, before);
        work.earlier.insert(work.earlier.begin(), std::move(before));
        work.earlier.resize(std::min(work.earlier.size(), kMaxEarlier));
    }
}

void Homework::note_edits(const std::string& key, const std::string& source,
                          const CourseFiles& edits) {
    if (const Work* work = find(key); work == nullptr ? !edits.empty() : work->edits != edits) {
        works_.try_emplace(key, Work{source}).first->second.edits = edits;
        changed_.insert(key);
    }
}

void Homework::note_grade(const std::string& key, const std::string& source, const Grade& grade) {
    if (!grade.is_right()) {
        return;
    }
    Work& work = works_.try_emplace(key, Work{source}).first->second;
    work.has_passed = work.has_passed || grade.has_passed();
    if (work.best_cycles == 0 || grade.cycles < work.best_cycles || source == work.best_source) {
        work.best_cycles = grade.cycles;
        work.best_source = source;
    }
    changed_.insert(key);
}

std::map<std::string, std::string> Homework::take_changes() {
    std::map<std::string, std::string> changes;
    for (const std::string& key : std::exchange(changed_, {})) {
        const Work& work = works_.at(key);
        Json json;
        json["format"] = 1;
        json["key"] = widen(key);
        json["source"] = widen(work.source);
        json["passed"] = work.has_passed;
        json["best_cycles"] = work.best_cycles;
        json["best_source"] = widen(work.best_source);
        for (const std::string& source : work.earlier) {
            json["earlier"].push_back(widen(source));
        }
        for (const auto& [name, text] : work.edits) {
            json["edits"][widen(name)] = widen(text);
        }
        changes[key] = json.dump();
    }
    return changes;
}

std::string Homework::restore(const std::string& json) {
    try {
        const Json saved = Json::parse(json);
        const auto bytes = [&](const char* key) {
            return narrow(saved.at(key).get<std::string>());
        };
        Work work = {bytes("source"), saved.at("passed"), saved.at("best_cycles"),
                     bytes("best_source")};
        for (const std::string& source : saved.value("earlier", std::vector<std::string>())) {
            work.earlier.push_back(narrow(source));
        }
        for (const auto& [name, text] : saved.value("edits", CourseFiles())) {
            work.edits[narrow(name)] = narrow(text);
        }
        works_[bytes("key")] = std::move(work);
        return bytes("key");
    } catch (const std::exception&) {
        return "";
    }
}

}  // namespace warpscope::gui
