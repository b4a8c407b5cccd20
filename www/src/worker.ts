// The Worker that runs the simulator. Its first message is the compiled module.
import { optionsFor } from "./modules.js";
import type { Reply } from "./simulator.js";
import instantiate from "./wasm/simulator.js";

const requests: Uint8Array[] = [];
let wake = (): void => undefined;

// A message to itself lets requests in between slices of work, without the delay of a timer.
const yielder = new MessageChannel();
yielder.port1.onmessage = () => {
    wake();
};

async function serve(module: WebAssembly.Module): Promise<never> {
    let memory: WebAssembly.Memory | undefined;
    const { Server } = await instantiate(optionsFor(module, (found) => (memory = found)));
    const server = new Server();
    for (;;) {
        for (const request of requests.splice(0)) {
            server.receive(request);
        }
        for (const message of server.work()) {
            const reply: Reply = { message, memoryBytes: memory?.buffer.byteLength ?? 0 };
            self.postMessage(reply, { transfer: [message.buffer] });
        }
        if (server.hasWork()) {
            yielder.port2.postMessage(null);
        }
        await new Promise<void>((resolve) => (wake = resolve));
    }
}

self.onmessage = ({ data }: MessageEvent<Uint8Array | WebAssembly.Module>) => {
    if (data instanceof Uint8Array) {
        requests.push(data);
        wake();
    } else {
        // A rejected promise would not reach the page's error handler.
        serve(data).catch(reportError);
    }
};
