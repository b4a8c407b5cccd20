// The page's address, which always names what is on screen. docs/sharing.md gives its parameters.
import { toFragment } from "./link.js";
import type { Page } from "./wasm/window.js";

export const FIRST_EXAMPLE = "turns";

/** What an entry of the browser's history holds besides its address. */
export interface Place {
    /** The open project's id, which is that of the draft that it was made from, if any. */
    draft?: string;
    /** The reader's answer to the lesson. */
    prediction?: number;
}

export interface Holdings {
    /** The project that is open, if one is. */
    project?: string;
    /** An example or a lesson is running in place of its own program. */
    isAway: boolean;
    /** The files came with the address, and so may stay in it. */
    isFromLink: boolean;
}

interface Run {
    input: string;
    gpu: string;
    scheduler: string;
    set: Record<string, string>;
    [option: string]: unknown;
}

interface Experiment {
    runs: Run[];
    focus: number;
    view: string;
    lesson: string;
}

interface Description {
    query: URLSearchParams;
    /** For what parameters cannot say: the experiment without its cursor, and each run's files. */
    link?: { key: string; names: string[][] };
    /** Back passes over changes that leave this the same. */
    step: string;
}

const OWN_PARAMETERS = [
    "example",
    "gpu",
    "scheduler",
    "set",
    "view",
    "lesson",
    "exercise",
    "project",
    "file",
];
const OPTIONS =
    "keep_branches compiler_flags forgive_reads check functional sample what_if arguments stdin".split(
        " ",
    );

function addChoices(query: URLSearchParams, run: Run, gpuIsChosen: boolean): void {
    if (gpuIsChosen || run.gpu !== "mini") {
        query.set("gpu", run.gpu);
    }
    if (run.scheduler !== "gto") {
        query.set("scheduler", run.scheduler);
    }
    for (const setting of Object.entries(run.set)) {
        query.append("set", setting.join("="));
    }
}

function describe(page: Page, { project, isAway, isFromLink }: Holdings): Description {
    const files = page.files();
    const { runs, focus, view, lesson } = JSON.parse(page.save(files.map(() => []))) as Experiment;
    const { isFirstScreen, isLesson, isHomework, showsLessons, listsExercises, gpuIsChosen } =
        page.state();
    const query = new URLSearchParams(location.search);
    for (const name of OWN_PARAMETERS) {
        query.delete(name);
    }
    const [run] = runs;
    const read = files.map((own) => own.filter((file) => file[3]).map(([name]) => name));
    const isExample = !!run && /^\w+(:\w+)?$/.test(run.input) && read.flat().length === 0;
    let link;
    if (isLesson) {
        query.set(isHomework ? "exercise" : "lesson", lesson);
    } else if (project !== undefined && !(isAway && read.flat().length === 0)) {
        query.set("project", project);
        if (run && runs.length === 1) {
            query.set("file", run.input);
            addChoices(query, run, gpuIsChosen);
        }
    } else if (isExample && runs.length === 1 && !OPTIONS.some((key) => run[key])) {
        query.set("example", run.input);
        addChoices(query, run, gpuIsChosen);
    } else if (isFromLink || read.flat().length === 0) {
        const names = files.map((own) => (isFromLink ? own.map(([name]) => name) : []));
        link = { key: JSON.stringify([runs, focus, view, lesson]), names };
    }
    const choices = runs.map(({ input, gpu, scheduler }) => [input, gpu, scheduler]);
    const step = [isLesson ? lesson : choices, query.get("project"), view.split("/")[0]];
    if (!isFirstScreen && !link) {
        const list = listsExercises ? "exercises" : "lessons";
        query.set("view", showsLessons && lesson === "" ? list : view);
    }
    return { query, link, step: JSON.stringify([...step, showsLessons]) };
}

export class Address {
    private step: string | undefined;
    private shown = "";
    private changes = 0;

    constructor(private readonly page: Page) {}

    /** Whether the window holds that run already, so that Back to another view keeps its cursor. */
    isAlready(query: URLSearchParams, project?: string): boolean {
        const { query: own } = describe(this.page, { project, isAway: false, isFromLink: false });
        const isSame = (name: string): boolean =>
            String(own.getAll(name)) === String(query.getAll(name));
        return (
            this.page.state().generation !== 0 &&
            ["example", "lesson", "exercise", "project"].some((name) => own.has(name)) &&
            OWN_PARAMETERS.every((name) => name === "view" || isSame(name))
        );
    }

    /** The next change takes the place of this entry. */
    amendNext(): void {
        this.step = undefined;
    }

    /** The browser has gone to another entry, which the next update amends and does not follow. */
    arrive(): void {
        this.step = undefined;
        this.shown = "";
        this.changes++;
    }

    /** A move of the cursor is no reason to, or play would rewrite it in every frame. */
    async update(holdings: Holdings): Promise<void> {
        const { query, link, step } = describe(this.page, holdings);
        const { prediction, isLesson } = this.page.state();
        const place: Place = {
            draft: holdings.project,
            prediction: isLesson ? prediction : undefined,
        };
        const shown = JSON.stringify([String(query), link, place]);
        if (shown === this.shown) {
            this.step ??= step;
            return;
        }
        this.shown = shown;
        const own = ++this.changes;
        const url = new URL(location.href);
        url.search = String(query).replaceAll("%2F", "/");
        url.hash = link ? await toFragment(this.page.save(link.names)).catch(() => "") : "";
        if (own === this.changes) {
            // In a frame, the history is that of the page round it.
            const isNew = this.step !== undefined && step !== this.step && parent === window;
            this.step = step;
            try {
                history[isNew ? "pushState" : "replaceState"](place, "", url);
            } catch {
                // A page that was given as a blob or as a frame's text has no address to change.
            }
        }
    }
}
