// The source editor. It is DOM, since a canvas has no dependable paste, IME or screen reader.
import { element } from "./dom.js";
import type { Page } from "./wasm/window.js";

export class Editor {
    private version = -1;
    private readonly pane = element("editor", HTMLElement);
    private readonly text = element("source", HTMLTextAreaElement);
    private readonly numbers = element("numbers", HTMLPreElement);
    private readonly name = element("name", HTMLElement);
    private readonly toggle = element("edit", HTMLButtonElement);

    constructor(private readonly page: Page) {
        this.toggle.onclick = () => {
            this.show(this.pane.hidden);
        };
        element("run", HTMLButtonElement).onclick = () => {
            page.runSource();
        };
        this.text.oninput = () => {
            page.edit(this.text.value);
            this.name.textContent = page.source().name;
            this.number();
            window.onbeforeunload = (event) => {
                event.preventDefault();
            };
        };
        this.text.onscroll = () => {
            this.numbers.scrollTop = this.text.scrollTop;
        };
        this.text.onkeydown = (event) => {
            if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
                event.preventDefault();
                page.runSource();
            }
        };
    }

    update(): void {
        const { sourceVersion } = this.page.state();
        if (sourceVersion === this.version) {
            return;
        }
        this.version = sourceVersion;
        const { name, text } = this.page.source();
        this.name.textContent = name || "Paste CUDA C here";
        this.text.value = text;
        this.number();
    }

    private show(visible: boolean): void {
        this.pane.hidden = !visible;
        this.toggle.setAttribute("aria-expanded", String(visible));
        window.dispatchEvent(new Event("resize")); // SDL measures the canvas only then.
    }

    private number(): void {
        this.numbers.textContent = this.text.value
            .split("\n")
            .map((_, index) => index + 1)
            .join("\n");
    }
}
