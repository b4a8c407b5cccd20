// The runs of a program so far, so that the user can see what each change gained, and go back.
#pragma once

#include <tuple>

#include "model/diff.h"
#include "model/model.h"

namespace warpscope::gui {

struct Attempt {
    /// Stored by number.
    enum class Outcome : std::uint8_t { NotRun, Refused, Stopped, Failed, Finished };

    struct FileDiff {
        std::string name;
        std::vector<DiffLine> lines;
    };

    unsigned number = 0;    ///< Among those of its program, from 1.
    unsigned parent = 0;    ///< The one that it was made from, or 0.
    unsigned sequence = 0;  ///< The highest is that of the program's latest run.
    protocol::Load setup;   ///< Without its files, which may be large. The input names the program.
    std::vector<SourceFile> originals;  ///< With any bytes that are not UTF-8.
    Outcome outcome = Outcome::NotRun;
    Cycle kernel_cycles = 0;
    double microseconds = 0;
    bool has_main = false;
    bool is_estimate = false;
    bool has_fault = false;  ///< By the checks.

    // These follow from the rest.
    std::vector<SourceFile> sources = {};   ///< As the editor shows them.
    std::vector<std::string> changes = {};  ///< Since its parent, to anything but the sources.
    std::vector<FileDiff> diffs = {};

    bool has_time() const { return outcome == Outcome::Finished && kernel_cycles != 0; }
};

/// Such as "2.61× as fast as run 1". Empty if there is nothing to compare with.
struct Gain {
    std::string words = {};
    double speedup = 1;
};

class RunHistory {
public:
    static constexpr std::size_t kMaxAttempts = 100;
    /// Of sources, since the page stores them all at each edit. The latest few stay in any case.
    static constexpr std::size_t kMaxBytes = std::size_t{1} << 19;

    /// Call whenever the model has news. A run joins when it has ended, unless it is here already.
    void observe(Model& model, unsigned channel);
    /// So that going back to `target` loses nothing.
    void keep_unfinished(const Model& model, const Attempt& target);
    /// Drops those of other programs.
    void keep_only(const Model& model);

    /// Those of the model's program, the earliest first.
    std::vector<const Attempt*> of(const Model& model) const;
    /// Against the nearest that it was made from which has a time.
    Gain gain_of(const Attempt& attempt) const;
    /// Whether the model's editor and choices are those of this attempt.
    static bool is_current(const Attempt& attempt, const Model& model);
    /// The model's setup, with the attempt's sources and choices.
    static protocol::Load setup_of(const Attempt& attempt, const Model& model);

    /// As JSON, or nothing if it is empty. It is for the user's own storage, and never for a link.
    const std::string& save() const;
    /// What cannot be read gives an empty history.
    void restore(const std::string& json);

private:
    const Attempt* parent_of(const Attempt& attempt) const;
    void rename(const std::string& from, const std::string& to);
    void add(Attempt attempt);
    void append(Attempt attempt);

    std::deque<Attempt> attempts_;
    std::tuple<unsigned, std::uint32_t, bool> observed_;  ///< Channel, generation, and any fault.
    mutable std::optional<std::string> saved_;
};

}  // namespace warpscope::gui
