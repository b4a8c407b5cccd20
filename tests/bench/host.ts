// Programs with no kernel, which time the interpreter of host code.
import { readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { inTurn, native, printTable } from "./timing";

const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: { release: { type: "string" }, repeats: { type: "string", default: "3" } },
});
const repeats = Number(options.repeats);
const folder = "tests/bench/host";

function measure(name: string): Record<string, number> {
    const args = ["run", join(folder, `${name}.cu`), "--functional", "--quiet"];
    const ours = [...native, ...args];
    if (options.release === undefined) {
        return { "Time, s": inTurn({ ours }, repeats).ours.seconds };
    }
    const runs = inTurn({ ours, release: [resolve(options.release), ...args] }, repeats);
    if (runs.ours.output !== runs.release.output) {
        throw new Error(
            `${name} prints ${runs.ours.output}, and in the release ${runs.release.output}`,
        );
    }
    return {
        "Time, s": runs.ours.seconds,
        "Release, s": runs.release.seconds,
        "Speed-up": runs.release.seconds / runs.ours.seconds,
    };
}

const names =
    positionals.length > 0 ? positionals : readdirSync(folder).map((file) => basename(file, ".cu"));
printTable("Host code", Object.fromEntries(names.map((name) => [name, measure(name)])), [
    "Time, s",
    "Speed-up",
]);
