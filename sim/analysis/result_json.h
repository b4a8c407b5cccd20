// A run's result as the JSON document of `warpscope run --json`.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "session/experiment.h"

namespace warpscope {

using Json = nlohmann::ordered_json;

struct Explanation;
struct Finding;

/// The only part of a result that depends on the machine that ran the simulator.
struct HostUsage {
    double seconds = 0;
    Bytes peak_bytes = 0;
};

/// For a run that is under way, the result so far. Without an explanation, gains are estimated.
Json result_json(const Gpu& gpu, const HostUsage& host, const Experiment* sources = nullptr,
                 const Explanation* explanation = nullptr);
/// The same, with what the compiler said and what `program`, if there is one, did.
Json result_json(const Gpu& gpu, const HostUsage& host, const Experiment& experiment,
                 const HostProgram* program, const Explanation* explanation = nullptr);

/// The same in two steps, so that the JSON of a million launches need not be held at once.
class ResultDocument {
public:
    enum class Launches : std::uint8_t { Begun, Finished };

    /// The arguments must outlive this.
    ResultDocument(const Gpu& gpu, const Experiment* sources, const Explanation& explanation,
                   Launches listed = Launches::Begun);

    /// The result with its lists of launches and copies left empty.
    Json frame(const HostUsage& host) const;
    /// With what the compiler said and what `program`, if there is one, did. It needs the sources.
    Json frame(const HostUsage& host, const HostProgram* program) const;

    Json filled(Json frame) const;
    /// Hands over the text of that in pieces.
    void write(const Json& frame, const std::function<void(std::string_view)>& put) const;

private:
    Json launch(std::size_t place) const;

    const Gpu& gpu_;
    const Experiment* sources_;
    const Explanation& said_;
    std::vector<std::uint32_t> launches_;
};

/// Without its findings.
Json launch_json(const LaunchResult& launch, const GpuConfig& config);
/// Only counts, under their names in a launch's object if they have one there.
Json counters_json(const Counters& counters);
Json finding_json(const Finding& finding);
Json occupancy_json(const Occupancy& occupancy);

/// Indented, and with any stray bytes of a file's name replaced.
std::string to_text(const Json& json);

}  // namespace warpscope
