// One run: of an input as the command line takes it, or of commands that Python gives.
#pragma once

#include <span>

#include "python/native/compiled.h"
#include "session/run.h"

namespace warpscope::python {

/// Its calls throw InputError, and `finish` throws a Fault too.
class Job {
public:
    Job(const std::string& input, const nb::dict& options);
    /// Starts with the variables at their first values, and no other command.
    Job(const Compiled& compiled, const std::string& name, const nb::dict& options);

    // These are for the second kind, before it runs.
    const std::vector<Address>& variables() const { return experiment_.module.variables; }
    Address allocate(const std::string& name, Bytes bytes);
    /// Uses up an address, so that a kernel that follows a pointer to it faults.
    void retire(const std::string& name);
    void write(Address address, std::span<const std::byte> bytes);
    void launch(LaunchRequest request, const SourceLocation& where);

    /// Runs to the end. Now and then it lets Python handle signals, and calls `echo` with what is
    /// new of the standard output and the standard error.
    void finish(const nb::callable& echo);
    /// The line that an interrupted run had reached, as a note. Empty if it is in no loop.
    nb::str whereabouts() const;

    // These are for a run that has finished.
    nb::dict reports(const nb::callable& echo) const;
    nb::bytes read(Address address, Bytes bytes) const;
    /// A workload's buffer: its address, its size and the type of its elements.
    nb::tuple buffer(const std::string& name) const;
    nb::dict files_read() const { return request_.files_read(); }
    nb::dict files_written() const;

    /// Lets go of the GPU. The commands stay, for `save_capture`.
    void release() { run_.reset(); }
    void save_capture(const std::string& path) const;

private:
    Request request_;
    Experiment experiment_;
    std::shared_ptr<CommandLog> log_;  ///< Null for the first kind, whose `ptx_` is empty.
    std::string ptx_;
    std::unique_ptr<Run> run_;
    double seconds_ = 0;
};

}  // namespace warpscope::python
