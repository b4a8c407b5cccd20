#include "model/run_history.h"

#include <fmt/core.h>
#include <utf8.h>

#include "reports/ratio.h"
#include "support/paths.h"
#include "support/text.h"

namespace warpscope::gui {
namespace {

using Outcome = Attempt::Outcome;

std::string describe(const LaunchForm& form) {
    std::string words = fmt::format("{}<<<({}), ({}), {}>>>(", form.kernel, form.grid, form.block,
                                    form.shared_bytes);
    for (const LaunchForm::Argument& argument : form.arguments) {
        words += (&argument == form.arguments.data() ? "" : ", ") + argument.value +
                 (argument.contents.empty() ? "" : " of " + argument.contents);
    }
    return form.kernel.empty() ? "by main" : words + ")";
}

std::vector<std::string> changes_between(const protocol::Load& before, const protocol::Load& now) {
    std::vector<std::string> changes;
    const auto note = [&](const std::string& what, const std::string& old, const std::string& own) {
        if (old != own) {
            changes.push_back(
                printable(fmt::format("{}: {}, in place of {}", what, own.empty() ? "none" : own,
                                      old.empty() ? "none" : old)));
        }
    };
    note("GPU", before.gpu, now.gpu);
    note("Scheduler", before.scheduler, now.scheduler);
    std::map<std::string, std::string> keys = before.settings;
    keys.insert(now.settings.begin(), now.settings.end());
    for (const auto& each : keys) {
        const auto value_in = [&](const protocol::Load& setup) {
            return setup.settings.contains(each.first) ? setup.settings.at(each.first)
                                                       : "the GPU's own";
        };
        note(each.first, value_in(before), value_in(now));
    }
    note("Arguments", before.program.arguments, now.program.arguments);
    note("Input", before.program.standard_input, now.program.standard_input);
    note("Launch", describe(before.program.form), describe(now.program.form));
    using Options = protocol::ProgramOptions;
    for (const auto& [what, flag] : {std::pair("Branches as written", &Options::keep_branches),
                                     {"Stop at the checks", &Options::check},
                                     {"Functional mode", &Options::functional},
                                     {"Sampled mode", &Options::sample}}) {
        note(what, before.program.*flag ? "on" : "off", now.program.*flag ? "on" : "off");
    }
    return changes;
}

/// The first file is the program, whatever it has been called.
const SourceFile* counterpart(const std::vector<SourceFile>& own, std::size_t index,
                              const std::vector<SourceFile>& others) {
    const auto found =
        index == 0 ? others.begin() : std::ranges::find(others, own[index].name, &SourceFile::name);
    return found == others.end() ? nullptr : &*found;
}

bool has_text(const SourceFile* file, const std::string& text) {
    return file != nullptr && file->text == text;
}

bool has_all(const std::vector<SourceFile>& files, const std::vector<SourceFile>& wanted) {
    for (std::size_t index = 0; index < wanted.size(); ++index) {
        if (!has_text(counterpart(wanted, index, files), wanted[index].text)) {
            return false;
        }
    }
    return true;
}

Attempt attempt_of(const Model& model, const std::vector<SourceFile>& sources) {
    const protocol::Load& setup = model.setup();
    std::vector<SourceFile> shown = sources;
    for (SourceFile& file : shown) {
        file.text = utf8::replace_invalid(file.text);
    }
    return {
        0,
        model.lineage(),
        {model.input_as_edited(), setup.gpu, setup.scheduler, setup.settings, {}, setup.program},
        std::move(shown), sources};
}

Outcome outcome_of(const Model& model) {
    if (!model.loaded()) {
        return Outcome::Refused;
    }
    if (model.explored().status != RunStatus::Finished) {
        return Outcome::Stopped;
    }
    return model.explored().unsound.empty() ? Outcome::Finished : Outcome::Failed;
}

}  // namespace

void RunHistory::observe(const Model& model) {
    const bool has_ended = model.run_ended() || !model.error().empty();
    const std::pair run(&model, model.generation());
    if (!has_ended || model.sources_as_run().empty() || !model.setup().what_if.is_none() ||
        std::exchange(observed_, run) == run) {
        return;
    }
    Attempt attempt = attempt_of(model, model.sources_as_run());
    // A program that was pasted while the run went on has no part in it.
    if (attempt.setup.input != model.setup().input && attempt.lineage == attempt.setup.input) {
        return;
    }
    attempt.outcome = outcome_of(model);
    if (const std::optional<protocol::Loaded>& loaded = model.loaded()) {
        attempt.kernel_cycles = model.kernel_cycles();
        attempt.microseconds = ratio(attempt.kernel_cycles, Count{loaded->machine.chip.clock_mhz});
        attempt.has_main = loaded->has_main;
        attempt.is_estimate = model.explored().estimated;
    }
    add(std::move(attempt), model);
}

void RunHistory::keep_unfinished(const Model& model) {
    const auto is_it = [&](const Attempt* attempt) { return is_current(*attempt, model); };
    if (std::ranges::none_of(of(model), is_it)) {
        add(attempt_of(model, model.sources()), model);
    }
}

void RunHistory::add(Attempt attempt, const Model& model) {
    const std::vector<const Attempt*> earlier = of(model);
    for (Attempt& known : attempts_) {
        if (std::ranges::count(earlier, &known) != 0 && has_all(known.sources, attempt.sources) &&
            changes_between(known.setup, attempt.setup).empty()) {
            // Its data may have changed, and so may its time.
            attempt.number = known.number;
            attempt.changes = std::move(known.changes);
            attempt.diffs = std::move(known.diffs);
            attempt.setup.input = known.setup.input;
            known = std::move(attempt);
            return;
        }
    }
    attempt.number = earlier.empty() ? 1 : earlier.back()->number + 1;
    if (!earlier.empty()) {
        const Attempt& last = *earlier.back();
        attempt.changes = changes_between(last.setup, attempt.setup);
        for (std::size_t index = 0; index < attempt.sources.size(); ++index) {
            const SourceFile& file = attempt.sources[index];
            const SourceFile* old = counterpart(attempt.sources, index, last.sources);
            // An example's own workload file is no change of the user's.
            if (old != nullptr && !has_text(old, file.text)) {
                attempt.diffs.push_back({std::string(file_name(file.name)),
                                         diff_lines(old->text, file.text)});
            }
        }
    }
    if (attempts_.size() == kMaxAttempts) {
        attempts_.pop_front();
    }
    attempts_.push_back(std::move(attempt));
}

/// An example that is chosen afresh does not offer to overwrite its edited copies.
std::vector<const Attempt*> RunHistory::of(const Model& model) const {
    const std::string lineage = model.lineage();
    const bool is_example = !names_a_file(model.input_as_edited());
    std::vector<const Attempt*> own;
    for (const Attempt& attempt : attempts_) {
        if (attempt.lineage == lineage && !(is_example && names_a_file(attempt.setup.input))) {
            own.push_back(&attempt);
        }
    }
    return own;
}

bool RunHistory::is_current(const Attempt& attempt, const Model& model) {
    const bool is_example = !names_a_file(attempt.setup.input);
    return (is_example ? has_text(model.sources().data(), attempt.sources[0].text)
                       : has_all(model.sources(), attempt.sources)) &&
           changes_between(attempt.setup, model.setup()).empty();
}

protocol::Load RunHistory::setup_of(const Attempt& attempt, const Model& model) {
    protocol::Load setup = model.setup_as_edited();
    setup.gpu = attempt.setup.gpu;
    setup.scheduler = attempt.setup.scheduler;
    setup.settings = attempt.setup.settings;
    setup.program = attempt.setup.program;
    setup.what_if = {};
    // An example's other file is its workload, which an edited copy does without.
    const std::size_t count = names_a_file(attempt.setup.input) ? attempt.sources.size() : 1;
    for (std::size_t index = 0; index < count; ++index) {
        const SourceFile& old = attempt.sources[index];
        const SourceFile* now = counterpart(attempt.sources, index, model.sources());
        if (!has_text(now, old.text)) {
            const std::string own = now == nullptr ? "" : model.own_name(*now);
            setup.files[own.empty() ? old.name : own] = attempt.originals[index].text;
        }
    }
    return setup;
}

Gain gain_of(const std::vector<const Attempt*>& attempts, std::size_t index) {
    const Attempt& own = *attempts[index];
    while (own.has_time() && index-- > 0) {
        const Attempt& base = *attempts[index];
        if (!base.has_time()) {
            continue;
        }
        const double speedup = base.microseconds / own.microseconds;
        // Under its own main, an example's buffers lie elsewhere than in its workload.
        const double noise = base.has_main == own.has_main ? 0.005 : 0.02;
        if (std::abs(speedup - 1) < noise) {
            return {base.microseconds == own.microseconds ? "the same" : "about the same"};
        }
        return {speedup > 1 ? fmt::format("{:.2f}× as fast", speedup)
                            : fmt::format("{:.2f}× as long", 1 / speedup),
                speedup};
    }
    return {};
}

}  // namespace warpscope::gui
