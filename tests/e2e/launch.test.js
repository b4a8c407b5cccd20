// A launch that is written on the command line.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { call, folderWith, json, kernelFiles, native } from "./support.js";

test("bare PTX runs with --launch as it does from the like workload", () => {
    const cwd = folderWith(kernelFiles("st.global.u32 [a], t;"));
    const written = json(native, ["run", "k.ptx", "--launch", "k<<<1, 64>>>(u32[64])"], cwd);
    assert.equal(written.cycles, json(native, ["run", "w.toml"], cwd).cycles);
});

test("--launch takes shapes, numbers and buffers of each kind", () => {
    const source = `__global__ void k(int* out, const int* a, const int* b, float x, int y) {
        int i = threadIdx.y * 2 + threadIdx.x;
        out[i] += a[i] + b[i] * x + y;
    }`;
    const cwd = folderWith({ "k.cu": source, "b.csv": "10,20,30,40" });
    const run = (launch) =>
        call(native, ["run", "k.cu", "--launch", launch, "--dump", "o=o.bin"], cwd);
    const good =
        "k<<<1, dim3(2, 2), 16>>>(o: i32[4] = 100, i32[4] = iota, i32[4] = b.csv, 0.5f, -1);";
    assert.equal(run(good).status, 0);
    assert.deepEqual(
        [...new Int32Array(Uint8Array.from(readFileSync(join(cwd, "o.bin"))).buffer)],
        [104, 110, 116, 122],
    );
    assert.match(run("k(1)").stderr, /^--launch: error: 'k\(1\)' is not written like/);
    assert.match(
        run(good.replace("i32[4] = iota", "int[4]")).stderr,
        /^--launch: error: unknown type 'int'/,
    );
});
