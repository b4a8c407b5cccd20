// What native runs leave behind, opened in the page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { folderWith, json, native, root, withoutHost } from "../e2e/support.js";
import { open, visit } from "./support.js";
import { screenshotPath } from "./widgets.js";

test("a capture opens with its source, and a truncated one is refused", async (t) => {
    const path = join(root, "tests/data/format1/capture.wscap");
    const { page, widgets, api } = await visit(t, "?gpu=mini");
    await open(page, { "cut.wscap": readFileSync(path).subarray(0, 900) });
    await widgets.expect("message", /cut.wscap: error: this capture is truncated/);
    await open(page, { "capture.wscap": readFileSync(path) });
    await widgets.expect("printed", /1010 \+ 7/);
    const { launches } = withoutHost(json(native, ["run", path, "--gpu", "mini"]));
    assert.deepEqual((await api("run")).launches, launches);
    await page.locator(".cm-content", { hasText: "data[threadIdx.x] += 1000;" }).waitFor();
    await page.screenshot({ path: screenshotPath("capture.png") });
});

test("a sweep is plotted, by any of its axes", async (t) => {
    const folder = folderWith({});
    const args =
        "sweep spmv:small kmeans:small --gpu mini --schedulers rr,gto,ccws --vary l1.mshrs=4,8,16,32";
    const { points } = json(native, args.split(" "), folder);
    const { page, widgets } = await visit(t);
    await open(page, { "results.json": readFileSync(join(folder, "sweep/results.json")) });
    const reading = (point) => `${point.scheduler}: ${point.cycles.toLocaleString("en-US")}`;
    await widgets.expect("sweep/plot", new RegExp(`l1.mshrs 4\n${reading(points[0])}`));
    await widgets.choose("sweep/at/input", "kmeans:small");
    await widgets.expect("sweep/plot", new RegExp(reading(points.at(-1))));
    await page.screenshot({ path: screenshotPath("sweep.png") });
    await widgets.choose("sweep/across", "scheduler");
    await widgets.choose("sweep/figure", "launches");
    await widgets.expect("sweep/plot", new RegExp(`scheduler rr\n4: ${points.at(-1).launches}\n`));
});
