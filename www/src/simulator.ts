// The page's end of the Worker. One that has died is replaced at the next request.

export class Simulator {
    private worker: Worker | undefined;

    constructor(
        private readonly onReply: (reply: Uint8Array) => void,
        private readonly onCrash: (message: string) => void,
    ) {}

    send(request: Uint8Array<ArrayBuffer>): void {
        this.start().postMessage(request, [request.buffer]);
    }

    private start(): Worker {
        if (this.worker === undefined) {
            const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
            worker.onmessage = (event: MessageEvent<Uint8Array>) => {
                this.onReply(event.data);
            };
            worker.onerror = (event) => {
                event.preventDefault();
                worker.terminate();
                this.worker = undefined;
                const cause = event.message || "it could not be loaded";
                this.onCrash(`The simulator stopped: ${cause}. Choose a kernel to start it again.`);
            };
            this.worker = worker;
        }
        return this.worker;
    }
}
