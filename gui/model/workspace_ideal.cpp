// The real run beside an ideal one, which has a finding's cost taken away.
#include "model/workspace.h"

namespace warpscope::gui {
namespace {

bool is_ideal(const Workspace::Run& run) {
    return !run.model.setup().what_if.is_none();
}

/// From the start of the kernel's first launch to the end of its last, or else the whole run.
std::pair<Cycle, Cycle> span_of(const Finding& finding, const Model& model) {
    Cycle first = kNever;
    Cycle end = 0;
    for (const StreamSpan& span : model.history().spans) {
        if (span.kind == StreamSpan::Kind::Launch && span.name == short_name(finding.kernel)) {
            first = std::min(first, span.start);
            end = std::max(end, span.start + span.cycles);
        }
    }
    return first < end ? std::pair(first, end) : std::pair(Cycle{0}, model.explored().cycles);
}

}  // namespace

bool Workspace::has_room_for_ideal() const {
    return runs_.size() < kMaxRuns || std::ranges::any_of(runs_, is_ideal);
}

void Workspace::play_beside_ideal(const Finding& finding) {
    protocol::Load setup = model().setup();
    setup.what_if = finding.what_if;
    const auto earlier = std::ranges::find_if(runs_, is_ideal);
    Model& ideal = earlier != runs_.end() ? earlier->model : append_run().model;
    model().keep_files(ideal.setup().files);
    ideal.load(std::move(setup));

    model().seek(wanted_span_.emplace(span_of(finding, model())).first);
    model().play();
    show("comparison/compare");
}

}  // namespace warpscope::gui
