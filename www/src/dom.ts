// Small helpers. Text always goes in as text.

export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
    const found = document.getElementById(id);
    if (!(found instanceof kind)) {
        throw new Error(`the page has no #${id}`);
    }
    return found;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    properties: Partial<HTMLElementTagNameMap[Tag]> = {},
    ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

export function showNotice(text: string): void {
    const notice = element("notice", HTMLParagraphElement);
    notice.textContent = text;
    notice.hidden = text === "";
}

export interface Offer {
    label: string;
    act: () => void;
}

/** A line at the foot of the page, with its buttons. No text hides it. */
export function showBar(id: "news" | "unsaved", text: string, ...offers: Offer[]): void {
    const bar = element(id, HTMLElement);
    const buttons = offers.map(({ label, act }) =>
        create("button", { textContent: label, onclick: act }),
    );
    bar.replaceChildren(...(text ? [create("span", { textContent: text }), ...buttons] : []));
}

export function showNews(text: string, ...offers: Offer[]): void {
    showBar("news", text, ...offers, {
        label: "Dismiss",
        act: () => {
            showNews("");
        },
    });
}

export function download(name: string, contents: Blob): void {
    const link = create("a", { href: URL.createObjectURL(contents), download: name });
    link.click();
    URL.revokeObjectURL(link.href);
}

export interface Rectangle {
    x: number;
    y: number;
    width: number;
    height: number;
}

export function place(target: HTMLElement, { x, y, width, height }: Rectangle): void {
    const pixels = (length: number): string => `${String(length)}px`;
    Object.assign(target.style, {
        left: pixels(x),
        top: pixels(y),
        width: pixels(width),
        height: pixels(height),
    });
}
