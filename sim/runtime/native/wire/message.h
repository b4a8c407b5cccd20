// What our libcudart and `warpscope exec` say to each other. Both come from one build. The library
// sends one of the first kinds, and then does as the simulator says until it is Done.
#pragma once

#include <sys/un.h>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace warpscope::wire {

/// In the program's environment: the socket's path, and that of the memory which both sides map.
inline constexpr const char* kSocketVariable = "WARPSCOPE_SOCKET";
inline constexpr const char* kMemoryVariable = "WARPSCOPE_MEMORY";

// Calls of the library's own. The first takes the program's page faults, the second runs the host
// functions that are due, and the third waits for all of them.
inline constexpr const char* kReadClock = "__read_clock";
inline constexpr const char* kPoll = "__poll";
inline constexpr const char* kAwaitFunctions = "__await_functions";

using Word = std::uint64_t;
/// Enough for any call's arguments.
using Words = std::array<Word, 12>;

/// Each comment gives the words, and then the data.
enum class Kind : std::uint8_t {
    Hello,      ///< Done gives the compute capability, the mapping's windows as rows, and
                ///< whether the run is checked.
    Stop,       ///< The reason.
    Module,     ///< Its handle. Its units of PTX, each ended by a zero.
    BadModule,  ///< Its handle. Why it has no PTX.
    Symbol,     ///< A module's handle, and a kernel's or a variable's address. Its name.
    Managed,    ///< The same, with the place where the program keeps the variable's address.
    Call,       ///< The arguments. The name. Done gives the status, the nanoseconds that the
                ///< call took, whether reading a clock should be a call too, whether accesses
                ///< should be watched, whether a kernel may signal to the host, and whether host
                ///< functions are yet to run.

    Read,      ///< Rows: their address, length, count and pitch. The library answers with Bytes.
    Bytes,     ///< The rows, packed.
    Write,     ///< Rows. Their bytes, packed.
    Touches,   ///< Pages of the mapping: the first, their count and their size. Bytes says which
               ///< the program has touched since it was last asked.
    Function,  ///< A host function: its address, its data, whether it is a callback, its stream,
               ///< the status, the nanoseconds of the call so far, and whether accesses should be
               ///< watched. Bytes follows its return.
    Print,     ///< What kernels have printed.
    Done,
};

struct Header {
    Kind kind = Kind::Done;
    Words words = {};
    Word thread = 0;       ///< That makes a call.
    Word nanoseconds = 0;  ///< That the program's own code has taken.
};

struct Message : Header {
    std::vector<std::byte> data;

    std::string_view text() const {
        return {reinterpret_cast<const char*>(data.data()), data.size()};
    }
};

/// A path that is too long is cut short.
sockaddr_un address_of(std::string_view path);

/// Each returns false if the other end has gone.
bool send_message(int socket, const Header& header, std::span<const std::byte> data = {});
bool receive_message(int socket, Message& message);

inline std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text));
}

}  // namespace warpscope::wire
