// Host code made of random loops, whose arrays overlap and whose counters wrap.
#pragma once

#include <string>

namespace warpscope::test {

inline constexpr unsigned kRandomLoopsSharedBytes = 32768;

/// The program needs `report(long)`, which gets digests of its state, and `SHARED`, the address of
/// so many bytes. Its last loop may fault.
std::string random_loops(unsigned seed, unsigned loops);

}  // namespace warpscope::test
