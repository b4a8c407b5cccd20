#include "harness/kernel_run.h"

#include <nlohmann/json.hpp>

#include "analysis/result_json.h"
#include "lowering/lower.h"
#include "session/experiment.h"

namespace warpscope::test {
namespace {

template <class T>
std::vector<std::byte> bytes_of(std::span<const T> values) {
    const auto bytes = std::as_bytes(values);
    return {bytes.begin(), bytes.end()};
}

template <class Member>
auto column(const std::vector<Issue>& issues, Member Issue::*member) {
    std::vector<Member> values(issues.size());
    std::ranges::transform(issues, values.begin(), member);
    return values;
}

}  // namespace

std::string module_with(const std::string& body, const std::string& functions) {
    return ".version 9.0 .target sm_75 .address_size 64 " + functions +
           " .visible .entry k(.param .u64 data) { "
           ".reg .pred %p<64>; .reg .b16 %rs<8>; .reg .b32 %r<64>; .reg .b64 %rd<16>; "
           ".reg .f32 %f<16>; .reg .f64 %fd<8>;\n" +
           body + "\n}\n";
}

Outcome KernelRun::start() const {
    std::vector<std::string> settings;
    if (gpu.empty()) {
        settings = {"sm.count=1", "lowering.optimise=false", "icache.instruction_bytes=1",
                    "sm.instruction_buffer_entries=8"};
    }
    settings.insert(settings.end(), set.begin(), set.end());
    const auto log =
        std::make_shared<CommandLog>(prepare_gpu(gpu.empty() ? "mini" : gpu, settings));
    const Allocation buffer = log->allocate("data", data.size() * sizeof data[0]);
    log->copy_to_device(buffer, bytes_of<std::uint32_t>(data));
    if (texture) {
        log->create_texture(buffer, *texture);
    }
    const Module module = log->load(std::make_shared<Program>(
        lower_ptx(module_with(body, functions), "test.ptx", lower_options(log->config()))));
    log->launch(module, {.grid = {blocks, rows_of_blocks},
                         .block = {threads},
                         .parameters = bytes_of<Address>({&buffer.address, 1}),
                         .cluster = cluster});
    return {Gpu(log, options), buffer, {}};
}

Outcome KernelRun::run() const {
    Outcome outcome = start();
    outcome.gpu.run();
    return outcome;
}

Outcome KernelRun::trace() const {
    Outcome outcome = start();
    for (Cycle cycle = 0; outcome.gpu.status() == RunStatus::Running; ++cycle) {
        outcome.gpu.run_until(cycle + 1);
        for (unsigned sm = 0; sm < outcome.gpu.config().sm.count; ++sm) {
            const std::vector<WarpState> states = outcome.gpu.last_states(sm);
            for (unsigned slot = 0; slot < states.size(); ++slot) {
                if (states[slot].stall == Stall::Issued) {
                    outcome.issues.push_back({cycle, sm, slot, states[slot].pc});
                }
            }
        }
    }
    return outcome;
}

Words Outcome::words() const {
    return values_in<std::uint32_t>(gpu, buffer);
}
std::vector<unsigned> Outcome::issue_slots() const {
    return column(issues, &Issue::slot);
}
std::vector<Pc> Outcome::issue_pcs() const {
    return column(issues, &Issue::pc);
}

Cycles Outcome::issue_cycles() const {
    Cycles cycles = column(issues, &Issue::cycle);
    for (Cycle& cycle : cycles) {
        cycle -= issues[0].cycle;
    }
    return cycles;
}

Cycles Outcome::cycles_of(Pc pc) const {
    Cycles cycles;
    for (const Issue& issue : issues) {
        if (issue.pc == pc) {
            cycles.push_back(issue.cycle);
        }
    }
    return cycles;
}

std::string json_of(const Gpu& gpu) {
    return to_text(result_json(gpu, {}));
}

}  // namespace warpscope::test
