// Times every example as a whole process, beside a peer if one is given. scripts/bench runs it.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";

import { withNvccPtx } from "../validation/simulator";

const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: {
        peer: { type: "string" },
        gpu: { type: "string", default: "gtx480" },
        repeats: { type: "string", default: "5" },
    },
});

const native = ["build/native/bin/warpscope"];
const wasm = [process.execPath, "build/web/warpscope.js"];

function run([program = "", ...args]: string[]): { seconds: number; output: string } {
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(program, args, {
        encoding: "utf8",
        maxBuffer: 2 ** 30,
    });
    if (status !== 0) {
        throw new Error(`${[program, ...args].join(" ")} failed: ${stderr}`);
    }
    return { seconds: (performance.now() - start) / 1000, output: stdout };
}

function median(times: number[]): number {
    return times.sort((a, b) => a - b)[Math.floor(times.length / 2)] ?? NaN;
}

function medianSeconds(command: string[]): number {
    return median(Array.from({ length: Number(options.repeats) }, () => run(command).seconds));
}

function geometricMean(values: number[]): number {
    return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

function printRow(cells: string[]): void {
    console.log(`| ${cells.join(" | ")} |`);
}

/** The first and second compilation in one process. The first includes the engine's of the Wasm. */
function compileMilliseconds(build: string[], name: string): string[] {
    const source = `presets/examples/${name}.cu`;
    const args = ["compare", source, source, "--schedulers", "gto", "--functional", "--json"];
    const runs = Array.from(
        { length: Number(options.repeats) },
        () =>
            JSON.parse(run([...build, ...args]).output) as { host: { compile_seconds: number } }[],
    );
    return [0, 1].map((turn) =>
        (1000 * median(runs.map((each) => each[turn]?.host.compile_seconds ?? NaN))).toFixed(0),
    );
}

const examples = readdirSync("tests/data/examples").map((file) => basename(file, ".ptx"));
const headings = ["Example", "Native, s", "Warp instructions/s", "Wasm/native"];
if (options.peer !== undefined) {
    headings.push("Peer, s", "Speed-up", "Speed-up as written");
}
printRow(headings);
printRow(headings.map((_, column) => (column === 0 ? "---" : "---:")));

const ratios: number[][] = [];
const names = positionals.length > 0 ? positionals : examples;
for (const name of names) {
    const args = ["run", withNvccPtx(name), "--gpu", options.gpu, "--threads", "1", "--json"];
    const result = JSON.parse(run([...native, ...args]).output) as { warp_instructions: number };
    const seconds = medianSeconds([...native, ...args]);
    const wasmRatio = medianSeconds([...wasm, ...args]) / seconds;
    const row = [
        name,
        seconds.toFixed(3),
        `${(result.warp_instructions / seconds / 1e6).toFixed(1)} M`,
        wasmRatio.toFixed(1),
    ];
    const own = [wasmRatio];
    if (options.peer !== undefined) {
        const peer = run(["sh", "-c", options.peer.replaceAll("{}", name)]).seconds;
        const asWritten = medianSeconds([...native, ...args, "--set", "lowering.optimise=false"]);
        own.push(peer / seconds, peer / asWritten);
        row.push(peer.toFixed(1), (peer / seconds).toFixed(0), (peer / asWritten).toFixed(0));
    }
    ratios.push(own);
    printRow(row);
}

const mean = (column: number): number => geometricMean(ratios.map((row) => row[column] ?? NaN));
const peerMeans = options.peer === undefined ? [] : ["", mean(1).toFixed(0), mean(2).toFixed(0)];
printRow(["Geometric mean", "", "", mean(0).toFixed(1), ...peerMeans]);

console.log();
printRow(["Example", "Native, ms", "Wasm at first, ms", "Wasm again, ms"]);
printRow(["---", "---:", "---:", "---:"]);
for (const name of names) {
    const [here = ""] = compileMilliseconds(native, name);
    printRow([name, here, ...compileMilliseconds(wasm, name)]);
}
