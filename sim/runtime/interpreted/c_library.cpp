// The part of the C library that is not written in C. sim/frontend/cuda/library/c/ has the rest.
#include <algorithm>
#include <cstdlib>
#include <set>

#include "cuda/maths/host_maths.h"
#include "functional/print_format.h"
#include "runtime/interpreted/process.h"
#include "runtime/interpreted/scanning.h"
#include "support/suggest.h"

namespace warpscope {
namespace {

using cuda::HostMemory;
using cuda::Words;

void provide_memory(Process& process) {
    cuda::Machine& machine = process.machine;
    const auto names = std::make_shared<std::set<std::string>>();
    process.provide("__allocate", [&process, &machine, names](Words a) {
        const std::string_view name =
            a[1] == 0 ? std::string_view() : *names->insert(machine.text(a[1])).first;
        const std::uint64_t block =
            machine.memory().allocate(HostMemory::Kind::Heap, a[0], name, machine.where());
        if (block == 0) {
            process.set_errno(Errno::NoMemory);
            process.warn("there is no room for " + counted(a[0], "byte") +
                         ": a block must be under 2 GiB, and all of them under 8 GiB");
        }
        return block;
    });
    process.provide("__release", [&machine](Words a) {
        if (!machine.memory().is_heap_block(a[0])) {
            machine.fail(
                machine.memory().owns(a[0])
                    ? "this frees memory that is already free, or did not come from malloc or new"
                    : "this frees a pointer that is not the host's; device and pinned memory need "
                      "cudaFree and cudaFreeHost");
        }
        machine.memory().release(a[0], machine.where());
        return 0U;
    });
    process.provide("__allocated_bytes",
                    [&machine](Words a) { return machine.memory().bytes_left(a[0]); });
    process.provide("__move_bytes", [&machine](Words a) {
        const std::span<std::byte> from = machine.bytes(a[1], a[2], false);
        if (!from.empty()) {
            std::memmove(machine.bytes(a[0], a[2], true).data(), from.data(), from.size());
        }
        machine.charge(a[2] / 4);
        return 0U;
    });
    process.provide("__fill_bytes", [&machine](Words a) {
        if (const std::span<std::byte> place = machine.bytes(a[0], a[2], true); !place.empty()) {
            std::memset(place.data(), static_cast<unsigned char>(a[1]), place.size());
        }
        machine.charge(a[2] / 8);
        return 0U;
    });
}

void provide_numbers(Process& process) {
    cuda::RandomNumbers& random = process.machine.random();
    process.provide("rand", [&random](Words) { return random.draw(); });
    process.provide(
        "srand", [&random](Words a) { return random.seed(static_cast<std::uint32_t>(a[0])), 0U; });
    // The text may be one field of a huge buffer, so only its start is read.
    const auto parse = [&process](Words a, char kind, unsigned bytes, int base) {
        if (base < 0 || base == 1 || base > 36) {
            return process.set_errno(Errno::Invalid), std::uint64_t{0};
        }
        Scanner scanner(process, a[0]);
        scanner.skip_space();
        const std::optional<std::uint64_t> value =
            kind == 'f' ? scanner.real(bytes) : scanner.integer(base, kind == 'd');
        if (a[1] != 0) {
            process.write<std::uint64_t>(a[1], a[0] + (value ? scanner.consumed() : 0));
        }
        return value.value_or(0);
    };
    process.provide("__maths", [&process](Words a) {
        const cuda::maths::Outcome outcome = cuda::maths::host_maths(a);
        if (outcome.outside_domain || outcome.outside_range) {
            process.set_errno(outcome.outside_domain ? Errno::Domain : Errno::Range);
        }
        process.machine.charge(cuda::kMathsSteps);
        return outcome.bits;
    });
    process.provide("strtod", [parse](Words a) { return parse(a, 'f', 8, 0); });
    process.provide("strtof", [parse](Words a) { return parse(a, 'f', 4, 0); });
    process.provide("strtol",
                    [parse](Words a) { return parse(a, 'd', 8, static_cast<int>(a[2])); });
    process.provide("strtoul",
                    [parse](Words a) { return parse(a, 'u', 8, static_cast<int>(a[2])); });
}

}  // namespace

std::uint64_t Process::errno_address() {
    if (errno_object == 0) {
        errno_object = machine.memory().allocate(HostMemory::Kind::Global, 4, "errno", {});
    }
    return errno_object;
}

std::string format_text(Process& process, std::uint64_t format, std::uint64_t arguments) {
    const ByteReader read = [&](Address address) {
        return process.machine.bytes(address, 1, false)[0];
    };
    const HostPrinting host = {
        [&](Address address, std::uint64_t count, unsigned bytes) {
            std::memcpy(process.machine.bytes(address, bytes, true).data(), &count, bytes);
        },
        [&](std::string_view conversion) {
            process.machine.fail("printf's " + quote(conversion) + " is not supported");
        }};
    std::string text = format_print(read, format, arguments, &host).text;
    process.machine.charge(100 + text.size());
    return text;
}

void provide_c_library(Process& process) {
    cuda::Machine& machine = process.machine;
    provide_memory(process);
    provide_numbers(process);
    process.provide(
        "_Exit", [&machine](Words a) { return machine.finish(static_cast<int>(a[0] & 255)), 0U; });
    process.provide("__stop", [&machine](Words a) -> std::uint64_t {
        machine.fail(machine.text(a[0]) + machine.text(a[1]));
    });
    process.provide("__sleep", [&process](Words a) { return process.slept_nanoseconds += a[0]; });
    process.provide("__errno_location", [&process](Words) { return process.errno_address(); });
    process.provide("__warn", [&process](Words a) {
        return process.warn(process.machine.text(a[0]) + process.machine.text(a[1])), 0U;
    });
    process.provide("vsscanf", [&process](Words a) {
        return int_result(Scanner(process, a[0]).scan(a[1], a[2]));
    });
    process.provide("vsnprintf", [&process](Words a) {
        const std::string text = format_text(process, a[2], a[3]);
        const std::span<std::byte> room =
            process.machine.bytes(a[0], std::min<std::uint64_t>(a[1], text.size() + 1), true);
        if (!room.empty()) {
            *std::ranges::copy(std::as_bytes(std::span(text)).first(room.size() - 1), room.begin())
                 .out = {};
        }
        return text.size();
    });
}

}  // namespace warpscope
