// So that no view opens empty: which launch and warp it shows, and where the cursor first goes.
#include "model/forecast_words.h"
#include "model/model.h"

namespace warpscope::gui {
namespace {

/// A search steps through every cycle, so one for something that may never happen gives up.
constexpr Cycle kLongestSearch = 20'000;
/// A cache has filled by then, if it ever will.
constexpr Cycle kWarmCycles = 4'000;

bool is_launch(const StreamSpan& span) {
    return span.kind == StreamSpan::Kind::Launch;
}

/// When a launch's latency is over.
Cycle first_block_of(const StreamSpan& launch) {
    return launch.start + (launch.cycles > launch.latency ? launch.latency : 0);
}

}  // namespace

std::pair<Cycle, Cycle> Model::launch_span() const {
    const Cycle first = view_.launch_start + view_.launch_latency;
    // A functional launch takes no time.
    const bool has_latency = first < view_.launch_end || view_.whole.rows.empty();
    return {has_latency ? first : view_.launch_start,
            has_latency ? std::max(view_.launch_end, first + 1) : view_.launch_end};
}

std::pair<Cycle, Cycle> Model::kernel_span() const {
    std::pair<Cycle, Cycle> all = {kNever, 0};
    std::size_t launches = 0;
    for (const StreamSpan& span : history_.spans) {
        if (is_launch(span)) {
            all = {std::min(all.first, first_block_of(span)),
                   std::max(all.second, span.start + span.cycles)};
            ++launches;
        }
    }
    const bool is_whole = run_ended() && launches != 0 && launches < History::kMaxSpans;
    const Cycle end = is_whole ? all.second : explored_.cycles;
    return {all.first < end ? all.first : 0, end};
}

void Model::choose_launch(std::uint32_t index) {
    if (index >= history_.spans.size() || !is_launch(history_.spans[index]) || !loaded_) {
        return;
    }
    const StreamSpan& span = history_.spans[index];
    look_.launch = index;
    launch_is_users_ = true;
    jump(first_block_of(span) + 1);
    placer_ = Placer::Nobody;
    wants_sight_ = subject() != Subject::None;
}

bool Model::has_products(std::uint32_t launch) const {
    const std::vector<StreamSpan>& spans = history_.spans;
    return launch >= History::kMaxSpans || (launch < spans.size() && spans[launch].has_products);
}

void Model::keep_to_live_warp() {
    const auto is_fit = [this](const WarpReport& each) {
        return look_.launch != view_.launch || each.launch == view_.launch;
    };
    const WarpReport* selected = warp(slot());
    const auto fit = std::ranges::find_if(view_.warps, is_fit);
    if (view_.look.slot == slot() && view_.look.sm == sm() &&
        (view_.look.cycle == cursor() || playing_) && fit != view_.warps.end() &&
        (selected == nullptr || !is_fit(*selected))) {
        look_.slot = fit->slot;
        notice_ = notice_.starts_with("Warp") ? "" : notice_;
    }
}

void Model::watch(Subject subject) {
    if (const Subject before = std::exchange(look_.subject, subject); before != subject) {
        // The first subject of all is that of a view which was opened with its cursor.
        if (is_watching_) {
            wants_sight_ = followed() == nullptr;
            chosen_speed_ = 0;
        }
        look();
    }
    is_watching_ = true;
    if (!wants_sight_ || !settled() || view_.look != look_) {
        return;
    }
    if (listing_.instructions.empty() || (subject == Subject::None && !run_ended())) {
        wants_sight_ = !run_ended();
    } else if (subject == Subject::None) {
        go_to_slowest_launch();
    } else if (setup_.program.functional || (placer_ != Placer::Nobody && has_sight())) {
        wants_sight_ = false;
    } else if (subject == Subject::Matrices && !has_products(view_.launch) &&
               !has_chosen_launch()) {
        go_to_launch_with_products();
    } else {
        go_to_sight();
    }
}

/// A program's first launches often only fill its arrays.
void Model::go_to_launch_with_products() {
    const std::vector<StreamSpan>& spans = history_.spans;
    if (const auto first = std::ranges::find_if(spans, &StreamSpan::has_products);
        first != spans.end()) {
        choose_launch(static_cast<std::uint32_t>(first - spans.begin()));
    } else if (run_ended()) {
        go_to_sight();
    }
}

void Model::go_to_slowest_launch() {
    wants_sight_ = false;
    const std::vector<StreamSpan>& spans = history_.spans;
    std::uint32_t slowest = 0;
    for (std::uint32_t index = 1; index < spans.size() && is_launch(spans[index]); ++index) {
        if (time_of_launch(*this, index).cycles > time_of_launch(*this, slowest).cycles) {
            slowest = index;
        }
    }
    if (placer_ != Placer::User && !has_chosen_launch() && slowest != 0) {
        choose_launch(slowest);
        launch_is_users_ = false;
    }
}

bool Model::has_sight() const {
    switch (subject()) {
        case Subject::Chip:
        case Subject::Dram: return view_.is_lively;
        case Subject::Access: return view_.access.kind != AccessReport::Kind::None;
        case Subject::Matrices:
            return warp(slot()) != nullptr && (warp(slot())->last_product.cycle != kNever ||
                                               warp(slot())->last_tile.cycle != kNever);
        // Where another view has opened, these two have little to show yet.
        case Subject::Branches:
        case Subject::Caches:
            return !view_.warps.empty() &&
                   (placer_ == Placer::User ||
                    (subject() == Subject::Branches && warp(slot()) != nullptr &&
                     (warp(slot())->stack.size() > 1 || !warp(slot())->homes.empty())));
        default: return !view_.warps.empty();
    }
}

void Model::go_to_sight() {
    const auto [first, end] = launch_span();
    const bool has_ended = !view_.whole.rows.empty() || run_ended();
    if (subject() == Subject::Caches) {
        if (has_ended || end > first + kWarmCycles) {
            wants_sight_ = false;
            placer_ = std::max(placer_, Placer::View);
            move_cursor(first + std::min((end - first) / 2, kWarmCycles));
        }
        return;
    }
    wants_sight_ = false;
    const bool was_placed =
        std::exchange(placer_, std::max(placer_, Placer::View)) != Placer::Nobody;
    std::deque<SearchRequest> tries;
    const auto add = [&, first = first, end = end](unsigned events,
                                                   Subject lively = Subject::None) {
        const bool is_within = was_placed && cursor() > first && cursor() < end;
        for (const Cycle from : {cursor(), view_.launch_start}) {
            if (from == view_.launch_start || is_within) {
                const Cycle until = std::max(from, first) + kLongestSearch;
                tries.push_back(
                    {.from = std::max(from, first - std::min<Cycle>(first - view_.launch_start, 1)),
                     .until = has_ended ? std::min(until, end) : until,
                     .sm = sm(),
                     .events = events,
                     .subject = lively,
                     .slice = slice(),
                     .channels =
                         lively == Subject::Dram && loaded_ ? loaded_->machine.dram.channels : 1});
            }
        }
    };
    if (subject() == Subject::Branches && (!has_ended || analysis_.total.divergent_branches != 0)) {
        add(WarpEvent::kDivergence);
    } else if (subject() == Subject::Access) {
        add(WarpEvent::kAccess);
    } else if (subject() == Subject::Matrices) {
        add(!has_ended || has_products(view_.launch) ? WarpEvent::kProduct : WarpEvent::kTile);
    } else if (subject() == Subject::Dram) {
        add(0, Subject::Dram);
    }
    add(WarpEvent::kIssued);
    add(0, Subject::Chip);
    search(Errand::Sight, std::move(tries));
}

}  // namespace warpscope::gui
