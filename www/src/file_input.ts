// Files from the user's disk, by a picker or a drop.
import { filesUnder, openCourseFolder } from "./course.js";
import { element } from "./dom.js";
import type { Session } from "./session.js";
import type { Page, Pairs } from "./wasm/window.js";

/** Each file is copied several times on its way to the simulator. */
const MAX_OPENED_BYTES = 256 * 2 ** 20;

type Use = (files: Pairs<Uint8Array>) => void;

async function readFiles(files: File[]): Promise<Pairs<Uint8Array>> {
    if (files.reduce((sum, file) => sum + file.size, 0) > MAX_OPENED_BYTES) {
        throw new Error("the page takes at most 256 MiB; the desktop build takes more");
    }
    const twice = files.find((file) => files.some((it) => it !== file && it.name === file.name));
    if (twice) {
        throw new Error(`two of them are named ${twice.name}`);
    }
    return Promise.all(
        files.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]),
    );
}

export function acceptFiles(page: Page, session: Session): void {
    const read = (files: FileList, use: Use): void => {
        readFiles([...files]).then(use, (error: unknown) => {
            page.say(`The files could not be opened: ${(error as Error).message}`);
        });
    };
    const offerPicker = (buttonId: string, inputId: string, use: Use): void => {
        const input = element(inputId, HTMLInputElement);
        element(buttonId, HTMLButtonElement).onclick = () => {
            input.click();
        };
        input.onchange = () => {
            if (input.files?.length) {
                read(input.files, use);
            }
            input.value = ""; // So that the same file can be chosen again after an edit.
        };
    };
    const open = session.openFiles.bind(session);
    offerPicker("open", "files", open);
    offerPicker("add-files", "added", session.addFiles.bind(session));
    const folder = element("course-folder", HTMLInputElement);
    folder.onchange = () => {
        const files = [...(folder.files ?? [])];
        folder.value = "";
        void openCourseFolder(
            page,
            files.map((file) => [file.webkitRelativePath.replace(/.*?\//, ""), file]),
        );
    };
    document.ondragover = (event) => {
        event.preventDefault();
    };
    // Before the editor, which would paste the file into its text.
    const onDrop = (event: DragEvent): void => {
        if (event.dataTransfer?.files.length) {
            event.preventDefault();
            event.stopPropagation();
            const entry = event.dataTransfer.items[0]?.webkitGetAsEntry();
            if (entry?.isDirectory && event.dataTransfer.files.length === 1) {
                void openCourseFolder(page, filesUnder(entry as FileSystemDirectoryEntry));
            } else {
                read(event.dataTransfer.files, open);
            }
        }
    };
    document.addEventListener("drop", onDrop, { capture: true });
}
