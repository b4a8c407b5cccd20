// Work on speed must change no result. When the model is meant to change, run this file with
// WARPSCOPE_UPDATE_PINS=1.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { json, native, root, withoutHost } from "./support.js";

const path = join(root, "tests/data/pinned.json");
const pins = JSON.parse(readFileSync(path, "utf8"));
const examples = json(native, ["list", "examples"]).map(({ name }) => `${name}:small`);
const inputs = [...examples, "vecadd", "spmv", "transpose"];

for (const [options, pinned] of Object.entries(pins)) {
    test(`every figure of the examples is as pinned, with ${options}`, () => {
        const results = json(native, ["compare", ...inputs, ...options.split(" ")]);
        const text = JSON.stringify(results.map(withoutHost));
        const cycles = results.reduce((sum, result) => sum + result.cycles, 0);
        pins[options] = `${cycles} cycles, ${createHash("sha1").update(text).digest("hex")}`;
        if (process.env.WARPSCOPE_UPDATE_PINS) {
            writeFileSync(path, `${JSON.stringify(pins, null, 4)}\n`);
        } else {
            assert.equal(pins[options], pinned);
        }
    });
}
