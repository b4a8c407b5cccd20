// Starts the window and the simulator, and offers them to scripts as window.warpscope.
import { Controller, type LoadOptions } from "./controller.js";
import { acceptFiles, element, ResultsCopy, showNotice } from "./dom.js";
import { Editor } from "./editor.js";
import { Simulator } from "./simulator.js";
import instantiate from "./wasm/window.js";

const query = new URLSearchParams(location.search);
const embedded = query.get("embed") === "1";
document.body.classList.toggle("embedded", embedded);

function prepareCanvas(): HTMLCanvasElement {
    const canvas = element("canvas", HTMLCanvasElement);
    // SDL cancels the click that would give the canvas the keyboard, and then every key.
    canvas.addEventListener("pointerdown", () => {
        canvas.focus();
    });
    const leaveToBrowser = (event: KeyboardEvent): void => {
        const isShortcut = (event.ctrlKey || event.metaKey) && /^[^acvxzy]$/i.test(event.key);
        if (event.key === "Tab" || /^F\d+$/.test(event.key) || isShortcut) {
            event.stopImmediatePropagation();
        }
    };
    canvas.addEventListener("keydown", leaveToBrowser);
    canvas.addEventListener("webglcontextlost", () => {
        showNotice(
            "The browser took the canvas's graphics away. Reload the page to draw it again.",
        );
    });
    if (!embedded) {
        canvas.focus();
    }
    return canvas;
}

async function start(): Promise<{ controller: Controller; widgets: () => unknown }> {
    const module = await instantiate({ canvas: prepareCanvas() });
    const page = new module.Page((request) => {
        simulator.send(request);
    });
    const controller = new Controller(page);
    const copy = new ResultsCopy(page);
    const editor = new Editor(page);
    const update = (): void => {
        editor.update();
        controller.update();
        copy.update();
    };
    const simulator = new Simulator(
        (reply) => {
            page.receive(reply);
            update();
        },
        (message) => {
            page.fail(message);
            update();
        },
    );
    acceptFiles(page);

    const problem = page.show();
    showNotice(problem && `Warpscope needs WebGL 2 to draw (${problem}). See "Results as text".`);
    const animate = (): void => {
        if (page.frame()) {
            update();
        }
        requestAnimationFrame(animate);
    };
    animate();

    const [example, gpu, scheduler] = ["example", "gpu", "scheduler"].map(
        (key) => query.get(key) ?? undefined,
    );
    // A mistake in the address shows as a message, and the page stays usable.
    await controller.load({ example, gpu, scheduler }).catch(() => undefined);
    return { controller, widgets: (): unknown => JSON.parse(module.widgetReport()) };
}

const started = start();
started.catch((error: unknown) => {
    showNotice(`Warpscope could not start: ${String(error)}`);
});

const api = {
    ready: started.then(() => undefined),
    load: async (options?: LoadOptions) => (await started).controller.load(options),
    run: async () => (await started).controller.run(),
    step: async (cycles?: number) => (await started).controller.step(cycles),
    seek: async (cycle: number) => (await started).controller.seek(cycle),
    result: async () => (await started).controller.result(),
    /** For tests: the rectangle and text of each named widget on the canvas. */
    widgets: async () => (await started).widgets(),
};
Object.assign(window, { warpscope: api });
