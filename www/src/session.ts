// What the page opens with, which project the window holds, and when that is saved.
import { Address, FIRST_EXAMPLE, type Place } from "./address.js";
import type { Controller } from "./controller.js";
import { showBar, showNews } from "./dom.js";
import { fromFragment } from "./link.js";
import { toSettings } from "./options.js";
import { contentsOf, filesOf, type ListedFile, restore, workOf } from "./projects/files.js";
import {
    type Contents,
    digestsOf,
    hasUnseenEdits,
    nameAfter,
    newId,
    type Project,
    sameFiles,
    sameRuns,
    withFilesOf,
    type Work,
} from "./projects/project.js";
import { Handle, type Outcome, type ProjectStore } from "./projects/store.js";
import { reopenSweep, storeSweep } from "./sweep.js";
import type { LoadOptions } from "./types.js";
import type { Page, Pairs } from "./wasm/window.js";

/** For the cursor, the layout and the settings. An edit is saved at once. */
const SAVE_DELAY_MS = 400;
const CHOICES = ["example", "gpu", "scheduler", "set", "lesson", "exercise"];

function sameContents(one: Work, other: Work): boolean {
    const [these, those] = [digestsOf(one), digestsOf(other)];
    return these.size === those.size && [...these].every((digest) => those.has(digest));
}

export class Session {
    /** Counts what the list of projects should show. */
    version = 0;
    /** There is none until a file changes: what is only looked at is not worth a project. */
    project: Handle | undefined;
    /** As it was last opened or saved. */
    private work: Work;
    private contents: Contents = new Map();
    private readonly address: Address;
    private isFromLink = false;
    private wasHomework = false;
    /** Counts the addresses that are being opened, during which the address is left alone. */
    private opening = 0;
    /** The window's count when it last held the project's own runs. */
    private replacements = 0;
    private warning = "";
    private timer: number | undefined;

    /** An embed has no store, and so sees no project. `refresh` brings the page's elements up to date. */
    constructor(
        private readonly page: Page,
        private readonly controller: Controller,
        private readonly store: ProjectStore | undefined,
        private readonly refresh: () => void,
        private readonly hasCourse: boolean,
    ) {
        this.work = workOf(page);
        this.address = new Address(page);
        addEventListener("popstate", () => void this.open());
        if (!store) {
            return;
        }
        store.onOutcome = this.noteOutcome.bind(this);
        const secure = (): boolean => {
            this.save();
            return store.secure();
        };
        addEventListener("pagehide", secure);
        addEventListener("beforeunload", (event) => {
            if (!secure()) {
                event.preventDefault();
            }
        });
        addEventListener("focus", () => void this.catchUp());
        document.addEventListener("visibilitychange", () => {
            if (document.hidden) {
                secure();
            } else {
                void this.catchUp();
            }
        });
    }

    /** A mistake in the address shows as a message, and the page stays usable. */
    async open(): Promise<void> {
        this.opening++;
        this.address.arrive();
        this.save();
        const lost = this.page.state().generation === 0 ? await this.store?.recover() : [];
        await this.openAddress();
        this.opening--;
        if (lost?.length) {
            showNews(`The page closed before it could store ${lost.join(", ")}. Add it again.`);
        }
        this.refresh();
        await this.controller.settled().catch(() => undefined);
    }

    /** A script's files are no part of the user's project. */
    load(options: LoadOptions): void {
        const { source, files, workload } = options;
        this.save();
        if (source === undefined && files === undefined) {
            this.controller.start(options);
            return;
        }
        if (this.project && (source !== undefined || (workload && files?.[workload]))) {
            this.page.clearProject();
        }
        this.controller.start(options);
        this.adopt(undefined);
    }

    /** The first edit of an example or a lesson leaves behind the project that was open. */
    edit(text: string): void {
        const { page, store } = this;
        if (page.state().isHomework) {
            page.edit(text);
            return;
        }
        if (store && !page.state().sourceIsOwn && this.isAway()) {
            this.save();
            page.removeUnusedFiles();
            this.setProject(undefined);
        }
        const { input } = page.state();
        const before = nameAfter(input);
        this.changeFiles(() => {
            page.edit(text);
        });
        // A pasted program has taken a name of its own, and so does a project that had the old one.
        const [after, { project }] = [nameAfter(page.state().input), this];
        if (
            after !== before &&
            !this.holds(input) &&
            project?.name.replace(/ \(\d+\)$/, "") === before
        ) {
            this.renameProject(project.id, after).catch(() => undefined);
        }
    }

    /** Outside the editor it replaces nothing: it starts a project. */
    pasteProgram(name: string, text: string): void {
        this.startProject([[`${name}.cu`, new TextEncoder().encode(text)]]);
        this.page.show("code");
    }

    /** Call after the window has drawn a change. */
    updateAddress(): void {
        const { awaitsLesson, generation } = this.page.state();
        if (this.store && this.opening === 0 && generation !== 0 && !awaitsLesson) {
            const { project, isFromLink } = this;
            const holdings = { project: project?.id, isAway: this.isAway(), isFromLink };
            void this.address.update(holdings);
        }
    }

    noteChange(): void {
        const { isHomework, showsLessons } = this.page.state();
        this.returnFromLesson();
        // The project comes back from behind an exercise, and the list of those stays.
        if (this.wasHomework && !isHomework) {
            this.page.showLessons(showsLessons);
        }
        this.wasHomework = isHomework;
        if (this.store && this.timer === undefined && !this.page.state().playing) {
            this.timer = window.setTimeout(() => {
                this.save();
            }, SAVE_DELAY_MS);
        }
    }

    /** Another program starts another project. Headers and data join the one that is open. */
    openFiles(files: Pairs<Uint8Array>): void {
        if (!this.page.isAnotherProgram(files) || !this.store) {
            this.joinFiles(files);
            return;
        }
        const earlier = this.project;
        this.startProject(files);
        const { project, work } = this;
        if (!earlier || !project) {
            return;
        }
        const move = async (): Promise<void> => {
            const isUntouched = sameFiles(work, this.work);
            if (await this.resume(earlier.id)) {
                this.addFiles(files);
                await (isUntouched ? this.deleteProject(project.id) : undefined);
            }
        };
        showNews(`These files have opened as a new project. “${earlier.name}” is as you left it.`, {
            label: `Add them to “${earlier.name}” instead`,
            act: () => void move(),
        });
    }

    addFiles(files: Pairs<Uint8Array>): void {
        showNews(this.changeFiles(() => this.page.open(files), files[0]?.[0]));
        storeSweep(this.page, files);
        this.refresh();
    }

    /** Returns why not, or nothing. */
    renameFile({ runs, name }: ListedFile, to: string): string {
        const rename = (): string =>
            runs.reduce((problem, run) => problem || this.page.renameFile(run, name, to), "");
        return this.changeFiles(rename);
    }

    removeFile({ runs, name }: ListedFile): void {
        this.changeFiles(() => {
            for (const run of runs) {
                this.page.removeFile(run, name);
            }
        });
        this.refresh();
    }

    async list(): Promise<Project[]> {
        return (await this.store?.list()) ?? [];
    }

    startProject(files: Pairs<Uint8Array>, name?: string): void {
        this.save();
        this.page.clearProject();
        this.adopt(undefined);
        this.page.open(files);
        this.save(true, name);
        this.refresh();
    }

    async openProject(id: string): Promise<void> {
        if (await this.resume(id)) {
            await this.store?.touch(id);
        }
    }

    async renameProject(id: string, name: string): Promise<void> {
        await this.store?.rename(id, name);
        if (this.project?.id === id) {
            this.project.name = name;
        }
        this.noteList();
    }

    async deleteProject(id: string): Promise<void> {
        if (this.project?.id === id) {
            this.page.clearProject();
            this.controller.start({});
            this.adopt(undefined);
        }
        await this.store?.remove(id);
        this.store?.retry();
        this.noteList();
    }

    private async openAddress(): Promise<void> {
        const { page } = this;
        const query = new URLSearchParams(location.search);
        const fragment = location.hash.slice(1);
        const place = (history.state ?? {}) as Place;
        // A course's own site opens on its contents.
        if (
            this.hasCourse &&
            fragment === "" &&
            ![...CHOICES, "view", "project"].some((key) => query.has(key))
        ) {
            query.set("view", "lessons");
        }
        const chooses = !query.has("project") && CHOICES.some((key) => query.has(key));
        const isThere = await this.openProjectOf(query, place, fragment !== "" || chooses);
        if (fragment !== "") {
            if (!(await this.openLink(fragment)) && page.state().generation === 0) {
                this.controller.start({});
            }
        } else if (chooses || !isThere) {
            this.openChoices(query, place);
        } else {
            this.chooseInProject(query);
        }
        const view = query.get("view");
        if (view?.endsWith("sweep")) {
            reopenSweep(page);
        }
        if (view) {
            page.showLessons(
                query.has("lesson") ||
                    query.has("exercise") ||
                    ((fragment !== "" || (query.has("project") && page.state().hasLesson)) &&
                        page.state().showsLessons),
            );
            page.show(view);
        }
    }

    /** A project stays open behind an example. Resolves with whether one is open. */
    private async openProjectOf(
        query: URLSearchParams,
        place: Place,
        asks: boolean,
    ): Promise<boolean> {
        const named = query.get("project");
        const id = place.draft ?? named ?? (asks ? undefined : (await this.list())[0]?.id);
        if (id === undefined || (id === this.project?.id && (asks || !this.isAway()))) {
            return id !== undefined;
        }
        const isThere = await this.resume(id);
        if (!isThere && named !== null) {
            showNews("This browser does not have that project. Its owner can send it with Share.");
        }
        return isThere;
    }

    /** Back undoes a choice of program, GPU or scheduler, and never an edit. */
    private chooseInProject(query: URLSearchParams): void {
        const file = query.get("file");
        if (file !== null && this.holds(file) && !this.address.isAlready(query, this.project?.id)) {
            const [gpu, scheduler] = [query.get("gpu") ?? "mini", query.get("scheduler") ?? "gto"];
            this.page.load(file, gpu, scheduler, toSettings(query.getAll("set")), []);
        }
    }

    private openChoices(query: URLSearchParams, place: Place): void {
        const { page } = this;
        const [example, gpu, scheduler] = CHOICES.map((key) => query.get(key) ?? undefined);
        const others = [...CHOICES.slice(1), "view"].some((key) => query.has(key));
        const wanted = { example, gpu, scheduler, set: query.getAll("set") };
        if (this.store && !others && (example ?? FIRST_EXAMPLE) === FIRST_EXAMPLE) {
            page.showFirstScreen();
        } else if (!this.address.isAlready(query)) {
            page.reset();
            this.controller.start(wanted);
            page.show("overview");
            page.openLesson(
                query.get("lesson") ?? query.get("exercise") ?? "",
                place.prediction ?? -1,
            );
        }
    }

    /** One that takes another's name may belong to the next assignment. */
    private joinFiles(files: Pairs<Uint8Array>): void {
        this.save();
        const { project, work: before, contents } = this;
        const said = this.changeFiles(() => this.page.open(files), files[0]?.[0]);
        const after = this.work;
        storeSweep(this.page, files);
        if (sameFiles(before, after)) {
            showNews(said);
            this.refresh();
            return;
        }
        const moveOut = (): void => {
            if (project === this.project && sameFiles(after, this.work)) {
                this.changeFiles(() => restore(this.page, before, contents));
            }
            this.startProject(files);
        };
        showNews(said, { label: "Start a new project with them instead", act: moveOut });
        this.refresh();
    }

    /** A lesson or a study's cell brings its own GPU and runs, and they leave with it. */
    private returnFromLesson(): void {
        const { page } = this;
        const { replacements, input } = page.state();
        if (!this.project || replacements === this.replacements || this.isAway()) {
            return;
        }
        this.replacements = replacements;
        if (page.runsOwnCode() && sameContents(workOf(page), this.work)) {
            restore(page, this.work, this.contents);
            if (page.state().input !== input) {
                page.showFile(0, input);
            }
        }
    }

    private async resume(id: string): Promise<boolean> {
        this.save();
        const opened = await this.store?.open(id);
        if (!opened) {
            return false;
        }
        const [handle, { project, contents }] = opened;
        this.save();
        const problem = restore(this.page, project, contents);
        if (problem) {
            this.page.say(`The project “${handle.name}” cannot be opened, because ${problem}.`);
            return false;
        }
        this.adopt(handle, contents, project.history);
        return true;
    }

    private async openLink(fragment: string): Promise<boolean> {
        let problem;
        // An address that this page wrote while a project was open holds none of its files.
        const keeps = this.project && (history.state as Place | null)?.draft === this.project.id;
        try {
            const experiment = await fromFragment(fragment);
            this.save();
            const held = keeps ? filesOf(this.work, this.contents).reverse().flat() : [];
            problem = this.page.restore(experiment, [held]);
        } catch (error) {
            problem = (error as Error).message;
        }
        if (problem) {
            this.page.say(`This link cannot be opened, because ${problem}.`);
            return false;
        }
        if (!keeps) {
            this.adopt(undefined);
            this.isFromLink = true;
        }
        return true;
    }

    /** Takes what another tab has saved, unless there are edits here that it lacks. */
    private async catchUp(): Promise<void> {
        const { project: mine, contents: known } = this;
        const opened = mine && (await this.store?.open(mine.id, new Set(known.keys())));
        if (!opened || mine !== this.project || !mine.base || opened[0] === mine) {
            return;
        }
        const [handle, { project, contents }] = opened;
        const now = workOf(this.page);
        mine.name = handle.name;
        const isNewer = !sameRuns(project, mine.base) || hasUnseenEdits(project, mine.base, now);
        const isIdle = sameContents(now, mine.base) && !hasUnseenEdits(now, mine.base, project);
        if (isNewer && isIdle && !this.isAway()) {
            const { view } = JSON.parse(now.experiment) as { view: string };
            const experiment = JSON.stringify({ ...JSON.parse(project.experiment), view });
            const all = new Map([...known, ...contents]);
            if (!restore(this.page, { ...project, experiment }, all)) {
                this.adopt(handle, all, project.history);
                showNews("Another tab has changed this project. This is its newest version.");
            }
        }
        this.noteList();
    }

    private holds(name: string): boolean {
        return this.page
            .files()
            .flat()
            .some(([own]) => own === name);
    }

    /** Whether an example or a lesson is running in place of the project's own program. */
    private isAway(): boolean {
        return (
            this.page.state().isHomework || (!this.page.runsOwnCode() && this.page.hasOwnProgram())
        );
    }

    /** The window has just been given this. */
    private adopt(project: Handle | undefined, contents: Contents = new Map(), runs = ""): void {
        this.page.restoreHistory(runs);
        this.isFromLink = false;
        this.work = workOf(this.page);
        this.contents = contents;
        this.setProject(project);
        this.refresh();
    }

    private setProject(project: Handle | undefined): void {
        this.project = project;
        this.replacements = this.page.state().replacements;
        this.version++;
        if (this.store) {
            this.isFromLink &&= !project;
            // A reload must find the project at once. The window has yet to draw its view.
            if (project) {
                this.updateAddress();
                this.address.amendNext();
            }
            showNews("");
            this.showWarning();
        }
    }

    private changeFiles<T>(change: () => T, fallbackName?: string): T {
        const before = workOf(this.page);
        const result = change();
        const name = this.page.runsOwnCode() || !fallbackName ? undefined : nameAfter(fallbackName);
        this.save(!sameFiles(workOf(this.page), before), name);
        return result;
    }

    private save(filesChanged = false, name?: string): void {
        clearTimeout(this.timer);
        this.timer = undefined;
        if (!this.store || this.page.state().isHomework) {
            return;
        }
        const { page } = this;
        const work = workOf(page);
        // A look at an example or a lesson leaves the project where its own program was.
        const isWorthSaving =
            filesChanged ||
            !sameContents(work, this.work) ||
            (this.project && JSON.stringify(work) !== JSON.stringify(this.work) && !this.isAway());
        if (!isWorthSaving) {
            return;
        }
        const project = this.project ?? new Handle(newId(), name ?? nameAfter(page.state().input));
        const atHome = this.project && this.isAway() ? withFilesOf(this.work, work) : undefined;
        const contents = contentsOf(page, work, this.contents);
        this.work = atHome ?? work;
        this.contents = atHome ? new Map([...this.contents, ...contents]) : contents;
        this.store.save(project, this.work, this.contents);
        if (!this.project) {
            this.setProject(project);
        }
    }

    private noteOutcome(handle: Handle, outcome: Outcome): void {
        if (outcome === "copied") {
            this.setProject(this.project);
            showNews(
                `Another tab has edited this project too. Both versions are kept: the edits made here are now “${handle.name}”.`,
            );
        } else if (outcome === "outdated" && handle === this.project) {
            void this.catchUp();
        }
        this.noteList();
    }

    private noteList(): void {
        this.version++;
        this.showWarning();
        this.refresh();
    }

    private showWarning(): void {
        const unstored = this.store?.unstored.map((name) => `“${name}”`) ?? [];
        const names = new Set(this.work.files.flat().map(({ name }) => name));
        const refused = [...(this.project?.refused ?? [])].filter((name) => names.has(name));
        let warning = "";
        if (unstored.length > 0) {
            warning = `The browser will not store ${unstored.join(", ")}: its storage is full or turned off. Download your files from Projects, or closing this page may lose them.`;
        } else if (refused.length > 0) {
            warning = `The browser has no room for ${refused.join(", ")}, which you will have to add again. The rest of this project is saved.`;
        }
        if (warning !== this.warning) {
            showBar("unsaved", (this.warning = warning), {
                label: "Try again",
                act: () => {
                    this.project?.refused.clear();
                    this.store?.retry();
                    this.save(refused.length > 0);
                },
            });
        }
    }
}
