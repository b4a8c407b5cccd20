// The page's own buttons: opening files, projects, sharing, and the results as text.
import { create, element } from "./dom.js";
import { acceptFiles } from "./file_input.js";
import { ProjectMenu } from "./projects/menu.js";
import type { Session } from "./session.js";
import { ShareMenu } from "./share_menu.js";
import type { Page } from "./wasm/window.js";

/** A menu closes at a click elsewhere, at Escape, and when the keyboard's focus goes elsewhere. */
function closeWhenLeft(menu: HTMLDetailsElement): void {
    for (const type of ["pointerdown", "focusin"]) {
        const close = ({ target }: Event): void => {
            menu.open &&= menu.contains(target as Node);
        };
        document.addEventListener(type, close, { capture: true });
    }
    document.addEventListener("keydown", ({ key }) => {
        if (key === "Escape" && menu.open) {
            menu.open = false;
            menu.querySelector("summary")?.focus();
        }
    });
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

/** In a wide page the header lies over the two ends of the canvas's first row. */
function shareFirstRow(page: Page): void {
    const [title, menus] = [element("title", HTMLElement), element("menus", HTMLElement)];
    const observer = new ResizeObserver(() => {
        const overlays = getComputedStyle(menus).getPropertyValue("--overlays") !== "";
        const room = ({ offsetWidth }: HTMLElement): number =>
            overlays && offsetWidth > 0 ? offsetWidth + 8 : 0;
        page.reserve(room(title), room(menus));
    });
    for (const each of [title, menus, element("canvas", HTMLCanvasElement)]) {
        observer.observe(each);
    }
}

export class Header {
    private readonly projects: ProjectMenu;
    private readonly share: ShareMenu;
    private shown = "";

    constructor(
        private readonly page: Page,
        session: Session,
    ) {
        acceptFiles(page, session);
        shareFirstRow(page);
        this.projects = new ProjectMenu(page, session);
        this.share = new ShareMenu(page);
        document.querySelectorAll("details").forEach(closeWhenLeft);
    }

    update(): void {
        this.projects.update();
        this.share.update();
        const contents = JSON.stringify([this.page.figures(), this.page.state().error]);
        if (contents !== this.shown) {
            this.shown = contents;
            showResults(this.page);
        }
    }
}
