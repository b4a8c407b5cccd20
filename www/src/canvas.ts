// The canvas's input and its WebGL context. SDL would take every key, wheel turn and touch, so what
// belongs to the browser or to a host page is stopped before SDL sees it.
import { element } from "./dom.js";
import type { Page } from "./wasm/window.js";

const DRAG_PIXELS = 8;
const HOLD_MS = 450;
/** Long enough for the window to have seen the tap. */
const TAP_MS = 120;

function leaveKeysToBrowser(canvas: HTMLCanvasElement): void {
    canvas.addEventListener("keydown", (event) => {
        const isShortcut = (event.ctrlKey || event.metaKey) && /^[^acxzy]$/i.test(event.key);
        if (/^(Tab|Page.*|F(?!9)\d+)$/.test(event.key) || isShortcut || event.altKey) {
            event.stopImmediatePropagation();
        }
    });
}

/** A tap already comes as a click. Sideways, a finger drags; up and down, it scrolls. */
function translateTouches(canvas: HTMLCanvasElement, embedded: boolean): void {
    for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"]) {
        canvas.addEventListener(
            type,
            (event) => {
                event.stopImmediatePropagation();
            },
            { passive: true },
        );
    }
    const send = (type: string, { clientX, clientY }: PointerEvent): void => {
        canvas.dispatchEvent(new MouseEvent(type, { clientX, clientY, bubbles: true }));
    };
    let last: PointerEvent | undefined;
    let gesture: "drag" | "scroll" | undefined;
    canvas.addEventListener("pointerdown", (event) => {
        last = event.pointerType === "touch" ? event : undefined;
    });
    canvas.addEventListener("pointermove", (event) => {
        if (!last) {
            return;
        }
        const [across, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
        if (!gesture && Math.hypot(across, down) > DRAG_PIXELS) {
            gesture = Math.abs(across) > Math.abs(down) ? "drag" : "scroll";
            send("mousemove", last);
            if (gesture === "drag") {
                send("mousedown", last);
            }
        }
        if (gesture === "drag") {
            send("mousemove", event);
        } else if (gesture === "scroll" && !embedded) {
            canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: -down }));
        }
        last = gesture ? event : last;
    });
    for (const type of ["pointerup", "pointercancel"] as const) {
        canvas.addEventListener(type, () => {
            if (gesture === "drag" && last) {
                send("mouseup", last);
            }
            last = gesture = undefined;
        });
    }
}

/** A finger hovers only while it is held still, so that no tooltip outstays a tap. */
function hoverWhileHeld(canvas: HTMLCanvasElement): void {
    const hover = (clientX: number, clientY: number): void => {
        canvas.dispatchEvent(new MouseEvent("mousemove", { clientX, clientY, bubbles: true }));
    };
    let timer: number | undefined;
    let isFinger = false;
    canvas.addEventListener("wheel", () => {
        clearTimeout(timer); // The finger is scrolling.
    });
    const later = (delay: number, clientX = -1, clientY = -1): void => {
        clearTimeout(timer);
        timer = isFinger ? window.setTimeout(hover, delay, clientX, clientY) : undefined;
    };
    canvas.addEventListener("pointerdown", ({ pointerType, clientX, clientY }) => {
        isFinger = pointerType === "touch";
        later(HOLD_MS, clientX, clientY);
    });
    for (const type of ["pointerup", "pointercancel", "mouseup"]) {
        canvas.addEventListener(type, () => {
            later(TAP_MS);
        });
    }
}

/** Call before SDL starts, so that these listeners come first. */
export function prepareCanvas(embedded: boolean): HTMLCanvasElement {
    const canvas = element("canvas", HTMLCanvasElement);
    // SDL cancels the click that would give the canvas the keyboard.
    canvas.addEventListener("mousedown", () => {
        canvas.focus({ preventScroll: true });
    });
    leaveKeysToBrowser(canvas);
    translateTouches(canvas, embedded);
    hoverWhileHeld(canvas);
    if (embedded) {
        const scrollHost = (event: WheelEvent): void => {
            if (!event.ctrlKey && !event.metaKey) {
                event.stopImmediatePropagation();
            }
        };
        canvas.addEventListener("wheel", scrollHost, { passive: false });
    } else {
        canvas.focus();
    }
    // SDL measures the canvas only when the window changes size.
    new ResizeObserver(() => dispatchEvent(new Event("resize"))).observe(canvas);
    return canvas;
}

/** Survives a lost context. Browsers cap their number, so an embed gives its up while off screen. */
export function keepContext(canvas: HTMLCanvasElement, page: Page, embedded: boolean): void {
    const context = canvas.getContext("webgl2");
    const control = context?.getExtension("WEBGL_lose_context");
    let onScreen = true;
    let released = false;
    let lost = false;
    const settle = (): void => {
        if (!onScreen && !context?.isContextLost()) {
            released = true;
            page.setContextLost(true);
            control?.loseContext();
        } else if (onScreen && released && lost) {
            released = false;
            control?.restoreContext();
        }
    };
    canvas.addEventListener("webglcontextlost", (event) => {
        event.preventDefault(); // This asks for it back.
        lost = true;
        page.setContextLost(true);
        document.body.classList.toggle("plain", !released);
        setTimeout(settle);
    });
    canvas.addEventListener("webglcontextrestored", () => {
        lost = false;
        page.setContextLost(false);
        document.body.classList.remove("plain");
        settle();
    });
    if (embedded) {
        new IntersectionObserver((entries) => {
            onScreen = entries.at(-1)?.isIntersecting ?? true;
            if (!onScreen) {
                page.pause();
            }
            settle();
        }).observe(document.body);
    }
}
