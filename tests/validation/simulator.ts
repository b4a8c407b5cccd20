// Runs workloads on the native command line.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export interface Gpu {
    preset: string;
    set?: Record<string, string | number | boolean>;
}

export interface Launch {
    kernel: string;
    grid: number[];
    block: number[];
    args: (string | number)[];
}

export interface Workload {
    source: string;
    /** Each buffer's type and count. One that the host would fill has an initial value too. */
    buffers: Record<string, [type: string, count: number, init?: number]>;
    launches: Launch[];
}

export interface LaunchResult {
    cycles: number;
    grid: number[];
    warp_instructions: number;
    occupancy: { registers: number };
    global: { load_sectors: number; store_sectors: number };
    shared: { bank_conflicts: number };
}

export interface Result {
    cycles: number;
    launches: LaunchResult[];
}

export const scratch = mkdtempSync(join(tmpdir(), "warpscope-"));
process.on("exit", () => {
    rmSync(scratch, { recursive: true, force: true });
});

function call(args: string[], { preset, set = {} }: Gpu, program: string[] = []): unknown {
    const settings = Object.entries(set).map(([key, value]) => `--set=${key}=${String(value)}`);
    const all = [...args, "--gpu", preset, ...settings, "--json", ...program];
    const { status, stdout, stderr } = spawnSync(resolve("build/native/bin/warpscope"), all, {
        cwd: program.length > 0 ? scratch : undefined,
        encoding: "utf8",
        maxBuffer: 2 ** 30,
    });
    if (status !== 0) {
        throw new Error(`warpscope ${all.join(" ")} failed: ${stderr}`);
    }
    return JSON.parse(stdout);
}

export type Settings = Record<string, string | number | boolean>;

export function settingsOf(gpu: Gpu): Settings {
    const list = call(["list", "settings"], gpu) as { name: string; value: Settings[string] }[];
    return Object.fromEntries(list.map(({ name, value }) => [name, value]));
}

function toml({ source, buffers, launches }: Workload): string {
    const lines = [`source = ${JSON.stringify(resolve(source))}`, "[buffers]"];
    for (const [name, [type, count, init]] of Object.entries(buffers)) {
        const filled = init === undefined ? "" : `, init = ${String(init)}`;
        lines.push(`${name} = { type = "${type}", count = ${String(count)}${filled} }`);
    }
    for (const launch of launches) {
        lines.push("[[launch]]");
        lines.push(
            ...Object.entries(launch).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
        );
    }
    return lines.join("\n");
}

/** A workload file that runs an example from the PTX that nvcc makes of it. */
export function withNvccPtx(example: string): string {
    const path = join(scratch, `${example}.toml`);
    const source = JSON.stringify(resolve(`tests/data/examples/${example}.ptx`));
    const text = readFileSync(`presets/examples/${example}.toml`, "utf8");
    writeFileSync(path, text.replace(`"${example}.cu"`, source));
    return path;
}

/** `input` is a workload, its file's path, or the name of an example. */
export function run(input: Workload | string, gpu: Gpu, options: string[] = []): Result {
    const path = typeof input === "string" ? input : join(scratch, "workload.toml");
    if (typeof input !== "string") {
        writeFileSync(path, toml(input));
    }
    return call(["run", path, ...options], gpu) as Result;
}

/** A file of CUDA C with a `main`, through our compiler. */
export function runProgram(path: string, words: string[], gpu: Gpu, options: string[]): Result {
    return call(["run", resolve(path), ...options], gpu, ["--", ...words]) as Result;
}

/** `program` is a binary from nvcc, and its arguments. */
export function execute(program: string[], gpu: Gpu): Result {
    return call(["exec"], gpu, ["--", ...program]) as Result;
}
