// Play: its speed, its breaks, and the cycles that it passes over.
#include <cmath>

#include "model/model.h"
#include "support/bits.h"

namespace warpscope::gui {
namespace {

/// For so long a still picture stays, before play goes on to the next change.
constexpr double kDullSeconds = 0.25;

/// To two figures, so that the number on screen holds still.
double speed_to_play(Cycle cycles, double seconds, double least) {
    const double speed = std::clamp(static_cast<double>(cycles) / seconds, least, Model::kFastest);
    const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(speed)) - 1));
    return std::round(speed / unit) * unit;
}

Cycle length_of(std::pair<Cycle, Cycle> span) {
    return span.second - span.first;
}

}  // namespace

double Model::speed() const {
    if (chosen_speed_ != 0) {
        return chosen_speed_;
    }
    if (horizon_ != 0) {
        return speed_to_play(std::max(kernel_cycles(), length_of(launch_span())), 12, 15);
    }
    const AccessReport& access = view_.access;
    switch (subject()) {
        case Subject::Pipeline: return 2;
        case Subject::Warp:
        case Subject::Matrices:
        case Subject::Branches: return 3;
        case Subject::Dram: return 8;
        case Subject::Access:
            return speed_to_play(access.ready == kNever ? 0 : access.ready - access.issued, 6, 8);
        case Subject::Chip:
        case Subject::Caches: return speed_to_play(length_of(launch_span()), 40, 30);
        default: return speed_to_play(length_of(launch_span()), 20, 15);
    }
}

void Model::set_speed(double cycles) {
    chosen_speed_ = std::clamp(cycles, 1.0, kFastest);
}

void Model::take_over(const Model& other) {
    breaks = other.breaks;
    chosen_speed_ = other.chosen_speed_;
    look_.subject = other.subject();
    select_slot(other.slot());
    seek(other.cursor());
}

void Model::play() {
    if (run_ended() && cursor() >= last_cycle()) {
        seek(0);
    }
    notice_.clear();
    playing_ = failure_.message.empty();
}

void Model::pause() {
    playing_ = false;
    part_cycle_ = 0;
    if (errand_ == Errand::Skip || errand_ == Errand::Break) {
        cancel_search();
    }
}

/// Runs that are compared go on together, so the workspace skips for them.
bool Model::is_dull() const {
    const AccessReport& access = view_.access;
    const bool is_on_journey = subject() == Subject::Access &&
                               access.kind != AccessReport::Kind::None &&
                               view_.cycle <= access.ready;
    return horizon_ == 0 && subject() != Subject::None && view_.look.subject == subject() &&
           !view_.is_lively && !is_on_journey;
}

void Model::skip_dull_cycles() {
    SearchRequest next = search_for(kNever, breaks);
    next.slice = slice();
    next.subject = subject();
    const bool is_of_one_warp = subject() == Subject::Warp || subject() == Subject::Branches ||
                                subject() == Subject::Access || subject() == Subject::Matrices;
    if (!is_of_one_warp) {
        return search(Errand::Skip, {next});
    }
    // The breaks have their own choice of warps. And a warp may end before it does any more.
    SearchRequest any_warp = next;
    any_warp.subject = Subject::Warps;
    next.slots = bit(slot());
    if (breaks.any() || warp(slot()) == nullptr) {
        return search(Errand::Skip, {any_warp});
    }
    search(Errand::Skip, {next, any_warp});
}

void Model::advance(double seconds) {
    if (!playing_ || !loaded_ || search_ || (wants_sight_ && subject() != Subject::None)) {
        return;
    }
    placer_ = Placer::User;
    dull_seconds_ = is_dull() ? dull_seconds_ + seconds : 0;
    if (dull_seconds_ >= kDullSeconds && cursor() < last_cycle()) {
        dull_seconds_ = part_cycle_ = 0;
        return skip_dull_cycles();
    }
    part_cycle_ += seconds * speed();
    const auto whole = static_cast<Cycle>(part_cycle_);
    part_cycle_ -= static_cast<double>(whole);
    const Cycle target = std::min(cursor() + whole, std::max(last_cycle(), cursor()));
    if (target != cursor() && breaks.any()) {
        search(Errand::Break, {search_for(target, breaks)});
    } else if (target != cursor()) {
        move_cursor(target);
    }
    playing_ = !run_ended() || cursor() < last_cycle();
}

}  // namespace warpscope::gui
