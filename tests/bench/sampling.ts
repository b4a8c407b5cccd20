// The error of sampled mode against full runs, and its time against those and functional ones.
// It takes the examples that are listed here, or those given as NAME or NAME:SIZE.
import { parseArgs } from "node:util";

import { error, meanAbsolute, table } from "../validation/table";
import { captureOf, inTurn, native, resultOf, run } from "./timing";

const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: {
        gpu: { type: "string", default: "gtx480" },
        repeats: { type: "string", default: "3" },
    },
});

/** Large enough for more than ten waves on gtx480, where the program allows that. */
const SIZES: Record<string, number> = {
    bfs: 2 ** 19,
    bitonic_sort: 2 ** 20,
    black_scholes: 2 ** 20,
    collatz: 100000,
    convolution: 1024,
    hash_probe: 2 ** 19,
    histogram: 2 ** 19,
    kmeans: 2 ** 19,
    mandelbrot: 768,
    matmul_naive: 544,
    matmul_tiled: 544,
    n_queens: 11,
    ray_trace: 640,
    reduce: 2 ** 21,
    rowwalk: 460800,
    spmv: 327680,
    stencil: 1024,
    string_match: 2 ** 18,
    transpose: 2048,
    tree_search: 2 ** 19,
    vecadd: 2 ** 22,
};

interface Launches {
    launches: { cycles: number }[];
}

/** Copies are never estimated, and would dilute the error. */
function kernelCycles(output: string): number {
    return (JSON.parse(output) as Launches).launches.reduce((sum, { cycles }) => sum + cycles, 0);
}

const percent = (fraction: number): string => `${(100 * fraction).toFixed(1)}%`;
const errors: number[] = [];
const rows = (positionals.length > 0 ? positionals : Object.keys(SIZES)).map((given) => {
    const [name = "", chosen] = given.split(":");
    const size = chosen === undefined ? (SIZES[name] ?? NaN) : Number(chosen);
    const input = captureOf(name, size);
    const args = [...native, "run", input, "--gpu", options.gpu, "--json", "--threads", "1"];
    const { sampled, functional } = inTurn(
        { sampled: [...args, "--sample"], functional: [...args, "--functional"] },
        Number(options.repeats),
    );
    if (resultOf(sampled).estimated !== true) {
        return [name, String(size), "too few waves", "", ""];
    }
    const full = run(args);
    const miss = error(kernelCycles(sampled.output), kernelCycles(full.output));
    errors.push(miss);
    const ratios = [full.seconds / sampled.seconds, sampled.seconds / functional.seconds];
    return [name, String(size), percent(miss), ...ratios.map((ratio) => ratio.toFixed(2))];
});
rows.push(["Mean, of the absolute errors", "", percent(meanAbsolute(errors)), "", ""]);
console.log(table(["Example", "Size", "Error", "Speed-up", "Sampled/functional"], rows));
