// Advice in the window's terms, in place of the command line's.
#pragma once

#include "viewer/protocol/messages.h"

namespace warpscope {

std::string in_window_terms(std::string message);
/// Leaves alone what the program printed, and the JSON result, which is the command line's.
protocol::Reply with_window_terms(protocol::Reply reply);

}  // namespace warpscope
