// The files that the window holds, as the page's lists and its storage want them.
import { sizeInWords } from "../bytes.js";
import type { Page, Pairs } from "../wasm/window.js";
import type { Contents, ProjectFile, Work } from "./project.js";

/** One version of a file, however many compared runs hold it. */
export interface ListedFile extends ProjectFile {
    runs: [number, ...number[]];
    /** The runs that have read it. */
    readers: number[];
    /** Its size, and its runs unless all hold it. */
    details: string;
}

export function listFiles(page: Page): ListedFile[] {
    const runs = page.files();
    const listed = new Map<string, ListedFile>();
    for (const [run, files] of runs.entries()) {
        for (const [name, digest, size, wasRead] of files) {
            const earlier = listed.get(digest + name);
            const file = earlier ?? { name, digest, size, runs: [run], readers: [], details: "" };
            earlier?.runs.push(run);
            if (wasRead) {
                file.readers.push(run);
            }
            const letters = file.runs.map((index) => "ABCD"[index]).join(", ");
            file.details =
                sizeInWords(size) + (file.runs.length < runs.length ? `, in run ${letters}` : "");
            listed.set(digest + name, file);
        }
    }
    return [...listed.values()].sort((a, b) => a.name.localeCompare(b.name));
}

export function workOf(page: Page): Work {
    const files = page
        .files()
        .map((run) => run.map(([name, digest, size]) => ({ name, digest, size })));
    return { experiment: page.save(files.map(() => [])), files, history: page.history() };
}

/** Copies out of the window only what is not `known`. */
export function contentsOf(page: Page, { files }: Work, known: Contents): Contents {
    const contents: Contents = new Map();
    for (const [run, held] of files.entries()) {
        for (const { name, digest } of held) {
            contents.set(
                digest,
                contents.get(digest) ?? known.get(digest) ?? page.contents(run, name),
            );
        }
    }
    return contents;
}

/** For each run. */
export function filesOf({ files }: Work, contents: Contents): Pairs<Uint8Array>[] {
    return files.map((run) =>
        run.map(({ name, digest }) => [name, contents.get(digest) ?? new Uint8Array()]),
    );
}

/** Returns why not, or nothing. */
export function restore(page: Page, work: Work, contents: Contents): string {
    const missing = work.files.flat().find(({ digest }) => !contents.get(digest));
    if (missing) {
        return `the browser has lost ${missing.name}`;
    }
    return page.restore(work.experiment, filesOf(work, contents));
}
