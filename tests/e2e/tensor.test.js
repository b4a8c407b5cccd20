// Kernels on the tensor units, as the command line reports them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { folderWith, json, native, root, wasm, withoutHost } from "./support.js";

const source = (name) => join(root, "tests/programs/tensor", name);
const oneSm = ["--set", "sm.count=1", "--set", "chip.launch_latency_cycles=0"];

test("products and attention give the same result natively and as Wasm", () => {
    for (const name of ["product.cu", "attention.cu", "wmma_types.cu"]) {
        const [here, there] = [native, wasm].map((build) => json(build, ["run", source(name)]));
        assert.match(here.stdout, /^PASS$|: 0 wrong$/m);
        assert.deepEqual(withoutHost(there), withoutHost(here), name);
    }
});

test("a tuned product reaches 80% of an RTX 3090's 256 multiply-adds an SM and cycle", () => {
    const sizes = [128, 128, 2048];
    const run = json(native, [
        "run",
        source("product.cu"),
        ...oneSm,
        "--json",
        "--",
        ...sizes.map(String),
    ]);
    const { cycles, findings } = run.launches.at(-1);
    const share = sizes.reduce((all, size) => all * size) / cycles / 256;
    assert.ok(share >= 0.8 && share <= 1, String(share));
    assert.ok(findings.every(({ rule }) => rule !== "idle_tensor_units"));
});

test("without its swizzle, a product is told of ldmatrix's conflicts and of idle units", () => {
    const text = (name) => readFileSync(source(name), "utf8");
    const folder = folderWith({
        "product.cu": text("product.cu"),
        "tiles.h": text("tiles.h").replace("column ^ row % 8", "column"),
    });
    const run = json(native, ["run", "product.cu", ...oneSm, "--gpu", "a100"], folder);
    const { findings } = run.launches.at(-1);
    assert.equal(run.stdout, "PASS\n");
    assert.equal(findings[0].rule, "bank_conflicts");
    assert.match(findings[0].message, /eight rows of a matrix.* 32.0 wavefronts, not 4.0.*swizzle/);
    assert.equal(findings.at(-1).rule, "idle_tensor_units");
});

test("the SMs that get no block do not count as idle tensor units", () => {
    const args = ["run", source("product.cu"), "--json", "--", "128", "128", "2048"];
    const { findings } = json(native, args).launches.at(-1);
    assert.ok(findings.every(({ rule }) => rule !== "idle_tensor_units"));
});

test("fragments that are loaded from global memory are said to come in short runs", () => {
    const workload = join(root, "presets/lessons/tensor/tensor.toml");
    const [first] = json(native, ["run", workload, ...oneSm]).findings;
    assert.match(first.message, /in short or unaligned runs here, so a warp touches 8.0 sectors/);
});

const specialisation = (name) => join(root, "presets/lessons/specialisation", name);

test("wgmma and bulk copies give the same result natively and as Wasm", () => {
    const args = ["run", specialisation("specialisation.cu"), "--gpu", "h100", "--check"];
    const [here, there] = [native, wasm].map((build) => json(build, args));
    assert.equal(here.stdout, "PASS\n");
    assert.deepEqual(withoutHost(there), withoutHost(here));
});
