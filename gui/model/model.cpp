#include "model/model.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace warpscope::gui {
namespace {

constexpr std::size_t kMaxTiles = 256;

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
bool is_extended(const std::string& base, const std::string& child,
                 const std::map<std::string, std::string>& files) {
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

}  // namespace

void Model::load(protocol::Load setup) {
    look_ = {};
    playing_ = false;
    reload(std::move(setup));
}

void Model::reload(protocol::Load setup) {
    setup_ = std::move(setup);
    edited_ = source_is_input_ = false;
    loaded_.reset();
    explored_ = {};
    view_ = {};
    take(protocol::Listing{});
    failure_.clear();
    tiles_.clear();
    awaited_look_.reset();
    awaiting_tile_ = false;
    send_(protocol::encode_request({++generation_, setup_}));
}

void Model::open(const std::map<std::string, std::string>& files, bool keep) {
    protocol::Load setup = setup_;
    bool any_toml = false;
    if (keep) {
        setup.files = files;
        setup.files.insert(setup_.files.begin(), setup_.files.end());
    }
    for (const auto& [name, bytes] : files) {
        if (!has_extension(name, ".toml")) {
            continue;
        }
        any_toml = true;
        // A GPU that is opened for the chosen one to extend does not replace it.
        const auto& known = keep ? setup.files : files;
        const auto chosen = known.find(setup.gpu);
        if (!looks_like_preset(bytes)) {
            setup.input = name;
        } else if (chosen == known.end() || !is_extended(name, chosen->first, known)) {
            setup.gpu = name;
        }
    }
    // Other files add to an open workload. Without one, loading them explains what is missing.
    const auto is_new_program = [this](const auto& file) {
        return has_extension(file.first, ".cu") &&
               file_name(file.first) != file_name(source_.name) && failure_.empty();
    };
    if (!any_toml && !files.empty() &&
        (!has_extension(setup.input, ".toml") || std::ranges::any_of(files, is_new_program))) {
        const auto is_program = [](const auto& file) { return has_extension(file.first, ".cu"); };
        const auto with_main = std::ranges::find_if(files, [&](const auto& file) {
            return is_program(file) && mentions(file.second, "main");
        });
        const auto program =
            with_main != files.end() ? with_main : std::ranges::find_if(files, is_program);
        if (program != files.end() || !is_cuda_source(setup.input)) {
            setup.input = (program != files.end() ? program : files.begin())->first;
        }
    }
    load(std::move(setup));
}

void Model::edit(std::string text) {
    if (!source_is_input_ && (source_.name.empty() || !names_a_file(setup_.input))) {
        const std::string stem = source_.name.empty()
                                     ? "pasted"
                                     : source_.name.substr(0, source_.name.rfind('.')) + "-edited";
        source_.name = stem + ".cu";
        for (unsigned number = 2; setup_.files.contains(source_.name); ++number) {
            source_.name = stem + std::to_string(number) + ".cu";
        }
        source_is_input_ = true;
    }
    edited_ = true;
    source_.text = setup_.files[source_.name] = std::move(text);
}

void Model::run_source() {
    protocol::Load setup = setup_;
    setup.input = source_is_input_ ? source_.name : setup.input;
    load(std::move(setup));
}

void Model::take(protocol::SourceFile reply) {
    if (!edited_ && (reply.name != source_.name || reply.text != source_.text)) {
        source_ = std::move(reply);
        ++source_version_;
    }
}

void Model::fail(std::string message) {
    failure_ = std::move(message);
    loaded_.reset();
    explored_ = {};
    view_ = {};
    playing_ = false;
}

void Model::receive(const protocol::Message& message) {
    auto [generation, body] = protocol::decode_reply(message);
    if (generation == generation_ || std::holds_alternative<protocol::Catalogue>(body)) {
        std::visit([this](auto& reply) { take(std::move(reply)); }, body);
    }
}

void Model::take(protocol::Loaded reply) {
    loaded_ = reply;
    look_.slot = std::min(look_.slot, reply.warp_slots - 1);
    select_sm(look_.sm);
}

void Model::take(protocol::Explored reply) {
    explored_ = std::move(reply);
    if (run_ended()) {
        view_is_stale_ = true;  // It lacks the figures of the whole launch.
        seek(look_.cycle);
    }
}

void Model::take(protocol::Listing reply) {
    listing_ = std::move(reply);
    ++listing_version_;
}

void Model::take(protocol::View reply) {
    view_ = std::move(reply);
    awaited_look_.reset();
    if (view_.cycle != look_.cycle || view_.sm != look_.sm || view_.slot != look_.slot ||
        view_is_stale_) {
        look();
    }
}

void Model::take(Timeline reply) {
    awaiting_tile_ = false;
    if (tiles_.size() >= kMaxTiles) {
        tiles_.clear();
    }
    const TimelineRange range = reply.range;
    tiles_[range] = std::move(reply);
}

void Model::look() {
    // The simulator holds a look beyond what it has run, so that one is replaced and not awaited.
    const bool held = awaited_look_ && awaited_look_->cycle > explored_.cycles && !run_ended();
    if (loaded_ && (!awaited_look_ || held)) {
        awaited_look_ = look_;
        view_is_stale_ = false;
        send_(protocol::encode_request({generation_, look_}));
    }
}

void Model::seek(Cycle cycle) {
    look_.cycle = run_ended() ? std::min(cycle, explored_.cycles) : cycle;
    look();
}

void Model::step(std::int64_t cycles) {
    pause();
    const Cycle distance = cycles < 0 ? 0 - static_cast<Cycle>(cycles) : static_cast<Cycle>(cycles);
    seek(cycles < 0 ? cursor() - std::min(cursor(), distance)
                    : cursor() + std::min(distance, kNever - cursor()));
}

void Model::play() {
    if (run_ended() && cursor() == explored_.cycles) {
        seek(0);
    }
    playing_ = failure_.empty();
}

void Model::advance(double seconds) {
    if (!playing_ || !loaded_) {
        return;
    }
    part_cycle_ += seconds * speed_;
    const auto whole = static_cast<Cycle>(part_cycle_);
    part_cycle_ -= static_cast<double>(whole);
    Cycle target = cursor() + whole;
    if (settled() &&
        view_.warps.empty()) {  // There is nothing to watch before a launch's first block.
        target = std::max(target, view_.launch_start + loaded_->launch_latency);
    }
    target = std::min(target, std::max(explored_.cycles, cursor()));
    if (target != cursor()) {
        seek(target);
    }
    playing_ = !run_ended() || cursor() < explored_.cycles;
}

void Model::select_sm(unsigned sm) {
    look_.sm = loaded_ ? std::min(sm, loaded_->sms - 1) : sm;
    look();
}

void Model::select_slot(unsigned slot) {
    look_.slot = loaded_ ? std::min(slot, loaded_->warp_slots - 1) : slot;
    look();
}

const WarpReport* Model::warp(unsigned slot) const {
    const auto found = std::ranges::find(view_.warps, slot, &WarpReport::slot);
    return found == view_.warps.end() ? nullptr : &*found;
}

const Timeline* Model::tile(Cycle cycles_per_column, Cycle index) {
    const TimelineRange range = {look_.sm, index * kTileColumns * cycles_per_column,
                                 cycles_per_column, kTileColumns};
    if (const auto found = tiles_.find(range); found != tiles_.end()) {
        return &found->second;
    }
    const bool simulated =
        run_ended() ? range.first_cycle < explored_.cycles : range.end() < explored_.cycles;
    if (loaded_ && simulated && !awaiting_tile_) {
        awaiting_tile_ = true;
        send_(protocol::encode_request({generation_, range}));
    }
    return nullptr;
}

}  // namespace warpscope::gui
