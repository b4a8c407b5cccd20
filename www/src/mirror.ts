// A canvas is closed to the keyboard and to screen readers, so each widget on it has a real element
// lying invisibly over it. Without WebGL, these elements are the interface.
import { create, element, place, type Rectangle } from "./dom.js";
import type { Page } from "./wasm/window.js";

/** As gui/widgets/probe.cpp reports it. */
export interface Widget extends Rectangle {
    name: string;
    role:
        | ""
        | "button"
        | "toggle"
        | "check"
        | "select"
        | "field"
        | "slider"
        | "heading"
        | "text"
        | "status"
        | "alert";
    text: string;
    label: string;
    options: string[];
    visible: boolean;
    disabled: boolean;
    active: boolean;
}

function setText(target: HTMLElement, text: string): void {
    if (target.textContent !== text) {
        target.textContent = text;
    }
}

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

function make({ role, options }: Widget): HTMLElement {
    if (role === "field" && options.includes("lines")) {
        return create("label", {}, create("span"), create("textarea"));
    }
    switch (role) {
        case "button":
        case "toggle":
            return create("button");
        case "check":
            return create("label", {}, create("span"), create("input", { type: "checkbox" }));
        case "select":
            return create("label", {}, create("span"), create("select"));
        case "field":
        case "slider":
            return create(
                "label",
                {},
                create("span"),
                create("input", { type: role === "field" ? "text" : "range" }),
            );
        default:
            return create(
                role === "heading" ? "h2" : "p",
                role === "status" || role === "alert" ? { role } : {},
            );
    }
}

function fillControl(control: Control, widget: Widget): void {
    const { role, text, options } = widget;
    control.disabled = widget.disabled;
    if (control instanceof HTMLSelectElement) {
        if ([...control.options].map((option) => option.value).join("\n") !== options.join("\n")) {
            control.replaceChildren(...options.map((option) => new Option(option, option)));
        }
    } else if (control instanceof HTMLInputElement && role === "check") {
        control.checked = text === "on";
        return;
    } else if (control instanceof HTMLInputElement && role === "slider") {
        [control.min = "", control.max = ""] = options;
    }
    // What the user is typing or has just chosen stays until the window has something new to say.
    if (control.dataset.shown !== text || control !== document.activeElement) {
        control.value = control.dataset.shown = text;
    }
}

function fill(node: HTMLElement, widget: Widget): void {
    const { role, text, label } = widget;
    if (node instanceof HTMLButtonElement) {
        setText(node, role === "toggle" ? label : text);
        node.title = role === "toggle" ? "" : label;
        node.ariaPressed = role === "toggle" ? String(text === "on") : null;
        node.disabled = widget.disabled;
    } else if (node instanceof HTMLLabelElement) {
        setText(node.firstElementChild as HTMLElement, label);
        fillControl(node.lastElementChild as Control, widget);
    } else {
        setText(node, label ? `${label}: ${text}` : text);
    }
    place(node, widget);
}

export class Mirror {
    private readonly root = element("mirror", HTMLElement);
    private nodes = new Map<string, HTMLElement>();

    constructor(
        private readonly page: Page,
        private readonly editor: HTMLElement,
    ) {}

    update(widgets: Widget[]): void {
        const nodes = new Map<string, HTMLElement>();
        for (const widget of widgets) {
            let key = `${widget.role} ${widget.name}`;
            while (widget.role !== "" && nodes.has(key)) {
                key += "+";
            }
            if (widget.name === "editor") {
                nodes.set(key, this.editor);
            } else if (widget.role !== "") {
                const node = this.nodes.get(key) ?? this.wire(make(widget), widget);
                fill(node, widget);
                nodes.set(key, node);
            }
        }
        const kept = new Set(nodes.values());
        const hadFocus = this.root.contains(document.activeElement);
        for (const node of this.nodes.values()) {
            if (!kept.has(node)) {
                node.remove();
            }
        }
        // In the order of drawing. Moving an element would take its focus, so only the rest move.
        let next = this.root.firstElementChild;
        for (const node of kept) {
            if (node === next || node.contains(document.activeElement)) {
                next = node.nextElementSibling;
            } else {
                this.root.insertBefore(node, next);
            }
        }
        if (hadFocus && !this.root.contains(document.activeElement)) {
            const added = [...nodes].find(
                ([key, node]) => !this.nodes.has(key) && node.matches("button, h2"),
            )?.[1];
            if (added?.matches("h2")) {
                added.tabIndex = -1;
            }
            (added ?? this.root.querySelector("button"))?.focus({ preventScroll: true });
        }
        this.nodes = nodes;
    }

    /** Gives the keyboard to the element over the field that is in use on the canvas, if one is. */
    enterActiveField(widgets: Widget[]): void {
        const field = widgets.find(({ role, active }) => role === "field" && active);
        const input =
            field &&
            this.nodes.get(`field ${field.name}`)?.querySelector<Control>("input, textarea");
        input?.focus({ preventScroll: true });
    }

    private wire(node: HTMLElement, { name, role }: Widget): HTMLElement {
        node.dataset.widget = name;
        node.addEventListener(node instanceof HTMLButtonElement ? "click" : "change", (event) => {
            this.page.activate(name, (event.target as HTMLInputElement).value);
        });
        node.addEventListener("keydown", (event) => {
            if (role === "field" && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
                this.page.runSource();
                this.page.activate(name, (event.target as HTMLInputElement).value);
            }
        });
        node.addEventListener("focusin", () => {
            this.page.reveal(name);
        });
        return node;
    }
}
