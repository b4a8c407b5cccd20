// The user's files: how they come and go, and which of them runs.
#include <fmt/core.h>

#include <algorithm>

#include "model/model.h"
#include "support/digest.h"
#include "support/paths.h"
#include "support/text.h"
#include "viewer/protocol/programs.h"

namespace warpscope::gui {
namespace {

bool mentions(const std::string& bytes, std::string_view word) {
    try {
        return decode_text(bytes, "").find(word) != std::string::npos;
    } catch (const InputError&) {
        return false;  // Loading it as a workload will say what is wrong.
    }
}

/// Workloads and presets are both TOML, so they are told apart by what they mention.
bool looks_like_preset(const std::string& bytes) {
    return !mentions(bytes, "[[launch") && (mentions(bytes, "extends") || mentions(bytes, "[sm]"));
}

/// Whether the GPU file `child` leads to `base`, as far as the names that they mention tell.
bool is_extended(const std::string& base, const std::string& child, const Files& files) {
    std::vector<std::string> reached = {child};
    for (std::size_t i = 0; i < reached.size(); ++i) {
        for (const auto& [name, bytes] : files) {
            if (has_extension(name, ".toml") && std::ranges::count(reached, name) == 0 &&
                mentions(files.at(reached[i]), file_name(name))) {
                reached.push_back(name);
            }
        }
    }
    return std::ranges::count(reached, base) != 0;
}

/// As the simulator matches opened files.
bool is_same_name(std::string_view one, std::string_view other) {
    return to_lower(file_name(one)) == to_lower(file_name(other));
}

/// How likely a file is to be the one to run. Zero if it cannot be.
int rank_as_program(const std::string& name, const std::string& bytes) {
    if (is_capture(name)) {
        return 6;
    }
    if (has_extension(name, ".toml")) {
        const int rank = mentions(bytes, "source") ? 5 : 1;
        return looks_like_preset(bytes) ? 0 : rank;
    }
    if (!is_cuda_source(name) || has_extension(name, ".cuh")) {
        return 0;
    }
    return (has_extension(name, ".cu") ? 3 : 1) + (protocol::defines_main(bytes) ? 1 : 0);
}

}  // namespace

std::string program_among(const Files& files) {
    std::string program;
    int best = 0;
    for (const auto& [name, bytes] : files) {
        if (const int rank = rank_as_program(name, bytes); rank > best) {
            best = rank;
            program = name;
        }
    }
    return program;
}

std::string Model::open(const Files& files, bool keep) {
    reads_disk_ = !keep;
    std::string said;
    for (const auto& [name, bytes] : files) {
        if (const std::string* taken = name_like(name)) {
            auto old = setup_.files.extract(std::string(*taken));
            for (std::string* chosen : {&setup_.input, &setup_.gpu}) {
                *chosen = *chosen == old.key() ? name : *chosen;
            }
            if (!keep || old.mapped() != bytes) {
                old.key() = new_name(name, protocol::kEarlier, files);
                said += fmt::format("{}The earlier {} is kept as {}.", said.empty() ? "" : " ",
                                    file_name(name), file_name(old.key()));
                setup_.files.insert(std::move(old));
                clear_sources();
            }
        }
    }
    protocol::Load setup = setup_;
    if (keep) {
        setup.files.insert(files.begin(), files.end());
    }
    choose_among(files, setup);
    load(std::move(setup));
    return said;
}

void Model::choose_among(const Files& files, protocol::Load& setup) const {
    const Files& known = reads_disk_ ? files : setup.files;
    for (const auto& [name, bytes] : files) {
        // A GPU that is opened for the chosen one to extend does not replace it.
        if (has_extension(name, ".toml") && looks_like_preset(bytes) &&
            (!known.contains(setup.gpu) || !is_extended(name, setup.gpu, known))) {
            setup.gpu = name;
        }
    }
    const std::string program = program_among(files);
    const bool is_part_of_input =
        reads_disk_ ? has_extension(setup.input, ".toml") && program == sources_[0].name
                    : is_cuda_source(program) && std::ranges::any_of(reads_, [&](const auto& read) {
                          return is_same_name(read.first, program);
                      });
    if (!program.empty()) {
        setup.input = is_part_of_input ? setup.input : program;
    } else if (!names_a_file(setup.input)) {
        // Loading one of these explains what it lacks.
        const auto lone = std::ranges::find_if(files, [&](const auto& file) {
            return reads_disk_ ? !has_extension(file.first, ".toml")
                               : has_extension(file.first, ".ptx");
        });
        setup.input = lone == files.end() ? setup.input : lone->first;
    }
}

/// The user's file that `name` would stand for, or null.
const std::string* Model::name_like(std::string_view name) const {
    const auto found = std::ranges::find_if(setup_.files, [&](const auto& file) {
        const bool has_place = reads_disk_ || file.first.starts_with(kLessonFolder);
        return has_place ? file.first == name : to_lower(file.first) == to_lower(name);
    });
    return found == setup_.files.end() ? nullptr : &found->first;
}

/// A file of the disk stays in its folder, beside its headers.
std::string Model::new_name(std::string_view like, std::string_view suffix,
                            const Files& coming) const {
    const std::string name(file_name(like));
    const std::string folder(reads_disk_ && !like.starts_with(kLessonFolder)
                                 ? like.substr(0, like.size() - name.size())
                                 : "");
    const std::size_t dot = std::min(name.rfind('.'), name.size());
    const std::string stem = name.substr(0, std::min(dot, name.find(suffix)));
    for (unsigned number = 1;; ++number) {
        std::string result =
            fmt::format("{}{}{}{}{}", folder, stem, suffix,
                        number == 1 ? "" : std::to_string(number), name.substr(dot));
        if (name_like(result) == nullptr && !coming.contains(result)) {
            return result;
        }
    }
}

void Model::keep_files(const Files& files) {
    for (const auto& [name, bytes] : files) {
        const std::string* taken = name_like(name);
        if (taken != nullptr && setup_.files.at(*taken) == bytes) {
            continue;
        }
        const bool is_in_use = lacks(name) || (reads_disk_ && sources_generation_ == generation_ &&
                                               origins_.contains(name));
        const bool is_free = taken == nullptr && !is_in_use && !name.starts_with(kLessonFolder);
        setup_.files[is_free ? name : new_name(name, protocol::kEdited)] = bytes;
    }
}

void Model::rename_file(const std::string& from, const std::string& to) {
    const bool is_chosen = from == input_as_edited() || from == setup_.gpu;
    if (to.empty() || to != file_name(to) || to != printable(to)) {
        throw InputError({}, "a file needs a name, with no slash in it");
    }
    if (const std::string* taken = name_like(to); taken != nullptr && *taken != from) {
        throw InputError({}, "there is already a file named " + *taken);
    }
    if (is_chosen && !names_a_file(to)) {
        throw InputError({}, "the name needs its ending, such as .cu or .toml");
    }
    auto file = setup_.files.extract(from);
    if (!file) {
        return;
    }
    if (from == input_as_edited()) {
        renames_.emplace_back(from, to);
    }
    file.key() = to;
    setup_.files.insert(std::move(file));
    for (std::string* name : {&setup_.input, &next_input_, &setup_.gpu}) {
        *name = *name == from ? to : *name;
    }
    for (auto& [name, origin] : origins_) {
        origin.own_name = origin.own_name == from ? to : origin.own_name;
    }
    reload(setup_);
}

void Model::remove_file(const std::string& name) {
    protocol::Load setup = setup_as_edited();
    setup.files.erase(name);
    if (setup.input == name) {
        const std::string program = program_among(setup.files);
        setup.input = program.empty() ? default_setup().input : program;
    }
    setup.gpu = setup.gpu == name ? default_setup().gpu : setup.gpu;
    next_input_.clear();
    if (std::ranges::any_of(sources_, [&](const auto& each) { return own_name(each) == name; })) {
        clear_sources();
    }
    load(std::move(setup));
}

void Model::remove_unused_files() {
    std::erase_if(setup_.files, [this](const auto& file) {
        const auto is_it = [&](const SourceFile& each) { return own_name(each) == file.first; };
        return file.first != setup_.gpu && !has_read(file.first) &&
               std::ranges::none_of(sources_, is_it);
    });
    digests_.clear();
    launches_.clear();
}

void Model::clear_files() {
    if (names_a_file(setup_.gpu)) {
        setup_.gpu = default_setup().gpu;
        setup_.settings.clear();
    }
    setup_.input = default_setup().input;
    setup_.files.clear();
    setup_.program.arguments.clear();
    setup_.program.standard_input.clear();
    setup_.program.form = {};
    setup_.what_if = {};
    breaks.lines.clear();
    renames_.clear();
    clear_sources();
    next_input_.clear();
    reads_.clear();
    launches_.clear();
}

void Model::reset_choices() {
    launches_[input_as_edited()] = setup_.program;
    Files files = std::move(setup_.files);
    setup_ = default_setup();
    setup_.files = std::move(files);
    next_input_.clear();
    gpu_is_chosen = false;
}

bool Model::has_read(const std::string& name) const {
    return std::ranges::any_of(reads_, [&](const auto& read) { return read.second == name; });
}

bool Model::lacks(std::string_view name) const {
    return std::ranges::any_of(reads_, [&](const auto& read) {
        return read.second.empty() && is_same_name(read.first, name);
    });
}

const std::string& Model::digest(const std::string& name) const {
    std::string& known = digests_[name];
    if (known.empty()) {
        known = digest_of(setup_.files.at(name));
    }
    return known;
}

}  // namespace warpscope::gui
