// An opened sweep is no file of a project, so the tab keeps it through a reload.
import type { Page, Pairs } from "./wasm/window.js";

const KEY = "warpscope/sweep";

/** Call when these have been opened. */
export function storeSweep(page: Page, files: Pairs<Uint8Array>): void {
    const file = files.find(([name]) => name === page.state().sweep);
    try {
        if (file) {
            sessionStorage.removeItem(KEY);
            sessionStorage.setItem(
                KEY,
                JSON.stringify([file[0], new TextDecoder().decode(file[1])]),
            );
        }
    } catch {
        // It is too large, or the storage is off. The user still has the file.
    }
}

export function reopenSweep(page: Page): void {
    try {
        const [name, text] = JSON.parse(sessionStorage.getItem(KEY) ?? "[]") as string[];
        if (name !== undefined && page.state().sweep === "") {
            page.open([[name, new TextEncoder().encode(text)]]);
        }
    } catch {
        // The storage is off, and the panel asks for the file.
    }
}
