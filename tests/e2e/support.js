// What the tests of whole programs share.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const native = [join(root, "build/native/bin/warpscope")];
/** With this, V8 optimises only what is hot. By default that is two thirds of a short run's time. */
export const laterTierUp = "--wasm-tiering-budget=50000000";
export const wasm = [process.execPath, laterTierUp, join(root, "build/web/warpscope.js")];

export function call([program, ...prefix], args, cwd) {
    const options = { cwd, encoding: "utf8", maxBuffer: 2 ** 28, timeout: 1_800_000 };
    return spawnSync(program, [...prefix, ...args], options);
}

export function json(build, args, cwd) {
    const { status, stdout, stderr } = call(build, [...args, "--json"], cwd);
    if (status !== 0) {
        throw new Error(`warpscope ${args.join(" ")} exited with ${status}: ${stderr}`);
    }
    return JSON.parse(stdout);
}

export function withoutHost(result) {
    return { ...result, host: undefined };
}

const scratch = mkdtempSync(join(tmpdir(), "warpscope-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A folder with these files, removed when the tests end. */
export function folderWith(files) {
    const folder = mkdtempSync(join(scratch, "files-"));
    for (const [name, contents] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), contents);
    }
    return folder;
}

/** A workload of one block of 64 threads. `body` is on line 7 of k.ptx, and line 12 of k.cu. */
export function kernelFiles(body, launch = "") {
    return {
        "k.ptx": `.version 9.0
.visible .entry k(.param .u64 data) {
.reg .pred p; .reg .b32 t, r; .reg .b64 a;
.loc 1 11 1
ld.param.u64 a, [data]; mov.u32 t, %tid.x; mad.wide.u32 a, t, 4, a;
.loc 1 12 3
${body}
}
.file 1 "k.cu"`,
        "w.toml": `source = "k.ptx"
buffers.data = { type = "u32", count = 64 }
[[launch]]
kernel = "k"
grid = [1]
block = [64]
args = ["data"]
${launch}`,
    };
}

/** Copies, two streams, a texture, printf, recursion, halves, asynchronous copies and wmma. */
export function featureFiles() {
    const launch = (kernel, stream, ...args) => `[[launch]]
kernel = "${kernel}"
grid = [1]
block = [32]
stream = ${stream}
args = ${JSON.stringify(args)}`;
    return {
        "ampere.ptx": readFileSync(join(root, "tests/data/ampere.ptx")),
        "w.toml": `source = "ampere.ptx"
[buffers]
out = { type = "i32", count = 4096, init = "iota" }
other = { type = "i32", count = 4096 }
pixels = { type = "f32", count = 16, init = "iota" }
[textures]
image = { buffer = "pixels", width = 4, filter = "linear" }
row = { buffer = "out" }
[[copy]]
buffer = "out"
to = "device"
stream = 1
${launch("prints", 2, "other")}
${launch("sampled", 1, "other", "image", "row")}
${["recursion", "halves", "pipelined", "f16_16x16x16"].map((name) => launch(name, 1, "out")).join("\n")}
[[copy]]
buffer = "out"
to = "host"`,
    };
}

/** What the first of those launches prints. */
export const featureOutput = "0 is even,  0.00 1099511627776\n1 is odd,  0.25 1099511627776\n";

export const faults = {
    "out-of-bounds store": "st.global.u32 [a+4], t;",
    "misaligned load": "ld.global.u32 r, [a+1];",
    "barrier deadlock": "shr.u32 r, t, 5; bar.sync r;",
    "endless loop": "L: bra L;",
};

/** Starts a command that a test will signal. `written` is its output so far. */
export function start([program, ...prefix], args, cwd, options = {}) {
    const child = spawn(program, [...prefix, ...args], { cwd, ...options });
    const written = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
        child[name].on("data", (text) => (written[name] += text));
    }
    const ended = once(child, "close").then(([status]) => ({ status, ...written }));
    return { child, ended, written };
}

/** Resolves with the first value of `look()` that is true. */
export async function until(look, what) {
    for (
        const deadline = Date.now() + Number(process.env.WARPSCOPE_PATIENCE_MS ?? 300_000);
        Date.now() < deadline;
        await sleep(10)
    ) {
        const seen = await look();
        if (seen) {
            return seen;
        }
    }
    throw new Error(`gave up waiting for ${what}`);
}

/** Returns what the command printed, and throws unless it succeeds. */
export function succeed(command, cwd) {
    const { status, stdout, stderr, error } = call(command, [], cwd);
    if (status !== 0) {
        throw new Error(`${command.join(" ")} exited with ${status}: ${error ?? stdout + stderr}`);
    }
    return stdout;
}

/** The reason to skip a test that needs nvcc 13, or false. CI skips none, so there they fail. */
export const noNvcc =
    !process.env.CI &&
    !/release 13\./.test(call(["nvcc"], ["--version"]).stdout ?? "") &&
    "nvcc 13 is not installed";

/** Has nvcc build a file of the checkout as `folder`/app. ccache serves all but the first time. */
export function buildWithNvcc(source, folder, options = []) {
    const object = join(folder, "app.o");
    succeed(["ccache", "nvcc", ...options, "-c", source, "-o", object], root);
    succeed(["nvcc", "-cudart", "shared", object, "-o", "app"], folder);
    return folder;
}
