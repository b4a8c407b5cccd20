// Every lesson, as a reader takes it. tests/gui/lessons_test.cpp checks their claims.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { root } from "../e2e/support.js";
import { visit } from "./support.js";
import { screenshotPath } from "./widgets.js";

const read = (path) => readFileSync(join(root, "presets/lessons", path), "utf8");

test("each lesson takes a prediction, runs its experiment and shows the figures", async (t) => {
    const { page, widgets } = await visit(t);
    const names = [...read("course.toml").matchAll(/^ +"(\w+)",/gm)].map(([, name]) => name);
    await widgets.click("lessons_toggle");
    for (const name of names) {
        const file = read(`${name}/lesson.md`);
        const field = (key) => new RegExp(`^${key} = \\[?"?([^"\n]+)`, "m").exec(file)[1];
        const last = file.match(/^\[\[run]]/gm).length - 1;
        await widgets.click(name === names[0] ? `lesson/${name}` : "next_lesson");
        await widgets.expect(`heading/${/^# (.*)/m.exec(file)[1]}`);
        await widgets.expect("lesson_number", `${names.indexOf(name) + 1} of ${names.length}`);
        await widgets.expect(`panel/${file.includes("conceal_view") ? "source" : field("view")}`);
        assert.equal((await widgets.device.report())["run/1"], undefined);
        await widgets.click("choice/1");
        await widgets.expect(
            "lesson_verdict",
            file.match(/^- \[.]/gm)[1] === "- [x]" ? /^That is right/ : /^Not quite/,
        );
        await widgets.expect(`panel/${field("view")}`);
        const outcome = page.locator(`[data-widget="outcome/${field("figures")}/${last}"]`);
        await outcome
            .filter({ hasText: /: \d[\d,.%]*$/ })
            .waitFor({ state: "attached", timeout: 120_000 });
        await widgets.click("run/1");
        await widgets.expect("run/1", "on");
        await widgets.expect("status", /^The whole run/);
        await page.mouse.move(0, 0);
        await page.waitForTimeout(400);
        await page.screenshot({ path: screenshotPath(`lesson-${name}.png`) });
    }
    await widgets.click("all_lessons");
    await widgets.expect("meter/Done", `Done: ${names.length} of ${names.length}`);
});

test("an address opens a lesson, whose answer waits and then outlasts a reload", async (t) => {
    const { page, site, widgets } = await visit(t, "?lesson=banks");
    await widgets.expect("lesson_prompt");
    assert.equal((await widgets.device.report()).access, undefined);
    await widgets.click("show_answer");
    await widgets.expect("lesson_verdict", "The answer: 32.");
    await widgets.expect("access", /take 32 wavefronts/);
    await page.waitForFunction(() => window.history.state.prediction === 3);
    await page.reload();
    await widgets.expect("lesson_verdict", "The answer: 32.");
    await widgets.expect("access", /take 32 wavefronts/);
    await page.goto(`${site}?view=lessons`);
    await widgets.expect("meter/Done", /^Done: 1 of/);
    await page.goto(`${site}?lesson=bank`);
    await page.locator("[role=alert]", { hasText: /unknown lesson 'bank'.*banks/ }).waitFor();
});
