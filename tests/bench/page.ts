// Times the page on a run of a million cycles. `scripts/bench page` runs it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { type Api, loseContext, serveSite, SITE } from "./site";

declare const warpscope: Api;

const N = 576;
const files = {
    "matmul_tiled.cu": readFileSync("presets/examples/matmul_tiled.cu", "utf8"),
    "large.toml": readFileSync("presets/examples/matmul_tiled.toml", "utf8")
        .replaceAll("16384", String(N * N))
        .replace("[8, 8]", `[${String(N / 16)}, ${String(N / 16)}]`)
        .replace("128]", `${String(N)}]`),
};

function printTimes(label: string, times: number[]): void {
    const sorted = times.sort((a, b) => a - b);
    const at = (part: number): string =>
        (sorted[Math.floor(part * (sorted.length - 1))] ?? NaN).toFixed(1);
    console.log(`| ${label} | ${String(times.length)} | ${at(0.5)} | ${at(0.99)} | ${at(1)} |`);
}

const { browser, address, close } = await serveSite();
const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
await page.goto(`${address}?view=overview`);
const { cycles } = await page.evaluate(async (given) => {
    await warpscope.load({ workload: "large.toml", files: given, gpu: "gtx480" });
    return warpscope.result();
}, files);
console.log(`matmul_tiled with n = ${String(N)} takes ${cycles.toLocaleString("en-US")} cycles.\n`);
console.log(
    "| What | Times | Median, ms | 99th percentile | Longest |\n| --- | ---: | ---: | ---: | ---: |",
);

// From the whole run down to single cycles, with time at each level for its tiles to come.
await page.evaluate((middle) => warpscope.seek(middle), Math.floor(cycles / 2));
await page.locator("[data-widget=fit]").dispatchEvent("click");
await page.evaluate(() => warpscope.measure());
const frames = [];
for (let level = 0; level < 16; level++) {
    await page.waitForTimeout(1500);
    frames.push(...(await page.evaluate(() => warpscope.measure())).frameMilliseconds);
    await page.locator("[data-widget=zoom_in]").dispatchEvent("click");
}
printTimes("Building a frame, at every zoom", frames);

await page.evaluate(loseContext);
const steps = await page.evaluate(async (last) => {
    const times = [];
    for (let tenth = 1; tenth < 10; tenth += 2) {
        await warpscope.seek(Math.floor((last * tenth) / 10));
        for (let step = 0; step < 250; step++) {
            await new Promise((resolve) => setTimeout(resolve, 30)); // As a held key repeats.
            const start = performance.now();
            await warpscope.step(-10);
            times.push(performance.now() - start);
        }
    }
    return times;
}, cycles);
printTimes("A step back", steps);

const { memoryBytes } = await page.evaluate(() => warpscope.measure());
const loaded = readdirSync(SITE, { recursive: true, encoding: "utf8" }).filter((name) =>
    /^(index|main|style|icon)\.|\.wasm$/.test(name),
);
const bytes = loaded.reduce(
    (sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length,
    0,
);
console.log(
    `\nWasm memory: ${(memoryBytes / 1e6).toFixed(0)} MB. First load: ${(bytes / 1e6).toFixed(2)} MB gzipped.`,
);
await close();
