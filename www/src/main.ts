// Starts the page, and offers it to scripts as window.warpscope.
import { App, embedded } from "./app.js";
import type { LoadOptions } from "./types.js";
import { showNotice } from "./dom.js";
import { compile } from "./modules.js";
import { serveParent } from "./remote.js";

const SINGLE_FILE = "warpscope.html";

async function start(): Promise<App> {
    document.body.classList.toggle("embedded", embedded);
    let modules;
    try {
        modules = await Promise.all([compile("window"), compile("simulator")]);
    } catch (error) {
        // From disk, or sandboxed on a server without CORS, nothing can be fetched.
        if (
            (origin === "null" || location.protocol === "file:") &&
            !location.pathname.endsWith(SINGLE_FILE)
        ) {
            location.replace(SINGLE_FILE + location.search + location.hash);
            await new Promise(() => undefined);
        }
        throw error;
    }
    return App.start(...modules);
}

const started = start();
started.catch((error: unknown) => {
    showNotice(`Warpscope could not start: ${String(error)}`);
});

const api = {
    ready: started.then(() => undefined),
    load: async (options?: LoadOptions) => (await started).load(options),
    run: async () => (await started).controller.run(),
    step: async (cycles?: number) => (await started).controller.step(cycles),
    seek: async (cycle: number) => (await started).controller.seek(cycle),
    result: async () => (await started).controller.result(),
    /** For tests: the rectangle and text of each named widget on the canvas. */
    widgets: async () => (await started).visibleWidgets(),
    /** For tests: the text on the canvas that is cut off, or lies on other text. */
    textFaults: async () => (await started).textFaults(),
    /** For benchmarks: the frames since the last call, and the memory in use. */
    measure: async () => (await started).measure(),
};
Object.assign(window, { warpscope: api });
if (embedded && parent !== window) {
    void started
        .catch(() => undefined)
        .then(() => {
            serveParent(api);
        });
}
