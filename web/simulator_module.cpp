// The simulator, as the Worker's script sees it. www/src/wasm/simulator.d.ts has its types.
#include <emscripten/bind.h>

#include "experiment/server.h"
#include "messages.h"

namespace warpscope::web {
namespace {

emscripten::val work(Server& server) {
    emscripten::val replies = emscripten::val::array();
    for (const protocol::Message& reply : server.work()) {
        replies.call<void>("push", to_bytes(reply));
    }
    return replies;
}

}  // namespace

EMSCRIPTEN_BINDINGS(simulator) {
    emscripten::class_<Server>("Server")
        .constructor<>()
        .function("receive", &Server::receive)
        .function("hasWork", &Server::has_work)
        .function("work", &work);
}

}  // namespace warpscope::web
