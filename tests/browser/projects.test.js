// The user's work in the page: none of it is lost, mixed with other work, or shared unasked.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";

import { root, until } from "../e2e/support.js";
import { downloaded, drive, newContext, open, paste, serve, visit } from "./support.js";
import { screenshotPath } from "./widgets.js";

const program = (word) => `int main() { printf("${word}"); }`;
const editorHas = (page, text) => page.locator(".cm-content", { hasText: text }).waitFor();
const button = (page, name) => page.getByRole("button", { name, exact: true });

/** It prints its header's word and then its data's. */
const assignment = (name) => ({
    [`${name}.cu`]: `#include "common.h"
int main() { char word[99]; fgets(word, 99, fopen("input.txt", "r")); printf(WORD " %s", word); }`,
    "common.h": `#define WORD "${name}-header"`,
    "input.txt": `${name}-data`,
    "notes.txt": `${name}-notes`,
});

async function openMenu(page, id) {
    if (!(await page.locator(`#${id}[open]`).count())) {
        await page.click(`#${id} summary`);
    }
}

async function expectList(page, id, names) {
    await openMenu(page, "work");
    const shown = () => page.locator(`#${id} .name span`).allTextContents();
    await until(async () => `${await shown()}` === `${names}`, `${id} to list ${names}`);
}

async function choose(page, list, name) {
    await openMenu(page, "work");
    await page.locator(`#${list} .name span`).getByText(name, { exact: true }).click();
}

async function fileOf(page, name) {
    await openMenu(page, "work");
    return downloaded(page, () => button(page, `Download ${name}`).click());
}

/** The names that Share lists, which must be those of all the files in its link and its line. */
async function shared(page) {
    await openMenu(page, "share");
    await page.locator("#shared-title", { hasText: /none of|run reads/ }).waitFor();
    await page.waitForFunction(() => document.querySelector("#link").value !== "");
    const fragment = (await page.inputValue("#link")).split("#v1.")[1];
    assert.ok((await page.inputValue("#embed")).includes(`link="v1.${fragment}"`));
    const { runs } = JSON.parse(gunzipSync(Buffer.from(fragment, "base64url")));
    const listed = await page.locator("#shared-files :checked + span").allTextContents();
    assert.deepEqual(runs.flatMap(({ files }) => Object.keys(files)).sort(), listed.toSorted());
    return listed;
}

async function newTab(context, address) {
    const page = await context.newPage();
    await page.goto(address);
    return drive(page);
}

test("a file that is opened again replaces no edit", async (t) => {
    const { page, widgets } = await visit(t);
    await open(page, { "main.cu": program("disk") });
    await widgets.expect("printed", "disk");
    await paste(page, program("edited"));
    await page.reload();
    await widgets.expect("printed", "edited");
    await open(page, { "main.cu": program("disk") });
    await widgets.expect("printed", "disk");
    await expectList(page, "projects", ["main (2)", "main"]);

    await page.keyboard.press("Escape");
    await button(page, "Add them to “main” instead").click();
    await page.getByText("The earlier main.cu is kept as main-earlier.cu.").waitFor();
    await expectList(page, "projects", ["main"]);
    await page.reload();
    await widgets.expect("printed", "disk");
    await choose(page, "project-files", "main-earlier.cu");
    await widgets.expect("printed", "edited");
});

test("each assignment runs with its own files, and shares only those that it reads", async (t) => {
    const { page, widgets, api } = await visit(t);
    for (const name of ["first", "second"]) {
        await open(page, assignment(name));
        await widgets.expect("printed", `${name}-header ${name}-data`);
    }
    await expectList(page, "projects", ["second", "first"]);
    await page.screenshot({ path: screenshotPath("projects.png") });
    await choose(page, "projects", "first");
    await widgets.expect("printed", "first-header first-data");
    assert.deepEqual(await shared(page), ["common.h", "first.cu", "input.txt"]);
    await page.screenshot({ path: screenshotPath("share.png") });
    const link = await page.inputValue("#link");
    await page.keyboard.press("Escape");

    await widgets.choose("input", "vecadd");
    assert.deepEqual(await shared(page), []);
    await page.keyboard.press("Escape");
    await editorHas(page, "void vecadd");
    await paste(page, program("example"));
    assert.deepEqual(await shared(page), ["main.cu"]);
    await expectList(page, "project-files", ["main.cu"]);

    // Neither a script's run nor a link sees the open project, or adds to the list.
    await choose(page, "projects", "second");
    await widgets.expect("printed", "second-header second-data");
    await assert.rejects(api("load", { source: '#include "common.h"' }), /common.h/);
    await page.goto(link);
    await widgets.expect("printed", "first-header first-data");
    await expectList(page, "projects", ["second", "main", "first"]);
});

test("a project's sources are linked, and the one with main runs", async (t) => {
    const { page, widgets } = await visit(t);
    await open(page, {
        "a.cu": '// called from main\nconst char* word() { return "linked"; }',
        "prog.cu": "const char* word();\nint main () { puts(word()); }",
    });
    await widgets.expect("printed", /^linked/);
    await expectList(page, "projects", ["prog"]);
    assert.deepEqual(await shared(page), ["a.cu", "prog.cu"]);
});

test("data that displaces a project's own can start a project instead", async (t) => {
    const { page, widgets } = await visit(t);
    await open(page, assignment("first"));
    await widgets.expect("printed", "first-header first-data");
    const { "second.cu": source, ...rest } = assignment("second");
    await open(page, rest);
    await button(page, "Start a new project with them instead").click();
    await open(page, { "second.cu": source });
    await widgets.expect("printed", "second-header second-data");
    await choose(page, "projects", "first");
    await widgets.expect("printed", "first-header first-data");
});

test("a project keeps its GPU and runs through a lesson, and its program through an example", async (t) => {
    const { page, site, widgets } = await visit(t, "?lesson=latency");
    await widgets.click("choice/1");
    await widgets.expect("run/2");
    await open(page, { "mine.cu": program("mine") });
    await widgets.expect("input", "mine.cu");
    await widgets.expectGone("run/1");
    await widgets.expectGone("changed_settings");
    await widgets.choose("gpu", "v100");
    await widgets.show("comparison");
    await widgets.click("add_scheduler");
    await widgets.expect("run/1");
    await page.waitForTimeout(600);

    await widgets.click("lesson/warps");
    await widgets.expectGone("run/1");
    await choose(page, "project-files", "mine.cu");
    await widgets.expect("run/1");
    await widgets.expect("gpu", "v100");

    await widgets.click("remove_run");
    await page.waitForTimeout(600);
    await widgets.choose("input", "vecadd");
    await open(page, { "notes.txt": "notes" });
    await expectList(page, "project-files", ["mine.cu", "notes.txt"]);
    await page.reload();
    await widgets.expect("input", "vecadd");
    await expectList(page, "project-files", ["mine.cu", "notes.txt"]);
    await page.goto(site);
    await widgets.expect("input", "mine.cu");
});

test("megabytes are stored byte for byte, and stand in the way of no other work", async (t) => {
    const { page, widgets } = await visit(t);
    const data = randomBytes(12 * 2 ** 20);
    const legacy = Buffer.from(`// caf\xe9\r\n${program("big")}\r\n`, "latin1");
    await open(page, { "big.cu": legacy, "data.bin": data });
    await widgets.expect("printed", "big");
    await widgets.choose("input", "vecadd");
    assert.deepEqual(await shared(page), []);
    await page.keyboard.press("Escape");
    await editorHas(page, "void vecadd");
    await paste(page, program("small"));
    await expectList(page, "projects", ["main", "big"]);
    await page.reload();
    await widgets.expect("printed", "small");

    await choose(page, "projects", "big");
    await widgets.expect("printed", "big");
    assert.ok(data.equals(await fileOf(page, "data.bin")));
    assert.ok(legacy.equals(await fileOf(page, "big.cu")));
    page.once("dialog", (dialog) => dialog.accept());
    await button(page, "Remove data.bin").click();
    await page.reload();
    await expectList(page, "project-files", ["big.cu"]);
});

test("an idle tab replaces no edit, and two that edit keep both", async (t) => {
    const { page, site } = await visit(t);
    await paste(page, program("old"));
    await expectList(page, "projects", ["main"]);
    await page.keyboard.press("Escape");
    const idle = await newTab(page.context(), site);
    await editorHas(idle.page, "old");
    await paste(page, program("new"));
    await expectList(page, "projects", ["main"]);
    await idle.widgets.show("instructions");
    await editorHas(idle.page, "new");
    await page.reload();
    await editorHas(page, "new");

    // As if the second tab had been typed in before it could catch up.
    await idle.page.evaluate(() => {
        const stop = (event) => event.stopImmediatePropagation();
        addEventListener("focus", stop, { capture: true });
    });
    await idle.page.click(".cm-content");
    await idle.page.waitForTimeout(1000);
    await paste(page, program("left"));
    await expectList(page, "projects", ["main"]);
    await idle.page.keyboard.insertText("// right");
    await idle.page.getByText("Both versions are kept").waitFor();
    await idle.page.close();
    await page.goto(`${site}?theme=dark`);
    await editorHas(page, "// right");
    await choose(page, "projects", "main");
    await editorHas(page, "left");
});

test("a second tab keeps the edits that only the first tab's history holds", async (t) => {
    const { page, site, widgets } = await visit(t, "?view=code");
    await open(page, { "main.cu": program("one") });
    await widgets.expect("history/1");
    await expectList(page, "projects", ["main"]);
    await page.keyboard.press("Escape");
    const other = await newTab(page.context(), site);
    await paste(page, program("undone"));
    await widgets.click("history/1/back");
    await widgets.expect("history/2/back");
    await until(async () => {
        await other.page.evaluate(() => dispatchEvent(new Event("focus")));
        return "history/2/back" in (await other.widgets.device.report());
    }, "the second tab to catch up");
    await other.widgets.click("history/2/back");
    await other.widgets.expect("printed", "undone");
});

test("an edit outlasts a page that closes before the database has it", async (t) => {
    const { page, site, widgets } = await visit(t);
    await open(page, assignment("lab"));
    await widgets.expect("printed", "lab-header lab-data");
    await page.evaluate(async () => {
        const request = indexedDB.open("warpscope");
        await new Promise((resolve) => (request.onsuccess = resolve));
        // A transaction that never ends holds up every other.
        const table = request.result.transaction("projects", "readwrite").objectStore("projects");
        const hold = () => (table.get("").onsuccess = hold);
        hold();
    });
    await page.click(".cm-content");
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText(" // last words");
    await page.close({ runBeforeUnload: true });
    await until(() => page.isClosed(), "the page to close");
    const next = await newTab(page.context(), site);
    await editorHas(next.page, "// last words");
    await next.widgets.expect("printed", "lab-header lab-data");
    await expectList(next.page, "projects", ["lab"]);
});

test("a full storage is shown, and keeps what it can", async (t) => {
    const { page, site, widgets } = await visit(t);
    const leaveRoomFor = (bytes) =>
        page.evaluate((room) => {
            const put = (window.put ??= IDBObjectStore.prototype.put);
            IDBObjectStore.prototype.put = function (value, key) {
                if (value.length > room) {
                    throw new DOMException("full", "QuotaExceededError");
                }
                return put.call(this, value, key);
            };
        }, bytes);
    const warning = (hasText) => page.locator("#unsaved", { hasText }).waitFor();
    await leaveRoomFor(1000);
    await open(page, { "one.cu": program("one"), "data.bin": randomBytes(2 ** 20) });
    await warning("no room for data.bin");
    await leaveRoomFor(0);
    await open(page, { "two.cu": program("two") });
    await warning("will not store “two”");
    await page.screenshot({ path: screenshotPath("storage-full.png") });
    for (const name of ["one", "two"]) {
        await choose(page, "projects", name);
        await widgets.expect("printed", name);
    }
    // A run's end is saved too, and that would try again by itself.
    await widgets.expect("checks", "Checks: no fault");
    await page.waitForTimeout(1500);
    await leaveRoomFor(1000);
    await page.evaluate(() => document.querySelector("#unsaved button")?.click());
    await page.locator("#unsaved").waitFor({ state: "hidden" });

    await page.addInitScript(() => delete window.indexedDB);
    await page.goto(`${site}?example=reduce`);
    await editorHas(page, "void reduce");
    await paste(page, program("three"));
    await warning("will not store “main”");
    assert.equal(`${await fileOf(page, "main.cu")}`, program("three"));
    await page.reload();
    await widgets.expect("printed", "three");
});

test("on a phone, the keyboard alone makes, renames and deletes projects and files", async (t) => {
    const { page, widgets } = await visit(t, "", { viewport: { width: 390, height: 760 } });
    const press = async (name) => {
        await button(page, name).waitFor();
        for (
            let tabs = 0;
            !(await button(page, name).and(page.locator(":focus")).count());
            tabs++
        ) {
            assert.ok(tabs < 20, `Tab does not reach ${name}`);
            await page.keyboard.press("Tab");
        }
        await page.keyboard.press("Enter");
    };
    await page.locator("#work summary").press("Enter");
    await press("New project");
    await page.setInputFiles("#added", { name: "n.h", mimeType: "", buffer: Buffer.from("") });
    await expectList(page, "project-files", ["main.cu", "n.h"]);
    await page.focus("#work summary");
    await press("Rename main.cu");
    await page.keyboard.type("<b>x\n");
    await press("Rename n.h");
    await page.keyboard.press("Control+a");
    await page.keyboard.type("<b>x.cu\n");
    await page.getByText("there is already a file named <b>x.cu").waitFor();
    await press("Rename Untitled");
    await page.keyboard.type("Lab 3: a tiled matrix product\n");
    await expectList(page, "projects", ["Lab 3: a tiled matrix product"]);
    await widgets.expect("input", "<b>x.cu");
    await page.screenshot({ path: screenshotPath("projects-phone.png") });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);

    for (const answer of ["dismiss", "accept"]) {
        await expectList(page, "project-files", ["<b>x.cu", "n.h"]);
        page.once("dialog", (dialog) => dialog[answer]());
        await press("Delete Lab 3: a tiled matrix product");
    }
    await expectList(page, "projects", []);
    await widgets.expect("input", "reduce");
});

test("saved work and a link of format 1 open whole", async (t) => {
    const sample = (name) => readFileSync(join(root, "tests/data/format1", name), "utf8");
    const origin = await serve(t);
    const localStorage = Object.entries(JSON.parse(sample("local-storage.json"))).map(
        ([name, value]) => ({ name, value }),
    );
    const context = await newContext(t, {
        storageState: { cookies: [], origins: [{ origin, localStorage }] },
    });
    const { page, widgets, api } = await newTab(context, `${origin}/site/index.html`);
    // Run B is chosen. Its header has 3 where A's has 2, and the data's last byte is 255.
    const expectWhole = async () => {
        await widgets.expect("printed", "한 765 word");
        await widgets.expect("scheduler", "rr");
        await widgets.expect("panel/results");
        await widgets.expect("cycle", "40");
        assert.equal((await api("result")).gpu, "gtx480");
        await expectList(page, "project-files", [
            "common.h",
            "common.h",
            "data.bin",
            "main.cu",
            "other.cu",
        ]);
        assert.deepEqual([...(await fileOf(page, "data.bin"))], [...Array(256).keys()]);
        await page.keyboard.press("Escape");
        await widgets.click("run/0");
        await widgets.expect("printed", "한 510 word");
    };
    await expectWhole();
    await expectList(page, "projects", ["main", "reduce-edited"]);
    await page.screenshot({ path: screenshotPath("projects-format1.png") });
    await choose(page, "projects", "reduce-edited");
    await widgets.expect("input", "reduce-edited.cu");
    assert.equal((await api("result")).stdout, "2.5 4");
    // A page that leaves at once would take its choice, which is still being stored, with it.
    await until(async () => {
        await page.keyboard.press("Escape");
        await openMenu(page, "work");
        await page.waitForTimeout(200);
        return (await page.textContent("#projects .name span")) === "reduce-edited";
    }, "the choice to be stored");

    await page.goto(`${origin}/site/index.html?theme=dark#${sample("link.txt").trim()}`);
    await expectWhole();
    await expectList(page, "projects", ["reduce-edited", "main"]);
    assert.deepEqual(await page.evaluate(() => Object.keys(window.localStorage)), []);
});
