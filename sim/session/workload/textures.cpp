// The [textures] of a workload file.
#include <algorithm>

#include "session/workload/workload_file.h"
#include "support/suggest.h"

namespace warpscope {
namespace {

std::array<Texture::Edge, 2> read_edges(const WorkloadFile& file, const toml::node& node) {
    const auto edge = [&](const toml::node& word) {
        return static_cast<Texture::Edge>(
            file.choice(word, "address mode", {"clamp", "border", "wrap", "mirror"}));
    };
    const toml::array* list = node.as_array();
    if (list != nullptr && list->size() != 2) {
        file.fail(node, "address takes one mode, or a list of two for x and y");
    }
    return {edge(list == nullptr ? node : (*list)[0]), edge(list == nullptr ? node : (*list)[1])};
}

Texture read_texture(const WorkloadFile& file, const toml::table& table,
                     const WorkloadBuffer& buffer) {
    const auto number = [&](const char* key, Bytes fallback) {
        constexpr std::int64_t kMost = std::int64_t{1} << 30;
        const toml::node* node = table.get(key);
        return static_cast<std::uint32_t>(
            node == nullptr ? std::min<Bytes>(fallback, kMost)
                            : static_cast<Bytes>(file.integer(*node, key, 1, kMost)));
    };
    const auto flag = [&](const char* key) {
        const toml::node* node = table.get(key);
        if (node != nullptr && !node->is_boolean()) {
            file.fail(*node, std::string(key) + " must be true or false");
        }
        return node != nullptr && node->as_boolean()->get();
    };

    if (buffer.type == Type::Bf16) {
        file.fail(table, "a texture cannot hold bf16");
    }
    Texture texture = {.element = buffer.type, .channels = number("channels", 1)};
    const Bytes texels = buffer.allocation.bytes / size_of(buffer.type) / texture.channels;
    texture.width = number("width", texels / number("height", 1));
    texture.height = number("height", texels / std::max(texture.width, 1U));
    if (const toml::node* filter = table.get("filter")) {
        texture.filter =
            static_cast<Texture::Filter>(file.choice(*filter, "filter", {"point", "linear"}));
    }
    if (const toml::node* address = table.get("address")) {
        texture.edges = read_edges(file, *address);
        // A border along y would take half the weight of every sample of a row.
        if (texture.height == 1 && texture.filter == Texture::Filter::Linear &&
            !address->is_array()) {
            texture.edges[1] = Texture::Edge::Clamp;
        }
    }
    texture.normalised_coordinates = flag("normalized_coords");
    texture.normalised_values = flag("normalized_float");
    return texture;
}

}  // namespace

void add_textures(const WorkloadFile& file, Resources& resources, CommandLog& log) {
    const toml::node* textures = file.root().get("textures");
    if (textures == nullptr) {
        return;
    }
    for (const auto& [name, node] : in_file_order(file.table(*textures, "textures"))) {
        const toml::table& table = file.table(*node, "texture " + quote(name));
        file.refuse_other_keys(table, {"buffer", "width", "height", "channels", "filter", "address",
                                       "normalized_coords", "normalized_float"});
        for (const WorkloadBuffer& buffer : resources.buffers) {
            if (buffer.allocation.name == name) {
                file.fail(table, quote(name) + " is the name of a buffer already");
            }
        }
        const WorkloadBuffer& buffer =
            resources.buffer(file, file.required(table, "buffer", "texture " + quote(name)));
        resources.textures[name] = log.create_texture(
            buffer.allocation, read_texture(file, table, buffer), file.where(table));
    }
}

}  // namespace warpscope
