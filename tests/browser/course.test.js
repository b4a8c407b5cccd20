// A lecturer builds a course outside the checkout, and a student takes it.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { folderWith, json, native, root, succeed } from "../e2e/support.js";
import { drive, newContext, paste, serve, visit } from "./support.js";
import { screenshotPath } from "./widgets.js";

const example = (name) => readFileSync(join(root, "examples/course/reverse", name), "utf8");
const KOREAN = "# 환영합니다\n\n워프는 **32개의 스레드**입니다. `threadIdx.x`를 보세요.\n";
const CHINESE = `# 欢迎\n\n${"线程束由三十二个线程组成，它们一起执行同一条指令。".repeat(3)}\n`;

function newCourse() {
    const cwd = folderWith({});
    cpSync(join(root, "examples"), cwd, { recursive: true });
    writeFileSync(join(cwd, "course/course.toml"), 'title = "Mine </script>"');
    writeFileSync(join(cwd, "course/x_korean.md"), KOREAN);
    writeFileSync(join(cwd, "course/y_chinese.md"), CHINESE);
    return cwd;
}

function pagesIn(folder) {
    const names = readdirSync(folder, { recursive: true }).filter((name) =>
        statSync(join(folder, name)).isFile(),
    );
    return Object.fromEntries(
        names.map((name) => [`/mine/${name}`, readFileSync(join(folder, name))]),
    );
}

async function submit({ page, widgets }, source, verdict) {
    await paste(page, source);
    await widgets.click("run_source");
    return widgets.expect("exercise_verdict", verdict);
}

test("a student solves an exercise of a built course, and the link is graded alike", async (t) => {
    const cwd = newCourse();
    succeed([...native, "course", "build", "course"], cwd);
    const site = `${await serve(t, pagesIn(join(cwd, "site")))}/mine/index.html`;
    const page = await (await newContext(t)).newPage();
    const fonts = [];
    page.on("request", (request) => fonts.push(...(/\w+(?=\.woff)/.exec(request.url()) ?? [])));
    await page.goto(`${site}?lesson=welcome`);
    const driver = await drive(page);
    const { widgets, api } = driver;
    const look = async (name) => {
        await page.waitForTimeout(300);
        await page.screenshot({ path: screenshotPath(`course-${name}.png`) });
        assert.deepEqual(await api("textFaults"), [], name);
    };
    await look("welcome");
    await widgets.click("link/reverse");
    await widgets.expect("test/Three elements/message", /^out\[0] is -1, and should be 9/);
    await look("starter");
    await submit(
        driver,
        example("reverse.cu").replace("//", "out[0] = threadIdx.x; //"),
        "0 of 2 tests passed.",
    );
    await widgets.expect("test/Three elements/message", /^reverse.cu:2:\d+: error: .*race/);
    await submit(driver, example("plain.cu"), /^Right, but over budget/);
    await widgets.expect("exercise_finding");
    await look("over-budget");
    const { text } = await submit(driver, example("solution.cu"), /^Passed, in/);
    await look("passed");
    assert.ok(!fonts.includes("han"));

    await page.click("#share summary");
    await page.waitForFunction(() => document.getElementById("link").value.includes("#v1."));
    const [{ cycles }] = json(
        native,
        ["grade", "course/reverse", await page.inputValue("#link")],
        cwd,
    );
    assert.equal(text, `Passed, in ${cycles.toLocaleString("en")} cycles.`);

    await page.keyboard.press("Escape");
    await paste(page, "// Not yet run.");
    await page.reload();
    await widgets.expect("exercise_best", `Your best: ${cycles.toLocaleString("en")} cycles.`);
    assert.equal(await page.textContent(".cm-content"), "// Not yet run.");
    await widgets.click("exercise_versions");
    await widgets.click("version/best");
    await widgets.expect("exercise_verdict", /^Passed/);
    await widgets.click("exercise_versions");
    await widgets.expect("version/0");
    await page.screenshot({ path: screenshotPath("course-versions.png") });
    await widgets.click("version/0");
    await page.locator(".cm-content", { hasText: "// Not yet run." }).waitFor();
    await widgets.click("all_lessons");
    await widgets.expect("lesson/reverse", "on");
    await widgets.click("lesson/x_korean");
    await widgets.expect("lesson_text", "워프는 32개의 스레드입니다. threadIdx.x를 보세요.");
    await page.evaluate(() => document.fonts.ready);
    await look("korean");
    assert.deepEqual([...new Set(fonts)].sort(), ["han", "hangul"]); // The contents had both titles.
    await widgets.click("next_lesson");
    await look("chinese");
    const { lesson_text: area } = await api("widgets");
    assert.ok(area.height > 60, "a text without spaces wraps");
});

test("a course in one file opens from the disk", async (t) => {
    const cwd = newCourse();
    succeed([...native, "course", "build", "course", "--out", "mine.html"], cwd);
    const page = await (await newContext(t)).newPage();
    await page.goto(`${pathToFileURL(join(cwd, "mine.html"))}?lesson=stride`);
    const { widgets } = await drive(page);
    assert.equal(await page.title(), "Mine </script>");
    await widgets.click("choice/2");
    await widgets.expect("outcome/Sectors per load/1", "32.00");
    assert.equal(
        await page.evaluate(
            async () => (await document.fonts.load('9px "Warpscope CJK"', "환欢")).length,
        ),
        2,
    );
});

test("a folder opens in the page as it is, and a project outlasts an exercise", async (t) => {
    const { page, widgets } = await visit(t, "?view=code");
    await paste(page, "__global__ void own(int* a) { a[0] = 1; }");
    await page.waitForURL(/project=/);
    const project = page.url();
    await page.setInputFiles("#course-folder", join(newCourse(), "course"));
    await widgets.click("lesson/reverse");
    await widgets.expect("test/A thousand", "Fail");
    assert.equal((await widgets.device.report())["test/Other data"], undefined);
    await submit({ page, widgets }, example("solution.cu"), /^Passed/);
    await widgets.click("all_lessons");
    await widgets.click("close_course");
    await widgets.click("list/exercises");
    await widgets.click("lesson/vector_add");
    await widgets.expect("exercise_verdict", /^Write the kernel/);
    await page.waitForURL(/exercise=vector_add/);
    // The results bring a scroll bar, which moves the link.
    await page.locator('[data-widget="test/Fast/message"]').waitFor({ state: "attached" });
    await widgets.click("link/coalescing");
    await widgets.expect("lesson_prompt");
    await page.waitForURL(/lesson=coalescing/);
    await page.goBack();
    await widgets.expect("exercise_verdict");
    await page.goto(project);
    await page.locator(".cm-content", { hasText: "void own" }).waitFor();
    await page.click("#work summary");
    assert.equal(await page.locator("#project-files li").count(), 1);
});

test("the MkDocs example shows a lesson and an exercise, and hears how they went", async (t) => {
    const cwd = join(newCourse(), "mkdocs");
    succeed([...native, "course", "build", "../course", "--out", "docs/warpscope"], cwd);
    succeed(["mkdocs", "build"], cwd);
    const site = `${await serve(t, pagesIn(join(cwd, "site")))}/mine`;
    const page = await (await newContext(t, { viewport: { width: 1366, height: 1000 } })).newPage();
    const embed = async (name) => {
        await page.goto(`${site}/${name}`);
        const frame = await (
            await page.locator("warp-scope iframe").elementHandle()
        ).contentFrame();
        return { frame, ...(await drive(frame)) };
    };
    const outcome = (text) => page.locator("#outcome", { hasText: text }).waitFor();
    await (await embed("index.html")).widgets.click("choice/2");
    await outcome("Done");
    const { frame, widgets } = await embed("homework.html");
    await outcome("Not yet (0 of 4)");
    await frame.locator(".cm-content").fill(example("solution.cu"));
    await widgets.click("run_source");
    await outcome("Done (4 of 4)");
    assert.equal((await widgets.device.report()).all_lessons, undefined);
    await page.screenshot({ path: screenshotPath("course-mkdocs.png") });
});

test("an edit to somebody's link stays an exercise after a reload, apart from one's own", async (t) => {
    const { page, site, widgets } = await visit(t, "?exercise=vector_add");
    await widgets.expect("exercise_verdict");
    await submit({ page, widgets }, "// Mine.", /^0 of/);
    await page.click("#share summary");
    await page.waitForFunction(() => document.getElementById("link").value.includes("#v1."));
    const link = await page.inputValue("#link");
    await page.goto("about:blank");
    await page.goto(link);
    await widgets.expect("exercise_guest");
    await paste(page, "// Theirs.");
    await page.waitForURL(/project=/);
    await page.reload();
    await page.locator(".cm-content", { hasText: "// Theirs." }).waitFor();
    await widgets.expect("exercise_guest");
    await page.goto(`${site}?exercise=vector_add`);
    await page.locator(".cm-content", { hasText: "// Mine." }).waitFor();
});
