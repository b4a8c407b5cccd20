// Making a kernel faster, by real clicks and keys. The screenshots are for a person.
import assert from "node:assert/strict";
import { test } from "node:test";

import { folderWith, json, native, until } from "../e2e/support.js";
import { open, paste, visit } from "./support.js";
import { screenshotPath } from "./widgets.js";

const shoot = (page, name) => page.screenshot({ path: screenshotPath(`tuning-${name}.png`) });
const inSight = (page, selector) =>
    page.waitForFunction((wanted) => {
        const [editor, part] = ["#editor", wanted].map((each) =>
            document.querySelector(each)?.getBoundingClientRect(),
        );
        return part && part.top >= editor.top && part.bottom <= editor.bottom + 1;
    }, selector);

/** Its second kernel reads a column, unless `index` says otherwise. A long tail follows it. */
const program = (index) => `#include <stdio.h>
__global__ void fill(float* a) { a[blockIdx.x * 256 + threadIdx.x] = 1; }
__global__ void sum(const float* a, float* out, int n) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    float total = 0;
    for (int k = 0; k < 64; k++)
        total += a[${index}]; // ${"A long line. ".repeat(20)}
    out[t] = total;
}
int main() {
    float *a, *out, last;
    cudaMalloc(&a, 64 << 17), cudaMalloc(&out, 1 << 17);
    fill<<<8192, 256>>>(a);
    sum<<<128, 256>>>(a, out, 32768);
    cudaMemcpy(&last, out, 4, cudaMemcpyDeviceToHost);
    printf("%g", last);
${"\n".repeat(60)}}`;

function microseconds(source) {
    const folder = folderWith({ "p.cu": source });
    const { launches } = json(native, ["run", "p.cu", "--gpu", "rtx3090"], folder);
    return launches.map(({ cycles }) => cycles / 1695);
}

test("a newcomer pastes a program, is told why it is slow, and mends it", async (t) => {
    const { page, widgets } = await visit(t, "?");
    const [slow, quick] = [program("t * 64 + k"), program("k * n + t")];
    await paste(page, slow);
    await widgets.expect("layout/code", "on");
    await widgets.expect("input", "fill.cu");
    await widgets.expect("gpu", "rtx3090");
    assert.equal((await widgets.device.report()).play, undefined);
    await widgets.click("run_source");
    await widgets.expect("printed", "64");
    await page.locator("#project-name", { hasText: /^fill$/ }).waitFor();

    await page.locator(".finding", { hasText: /Uncoalesced access: .* as measured/ }).waitFor();
    await inSight(page, ".finding");
    assert.match(await page.innerText(".cm-line:has(+ .finding)"), /total \+= a/);
    assert.ok((await page.locator(".cm-line.selected").boundingBox()).height < 20, "it wraps");
    const times = microseconds(slow);
    const { label } = await widgets.expect("launches/2", "on");
    assert.equal(label, `Launch 2, sum, ${times[1].toPrecision(3)} µs, the slowest`);
    await shoot(page, "verdict");
    await widgets.click("launches/1");
    await widgets.click("tab/results");
    await widgets.expect("launch", "fill <<<8192, 256>>>");

    await paste(page, quick);
    await page.keyboard.press("Control+Enter");
    const total = (list) => list[0] + list[1];
    const gain = total(times) / total(microseconds(quick));
    await widgets.expect("history/2/gain", `${gain.toFixed(2)}× as fast as run 1`);
    await page.locator("[data-widget='history/diff/2']", { hasText: /^\+ +7 .*k \* n/ }).waitFor();
    await shoot(page, "history");
    await widgets.click("history/2/diff");
    await widgets.click("history/1/compare");
    await widgets.expect("difference/Kernel cycles/1", new RegExp(`×${gain.toFixed(2)}`));
    await widgets.show("code");
    await widgets.click("history/1/back");
    await page.locator(".cm-content").press("Control+Home");
    await page.locator(".cm-content", { hasText: "t * 64 + k" }).waitFor();

    // The history outlasts a reload.
    await page.reload();
    // The list moves as the run goes on.
    await page.locator(".finding", { hasText: /Uncoalesced access: .* as measured/ }).waitFor();
    await widgets.click("history/2/back");
    await page.locator(".cm-content", { hasText: "k * n + t" }).waitFor();
});

test("Back goes through a project's GPUs, and to the project before it", async (t) => {
    const { page, widgets } = await visit(t, "?");
    for (const name of ["one", "two"]) {
        await open(page, { [`${name}.cu`]: `int main() { printf("${name}"); }` });
        await widgets.expect("printed", name);
        await page.waitForURL(new RegExp(`file=${name}.cu.*view=code`));
    }
    await widgets.choose("gpu", "h100");
    await page.waitForURL(/gpu=h100/);
    await page.goBack();
    await widgets.expect("gpu", "rtx3090");
    await page.goBack();
    await widgets.expect("printed", "one");
    await page.goBack();
    await widgets.expect("welcome");
});

test("an error brings its line into sight, and messages speak of the page", async (t) => {
    const { page, widgets } = await visit(t, "?view=code");
    await open(page, {
        "p.cu": '#include "far.h"\nint main() { int n = 0; scanf("%d", &n); printf("%d", n); }',
        "far.h": `${"\n".repeat(200)}int x = y;${"\n".repeat(200)}`,
    });
    await widgets.expect("file", "far.h");
    await inSight(page, ".problem");
    await shoot(page, "error");
    await paste(page, '#include "gone.h"');
    await widgets.click("run_source");
    const { text } = await widgets.expect("message", /gone.h.*Open files/s);
    assert.doesNotMatch(text, /-I/);

    await paste(page, "// Nothing.");
    await widgets.click("run_source");
    await widgets.expect("warnings", /Input/);
    await widgets.click("tab/launch");
    await page.locator("[data-widget='launch/input'] textarea").fill("42\n7");
    await page.keyboard.press("Tab");
    await widgets.expect("printed", "42");
});

test("a kernel with no main takes C's values, typed or pasted, and shows a picture", async (t) => {
    const { page, widgets } = await visit(t, "?", { viewport: { width: 1366, height: 1100 } });
    await widgets.expect("narration");
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    const pasteHere = async (text) => {
        await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
        // A hand holds the keys for many frames.
        await page.keyboard.press("Control+v", { delay: 300 });
    };
    await pasteHere(`template <class T> __global__ void shade(T scale, int n, T* image) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n) image[y * n + x] = scale * (x + y) + 0.5f;
}`);
    await widgets.expect("input", "shade.cu");
    await widgets.expect("output/picture", "A picture of image: 64 rows of 64.");
    await page.locator("[data-widget='launch/argument/scale'] input").fill("2.0f");
    await page.keyboard.press("Enter");
    await widgets.expect("output/value/3", "[3] = 6.5");
    await widgets.click("launch/argument/n");
    await until(async () => (await widgets.expect("launch/argument/n")).active, "the field");
    await page.waitForTimeout(300);
    await pasteHere("1 << 5");
    await widgets.expect("launch/argument/n", "1 << 5");
    await page.keyboard.press("Enter");
    await widgets.expect("output/picture", "A picture of image: 32 rows of 32.");
    await shoot(page, "picture");
});

test("a long run gives a first estimate, refines it, and gives way to the next run's results", async (t) => {
    const columns = (blocks) => `__global__ void sum(const float* a, float* out) {
    int t = (blockIdx.x * 256 + threadIdx.x) % 4096;
    float total = 0;
    for (int k = 0; k < 64; k++) total += a[t * 64 + k];
    out[t] = total;
}
int main() {
    float *a, *out;
    cudaMalloc(&a, 1 << 20);
    cudaMalloc(&out, 1 << 20);
    cudaMemset(a, 0, 1 << 20);
    sum<<<${blocks}, 256>>>(a, out);
    cudaDeviceSynchronize();
}`;
    const { page, widgets } = await visit(t, "?view=code");
    await open(page, { "k.cu": columns(40_000) });
    const { text } = await widgets.expect("forecast/basis", /trial of \d+ of its 40,000 blocks/);
    await widgets.expect("forecast/time", /^About [\d.]+ m?s for launch 1, sum\.$/);
    await widgets.expect("evidence/uncoalesced_access", /read 'a' 256 bytes apart/);
    await widgets.expect("gain/uncoalesced_access", /by first estimate$/);
    await widgets.expect("progress/forecast", /^First estimate: about /);
    await page.locator("#mirror [role=status]", { hasText: "First estimate, refined" }).waitFor();
    assert.match(await page.textContent("#results"), /First estimate.*About .*Uncoalesced/);
    await until(async () => (await widgets.expect("forecast/basis")).text !== text, "more basis");
    await shoot(page, "forecast");
    await widgets.click("cancel");
    await widgets.expect("forecast", /before the run was cancelled$/);

    await paste(page, columns(16));
    await page.keyboard.press("Control+Enter");
    await widgets.expect("gain/uncoalesced_access", /(by estimate|as measured)$/);
    await widgets.expectGone("forecast");
});
