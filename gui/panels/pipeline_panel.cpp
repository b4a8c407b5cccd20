// One SM in the last cycle, as the textbook's block diagram, under a sentence on what happened.
#include <fmt/core.h>

#include "isa/unit.h"
#include "model/narration.h"
#include "panels/sm_issue.h"
#include "support/bits.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

/// Faster than this, single cycles cannot be followed.
constexpr double kReadableSpeed = 4;

class Diagram {
public:
    Diagram(const Ui& ui, const Canvas& canvas, std::optional<float> progress)
        : ui_(ui),
          model_(ui.model()),
          pipeline_(model_.view().pipeline),
          canvas_(canvas),
          plan_(canvas.box().inset(1), static_cast<unsigned>(pipeline_.schedulers.size())),
          sketch_(canvas, progress),
          progress_(progress.value_or(0)) {}

    void draw() const {
        draw_front_end();
        for (unsigned index = 0; index < plan_.bands.size(); ++index) {
            draw_issue_band(ui_, sketch_, plan_.bands[index], index);
        }
        draw_results();
        draw_load_store();
        draw_mshrs();
        draw_stack();
    }

private:
    void draw_front_end() const {
        WarpMask fetched = 0;
        WarpMask decoded = 0;
        const PipelineReport::Fetch* shown = nullptr;
        for (const PipelineReport::Scheduler& scheduler : pipeline_.schedulers) {
            fetched |= scheduler.fetch.warp;
            decoded |= scheduler.fetch.decoded != 0 ? scheduler.fetch.warp : 0;
            shown = shown == nullptr && scheduler.fetch.decoded != 0 ? &scheduler.fetch : shown;
        }
        const Box pc = sketch_.tokens(
            sketch_.part(plan_.fetch, {"Fetch"},
                         "For each scheduler, it takes the next warp with room in its buffer"),
            slots_of(fetched));
        if (count_bits(fetched) == 1 && shown != nullptr) {
            canvas_.label(pc, fmt::format("PC {}", shown->pc), theme().text, Canvas::kLeft);
        }
        Box cache = sketch_.part(plan_.cache, {"Instruction cache", "I-cache"},
                                 "A warp whose line is missing waits here for the L2");
        const bool has_missed = pipeline_.awaiting_code != 0;
        canvas_.label(cache.take_left(SmPlan::scaled(32)).take_top(SmSketch::token_height()),
                      has_missed ? "miss" : (decoded != 0 ? "hit" : ""),
                      has_missed ? theme().warning : theme().good, Canvas::kLeft);
        sketch_.tokens(cache, slots_of(pipeline_.awaiting_code));
        const Box opcode = sketch_.tokens(
            sketch_.part(plan_.decode, {"Decode"}, "It puts the instructions in the warp's buffer"),
            slots_of(decoded));
        if (const WarpReport* warp =
                count_bits(decoded) == 1 ? model_.warp(lowest_bit(decoded)) : nullptr) {
            sketch_.opcode(opcode, opcode_text(model_, warp->launch, shown->pc), theme().text);
        }
        sketch_.wire(plan_.fetch, plan_.cache, fetched);
        sketch_.wire(plan_.cache, plan_.decode, decoded);
        sketch_.wire(plan_.decode, (plan_.is_wide ? plan_.bands.back() : plan_.bands[0]).buffers,
                     decoded);
        Canvas::describe(
            "pipeline/fetch", plan_.fetch.box,
            fmt::format("Fetched for {}; {} wait for code.", counted(count_bits(fetched), "warp"),
                        count_bits(pipeline_.awaiting_code)));
    }

    WarpMask issued_to(bool memory) const {
        WarpMask warps = 0;
        for (const PipelineReport::Scheduler& scheduler : pipeline_.schedulers) {
            for (const PipelineReport::Issue& issue : scheduler.issued) {
                warps |= is_queued(static_cast<Unit>(issue.unit)) == memory ? scheduler.picked : 0;
            }
        }
        return warps;
    }

    /// The last few cycles of a result's way take most of the track, so that they can be told
    /// apart.
    void draw_results() const {
        const Box track = sketch_.part(
            plan_.results, {"Execution units: results on their way", "Results on their way"},
            "Each moves left until it is written back. An outlined one comes from a cache or from "
            "shared memory.");
        const auto rows =
            static_cast<unsigned>(std::clamp<float>(track.height / (SmSketch::token_height() + 1),
                                                    1, static_cast<float>(plan_.bands.size())));
        std::array<WarpMask, 2> written = {};
        std::vector<Box> named;
        for (const PipelineReport::Result& result : pipeline_.results) {
            if (result.cycles_left == 0) {
                written[result.from_memory ? 1 : 0] |= bit(result.slot);
                continue;
            }
            const float left = static_cast<float>(result.cycles_left) - progress_;
            const Box box = {track.x + (track.width - SmSketch::token_width()) * left / (left + 5),
                             track.row(result.slot % rows, rows).y, SmSketch::token_width(),
                             SmSketch::token_height()};
            const auto is_under = [&](const Box& other) {
                return other.y == box.y && std::abs(other.x - box.x) < box.width + 1;
            };
            if (std::ranges::any_of(named, is_under)) {
                canvas_.fill({box.x, box.bottom(), 4, 3}, warp_colour(result.slot));
            } else {
                sketch_.token(named.emplace_back(box), result.slot);
                canvas_.frame(box, result.from_memory ? theme().text : 0, 3, 1);
            }
        }
        const WarpMask all = written[0] | written[1];
        sketch_.tokens(
            sketch_.part(plan_.write_back, {"Write-back"},
                         "The value reaches its register, and the scoreboard lets it go"),
            slots_of(all));
        Canvas::describe("pipeline/write_back", plan_.write_back.box,
                         fmt::format("Written back for {}.", counted(count_bits(all), "warp")));
        sketch_.wire(plan_.bands.back().lanes, plan_.results, issued_to(false));
        sketch_.wire(plan_.results, plan_.write_back, written[0]);
        sketch_.wire(plan_.mshrs, plan_.write_back, written[1]);
        if (plan_.is_wide) {
            sketch_.wire(plan_.write_back, plan_.bands.back().scoreboard, all);
        }
    }

    void draw_load_store() const {
        const std::string use =
            fmt::format("{} of {}", pipeline_.queued_accesses, pipeline_.access_capacity);
        std::vector<unsigned> slots;
        slots.reserve(pipeline_.queue.size());
        for (const AccessName& access : pipeline_.queue) {
            slots.push_back(access.slot);
        }
        const Box rest = sketch_.tokens(
            sketch_.part(
                plan_.load_store, {"Load/store unit: " + use, "Load/store unit", "Load/store"},
                "Memory instructions queue here for the L1 or the shared banks, oldest first"),
            slots);
        if (slots.size() == 1) {
            const WarpReport* warp = model_.warp(slots[0]);
            sketch_.opcode(
                rest,
                warp == nullptr ? "" : opcode_text(model_, warp->launch, pipeline_.queue[0].pc),
                theme().text);
        }
        Canvas::describe("pipeline/load_store", plan_.load_store.box, "Load/store queue: " + use);
        if (plan_.is_wide) {
            const float x = (plan_.results.box.right() + plan_.load_store.box.right()) / 2;
            sketch_.lead({x, plan_.bands.back().lanes.box.bottom()}, {x, plan_.load_store.box.y},
                         issued_to(true));
        }
        WarpMask missed = 0;
        for (const WarpMask warps : pipeline_.mshr_warps) {
            missed |= warps & issued_to(true);
        }
        sketch_.wire(plan_.load_store, plan_.mshrs, missed);
    }

    void draw_mshrs() const {
        constexpr std::size_t kMostListed = 12;
        const std::string use =
            fmt::format("{} of {}", pipeline_.mshrs.size(), pipeline_.mshr_capacity);
        const Box area =
            sketch_.part(plan_.mshrs, {"MSHRs: " + use + " lines awaited", "MSHRs: " + use},
                         "Each holds a line that missed the L1, until it comes");
        std::vector<unsigned> slots;
        std::string lines;
        for (std::size_t index = 0; index < pipeline_.mshrs.size(); ++index) {
            const WarpMask warps = pipeline_.mshr_warps[index];
            if (warps != 0) {
                slots.push_back(lowest_bit(warps));
            }
            if (index < kMostListed && canvas_.hovers(area)) {
                lines += fmt::format("{}: {} waiting\n",
                                     name_line(model_.view().extents, pipeline_.mshrs[index].line),
                                     pipeline_.mshrs[index].waiters);
            }
        }
        std::ranges::sort(slots);
        sketch_.tokens(area, slots);
        canvas_.clicked(area, trim(lines));
        Canvas::describe("pipeline/mshrs", plan_.mshrs.box, "MSHRs: " + use);
    }

    void draw_stack() const {
        const WarpReport* warp = model_.warp(model_.slot());
        const std::size_t depth = warp == nullptr ? 0 : warp->stack.size();
        const Box area = sketch_.part(
            plan_.stack,
            {fmt::format("Branch stack of w{}, {} deep", model_.slot(), depth), "Branch stack"},
            "Its top entry says where fetch goes on, and with which lanes. Click a buffer for "
            "another warp's.");
        const auto rows =
            static_cast<std::size_t>(std::max(area.height / SmPlan::scaled(16), 1.0F));
        for (std::size_t index = 0; index < std::min(depth, rows); ++index) {
            const StackEntry& entry = warp->stack[depth - 1 - index];
            Box row = area.row(index, rows, 2);
            canvas_.label(row.take_left(SmPlan::scaled(58)), fmt::format("PC {}", entry.pc),
                          index == 0 ? theme().text : theme().muted, Canvas::kLeft);
            canvas_.lanes(row, [&](LaneMask lane) {
                return (entry.mask & lane) == 0
                           ? theme().raised
                           : with_alpha(warp_colour(warp->slot), index == 0 ? 255 : 110);
            });
        }
        Canvas::describe("pipeline/stack", plan_.stack.box,
                         fmt::format("The branch stack of w{} is {} deep.", model_.slot(), depth));
    }

    const Ui& ui_;
    const Model& model_;
    const PipelineReport& pipeline_;
    const Canvas& canvas_;
    SmPlan plan_;
    SmSketch sketch_;
    float progress_;
};

/// It always takes the same room, so that the diagram holds still.
void draw_sentence(const Model& model, bool is_slow) {
    const float lines = ImGui::GetContentRegionAvail().x > ems(50)
                            ? 2
                            : (ImGui::GetContentRegionAvail().x > ems(30) ? 3 : 5);
    const float bottom = ImGui::GetCursorPosY() + lines * ImGui::GetTextLineHeight() + 4;
    paragraph("narration", narrate(model, is_slow), 0, model.playing() ? Role::Text : Role::Status);
    ImGui::SetCursorPosY(std::max(bottom, ImGui::GetCursorPosY() - 2));
}

}  // namespace

void draw_pipeline_panel(const Ui& ui) {
    Model& model = ui.model();
    const PipelineReport& pipeline = model.view(protocol::kPipeline).pipeline;
    // An out-of-order core has a reorder buffer in place of most of these parts.
    if (ui.machine().sm.reorder_entries != 0) {
        return draw_buffers_panel(ui);
    }
    if (pipeline.schedulers.empty()) {
        return paragraph("narration", "No block has come to this SM yet.", theme().muted);
    }
    const bool is_slow = !model.playing() || model.speed() <= kReadableSpeed;
    draw_sentence(model, is_slow);
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const Using face(room.x > ems(72) && room.y > ems(30) ? Face::Regular : Face::Small);
    const auto schedulers = static_cast<unsigned>(pipeline.schedulers.size());
    const float least =
        SmPlan::height_for(ImGui::GetContentRegionAvail().x, schedulers,
                           divide_up(model.loaded() ? model.loaded()->warp_slots : 1, schedulers));
    const Canvas canvas("sm_diagram", Canvas::remaining(least), "");
    const bool glides = model.playing() && is_slow && !ui.workspace.reduced_motion &&
                        model.view().cycle == model.cursor();
    Diagram(ui, canvas,
            glides ? std::optional(static_cast<float>(model.part_cycle())) : std::nullopt)
        .draw();
}

}  // namespace warpscope::gui
