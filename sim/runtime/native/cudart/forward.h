// Passes a call on to the runtime.
#pragma once

#include "runtime/native/cudart/client.h"
#include "runtime/status.h"

namespace warpscope::cudart {

runtime::Status forward(const char* name, const wire::Words& arguments);
std::uint64_t calls_made();
/// Whether any thread is in a call.
bool is_calling();

// Each makes a call of the library's own, if there is need and no other is under way.
void take_page_faults();
void run_due_host_functions();

}  // namespace warpscope::cudart

/// Defines a call whose arguments are all integers and pointers. It passes on as many as any call
/// has, and the runtime knows how many count.
#define WARPSCOPE_FORWARD(name)                                                                  \
    extern "C" [[gnu::weak]] ::warpscope::runtime::Status name(Word a, Word b, Word c, Word d,   \
                                                               Word e, Word f, Word g, Word h,   \
                                                               Word i, Word j, Word k, Word l) { \
        return forward(#name, {a, b, c, d, e, f, g, h, i, j, k, l});                             \
    }
