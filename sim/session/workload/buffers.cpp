// The [buffers] of a workload file.
#include <fmt/core.h>

#include <set>

#include "session/workload/data_file.h"
#include "session/workload/formula.h"
#include "session/workload/workload_file.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope {
namespace {

using Data = std::vector<std::byte>;

Data from_list(const WorkloadFile& file, const std::string& name, Type type,
               const toml::array& list) {
    Data data(list.size() * size_of(type));
    for (std::size_t i = 0; i < list.size(); ++i) {
        Contents{name, type, list.size(), file.where(list[i])}.put(
            file.number(list[i], "each item of init"), i, data);
    }
    return data;
}

Data generated(const WorkloadFile& file, const std::string& name, Type type, const toml::node& init,
               std::size_t count) {
    if (const toml::table* table = init.as_table()) {
        file.refuse_other_keys(*table, {"formula"});
        const toml::node& text = file.required(*table, "formula", "init");
        Formula formula(file.string(text, "formula"), file.where(text));
        return Contents{name, type, count, file.where(text)}.fill(
            [&](std::size_t) { return formula.next(); });
    }
    const Contents contents = {name, type, count, file.where(init)};
    if (!init.is_string()) {
        const Number value = file.number(init, "init, if not a string, a list or a formula,");
        return contents.fill([&](std::size_t) { return value; });
    }
    const std::string kind = to_lower(init.as_string()->get());
    if (kind != "iota" && kind != "random") {
        file.fail(init, unknown_name("init", kind, {"iota", "random"}));
    }
    return kind == "iota" ? contents.iota() : contents.random();
}

class BufferReader {
public:
    BufferReader(const WorkloadFile& file, const std::string& name, const toml::node& node)
        : file_(file), name_(name), table_(file.table(node, "buffer " + quote(name))) {
        file.refuse_other_keys(table_, {"type", "count", "init", "file"});
        const toml::node& type_node = file.required(table_, "type", "buffer " + quote(name));
        const std::string type_name = file.string(type_node, "type");
        const std::optional<Type> type = element_type(type_name);
        if (!type) {
            file.fail(type_node, unknown_name("type", type_name, element_type_names()));
        }
        type_ = *type;
    }

    WorkloadBuffer add_to(CommandLog& log, Bytes& initial_bytes, bool copied_later) const {
        const toml::node* init = table_.get("init");
        const toml::node* path = table_.get("file");
        if (init != nullptr && path != nullptr) {
            file_.fail(*path, "a buffer takes 'init' or 'file', not both");
        }
        std::optional<Data> listed;
        if (path != nullptr) {
            const NamedFile data = file_.open(*path, "file");
            listed = read_data_file(data.bytes, data.path, type_);
        } else if (init != nullptr && init->is_array()) {
            listed = from_list(file_, name_, type_, *init->as_array());
        }
        const std::uint64_t count = count_of(listed, path != nullptr ? "file" : "list");
        Allocation buffer = log.allocate(name_, count * size_of(type_), file_.where(table_));
        Data data;
        if (listed || init != nullptr || copied_later) {
            initial_bytes += buffer.bytes;
            if (initial_bytes > kMaxInitialBytes) {
                file_.fail(
                    table_,
                    fmt::format(
                        "the buffers' initial data comes to {} MiB, and the limit is {}{}",
                        initial_bytes >> 20, kMaxInitialBytes >> 20,
                        sizeof(void*) == 4 ? " in WebAssembly; the desktop build takes more" : ""));
            }
            if (listed || init != nullptr) {
                data = listed
                           ? std::move(*listed)
                           : generated(file_, name_, type_, *init, static_cast<std::size_t>(count));
            }
        }
        if (copied_later) {
            data.resize(static_cast<std::size_t>(buffer.bytes));
            return {buffer, type_, std::move(data)};
        }
        log.copy_to_device(buffer, data);
        return {buffer, type_};
    }

private:
    std::uint64_t count_of(const std::optional<Data>& listed, std::string_view origin) const {
        const std::uint64_t present = listed ? listed->size() / size_of(type_) : 0;
        if (listed && present == 0) {
            file_.fail(table_, fmt::format("the {} has no values", origin));
        }
        if (listed && !table_.contains("count")) {
            return present;
        }
        const toml::node& node = file_.required(table_, "count", "buffer " + quote(name_));
        const auto count =
            static_cast<std::uint64_t>(file_.integer(node, "count", 1, std::int64_t{1} << 40));
        if (listed && count != present) {
            file_.fail(node, fmt::format("count is {}, but the {} has {}", count, origin,
                                         counted(present, "value")));
        }
        return count;
    }

    const WorkloadFile& file_;
    const std::string& name_;
    const toml::table& table_;
    Type type_ = Type::None;
};

}  // namespace

std::vector<std::byte> read_values(const WorkloadFile& file, const toml::node& node,
                                   const WorkloadBuffer& buffer) {
    const std::string& name = buffer.allocation.name;
    const auto count = static_cast<std::size_t>(buffer.allocation.bytes / size_of(buffer.type));
    Data data;
    if (const toml::table* table = node.as_table(); table != nullptr && table->contains("file")) {
        file.refuse_other_keys(*table, {"file"});
        const NamedFile values = file.open(*table->get("file"), "file");
        data = read_data_file(values.bytes, values.path, buffer.type);
    } else {
        data = node.is_array() ? from_list(file, name, buffer.type, *node.as_array())
                               : generated(file, name, buffer.type, node, count);
    }
    if (data.size() != buffer.allocation.bytes) {
        file.fail(node, fmt::format("{} has {}, but this gives {}", quote(name),
                                    counted(count, "element"), data.size() / size_of(buffer.type)));
    }
    return data;
}

Resources add_buffers(const WorkloadFile& file, CommandLog& log) {
    Resources resources;
    const std::set<std::string> copied = buffers_copied_in(file);
    Bytes initial_bytes = 0;
    if (const toml::node* table = file.root().get("buffers")) {
        for (const auto& [name, node] : in_file_order(file.table(*table, "buffers"))) {
            resources.buffers.push_back(
                BufferReader(file, name, *node).add_to(log, initial_bytes, copied.contains(name)));
        }
    }
    return resources;
}

}  // namespace warpscope
