// A server that is given one file at a time, and what it answers.
#pragma once

#include "harness/testing.h"
#include "viewer/server.h"

namespace warpscope::test {

struct Answers {
    LaunchForm form = {};
    protocol::Catalogue catalogue = {};
    protocol::Failed failed = {};
    protocol::Explored explored = {};
    protocol::Checked checked = {};

    /// What the program printed, or else why it did not run to its end.
    std::string outcome() const { return explored.printed + explored.fault + failed.message; }
};

inline Answers answers_to(const protocol::Load& load) {
    Server server;
    server.receive(protocol::encode_request({1, load}));
    Answers answers;
    const auto keep = []<class Body>(const protocol::Reply& reply, Body& place) {
        if (const Body* body = std::get_if<Body>(&reply)) {
            place = *body;
        }
    };
    while (server.has_work()) {
        for (const protocol::Message& message : server.work()) {
            const protocol::Reply reply = protocol::decode_reply(message).body;
            keep(reply, answers.form);
            keep(reply, answers.catalogue);
            keep(reply, answers.failed);
            keep(reply, answers.explored);
            keep(reply, answers.checked);
        }
    }
    return answers;
}

inline protocol::Load load_of(const std::string& source, const LaunchForm& form = {}) {
    return {"k.cu", "mini", "gto", {}, {{"k.cu", source}}, {.form = form, .functional = true}};
}

}  // namespace warpscope::test
