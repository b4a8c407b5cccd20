// The native window under Xvfb, driven by xdotool.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { faults, folderWith, kernelFiles, root } from "../e2e/support.js";
import { Widgets } from "./widgets.js";

const program = join(root, "build/native/bin/warpscope-gui");
const KEYS = { Enter: "Return", ArrowRight: "Right" };

async function launch(t, args = []) {
    const screen = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1366x768x24"];
    const server = spawn("Xvfb", screen, { stdio: ["ignore", "pipe", "ignore"] });
    const [number] = await once(server.stdout, "data");
    const env = { ...process.env, DISPLAY: `:${String(number).trim()}`, SDL_VIDEODRIVER: "x11" };
    const report = join(folderWith({}), "widgets.json");
    const app = spawn(program, [...args, "--widget-report", report], { env, stdio: "inherit" });
    const exited = once(app, "exit");
    t.after(async () => {
        app.kill();
        const [status] = await exited;
        server.kill();
        assert.equal(status, 0);
    });

    const xdotool = (...words) => execFileSync("xdotool", words.map(String), { env });
    return new Widgets({
        report: () => (existsSync(report) ? JSON.parse(readFileSync(report, "utf8")) : {}),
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
    await widgets.click("tab/Source");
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

test("with no display it says so", () => {
    const { status, stderr } = spawnSync(program, [], {
        env: { SDL_VIDEODRIVER: "x11" },
        encoding: "utf8",
    });
    assert.equal(status, 1);
    assert.match(stderr, /cannot open a window/);
});
