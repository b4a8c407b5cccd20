// The built site in headless Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import {
    faults,
    featureFiles,
    featureOutput,
    json,
    kernelFiles,
    native,
    withoutHost,
} from "../e2e/support.js";
import { open, paste, visit } from "./support.js";
import { screenshotPath } from "./widgets.js";

test("a user clicks through a run, and sees the command line's numbers", async (t) => {
    const { page, widgets } = await visit(t);
    await widgets.tour();
    await page.click("#as-text summary");
    assert.match(await page.innerText("#results"), /Bank conflicts\s+253,952/);
    await page.screenshot({ path: screenshotPath("page-tour.png") });
});

test("scripts can load, step, seek and run, and get the command line's JSON", async (t) => {
    const { widgets, api } = await visit(t, "?example=collatz&gpu=gtx480&scheduler=frfcfs");
    const expected = (args) => withoutHost(json(native, ["run", ...args.split(" ")]));
    assert.deepEqual(
        withoutHost(await api("result")),
        expected("collatz --gpu gtx480 --scheduler frfcfs"),
    );

    await api("load", {
        example: "spmv",
        gpu: "rtx3090",
        scheduler: "random",
        set: { "sm.count": 9 },
    });
    assert.equal(await api("seek", 9000), 9000);
    assert.equal(await api("step", -7), 8993);
    await widgets.expect("so_far/Cycles", "8,993");
    assert.deepEqual(
        withoutHost(await api("run")),
        expected("spmv --scheduler random --set sm.count=9"),
    );

    await assert.rejects(api("load", { scheduler: "fastest" }), /unknown scheduler 'fastest'/);
    await assert.rejects(api("seek", -1), /a cycle from 0 up/);
});

test("a divergent warp shows its lanes and its stack", async (t) => {
    const { page, widgets, api } = await visit(t, "", { deviceScaleFactor: 2 });
    await open(
        page,
        kernelFiles(
            "setp.ge.u32 p, t, 8; @p bra A; div.u32 r, t, 3; st.global.u32 [a], r; A: ret;",
        ),
    );
    await widgets.expect("launch", "k <<<1, 64>>>");
    await api("seek", 105);
    await widgets.show("sm");
    await widgets.expect("lanes", "000000ff");
    await widgets.expect("stack", "2");
    await widgets.expect("warp_state", "dependency");
    assert.equal(await page.evaluate(() => document.querySelector("canvas").width), 2 * 1366);
});

test("what a kernel prints is shown, among copies and streams", async (t) => {
    const { page, widgets, api } = await visit(t, "?gpu=a100");
    await open(page, featureFiles());
    await widgets.expect("printed", featureOutput);
    const { launches } = await api("run");
    assert.equal(await page.textContent("#printed"), featureOutput);
    await api("seek", launches[4].start_cycle + launches[4].cycles - 50);
    await widgets.expect("launch", "pipelined <<<1, 32>>> in stream 1");
    await page.screenshot({ path: screenshotPath("page-streams.png") });
});

test("mistakes and faults are messages, and the page lives on", async (t) => {
    const { page, widgets, api } = await visit(t, "?example=<img src=x>");
    await widgets.expect("message", /unknown example '<img src=x>'/);
    assert.equal(await page.locator("#message img").count(), 0);

    await open(page, { "w.toml": kernelFiles("")["w.toml"] });
    await widgets.expect("message", /^w.toml:1:10: error: k.ptx: this file has not been opened/);
    await open(page, kernelFiles("nonsense;"));
    await widgets.expect("message", /^k.ptx:7:1: error: unknown instruction/);
    await open(page, kernelFiles("ret;", "shared_bytes = 999999"));
    await widgets.expect("message", /cannot launch 'k'/);
    for (const [cause, body] of Object.entries(faults)) {
        await open(page, kernelFiles(body));
        await widgets.expect(
            "message",
            new RegExp(`^k.cu:12:3: error: kernel 'k', block .*, thread .*: ${cause}`),
        );
        await assert.rejects(api("run"), new RegExp(cause));
    }
    await page.screenshot({ path: screenshotPath("page-fault.png") });

    // This loop would run for a long time, and must not stand in the way of the next choice.
    await open(page, kernelFiles("L: add.u32 r, r, 1; bra L;"));
    await widgets.expect("status", /^Simulating ahead/);
    await widgets.choose("input", "vecadd");
    await widgets.expectResultOf("vecadd --gpu mini");
});

test("a Worker that dies is reported and replaced", async (t) => {
    const { page, widgets, api } = await visit(t);
    await page.workers()[0].evaluate(() => reportError(new Error("gone")));
    await widgets.expect("message", /The simulator stopped/);
    await widgets.click("retry");
    await widgets.expectResultOf("reduce --gpu mini");
    await api("load", { example: "collatz" });
    await widgets.expectResultOf("collatz --gpu mini");
});

test("an idle page draws nothing", async (t) => {
    const { page, widgets } = await visit(t);
    await widgets.expectResultOf("reduce --gpu mini");
    await page.evaluate(() => {
        const { drawElements } = WebGL2RenderingContext.prototype;
        WebGL2RenderingContext.prototype.drawElements = function (...args) {
            window.drew = true;
            drawElements.apply(this, args);
        };
    });
    const drawsWithinASecond = async () => {
        await page.evaluate(() => (window.drew = false));
        await sleep(1000);
        return page.evaluate(() => window.drew);
    };
    for (let tries = 0; await drawsWithinASecond(); tries++) {
        assert.ok(tries < 30, "the page never came to rest");
    }
    await page.mouse.move(700, 300);
    await page.waitForFunction(() => window.drew);
});

test("pasted CUDA C compiles and runs, with a form if it has no main", async (t) => {
    const { page, widgets, api } = await visit(t);
    const run = async (source) => {
        await paste(page, source);
        await widgets.click("run_source");
        await sleep(300);
    };
    assert.match(await page.innerText(".cm-content"), /__global__ void reduce/);
    await paste(page, "x");
    await page.keyboard.type("a b;");
    await page.keyboard.press("Backspace");
    assert.equal((await page.innerText(".cm-content")).trim(), "xa b");
    await run("int main() {\n    printf(“<b>hi</b>”);\n}");
    await assert.rejects(api("result"), /main.cu:2:12: error: “ is a typographic quote/);
    await run(`__global__ void scale(float* data, int n) { // 한글
    float x = data[threadIdx.x];
    if (threadIdx.x < n / 4) x *= 2;
    data[threadIdx.x] = x;
}`);
    assert.equal((await api("result")).launches[0].divergence.divergent_branches, 0);
    await page.locator("[data-widget=keep_branches] input").focus();
    await widgets.click("keep_branches");
    await sleep(500);
    assert.equal((await api("result")).launches[0].divergence.divergent_branches, 1);
    await page.screenshot({ path: screenshotPath("launch-form.png") });

    const source = 'int main() { std::printf("%d", 6 * 7); }';
    await api("load", { source });
    assert.equal((await api("run")).stdout, "42");
    assert.equal((await page.innerText(".cm-content")).trim(), source);
});

test("dropped files are opened, even over the editor, and each can be edited", async (t) => {
    const { page, widgets } = await visit(t);
    const dataTransfer = await page.evaluateHandle(() => {
        const files = new DataTransfer();
        files.items.add(new File(['#include "n.h"\nint main() { printf("%d", N); }'], "p.cu"));
        files.items.add(new File(["#define N 1"], "n.h"));
        return files;
    });
    await page.dispatchEvent(".cm-content", "drop", { dataTransfer });
    await widgets.expect("printed", "1");
    await widgets.choose("file", "n.h");
    await paste(page, "#define N 2");
    await widgets.click("run_source");
    await widgets.expect("printed", "2");
});
