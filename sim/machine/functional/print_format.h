// printf's conversions, written here so that every host prints the same.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "support/types.h"

namespace warpscope {

/// Reads one byte of a thread's generic address space, or throws.
using ByteReader = std::function<std::byte(Address)>;

/// The text at `address`, cut at `most` bytes.
std::string read_string(const ByteReader& read, Address address, std::size_t most = 1 << 20);

struct Printed {
    std::string text;
    unsigned arguments = 0;
    std::string warning;  ///< Why a card would print something else from a kernel, if it would.
};

/// What glibc's printf needs beyond the device's.
struct HostPrinting {
    std::function<void(Address, std::uint64_t count, unsigned bytes)> store;  ///< For %n.
    std::function<void(std::string_view conversion)> refuse;                  ///< It must throw.
};

/// Each argument lies at the next multiple of its size from `arguments`, as the device's vprintf
/// has them. On the host each has 8 bytes.
Printed format_print(const ByteReader& read, Address format, Address arguments,
                     const HostPrinting* host = nullptr);

}  // namespace warpscope
