// A smoke test in Firefox, which has WebGL only with a display.
import assert from "node:assert/strict";
import { test } from "node:test";

import { launch } from "puppeteer-core";

import { findProgram, reportAsText, serve } from "./support.js";
import { screenshotPath, startDisplay, Widgets } from "./widgets.js";

test("Firefox draws, steps, compiles, and gets the command line's numbers", async (t) => {
    const display = await startDisplay();
    const browser = await launch({
        browser: "firefox",
        executablePath: findProgram("firefox-esr") ?? findProgram("firefox"),
        headless: false,
        env: display.env,
        defaultViewport: { width: 1280, height: 680 },
        extraPrefsFirefox: { "webgl.force-enabled": true },
    });
    t.after(() => browser.close().finally(display.stop));
    const [page] = await browser.pages();
    await page.goto(`${await serve(t)}/site/index.html?example=reduce`);
    await page.evaluate(() => window.warpscope.ready);
    assert.equal(await page.evaluate(() => document.body.className), "");
    const top = await page.evaluate(
        () => document.querySelector("canvas").getBoundingClientRect().y,
    );
    const widgets = new Widgets({
        report: async () => JSON.parse(await page.evaluate(reportAsText)),
        click: (x, y) => page.mouse.click(x, y + top),
    });
    await widgets.expectResultOf("reduce --gpu mini");
    await widgets.click("start");
    await widgets.click("step");
    await widgets.expect("cycle", "1");
    await page.screenshot({ path: screenshotPath("firefox.png") });
    await page.click(".cm-line");
    await page.keyboard.press("Home");
    await page.keyboard.down("Control");
    await page.keyboard.press("Home");
    await page.keyboard.up("Control");
    await page.keyboard.type('int early = puts("typed");\n');
    await widgets.click("run_source");
    await widgets.expect("printed", "typed\nPASS\n");
});
