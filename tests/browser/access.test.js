// The page without a mouse, without motion, and without graphics.
import assert from "node:assert/strict";
import { test } from "node:test";

import { visit } from "./support.js";
import { screenshotPath } from "./widgets.js";

async function tabTo(page, name) {
    for (let presses = 0; presses < 200; presses++) {
        await page.keyboard.press("Tab");
        if (
            await page.evaluate(
                (wanted) =>
                    document.activeElement.closest("[data-widget]")?.dataset.widget === wanted,
                name,
            )
        ) {
            return;
        }
    }
    assert.fail(`Tab does not reach ${name}`);
}

test("the keyboard alone chooses, steps, changes a setting and takes a lesson", async (t) => {
    const { page, widgets } = await visit(t);
    await tabTo(page, "gpu");
    await page.keyboard.type("v");
    await widgets.expectResultOf("reduce --gpu v100");
    const first = Number((await widgets.expect("cycle", /^[1-9]/)).text);
    await tabTo(page, "step");
    await page.keyboard.press("Enter");
    await widgets.expect("cycle", String(first + 1));
    await tabTo(page, "cycle");
    await page.keyboard.press("ArrowRight");
    await widgets.expect("cycle", String(first + 2));
    await tabTo(page, "tab/settings"); // On the way it passes through the editor.
    await page.keyboard.press("Space");
    await tabTo(page, "setting/sm.reorder_entries");
    await widgets.expect("setting/sm.reorder_entries");
    await tabTo(page, "setting/sm.count");
    await page.keyboard.type("7\n");
    await widgets.expect("reset_settings", "Reset 1");

    await tabTo(page, "lessons_toggle");
    await page.keyboard.press("Enter");
    await tabTo(page, "lesson/alignment");
    await page.keyboard.press("Enter");
    await widgets.expect("lesson_text");
    await tabTo(page, "choice/1");
    await page.keyboard.press("Enter");
    await page.getByRole("status").filter({ hasText: "That is right." }).waitFor();
    await page.screenshot({ path: screenshotPath("keyboard.png") });
});

test("a screen reader gets names, states, findings and figures", async (t) => {
    const { page, widgets } = await visit(t, "?example=transpose");
    await widgets.expectResultOf("transpose --gpu mini");
    await page.getByText("Bank conflicts: 253,952").waitFor();
    const tree = await page.locator("main").ariaSnapshot();
    for (const line of [
        /button "Play"/,
        /combobox "Scheduler"/,
        /slider "Cycle"/,
        /button "Overview" \[pressed]/,
        /GPC 0 has/,
        /textbox "Source/,
        /heading "Bank conflicts/,
        /takes 32.0 wavefronts/,
    ]) {
        assert.match(tree, line);
    }
    assert.doesNotMatch(tree, /- (button|combobox|textbox|checkbox)(:|$)/m);
});

test("with reduced motion, play moves in a few still steps", async (t) => {
    const { widgets, api } = await visit(t, "?", { reducedMotion: "reduce" });
    await widgets.expect("narration", /issued/);
    const first = await api("step", 0);
    await widgets.expect("play", "Play");
    await widgets.click("play");
    // A second's play is 15 cycles.
    const { text } = await widgets.expect("cycle", new RegExp(`^(?!${first}$)`));
    assert.ok(Number(text) >= first + 15, text);
});

test("the theme follows the system until it is chosen", async (t) => {
    const { page, widgets } = await visit(t, "", { colorScheme: "light" });
    await widgets.click("more");
    await widgets.expect("theme", "Dark theme");
    await widgets.click("theme");
    await page.locator("html[data-theme=dark]").waitFor();
    await page.reload();
    await page.locator("html[data-theme=dark]").waitFor();
});

test("without WebGL the controls, the editor and the lessons are a plain form", async (t) => {
    const { page, api } = await visit(t, "", { flags: ["--disable-webgl", "--disable-webgl2"] });
    assert.match(await page.innerText("#notice"), /needs WebGL 2/);
    assert.equal((await api("run")).launches[0].kernel, "reduce");
    await page.getByRole("combobox", { name: "Kernel" }).selectOption("transpose");
    await page.getByText("Bank conflicts: 253,952").waitFor();
    await page.locator(".cm-content", { hasText: "void transpose" }).waitFor();
    await page.screenshot({ path: screenshotPath("no-webgl.png") });
    await page.getByRole("button", { name: "Lessons" }).click();
    await page.getByRole("button", { name: /Misalignment/ }).click();
    await page.getByText("32 lanes touch 4 sectors in 1 line").waitFor();
});

test("a lost WebGL context loses nothing, and drawing resumes when it returns", async (t) => {
    const { page, widgets, api } = await visit(t);
    await api("result");
    await api("seek", 700);
    const picture = async () => {
        await page.waitForTimeout(1500);
        return page.screenshot({ clip: { x: 1030, y: 140, width: 330, height: 620 } });
    };
    const before = await picture();
    await page.evaluate(() => {
        window.control = document
            .querySelector("canvas")
            .getContext("webgl2")
            .getExtension("WEBGL_lose_context");
        window.control.loseContext();
    });
    await page.locator("body.plain").waitFor();
    await page.getByRole("button", { name: "Cycle ›" }).click();
    await widgets.expect("cycle", "701");
    await api("seek", 700);
    await page.evaluate(() => window.control.restoreContext());
    await page.locator("body:not(.plain)").waitFor();
    await page.mouse.move(0, 0);
    assert.ok(before.equals(await picture()), "the picture differs");
});
