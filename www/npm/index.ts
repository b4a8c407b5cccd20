// The npm package: the simulator for Node, a browser or a Worker.
import { optionsFor } from "../src/modules.js";
import { SOURCE_NAME, toFiles, toSettings } from "../src/options.js";
import type { LoadOptions, Result } from "../src/types.js";
import instantiate, { type Simulator } from "../src/wasm/simulator.js";

export type * from "../src/types.js";

export interface SimulateOptions extends LoadOptions {
    /** Of the program's main. */
    args?: string[];
    seed?: number;
    functional?: boolean;
    /** Estimates the time of large and repeated launches. */
    sample?: boolean;
}

let simulator: Promise<Simulator> | undefined;

async function start(): Promise<Simulator> {
    const url = new URL("./site/wasm/simulator.wasm", import.meta.url);
    // By a variable, so that a bundler for browsers does not look for it.
    const files = "node:fs/promises";
    const bytes =
        url.protocol === "file:"
            ? await ((await import(files)) as typeof import("node:fs/promises")).readFile(url)
            : await (await fetch(url)).arrayBuffer();
    return instantiate(optionsFor(await WebAssembly.compile(bytes), () => undefined));
}

/** Runs to the end on the calling thread. Rejects with the message of bad input or of a fault. */
export async function simulate(options: SimulateOptions): Promise<Result> {
    const { example, workload, source, files } = options;
    const input = workload ?? (source === undefined ? example : SOURCE_NAME);
    if (input === undefined) {
        throw new Error("simulate needs an example, a source or a workload");
    }
    const { json, error } = (await (simulator ??= start())).simulate({
        input,
        gpu: options.gpu ?? "rtx3090",
        scheduler: options.scheduler ?? "gto",
        settings: toSettings(options.set),
        args: options.args ?? [],
        seed: options.seed ?? 1,
        functional: options.functional ?? false,
        sample: options.sample ?? false,
        files: toFiles(source === undefined ? files : { ...files, [SOURCE_NAME]: source }),
    });
    if (json === undefined) {
        throw new Error(error);
    }
    return JSON.parse(json) as Result;
}
