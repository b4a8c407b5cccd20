// The page's own buttons: opening files, sharing, saved work, and the results as text.
import { create, element } from "./dom.js";
import { toFragment } from "./link.js";
import type { Session } from "./session.js";
import type { Page, Pairs } from "./wasm/window.js";

/** Each file is copied several times on its way to the simulator. */
const MAX_OPENED_BYTES = 256 * 2 ** 20;

async function readFiles(files: File[]): Promise<Pairs<Uint8Array>> {
    if (files.reduce((sum, file) => sum + file.size, 0) > MAX_OPENED_BYTES) {
        throw new Error("the page takes at most 256 MiB; the desktop build takes more");
    }
    return Promise.all(
        files.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]),
    );
}

function acceptFiles(page: Page, session: Session): void {
    const open = (files: FileList): void => {
        readFiles([...files]).then(
            (contents) => {
                page.open(contents);
                session.noteEdit();
            },
            (error: unknown) => {
                page.say(`The files could not be opened: ${String(error)}`);
            },
        );
    };
    const input = element("files", HTMLInputElement);
    element("open", HTMLButtonElement).onclick = () => {
        input.click();
    };
    input.onchange = () => {
        if (input.files?.length) {
            open(input.files);
        }
        input.value = ""; // So that the same file can be chosen again after an edit.
    };
    document.ondragover = (event) => {
        event.preventDefault();
    };
    // Before the editor, which would paste the file into its text.
    const onDrop = (event: DragEvent): void => {
        if (event.dataTransfer?.files.length) {
            event.preventDefault();
            event.stopPropagation();
            open(event.dataTransfer.files);
        }
    };
    document.addEventListener("drop", onDrop, { capture: true });
}

async function showLinks(page: Page): Promise<void> {
    const link = element("link", HTMLInputElement);
    const embed = element("embed", HTMLInputElement);
    const status = element("copied", HTMLElement);
    link.value = embed.value = status.textContent = "";
    try {
        const fragment = await toFragment(page.save());
        const script = new URL("embed.js", location.href).href.replaceAll('"', "%22");
        link.value = `${location.href.replace(/[?#].*/, "")}#${fragment}`;
        embed.value = `<script src="${script}"></script><warp-scope link="${fragment}"></warp-scope>`;
    } catch (error) {
        status.textContent = (error as Error).message;
    }
}

function offerCopy(id: string): void {
    const field = element(id, HTMLInputElement);
    element(`copy-${id}`, HTMLButtonElement).onclick = async () => {
        const status = element("copied", HTMLElement);
        field.select();
        try {
            await navigator.clipboard.writeText(field.value);
            status.textContent = "Copied.";
        } catch {
            status.textContent = "It is selected: press Ctrl+C to copy it.";
        }
    };
}

function showDrafts(session: Session): void {
    const rows = session.drafts.all().map((draft) => {
        const label = `${draft.title}, ${new Date(draft.time).toLocaleString()}`;
        const open = create("button", { textContent: label, disabled: session.isOpen(draft) });
        open.onclick = () => {
            session.resume(draft);
            element("work", HTMLDetailsElement).open = false;
        };
        const remove = create("button", {
            textContent: "Delete",
            disabled: session.isOpen(draft),
            ariaLabel: `Delete ${label}`,
        });
        remove.onclick = () => {
            if (confirm(`Delete ${label} for good?`)) {
                session.drafts.remove(draft.id);
                showDrafts(session);
            }
        };
        return create("li", {}, open, remove);
    });
    element("drafts", HTMLUListElement).replaceChildren(...rows);
}

/** A canvas cannot be copied from, so the results are repeated as a table. */
function showResults(page: Page): void {
    const { title, rows, printed, remarks } = page.figures();
    element("message", HTMLPreElement).textContent = page.state().error;
    element("printed", HTMLPreElement).textContent = printed;
    element("remarks", HTMLPreElement).textContent = remarks;
    element("results", HTMLTableElement).replaceChildren(
        create("caption", { textContent: title || "No results yet." }),
        ...rows.map(([label, ...cells]) =>
            create(
                "tr",
                {},
                create("th", { scope: "row", textContent: label }),
                ...cells.map((textContent) => create("td", { textContent })),
            ),
        ),
    );
}

export class Header {
    private shown = "";

    constructor(
        private readonly page: Page,
        session: Session,
    ) {
        acceptFiles(page, session);
        offerCopy("link");
        offerCopy("embed");
        const menus = [...document.querySelectorAll("details")];
        const closeMenus = (event: Event): void => {
            const escaped = event instanceof KeyboardEvent && event.key === "Escape";
            for (const menu of menus) {
                menu.open &&=
                    !escaped &&
                    (event instanceof KeyboardEvent || menu.contains(event.target as Node));
            }
        };
        document.addEventListener("pointerdown", closeMenus, { capture: true });
        document.addEventListener("keydown", closeMenus, { capture: true });
        element("share", HTMLDetailsElement).ontoggle = () => showLinks(page);
        element("work", HTMLDetailsElement).ontoggle = () => {
            showDrafts(session);
        };
    }

    update(): void {
        const contents = JSON.stringify([this.page.figures(), this.page.state().error]);
        if (contents !== this.shown) {
            this.shown = contents;
            showResults(this.page);
        }
    }
}
