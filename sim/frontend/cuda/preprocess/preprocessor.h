// A file and its headers to the tokens that the parser reads.
#pragma once

#include "cuda/options.h"
#include "cuda/preprocess/lexer.h"
#include "support/paths.h"

namespace warpscope::cuda {

/// One translation unit.
struct Preprocessed {
    std::uint16_t file = 0;
    bool is_c = false;
    /// CUDA C has C++'s overloads of the maths functions and of abs outside `std`. A .cpp file gets
    /// them only from <math.h>, and those of abs also from <stdlib.h>.
    bool has_global_maths = true;
    bool has_global_abs = true;
    /// ">>" comes as two tokens, with no space between. A pragma that matters comes as a call of
    /// `__pragma_unroll` or `__pragma_pack`.
    std::vector<Token> tokens;
    bool mentions_architecture = false;  ///< If so, host and device code differ.
    /// The tokens of one more file, with the macros as the unit left them. It takes no directives.
    std::function<std::vector<Token>(std::uint16_t file)> read_more = {};
};

/// File 0 of `sources`, and then each of the options' other sources. Throws CompileError.
std::vector<Preprocessed> preprocess(Sources& sources, const CompileOptions& options,
                                     bool for_device, const FileReader& read_file);

}  // namespace warpscope::cuda
