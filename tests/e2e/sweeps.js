// What the tests of sweeps here and on Slurm share.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** 200 points, of a few milliseconds each. */
export const sweep = [
    ...["sweep", "reduce:small", "histogram:small", "--gpu", "mini"],
    ...["--schedulers", "rr,gto,random,adaptive", "--vary", "sm.count=1..5"],
    ...["--vary", "l1.mshrs=2,4,8,16,32"],
];

export function storedPoints(folder) {
    const points = join(folder, "points");
    return existsSync(points) ? readdirSync(points).filter((name) => /^\w+\.json$/.test(name)) : [];
}

export const tablesOf = (folder) =>
    ["results.csv", "results.json"].map((name) => readFileSync(join(folder, name), "utf8"));
