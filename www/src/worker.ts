// The Worker that runs the simulator.
import instantiate from "./wasm/simulator.js";

const requests: Uint8Array[] = [];
let wake = (): void => undefined;

self.onmessage = (event: MessageEvent<Uint8Array>) => {
    requests.push(event.data);
    wake();
};

// A message to itself lets requests in between slices of work, without the delay of a timer.
const yielder = new MessageChannel();
yielder.port1.onmessage = () => {
    wake();
};

async function serve(): Promise<never> {
    const server = new (await instantiate()).Server();
    for (;;) {
        for (const request of requests.splice(0)) {
            server.receive(request);
        }
        for (const reply of server.work()) {
            self.postMessage(reply, { transfer: [reply.buffer] });
        }
        if (server.hasWork()) {
            yielder.port2.postMessage(null);
        }
        await new Promise<void>((resolve) => (wake = resolve));
    }
}

// A rejected promise would not reach the page's error handler.
serve().catch(reportError);
