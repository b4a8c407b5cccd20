// What has just happened on the selected SM, and why, in words.
#pragma once

#include "model/model.h"

namespace warpscope::gui {

/// What a warp in this state waits for, such as "for global memory".
std::string_view awaited(Stall stall);
/// With commas, and "and" before the last.
std::string listed(const std::vector<std::string>& items);

/// The listing is that of one launch, so another's instruction goes by its PC.
std::string instruction_text(const Model& model, std::uint32_t launch, Pc pc);
/// Its first word after any guard, such as "ld.global.f32".
std::string opcode_text(const Model& model, std::uint32_t launch, Pc pc);

std::string describe_pick(const Model& model, const PipelineReport::Scheduler& scheduler);
/// Of a view that has the pipeline. Without details it changes seldom enough to be read in play.
std::string narrate(const Model& model, bool with_details);
/// One kind of the work that goes on beside the warps, in a sentence.
std::string narrate(InFlight work, unsigned kind);

}  // namespace warpscope::gui
