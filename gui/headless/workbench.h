// A workspace wired to real servers, with no window.
#pragma once

#include "model/workspace.h"
#include "viewer/server.h"

namespace warpscope {

struct Workbench {
    /// Until nothing is left to ask or to answer.
    void settle() {
        for (bool busy = true; std::exchange(busy, false);) {
            if (is_comparing) {
                workspace.note_comparing();
            }
            for (gui::Workspace::Run& run : workspace.runs()) {
                run.model.view(static_cast<protocol::Detail>(details));
            }
            if (subject) {
                workspace.model().watch(*subject);
            }
            workspace.end_frame();
            std::vector<std::pair<unsigned, protocol::Message>> replies;
            for (auto& [channel, server] : servers) {
                busy = busy || server.has_work();
                for (protocol::Message& reply : server.work()) {
                    replies.emplace_back(channel, std::move(reply));
                }
            }
            for (const auto& [channel, reply] : replies) {
                workspace.receive(channel, reply);
            }
        }
    }

    gui::Model& load(const protocol::Load& setup) {
        workspace.model().load(setup);
        settle();
        return workspace.model();
    }

    bool is_comparing = true;        ///< As if the Compare panel were showing.
    unsigned details = 0;            ///< Those that other panels would ask for.
    std::optional<Subject> subject;  ///< Of the panel that would lead.
    std::map<unsigned, Server> servers;
    gui::Workspace workspace{[this](unsigned channel, const protocol::Message& request) {
        if (request.empty()) {
            servers.erase(channel);
        } else {
            servers[channel].receive(request);
        }
    }};
};

}  // namespace warpscope
