// The simulator's end of the protocol. Its owner calls `work` for as long as there is any.
#pragma once

#include <deque>
#include <optional>

#include "analysis/explainer.h"
#include "analysis/forecaster.h"
#include "course/grader.h"
#include "session/loop_watch.h"
#include "support/os/host.h"
#include "viewer/background_check.h"
#include "viewer/inspect/search.h"
#include "viewer/viewer.h"

namespace warpscope {

class Server {
public:
    /// `read_file` serves the paths that are not among a Load's own files.
    explicit Server(FileReader read_file = {});

    void receive(const protocol::Message& request);

    bool has_work() const;
    /// Does a few milliseconds of the most urgent work. Bad input is a reply, never a throw.
    std::vector<protocol::Message> work();

private:
    /// A shorter run goes straight to its results.
    static constexpr double kFirstForecastSeconds = 1;

    struct Open {
        Experiment experiment;
        std::shared_ptr<HostProgram> host;
        Playback playback;
        Viewer viewer = {};
        std::pair<unsigned, unsigned> rows = {};  ///< The slots and kinds of the last Loaded.
        Stopwatch stopwatch = {};
        LoopWatch loops = {};
        Forecaster forecaster = {};
        double next_forecast_seconds = kFirstForecastSeconds;
        bool is_on_course = false;  ///< As the last forecast said of its launch.
        double next_report_seconds = 0;
        double next_history_seconds = 0;
        bool end_reported = false;
        /// From the run's end to its own. It gets only the time that nothing else wants.
        std::optional<BackgroundCheck> check = {};
        bool may_explain = false;  ///< It has finished, and its experiments have not begun.
        std::unique_ptr<Explainer> explainer = {};  ///< Until they end. They follow the checks.
    };

    /// What has been asked of the present run, and has no answer yet.
    struct Asked {
        std::optional<protocol::Look> look;
        std::optional<Timeline> timeline;
        std::optional<Search> search;
        std::deque<protocol::Export> exports;
        std::optional<OutputRequest> output;
        bool cancel = false;
        bool explain = false;
    };

    void take(protocol::Load request);
    void take(protocol::Look request) { asked_.look = std::move(request); }
    void take(TimelineRange request) { asked_.timeline = Timeline{request}; }
    void take(SearchRequest request) { asked_.search.emplace(std::move(request)); }
    void take(protocol::Cancel /*request*/) { asked_.cancel = true; }
    void take(protocol::Export request) { asked_.exports.push_back(request); }
    void take(OutputRequest request) { asked_.output = std::move(request); }
    void take(protocol::Explain /*request*/) { asked_.explain = true; }

    void take(const protocol::ReadCourse& request);
    void take(protocol::Submit request) { submitted_ = std::move(request); }

    void take_next_step();
    void grade();
    void load(const protocol::Load& request);
    bool answer(Open& run);
    void explore(Open& run);
    void foresee(Open& run);
    void begin_checks(Open& run);
    void continue_checks(BackgroundCheck& check);
    void continue_experiments(Open& run);
    void report_size(Open& run);
    void reply(protocol::Reply body);

    FileReader read_file_;
    std::uint32_t generation_ = 0;
    std::optional<protocol::Load> load_;
    Asked asked_;
    std::optional<Open> run_;
    std::optional<protocol::Submit> submitted_;
    std::unique_ptr<Exercise> exercise_;
    std::optional<Grader> grader_;
    std::vector<protocol::Message> replies_;
};

}  // namespace warpscope
