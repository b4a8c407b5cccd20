// Every layout and panel, at three widths and in both themes: no text is cut off or lies on other
// text, and no control covers another. The screenshots in build/screenshots are for a person.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { open, visit } from "./support.js";
import { screenshotPath } from "./widgets.js";

const LAYOUTS = "overview sm gpu memory divergence code instructions analysis comparison";

const meet = (a, b) =>
    a.x + 2 < b.x + b.width &&
    b.x + 2 < a.x + a.width &&
    a.y + 2 < b.y + b.height &&
    b.y + 2 < a.y + a.height;

/** Sentences, of which there should be none. */
async function faultsOf({ page, widgets, api }) {
    await sleep(300);
    const all = Object.values(await widgets.device.report());
    const controls = all.filter(({ role }) => /button|toggle|check|select|field|slider/.test(role));
    const panels = all.filter(({ name }) => name.startsWith("panel/"));
    assert.ok(controls.length > 0 && panels.length > 0, "nothing was reported");
    const [canvas, ...header] = await Promise.all(
        ["#canvas", "#title", "#menus"].map((id) => page.locator(id).boundingBox()),
    );
    const faults = await api("textFaults");
    for (const control of controls) {
        const panel = panels.find((each) => meet(each, { ...control, width: 5, height: 5 }));
        const frame = panel ?? canvas;
        // One that is partly scrolled out of its panel is drawn only within it.
        const isWhole = (each) => !panel || each.y + each.height <= panel.y + panel.height;
        const others = [...controls, ...header.map((box) => ({ ...box, y: box.y - canvas.y }))];
        if (control.x + control.width > frame.x + frame.width && !/^study\//.test(control.name)) {
            faults.push(`${control.name} is cut off`);
        }
        if (!control.label && !control.text) {
            faults.push(`${control.name} has no label`);
        }
        if (
            others.some(
                (it) =>
                    it !== control &&
                    isWhole(it) &&
                    isWhole(control) &&
                    meet(it, control) &&
                    it.y >= frame.y - canvas.y,
            )
        ) {
            faults.push(`${control.name} covers another`);
        }
    }
    return faults;
}

/** The elements over the canvas work its widgets without the wait that a click needs. */
const press = (page, name) => page.locator(`[data-widget="${name}"]`).dispatchEvent("click");

async function walkPanels({ page, widgets }, look) {
    const { options } = await widgets.expect("view");
    for (const title of options.filter((each) => each !== "Lessons")) {
        await page.locator("[data-widget=view] select").selectOption(title);
        await widgets.expect("view", title);
        await look(title.replaceAll(" ", "-").toLowerCase());
    }
}

async function walkLayouts({ page, widgets }, look) {
    const seen = new Set();
    for (const layout of LAYOUTS.split(" ")) {
        await widgets.show(layout);
        await page.mouse.move(0, 0);
        await look(layout);
        const tabs = Object.values(await widgets.device.report()).filter(
            ({ name, text }) => name.startsWith("tab/") && text === "off" && !seen.has(name),
        );
        for (const { name } of tabs) {
            seen.add(name);
            await press(page, name);
            await widgets.expect(name, "on");
            await look(`${layout}-${name.slice(4)}`);
        }
    }
}

async function walkRaceAndLesson({ page, widgets }, look, isNarrow) {
    await (isNarrow ? widgets.choose("view", "Timeline") : widgets.show("overview"));
    await page.locator("#canvas").press("8");
    await widgets.click("start_race");
    await widgets.expect("winner", /wins|tie/);
    await look("race");
    await widgets.click("lessons_toggle");
    await widgets.click("lesson/latency");
    await widgets.expect("lesson_text");
    await press(page, "show_answer");
    await look("lesson");
}

for (const [width, height, colorScheme, example, gpu] of [
    [390, 760, "dark", "transpose", "rtx3090"],
    [390, 760, "light", "bfs", "gtx480"],
    [1366, 768, "dark", "spmv", "h100"],
    [1366, 768, "light", "bitonic_sort", "mini"],
    [1920, 1080, "dark", "mandelbrot", "g80"],
    [1920, 1080, "light", "matmul_tiled", "v100"],
]) {
    test(`${example} on ${gpu}, ${width} pixels wide and ${colorScheme}`, async (t) => {
        const visited = await visit(t, "?", { viewport: { width, height }, colorScheme });
        const { page, widgets, api } = visited;
        const faults = [];
        const look = async (name) => {
            faults.push(...(await faultsOf(visited)).map((fault) => `${name}: ${fault}`));
            await page.screenshot({ path: screenshotPath(`${width}-${colorScheme}-${name}.png`) });
        };
        await widgets.expect("welcome");
        await look("first");
        await api("load", { example, gpu });
        const [{ start_cycle, cycles }] = (await api("result")).launches.slice(-1);
        await api("seek", start_cycle + Math.round(0.85 * cycles));
        await (width < 500 ? walkPanels : walkLayouts)(visited, look);
        // Four more runs are slow, and the theme moves no text.
        if (colorScheme === "dark") {
            await walkRaceAndLesson(visited, look, width < 500);
        }
        assert.deepEqual(faults, []);
    });
}

test("the walk does find text that is cut off", async (t) => {
    const { page, widgets, api } = await visit(t, "?view=code");
    const name = "a_kernel_with_a_name_that_no_list_has_room_for_".repeat(3);
    await open(page, {
        "k.cu": `__global__ void ${name}() {}\nint main() { ${name}<<<1, 1>>>(); }`,
    });
    await widgets.expect("input", "k.cu");
    await api("result");
    await widgets.expect("launches/1");
    assert.match(`${await api("textFaults")}`, /a_kernel.* is shortened/);
    await page.setViewportSize({ width: 130, height: 700 });
    await widgets.expect("view");
    assert.match(`${await api("textFaults")}`, /is cut off/);
});
