// What a run with no main has left in the buffers that it wrote.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/types.h"

namespace warpscope {

struct OutputRequest {
    std::string buffer = {};  ///< Empty for the first.
    Count columns = 0;        ///< Elements in a row. 0 leaves it to the launch's shape.

    bool operator==(const OutputRequest&) const = default;
};

struct Output {
    static constexpr Count kShownElements = 256;
    static constexpr Count kPictureSide = 128;

    /// A large buffer is sampled evenly.
    struct Picture {
        unsigned width = 0;
        unsigned height = 0;
        std::vector<double> values = {};  ///< Row by row.
    };

    OutputRequest request;
    /// Those whose contents changed come first. A functional run keeps no earlier state to tell by.
    std::vector<std::string> buffers = {};
    std::string buffer = {};
    std::string type = {};  ///< Such as "f32", or "x32" if nothing declares one.
    Count elements = 0;
    Count changed = 0;
    Count first = 0;         ///< The index of the first of `bytes`.
    std::string bytes = {};  ///< From the first change on.
    /// Over the elements that are finite.
    double least = 0;
    double most = 0;
    Count not_finite = 0;
    Count columns = 0;  ///< 0 if it is not two-dimensional.
    Count rows = 0;
    Picture picture = {};
};

}  // namespace warpscope
