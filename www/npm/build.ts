// Assembles the npm package in build/npm, from the site and the command line's Wasm build.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

import { bundle } from "../bundle.js";

const OUT = "build/npm";

rmSync(OUT, { recursive: true, force: true });
mkdirSync(`${OUT}/cli`, { recursive: true });
cpSync("build/site", `${OUT}/site`, { recursive: true });
copyFileSync("LICENSE", `${OUT}/LICENSE`);
copyFileSync("www/npm/README.md", `${OUT}/README.md`);
copyFileSync("build/web/warpscope.wasm", `${OUT}/cli/warpscope.wasm`);
copyFileSync("build/web/package.json", `${OUT}/cli/package.json`);
const script = readFileSync("build/web/warpscope.js", "utf8").replace(/^#!.*\n/, "");
writeFileSync(`${OUT}/cli/warpscope.js`, `#!/usr/bin/env node\n${script}`, { mode: 0o755 });
writeFileSync(`${OUT}/index.js`, await bundle("www/npm/index.ts", "esm"));

const options = "--declaration --emitDeclarationOnly --strict --target es2022 --module es2022";
execFileSync(
    "npx",
    `tsc ${options} --moduleResolution bundler --outDir ${OUT}/types www/npm/index.ts`.split(" "),
    { stdio: "inherit" },
);

const manifest = {
    name: "warpscope",
    version: process.argv[2],
    description: "A cycle-level GPU simulator, and an element that embeds it in a page",
    license: "MIT",
    type: "module",
    bin: { warpscope: "cli/warpscope.js" },
    types: "./types/npm/index.d.ts",
    exports: {
        ".": { types: "./types/npm/index.d.ts", default: "./index.js" },
        "./embed": { types: "./types/src/types.d.ts", default: "./site/embed.js" },
        "./site/*": "./site/*",
    },
    engines: { node: ">=18" },
};
writeFileSync(`${OUT}/package.json`, JSON.stringify(manifest, null, 2));
