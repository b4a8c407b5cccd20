#include "runtime/queue.h"

#include <algorithm>
#include <utility>

namespace warpscope::runtime {
namespace {

/// cudaStreamLegacy and cudaStreamPerThread are 1 and 2.
constexpr Word kReservedHandles = 2;
constexpr Word kPerThread = 2;

}  // namespace

Queue::Queue(CommandLog& log) : log_(log), tracer_(log) {
    log.set_open(true);
    wait_for_device();
}

void Queue::set_caller(Host& host, bool per_thread) {
    host_ = &host;
    is_per_thread_ = per_thread;
    catch_up_clock();
}

void Queue::catch_up_clock() {
    host_->nanoseconds_in_calls += reported_ - std::min(reported_, host_->clock());
}

Word Queue::create_stream(unsigned flags) {
    flags_[++streams_made_] = flags;
    if (flags != 0) {
        log_.add(NonBlockingCommand{streams_made_});
    }
    return streams_made_ + kReservedHandles;
}

void Queue::destroy_stream(Word handle) {
    if (handle <= kReservedHandles) {
        throw Refusal{cudaErrorInvalidResourceHandle, "the default stream cannot be destroyed"};
    }
    flags_.erase(stream(handle));
}

std::uint32_t Queue::stream(Word handle) {
    if (handle == kPerThread || (handle == 0 && is_per_thread_)) {
        std::uint32_t& own = by_thread_[{host_, host_->thread}];
        own = own != 0 ? own : static_cast<std::uint32_t>(create_stream(0) - kReservedHandles);
        return own;
    }
    const Word number = std::max(handle, kReservedHandles) - kReservedHandles;
    if (number > streams_made_ || !flags_.contains(static_cast<std::uint32_t>(number))) {
        throw Refusal{cudaErrorInvalidResourceHandle,
                      "this stream is destroyed, or did not come from cudaStreamCreate"};
    }
    return static_cast<std::uint32_t>(number);
}

void Queue::note_added(std::uint32_t stream) {
    pending_[stream] = next_command() - 1;
    tracer_.note_command(*host_);
    has_work_ = has_work_ || log_.find<MarkCommand>(log_.size() - 1) == nullptr;
}

void Queue::report_host_time() {
    if (unreported_time() < (has_work_ ? kHostStepNanoseconds : 1)) {
        return;
    }
    if (functions_.empty()) {
        log_.add(HostWorkCommand{unreported_time()});
        reported_ = host_->clock();
        return;
    }
    // A function that is due by now must not find stores that the host has yet to make.
    poll();
    throw Postponed();
}

void Queue::poll() {
    const std::uint64_t step = std::max(unreported_time(), kHostStepNanoseconds);
    log_.add(HostWorkCommand{step});
    log_.add(WaitCommand{next_command() - 1});
    is_waiting_ = true;
    reported_ += step;
    catch_up_clock();
}

bool Queue::query(const std::function<bool()>& is_done) {
    if (!std::exchange(has_polled_, false) && !is_done()) {
        has_polled_ = true;
        poll();
        throw Postponed();
    }
    return is_done();
}

void Queue::add_function(const HostFunction& function, std::uint32_t stream) {
    const std::size_t command = next_command();
    functions_[command] = function;
    log_.add(HostCallCommand{stream});
    note_added(stream);
    tracer_.note_exposure();
    // A functional run takes the log strictly in order, so nothing may be queued behind it.
    if (gpu_->options().functional) {
        wait_for(command);
    }
}

std::optional<std::size_t> Queue::last_awaited(std::uint32_t stream) const {
    std::optional<std::size_t> last;
    for (const auto& [number, command] : pending_) {
        if (number == stream || (stream == 0 && !log_.is_non_blocking(number))) {
            last = std::max(last.value_or(0), command);
        }
    }
    return last;
}

void Queue::on_delivery(std::function<void(const Delivery&)> take) {
    awaited_[next_command() - 1] = std::move(take);
}

void Queue::wait_for(std::size_t command) {
    if (!is_waiting_ && !gpu_->is_done(command)) {
        log_.add(WaitCommand{command});
        is_waiting_ = true;
    }
}

void Queue::wait_for_stream(std::uint32_t stream) {
    const auto is_apart = [this](const auto& last) { return log_.is_non_blocking(last.first); };
    if (stream == 0 && std::ranges::none_of(pending_, is_apart)) {
        wait_for_device();
    } else if (const std::optional<std::size_t> last = last_awaited(stream)) {
        if (!pending_.contains(stream) || pending_.at(stream) != *last) {
            log_.add(MarkCommand{stream});  // It follows all the streams that are meant.
            note_added(stream);
        }
        wait_for(pending_.at(stream));
    }
}

void Queue::wait_for_device() {
    if (idle_at_ != next_command()) {
        log_.add(WaitCommand());
        idle_at_ = next_command();
        is_waiting_ = true;
    }
}

void Queue::postpone_if_waiting() const {
    if (is_waiting_) {
        throw Postponed();
    }
}

void Queue::require_idle() {
    if (is_busy()) {
        wait_for_device();
    }
    postpone_if_waiting();
    tracer_.await_device();
}

void Queue::require_turn(std::uint32_t stream) {
    wait_for_stream(stream);
    if (const auto last = pending_.find(0);
        last != pending_.end() && !log_.is_non_blocking(stream)) {
        wait_for(last->second);
    }
    postpone_if_waiting();
    tracer_.await_turn(stream);
}

void Queue::resume() {
    const Gpu& gpu = *gpu_;
    if (gpu.awaited_call() || !std::exchange(is_waiting_, false) ||
        gpu.status() == RunStatus::Faulted) {
        return;
    }
    reported_ = log_.config().chip.nanoseconds_in(gpu.wall_clock());
    catch_up_clock();
    std::erase_if(pending_, [&](const auto& last) { return gpu.is_done(last.second); });
    has_work_ = has_work_ && is_busy();
    may_signal_ = may_signal_ && is_busy();
    for (const Delivery& delivery : gpu.deliveries()) {
        if (const auto take = awaited_.extract(delivery.command)) {
            take.mapped()(delivery);
        }
    }
}

}  // namespace warpscope::runtime
