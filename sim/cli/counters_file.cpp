#include "cli/counters_file.h"

#include <fmt/core.h>

#include "support/os/host.h"
#include "support/text.h"

namespace warpscope::cli {

CountersFile::CountersFile(const Arguments& arguments) : path_(arguments.counters.path) {
    const RunOptions& options = arguments.request.options;
    if (options.breakdown_cycles == 0) {
        return;
    }
    if (options.functional) {
        throw InputError({},
                         "--counters cannot be used with --functional, which has no SMs, slices or "
                         "cycles; --json has each launch's counts");
    }
    if (options.sample) {
        throw InputError({},
                         "--counters cannot be used with --sample, whose untimed blocks run on no "
                         "SM and in no cycle; --timed chooses whole launches");
    }
    csv_.emplace(arguments.counters.names);
}

void CountersFile::save(const Gpu& gpu) const {
    if (!csv_) {
        return;
    }
    ReplacingFile file(path_);
    csv_->write(gpu, [&](std::string_view piece) { file.write(piece); });
    file.commit();
    const Cycle wanted = gpu.options().breakdown_cycles;
    Cycle longest = wanted;
    for (std::size_t index = 0; index < gpu.launch_count(); ++index) {
        const std::shared_ptr<Breakdown> own = gpu.launch(index).breakdown;
        longest = std::max(longest, own == nullptr ? 0 : own->length());
    }
    if (longest != wanted) {
        fmt::print(stderr,
                   "warpscope: note: a launch has at most {}, so some in {} are of up to {}\n",
                   counted(Breakdown::kMostIntervals, "interval"), printable(path_),
                   counted(longest, "cycle"));
    }
}

}  // namespace warpscope::cli
