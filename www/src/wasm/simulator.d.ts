// The module that web/simulator_module.cpp builds.
import type { Options } from "./options.js";

export interface Server {
    receive(request: Uint8Array): void;
    hasWork(): boolean;
    work(): Uint8Array<ArrayBuffer>[];
}

export interface Simulator {
    Server: new () => Server;
    simulate(wanted: {
        input: string;
        gpu: string;
        scheduler: string;
        settings: [string, string][];
        args: string[];
        seed: number;
        functional: boolean;
        sample: boolean;
        files: [string, Uint8Array][];
    }): { json?: string; error?: string };
}

export default function instantiate(options: Options): Promise<Simulator>;
