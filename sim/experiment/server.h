// The simulator's end of the protocol. Its owner calls `work` for as long as there is any.
#pragma once

#include <deque>
#include <optional>

#include "experiment/protocol.h"
#include "host/host.h"

namespace warpscope {

class Server {
public:
    /// `read_file` serves the paths that are not among a Load's own files.
    explicit Server(FileReader read_file = {});

    void receive(const protocol::Message& request);

    bool has_work() const;
    /// Answers one request, or runs a few milliseconds ahead. Bad input is a reply, never a throw.
    std::vector<protocol::Message> work();

private:
    struct Open {
        Experiment experiment;
        std::shared_ptr<HostProgram> host;
        Playback playback;
        unsigned warp_slots = 0;
        Stopwatch stopwatch = {};
        double next_report_seconds = 0;
        bool end_reported = false;
        const Kernel* listed = nullptr;
    };

    void load(const protocol::Load& request);
    Experiment prepare(const protocol::Load& request, const FileReader& reader);
    void report_size(Open& run);
    void look(Open& run, const protocol::Look& request);
    void explore(Open& run);
    void reply(protocol::Reply body);
    void take_next_step();

    FileReader read_file_;
    std::uint32_t generation_ = 0;
    std::optional<protocol::Load> load_;
    std::optional<protocol::Look> look_;
    std::deque<TimelineRange> ranges_;
    std::optional<Open> run_;
    std::vector<protocol::Message> replies_;
};

}  // namespace warpscope
