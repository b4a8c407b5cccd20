// Times the eight kernels as whole processes. docs/performance.md explains each table.
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { scratch } from "../validation/simulator";
import {
    type Result,
    type Timed,
    captureOf,
    inTurn,
    median,
    native,
    printTable,
    resultOf,
    run,
    wasm,
} from "./timing";

const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: {
        peer: { type: "string" },
        release: { type: "string" },
        gpu: { type: "string", default: "gtx480" },
        repeats: { type: "string", default: "3" },
        only: { type: "string" },
    },
});
const repeats = Number(options.repeats);

/** The default size, and about ten times its work. */
const SIZES: Record<string, [number, number]> = {
    collatz: [16384, 100000],
    matmul_naive: [128, 272],
    matmul_tiled: [128, 272],
    reduce: [65536, 655360],
    rowwalk: [23040, 230400],
    spmv: [16384, 163840],
    transpose: [512, 1632],
    vecadd: [262144, 2621440],
};
const names = positionals.length > 0 ? positionals : Object.keys(SIZES);
const inner = "build/native/bin/warpscope_bench";
const MEBIBYTE = 2 ** 20;

type Row = Record<string, number>;
type Size = 0 | 1;

const sizeOf = (name: string, size: Size): number => SIZES[name]?.[size] ?? NaN;
const printed = ({ output }: Timed): number => Number(output);
const peakOf = (timed: Timed): number => resultOf(timed).host.peak_bytes / MEBIBYTE;

function rowsOf(chosen: string[], measure: (name: string) => Row): Record<string, Row> {
    return Object.fromEntries(chosen.map((name) => [name, measure(name)]));
}

function simulation(name: string, size: Size, gpu = options.gpu, threads = 1): string[] {
    const capture = captureOf(name, sizeOf(name, size));
    return ["run", capture, "--gpu", gpu, "--threads", String(threads), "--json"];
}

function rates(size: Size, name: string): Row {
    const args = simulation(name, size);
    const { timing, functional, wasmTiming, wasmFunctional } = inTurn(
        {
            timing: [...native, ...args],
            functional: [...native, ...args, "--functional"],
            wasmTiming: [...wasm, ...args],
            wasmFunctional: [...wasm, ...args, "--functional"],
        },
        repeats,
    );
    const rate = ({ seconds }: Timed): number => resultOf(timing).warp_instructions / seconds / 1e6;
    return {
        "Timing, M/s": rate(timing),
        "Functional, M/s": rate(functional),
        "Peak, MiB": peakOf(timing),
        "Wasm timing": rate(wasmTiming),
        "Wasm functional": rate(wasmFunctional),
        "Wasm peak": peakOf(wasmTiming),
    };
}

/** The difference between the sizes leaves out whatever both runs spend on getting started. */
function againstWasm(name: string): Row {
    const runs = inTurn(
        {
            small: [...native, ...simulation(name, 0)],
            large: [...native, ...simulation(name, 1)],
            wasmSmall: [...wasm, ...simulation(name, 0)],
            wasmLarge: [...wasm, ...simulation(name, 1)],
        },
        2 * repeats - 1,
    );
    const seconds = (which: keyof typeof runs): number => resultOf(runs[which]).host.seconds;
    return {
        "Default size": seconds("wasmSmall") / seconds("small"),
        "Large size": seconds("wasmLarge") / seconds("large"),
        "The added work":
            (seconds("wasmLarge") - seconds("wasmSmall")) / (seconds("large") - seconds("small")),
    };
}

function scaling(name: string): Row {
    const { small, large } = inTurn(
        { small: [...native, ...simulation(name, 0)], large: [...native, ...simulation(name, 1)] },
        repeats,
    );
    const { one, two } = inTurn(
        {
            one: [...native, ...simulation(name, 1, "rtx3090")],
            two: [...native, ...simulation(name, 1, "rtx3090", 2)],
        },
        repeats,
    );
    const [first, second] = [one, two].map((each) =>
        JSON.stringify({ ...resultOf(each), host: 0 }),
    );
    if (first !== second) {
        throw new Error(`two threads changed the result of ${name}`);
    }
    const replay = [captureOf(name, sizeOf(name, 1)), options.gpu];
    const { plain, summarised } = inTurn(
        { plain: [inner, "plain", ...replay], summarised: [inner, "window", ...replay] },
        repeats,
        printed,
    );
    return {
        "Work, large/default":
            resultOf(large).warp_instructions / resultOf(small).warp_instructions,
        "Time, large/default": large.seconds / small.seconds,
        "Two threads' speed-up": one.seconds / two.seconds,
        "Serial share": Math.max((2 * two.seconds) / one.seconds - 1, 0),
        "With summaries/without": summarised.seconds / plain.seconds,
    };
}

/** Both run the other build's capture, since an earlier build cannot read a later one's. */
function besideRelease(release: string, name: string): Row {
    const capture = join(scratch, `release-${name}.wscap`);
    const source = [`presets/examples/${name}.cu`, "--functional", "--capture", capture];
    run([release, "run", ...source, "--", String(sizeOf(name, 1))]);
    const args = ["run", capture, "--gpu", options.gpu, "--threads", "1", "--json"];
    const { ours, theirs, ourFunctional, theirFunctional } = inTurn(
        {
            ours: [...native, ...args],
            theirs: [release, ...args],
            ourFunctional: [...native, ...args, "--functional"],
            theirFunctional: [release, ...args, "--functional"],
        },
        repeats,
    );
    return {
        "Ours, s": ours.seconds,
        "Release, s": theirs.seconds,
        "Timed speed-up": theirs.seconds / ours.seconds,
        "Functional speed-up": theirFunctional.seconds / ourFunctional.seconds,
    };
}

function againstLoop(name: string): Row {
    const args = [...native, ...simulation(name, 1)];
    const { loop, timing, functional } = inTurn(
        {
            loop: [inner, name === "collatz" ? name : "product", String(sizeOf(name, 1))],
            timing: args,
            functional: [...args, "--functional"],
        },
        repeats,
        (timed) => printed(timed) || timed.seconds,
    );
    return {
        "Loop, ms": 1000 * loop.seconds,
        "Timing/loop": timing.seconds / loop.seconds,
        "Functional/loop": functional.seconds / loop.seconds,
    };
}

function oneBlock(name: string): Row {
    const args = [
        ...native,
        "run",
        captureOf(name, name === "collatz" ? 128 : 16),
        "--gpu",
        "h100",
    ];
    const alone = ["sm.count=1", "chip.gpcs=1"].flatMap((setting) => ["--set", setting]);
    const { whole, single } = inTurn({ whole: args, single: [...args, ...alone] }, 7 * repeats);
    return { "Time, ms": 1000 * whole.seconds, "Against one SM": whole.seconds / single.seconds };
}

function besidePeer(peer: string, name: string): Row {
    const program = join(scratch, name);
    const source = resolve(`presets/examples/${name}.cu`);
    run(["nvcc", "-O2", "-arch=compute_75", "-cudart", "shared", source, "-o", program]);
    const script = join(scratch, "peer.sh");
    writeFileSync(
        script,
        peer
            .replaceAll("{}", name)
            .replaceAll("{gpu}", options.gpu)
            .replaceAll("{program}", program),
    );
    const args = ["exec", "--gpu", options.gpu, "--threads", "1", "--json", "--", program];
    const theirs = run(["time", "--format=\n%M", "sh", script]);
    const { ours } = inTurn({ ours: [...native, ...args] }, 2 * repeats - 1);
    const peerPeak = Number(theirs.errors.trim().split("\n").at(-1)) / 1024;
    return {
        "Ours, s": ours.seconds,
        "Peer, s": theirs.seconds,
        "Speed-up": theirs.seconds / ours.seconds,
        "Ours, MiB": peakOf(ours),
        "Peer, MiB": peerPeak,
        "Memory ratio": peakOf(ours) / peerPeak,
    };
}

/** The first and second compilation in one process. The first includes the engine's of the Wasm. */
function compilation(name: string): Row {
    const source = `presets/examples/${name}.cu`;
    const args = ["compare", source, source, "--schedulers", "gto", "--functional", "--json"];
    const [here = [], there = []] = [native, wasm].map((build) =>
        Array.from(
            { length: repeats },
            () => JSON.parse(run([...build, ...args]).output) as Result[],
        ),
    );
    const milliseconds = (runs: Result[][], turn: number): number =>
        1000 * median(runs.map((each) => each[turn]?.host.compile_seconds ?? NaN));
    return {
        "Native, ms": milliseconds(here, 0),
        "Wasm at first, ms": milliseconds(there, 0),
        "Wasm again, ms": milliseconds(there, 1),
    };
}

/** Whole runs of `compile`, on a kernel each of whose lines is `line`. */
function growth(line: (index: string) => string): Row {
    const [short = NaN, long = NaN] = [500, 5000].map((lines) => {
        const body = Array.from({ length: lines }, (_, index) => line(String(index + 2)));
        const file = join(scratch, "branches.cu");
        const head = "__global__ void k(int* a, int n) { int t = threadIdx.x, x = a[t], y = 0;";
        writeFileSync(file, [head, ...body, "a[0] = x + y; }"].join("\n"));
        return median(
            Array.from({ length: repeats }, () => run([...native, "compile", file]).seconds),
        );
    });
    return { "500 lines, s": short, "5,000 lines, s": long, Ratio: long / short };
}

const parts: Record<string, () => void> = {
    rates() {
        for (const [title, size] of [
            ["Default size", 0],
            ["Large size", 1],
        ] as const) {
            printTable(
                title,
                rowsOf(names, (name) => rates(size, name)),
            );
        }
    },
    wasm() {
        printTable("Wasm/native", rowsOf(names, againstWasm), [
            "Default size",
            "Large size",
            "The added work",
        ]);
    },
    scaling() {
        printTable("Kernel", rowsOf(names, scaling), [
            "Two threads' speed-up",
            "With summaries/without",
        ]);
    },
    limits() {
        printTable("Kernel", rowsOf(["matmul_naive", "matmul_tiled", "collatz"], againstLoop));
        printTable("One block on `h100`", rowsOf(["matmul_naive", "collatz"], oneBlock));
    },
    compile() {
        printTable("Compiling", rowsOf(names, compilation));
        printTable("A branch on each line", {
            "Round arithmetic": growth((i) => `if (x % ${i} == 1) x = x * 3 + ${i}; else y += x;`),
            "Round accesses": growth(
                (i) =>
                    `if (a[t + ${i}] > x) a[t + 3 * ${i}] = x += a[${i} * n]; else y ^= x + ${i};`,
            ),
        });
    },
    release() {
        const { release } = options;
        if (release === undefined) {
            console.error("Skipped: the release's table, which needs --release PROGRAM.");
            return;
        }
        const rows = rowsOf(names, (name) => besideRelease(release, name));
        printTable(`\`${options.gpu}\``, rows, ["Timed speed-up", "Functional speed-up"]);
    },
    peer() {
        const { peer } = options;
        if (peer === undefined) {
            console.error("Skipped: the peer's table, which needs --peer COMMAND.");
            return;
        }
        const rows = rowsOf(names, (name) => besidePeer(peer, name));
        printTable(`\`${options.gpu}\``, rows, ["Speed-up", "Memory ratio"]);
    },
};

for (const name of options.only?.split(",") ?? Object.keys(parts)) {
    const part = parts[name];
    if (part === undefined) {
        throw new Error(`--only takes some of ${Object.keys(parts).join(", ")}`);
    }
    part();
}
