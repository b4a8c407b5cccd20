#include "runtime/events.h"

namespace warpscope::runtime {

Event& event_of(Context& context, Word handle) {
    const auto found = context.device.events.find(handle);
    if (found == context.device.events.end()) {
        throw Refusal{cudaErrorInvalidResourceHandle,
                      "this event is destroyed, or did not come from cudaEventCreate"};
    }
    return found->second;
}

std::size_t add_mark(Context& context, std::uint32_t stream, std::optional<std::size_t> after) {
    context.log.add(MarkCommand{stream, after});
    context.queue.note_added(stream);
    return context.queue.next_command() - 1;
}

void record_event(Context& context, Word handle, std::uint32_t stream) {
    Event& event = event_of(context, handle);
    context.buffers.send_managed_changes();
    if (event.command) {
        context.queue.ignore_delivery(*event.command);
    }
    event = {event.is_timed, add_mark(context, stream)};
    context.queue.on_delivery([&events = context.device.events, handle](const Delivery& delivery) {
        if (const auto found = events.find(handle);
            found != events.end() && found->second.command == delivery.command) {
            found->second.cycle = delivery.cycle;
        }
    });
}

/// An event that has already happened gets its mark too, since the race check needs the order.
void await_event(Context& context, Word handle, std::uint32_t stream) {
    if (const Event& event = event_of(context, handle); event.command) {
        context.buffers.send_managed_changes();
        add_mark(context, stream, event.command);
    }
}

void add_host_function(Context& context, HostFunction function, std::uint32_t stream) {
    // Pinned memory too, or an earlier store would be sent after the function's own.
    context.buffers.send_changes();
    function.owner = context.host;
    context.queue.add_function(function, stream);
}

}  // namespace warpscope::runtime
