// The files in the editor, and where their edits go.
#include <utf8.h>

#include <algorithm>

#include "model/model.h"
#include "model/pasted.h"
#include "support/paths.h"
#include "support/text.h"
#include "viewer/protocol/programs.h"

namespace warpscope::gui {
namespace {

/// A larger file is not offered for editing unless the compiler reads it.
constexpr std::size_t kMaxListedBytes = std::size_t{1} << 20;

/// The editor shows stray bytes as U+FFFD. Each line that was left alone gets its bytes back.
std::string with_legacy_lines(std::string_view text, std::string_view legacy_text) {
    std::multimap<std::string, std::string_view, std::less<>> originals;
    for (const std::string_view line : split(legacy_text, '\n')) {
        if (!utf8::is_valid(line)) {
            originals.emplace(utf8::replace_invalid(line), line);
        }
    }
    std::string bytes;
    for (std::string_view line : split(text, '\n')) {
        if (const auto same = originals.lower_bound(line);
            same != originals.end() && same->first == line) {
            line = originals.extract(same).mapped();
        }
        bytes.append(line).push_back('\n');
    }
    bytes.pop_back();
    return bytes;
}

}  // namespace

void Model::show_source(std::string_view name) {
    auto found = std::ranges::find(sources_, name, &SourceFile::name);
    if (found == sources_.end()) {
        found = std::ranges::find(sources_, file_name(name),
                                  [](const SourceFile& file) { return file_name(file.name); });
    }
    if (found != sources_.end() && &*found != &source()) {
        shown_ = static_cast<std::size_t>(found - sources_.begin());
        ++source_version_;
    }
}

std::string Model::own_name(const SourceFile& source) const {
    const auto origin = origins_.find(source.name);
    const bool is_own = origin != origins_.end() && setup_.files.contains(origin->second.own_name);
    return is_own ? origin->second.own_name : "";
}

bool Model::add_source(const std::string& name) {
    const std::string& main = sources_[0].name;
    const std::string path =
        reads_disk_ && !main.starts_with(kLessonFolder) ? path_beside(main, name) : name;
    const auto is_taken = [&](const SourceFile& file) {
        return file_name(file.name) == file_name(name);
    };
    if (name.empty() || std::ranges::any_of(sources_, is_taken) || name_like(path) != nullptr) {
        return false;
    }
    digests_.erase(path);
    list_source(path, path, setup_.files[path]);
    show_source(path);
    return true;
}

void Model::edit(std::string text) {
    SourceFile& file = sources_[shown_];
    Origin origin = {own_name(file), origins_[file.name].legacy_text};
    if (origin.own_name.empty()) {
        const bool is_built_in = !names_a_file(setup_.input) || is_capture(setup_.input);
        if (shown_ == 0 && (file.name.empty() || is_built_in)) {
            next_input_ = file.name =
                new_name(file.name.empty() ? "pasted.cu" : file.name, protocol::kEdited);
            renames_.emplace_back(setup_.input, file.name);
        } else if (name_like(file.name) != nullptr) {
            file.name = new_name(file.name, protocol::kEdited);
        }
        origin.own_name = file.name;
        origins_[file.name] = origin;
    }
    setup_.files[origin.own_name] =
        origin.legacy_text.empty() ? text : with_legacy_lines(text, origin.legacy_text);
    digests_.erase(origin.own_name);
    edited_ = true;
    name_pasted_program(std::exchange(file.text, std::move(text)));
}

/// A program of the user's that it replaces stays as it was.
void Model::name_pasted_program(const std::string& before) {
    SourceFile& file = sources_[shown_];
    const std::string old = own_name(file);
    const bool is_lessons = old.starts_with(kLessonFolder);
    if (shown_ != 0 || is_exercise || (old != input_as_edited() && !is_lessons) ||
        from_disk_.contains(old)) {
        return;
    }
    const bool was_whole = !program_name(before).empty();
    const std::string& kept = replaced_program_ = was_whole ? before : replaced_program_;
    const std::string stem = program_name(file.text);
    const bool was_example = is_lessons || old.find(protocol::kEdited) != std::string::npos;
    // A kernel that is only written anew keeps its file, and so does the first in an empty file.
    if (stem.empty() || (was_whole && is_small_edit(before, file.text)) ||
        (!was_example && (kept.empty() || stem == program_name(kept))) ||
        (!kept.empty() && !is_unrelated(file.text, kept))) {
        return;
    }
    // Undo comes back to the file that it left.
    const auto is_taken = [&](const std::string& name) {
        return name_like(name) != nullptr &&
               !(setup_.files.contains(name) && setup_.files.at(name) == file.text);
    };
    std::string name = stem + ".cu";
    for (unsigned number = 2; is_taken(name); ++number) {
        name = stem + std::to_string(number) + ".cu";
    }
    setup_.files[name] = file.text;
    digests_.erase(old);
    const bool is_as_it_came =
        kept.empty() || (!sources_as_run_.empty() && kept == sources_as_run_[0].text);
    if (was_example && is_as_it_came && !has_read(old)) {
        setup_.files.erase(old);
    } else if (old != name) {
        setup_.files[old] = kept;
    }
    digests_.erase(name);
    origins_.erase(file.name);
    origins_[name] = {name, ""};
    next_input_ = file.name = name;
    launches_[old] = setup_.program;
    setup_.program.arguments.clear();
    setup_.program.standard_input.clear();
    setup_.program.form = {};
    setup_.what_if = {};
    if (was_example) {
        prefer_real_gpu();
        pasted_ = true;
    }
}

void Model::prefer_real_gpu() {
    if (!gpu_is_chosen && setup_.gpu == default_setup().gpu && setup_.settings.empty()) {
        setup_.gpu = kRealGpu;
    }
}

void Model::choose_input(const std::string& input) {
    protocol::Load setup = setup_;
    setup.input = input;
    const auto example = std::ranges::find(catalogue_.examples, input, &Choice::name);
    if (example != catalogue_.examples.end() && !example->gpu.empty()) {
        setup.gpu = example->gpu;
    }
    load(std::move(setup));
}

void Model::run_source() {
    protocol::Load setup = setup_as_edited();
    const std::string own = own_name(source());
    const bool has_main = protocol::defines_main(source().text);
    // Beside a program that has a main, a file of kernels is one of its parts.
    const bool is_part = names_a_file(setup.input) && protocol::defines_main(sources_[0].text);
    if (shown_ != 0 && has_extension(own, ".cu") && !has_read(own) &&
        (has_main || (!is_part && !program_name(source().text).empty()))) {
        setup.input = own;
    }
    load(std::move(setup));
}

void Model::replace_file(const std::string& name, const std::string& text) {
    protocol::Load setup = setup_;
    setup.files[name] = text;
    load(std::move(setup));
}

void Model::note_saved() {
    const std::string name = own_name(source());
    setup_.files.erase(name);
    from_disk_.insert(name);
}

protocol::Load Model::setup_as_edited() const {
    protocol::Load setup = setup_;
    setup.input = input_as_edited();
    return setup;
}

void Model::list_source(const std::string& name, const std::string& own_name,
                        const std::string& text) {
    sources_.push_back({name, utf8::replace_invalid(text)});
    origins_[name] = {own_name, sources_.back().text == text ? "" : text};
}

void Model::list_own_file(const std::string& name) {
    const std::string& bytes = setup_.files.at(name);
    const auto is_it = [&](const SourceFile& file) { return own_name(file) == name; };
    if (bytes.size() <= kMaxListedBytes &&
        std::ranges::count(sources_, name, &SourceFile::name) == 0 &&
        std::ranges::none_of(sources_, is_it)) {
        try {
            list_source(name, name, decode_source(bytes, name));
        } catch (const InputError&) {
            return;  // It is not text.
        }
    }
}

/// For a text that has gone, so that typing does not bring it back over what took its place.
void Model::clear_sources() {
    sources_ = {SourceFile()};
    origins_.clear();
    shown_ = 0;
    ++source_version_;
}

/// Until the simulator answers, an empty editor would take typing for a new program.
void Model::preview_input() {
    if (sources_.size() == 1 && source().name.empty() && is_cuda_source(setup_.input) &&
        setup_.files.contains(setup_.input)) {
        sources_.clear();
        list_own_file(setup_.input);
        sources_.resize(1);
        ++source_version_;
    }
}

void Model::take(const protocol::Sources& reply) {
    reads_disk_ = reply.reads_disk;
    sources_as_run_ = reply.files;
    if (edited_) {
        return;
    }
    replaced_program_.clear();
    const SourceFile before = source();
    const std::string own_main = own_name(sources_[0]);
    const std::vector<SourceFile> listed = std::exchange(sources_, {});
    origins_.clear();
    sources_generation_ = generation_;
    for (const SourceFile& file : reply.files) {
        // An example or a capture has files of its own, whatever their names.
        const auto read = reads_.find(file.name);
        list_source(file.name, read == reads_.end() ? "" : read->second, file.text);
        if (reads_disk_ && read == reads_.end() && names_a_file(setup_.input) &&
            !is_capture(setup_.input)) {
            from_disk_.insert(file.name);
        }
    }
    sources_.resize(std::max<std::size_t>(sources_.size(), 1));
    const bool same_program =
        sources_[0].name == listed[0].name && own_name(sources_[0]) == own_main;

    // Then data, and headers that nothing includes yet. Other programs are in the list of kernels.
    const bool is_own_program = !reads_disk_ && setup_.files.contains(setup_.input);
    for (const auto& [name, bytes] : setup_.files) {
        const bool was_added =
            same_program && std::ranges::count(listed, name, &SourceFile::name) != 0;
        if (was_added || (is_own_program && !has_extension(name, ".cu"))) {
            list_own_file(name);
        }
    }
    const auto same = std::ranges::find(sources_, before.name, &SourceFile::name);
    shown_ = same_program && same != sources_.end()
                 ? static_cast<std::size_t>(same - sources_.begin())
                 : 0;
    source_version_ += source().name != before.name || source().text != before.text ? 1 : 0;
}

}  // namespace warpscope::gui
