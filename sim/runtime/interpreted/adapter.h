// Brings an interpreted program's CUDA calls to the runtime. The compiler's library declares them.
#pragma once

#include <set>

#include "runtime/interpreted/process.h"
#include "runtime/runtime.h"

namespace warpscope {

class Adapter : private runtime::Host {
public:
    Adapter(Process& process, CommandLog& log, Module module);

    /// Takes what the GPU has done while the host waited.
    void resume(const Gpu& gpu);
    /// Runs the program for about this many steps, or the host function that the GPU waits for.
    void run(std::int64_t steps);
    /// Once the C library is there: a host function may become due while the program sleeps.
    void watch_sleeps();
    void take_printed(const Gpu& gpu) { process_.result.output += runtime_.take_printed(gpu); }

private:
    std::vector<std::byte> read(const runtime::Rows& rows) override;
    void write(const runtime::Rows& rows, std::span<const std::byte> data) override;
    std::optional<runtime::LoadedKernel> kernel_at(Address address) override;
    std::optional<Allocation> variable_at(Address address) override;
    std::string name_buffer(runtime::MemoryKind kind, const char* role) override;
    std::uint64_t nanoseconds() const override { return process_.nanoseconds(); }
    SourceLocation where() const override { return process_.where(); }
    void warn(const std::string& message) override { process_.warn(message); }
    void note_rejected_launch(const std::string& cause) override;

    void launch(Address kernel, cuda::Words arguments);
    /// Null if the address is not a buffer's. Fails if the host may not touch it.
    std::byte* reach(Address address, Bytes bytes, bool write);
    cuda::MemoryWindow lend(Address address, bool write);
    bool is_too_early_to_read(const runtime::Buffer& buffer);

    Process& process_;
    Module module_;
    runtime::Runtime runtime_;
    std::vector<runtime::Launch> configurations_;  ///< A launch's arguments may launch too.

    // For the warning of a read that comes too early.
    bool has_launched_ = false;  ///< Since the last wait.
    std::set<const runtime::Buffer*> passed_to_kernels_;
};

}  // namespace warpscope
