// How soon the page gives its first estimate of a long run, and how it compares with the run's end.
// `scripts/bench forecast [NAME...]` runs it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import type { Page } from "playwright-core";

import { scratch } from "../validation/simulator";
import { table } from "../validation/table";
import { type Api, loseContext, serveSite } from "./site";
import { native, run } from "./timing";

declare const warpscope: Api;

const GPU = "rtx3090";
const CLOCK_MHZ = Number(
    /^clock_mhz = (\d+)/m.exec(readFileSync(`presets/gpus/${GPU}.toml`, "utf8"))?.[1],
);
const LATER_MS = 3000;

function example(name: string, size: number): string {
    const source = readFileSync(`presets/examples/${name}.cu`, "utf8");
    return source.replace(/argc > 1 \? atoi\(argv\[1\]\) : [^;]*/, String(size));
}

const PROGRAMS: Record<string, string> = {
    "vecadd, 2^24": example("vecadd", 2 ** 24),
    "vecadd, 2^22, 100 times": example("vecadd", 2 ** 22).replace(
        "vecadd<<<",
        "for (int turn = 0; turn < 100; turn++) vecadd<<<",
    ),
    "reduce, 2^24": example("reduce", 2 ** 24),
    "transpose, 4096": example("transpose", 4096),
    "matmul_naive, 1024": example("matmul_naive", 1024),
    "matmul_tiled, 1024": example("matmul_tiled", 1024),
    "spmv, 2^20": example("spmv", 2 ** 20),
    "mandelbrot, 3072": example("mandelbrot", 3072),
};

interface Shown {
    microseconds: number;
    rules: string[];
}

/** The estimate for all launches so far, if there is one. */
async function shownOn(page: Page): Promise<Shown | undefined> {
    const widgets = await page.evaluate(() => warpscope.widgets());
    const [, figure, unit] =
        /.*About ([\d.,]+) (µs|ms|s) for/.exec(widgets["forecast/time"]?.text ?? "") ?? [];
    const scale = 1000 ** ["µs", "ms", "s"].indexOf(unit ?? "");
    const rules = Object.keys(widgets).flatMap((name) => /^evidence\/(\w+)/.exec(name)?.[1] ?? []);
    return figure ? { microseconds: Number(figure.replaceAll(",", "")) * scale, rules } : undefined;
}

/** Results are the same natively, and come sooner. */
function endOf(source: string): Shown {
    const path = join(scratch, "forecast.cu");
    writeFileSync(path, source);
    const { launches, findings } = JSON.parse(
        run([...native, "run", path, "--gpu", GPU, "--threads", "1", "--json"]).output,
    ) as { launches: { cycles: number }[]; findings: { rule: string }[] };
    return {
        microseconds: launches.reduce((sum, { cycles }) => sum + cycles, 0) / CLOCK_MHZ,
        rules: findings.map(({ rule }) => rule),
    };
}

async function follow(page: Page, source: string): Promise<string[]> {
    const start = performance.now();
    await page.evaluate((options) => void warpscope.load(options), { source, gpu: GPU });
    let launched: number | undefined;
    let first: Shown | undefined;
    while (!(first = await shownOn(page))) {
        const widgets = await page.evaluate(() => warpscope.widgets());
        launched ??= widgets["launches/1"] && performance.now();
        await page.waitForTimeout(50);
    }
    const seconds = [start, launched ?? performance.now()].map((from) =>
        ((performance.now() - from) / 1000).toFixed(1),
    );
    await page.waitForTimeout(LATER_MS);
    const later = await shownOn(page);
    await page.close();
    const end = endOf(source);
    const error = (shown?: Shown): string =>
        shown ? `${(100 * (shown.microseconds / end.microseconds - 1)).toFixed(0)}%` : "ended";
    const [early, last] = [first.rules.join(", "), end.rules.join(", ")];
    return [
        ...seconds,
        error(first),
        error(later),
        early === last ? "The same" : `${early}; in the end ${last}`,
    ];
}

const { browser, address, close } = await serveSite();
const wanted = process.argv.slice(2);
const rows = [];
for (const [name, source] of Object.entries(PROGRAMS)) {
    if (wanted.length === 0 || wanted.some((word) => name.includes(word))) {
        const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
        await page.goto(`${address}?view=code&example=turns`);
        await page.evaluate(() => warpscope.result());
        await page.evaluate(loseContext);
        rows.push([name, ...(await follow(page, source))]);
        console.error(rows.at(-1)?.join(" | "));
    }
}
await close();
console.log(
    table(
        ["Program", "After Run, s", "After the launch, s", "Error", "3 s later", "Findings"],
        rows,
    ),
);
