// The PTX inside what nvcc embeds in a program.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpscope::cudart {

struct NoPtx {
    std::string reason;
};

/// One text for each translation unit that was linked into it: that for the newest architecture up
/// to `capability`, with sm_90a before sm_90, or else for the oldest. Notes of ptxas's register
/// counts follow it, if there is machine code for that GPU. Throws NoPtx.
std::vector<std::string> ptx_of(const void* wrapper, std::uint32_t capability);

}  // namespace warpscope::cudart
