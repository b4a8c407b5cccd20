#include "model/model.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "reports/ratio.h"
#include "support/paths.h"

namespace warpscope::gui {
namespace {

constexpr std::size_t kMaxTiles = 128;

}  // namespace

void Model::request(protocol::Request body) {
    send_(protocol::encode_request({generation_, std::move(body)}));
}

void Model::load(protocol::Load setup) {
    look_ = {.details = look_.details, .subject = look_.subject};
    playing_ = false;
    placer_ = Placer::Nobody;
    reload(std::move(setup));
}

void Model::reload(protocol::Load setup) {
    switch_launch(setup);
    // An edit that has not been run yet is taken along, unless another input has been chosen.
    const std::string edited = std::exchange(next_input_, "");
    setup.input = !edited.empty() && setup.input == setup_.input ? edited : setup.input;
    if (!edited.empty() && setup.input == edited && !names_a_file(setup_.input)) {
        edited_example_ = setup_.input;
    }
    setup_ = std::move(setup);
    setup_.snapshot_bytes = snapshot_bytes_;
    edited_ = false;
    look_.followed = {};
    wants_sight_ = true;
    sources_as_run_.clear();
    reads_.clear();
    digests_.clear();
    preview_input();
    take(protocol::Failed());
    ++generation_;
    protocol::Load sent = setup_;
    if (course && (sent.input.starts_with(kCourseFolder) || sent.gpu.starts_with(kCourseFolder))) {
        sent.course = *course;
    }
    request(std::move(sent));
}

/// The arguments, the typed input, the form and a what-if belong to an input, and pass to no other.
/// All but the last wait for it.
void Model::switch_launch(protocol::Load& next) {
    if (next.input == setup_.input || next.input == next_input_) {
        return;
    }
    if (next.what_if == setup_.what_if) {
        next.what_if = {};
    }
    const protocol::ProgramOptions& left = launches_[input_as_edited()] = setup_.program;
    if (next.program.arguments == left.arguments && next.program.form.kernel == left.form.kernel &&
        next.program.standard_input == left.standard_input) {
        next.program.arguments = launches_[next.input].arguments;
        next.program.form = launches_[next.input].form;
        next.program.standard_input = launches_[next.input].standard_input;
    }
}

void Model::fail(std::string message) {
    take(protocol::Failed{std::move(message)});
    ++generation_;  // What the simulator still has to say of that run no longer matters.
}

void Model::take(protocol::Failed reply) {
    failure_ = std::move(reply);
    playing_ = playing_ && failure_.message.empty();
    loaded_.reset();
    explored_ = {};
    checked_ = {};
    view_ = {};
    analysis_ = {};
    history_ = {};
    verdict_.reset();
    forecast_ = {};
    take(Listing());
    tiles_.clear();
    notice_.clear();
    awaited_look_.reset();
    awaited_tile_.reset();
    search_.reset();
    later_finds_.clear();
    asked_output_.reset();
    output_.reset();
}

void Model::receive(const protocol::Message& message) {
    auto [generation, body] = protocol::decode_reply(message);
    if (generation == generation_ || std::holds_alternative<protocol::Catalogue>(body)) {
        std::visit([this](auto& reply) { take(std::move(reply)); }, body);
    }
}

void Model::take(protocol::Loaded reply) {
    look_.slot = std::min(look_.slot, reply.machine.sm.warp_slots() - 1);
    look_.slice = std::min(look_.slice, reply.machine.slices - 1);
    loaded_ = std::move(reply);
    select_sm(look_.sm);
}

void Model::take(protocol::Explored reply) {
    const bool news = std::bit_width(reply.cycles) != std::bit_width(explored_.cycles);
    explored_ = std::move(reply);
    if (explored_.status != RunStatus::Running) {
        forecast_ = {};
    }
    if (run_ended() || news) {
        view_is_stale_ = true;  // It lacks the latest figures of the whole launch.
        look_.cycle = run_ended() ? std::min(cursor(), last_cycle()) : cursor();
        look();
    }
}

void Model::take(Listing reply) {
    listing_ = std::move(reply);
    ++listing_version_;
}

void Model::take(protocol::View reply) {
    view_ = std::move(reply);
    awaited_look_.reset();
    keep_to_live_warp();
    if (view_.look != look_ || view_is_stale_) {
        look();
    }
}

void Model::take(Timeline reply) {
    const TimelineRange range = reply.range;
    awaited_tile_ = awaited_tile_ == range ? std::nullopt : awaited_tile_;
    if (tiles_.size() >= kMaxTiles) {
        std::erase_if(tiles_, [&](const auto& tile) {
            const Cycle distance = std::max(tile.first.first_cycle, range.first_cycle) -
                                   std::min(tile.first.first_cycle, range.first_cycle);
            return tile.first.sm != range.sm ||
                   tile.first.cycles_per_column != range.cycles_per_column ||
                   distance > kMaxTiles / 4 * kTileColumns * range.cycles_per_column;
        });
    }
    tiles_[range] = std::move(reply);
}

std::vector<protocol::Problem> Model::problems() const {
    if (!failure_.message.empty()) {
        return failure_.problems;
    }
    std::vector<protocol::Problem> all = explored_.problems;
    if (checked_.state == protocol::Checked::State::Found && checked_.message != explored_.fault) {
        all.push_back(checked_.problem);
    }
    if (!explored_.looping.message.empty()) {
        all.push_back(explored_.looping);
    }
    return all;
}

void Model::look() {
    // The simulator holds a look beyond what it has run, so that one is replaced and not awaited.
    const bool held = awaited_look_ && awaited_look_->cycle >= explored_.cycles && !run_ended();
    if (loaded_ && (!awaited_look_ || held)) {
        awaited_look_ = look_;
        view_is_stale_ = false;
        request(look_);
    }
}

const protocol::View& Model::view(protocol::Detail detail) {
    wanted_details_ |= detail;
    return view_;
}

void Model::explain() {
    if (loaded_ && std::exchange(explained_generation_, generation_) != generation_) {
        request(protocol::Explain());
    }
}

std::vector<Finding> Model::findings() const {
    std::vector<Finding> findings = verdict_ ? verdict_->findings : forecast_.findings;
    const std::vector<Finding>& own = view_.whole.findings;
    if (!own.empty() && std::ranges::count(findings, own[0].kernel, &Finding::kernel) == 0) {
        findings.insert(findings.end(), own.begin(), own.end());
    }
    // An exercise fixes its launches.
    std::erase_if(findings, [this](const Finding& finding) {
        return is_exercise && finding.file == setup_.input;
    });
    if (has_chosen_launch()) {
        std::stable_partition(findings.begin(), findings.end(), [this](const Finding& finding) {
            return view_.whole.title.starts_with(short_name(finding.kernel) + " ");
        });
    }
    return findings;
}

double Model::microseconds(Cycle cycles) const {
    return ratio(cycles, Count{loaded_ ? loaded_->machine.chip.clock_mhz : 1});
}

const SummaryRow* Model::figure(std::string_view label) const {
    const std::vector<SummaryRow>& rows = history_.summary.rows;
    const auto found = std::ranges::find(rows, label, &SummaryRow::label);
    return found == rows.end() ? nullptr : &*found;
}

const std::optional<Output>& Model::output(const OutputRequest& wanted) {
    if (loaded_ && std::exchange(asked_output_, wanted) != wanted) {
        request(wanted);
    }
    return output_;
}

void Model::end_frame() {
    if (const unsigned wanted = std::exchange(wanted_details_, 0);
        std::exchange(look_.details, wanted) != wanted) {
        look();
    }
    if (loaded_ && !missing_tiles_.empty() &&
        std::ranges::count(missing_tiles_, awaited_tile_) == 0) {
        awaited_tile_ = missing_tiles_.front();
        request(missing_tiles_.front());
    }
    missing_tiles_.clear();
}

const WarpReport* Model::warp(unsigned slot) const {
    const auto found = std::ranges::find(view_.warps, slot, &WarpReport::slot);
    return found == view_.warps.end() ? nullptr : &*found;
}

const Listing::Row* Model::next_instruction() const {
    const WarpReport* selected = warp(slot());
    const bool listed = selected != nullptr && selected->launch == view_.launch &&
                        !selected->stack.empty() &&
                        selected->stack.back().pc < listing_.instructions.size();
    return listed ? &listing_.instructions[selected->stack.back().pc] : nullptr;
}

TimelineRange Model::tile_range(Cycle cycles_per_column, Cycle index) const {
    return {look_.sm, index * kTileColumns * cycles_per_column, cycles_per_column, kTileColumns};
}

const Timeline* Model::tile_at_hand(Cycle cycles_per_column, Cycle index) const {
    const auto found = tiles_.find(tile_range(cycles_per_column, index));
    return found == tiles_.end() ? nullptr : &found->second;
}

const Timeline* Model::tile(Cycle cycles_per_column, Cycle index) {
    const Timeline* found = tile_at_hand(cycles_per_column, index);
    const TimelineRange range = tile_range(cycles_per_column, index);
    if (found == nullptr && (run_ended() ? range.first_cycle : range.end()) < explored_.cycles) {
        missing_tiles_.push_back(range);
    }
    return found;
}

void Model::export_run(protocol::Export::Format format, Cycle from) {
    request(protocol::Export{format, sm(), from < explored_.cycles ? from : 0});
}

}  // namespace warpscope::gui
