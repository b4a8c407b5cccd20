#include "viewer/wording.h"

#include "cuda/options.h"
#include "cuda/way_round.h"
#include "support/advice.h"
#include "support/text.h"

namespace warpscope {
namespace {

struct Wording {
    std::string_view command_line;
    std::string_view window;
};

constexpr auto kWordings = std::to_array<Wording>({
    {advice::kHeaderFolders, "has not been opened. If it is yours, add it with \"Open files\""},
    {advice::kKeepBranches, "tick \"Keep branches as written\" in the Setup panel to keep it"},
    {advice::kForgiveReads,
     "\"Forgive stray reads\" in the Setup panel makes such a read a warning"},
    {advice::kSupplyInput, "type it under \"Input\" in the Setup panel"},
    {advice::kSupplyFile, "add it with \"Open files\""},
    {advice::kHostStepLimit, "the most that the window runs"},
    {advice::kCycleLimit, "the most that the window runs"},
    {advice::kReplaceCycleLimit, "If the loop does end, give each thread less work"},
    {advice::kWriteWorkload,
     "Open the CUDA C that it was compiled from, and launch that from the Setup panel"},
    {advice::kRandomScheduler, "Any ready warp, drawn at random"},
    {cuda::kWayRound,
     "nvcc can build it, and the manual's \"Programs from nvcc\" says how to make a capture of its "
     "run, which opens here"},
    {cuda::kNeverDefined,
     " is declared but never defined. If it is in another source file, add that with \"Open "
     "files\", or #include it"},
});

void reword(std::string& text) {
    text = in_window_terms(std::move(text));
}

void reword(std::vector<protocol::Problem>& problems) {
    for (protocol::Problem& problem : problems) {
        reword(problem.message);
    }
}

void reword(std::vector<Finding>& findings) {
    for (Finding& finding : findings) {
        reword(finding.message);
    }
}

}  // namespace

std::string in_window_terms(std::string message) {
    for (const auto& [command_line, window] : kWordings) {
        message = replaced(std::move(message), command_line, window);
    }
    return message;
}

protocol::Reply with_window_terms(protocol::Reply reply) {
    if (auto* failed = std::get_if<protocol::Failed>(&reply)) {
        reword(failed->message);
        reword(failed->problems);
    } else if (auto* explored = std::get_if<protocol::Explored>(&reply)) {
        reword(explored->fault);
        reword(explored->remarks);
        reword(explored->problems);
        reword(explored->looping.message);
        reword(explored->unsound);
    } else if (auto* checked = std::get_if<protocol::Checked>(&reply)) {
        reword(checked->message);
        reword(checked->problem.message);
    } else if (auto* catalogue = std::get_if<protocol::Catalogue>(&reply)) {
        for (Choice& scheduler : catalogue->schedulers) {
            reword(scheduler.summary);
        }
    } else if (auto* graded = std::get_if<protocol::Graded>(&reply)) {
        for (Grade::Item& item : graded->grade.items) {
            reword(item.message);
            reword(item.findings);
        }
    } else if (auto* verdict = std::get_if<Verdict>(&reply)) {
        reword(verdict->findings);
    } else if (auto* forecast = std::get_if<Forecast>(&reply)) {
        reword(forecast->findings);
    }
    return reply;
}

}  // namespace warpscope
