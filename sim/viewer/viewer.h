// Answers the window's looks at one run.
#pragma once

#include <functional>

#include "session/experiment.h"
#include "session/playback.h"
#include "viewer/protocol/messages.h"

namespace warpscope {

class Viewer {
public:
    /// Replies with a View, after a Listing and an Analysis if the last ones no longer apply.
    void look(const protocol::Look& look, Playback& playback, const Experiment& experiment,
              const std::function<void(protocol::Reply)>& reply);

private:
    /// An instruction that was replayed to be looked at.
    struct Replayed {
        unsigned sm = 0;
        AccessName name = {};
        ProductReport report = {};
    };

    void add_product(protocol::View& view, const WarpReport& warp, const Playback& playback);
    void add_details(protocol::View& view, const Gpu& gpu, const Playback& playback);

    const Kernel* listed_ = nullptr;
    std::tuple<std::size_t, bool, int> analysed_ = {0, false, -1};
    AccessReport access_;
    unsigned access_sm_ = 0;
    Replayed product_;
    Replayed tile_;
};

}  // namespace warpscope
