// From the options that scripts give to what the Wasm modules take.
import type { LoadOptions } from "./types.js";
import type { Pairs } from "./wasm/window.js";

export const SOURCE_NAME = "source.cu";

export function toSettings(set: LoadOptions["set"] = {}): Pairs {
    if (typeof set === "string") {
        return toSettings([set]);
    }
    if (!Array.isArray(set)) {
        return Object.entries(set).map(([key, value]) => [key, String(value)]);
    }
    return set.map((assignment) => {
        const [key = "", ...value] = assignment.split("=");
        return [key.trim(), value.join("=")];
    });
}

export function toFiles(files: LoadOptions["files"] = {}): Pairs<Uint8Array> {
    return Object.entries(files).map(([name, contents]) => [
        name,
        typeof contents === "string" ? new TextEncoder().encode(contents) : contents,
    ]);
}
