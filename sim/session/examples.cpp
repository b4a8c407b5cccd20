#include "session/examples.h"

#include "config/toml_file.h"
#include "support/presets/embedded.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope {
namespace {

bool has_workload(const std::string& name) {
    return find_embedded("examples/" + name + ".toml") != nullptr;
}

std::vector<Example> read_examples() {
    const TomlFile list(find_embedded("examples.toml")->text, "examples.toml");
    std::vector<Example> examples;
    for (const auto& [name, node] : in_file_order(list.root())) {
        const toml::table& entry = list.table(*node, name);
        const auto size = [&](const char* key) {
            return std::to_string(
                list.integer(list.required(entry, key, "an example"), key, 1, INT32_MAX));
        };
        const auto summary = [](const TomlFile& file, const toml::table& table) {
            return file.string(file.required(table, "summary", "an example"), "summary");
        };
        const TomlFile workload(has_workload(name) ? read_example_file(name + ".toml") : "", name);
        examples.push_back(
            {name, has_workload(name) ? summary(workload, workload.root()) : summary(list, entry),
             size("small"), size("full"), entry["studied"].value_or(true),
             entry["gpu"].value_or("")});
    }
    return examples;
}

}  // namespace

const std::vector<Example>& list_examples() {
    static const std::vector<Example> kExamples = read_examples();
    return kExamples;
}

ExampleInput find_example(std::string_view input) {
    const std::size_t colon = input.find(':');
    const std::string name = to_lower(input.substr(0, colon));
    if (colon == std::string_view::npos && has_workload(name)) {
        return {name + ".toml"};
    }
    const auto example = std::ranges::find(list_examples(), name, &Example::name);
    if (example == list_examples().end()) {
        std::vector<std::string> names;
        std::ranges::transform(list_examples(), std::back_inserter(names), &Example::name);
        throw InputError({}, unknown_name("example", input.substr(0, colon), names));
    }
    const std::string size =
        colon == std::string_view::npos ? "small" : to_lower(input.substr(colon + 1));
    if (size == "main") {
        return {name + ".cu"};
    }
    if (size != "small" && size != "full") {
        throw InputError({}, unknown_name("size", size, {"small", "full", "main"}));
    }
    return {name + ".cu", size == "small" ? example->small : example->full};
}

std::string read_example_file(const std::string& path) {
    const EmbeddedFile* file = find_embedded("examples/" + path);
    if (file == nullptr) {
        throw InputError({path}, "there is no such file among the examples");
    }
    return std::string(file->text);
}

}  // namespace warpscope
