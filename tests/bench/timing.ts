// What the benchmarks share: running a command, captures of the examples, and tables.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

import { scratch } from "../validation/simulator";
import { table } from "../validation/table";

export const native = [resolve("build/native/bin/warpscope")];
export const wasm = [process.execPath, "build/web/warpscope.js"];

export interface Result {
    cycles: number;
    warp_instructions: number;
    estimated?: boolean;
    host: { seconds: number; peak_bytes: number; compile_seconds?: number };
}

export interface Timed {
    seconds: number;
    output: string;
    errors: string;
}

export function run([program = "", ...args]: string[]): Timed {
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(program, args, {
        encoding: "utf8",
        maxBuffer: 2 ** 30,
    });
    if (status !== 0) {
        throw new Error(`${[program, ...args].join(" ")} failed: ${stderr}`);
    }
    return { seconds: (performance.now() - start) / 1000, output: stdout, errors: stderr };
}

export function resultOf({ output }: Timed): Result {
    return JSON.parse(output) as Result;
}

export function median(values: number[]): number {
    return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

export function geometricMean(values: number[]): number {
    return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** Runs the commands in turn, so that the machine's moods fall on all alike. Gives each one's median run. */
export function inTurn<Name extends string>(
    commands: Record<Name, string[]>,
    repeats: number,
    secondsOf = (timed: Timed): number => timed.seconds,
): Record<Name, Timed> {
    const names = Object.keys(commands) as Name[];
    const runs = Array.from({ length: repeats }, () =>
        names
            .map((name) => run(commands[name]))
            .map((one) => ({ ...one, seconds: secondsOf(one) })),
    );
    const middle = (index: number): Timed | undefined =>
        runs.flatMap((turn) => turn[index] ?? []).sort((a, b) => a.seconds - b.seconds)[
            Math.floor(repeats / 2)
        ];
    return Object.fromEntries(names.map((name, index) => [name, middle(index)])) as Record<
        Name,
        Timed
    >;
}

/** An example's work with no host code, which both builds can run. */
export function captureOf(example: string, size: number): string {
    const path = join(scratch, `${example}-${String(size)}.wscap`);
    if (!existsSync(path)) {
        const source = `presets/examples/${example}.cu`;
        run([...native, "run", source, "--functional", "--capture", path, "--", String(size)]);
    }
    return path;
}

export function digits(value: number): string {
    return value >= 1000 ? value.toFixed(0) : value.toPrecision(3);
}

/** Each column that `averaged` names gets its geometric mean in a last row. */
export function printTable(
    title: string,
    rows: Record<string, Record<string, number>>,
    averaged: string[] = [],
): void {
    const headings = Object.keys(Object.values(rows)[0] ?? {});
    const cells = Object.entries(rows).map(([name, row]) => [
        name,
        ...Object.values(row).map(digits),
    ]);
    const mean = (heading: string): string =>
        averaged.includes(heading)
            ? digits(geometricMean(Object.values(rows).map((row) => row[heading] ?? NaN)))
            : "";
    if (averaged.length > 0) {
        cells.push(["Geometric mean", ...headings.map(mean)]);
    }
    console.log(`${table([title, ...headings], cells)}\n`);
}
