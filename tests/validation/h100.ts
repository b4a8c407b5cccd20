// Our programs beside what scripts/measure found for them on an H100.
import { readFileSync } from "node:fs";
import { basename } from "node:path";

import { cardNamed } from "./cards";
import { errorOf, type Pair, rankCorrelation } from "./predictions";
import { type LaunchResult, runProgram, settingsOf } from "./simulator";
import { figure, meanAbsolute, readRows, type Section, signed, table } from "./table";

/** One program. Its times are in microseconds, beyond those of as many empty kernels. */
export interface Run extends Pair {
    name: string;
    isExample: boolean;
    /** A column of the card's figures, for each kernel. */
    column: (name: string) => number[];
    launches: LaunchResult[];
}

interface Program {
    source: string;
    macro: string;
    size: string;
    kernels: Record<string, string | undefined>[];
}

const gpu = cardNamed("h100sxm", { "chip.launch_latency_cycles": 0 });

/** The mean absolute error of time above which the check fails. It guards what was first found. */
const tolerance = 0.4;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const percent = (fraction: number): string => `${(100 * fraction).toFixed(1)}%`;

/** The first is the empty kernel. */
function measuredPrograms(): Program[] {
    const programs = new Map<string, Program>();
    for (const row of readRows("tests/data/h100/kernels.csv")) {
        const { source = "", macro = "", size = "" } = row;
        const key = [source, macro, size].join();
        const kernels = [...(programs.get(key)?.kernels ?? []), row];
        programs.set(key, { source, macro, size, kernels });
    }
    return [...programs.values()];
}

function isLarge({ source, size }: Program): boolean {
    const listed = new RegExp(`^${basename(source, ".cu")} = .*full = ${size}\\b`, "m");
    return size !== "" && !listed.test(readFileSync("presets/examples.toml", "utf8"));
}

function simulate({ source, macro, size, kernels }: Program, megahertz: number): Run {
    const macros = macro === "" ? [] : [`-D${macro}`];
    const { launches } = runProgram(source, size === "" ? [] : [size], gpu, macros);
    const column = (name: string): number[] => kernels.map((kernel) => Number(kernel[name]));
    if (launches.length !== sum(column("launches"))) {
        throw new Error(`${source} does not make the launches that were measured`);
    }
    return {
        name: `${basename(source, ".cu")} ${size}`.trim(),
        isExample: size !== "",
        column,
        launches,
        measured: sum(column("ns")) / 1000,
        simulated: sum(launches.map(({ cycles }) => cycles)) / megahertz,
    };
}

export function runBesideH100(large = false): Run[] {
    const megahertz = Number(settingsOf(gpu)["chip.clock_mhz"]);
    const [empty, ...runs] = measuredPrograms()
        .filter((program, index) => index === 0 || isLarge(program) === large)
        .map((program) => simulate(program, megahertz));
    return runs.map((run) => ({
        ...run,
        measured: run.measured - run.launches.length * (empty?.measured ?? NaN),
        simulated: run.simulated - run.launches.length * (empty?.simulated ?? NaN),
    }));
}

/** Leaves out programs for which both sides count nothing. */
function counted(runs: Run[], column: string, ours: (launch: LaunchResult) => number): Pair[] {
    return runs
        .map((run) => ({
            measured: sum(run.column(column)),
            simulated: sum(run.launches.map(ours)),
        }))
        .filter(({ measured, simulated }) => measured + simulated > 0);
}

function summary(runs: Run[]): Section {
    const measures: Record<string, Pair[]> = {
        "Time of the examples": runs.filter(({ isExample }) => isExample),
        "Time of the faults and their fixes": runs.filter(({ isExample }) => !isExample),
        "Warp instructions": counted(runs, "warp_instructions", (each) => each.warp_instructions),
        Registers: runs.map(({ column, launches }) => ({
            measured: Math.max(...column("registers")),
            simulated: Math.max(...launches.map(({ occupancy }) => occupancy.registers)),
        })),
        "Sectors loaded": counted(runs, "load_sectors", (each) => each.global.load_sectors),
        "Sectors stored": counted(runs, "store_sectors", (each) => each.global.store_sectors),
        "Bank conflicts": counted(runs, "bank_conflicts", (each) => each.shared.bank_conflicts),
    };
    const rows = Object.entries(measures).map(([label, pairs]) => {
        const errors = pairs.map(errorOf);
        return [
            label,
            String(pairs.length),
            String(errors.filter((off) => off === 0).length),
            percent(meanAbsolute(errors)),
            signed(Math.min(...errors)),
            signed(Math.max(...errors)),
            label.startsWith("Time") ? rankCorrelation(pairs).toFixed(2) : "",
        ];
    });
    const headings = ["Measure", "Cases", "Exact", "Mean absolute error", "Least", "Greatest"];
    const off = meanAbsolute(runs.map(errorOf));
    return {
        text: table([...headings, "Rank correlation"], rows),
        failures: off <= tolerance ? [] : [`Our programs on an H100: ${percent(off)}`],
    };
}

const cells = (run: Run): string[] => [
    figure(run.measured),
    figure(run.simulated),
    signed(errorOf(run)),
];

function examples(runs: Run[]): Section {
    const rows = runs.filter(({ isExample }) => isExample).map((run) => [run.name, ...cells(run)]);
    const headings = ["Example and size", "H100, µs", "Warpscope", "Error"];
    return { text: table(headings, rows), failures: [] };
}

/** Each fault is followed by its fix. */
function faults(runs: Run[]): Section {
    const both = runs.filter(({ isExample }) => !isExample);
    const rows = both.flatMap((slow, index) => {
        const fixed = both[index + 1];
        if (fixed?.name !== slow.name) {
            return [];
        }
        return [[slow.name, ...cells(slow), ...cells(fixed)]];
    });
    const ours = ["Warpscope", "Error"];
    return {
        text: table(["Fault", "H100, µs", ...ours, "Fixed, µs", ...ours], rows),
        failures: [],
    };
}

export const sectionsOfH100: Record<string, (runs: Run[]) => Section> = {
    h100: summary,
    "h100-examples": examples,
    "h100-faults": faults,
};

export function largeOnH100(): Section {
    return examples(runBesideH100(true));
}
