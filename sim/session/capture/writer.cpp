#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "session/capture/capture.h"

namespace warpscope {
namespace {

using Json = nlohmann::json;

std::string_view text_of(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string line_of(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Turns a command into a record.
struct Describe {
    std::span<const Program* const> programs;
    Json header = {};
    PagedBytes data = {};

    void set(const char* kind, std::initializer_list<std::pair<const char*, Count>> numbers) {
        header["is"] = kind;
        for (const auto& [key, value] : numbers) {
            header[key] = value;
        }
    }

    void operator()(const Allocation& buffer) {
        set("allocate", {{"address", buffer.address},
                         {"bytes", buffer.bytes},
                         {"initialised", buffer.is_initialised},
                         {"mapped", buffer.is_mapped},
                         {"placement", static_cast<Count>(buffer.placement)}});
        header["name"] = buffer.name;
    }

    void operator()(const FreeCommand& free) { set("free", {{"address", free.address}}); }

    void operator()(const CopyCommand& copy) {
        set("write", {{"address", copy.destination}});
        data = copy.data;
    }

    void operator()(const HostWriteCommand& stores) {
        set("host_write", {{"address", stores.destination}, {"bytes", stores.data.size()}});
        data = stores.data;
        data.append(stores.before);
    }

    void operator()(const TransferCommand& copy) {
        set(copy.to_device ? "upload" : "download", {{"address", copy.buffer.address + copy.offset},
                                                     {"bytes", copy.bytes},
                                                     {"rows", copy.rows},
                                                     {"pitch", copy.pitch},
                                                     {"stream", copy.stream},
                                                     {"pageable", copy.is_pageable},
                                                     {"continues", copy.continues}});
        if (copy.pinned != 0) {
            header["pinned"] = copy.pinned;
            header["pinned_pitch"] = copy.pinned_pitch;
        }
        data = copy.data;
    }

    void operator()(const FillCommand& fill) {
        set("fill", {{"address", fill.destination},
                     {"bytes", fill.bytes},
                     {"source", fill.source},
                     {"value", static_cast<Count>(fill.value)},
                     {"stream", fill.stream},
                     {"rows", fill.rows},
                     {"pitch", fill.pitch},
                     {"source_pitch", fill.source_pitch},
                     {"continues", fill.continues}});
    }

    void operator()(const MigrateCommand& pages) {
        set("migrate", {{"address", pages.part.address},
                        {"bytes", pages.part.bytes},
                        {"to_device", pages.to_device},
                        {"stream", pages.stream}});
    }

    void operator()(const NonBlockingCommand& stream) {
        set("non_blocking", {{"stream", stream.number}});
    }

    void operator()(const HostWorkCommand& work) {
        set("host_work", {{"nanoseconds", work.nanoseconds}});
    }

    void operator()(const HostCallCommand& call) { set("host_call", {{"stream", call.stream}}); }

    void operator()(const HostReturnCommand& done) {
        set("host_return", {{"after", done.call}, {"nanoseconds", done.nanoseconds}});
        header["stores"] = Json::array();
        for (const HostWriteCommand& stores : done.stores) {
            header["stores"].push_back({stores.destination, stores.data.size()});
            data.append(stores.data);
            data.append(stores.before);
        }
    }

    void operator()(const Texture& texture) {
        const auto edge = [&](unsigned axis) {
            constexpr std::array<Count, 4> kAsCudaNumbersThem = {1, 3, 0, 2};
            return kAsCudaNumbersThem[static_cast<std::size_t>(texture.edge_along(axis))];
        };
        set("texture", {{"address", texture.address},
                        {"width", texture.width},
                        {"height", texture.height},
                        {"pitch", texture.pitch},
                        {"bits", 8 * size_of(texture.element)},
                        {"channels", texture.channels},
                        {"format", is_float(texture.element) ? 2 : !is_signed(texture.element)},
                        {"linear", texture.filter == Texture::Filter::Linear},
                        {"edge_x", edge(0)},
                        {"edge_y", edge(1)},
                        {"normalised_coordinates", texture.normalised_coordinates},
                        {"normalised_values", texture.normalised_values}});
        header["border"] = texture.border;
        if (texture.depth != 1 || texture.depth_edge != Texture::Edge::Clamp) {
            set("texture", {{"depth", texture.depth}, {"edge_z", edge(2)}});
        }
    }

    void operator()(const QueuedLaunch& launch) {
        const LaunchSite& site = *launch.site;
        const LaunchRequest& request = site.request;
        set("launch",
            {{"module", std::ranges::find(programs, site.module.program.get()) - programs.begin()},
             {"shared_bytes", request.dynamic_shared_bytes},
             {"stream", request.stream}});
        if (request.heap != 0 || request.grid_barrier != 0) {
            set("launch", {{"heap", request.heap}, {"grid_barrier", request.grid_barrier}});
        }
        if (request.is_in_graph) {
            header["in_graph"] = 1;
        }
        if (request.carve_out_percent) {
            header["carve_out"] = *request.carve_out_percent;
        }
        if (const std::optional<Dim3>& cluster = request.cluster) {
            header["cluster"] = std::array{cluster->x, cluster->y, cluster->z};
        }
        header["kernel"] = site.kernel().name;
        header["grid"] = std::array{request.grid.x, request.grid.y, request.grid.z};
        header["block"] = std::array{request.block.x, request.block.y, request.block.z};
        data.append(std::span(launch.parameters));
    }

    void operator()(const MarkCommand& mark) {
        set("mark", {{"stream", mark.stream}});
        if (mark.after) {
            header["after"] = *mark.after;
        }
    }

    void operator()(const WaitCommand& wait) {
        set("wait", {});
        if (wait.command) {
            header["after"] = *wait.command;
        }
    }
};

}  // namespace

void CaptureWriter::check_name(const std::string& path) {
    if (!is_capture(path)) {
        throw InputError({path}, "a capture's name must end in .wscap");
    }
}

CaptureWriter::CaptureWriter(const std::string& path) : file_(path) {
    check_name(path);
    write(kCaptureMagic);
    add_record(fmt::format(R"({{"is":"header","format":{}}})", kCaptureFormat));
}

void CaptureWriter::write(std::string_view bytes) {
    digest_.add(bytes);
    file_.write(bytes);
}

void CaptureWriter::add_record(const std::string& header, std::string_view data) {
    write(fmt::format("{} {}\n", data.size(), header));
    write(data);
}

void CaptureWriter::add_module(const Module& module, std::string_view ptx,
                               const Experiment& experiment) {
    const Program& program = *module.program;
    programs_.push_back(&program);
    Json header;
    header["is"] = "module";
    header["path"] = program.files[0];
    header["variables"] = Json::object();
    for (std::size_t i = 0; i < program.variables.size(); ++i) {
        header["variables"][program.variables[i].name] = module.variables[i];
    }
    if (experiment.compilation) {
        header["arrays"] = experiment.compilation->arrays_by_line;
    }
    add_record(line_of(header), ptx);
    for (const std::string& path : std::span(program.files).subspan(1)) {
        if (const auto text = experiment.source_text(path); text && sources_.insert(path).second) {
            add_record(line_of({{"is", "source"}, {"path", path}}), *text);
        }
    }
}

void CaptureWriter::add_commands(const CommandLog& log) {
    for (; commands_ < log.size(); ++commands_) {
        Describe record = {programs_};
        std::visit(record, log[commands_]);
        write(fmt::format("{} {}\n", record.data.size(), line_of(record.header)));
        record.data.for_each_piece([&](Bytes, auto bytes, auto) { write(text_of(bytes)); });
    }
}

void CaptureWriter::finish() {
    file_.write(digest_.text());
    file_.commit();
}

}  // namespace warpscope
