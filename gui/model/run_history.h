// The runs of a program so far, so that the user can see what each change gained, and go back.
#pragma once

#include "model/diff.h"
#include "model/model.h"

namespace warpscope::gui {

struct Attempt {
    enum class Outcome : std::uint8_t { NotRun, Refused, Stopped, Failed, Finished };

    struct FileDiff {
        std::string name;
        std::vector<DiffLine> lines;
    };

    unsigned number = 0;  ///< Among those of its program, from 1.
    std::string lineage;
    protocol::Load setup;  ///< Without its files, which may be large.
    std::vector<SourceFile> sources;  ///< As the editor shows them.
    std::vector<SourceFile> originals;  ///< With any bytes that are not UTF-8.
    Outcome outcome = Outcome::NotRun;
    Cycle kernel_cycles = 0;
    double microseconds = 0;
    bool has_main = false;
    bool is_estimate = false;

    // Against the one before.
    std::vector<std::string> changes = {};  ///< To anything but the sources, in words.
    std::vector<FileDiff> diffs = {};

    bool has_time() const { return outcome == Outcome::Finished && kernel_cycles != 0; }
};

class RunHistory {
public:
    static constexpr std::size_t kMaxAttempts = 100;

    /// Call whenever the model has news. A run joins when it has ended, unless it is here already.
    void observe(const Model& model);
    /// So that going back loses nothing.
    void keep_unfinished(const Model& model);
    void clear() { attempts_.clear(); }

    /// Those of the model's program, the earliest first.
    std::vector<const Attempt*> of(const Model& model) const;
    /// Whether the model's editor and choices are those of this attempt.
    static bool is_current(const Attempt& attempt, const Model& model);
    /// The model's setup, with the attempt's sources and choices.
    static protocol::Load setup_of(const Attempt& attempt, const Model& model);

private:
    void add(Attempt attempt, const Model& model);

    std::deque<Attempt> attempts_;
    std::pair<const Model*, std::uint32_t> observed_;  ///< The last run that joined.
};

/// Such as "2.61× as fast", against the latest earlier one that has a time. Or nothing.
struct Gain {
    std::string words = {};
    double speedup = 1;
};
Gain gain_of(const std::vector<const Attempt*>& attempts, std::size_t index);

}  // namespace warpscope::gui
