// What the page opens with, and how the user's edits outlast it.
import type { Controller } from "./controller.js";
import { type Draft, Drafts } from "./drafts.js";
import { fromFragment } from "./link.js";
import type { Page } from "./wasm/window.js";

const SAVE_DELAY_MS = 400;
const CHOICES = ["example", "gpu", "scheduler", "set", "lesson"];

/** What a reload goes back to. A save can land just after the address has changed to another link. */
interface Place {
    draft: string;
    fragment: string;
}

export class Session {
    readonly drafts: Drafts;
    /** The draft that edits go to, as it was last read or written here. */
    private draft: Draft | undefined;
    /** A link that is only looked at is not worth a draft. */
    private touched = false;
    private warned = false;
    private fragment = "";
    private timer: number | undefined;

    constructor(
        private readonly page: Page,
        private readonly controller: Controller,
        private readonly embedded: boolean,
    ) {
        this.drafts = new Drafts(!embedded);
        addEventListener("pagehide", this.save.bind(this));
        addEventListener("beforeunload", (event) => {
            this.save();
            if (this.drafts.anyUnstored && !embedded) {
                event.preventDefault();
            }
        });
        addEventListener("hashchange", () => {
            this.save();
            void this.open();
        });
    }

    /** A mistake in the address shows as a message, and the page stays usable. */
    async open(): Promise<void> {
        const query = new URLSearchParams(location.search);
        const fragment = location.hash.slice(1);
        const asks = fragment !== "" || CHOICES.some((key) => query.has(key));
        const left = history.state as Place | null;
        const reloaded = left?.fragment === fragment ? this.drafts.get(left.draft) : undefined;
        this.fragment = fragment;
        const draft = reloaded ?? (asks ? undefined : this.drafts.all()[0]);
        if (
            !(draft && this.resume(draft)) &&
            !(fragment && (await this.openLink(fragment))) &&
            this.page.state().generation === 0
        ) {
            const [example, gpu, scheduler] = CHOICES.map((key) => query.get(key) ?? undefined);
            this.controller.start({ example, gpu, scheduler, set: query.getAll("set") });
            this.page.openLesson(query.get("lesson") ?? "");
        }
        const view = query.get("view");
        if (view && !reloaded) {
            this.page.show(view);
        }
        await this.controller.settled().catch(() => undefined);
    }

    resume(draft: Draft): boolean {
        this.save();
        const problem = this.page.restore(draft.experiment);
        if (problem) {
            this.page.say(`The saved work "${draft.title}" cannot be opened, because ${problem}.`);
            return false;
        }
        this.adopt(draft);
        return true;
    }

    isOpen(draft: Draft): boolean {
        return draft.id === this.draft?.id;
    }

    /** The user has typed, or opened files. */
    noteEdit(): void {
        this.touched = true;
        this.noteChange();
    }

    noteChange(): void {
        if (this.touched && this.timer === undefined && !this.page.state().playing) {
            this.timer = window.setTimeout(this.save.bind(this), SAVE_DELAY_MS);
        }
    }

    private async openLink(fragment: string): Promise<boolean> {
        let problem;
        try {
            const experiment = await fromFragment(fragment);
            this.save();
            problem = this.page.restore(experiment);
        } catch (error) {
            problem = (error as Error).message;
        }
        if (problem) {
            this.page.say(`This link cannot be opened, because ${problem}.`);
            return false;
        }
        this.draft = undefined;
        this.touched = false;
        return true;
    }

    private adopt(draft: Draft): void {
        this.draft = draft;
        this.touched = true;
        if (!this.embedded) {
            history.replaceState({ draft: draft.id, fragment: this.fragment } satisfies Place, "");
        }
    }

    private save(): void {
        clearTimeout(this.timer);
        this.timer = undefined;
        const { hasOwnFiles, sourceName } = this.page.state();
        const experiment = this.touched && hasOwnFiles ? this.page.save() : undefined;
        if (experiment === undefined || experiment === this.draft?.experiment) {
            return;
        }
        // If another tab has written to this draft since, both versions are kept.
        const kept = this.draft && this.drafts.get(this.draft.id);
        const id =
            kept && kept.experiment === this.draft?.experiment
                ? kept.id
                : Math.random().toString(36).slice(2);
        const draft = { id, title: sourceName || "Your files", time: Date.now(), experiment };
        const stored = this.drafts.put(draft);
        this.adopt(draft);
        if (!stored && !this.warned && !this.embedded) {
            this.warned = true;
            this.page.say(
                "The browser will not store this work, so a reload would lose it. Share makes a link that holds it.",
            );
        }
    }
}
