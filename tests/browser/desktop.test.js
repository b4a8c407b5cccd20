// The native window under Xvfb, driven by xdotool.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { faults, folderWith, kernelFiles, root } from "../e2e/support.js";
import { startDisplay, Widgets } from "./widgets.js";

const program = join(root, "build/native/bin/warpscope-gui");
const KEYS = { Enter: "Return", ArrowRight: "Right" };

async function launch(t, args = [], cwd = folderWith({})) {
    const display = await startDisplay();
    const env = { ...display.env, XDG_DATA_HOME: cwd };
    const report = join(folderWith({}), "widgets.json");
    const app = spawn(program, [...args, "--widget-report", report], {
        env,
        cwd,
        stdio: "inherit",
    });
    const exited = once(app, "exit");
    t.after(async () => {
        app.kill();
        const [status] = await exited;
        display.stop();
        assert.equal(status, 0);
    });

    const xdotool = (...words) => execFileSync("xdotool", words.map(String), { env });
    return new Widgets({
        report() {
            const all = existsSync(report) ? JSON.parse(readFileSync(report, "utf8")) : [];
            return Object.fromEntries(
                all.filter((each) => each.visible).map((each) => [each.name, each]),
            );
        },
        close: () => app.kill() && exited,
        // SDL misses a jump of the pointer unless a small move follows it.
        click: (x, y) =>
            xdotool(
                "mousemove",
                x - 1,
                y - 1,
                "mousemove_relative",
                1,
                1,
                "sleep",
                0.1,
                "click",
                1,
            ),
        press: (key) => xdotool("key", KEYS[key]),
        type: (text) => xdotool("type", text),
    });
}

test("a user clicks through a run, and sees the command line's numbers", async (t) => {
    await (await launch(t)).tour();
});

test("a fault is a message, and Reload picks up the mended file", async (t) => {
    const folder = folderWith(kernelFiles(faults["out-of-bounds store"]));
    const widgets = await launch(t, [join(folder, "w.toml")]);
    await widgets.expect("message", /thread \(63,0,0\): out-of-bounds store/);
    writeFileSync(join(folder, "k.ptx"), kernelFiles("st.global.u32 [a], t;")["k.ptx"]);
    await widgets.click("reload");
    await widgets.expectResultOf(`${join(folder, "w.toml")} --gpu mini`);

    await widgets.click("open");
    await widgets.enter("path", join(folder, "gone.toml"));
    await widgets.expect("message", /gone.toml: error: cannot read it/);
});

test("CUDA C is edited, run and saved in the Source panel", async (t) => {
    const path = join(folderWith({ "p.cu": 'int main() { puts("one"); }\n' }), "p.cu");
    const widgets = await launch(t, [path]);
    await widgets.expect("printed", /one/);
    await widgets.click("source");
    await widgets.device.type('int early = puts("two");');
    await widgets.expect("source", /two"\);$/);
    await widgets.click("run_source");
    await widgets.expect("printed", /two\none/);
    assert.doesNotMatch(readFileSync(path, "utf8"), /two/);
    await widgets.click("save_source");
    await widgets.click("reload");
    await widgets.expect("printed", /two\none/);
    assert.match(readFileSync(path, "utf8"), /two/);
});

test("a lesson compares its runs, and exports go to new files", async (t) => {
    const folder = folderWith({ "warpscope.png": "mine" });
    const widgets = await launch(t, ["--lesson", "reduction"], folder);
    await widgets.click("choice/1");
    await widgets.expect("difference/Cycles/2", /\(×0\.\d\d\)$/);
    await widgets.click("export");
    await widgets.click("export/png");
    await widgets.expect("said", /^Saved .*warpscope-2.png$/);
    assert.equal(readFileSync(join(folder, "warpscope-2.png")).readUInt32BE(16), 1366);
    assert.equal(readFileSync(join(folder, "warpscope.png"), "utf8"), "mine");
});

test("edits that were never saved outlast the window", async (t) => {
    const folder = folderWith({});
    const widgets = await launch(t, [], folder);
    await widgets.expect("source", /void reduce/);
    await widgets.click("source");
    await widgets.device.type("unsaved");
    await widgets.expect("source", /unsaved/);
    await widgets.device.close();
    assert.match(readFileSync(join(folder, "warpscope/reduce-edited.cu"), "utf8"), /unsaved/);
});

test("with no display it says so", () => {
    const { status, stderr } = spawnSync(program, [], {
        env: { SDL_VIDEODRIVER: "x11" },
        encoding: "utf8",
    });
    assert.equal(status, 1);
    assert.match(stderr, /cannot open a window/);
});
