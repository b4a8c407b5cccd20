// Assembles build/site from the page's sources and the two Wasm modules.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { bundle, MODULES } from "./bundle.js";
import { orderFunctions } from "./function_order.js";

const SITE = "build/site";

function dataUrl(type: string, path: string): string {
    return `data:${type};base64,${readFileSync(path).toString("base64")}`;
}

function singleFile(page: string, script: string): string {
    const modules = ["window", "simulator"].map((name) => {
        const packed = gzipSync(readFileSync(`${SITE}/wasm/${name}.wasm`), { level: 9 });
        return `<script id="${name}.wasm" type="application/gzip">${packed.toString("base64")}</script>`;
    });
    // Within a script, the start of an HTML comment would hide its closing tag.
    const inline = `<script>${script.replaceAll("<!--", "\\x3c!--")}</script>`;
    return page
        .replaceAll("icon.svg", dataUrl("image/svg+xml", "www/icon.svg"))
        .replace(
            /<link rel="stylesheet".*/,
            () => `<style>${readFileSync("www/style.css", "utf8")}</style>`,
        )
        .replace(/<script src="main.js">.*/, () => [...modules, inline].join("\n"));
}

const script = await bundle("www/src/main.ts");
rmSync(SITE, { recursive: true, force: true });
mkdirSync(`${SITE}/wasm`, { recursive: true });
for (const name of ["index.html", "style.css", "icon.svg"]) {
    copyFileSync(`www/${name}`, `${SITE}/${name}`);
}
for (const name of ["window.wasm", "simulator.wasm"]) {
    orderFunctions(`${MODULES}/${name}`, `${SITE}/wasm/${name}`);
}
mkdirSync(`${SITE}/fonts`);
for (const name of readdirSync(MODULES).filter((each) => each.endsWith(".woff"))) {
    copyFileSync(`${MODULES}/${name}`, `${SITE}/fonts/${name}`);
}
writeFileSync(`${SITE}/main.js`, script);
writeFileSync(`${SITE}/embed.js`, await bundle("www/src/embed.ts"));
writeFileSync(`${SITE}/warpscope.html`, singleFile(readFileSync("www/index.html", "utf8"), script));
