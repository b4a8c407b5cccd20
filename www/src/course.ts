// A course that the page was built with, or that comes from a folder of the user's.
import { fromBase64 } from "./bytes.js";
import type { Page, Pairs } from "./wasm/window.js";

/** As in sim/reports/course.h. */
const MAX_FILES = 4096;
const MAX_BYTES = 64 * 2 ** 20;

const isHidden = (path: string): boolean => /(^|\/)\./.test(path);

/** Returns whether the page has one. */
export function openBuiltCourse(page: Page): boolean {
    const packed = document.getElementById("course")?.textContent;
    if (packed) {
        page.openCourse(
            (JSON.parse(packed) as Pairs).map(([name, bytes]) => [
                new TextDecoder().decode(fromBase64(name)),
                fromBase64(bytes),
            ]),
        );
    }
    return !!packed;
}

/** With their paths from that folder. */
export async function filesUnder(
    folder: FileSystemDirectoryEntry,
    prefix = "",
): Promise<Pairs<File>> {
    const reader = folder.createReader();
    const next = (): Promise<FileSystemEntry[]> => new Promise(reader.readEntries.bind(reader));
    const files: Pairs<File> = [];
    for (
        let entries = await next();
        entries.length > 0 && files.length <= MAX_FILES;
        entries = await next()
    ) {
        for (const entry of entries.filter(({ name }) => !isHidden(name))) {
            const path = prefix + entry.name;
            if (entry.isDirectory) {
                files.push(...(await filesUnder(entry as FileSystemDirectoryEntry, `${path}/`)));
            } else {
                const own = entry as FileSystemFileEntry;
                files.push([path, await new Promise<File>(own.file.bind(own))]);
            }
        }
    }
    return files;
}

export async function openCourseFolder(
    page: Page,
    found: Promise<Pairs<File>> | Pairs<File>,
): Promise<void> {
    try {
        const files = (await found).filter(([path]) => !isHidden(path));
        if (
            files.length > MAX_FILES ||
            files.reduce((sum, [, { size }]) => sum + size, 0) > MAX_BYTES
        ) {
            throw new Error("it has more than 4,096 files or 64 MiB");
        }
        page.openCourse(
            await Promise.all(
                files.map(async ([path, file]) => [path, new Uint8Array(await file.arrayBuffer())]),
            ),
        );
        page.show("lessons");
    } catch (error) {
        page.say(`The course could not be opened: ${(error as Error).message}`);
    }
}
