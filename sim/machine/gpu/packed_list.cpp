// A patch is the string's length, and then runs: a count, the bytes skipped before it, and its own
// bytes. A count of 0 ends it. Past its end, a model reads as zeros.
#include "gpu/packed_list.h"

#include <algorithm>
#include <cstring>

namespace warpscope {
namespace {

/// A model that has gone stale is replaced, at a cost of at most a quarter more.
constexpr std::size_t kPatchesPerModel = 4;

/// Seven bits to a byte, the lowest first.
void put_number(std::size_t number, std::string& patch) {
    for (; number >= 0x80; number >>= 7) {
        patch += static_cast<char>(number | 0x80);
    }
    patch += static_cast<char>(number);
}

std::size_t take_number(const char*& patch) {
    std::size_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        const auto byte = static_cast<unsigned char>(*patch++);
        number |= std::size_t{byte & 0x7fU} << shift;
        if (byte < 0x80) {
            return number;
        }
    }
}

void add_patch(std::string_view model, std::string_view bytes, std::string& patch) {
    constexpr std::size_t kStride = 16;
    const std::size_t common = std::min(model.size(), bytes.size());
    const auto differs = [&](std::size_t at) { return bytes[at] != (at < common ? model[at] : 0); };
    put_number(bytes.size(), patch);
    for (std::size_t at = 0, done = 0; at < bytes.size();) {
        if (at + kStride <= common && std::memcmp(&bytes[at], &model[at], kStride) == 0) {
            at += kStride;
            continue;
        }
        while (at < bytes.size() && !differs(at)) {
            ++at;
        }
        const std::size_t first = at;
        while (at < bytes.size() && differs(at)) {
            ++at;
        }
        if (at != first) {
            put_number(at - first, patch);
            put_number(first - std::exchange(done, at), patch);
            patch += bytes.substr(first, at - first);
        }
    }
    put_number(0, patch);
}

}  // namespace

void PackedStrings::set(std::size_t index, std::uint64_t kind, std::string_view bytes) {
    Kind& own = kinds_[kind];
    if (!own.model || own.patch_bytes > kPatchesPerModel * own.model->size()) {
        own = {std::make_shared<std::string>(bytes)};
    }
    chunks_.resize(std::max(chunks_.size(), index / kChunkEntries + 1));
    std::shared_ptr<Chunk>& shared = chunks_[index / kChunkEntries];
    if (shared.use_count() != 1) {
        shared = shared ? std::make_shared<Chunk>(*shared) : std::make_shared<Chunk>();
    }
    Chunk& chunk = *shared;
    const auto model =
        static_cast<std::size_t>(std::ranges::find(chunk.models, own.model) - chunk.models.begin());
    if (model == chunk.models.size()) {
        chunk.models.push_back(own.model);
    }
    const std::size_t place = index % kChunkEntries;
    const std::size_t start = chunk.patches.size();
    chunk.entries.resize(std::max(chunk.entries.size(), place + 1));
    chunk.entries[place] = {static_cast<std::uint32_t>(model), static_cast<std::uint32_t>(start)};
    add_patch(*own.model, bytes, chunk.patches);
    own.patch_bytes += chunk.patches.size() - start;
    if (place + 1 == kChunkEntries) {
        chunk.patches.shrink_to_fit();
    }
}

std::string PackedStrings::at(std::size_t index, std::size_t most) const {
    const Chunk& chunk = *chunks_[index / kChunkEntries];
    const Entry entry = chunk.entries[index % kChunkEntries];
    const char* patch = &chunk.patches[entry.patch];
    const std::size_t size = std::min(take_number(patch), most);
    std::string bytes = chunk.models[entry.model]->substr(0, size);
    bytes.resize(size);
    std::size_t at = 0;
    while (const std::size_t count = take_number(patch)) {
        at += take_number(patch);
        if (at >= size) {
            break;
        }
        std::memcpy(&bytes[at], patch, std::min(count, size - at));
        patch += count;
        at += count;
    }
    return bytes;
}

}  // namespace warpscope
