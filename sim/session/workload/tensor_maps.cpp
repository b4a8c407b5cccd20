// The [tensor_maps] of a workload file.
#include <fmt/core.h>

#include <algorithm>

#include "functional/tensor_map_rules.h"
#include "session/workload/element.h"
#include "session/workload/workload_file.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope {
namespace {

template <class T>
void read_per_dimension(const WorkloadFile& file, const toml::node& node, const std::string& key,
                        std::span<T> fields, std::int64_t most) {
    const toml::array& list = file.array(node, key);
    if (list.size() != fields.size()) {
        file.fail(node, fmt::format("{} takes {} here", key, counted(fields.size(), "number")));
    }
    for (std::size_t i = 0; i < fields.size(); ++i) {
        fields[i] = static_cast<T>(file.integer(list[i], "each number of " + key, 1, most));
    }
}

/// A copy moves integers by their size alone.
std::uint8_t data_type_of(Type type) {
    const std::span types(kTensorMapTypes);
    const auto found = std::ranges::find_if(types, [type](Type known) {
        return known == type ||
               (size_of(type) <= 2 && !is_float(type) && size_of(known) == size_of(type));
    });
    return static_cast<std::uint8_t>(found - types.begin());
}

void read_dimensions(const WorkloadFile& file, const toml::table& table, TensorMap& map) {
    constexpr std::int64_t kMostStride = std::int64_t{1} << 40;
    const toml::node& shape = file.required(table, "shape", "a tensor map");
    const std::size_t rank = file.array(shape, "shape").size();
    if (rank == 0 || rank > kMaxTensorRank) {
        file.fail(shape, "shape takes one to five numbers");
    }
    map.rank = static_cast<std::uint8_t>(rank);
    read_per_dimension(file, shape, "shape", std::span(map.sizes).first(rank),
                       std::int64_t{1} << 32);
    read_per_dimension(file, file.required(table, "box", "a tensor map"), "box",
                       std::span(map.box).first(rank), 256);
    Bytes packed = size_of(map.type());
    for (std::size_t axis = 0; axis + 1 < rank; ++axis) {
        packed = map.sizes[axis] > kMostStride / packed ? kMostStride : packed * map.sizes[axis];
        map.strides[axis] = packed;
    }
    if (const toml::node* strides = table.get("stride_bytes")) {
        read_per_dimension(file, *strides, "stride_bytes", std::span(map.strides).first(rank - 1),
                           kMostStride);
    }
    std::fill_n(map.steps.begin(), rank, 1);
    if (const toml::node* steps = table.get("steps")) {
        read_per_dimension(file, *steps, "steps", std::span(map.steps).first(rank), 8);
        if (map.steps[0] != 1) {
            file.fail(*steps, "the first of steps must be 1");
        }
    }
}

bool lies_within(const TensorMap& map, Bytes bytes) {
    Bytes end = map.sizes[0] * size_of(map.type());
    for (unsigned axis = 1; axis < map.rank && end <= bytes; ++axis) {
        if (map.sizes[axis] - 1 > bytes / map.strides[axis - 1]) {
            return false;
        }
        end += (map.sizes[axis] - 1) * map.strides[axis - 1];
    }
    return end <= bytes;
}

TensorMap read_tensor_map(const WorkloadFile& file, const toml::table& table,
                          const WorkloadBuffer& buffer) {
    TensorMap map = {.address = buffer.allocation.address, .data_type = data_type_of(buffer.type)};
    read_dimensions(file, table, map);
    if (const toml::node* swizzle = table.get("swizzle")) {
        const std::int64_t span = swizzle->value_or(std::int64_t{0});
        if (span != 32 && span != 64 && span != 128) {
            file.fail(*swizzle, "swizzle must be 32, 64 or 128 bytes; leave it out for none");
        }
        map.swizzle_bytes = static_cast<std::uint8_t>(span);
    }
    if (const toml::node* fill = table.get("fill")) {
        map.fills_with_nan = static_cast<std::uint8_t>(file.choice(*fill, "fill", {"zero", "nan"}));
    }
    if (const std::string flaw = flaw_in(map); !flaw.empty()) {
        file.fail(table, "this tensor map is not valid: " + flaw);
    }
    if (!lies_within(map, buffer.allocation.bytes)) {
        file.fail(table, fmt::format("this tensor runs past the end of {}, which has {}",
                                     quote(buffer.allocation.name),
                                     counted(buffer.allocation.bytes, "byte")));
    }
    return map;
}

}  // namespace

void add_tensor_maps(const WorkloadFile& file, Resources& resources) {
    const toml::node* maps = file.root().get("tensor_maps");
    if (maps == nullptr) {
        return;
    }
    for (const auto& [name, node] : in_file_order(file.table(*maps, "tensor_maps"))) {
        const std::string what = "tensor map " + quote(name);
        const toml::table& table = file.table(*node, what);
        file.refuse_other_keys(
            table, {"buffer", "shape", "box", "stride_bytes", "steps", "swizzle", "fill"});
        const auto is_named = [&wanted = name](const WorkloadBuffer& buffer) {
            return buffer.allocation.name == wanted;
        };
        if (resources.textures.contains(name) || std::ranges::any_of(resources.buffers, is_named)) {
            file.fail(table, quote(name) + " is the name of a buffer or a texture already");
        }
        resources.tensor_maps[name] = read_tensor_map(
            file, table, resources.buffer(file, file.required(table, "buffer", what)));
    }
}

}  // namespace warpscope
