// The module that web/simulator_module.cpp builds.
import type { Options } from "./options.js";

export interface Server {
    receive(request: Uint8Array): void;
    hasWork(): boolean;
    work(): Uint8Array<ArrayBuffer>[];
}

export default function instantiate(options: Options): Promise<{ Server: new () => Server }>;
