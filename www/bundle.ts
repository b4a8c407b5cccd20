// Bundles a script with the Wasm modules' loaders.
import { resolve } from "node:path";

import { build, type Plugin } from "esbuild";

export const MODULES = "build/web/modules";

/** www/src/wasm/ has only the types of what the build provides. */
const generated: Plugin = {
    name: "generated",
    setup(bundler) {
        bundler.onResolve({ filter: /wasm\/(window|simulator)\.js$/ }, ({ path }) => ({
            path: resolve(MODULES, path.replace(/.*\//, "")),
        }));
        bundler.onResolve({ filter: /wasm\/worker\.js$/ }, () => ({
            path: "worker",
            namespace: "text",
        }));
        bundler.onLoad({ filter: /./, namespace: "text" }, async () => ({
            contents: await bundle("www/src/worker.ts"),
            loader: "text",
        }));
    },
};

/** As a classic script by default, since a module needs CORS in a sandboxed page. */
export async function bundle(entry: string, format: "iife" | "esm" = "iife"): Promise<string> {
    const define: Record<string, string> = format === "iife" ? { "import.meta.url": '""' } : {};
    const { outputFiles } = await build({
        entryPoints: [entry],
        bundle: true,
        minify: true,
        write: false,
        format,
        target: "es2022",
        define,
        plugins: [generated],
        logLevel: "warning",
    });
    return outputFiles.map(({ text }) => text).join("");
}
