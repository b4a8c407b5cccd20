// Times our programs on this machine's GPU, with nvcc and Nsight Compute. scripts/measure runs it.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs, promisify } from "node:util";

import { scratch } from "./simulator";

/** `macro` and `size` may be empty. */
type Program = [source: string, macro: string, size: string];

/** One launch or one kernel, by the names of Nsight Compute's columns. */
type Row = Record<string, string | undefined>;

const faults = `atomic_contention bank_conflict copy_bound divergence double_precision
    integer_division local_array low_occupancy register_spill small_grid tail_effect tiny_launches
    uncoalesced_load uncoalesced_store`.split(/\s+/);

/** Sizes that fill a large GPU. */
const large = {
    vecadd: 1 << 24,
    matmul_naive: 512,
    matmul_tiled: 512,
    transpose: 4096,
    reduce: 1 << 23,
    collatz: 100_000,
    spmv: 1 << 19,
    black_scholes: 1 << 22,
};

function programs(): Program[] {
    const examples = readFileSync("presets/examples.toml", "utf8").matchAll(
        /^(\w+) = .*full = (\d+)/gm,
    );
    const sizes = [...examples].map(([, name = "", size = ""]) => [name, size] as const);
    return [
        ["tests/data/cards/empty.cu", "", ""],
        ...[...sizes, ...Object.entries(large)].map(([name, size]): Program => [
            `presets/examples/${name}.cu`,
            "",
            String(size),
        ]),
        ...faults.flatMap((name) =>
            ["", "FIXED"].map((macro): Program => [`tests/data/slow/${name}.cu`, macro, ""]),
        ),
    ];
}

const duration = "gpu__time_duration.sum";
const cycles = "gpc__cycles_elapsed.max";
const registers = "launch__registers_per_thread";
const counters = {
    warp_instructions: "smsp__inst_executed.sum",
    load_sectors: "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    store_sectors: "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    bank_conflicts: "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum",
    l2_read_sectors: "lts__t_sectors_srcunit_tex_op_read.sum",
    l2_read_hits: "lts__t_sectors_srcunit_tex_op_read_lookup_hit.sum",
    dram_read_bytes: "dram__bytes_read.sum",
    dram_write_bytes: "dram__bytes_write.sum",
};

const compilerFlags = ["-O2", "-arch=native"];
// Each pass is a fresh run of the program, so a kernel finds the caches as the program left them.
const profilerFlags = ["--clock-control=none", "--cache-control=none", "--replay-mode=application"];

async function output(command: string, args: string[]): Promise<string> {
    const { stdout } = await promisify(execFile)(command, args, { maxBuffer: 2 ** 28 });
    return stdout.trim();
}

const binary = (index: number): string => join(scratch, `program${String(index)}`);

async function build(all: Program[]): Promise<void> {
    const queue = all.entries();
    const work = async (): Promise<void> => {
        for (const [index, [source, macro]] of queue) {
            const macros = macro === "" ? [] : [`-D${macro}`];
            await output("nvcc", [...compilerFlags, ...macros, source, "-o", binary(index)]);
        }
    };
    await Promise.all(Array.from({ length: availableParallelism() }, work));
}

/** Each launch of one run. A program that fails its own check makes this throw. */
async function profile(command: string[], metrics: string[]): Promise<Row[]> {
    const format = ["--csv", "--page=raw", "--print-units=base", "--print-kernel-base=function"];
    const text = await output("ncu", [
        ...profilerFlags,
        ...format,
        `--metrics=${metrics.join()}`,
        ...command,
    ]);
    // The second line gives the units.
    const [headings = [], , ...rows] = text
        .split("\n")
        .filter((line) => line.startsWith('"'))
        .map((line) => line.slice(1, -1).split('","'));
    return rows.map((cells) => Object.fromEntries(headings.map((name, i) => [name, cells[i]])));
}

function valuesOf(launches: Row[], kernel: string, metric: string): number[] {
    const values = launches
        .filter((launch) => launch["Kernel Name"] === kernel)
        .map((launch) => Number(launch[metric]?.replaceAll(",", "")));
    if (values.length === 0 || values.some(Number.isNaN)) {
        throw new Error(`Nsight Compute gave no ${metric} for ${kernel}`);
    }
    return values;
}

/** A row for each kernel, summed over its launches. */
async function measure(command: string[], repeats: number): Promise<(string | number)[][]> {
    const counted = await profile(command, [registers, ...Object.values(counters)]);
    const runs: Row[][] = [];
    while (runs.length < repeats) {
        runs.push(await profile(command, [duration, cycles]));
    }
    return [...new Set(counted.map((launch) => launch["Kernel Name"] ?? ""))].map((kernel) => {
        const total = (launches: Row[], metric: string): number =>
            valuesOf(launches, kernel, metric).reduce((sum, value) => sum + value);
        const sorted = (metric: string): number[] =>
            runs.map((run) => total(run, metric)).sort((a, b) => a - b);
        const middle = Math.floor(repeats / 2);
        return [
            kernel,
            valuesOf(counted, kernel, registers).length,
            ...[middle, 0, repeats - 1].map((place) => sorted(duration)[place] ?? NaN),
            sorted(cycles)[middle] ?? NaN,
            Math.max(...valuesOf(counted, kernel, registers)),
            ...Object.values(counters).map((metric) => total(counted, metric)),
        ];
    });
}

async function conditions(repeats: number): Promise<Record<string, string | number>> {
    const lineOf = async (tool: string, pattern: RegExp): Promise<string> =>
        pattern.exec(await output(tool, ["--version"]))?.[0] ?? "";
    const fields = ["name", "driver_version", "clocks.max.sm", "clocks.mem", "power.limit"];
    const answers = (
        await output("nvidia-smi", [
            "-i",
            "0",
            `--query-gpu=${fields.join()}`,
            "--format=csv,noheader",
        ])
    ).split(", ");
    return {
        date: new Date().toISOString().slice(0, 10),
        ...Object.fromEntries(fields.map((field, i) => [field, answers[i] ?? ""])),
        nvcc: `${await lineOf("nvcc", /V[\d.]+/)} ${compilerFlags.join(" ")}`,
        ncu: `${await lineOf("ncu", /\d{4}\.[\d.]+/)} ${profilerFlags.join(" ")}`,
        repeats,
    };
}

const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: { repeats: { type: "string", default: "3" }, only: { type: "string", default: "" } },
});
const [folder] = positionals;
const repeats = Number(options.repeats);
if (folder === undefined || !Number.isInteger(repeats) || repeats < 1) {
    throw new Error("usage: scripts/measure FOLDER [--repeats N] [--only PATTERN]");
}

mkdirSync(folder, { recursive: true });
writeFileSync(
    join(folder, "conditions.json"),
    `${JSON.stringify(await conditions(repeats), null, 2)}\n`,
);
const chosen = programs().filter(([source]) => new RegExp(options.only).test(source));
await build(chosen);
const lines = [
    `source,macro,size,kernel,launches,ns,least_ns,greatest_ns,cycles,registers,${Object.keys(counters).join()}`,
];
for (const [index, program] of chosen.entries()) {
    const [, , size] = program;
    console.error(program.join(" "));
    try {
        const rows = await measure([binary(index), ...(size === "" ? [] : [size])], repeats);
        lines.push(...rows.map((row) => [...program, ...row].join()));
    } catch (failure) {
        // An older card refuses some examples, and the rest are still worth having.
        console.error(failure);
        process.exitCode = 1;
    }
    writeFileSync(join(folder, "kernels.csv"), `${lines.join("\n")}\n`);
}
