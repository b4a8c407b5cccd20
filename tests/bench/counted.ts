// Guards speed by the host instructions of fixed runs, which unlike the clock are repeatable.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { scratch, withNvccPtx } from "../validation/simulator";
import { error, signed } from "../validation/table";
import { native, run } from "./timing";

const RECORD = "tests/bench/counted.json";
const TOLERANCE = 0.05;

interface Counts {
    host: string;
    instructions: Record<string, number>;
}

/** Another compiler or other vectors give other counts. */
function describeHost(): string {
    const compiler = run(["c++", "--version"]).output.includes("Free Software") ? "g++" : "other";
    const version = run(["c++", "-dumpversion"]).output.trim();
    const vectors = /\bavx2\b/.test(readFileSync("/proc/cpuinfo", "utf8")) ? "avx2" : "plain";
    return `${compiler} ${version} ${process.arch} ${vectors}`;
}

function count(words: string): number {
    const [example = "", ...options] = words.split(" ");
    const { errors } = run([
        "valgrind",
        "--tool=cachegrind",
        "--cache-sim=no",
        `--cachegrind-out-file=${join(scratch, "counts")}`,
        ...native,
        "run",
        withNvccPtx(example),
        "--quiet",
        "--threads",
        "1",
        ...options,
    ]);
    return Number(/I\s+refs:\s+([\d,]+)/.exec(errors)?.[1]?.replaceAll(",", ""));
}

const recorded = JSON.parse(readFileSync(RECORD, "utf8")) as Counts;
const measured: Counts = { host: describeHost(), instructions: {} };
let within = true;
for (const [words, allowed] of Object.entries(recorded.instructions)) {
    const counted = (measured.instructions[words] = count(words));
    console.log(`${words}: ${String(counted)} instructions, ${signed(error(counted, allowed))}`);
    within &&= Math.abs(error(counted, allowed)) <= TOLERANCE;
}
if (process.argv.includes("--update")) {
    writeFileSync(RECORD, `${JSON.stringify(measured, null, 4)}\n`);
} else if (measured.host !== recorded.host) {
    console.log(`Not judged: the record is of ${recorded.host}, and this is ${measured.host}.`);
} else if (!within) {
    console.error("A count has moved by over 5%. If that is meant: scripts/bench counted --update");
    process.exitCode = 1;
}
