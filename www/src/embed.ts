// embed.js, which defines <warp-scope> on a host page.
import { create } from "./dom.js";
import { type Answer, type Call, GREETING, type Method, type News } from "./remote.js";
import type { LoadOptions, Result, WarpScopeElement } from "./types.js";

const PASSED_ON = ["example", "gpu", "scheduler", "view", "lesson", "exercise", "theme"];
const STYLE = `:host { display: block; height: 560px; max-width: 100%; }
    :host([hidden]) { display: none; }
    iframe { width: 100%; height: 100%; border: 0; border-radius: 8px; }`;
const EATEN =
    "The browser took part of this source for a tag. Put the source in a script element of type text/plain.";

const site = (document.currentScript as HTMLScriptElement | null)?.src ?? location.href;

class WarpScope extends HTMLElement implements WarpScopeElement {
    private readonly root = this.attachShadow({ mode: "open" });
    private readonly waiting = new Map<number, (answer: Answer) => void>();
    private calls = 0;
    private port: Promise<MessagePort> | undefined;
    private readonly watcher = new IntersectionObserver(
        (entries) => {
            if (entries.some(({ isIntersecting }) => isIntersecting)) {
                this.start().catch(() => undefined);
            }
        },
        { rootMargin: "100px" },
    );

    connectedCallback(): void {
        if (!this.port) {
            this.root.replaceChildren(create("style", { textContent: STYLE }));
            this.watcher.observe(this);
        }
    }

    /** An iframe that leaves the document is gone, so it starts afresh if it comes back. */
    disconnectedCallback(): void {
        this.watcher.disconnect();
        this.port = undefined;
        this.root.replaceChildren();
        for (const [id, answer] of this.waiting) {
            answer({ id, error: "The element was removed." });
        }
    }

    /** This and each call load the embed, even off screen. */
    get ready(): Promise<void> {
        return this.start().then(() => undefined);
    }
    load(options?: LoadOptions): Promise<unknown> {
        return this.call("load", options);
    }
    run(): Promise<Result> {
        return this.call("run");
    }
    step(cycles?: number): Promise<number> {
        return this.call("step", cycles);
    }
    seek(cycle: number): Promise<number> {
        return this.call("seek", cycle);
    }
    result(): Promise<Result> {
        return this.call("result");
    }

    private async call<T>(method: Method, argument?: unknown): Promise<T> {
        return (await this.send(await this.start(), method, argument)) as T;
    }

    private send(port: MessagePort, method: Method, argument: unknown): Promise<unknown> {
        const id = this.calls++;
        return new Promise((resolve, reject) => {
            this.waiting.set(id, ({ value, error }) => {
                this.waiting.delete(id);
                if (error === undefined) {
                    resolve(value);
                } else {
                    reject(new Error(error));
                }
            });
            port.postMessage({ id, method, argument } satisfies Call);
        });
    }

    private address(): string {
        // A bundler moves this script away from the site.
        const folder = this.getAttribute("site")?.replace(/\/?$/, "/");
        const url = new URL("index.html?embed=1", folder ? new URL(folder, location.href) : site);
        for (const name of PASSED_ON.filter((each) => this.hasAttribute(each))) {
            url.searchParams.set(name, this.getAttribute(name) ?? "");
        }
        for (const assignment of this.settings()) {
            url.searchParams.append("set", assignment);
        }
        url.hash = this.getAttribute("link") ?? "";
        return url.href;
    }

    private settings(): string[] {
        return this.getAttribute("set")?.match(/[^\s,]+/g) ?? [];
    }

    private start(): Promise<MessagePort> {
        this.watcher.disconnect();
        return (this.port ??= this.open());
    }

    private async open(): Promise<MessagePort> {
        if (document.readyState === "loading") {
            await new Promise((resolve) => {
                document.addEventListener("DOMContentLoaded", resolve);
            });
        }
        if (this.querySelector(":not(script, pre, code, span, textarea)")) {
            this.root.append(create("p", { role: "alert", textContent: EATEN }));
            throw new Error(EATEN);
        }
        const frame = create("iframe", {
            src: this.address(),
            title: this.title || "Warpscope, a GPU simulator",
        });
        const port = await new Promise<MessagePort>((resolve) => {
            const greet = ({ source, data, ports: [given] }: MessageEvent): void => {
                if (source === frame.contentWindow && data === GREETING && given) {
                    removeEventListener("message", greet);
                    resolve(given);
                }
            };
            addEventListener("message", greet);
            this.root.append(frame);
        });
        port.onmessage = ({ data }: MessageEvent<Answer | News>) => {
            if ("outcome" in data) {
                this.dispatchEvent(
                    new CustomEvent("outcome", { detail: data.outcome, bubbles: true }),
                );
            } else {
                this.waiting.get(data.id)?.(data);
            }
        };
        const source = this.textContent?.trim();
        if (source) {
            // The embed itself shows an error in the source.
            await this.send(port, "load", {
                source: `${source}\n`,
                set: this.settings(),
                skip: true,
            }).catch(() => undefined);
        }
        return port;
    }
}

// Each copied line loads this script again.
if (!customElements.get("warp-scope")) {
    customElements.define("warp-scope", WarpScope);
}
