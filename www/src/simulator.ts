// The page's end of the Workers, one for each run. One that has died is replaced at the next request.
import script from "./wasm/worker.js";

export interface Reply {
    message: Uint8Array;
    memoryBytes: number;
}

export class Simulators {
    private readonly workers = new Map<number, { worker: Worker; memoryBytes: number }>();
    // From a Blob, since a sandboxed page or one opened from disk may load no other script.
    private readonly url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));

    constructor(
        private readonly module: WebAssembly.Module,
        private readonly onReply: (channel: number, reply: Uint8Array) => void,
        private readonly onCrash: (channel: number, message: string) => void,
    ) {}

    get memoryBytes(): number {
        return [...this.workers.values()].reduce((sum, { memoryBytes }) => sum + memoryBytes, 0);
    }

    send(channel: number, request: Uint8Array<ArrayBuffer>): void {
        if (request.length === 0) {
            this.stop(channel);
        } else {
            (this.workers.get(channel)?.worker ?? this.start(channel)).postMessage(request, [
                request.buffer,
            ]);
        }
    }

    private stop(channel: number): void {
        this.workers.get(channel)?.worker.terminate();
        this.workers.delete(channel);
    }

    private start(channel: number): Worker {
        const worker = new Worker(this.url);
        const entry = { worker, memoryBytes: 0 };
        worker.onmessage = ({ data }: MessageEvent<Reply>) => {
            entry.memoryBytes = data.memoryBytes;
            this.onReply(channel, data.message);
        };
        worker.onerror = (event) => {
            event.preventDefault();
            this.stop(channel);
            this.onCrash(
                channel,
                `The simulator stopped: ${event.message || "it could not be loaded"}.`,
            );
        };
        worker.postMessage(this.module);
        this.workers.set(channel, entry);
        return worker;
    }
}
