// Finds and starts the two Wasm modules: beside the page, or within it in the single-file build.
import { fromBase64, gunzip } from "./bytes.js";
import type { Options } from "./wasm/options.js";

/** Far above either module's size. */
const MAX_MODULE_BYTES = 2 ** 26;

export async function compile(name: "window" | "simulator"): Promise<WebAssembly.Module> {
    const packed = document.getElementById(`${name}.wasm`)?.textContent;
    if (packed) {
        return WebAssembly.compile(await gunzip(fromBase64(packed), MAX_MODULE_BYTES));
    }
    const response = await fetch(`wasm/${name}.wasm`);
    return response.headers.get("Content-Type") === "application/wasm"
        ? WebAssembly.compileStreaming(response)
        : WebAssembly.compile(await response.arrayBuffer());
}

/** `onMemory` is told the module's memory, for measuring. */
export function optionsFor(
    module: WebAssembly.Module,
    onMemory: (memory: WebAssembly.Memory) => void,
): Options {
    return {
        locateFile: (name) => name,
        instantiateWasm(imports, done) {
            WebAssembly.instantiate(module, imports).then(
                (instance) => {
                    Object.values(instance.exports)
                        .filter((each) => each instanceof WebAssembly.Memory)
                        .forEach(onMemory);
                    done(instance);
                },
                (error: unknown) => {
                    // Node has no reportError, so it is looked up only now.
                    reportError(error);
                },
            );
        },
    };
}
