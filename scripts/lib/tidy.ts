// Runs clang-tidy over the units of our own source, and remembers by content which were clean.
import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { parseArgs } from "node:util";

/** An entry of compile_commands.json. */
interface Entry {
    directory: string;
    command: string;
    file: string;
}

interface Unit {
    name: string;
    tidy: [program: string, ...args: string[]];
    /** The unit itself, and all that it includes. */
    files: string[];
    /** This file exists once the unit has been found clean. */
    stamp: string;
}

const { values: options, positionals: sources } = parseArgs({
    allowPositionals: true,
    options: {
        cache: { type: "string", default: "" },
        jobs: { type: "string", default: "1" },
        sysroot: { type: "string", default: "" },
        only: { type: "string", default: "" },
    },
});
const root = process.cwd();

const output = (program: string, ...args: string[]): string =>
    execFileSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 28 });
const digest = (data: string | Buffer): string => createHash("sha256").update(data).digest("hex");

const digests = new Map<string, string>();
function digestOfFile(path: string): string {
    const known = digests.get(path) ?? digest(readFileSync(path));
    digests.set(path, known);
    return known;
}

function entriesOf(build: string, wanted: RegExp): Entry[] {
    const text = readFileSync(`build/${build}/compile_commands.json`, "utf8");
    return (JSON.parse(text) as Entry[]).filter(({ file }) => wanted.test(relative(root, file)));
}

/** The examples and the fuzzers are in no build here, and take the flags of the tests. */
function nativeEntries(): Entry[] {
    const built = entriesOf("native", /^(build\/native\/units\/)?(sim|gui|python|tests)[./]/);
    const test = built.find(({ file }) => /tests[./]harness/.test(file));
    if (test === undefined) {
        throw new Error("build/native was configured without the tests");
    }
    const unbuilt = sources
        .filter((file) => /^(examples|tests\/fuzz)\//.test(file))
        .map((file) => resolve(file))
        .map((file) => ({ ...test, file, command: test.command.replace(test.file, file) }));
    return [...built, ...unbuilt];
}

/** Emscripten's -s settings are not clang's, and em++ adds a target and a system of its own. */
function webEntries(): Entry[] {
    const { sysroot } = options;
    const added = `--target=wasm32-unknown-emscripten --sysroot="${sysroot}"
        -isystem "${sysroot}/include/compat" -isystem "${sysroot}/include/SDL2"`;
    return entriesOf("web", /^(build\/web\/units\/)?web[./]/).map((entry) => ({
        ...entry,
        command: `${entry.command.replace(/ -s[A-Z]\S*/g, "")} ${added.replace(/\n */, " ")}`,
    }));
}

/** The files of each rule in a Makefile, by its target. */
function parseRules(text: string): Map<string, string[]> {
    const rules = text.replaceAll("\\\n", "").trim().split("\n");
    return new Map(
        rules.map((rule) => {
            const [target = "", ...files] = rule.trim().split(/(?<!\\) +/);
            return [target.slice(0, -1), files.map((file) => file.replace(/\\(?=[ #])/g, ""))];
        }),
    );
}

function unitsOf(entries: Entry[], version: string): Unit[] {
    const folder = `build/tidy/${version}`;
    const database = join(folder, "compile_commands.json");
    const commands = entries.map((entry) => ({
        ...entry,
        command: `${entry.command} -Wno-unknown-warning-option`
            .replace(/^\S+/, `/usr/bin/clang++-${version}`)
            .replace(/ -o \S+/, ` -o ${digest(relative(root, entry.file))}`),
    }));
    mkdirSync(folder, { recursive: true });
    writeFileSync(database, JSON.stringify(commands));
    const rules = parseRules(
        output(`clang-scan-deps-${version}`, "-compilation-database", database, "-j", options.jobs),
    );
    const program = `clang-tidy-${version}`;
    const flags = ["--quiet", "--config-file=.clang-tidy", "-p", folder];
    // The version goes on to name the host's processor, which changes no finding.
    const tool = [output(program, "--version").replace(/Host CPU.*/, ""), ...flags];
    return commands.map(({ directory, command, file }) => {
        const name = relative(root, file);
        const files = rules.get(digest(name))?.map((each) => resolve(directory, each));
        if (files === undefined) {
            throw new Error(`clang-scan-deps did not list what ${name} includes`);
        }
        const contents = [".clang-tidy", ...files].map((each) => `${each} ${digestOfFile(each)}`);
        const key = [...tool, command, ...contents].join("\n").replaceAll(root, ".");
        const stamp = join(options.cache, digest(key));
        return { name, tidy: [program, ...flags, file], files, stamp };
    });
}

function check({ name, tidy: [program, ...args], stamp }: Unit): Promise<void> {
    const start = performance.now();
    return new Promise((done) => {
        execFile(program, args, { maxBuffer: 2 ** 28 }, (error, findings) => {
            if (error === null) {
                writeFileSync(stamp, "");
                console.log(`${name}: ${((performance.now() - start) / 1000).toFixed(0)} s`);
            } else {
                console.error(`${findings}${error.message}`);
                process.exitCode = 1;
            }
            done();
        });
    });
}

// Emscripten's headers need a newer clang.
const units = [...unitsOf(nativeEntries(), "14"), ...unitsOf(webEntries(), "19")];
const covered = new Set(units.flatMap(({ files }) => files));
const strays = sources.filter((file) => !covered.has(resolve(file)));
if (strays.length > 0) {
    throw new Error(`no unit holds ${strays.join(", ")}`);
}

const chosen = units.filter(({ name }) => name.includes(options.only));
if (chosen.length === 0) {
    throw new Error(`no unit has '${options.only}' in its name`);
}
// The largest start first, so that no core is left alone with one at the end.
const queue = chosen
    .filter(({ stamp }) => !existsSync(stamp))
    .sort((a, b) => b.files.length - a.files.length);
console.log(`${String(queue.length)} of ${String(chosen.length)} units are not yet known clean`);
mkdirSync(options.cache, { recursive: true });
await Promise.all(
    Array.from({ length: Number(options.jobs) }, async () => {
        for (let unit; (unit = queue.shift()) !== undefined;) {
            await check(unit);
        }
    }),
);
