// The Share menu: which files would leave, and the link and the embed line that hold them.
import { create, element } from "./dom.js";
import { MAX_LINKED_BYTES, TOO_LARGE, toFragment } from "./link.js";
import { type ListedFile, listFiles } from "./projects/files.js";
import type { Page } from "./wasm/window.js";

function titleFor(files: ListedFile[], finished: boolean): string {
    if (files.length === 0) {
        return "The link holds none of your files.";
    }
    return finished
        ? "The run reads these files. The link holds the ticked ones, and no others:"
        : "The link holds the ticked files, and no others. The run has not finished, so tick any more that it needs:";
}

export class ShareMenu {
    private readonly menu = element("share", HTMLDetailsElement);
    private readonly link = element("link", HTMLInputElement);
    private readonly embed = element("embed", HTMLInputElement);
    private readonly status = element("copied", HTMLElement);
    /** The user's ticks, by a file's digest and name. */
    private readonly ticks = new Map<string, boolean>();
    /** The element opens a little before it says so, and the edits have been run. */
    private isOpen = false;
    private shown = "";
    private links = 0;

    constructor(private readonly page: Page) {
        this.offerCopy(this.link);
        this.offerCopy(this.embed);
        this.menu.ontoggle = () => {
            this.isOpen = this.menu.open;
            this.ticks.clear();
            this.shown = element("shared-title", HTMLElement).textContent = "";
            this.clearLinks();
            if (this.menu.open) {
                page.runEdits(); // Only a run can tell which files the edited source reads.
            }
            this.update();
        };
    }

    /** A program can open a file at any time, so the list follows the run. */
    update(): void {
        if (!this.isOpen) {
            return;
        }
        const finished = this.page.allFinished();
        const files = listFiles(this.page).filter(({ readers }) => readers.length > 0 || !finished);
        const shown = JSON.stringify([files, titleFor(files, finished)]);
        if (shown !== this.shown) {
            this.shown = shown;
            element("shared-title", HTMLElement).textContent = titleFor(files, finished);
            element("shared-files", HTMLUListElement).replaceChildren(
                ...files.map((file) => this.makeRow(file, files)),
            );
            void this.showLinks(files);
        }
    }

    /** The runs of the link that get this file. */
    private runsFor({ digest, name, runs, readers }: ListedFile): number[] {
        const ticked = this.ticks.get(digest + name);
        return ticked === false ? [] : ticked && readers.length === 0 ? runs : readers;
    }

    private makeRow(file: ListedFile, all: ListedFile[]): HTMLElement {
        const box = create("input", { type: "checkbox", checked: this.runsFor(file).length > 0 });
        box.onchange = () => {
            this.ticks.set(file.digest + file.name, box.checked);
            void this.showLinks(all);
        };
        const name = create("span", { textContent: file.name });
        const details = create("small", { textContent: file.details });
        return create("li", {}, create("label", {}, box, name, details));
    }

    private clearLinks(): void {
        this.links++;
        this.link.value = this.embed.value = this.status.textContent = "";
    }

    private async showLinks(files: ListedFile[]): Promise<void> {
        this.clearLinks();
        const own = this.links;
        const held = this.page
            .files()
            .map((_, run) => files.filter((file) => this.runsFor(file).includes(run)));
        try {
            if (held.flat().reduce((sum, { size }) => sum + size, 0) > MAX_LINKED_BYTES) {
                throw new Error(TOO_LARGE);
            }
            const names = held.map((run) => run.map(({ name }) => name));
            const fragment = await toFragment(this.page.save(names));
            if (own === this.links) {
                this.showFragment(fragment);
            }
        } catch (error) {
            if (own === this.links) {
                this.status.textContent = (error as Error).message;
            }
        }
    }

    /** An address on this computer would open for nobody else, and would give its folders away. */
    private showFragment(fragment: string): void {
        const isLocal = location.protocol === "file:";
        const script = isLocal
            ? "embed.js"
            : new URL("embed.js", location.href).href.replaceAll('"', "%22");
        this.link.value = `${isLocal ? "" : location.href.replace(/[?#].*/, "")}#${fragment}`;
        this.embed.value = `<script src="${script}"></script><warp-scope link="${fragment}"></warp-scope>`;
        this.status.textContent = isLocal
            ? "This copy is a file on your computer, so the link is only an ending. Put it after the address of any copy of Warpscope."
            : "";
    }

    private offerCopy(field: HTMLInputElement): void {
        element(`copy-${field.id}`, HTMLButtonElement).onclick = async () => {
            if (field.value === "") {
                return;
            }
            field.select();
            try {
                await navigator.clipboard.writeText(field.value);
                this.status.textContent = "Copied.";
            } catch {
                this.status.textContent = "It is selected: press Ctrl+C to copy it.";
            }
        };
    }
}
