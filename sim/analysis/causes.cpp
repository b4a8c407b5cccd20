#include "analysis/causes.h"

#include "analysis/rules/cause_finder.h"

namespace warpscope {

SourceLocation place_of_launch(const LaunchResult& launch) {
    return is_in_source(launch.where) ? launch.where
                                      : launch.program->where(launch.kernel().sources[0]);
}

std::vector<Cause> find_causes(const LaunchResult& launch, const CostModel& model,
                               const GpuConfig& config, const Experiment* experiment) {
    return CauseFinder(launch, model, config, experiment).find();
}

}  // namespace warpscope
