// Links, embeds and the single file.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { folderWith, json, native, root, until, withoutHost } from "../e2e/support.js";
import { drive, newContext, paste, serve, visit } from "./support.js";
import { screenshotPath } from "./widgets.js";

const program = (word) => `int main() { puts("${word}"); }`;
const linkTo = (experiment) => `#v1.${gzipSync(experiment).toString("base64url")}`;
const editorHas = (page, text) => page.locator(".cm-content", { hasText: text }).waitFor();

async function share(page, id) {
    await page.click("#share summary");
    await page.waitForFunction(() => document.querySelector("#link").value !== "");
    await page.click(`#copy-${id}`);
    await page.locator("#copied", { hasText: "Copied" }).waitFor();
    const text = await page.evaluate(() => navigator.clipboard.readText());
    await page.keyboard.press("Escape");
    return text;
}

async function host(t, body, options) {
    const site = `${await serve(t)}/site`;
    const html = `<!doctype html><meta name="viewport" content="width=device-width"><body style="margin: 0">${body(site)}`;
    const page = await (await newContext(t, options)).newPage();
    await page.goto(`${await serve(t, { "/course.html": html })}/course.html`);
    return page;
}

async function frameOf(page, index = 0) {
    const handle = await page.locator("warp-scope").nth(index).locator("iframe").elementHandle();
    return handle.contentFrame();
}

test("a link and an embed line hold the source, settings, cycle and layout", async (t) => {
    const { page, widgets, api } = await visit(t, "?set=sm.count=3&scheduler=rr");
    const source =
        '__global__ void k() { printf("<img src=x> 한"); }\nint main() { k<<<3, 64>>>(); }';
    await paste(page, source);
    await page.keyboard.press("Control+Enter");
    const result = withoutHost(await api("result"));
    await widgets.show("memory");
    await widgets.click("tab/dram");
    await widgets.expect("panel/dram");
    await api("seek", 60);
    const [link, line] = [await share(page, "link"), await share(page, "embed")];

    const other = await (await newContext(t)).newPage();
    await other.goto(link);
    const opened = await drive(other);
    assert.deepEqual(withoutHost(await opened.api("result")), result);
    await opened.widgets.expect("cycle", "60");
    await opened.widgets.expect("panel/dram");
    await opened.widgets.click("tab/source");
    await editorHas(other, "<img src=x> 한");
    assert.equal(await other.locator("img[src=x]").count(), 0);

    const course = await host(t, () => line);
    assert.deepEqual(
        withoutHost(await course.evaluate(() => document.querySelector("warp-scope").result())),
        result,
    );
});

test("a link of format 1 opens, and a damaged one says so", async (t) => {
    const link = linkTo(readFileSync(join(root, "tests/data/experiment-1.json")));
    const { page, site, widgets, api } = await visit(t, link);
    assert.equal((await api("result")).stdout, "é 2.5 4");
    for (const [fragment, cause] of [
        [link.slice(0, -9), /damaged, perhaps cut short/],
        [link.replace("v1", "v2"), /a later release/],
        [linkTo("[]"), /does not hold an experiment/],
        [linkTo(" ".repeat(2 ** 25)), /more than 16 MiB/],
    ]) {
        await page.goto(site + fragment);
        await widgets.expect("said", cause);
        await widgets.expect("input", "k.cu");
    }
});

test("ten embeds load as they come into view, and keep no scroll or key", async (t) => {
    const page = await host(
        t,
        (site) =>
            `<input id="answer">` +
            `<script src="${site}/embed.js"></script><warp-scope example="vecadd" view="timeline"></warp-scope><p style="height: 400px"></p>`.repeat(
                10,
            ),
    );
    const { widgets } = await drive(await frameOf(page));
    assert.equal(await page.locator("iframe").count(), 1);
    await page.fill("#answer", "");
    await page.keyboard.type("a b");
    assert.equal(await page.inputValue("#answer"), "a b");

    await widgets.click("timeline");
    await page.waitForFunction(() => document.activeElement.localName === "warp-scope");
    // A busy Chromium may drop a scroll from another process's frame. A kept key never scrolls.
    await until(async () => {
        await page.keyboard.press("PageDown");
        await page.waitForTimeout(1000);
        return page.evaluate(() => scrollY > 300);
    }, "the host to scroll");
    await page.waitForTimeout(500);
    await page.evaluate(() => scrollTo(0, 0));
    await page.mouse.move(600, 300);
    await page.mouse.wheel(0, 120);
    await page.waitForFunction(() => scrollY > 100);

    const frames = [];
    for (const index of [...Array(10).keys(), 0]) {
        await page.locator("warp-scope").nth(index).scrollIntoViewIfNeeded();
        frames[index] = await frameOf(page, index);
        await (await drive(frames[index])).widgets.expect("status", /^The whole run/);
    }
    const isLost = (lost) =>
        document.querySelector("canvas").getContext("webgl2").isContextLost() === lost;
    await frames[0].waitForFunction(isLost, false);
    await frames[5].waitForFunction(isLost, true, { polling: 100 });
    await page.screenshot({ path: screenshotPath("embed.png") });
});

test("an element takes its source as text, and offers the page's calls", async (t) => {
    const page = await host(
        t,
        (site) => `<script src="${site}/embed.js"></script>
        <warp-scope gpu="gtx480" set="sm.count=2"><script type="text/plain">#include <stdio.h>
        ${program("inside")}</script></warp-scope><warp-scope>#include <stdio.h></warp-scope>`,
    );
    const call = (method, argument, index = 0) =>
        page.evaluate(
            ([name, value, at]) => document.querySelectorAll("warp-scope")[at][name](value),
            [method, argument, index],
        );
    const { stdout, gpu } = await call("result");
    assert.deepEqual([stdout, gpu], ["inside\n", "gtx480"]);
    await call("load", { example: "collatz" });
    assert.deepEqual([await call("seek", 50), await call("step", -3)], [50, 47]);
    assert.deepEqual(
        withoutHost(await call("run")),
        withoutHost(json(native, ["run", "collatz", "--gpu", "gtx480"])),
    );
    await assert.rejects(call("load", { gpu: "none" }), /unknown GPU/);
    await assert.rejects(call("run", undefined, 1), /took part of this source for a tag/);
});

test("an embed 400 pixels wide works by touch, and a swipe scrolls its host", async (t) => {
    const page = await host(
        t,
        (site) =>
            `<script src="${site}/embed.js"></script><warp-scope view="timeline"></warp-scope><p style="height: 2000px">`,
        {
            viewport: { width: 400, height: 700 },
            hasTouch: true,
            isMobile: true,
            deviceScaleFactor: 2,
        },
    );
    const { widgets } = await drive(await frameOf(page), { touch: true });
    await widgets.expect("cycle", /^[1-9]/);
    await widgets.click("start");
    await widgets.click("step");
    await widgets.expect("cycle", "1");
    await widgets.click("timeline", 0.8, 0.5);
    await widgets.expect("cycle", /^\d\d+$/);
    await page.screenshot({ path: screenshotPath("embed-touch.png") });

    const input = await page.context().newCDPSession(page);
    const swipe = async (x, y, across, down) => {
        for (let step = 0; step <= 10; step++) {
            const touchPoints = [{ x: x + (across * step) / 10, y: y + (down * step) / 10 }];
            await input.send("Input.dispatchTouchEvent", {
                type: step === 0 ? "touchStart" : "touchMove",
                touchPoints,
            });
            await page.waitForTimeout(40);
        }
        await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    const slider = await widgets.expect("cycle");
    await swipe(slider.x + 10, slider.y + 10, slider.width / 2, 0);
    await widgets.expect("cycle", /^\d{5}$/);
    await widgets.choose("view", "Chip");
    await swipe(200, 450, 0, -300);
    await page.waitForFunction(() => scrollY > 100);
});

test("the manual's embed of a divergent kernel opens where its lanes part", async (t) => {
    const manual = readFileSync(join(root, "docs/sharing.md"), "utf8");
    const [element] = /<warp-scope view="divergence".*?<\/warp-scope>/s.exec(manual);
    const page = await host(t, (site) => `<script src="${site}/embed.js"></script>${element}`);
    const { widgets } = await drive(await frameOf(page));
    await widgets.expect("stack", /^[23]$/);
    await widgets.expect("lanes", /^(000000ff|ffffff00)$/);
});

test("it runs in a sandboxed frame, from a server with no CORS", async (t) => {
    const page = await host(
        t,
        (site) =>
            `<iframe sandbox="allow-scripts" width="900" height="600" src="${site}/index.html?embed=1&example=collatz&view=results"></iframe>`,
    );
    const frame = page.frames()[1];
    await frame.waitForURL(/warpscope.html/);
    await (await drive(frame)).widgets.expectResultOf("collatz --gpu mini");
});

test("the single file opens from disk, alone", async (t) => {
    const folder = folderWith({
        "lecture.html": readFileSync(join(root, "build/site/warpscope.html")),
    });
    const page = await (await newContext(t)).newPage();
    await page.goto(pathToFileURL(join(folder, "lecture.html")).href + "?example=reduce");
    await (await drive(page)).widgets.expectResultOf("reduce --gpu mini");
    await page.click("#share summary");
    await page.locator("#copied", { hasText: "a file on your computer" }).waitFor();
    assert.match(await page.inputValue("#link"), /^#v1\./);
    assert.doesNotMatch(await page.inputValue("#embed"), /file:/);
});

test("the first load is at most 2.5 MB gzipped", () => {
    const site = join(root, "build/site");
    const files = readdirSync(site, { recursive: true }).filter(
        (name) => /\./.test(name) && name !== "warpscope.html" && !name.startsWith("fonts"),
    );
    const bytes = files.reduce(
        (sum, name) => sum + gzipSync(readFileSync(join(site, name))).length,
        0,
    );
    assert.ok(files.length >= 6 && bytes <= 2_500_000, `${bytes} bytes`);
});
