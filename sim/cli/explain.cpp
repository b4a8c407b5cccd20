#include "cli/explain.h"

#include <fmt/core.h>

#include "analysis/explainer.h"
#include "cli/output.h"
#include "support/text.h"

namespace warpscope::cli {
namespace {

constexpr double kSliceSeconds = 0.02;

}  // namespace

void check_explainable(const Arguments& arguments) {
    const RunOptions& options = arguments.request.options;
    if (options.keep_launches && options.functional) {
        throw InputError({}, "a functional run has no time to explain; leave out --functional");
    }
}

Explanation explain(const Arguments& arguments, const Gpu& gpu, const Experiment& experiment,
                    const std::function<void()>& between_slices) {
    if (!gpu.options().keep_launches) {
        return estimate(gpu, &experiment);
    }
    Explainer explainer(gpu, &experiment, gpu.options().threads);
    std::fflush(stdout);
    while (!explainer.is_done()) {
        for (const std::string& answer : explainer.advance(kSliceSeconds)) {
            if (!arguments.json && !arguments.quiet) {
                fmt::print(stderr, "{}\n", printable(answer));
            }
        }
        if (between_slices) {
            between_slices();
        }
    }
    return explainer.explanation();
}

}  // namespace warpscope::cli
