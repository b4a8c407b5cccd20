#include "gpu/worker_pool.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace warpscope {
namespace {

#ifdef __EMSCRIPTEN__
constexpr unsigned kMaxWorkers = 1;
#else
constexpr unsigned kMaxWorkers = 64;
#endif

/// An epoch takes microseconds, far less than going to sleep does, so a waiter spins first.
unsigned await_change(const std::atomic<unsigned>& value, unsigned old) {
    constexpr unsigned kSpins = 500;
    for (unsigned spin = 0; spin < kSpins && value.load() == old; ++spin) {
        std::this_thread::yield();
    }
    while (value.load() == old) {
        value.wait(old);
    }
    return value.load();
}

}  // namespace

class WorkerPool::Threads {
public:
    explicit Threads(unsigned workers) {
        errors_.resize(workers);
        for (unsigned worker = 1; worker < workers; ++worker) {
            threads_.emplace_back([this, worker] { serve(worker); });
        }
    }

    Threads(const Threads&) = delete;
    Threads& operator=(const Threads&) = delete;

    ~Threads() {
        start(nullptr);
        for (std::thread& thread : threads_) {
            thread.join();
        }
    }

    void run(const Task& task) {
        start(&task);
        perform(0);
        for (unsigned busy = busy_.load(); busy != 0;) {
            busy = await_change(busy_, busy);
        }
        for (std::exception_ptr& error : errors_) {
            if (error) {
                std::rethrow_exception(error);
            }
        }
    }

private:
    void start(const Task* task) {
        task_ = task;
        busy_ = static_cast<unsigned>(threads_.size());
        ++round_;
        round_.notify_all();
    }

    void perform(unsigned worker) {
        try {
            (*task_)(worker);
        } catch (...) {
            errors_[worker] = std::current_exception();
        }
    }

    void serve(unsigned worker) {
        for (unsigned round = await_change(round_, 0); task_ != nullptr;
             round = await_change(round_, round)) {
            perform(worker);
            --busy_;
            busy_.notify_one();
        }
    }

    const Task* task_ = nullptr;
    std::atomic<unsigned> round_ = 0;
    std::atomic<unsigned> busy_ = 0;
    std::vector<std::exception_ptr> errors_;
    std::vector<std::thread> threads_;
};

WorkerPool::WorkerPool(unsigned workers) : workers_(std::clamp(workers, 1U, kMaxWorkers)) {}
WorkerPool::WorkerPool(const WorkerPool& other) : workers_(other.workers_) {}
WorkerPool::~WorkerPool() = default;

void WorkerPool::run(const Task& task) {
    if (!threads_) {
        threads_ = std::make_unique<Threads>(workers_);
    }
    threads_->run(task);
}

}  // namespace warpscope
