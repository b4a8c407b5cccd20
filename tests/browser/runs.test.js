// What the page says of its runs is true of them. The screenshots are for a person.
import assert from "node:assert/strict";
import { test } from "node:test";

import { json, native } from "../e2e/support.js";
import { downloaded, open, visit } from "./support.js";
import { screenshotPath } from "./widgets.js";

const shoot = (page, name) => page.screenshot({ path: screenshotPath(`runs-${name}.png`) });
const shown = async (widgets, name) => name in (await widgets.device.report());

test("an edited copy of an example is compared with the same program", async (t) => {
    const { page, widgets } = await visit(t, "?example=transpose&gpu=mini&view=compare");
    await widgets.click("add_run");
    await widgets.expect("run/1", "on");
    await page.click(".cm-line:has-text('tile[32][32]')");
    await page.keyboard.press("End");
    await page.keyboard.type(" // A comment.");
    await widgets.click("run_source");
    await widgets.expect("input", "transpose-edited.cu");
    await widgets.expect("difference/Kernel cycles/1", /\(×1\.00\)$/);
    await widgets.expect("difference/Cycles/1", /\(×1\.00\)$/);

    await page.click(".cm-line:has-text('tile[32][32]')");
    await page.keyboard.press("End");
    await page.keyboard.press("Shift+Home");
    await page.keyboard.type("__shared__ float tile[32][33];");
    await widgets.click("run_source");
    await widgets.expect("difference/Bank conflicts/1", "0");
    await widgets.expect("difference/Kernel cycles/1", /\(×0\.4\d\)$/);
    await widgets.expect("difference/Cycles/1", /\(×0\.\d\d\)$/);
    await shoot(page, "compare");

    await widgets.click("run/0");
    await widgets.expect("input", "transpose:main");
    await widgets.choose("input", "transpose");
    await widgets.expect("unlike_runs");
    await widgets.expect("difference/Kernel cycles/1", /\(×0\.4\d\)$/);
    await widgets.expect("difference/Cycles/1", /^[\d,]+$/);
});

test("the roofline speaks of the chosen launch, and of no DRAM traffic as none", async (t) => {
    const { page, widgets, api } = await visit(t, "?example=bfs&gpu=rtx3090&view=analysis");
    const { launches } = await api("result");
    await api("seek", launches[3].start_cycle + 10);
    await widgets.expect("roofline", /^Launch 4, bfs, /);
    await widgets.expect("roofline/chosen", /^Launch 4, bfs: /);
    await widgets.click("roofline/launch/1");
    await widgets.expect("roofline", /^Launch 1, bfs, /);

    // The first launch brings the code into the L2, and neither has any data.
    await open(page, {
        "k.cu": "__global__ void k() {}\nint main() { k<<<1, 32>>>(); k<<<1, 64>>>(); }",
    });
    await widgets.expect("input", "k.cu");
    await api("run");
    await widgets.expect("roofline", /^Launch 2, k, has no DRAM traffic, so the SMs' speed/);
    await widgets.expect("roofline/chosen", /^Launch 2, k: no DRAM traffic/);
    await shoot(page, "roofline");
});

test("the form runs what it shows, Tab moves within it, and memory has its type", async (t) => {
    const { page, widgets, api } = await visit(t, "?view=code", {
        viewport: { width: 1366, height: 1000 },
    });
    await open(page, {
        "k.cu": `__global__ void k(double* out, int n) { out[threadIdx.x] = n + 0.1; }`,
    });
    const launched = async (expected) =>
        page
            .locator("#results caption", { hasText: `k <<<${expected}>>>` })
            .waitFor({ state: "attached" });
    await launched("1, 64");
    await widgets.fill("launch/grid", "3");
    await page.keyboard.press("Tab");
    await launched("3, 64");
    await page.keyboard.type("96");
    await shoot(page, "form");
    await page.keyboard.press("Tab");
    await launched("3, 96");
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.type("32");
    await page.keyboard.press("Control+Enter");
    await launched("3, 32");
    await widgets.fill("launch/grid", "1");
    await page.click(".cm-content");
    await launched("1, 32");
    await widgets.fill("launch/argument/n", "7");
    await widgets.click("run_source");

    await widgets.show("memory");
    await widgets.click("tab/values");
    await api("run");
    await widgets.expect("value_type", "f64");
    await widgets.expect("value/1", "[1] = 7.1");
    await shoot(page, "memory");
});

test("changed settings show beside the GPU, and Import gives the file's GPU alone", async (t) => {
    const { page, widgets } = await visit(t, "?example=collatz&gpu=mini&view=settings");
    await widgets.enter("setting/sm.count", "3");
    await widgets.expect("changed_settings", "1 changed");
    await widgets.expect("status", /^The whole run/);
    const gpu = await downloaded(page, () => widgets.click("export_settings"));
    const { cycles } = json(native, "run collatz --gpu mini --set sm.count=3".split(" "));
    // The second time, the file is already the GPU.
    for (const count of ["5", "7"]) {
        await widgets.enter("setting/sm.count", count);
        await widgets.click("changed_settings");
        await widgets.expect("changed/sm.count", new RegExp(`^sm.count = ${count}, in place of`));
        await shoot(page, "settings");
        await page.keyboard.press("Escape");
        await open(page, { "my-gpu.toml": gpu });
        await widgets.expectGone("changed_settings");
        await widgets.expect("setting/sm.count", "3");
        await widgets.expect(
            "status",
            `The whole run takes ${cycles.toLocaleString("en-US")} cycles`,
        );
    }
});

test("a lesson's settings, labels and answer stay with its own runs", async (t) => {
    const { page, widgets } = await visit(t, "?lesson=latency");
    const label = async (run) => (await widgets.expect(`run/${run}`)).label;
    await widgets.expect("changed_settings", "2 changed");
    await widgets.choose("scheduler", "rr");
    await widgets.click("choice/1");
    await widgets.expect("run/3");
    assert.match(await label(0), /^A: one.toml, rr/);
    assert.equal(await label(1), "In order");
    const cycles = async (run) => {
        const outcome = page.locator(`[data-widget="outcome/Cycles/${run}"]`, { hasText: /: \d/ });
        return Number((await outcome.textContent()).replace(/.*: |,/g, ""));
    };
    const ratio = ((await cycles(1)) / (await cycles(0))).toFixed(2);
    await widgets.expect("lesson_explanation", new RegExp(`and need ${ratio} and`));
    await shoot(page, "lesson");

    await widgets.click("run/1");
    await widgets.choose("input", "collatz");
    await widgets.expect("lesson_changed");
    assert.equal(await shown(widgets, "lesson_verdict"), false);
    await widgets.expectGone("changed_settings");
    await widgets.expect("status", /^The whole run/);
    assert.match(await label(1), /^B: collatz/);
    await shoot(page, "lesson-changed");
    await widgets.click("restore_lesson");
    await widgets.expect("lesson_verdict", "That is right.");

    await widgets.click("run/0");
    await widgets.expect("changed_settings");
    await widgets.click("all_lessons");
    await widgets.expectGone("changed_settings");
    await widgets.choose("input", "vecadd");
    await widgets.expect("status", /^The whole run/);
});

test("a sweep's numbers are plotted in rising order", async (t) => {
    const { page, widgets } = await visit(t, "?example=collatz");
    const points = [8, 1, 2, 16].map((count) => ({
        "sm.count": count,
        status: "ok",
        cycles: 160 / count,
    }));
    const table = { sweep_format: 1, axes: ["sm.count"], figures: ["cycles"], points };
    await open(page, { "results.json": JSON.stringify(table) });
    const { text } = await widgets.expect("sweep/plot");
    assert.deepEqual(text.match(/\d+/g).map(Number), [1, 160, 2, 80, 8, 20, 16, 10]);
    await shoot(page, "sweep");
    await page.waitForURL(/sweep/);
    await page.reload();
    await widgets.expect("sweep/plot", text);
});

test("the checks run unasked and name both sides of a race, and warnings show", async (t) => {
    const { page, widgets } = await visit(t);
    await widgets.expect("checks", "Checks: no fault");
    await open(page, {
        "k.cu": `__global__ void k(int* a) {
    if (threadIdx.x == 0) a[0] = 7;
    if (threadIdx.x == 32) a[1] = a[0];
    if (threadIdx.x < 8) a[8 + threadIdx.x] = __shfl_down_sync(0xff, 1, 4);
}`,
    });
    const { text } = await widgets.expect("check_finding", /race at .*'a'/);
    assert.ok(text.includes("k.cu:2") && text.includes("k.cu:3"), text);
    await widgets.expect("checks", "Checks: a fault");
    await widgets.expect("status", /^The whole run/);
    await widgets.expect("warnings", /^Warning: k.cu:4: .*mask/);
    await page.locator(".problem", { hasText: "race at" }).waitFor();
    await shoot(page, "checks");
    await widgets.click("dismiss_warnings");
    await widgets.expectGone("warnings");
    await widgets.show("comparison");
    await widgets.click("add_run");
    await widgets.expect("unsound/0", /^The checks found a fault in A: .*race at/);
});

test("a loop that does not end is named, in a kernel or in main, and so by Cancel", async (t) => {
    const { page, widgets } = await visit(t);
    await open(page, {
        "k.cu": `__global__ void k(int* out, int n) {
    int i = threadIdx.x;
    while (i < n) out[i] += 1;
}`,
    });
    await widgets.expect("looping", /^k.cu:3: kernel 'k' is looping here/);
    await shoot(page, "looping");
    await widgets.click("cancel");
    await widgets.expect("looping", /^Cancelled at k.cu:3: kernel 'k' is looping/);
    await widgets.expect("checks", "Checks: cut short");

    await open(page, { "m.cu": "int main() {\n  volatile int n = 1;\n  while (n) n = 1;\n}" });
    await widgets.expect("looping", /^m.cu:3: host code has been looping here/);
    await widgets.click("cancel");
    await widgets.expect("looping", /^Cancelled at m.cu:3: host code/);
});
