// The module that web/simulator_module.cpp builds.

export interface Server {
    receive(request: Uint8Array): void;
    hasWork(): boolean;
    work(): Uint8Array<ArrayBuffer>[];
}

export default function instantiate(): Promise<{ Server: new () => Server }>;
