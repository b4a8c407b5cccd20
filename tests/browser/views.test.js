// Each view, by real clicks and keys. The screenshots in build/screenshots are for a person.
import assert from "node:assert/strict";
import { test } from "node:test";

import { json, native } from "../e2e/support.js";
import { downloaded, open, paste, visit } from "./support.js";
import { screenshotPath } from "./widgets.js";

/** Lane n reads word 8 n, then the odd lanes meet in bank 0, and then the warp splits. */
const KERNEL = `__global__ void k(const float* in, float* out) {
    __shared__ float tile[1024];
    int t = threadIdx.x;
    float x = in[t * 8];
    tile[t * 32] = x;
    if (t % 4 == 0)
        out[t] = tile[t * 32] + 0.5f;
}`;
const FILES = {
    "k.cu": KERNEL,
    "w.toml": `source = "k.cu"
buffers.in = { type = "f32", count = 256, init = "iota" }
buffers.out = { type = "f32", count = 32 }
[[launch]]
kernel = "k"
grid = [1]
block = [32]
args = ["in", "out"]`,
};

async function visitKernel(t, query = "") {
    const visited = await visit(t, query);
    await open(visited.page, FILES);
    await visited.widgets.expect("input", "w.toml");
    await visited.widgets.expect("status", /^The whole run/);
    return visited;
}

test("the editor shows heat, errors and the PTX of a line, and breaks on one", async (t) => {
    const { page, widgets } = await visitKernel(t, "?view=instructions");
    await widgets.choose("heat", "sectors");
    await page.locator(".heat", { hasText: "32.0" }).waitFor();
    await page.click(".cm-line:has-text('in[t * 8]')");
    for (const form of ["code/lowered", "code/written"]) {
        await widgets.click(form);
        await widgets.expect(form, "on");
        await page.locator("[data-widget^='code/']", { hasText: /^> .*ld.global/ }).waitFor();
    }
    await page.click(".cm-lineNumbers >> text='5'");
    await widgets.show("overview");
    await widgets.click("play");
    await widgets.expect("notice", /w0 reached line 5/);

    await paste(page, KERNEL.replace("= x;", "= <b>y;"));
    await page.keyboard.press("Control+Enter");
    await widgets.expect("message", /^k.cu:5:20: error/);
    assert.equal(await page.innerText(".cm-lintRange-error"), "<");
    await page.screenshot({ path: screenshotPath("editor-error.png") });
});

test("an access goes from lanes to sectors or banks, and through the caches to DRAM", async (t) => {
    const { page, widgets } = await visitKernel(t);
    await widgets.show("memory");
    await widgets.expect("access", /^32 lanes touch 32 sectors in 8 lines, and use 12.5%/);
    await widgets.expect("hop/L1", /^L1: 10 cycles/);
    await widgets.click("tab/values");
    await widgets.expect("value/3", "[3] = 3");
    await widgets.click("tab/registers");
    await page.locator("[data-widget^='register/']", { hasText: /: 0 1 2 3 4 / }).waitFor();

    await widgets.click("tab/dram");
    await widgets.expect("bank/0", /Precharging|Sensing/);
    const phases = new Set();
    for (let cycle = 0; cycle < 50; cycle++) {
        const { text } = await widgets.expect("cycle");
        await widgets.device.press("ArrowRight");
        await widgets.expect("cycle", String(Number(text) + 1));
        phases.add((await widgets.expect("bank/0")).text);
    }
    assert.ok(phases.has("Sensing") && phases.has("Reading"), [...phases].join());

    await widgets.click("next_access");
    await widgets.expect("access", /^32 lanes take 32 wavefronts/);
    await widgets.click("tab/caches");
    await widgets.expect("cache/L1", /^8 of 128 lines in use/);
});

test("a break on divergence shows the graph, the lanes and the stack", async (t) => {
    const { widgets } = await visitKernel(t, "?view=launch");
    await widgets.click("keep_branches");
    await widgets.expect("keep_branches", "on");
    await widgets.device.press("5");
    await widgets.expect("stack", "2");
    await widgets.click("start");
    await widgets.click("breaks");
    await widgets.click("break/divergence");
    await widgets.click("next_break");
    await widgets.expect("lanes", "11111111");
    await widgets.expect("stack", "2");
    await widgets.expect("flow", /3 basic blocks. The warp is in block 2/);
    await widgets.device.press(",");
    await widgets.expect("lanes", "ffffffff");
    await widgets.click("step_instruction");
    await widgets.expect("lanes", "11111111");
});

test("the chip leads into an SM, a slice and a channel", async (t) => {
    const { widgets, api } = await visit(t, "?example=vecadd&gpu=gtx480&scheduler=rr&view=gpu");
    await api("seek", 1);
    // 15 SMs hold six blocks of 256 threads each.
    await widgets.expect("blocks", "Blocks: 934 waiting, 90 on the SMs, 0 finished");
    await widgets.click("chip/sm/7");
    await widgets.expect("sm", "7");
    await widgets.click("step_instruction");
    await widgets.expect("pick/0", /^Picked w0, because it is the next ready warp/);
    await widgets.click("tab/buffers");
    await widgets.click("select/w5");
    await widgets.expect("warp", /^w5: block \(7,0,0\)/);
    for (const [part, choice] of [
        ["slice", "slice"],
        ["channel", "channel"],
    ]) {
        await widgets.show("gpu");
        await widgets.click(`chip/${part}/4`);
        await widgets.expect(choice, "4");
    }
});

test("the timeline zooms from the whole run to single cycles", async (t) => {
    const { page, widgets } = await visit(t);
    await widgets.expectResultOf("reduce --gpu mini");
    await widgets.click("fit");
    await widgets.expect("timeline", "512");
    await widgets.click("timeline");
    await widgets.expect("cycle", /^[56]\d{4}$/);
    for (let turn = 0; turn < 40; turn++) {
        await page.mouse.wheel(0, -100);
    }
    await widgets.expect("timeline", "1");
});

test("findings are measured unasked, and one click plays the ideal run", async (t) => {
    const { widgets } = await visit(t, "?example=transpose&gpu=gtx480");
    const { text } = await widgets.expect("advice/bank_conflicts", /the kernel is [\d.]+ times/);
    await widgets.expect("heading/With other hardware");
    await widgets.click("ideal/bank_conflicts");
    const { text: cycles } = await widgets.expect("difference/Kernel cycles/1", /×/);
    const said = Number(/is ([\d.]+) times/.exec(text)[1]);
    assert.ok(Math.abs(said * /×([\d.]+)/.exec(cycles)[1] - 1) < 0.05, `${text} ${cycles}`);
    await widgets.expect("compared/1", /^[1-9]/);
    const alone = await visit(t, "?example=transpose&gpu=gtx480&view=findings&embed=1");
    await alone.widgets.expect("hardware/sms", /^Twice the SMs: 1\.\d\d times as fast\.$/);
});

test("the analysis and the findings name the limits", async (t) => {
    const { page, widgets } = await visit(t, "?example=transpose&gpu=gtx480");
    await widgets.expect("evidence/bank_conflicts", /takes 32.0 wavefronts/);
    await widgets.click("finding_line/bank_conflicts");
    assert.match(await page.innerText(".cm-line.selected"), /tile\[/);
    await widgets.show("analysis");
    await widgets.expect("occupancy", /holds 6 blocks.*thread slots/);
    // Six blocks of eight warps leave 21 registers for each thread, and they come in twos.
    await widgets.expect("curves/Registers per thread", /falls at 21/);
    await widgets.expect("roofline", /^transpose does .* thread instructions for each DRAM byte/);
    await widgets.expect("bandwidth_plot", /of a peak of 177.4/);
    await widgets.click("stall_plot", 0.6, 0.4);
    await widgets.expect("cycle", /^\d{4,}$/);
    await widgets.click("start");
    await widgets.click("streams", 0.6, 0.7);
    await widgets.expect("cycle", /^\d{4,}$/);
});

test("compared runs move in step, and differ as the command line says", async (t) => {
    const { page, widgets, api } = await visit(t, "?example=collatz&gpu=gtx480&view=compare");
    await widgets.click("add_scheduler");
    await widgets.expect("run/1", "on");
    await widgets.click("add_run");
    await widgets.expect("run/2", "on");
    await widgets.choose("gpu", "gtx980");
    const cycles = (args) => json(native, ["run", "collatz", ...args.split(" ")]).cycles;
    const [first, third] = [cycles("--gpu gtx480"), cycles("--gpu gtx980 --scheduler adaptive")];
    await widgets.expect(
        "difference/Cycles/2",
        `${third.toLocaleString("en-US")} (×${(third / first).toFixed(2)})`,
    );
    await api("seek", 9000);
    await widgets.expect("compared/0", "9000");
    assert.equal(page.workers().length, 3);
    await widgets.click("remove_run");
    await widgets.expect("gpu", "gtx480");
});

test("a cell of the study opens as a comparison, and a typed priority joins the race", async (t) => {
    const { page, widgets } = await visit(t, "?view=study");
    const { text } = await widgets.expect("study/convolution/gto");
    await page.screenshot({ path: screenshotPath("study.png") });
    await widgets.click("study/convolution/gto");
    const cycles = (scheduler) =>
        json(native, [
            "run",
            "convolution:full",
            "--gpu",
            "gtx480",
            "--scheduler",
            scheduler,
            "--set",
            "link.ideal_paging=true",
        ]).launches[0].cycles;
    assert.ok(text.endsWith((cycles("rr") / cycles("gto")).toFixed(2)), text);
    const shown = (scheduler) => new RegExp(`^${cycles(scheduler).toLocaleString("en-US")}`);
    await widgets.expect("difference/Kernel cycles/1", shown("gto"));
    await widgets.expect("speed_up/1", text.replace(/.* /, ""));

    await widgets.enter("priority", "-pendin");
    await widgets.expect("message", /needs a number, age, lanes, pending/);
    await widgets.fill("priority", "-pending");
    await widgets.click("race");
    await widgets.expect("difference/Kernel cycles/2", shown("priority:-pending"));
    await page.screenshot({ path: screenshotPath("race.png") });
});

test("settings, figures, a picture and a trace are exported", async (t) => {
    const { page, widgets } = await visitKernel(t, "?view=settings");
    await widgets.enter("setting/sm.count", "3");
    await widgets.expect("status", /^The whole run/);
    const gpu = String(await downloaded(page, () => widgets.click("export_settings")));
    assert.equal(gpu, 'extends = "mini"\nsm.count = 3\n');
    await widgets.click("reset_settings");
    await widgets.expect("setting/sm.count", "2");
    const [chooser] = await Promise.all([
        page.waitForEvent("filechooser"),
        widgets.click("import_settings"),
    ]);
    await chooser.setFiles({ name: "g.toml", mimeType: "text/plain", buffer: Buffer.from(gpu) });
    await widgets.expect("setting/sm.count", "3");

    const exported = async (format) => {
        await widgets.click("more");
        return downloaded(page, () => widgets.click(`export/${format}`));
    };
    const { cycles } = JSON.parse(await exported("json"));
    assert.match(String(await exported("csv")), /^1,"k","k.cu",4,\d+,\d+,0,0,1,32,/m);
    const { traceEvents } = JSON.parse(await exported("trace"));
    assert.equal(traceEvents.find(({ name }) => name === "k").args.cycles, cycles);
    const picture = await exported("png");
    assert.equal(picture.readUInt32BE(16), 1366);
    assert.ok(picture.length > 50_000, "the picture is blank");
});

test("a long run shows its progress, can be cancelled, and offers quicker modes", async (t) => {
    const { page, widgets } = await visit(t);
    await open(page, { ...FILES, "w.toml": FILES["w.toml"].replace("[1]", "[200000000]") });
    await widgets.expect("progress", /^Cycle [\d,]+, /);
    await widgets.click("cancel");
    await widgets.expect("status", /^Cancelled at cycle/);
    await widgets.choose("scheduler", "rr");
    await widgets.expect("go_sampled");
    await page.screenshot({ path: screenshotPath("huge.png") });
    await widgets.click("go_sampled");
    // Both offers go until the new run proves long as well, and a click in between would be lost.
    await widgets.expectGone("go_sampled");
    await widgets.click("go_functional");
    await widgets.expect("lacks/timeline", /functional run/);
});

test("a sampled run says that it is an estimate, and can be played to its end", async (t) => {
    const { page, widgets, api } = await visit(t, "?example=vecadd&gpu=mini");
    const { cycles } = json(native, ["run", "vecadd", "--gpu", "mini", "--sample"]);
    const shown = cycles.toLocaleString("en-US");
    await widgets.click("tab/launch");
    await widgets.click("sample");
    await widgets.expect("status", `Estimated by sampling: ${shown} cycles`);
    assert.equal(await api("seek", cycles - 1), cycles - 1);
    await widgets.click("tab/results");
    await widgets.expect("whole/Cycles", shown);
    await page.screenshot({ path: screenshotPath("sampled.png") });
});
