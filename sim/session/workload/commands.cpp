// The [[copy]] tables of a workload file, and their order among the launches.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "session/workload/workload_file.h"
#include "support/suggest.h"

namespace warpscope {
namespace {

bool goes_to_device(const WorkloadFile& file, const toml::table& copy) {
    file.refuse_other_keys(copy, {"buffer", "to", "first", "count", "stream"});
    return file.choice(file.required(copy, "to", "a copy"), "destination", {"device", "host"}) == 0;
}

/// `held` is the data of the copies so far, all of which the log keeps.
TransferCommand read_copy(const WorkloadFile& file, const toml::table& table,
                          const Resources& resources, Bytes& held) {
    const WorkloadBuffer& buffer = resources.buffer(file, file.required(table, "buffer", "a copy"));
    const Bytes size = size_of(buffer.type);
    const auto elements = static_cast<std::int64_t>(buffer.allocation.bytes / size);
    const toml::node* first_node = table.get("first");
    const std::int64_t first =
        first_node == nullptr ? 0 : file.integer(*first_node, "first", 0, elements - 1);
    const toml::node* count_node = table.get("count");
    const std::int64_t count = count_node == nullptr
                                   ? elements - first
                                   : file.integer(*count_node, "count", 1, elements - first);

    TransferCommand transfer = {buffer.allocation, goes_to_device(file, table),
                                static_cast<Bytes>(first) * size, static_cast<Bytes>(count) * size,
                                file.stream(table)};
    if (transfer.to_device) {
        held += transfer.bytes;
        if (held > kMaxInitialBytes) {
            file.fail(table, fmt::format("the copies to the device come to more than {} MiB",
                                         kMaxInitialBytes >> 20));
        }
        const auto part = std::span(buffer.on_host)
                              .subspan(static_cast<std::size_t>(transfer.offset),
                                       static_cast<std::size_t>(transfer.bytes));
        transfer.data = PagedBytes(buffer.allocation.address + transfer.offset, part);
    }
    return transfer;
}

}  // namespace

std::set<std::string> buffers_copied_in(const WorkloadFile& file) {
    std::set<std::string> names;
    for (const toml::table* copy : file.tables("copy")) {
        if (goes_to_device(file, *copy)) {
            names.insert(file.string(file.required(*copy, "buffer", "a copy"), "buffer"));
        }
    }
    return names;
}

void add_commands(const WorkloadFile& file, const Module& module, const Resources& resources,
                  CommandLog& log) {
    const toml::node* launches = file.root().get("launch");
    if (launches == nullptr || !launches->is_array_of_tables()) {
        file.fail(launches == nullptr ? file.root() : *launches,
                  "a workload needs at least one [[launch]], in double brackets");
    }
    std::vector<std::pair<const toml::table*, bool>> commands;  // With whether it is a launch.
    for (const std::string key : {"launch", "copy"}) {
        for (const toml::table* table : file.tables(key)) {
            commands.emplace_back(table, key == "launch");
        }
    }
    std::ranges::stable_sort(commands, [](const auto& a, const auto& b) {
        return a.first->source().begin < b.first->source().begin;
    });

    Bytes held = 0;
    for (const auto& [table, is_launch] : commands) {
        if (is_launch) {
            log.launch(module, read_launch(file, *table, *module.program, resources),
                       file.where(*table));
        } else {
            log.transfer(read_copy(file, *table, resources, held), file.where(*table));
        }
    }
}

}  // namespace warpscope
