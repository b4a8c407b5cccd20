// The [[launch]] tables of a workload file.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "lowering/forms.h"
#include "ptx/demangle.h"
#include "session/workload/workload_file.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope {
namespace {

constexpr std::int64_t kMaxWord = 0xffffffff;
constexpr const char* kHowToPassHalves =
    ". If it is a half or a bfloat16, write { f16 = 1.5 } or { bf16 = 1.5 }";

class LaunchReader {
public:
    LaunchReader(const WorkloadFile& file, const Program& program, const Resources& resources)
        : file_(file), program_(program), resources_(resources) {}

    LaunchRequest read(const toml::table& table) const {
        file_.refuse_other_keys(table, {"kernel", "grid", "block", "cluster", "args",
                                        "shared_bytes", "registers", "stream"});
        LaunchRequest request;
        request.kernel = kernel_index(file_.required(table, "kernel", "a launch"));
        request.grid = shape(file_.required(table, "grid", "a launch"), "grid");
        request.block = shape(file_.required(table, "block", "a launch"), "block");
        if (const toml::node* cluster = table.get("cluster")) {
            request.cluster = shape(*cluster, "cluster");
        }
        request.parameters = arguments(table, program_.kernels[request.kernel]);
        if (const toml::node* bytes = table.get("shared_bytes")) {
            request.dynamic_shared_bytes =
                static_cast<Bytes>(file_.integer(*bytes, "shared_bytes", 0, kMaxWord));
        }
        if (const toml::node* registers = table.get("registers")) {
            request.registers = file_.integer(*registers, "registers", 1, 65535);
        }
        request.stream = file_.stream(table);
        return request;
    }

private:
    /// A mangled name wins, then a full source name, then one whose template arguments have the
    /// same values, then one without its template arguments or namespace.
    std::size_t kernel_index(const toml::node& node) const {
        const std::string name = file_.string(node, "kernel");
        std::array<std::vector<std::size_t>, 4> matches;
        const std::string plain = ptx::with_plain_values(ptx::source_name_of(name));
        std::vector<std::string> names;
        for (std::size_t i = 0; i < program_.kernels.size(); ++i) {
            const Kernel& kernel = program_.kernels[i];
            const std::string bare = kernel.source_name.substr(0, kernel.source_name.find('<'));
            const std::array<bool, 4> tests = {
                kernel.name == name, kernel.source_name == name,
                plain.ends_with('>') && ptx::with_plain_values(kernel.source_name) == plain,
                bare == name || bare.ends_with("::" + name)};
            if (const auto best = std::ranges::find(tests, true); best != tests.end()) {
                matches[static_cast<std::size_t>(best - tests.begin())].push_back(i);
            }
            names.push_back(kernel.source_name);
        }
        for (const std::vector<std::size_t>& found : matches) {
            if (found.size() == 1) {
                return found[0];
            }
            if (found.size() > 1) {
                file_.fail(node,
                           fmt::format("{} names {} kernels; use a mangled name, such as {} or {}",
                                       quote(name), found.size(), program_.kernels[found[0]].name,
                                       program_.kernels[found[1]].name));
            }
        }
        file_.fail(node, names.empty() ? program_.files[0] + " has no kernel"
                                       : unknown_name("kernel", name, names));
    }

    Dim3 shape(const toml::node& node, const std::string& what) const {
        std::array<std::uint32_t, 3> sizes = {1, 1, 1};
        const toml::array* list = node.as_array();
        const std::size_t count = list == nullptr ? 1 : list->size();
        if (count == 0 || count > sizes.size()) {
            file_.fail(node, what + " takes one to three numbers");
        }
        for (std::size_t axis = 0; axis < count; ++axis) {
            sizes[axis] = static_cast<std::uint32_t>(file_.integer(
                list == nullptr ? node : (*list)[axis], "each size of " + what, 1, kMaxWord));
        }
        return {sizes[0], sizes[1], sizes[2]};
    }

    std::vector<std::byte> arguments(const toml::table& table, const Kernel& kernel) const {
        const toml::node* node = table.get("args");
        const toml::array none;
        const toml::array& list = node == nullptr ? none : file_.array(*node, "args");
        if (list.size() != kernel.parameters.size()) {
            file_.fail(node == nullptr ? table : *node,
                       fmt::format("{} takes {}, not {}", quote(kernel.source_name),
                                   counted(kernel.parameters.size(), "argument"), list.size()));
        }
        std::vector<std::byte> bytes(kernel.parameter_bytes);
        for (std::size_t i = 0; i < list.size(); ++i) {
            const Parameter& parameter = kernel.parameters[i];
            const std::string what =
                fmt::format("argument {} of {}", i + 1, quote(kernel.source_name));
            if (const toml::table* typed = list[i].as_table()) {
                put_typed(*typed, parameter, what, &bytes[parameter.offset]);
            } else if (list[i].is_string() &&
                       (parameter.bytes == sizeof(TensorMap) ||
                        resources_.tensor_maps.contains(list[i].as_string()->get()))) {
                put_tensor_map(list[i], parameter, what, &bytes[parameter.offset]);
            } else if (parameter.type == Type::None) {
                file_.fail(list[i], what + " is a struct, which a workload file cannot pass" +
                                        (parameter.bytes == 2 ? kHowToPassHalves : ""));
            } else if (list[i].is_string()) {
                put_buffer(list[i], parameter, what, &bytes[parameter.offset]);
            } else {
                put_number(list[i], parameter, what, &bytes[parameter.offset]);
            }
        }
        return bytes;
    }

    void put_buffer(const toml::node& node, const Parameter& parameter, const std::string& what,
                    std::byte* out) const {
        const std::string name = node.as_string()->get();
        if (parameter.bytes != sizeof(Address) || is_float(parameter.type)) {
            file_.fail(node, fmt::format("{} is not a pointer, so it takes a number, not {}", what,
                                         quote(name)));
        }
        const auto texture = resources_.textures.find(name);
        const std::uint64_t value = texture != resources_.textures.end()
                                        ? texture->second
                                        : resources_.buffer(file_, node).allocation.address;
        std::memcpy(out, &value, sizeof value);
    }

    void put_tensor_map(const toml::node& node, const Parameter& parameter, const std::string& what,
                        std::byte* out) const {
        const std::string name = node.as_string()->get();
        const auto map = resources_.tensor_maps.find(name);
        if (map == resources_.tensor_maps.end()) {
            file_.fail(node, fmt::format("{} is a struct. If it is a CUtensorMap, name one of "
                                         "[tensor_maps], which has no {}",
                                         what, quote(name)));
        }
        if (parameter.bytes != sizeof(TensorMap)) {
            file_.fail(node, fmt::format("{} has {}, and a tensor map is passed by value, as 128",
                                         what, counted(parameter.bytes, "byte")));
        }
        std::memcpy(out, &map->second, sizeof(TensorMap));
    }

    void put_number(const toml::node& node, const Parameter& parameter, const std::string& what,
                    std::byte* out) const {
        const Number value = node.is_boolean()
                                 ? Number(std::int64_t{node.as_boolean()->get() ? 1 : 0})
                                 : file_.number(node, what + ", if not a buffer's name,");
        // nvcc declares an int as .u32, so either sign must pass. Clang may declare a float as
        // .b32.
        const bool untyped = parameter.type == Type::B32 || parameter.type == Type::B64;
        const bool real = is_float(parameter.type) || (untyped && node.is_floating_point());
        const Type type = type_named(fmt::format("{}{}", real ? 'f' : 'b', 8 * parameter.bytes));
        put(node, value, type, what, out);
    }

    /// As in { bf16 = 1.5 }. To PTX, a half is only a struct of two bytes.
    void put_typed(const toml::table& table, const Parameter& parameter, const std::string& what,
                   std::byte* out) const {
        const std::optional<Type> type =
            table.size() == 1 ? element_type(table.cbegin()->first.str()) : std::nullopt;
        if (!type) {
            file_.fail(table, what + ", if a table, must be a type and a number: { bf16 = 1.5 }");
        }
        if (size_of(*type) != parameter.bytes ||
            (is_float(parameter.type) && parameter.type != *type)) {
            file_.fail(table,
                       fmt::format("{}, which has {}, cannot be given as {}", what,
                                   counted(parameter.bytes, "byte"), element_type_name(*type)));
        }
        put(table, file_.number(table.cbegin()->second, what), *type, what, out);
    }

    void put(const toml::node& node, const Number& value, Type type, const std::string& what,
             std::byte* out) const {
        if (!encode(value, type, out)) {
            file_.fail(node, fmt::format("{} is {}, and cannot hold {}", what,
                                         element_type_name(type), to_string(value)));
        }
    }

    const WorkloadFile& file_;
    const Program& program_;
    const Resources& resources_;
};

}  // namespace

LaunchRequest read_launch(const WorkloadFile& file, const toml::table& table,
                          const Program& program, const Resources& resources) {
    return LaunchReader(file, program, resources).read(table);
}

}  // namespace warpscope
