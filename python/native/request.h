// The package's options, as the simulator takes them.
#pragma once

#include "python/native/interpreter.h"
#include "session/experiment.h"

namespace warpscope::python {

using Files = std::map<std::string, std::string>;

/// `options` has every key of warpscope/_options.py, which has checked their types.
struct Request {
    explicit Request(const nb::dict& options);

    /// What `read_file` has read, for the window. None stands for a file that is too large.
    nb::dict files_read() const;

    ExperimentRequest experiment;
    /// The files that were given come before the disk.
    FileReader read_file;

private:
    using Kept = std::map<std::string, std::optional<std::string>>;

    std::shared_ptr<Kept> kept_ = std::make_shared<Kept>();
};

}  // namespace warpscope::python
