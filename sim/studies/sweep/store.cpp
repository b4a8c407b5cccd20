#include "studies/sweep/store.h"

#include <fmt/ranges.h>

#include <cstdio>

#include "session/checkpoint.h"
#include "session/run.h"
#include "studies/sweep/figures.h"
#include "support/digest.h"
#include "support/os/host.h"
#include "support/os/signals.h"

namespace warpscope::sweep {
namespace {

constexpr int kRecordFormat = 1;

using Digests = std::map<std::string, std::string>;
using Opener = decltype(HostOptions::open);

/// A path is any bytes, and JSON holds only Unicode. So some are written as in a URL.
Json stored(const Digests& digests) {
    Json json = Json::object();
    for (const auto& [path, digest] : digests) {
        std::string key;
        for (const unsigned char byte : path) {
            key += byte == '%' || byte > '~' ? fmt::format("%{:02X}", byte)
                                             : std::string(1, static_cast<char>(byte));
        }
        json[key] = digest;
    }
    return json;
}

std::string path_in(std::string_view key) {
    std::string path;
    for (std::size_t at = 0; at < key.size(); at += key[at] == '%' ? 3 : 1) {
        path +=
            key[at] == '%'
                ? static_cast<char>(parse_integer<unsigned>(key.substr(at + 1, 2), 16).value_or(0))
                : key[at];
    }
    return path;
}

std::optional<std::string> from_disk(const std::string& path) {
    try {
        return read_host_file(path);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

std::string digest_if_there(const std::optional<std::string>& bytes) {
    return bytes ? digest_of(*bytes) : "";
}

/// `known` saves reading a file for each point.
bool are_unchanged(const Json& files, const Opener& open, Digests& known) {
    for (const auto& [key, digest] : files.items()) {
        const std::string path = path_in(key);
        if (!known.contains(path)) {
            known[path] = open ? digest_if_there(open(path)) : "";
        }
        if (known[path] != digest.get<std::string>()) {
            return false;
        }
    }
    return true;
}

void resume(const Checkpoints& checkpoints, const std::string& path, Gpu& gpu) {
    try {
        checkpoints.restore(gpu, path);
    } catch (const InputError&) {
        return;  // There is none, or the files have changed since. Either way it starts afresh.
    }
}

/// Returns false if it was stopped.
bool measure(const ExperimentRequest& request, const std::string& checkpoint, FileDigests& files,
             Json& record) {
    const Stopwatch stopwatch;
    const Experiment experiment = prepare_experiment(request, noting_reader(files));
    const bool can_checkpoint = Checkpoints::why_not(experiment).empty();
    const Checkpoints checkpoints(request, experiment, files);
    Run run(experiment, Run::Log::Dropped);
    if (can_checkpoint) {
        resume(checkpoints, checkpoint, run.gpu);
    }
    const HostProgram* host = run.host.get();
    while (status_of(run.gpu, host) == RunStatus::Running) {
        if (Signals::stop_request() != 0) {
            if (can_checkpoint) {
                checkpoints.save(run.gpu, checkpoint);
            }
            return false;
        }
        run.run_slice();
    }
    if (const std::string failure = failure_of(run.gpu, host); !failure.empty()) {
        record["error"] = failure;
    }
    if (status_of(run.gpu, host) == RunStatus::Faulted) {
        return true;
    }
    record["figures"] = figures_of(run.gpu);
    // They weigh the launches' rates, and are in the order of the result's launches.
    for (const std::uint32_t index : run.gpu.launches_by_number()) {
        record["busy_cycles"].push_back(run.gpu.launch_as_begun(index).busy_cycles());
    }
    record["result"] =
        result_json(run.gpu, {stopwatch.seconds(), peak_host_bytes()}, experiment, host);
    return true;
}

}  // namespace

Store::Store(std::string folder, std::string supplied)
    : folder_(std::move(folder)), supplied_(std::move(supplied)) {
    make_host_folder(folder_ + "/points");
}

std::string Store::key_of(const ExperimentRequest& request) const {
    const HostOptions& host = request.host;
    return digest_of(fmt::format(
        "{}", std::tuple(build_identity(), policy_identity(request), request.input, request.gpu,
                         request.set, describe(request.options), describe(request.compile),
                         host.arguments, digest_of(host.input), host.max_steps, supplied_)));
}

std::string Store::path_of(const ExperimentRequest& request, const char* extension) const {
    return folder_ + "/points/" + key_of(request) + extension;
}

std::optional<Json> Store::find(const ExperimentRequest& request, std::span<const Metric> metrics) {
    const std::string path = path_of(request, ".json");
    if (!host_file_exists(path)) {
        return std::nullopt;
    }
    try {
        const auto is_needed = [&](int depth, Json::parse_event_t event, const Json& parsed) {
            return depth != 1 || event != Json::parse_event_t::key || parsed != "result" ||
                   !metrics.empty();
        };
        Json record = Json::parse(read_host_file(path), is_needed);
        if (!are_unchanged(record.at("files"), from_disk, on_disk_) ||
            !are_unchanged(record.at("opened"), request.host.open, given_)) {
            return std::nullopt;
        }
        Json values = Json::array();
        for (const Metric& metric : metrics) {
            values.push_back(metric.value_in(record));
        }
        record.erase("result");
        record.erase("busy_cycles");
        record["metrics"] = std::move(values);
        return record;
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

FileDigests Store::files_read() const {
    FileDigests files = {on_disk_, ""};
    for (const auto& [path, digest] : given_) {
        files.by_path[path] += digest;
    }
    return files;
}

void Store::run(ExperimentRequest request) const {
    FileDigests files;
    Digests opened;
    request.host.open = [&opened, open = request.host.open](const std::string& path) {
        std::optional<std::string> bytes = open ? open(path) : std::nullopt;
        opened[path] = digest_if_there(bytes);
        return bytes;
    };
    Json record;
    record["format"] = kRecordFormat;
    record["version"] = build_identity();
    record["input"] = request.input;
    record["set"] = request.set;
    const std::string checkpoint = path_of(request, ".checkpoint");
    try {
        if (!measure(request, checkpoint, files, record)) {
            return;
        }
    } catch (const InputError& error) {
        if (Signals::stop_request() != 0) {
            throw;  // The checkpoint could not be written, which is no fault of the point's.
        }
        record["error"] = error.what();
    }
    record["files"] = stored(files.by_path);
    record["opened"] = stored(opened);
    replace_host_file(path_of(request, ".json"), to_text(record) + "\n");
    std::remove(checkpoint.c_str());
}

}  // namespace warpscope::sweep
