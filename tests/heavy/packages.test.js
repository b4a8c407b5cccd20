// Each package of scripts/package, and a clone, installed and used outside the checkout.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch } from "../browser/desktop.js";
import { drive, newContext, serve } from "../browser/support.js";
import {
    call,
    folderWith,
    json,
    native,
    noNvcc,
    root,
    start,
    succeed,
    until,
    withoutHost,
} from "../e2e/support.js";

const expected = withoutHost(json(native, ["run", "reduce", "--gpu", "mini"]));

function packageNamed(pattern) {
    const folder = join(root, "build/packages");
    return join(
        folder,
        readdirSync(folder).find((name) => pattern.test(name)),
    );
}

async function expectSiteAt(t, address) {
    const page = await (await newContext(t)).newPage();
    await page.goto(`${address}?example=reduce&gpu=mini`);
    assert.deepEqual(withoutHost(await (await drive(page)).api("result")), expected);
}

async function expectInstallation(t, prefix) {
    const program = [join(prefix, "bin/warpscope")];
    const cwd = folderWith({});
    assert.deepEqual(withoutHost(json(program, ["run", "reduce", "--gpu", "mini"], cwd)), expected);

    const window = await launch(t, [], cwd, join(prefix, "bin/warpscope-gui"));
    await window.expectResultOf("reduce --gpu mini");

    const server = start(program, ["serve", "--port", "0"], cwd);
    t.after(() => server.child.kill() && server.ended);
    const [address, port] = await until(
        () => /http:\/\/127\.0\.0\.1:(\d+)\//.exec(server.written.stdout),
        "an address",
    );
    await expectSiteAt(t, address);
    assert.match(call(program, ["serve", "--port", port]).stderr, /is taken/);

    await t.test("exec finds its runtime", { skip: noNvcc }, () => {
        succeed(["nvcc", "-cudart", "shared", join(root, "presets/examples/reduce.cu")], cwd);
        assert.equal(succeed([...program, "exec", "--", "./a.out"], cwd), "PASS\n");
    });
}

function expectOwnScheduler(source, build, ...options) {
    succeed(["cmake", "-S", source, "-B", build, "-G", "Ninja", ...options]);
    succeed(["cmake", "--build", build, "--parallel", "2", "--target", "race", "my_warpscope"]);
    const cycles = (program, scheduler) =>
        json(program, ["run", "reduce", "--gpu", "gtx480", "--scheduler", scheduler]).cycles;
    // The same policy as an expression, in which `age` counts the younger warps.
    const youngest = cycles(native, "priority:0 - age");
    assert.equal(
        succeed([join(build, "race")]),
        `gto: ${cycles(native, "gto")} cycles\nyoungest: ${youngest} cycles\n`,
    );
    assert.equal(cycles([join(build, "my_warpscope")], "youngest"), youngest);
}

test("the Debian package runs an example, the window and the site", async (t) => {
    const [deb, folder] = [packageNamed(/\.deb$/), folderWith({})];
    assert.match(succeed(["dpkg-deb", "--field", deb, "Depends"]), /libsdl2.*libzstd/);
    succeed(["dpkg-deb", "--extract", deb, folder]);
    await expectInstallation(t, join(folder, "usr"));
});

test("the tarball does too, and find_package links a scheduler from outside", async (t) => {
    const prefix = folderWith({});
    succeed(["tar", "-xf", packageNamed(/\.tar\.gz$/), "--strip-components=1"], prefix);
    await expectInstallation(t, prefix);
    const source = join(prefix, "share/doc/warpscope/examples/own_scheduler");
    expectOwnScheduler(source, folderWith({}), `-DCMAKE_PREFIX_PATH=${prefix}`);
});

test("the site's zip holds the site", () => {
    const folder = folderWith({});
    succeed(["cmake", "-E", "tar", "xf", packageNamed(/\.zip$/)], folder);
    succeed(["diff", "-r", folder, join(root, "build/site")]);
});

test("the npm package simulates, has types, and embeds", async (t) => {
    const cwd = folderWith({
        "package.json": '{"type": "module"}',
        "use.ts": `import { type Result, simulate } from "warpscope";
            const result: Result = await simulate({ example: "reduce", gpu: "mini" });
            // @ts-expect-error A count is no string.
            const wrong: string = result.cycles;
            const refusal = await simulate({ source: "int main() {" }).catch(String);
            console.log(JSON.stringify([result, refusal]));`,
    });
    succeed(["npm", "install", "--offline", "--no-audit", packageNamed(/\.tgz$/)], cwd);
    const tsc = join(root, "node_modules/.bin/tsc");
    succeed([tsc, "--strict", "--module", "nodenext", "--target", "es2022", "use.ts"], cwd);
    const [result, refusal] = JSON.parse(succeed([process.execPath, "use.js"], cwd));
    assert.deepEqual(withoutHost(result), expected);
    assert.match(refusal, /\.cu:1:\d+: error: /);
    const program = [join(cwd, "node_modules/.bin/warpscope")];
    assert.deepEqual(withoutHost(json(program, ["run", "reduce", "--gpu", "mini"])), expected);

    const site = join(cwd, "node_modules/warpscope/site");
    const files = readdirSync(site, { recursive: true }).filter((name) => name.includes("."));
    const address = await serve(t, {
        ...Object.fromEntries(
            files.map((name) => [`/npm/${name}`, readFileSync(join(site, name))]),
        ),
        "/bundled.js": readFileSync(join(site, "embed.js")),
        "/course.html": `<script src="bundled.js"></script>
            <warp-scope site="npm" example="reduce" gpu="mini"></warp-scope>`,
    });
    const page = await (await newContext(t)).newPage();
    await page.goto(`${address}/course.html`);
    const embedded = await page.locator("warp-scope").evaluate((element) => element.result());
    assert.deepEqual(withoutHost(embedded), expected);
});

/** A repository of the checkout as it stands, committed or not. */
function repositoryUrl() {
    const folder = folderWith({});
    const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    const left = new Set([".git", ".cache", "build", "node_modules"]);
    for (const name of readdirSync(root).filter((each) => !left.has(each))) {
        cpSync(join(root, name), join(folder, name), { recursive: true });
    }
    for (const step of ["init -b main", "add .", "commit -m Warpscope"]) {
        succeed([...git, ...step.split(" ")], folder);
    }
    return pathToFileURL(folder).href;
}

// ccache, which scripts/test installs, keeps these two from compiling everything again.
test("a clone from a git URL installs, and outlives its sources", async (t) => {
    const [folder, prefix] = [folderWith({}), folderWith({})];
    succeed(["git", "clone", repositoryUrl(), "clone"], folder);
    succeed([join(folder, "clone/scripts/install"), prefix]);
    rmSync(folder, { recursive: true });
    await expectInstallation(t, prefix);
});

test("FetchContent builds the same example, with neither SDL2 nor Emscripten", () => {
    const [clone, url] = [folderWith({}), repositoryUrl()];
    succeed(["git", "clone", url, clone]);
    const build = join(clone, "build/example");
    expectOwnScheduler(
        join(clone, "examples/own_scheduler"),
        build,
        `-DWARPSCOPE_REPOSITORY=${url}`,
        `-DFETCHCONTENT_SOURCE_DIR_WARPSCOPE=${clone}`,
        "-DWARPSCOPE_WERROR=ON",
        "-DCMAKE_DISABLE_FIND_PACKAGE_SDL2=ON",
    );
});
