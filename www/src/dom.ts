// The parts of the page outside the canvas: opening files, and the results as text.
import type { Page, Pairs } from "./wasm/window.js";

/** Each file is copied several times on its way to the simulator. */
const MAX_OPENED_BYTES = 256 * 2 ** 20;

export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
    const found = document.getElementById(id);
    if (!(found instanceof kind)) {
        throw new Error(`the page has no #${id}`);
    }
    return found;
}

/** A message in place of the canvas. */
export function showNotice(text: string): void {
    const notice = element("notice", HTMLParagraphElement);
    notice.textContent = text;
    notice.hidden = text === "";
}

async function readFiles(files: File[]): Promise<Pairs<Uint8Array>> {
    if (files.reduce((sum, file) => sum + file.size, 0) > MAX_OPENED_BYTES) {
        throw new Error("the page takes at most 256 MiB; the desktop build takes more");
    }
    return Promise.all(
        files.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]),
    );
}

export function acceptFiles(page: Page): void {
    const open = (files: FileList | null | undefined): void => {
        if (files?.length) {
            readFiles([...files]).then(page.open.bind(page), (error: unknown) => {
                page.fail(`The files could not be opened: ${String(error)}`);
            });
        }
    };
    const input = element("files", HTMLInputElement);
    element("open", HTMLButtonElement).onclick = () => {
        input.click();
    };
    input.onchange = () => {
        open(input.files);
        input.value = ""; // So that the same file can be chosen again after an edit.
    };
    document.ondragover = (event) => {
        event.preventDefault();
    };
    document.ondrop = (event) => {
        event.preventDefault();
        open(event.dataTransfer?.files);
    };
}

/** A canvas cannot be copied from or read aloud, so the results are repeated in the DOM. */
export class ResultsCopy {
    private shown = "";
    private readonly table = element("results", HTMLTableElement);
    private readonly message = element("message", HTMLPreElement);
    private readonly output = element("printed", HTMLPreElement);
    private readonly save = element("save", HTMLButtonElement);

    constructor(private readonly page: Page) {
        this.save.onclick = () => {
            const link = document.createElement("a");
            link.href = URL.createObjectURL(
                new Blob([page.result()], { type: "application/json" }),
            );
            link.download = "warpscope-result.json";
            link.click();
            URL.revokeObjectURL(link.href);
        };
    }

    update(): void {
        const { error, title, ended, printed, remarks } = this.page.state();
        const figures = this.page.figures();
        this.save.disabled = !ended || error !== "";
        const contents = JSON.stringify([error, title, figures, printed, remarks]);
        if (contents === this.shown) {
            return;
        }
        this.shown = contents;
        this.message.textContent = error;
        this.output.textContent = printed;
        element("remarks", HTMLPreElement).textContent = remarks;
        this.table.replaceChildren();
        this.table.createCaption().textContent = title || "No results yet.";
        for (const [label, value] of figures) {
            const row = this.table.insertRow();
            row.append(
                Object.assign(document.createElement("th"), { scope: "row", textContent: label }),
            );
            row.insertCell().textContent = value;
        }
    }
}
