#include "runtime/native/server/simulator.h"

#include <fmt/core.h>

#include "lowering/notes.h"
#include "ptx/link.h"

namespace warpscope::native {

Simulator::Simulator(const GpuConfig& config, const RunOptions& options, std::string program,
                     std::uint32_t register_cap)
    : program_(std::move(program)),
      register_cap_(register_cap),
      log_(std::make_shared<CommandLog>(config)),
      mapping_(address_space_bytes(config)),
      runtime_(*log_, mapping_.bytes()),
      gpu_(log_, options) {
    log_->avoid_host_addresses();
}

const Module& Simulator::load(const std::vector<std::string>& units) {
    const std::string name = fmt::format("{}.{}.ptx", file_name(program_), modules_.size() + 1);
    PtxasNotes notes = {.register_cap = register_cap_,
                        .capability = log_->config().chip.compute_capability};
    for (const std::string& unit : units) {
        notes.registers.merge(PtxasNotes::read(unit).registers);
    }
    std::string ptx = ptx::link(units, name) + notes.text();
    LowerOptions options = lower_options(log_->config());
    options.unused_variables = true;
    const Module& module = modules_.emplace_back(
        log_->load(std::make_shared<Program>(lower_ptx(ptx, name, options)), {name}));
    runtime_.add_module(module);
    note_module(module, std::move(ptx));
    return module;
}

std::string Simulator::name_buffer(runtime::MemoryKind kind) {
    constexpr std::array kNames = {"", "pinned", "device", "managed"};
    return fmt::format("{} #{}", kNames[static_cast<std::size_t>(kind)], ++buffers_named_);
}

/// Only an access's first byte is known.
void Simulator::read_journal() {
    mapping_.journal().read(next_entry_, [this](const wire::Journal::Entry& entry) {
        if (runtime_.buffers().kind_at(entry.address) != runtime::MemoryKind::Plain) {
            runtime_.tracer().note_access({entry.address, 1, entry.writes, entry.is_in_function},
                                          [this] { return SourceLocation{program_}; });
        }
    });
}

bool Simulator::run(const std::function<bool()>& go_on) {
    const bool is_replayed = gpu_.options().keep_launches;
    before_running();
    while (gpu_.status() == RunStatus::Running && !gpu_.waits_for_host()) {
        gpu_.run_slice();
        if (!is_replayed) {
            drop_what_is_done(*log_, gpu_);
        }
        between_slices();
        if (gpu_.status() == RunStatus::Running && !gpu_.waits_for_host() && !go_on()) {
            return false;
        }
    }
    return true;
}

}  // namespace warpscope::native
