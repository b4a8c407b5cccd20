// Host threads that share the parts of the GPU within an epoch.
#pragma once

#include <functional>
#include <memory>

namespace warpscope {

/// Threads start on first use. A copy has none, so that snapshots stay plain data.
class WorkerPool {
public:
    using Task = std::function<void(unsigned worker)>;

    /// Wasm has one thread, whatever is asked for.
    explicit WorkerPool(unsigned workers);
    WorkerPool(const WorkerPool& other);
    WorkerPool& operator=(const WorkerPool&) = delete;
    ~WorkerPool();

    unsigned size() const { return workers_; }

    /// Calls `task` once for each worker, the caller being worker 0, and waits for them all.
    void run(const Task& task);

private:
    class Threads;

    unsigned workers_;
    std::unique_ptr<Threads> threads_;
};

}  // namespace warpscope
