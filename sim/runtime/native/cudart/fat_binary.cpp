#include "runtime/native/cudart/fat_binary.h"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "runtime/native/cudart/cubin.h"

namespace warpscope::cudart {
namespace {

constexpr std::uint32_t kWrapperMagic = 0x466243b1;
constexpr std::uint32_t kHeaderMagic = 0xba55ed50;
constexpr std::uint16_t kPtx = 1;
constexpr std::uint16_t kCubin = 2;
constexpr std::uint64_t kLz4 = 0x2000;
constexpr std::uint64_t kZstd = 0x8000;
constexpr std::uint64_t kSpecific = 0x100000;  ///< As sm_90a is.
constexpr std::uint64_t kMostPtxBytes = 1 << 30;

struct Wrapper {
    std::uint32_t magic;
    std::uint32_t version;
    const char* data;
    const char* const* units;  ///< In version 2, those that nvcc -rdc linked. Null ends them.
};

struct Header {
    std::uint32_t magic;
    std::uint16_t version;
    std::uint16_t header_bytes;
    std::uint64_t bytes;
};

struct Entry {
    std::uint16_t kind;
    std::uint16_t version;
    std::uint32_t header_bytes;
    std::uint64_t bytes;
    std::uint32_t compressed_bytes;
    std::array<std::uint32_t, 2> unknown;
    std::uint32_t architecture;
    std::array<std::uint32_t, 2> name;
    std::uint64_t flags;
    std::uint64_t reserved;
    std::uint64_t plain_bytes;
};
static_assert(sizeof(Entry) == 64);

template <class T>
T read_as(const void* place) {
    T value;
    std::memcpy(&value, place, sizeof value);
    return value;
}

void require(bool holds) {
    if (!holds) {
        throw NoPtx{
            "its device code is damaged, or in a form that is newer than CUDA 13's. Rebuild it "
            "with CUDA 13's nvcc and --no-compress"};
    }
}

std::string contents_of(const char* place) {
    const auto entry = read_as<Entry>(place);
    const char* data = place + entry.header_bytes;
    std::string text;
    if ((entry.flags & (kZstd | kLz4)) == 0) {
        text.assign(data, entry.bytes);
    } else {
        require(entry.plain_bytes <= kMostPtxBytes && entry.compressed_bytes <= entry.bytes);
        text.resize(entry.plain_bytes);
        const std::size_t made =
            (entry.flags & kZstd) != 0
                ? ZSTD_decompress(text.data(), text.size(), data, entry.compressed_bytes)
                : LZ4_decompress_safe(data, text.data(), static_cast<int>(entry.compressed_bytes),
                                      static_cast<int>(text.size()));
        require(made == text.size());
    }
    return text;
}

/// A GPU runs the machine code for its own major version, and the highest minor one that it has.
std::string register_notes(const std::vector<const char*>& cubins, std::uint32_t capability) {
    const char* best = nullptr;
    std::pair highest(capability / 10 * 10, false);
    for (const char* place : cubins) {
        const auto entry = read_as<Entry>(place);
        const std::pair rank(entry.architecture, (entry.flags & kSpecific) != 0);
        if (rank >= highest && entry.architecture <= capability) {
            best = place;
            highest = rank;
        }
    }
    std::string notes;
    for (const auto& [kernel, count] : registers_in(best == nullptr ? "" : contents_of(best))) {
        notes += "\n// For ptxas: registers " + kernel + " " + std::to_string(count) + "\n";
    }
    return notes;
}

std::optional<std::string> best_ptx(const char* binary, std::uint32_t capability) {
    const auto header = read_as<Header>(binary);
    require(header.magic == kHeaderMagic);
    std::vector<const char*> found;
    std::vector<const char*> cubins;
    for (std::uint64_t at = 0; at + sizeof(Entry) <= header.bytes;) {
        const char* place = binary + header.header_bytes + at;
        const auto entry = read_as<Entry>(place);
        at += entry.header_bytes + std::min(entry.bytes, header.bytes);
        require(entry.header_bytes >= sizeof(Entry) && at <= header.bytes);
        if (entry.kind == kPtx) {
            found.push_back(place);
        } else if (entry.kind == kCubin) {
            cubins.push_back(place);
        }
    }
    // -arch=sm_90a also leaves PTX for sm_90, for later GPUs.
    const auto distance = [capability](const char* place) {
        const auto entry = read_as<Entry>(place);
        const std::uint32_t built_for = entry.architecture;
        const bool is_specific = (entry.flags & kSpecific) != 0;
        return std::pair(built_for <= capability ? capability - built_for : built_for,
                         is_specific != (built_for == capability));
    };
    if (found.empty()) {
        return std::nullopt;
    }
    const std::string text = contents_of(*std::ranges::min_element(found, {}, distance));
    return text.substr(0, text.find('\0')) + register_notes(cubins, capability);
}

}  // namespace

std::vector<std::string> ptx_of(const void* wrapper, std::uint32_t capability) {
    const auto outer = read_as<Wrapper>(wrapper);
    require(outer.magic == kWrapperMagic);
    std::vector<const char*> binaries;
    for (const char* const* unit = outer.units; outer.version == 2 && *unit != nullptr; ++unit) {
        binaries.push_back(*unit);
    }
    std::vector<std::string> texts;
    for (const char* binary : binaries.empty() ? std::vector{outer.data} : binaries) {
        std::optional<std::string> text = best_ptx(binary, capability);
        if (!text) {
            throw NoPtx{
                "its kernels have machine code and no PTX. Rebuild it with -arch=sm_75, or add "
                "-gencode arch=compute_75,code=compute_75"};
        }
        texts.push_back(std::move(*text));
    }
    return texts;
}

}  // namespace warpscope::cudart
